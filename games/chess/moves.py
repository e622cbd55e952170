"""A move that prints in SAN, and a list of moves that is generated on demand."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Protocol

import chess
from attrs import field, frozen
from more_itertools import ilen


class Before(Protocol):
    """What a move needs of the `Board` on which it is made. That module imports this one."""

    def thawed(self) -> chess.Board: ...
    def fen(self) -> str: ...


@frozen(repr=False)
class Move:
    """python-chess's `bare` move, with the board `before` it, which SAN depends on.

    >>> from games.chess import Board
    >>> move = Board().parse_move("g1f3")
    >>> str(move), move.uci()
    ('Nf3', 'g1f3')
    """

    bare: chess.Move
    before: Before = field(eq=False)

    def uci(self) -> str:
        return self.bare.uci()

    def __str__(self) -> str:
        return self.before.thawed().san(self.bare)

    def __repr__(self) -> str:
        return f"<Move {self}>"


@frozen(repr=False, eq=False)
class Moves(Sequence[Move]):
    """It behaves like a tuple, but a search that cuts after one move never generates the rest."""

    generate: Callable[[], Iterator[Move]]

    def __iter__(self) -> Iterator[Move]:
        return self.generate()

    def __len__(self) -> int:
        return ilen(self.generate())

    def __getitem__(self, index: Any) -> Any:
        return tuple(self.generate())[index]

    def __eq__(self, other: object) -> bool:
        return tuple(self.generate()) == other

    def __repr__(self) -> str:
        return repr(tuple(self.generate()))
