"""The rules of Othello, as an immutable position."""

from collections.abc import Callable
from typing import ClassVar, Self

from attrs import Factory, frozen
from more_itertools import sliced

from games.othello.bitboard import Grid
from games.othello.notation import (
    PASS,
    read_diagram,
    read_transcript,
    split_position,
    write_diagram,
)
from lazytree import MAX, MIN, Diagram, IllegalMoveError, Node, Tree, Turn, replay

Stage = Callable[[Tree[Node["Board"]]], Tree[Node["Board"]]]


@frozen(repr=False)
class Board:
    """Othello: flip discs to own the most at the end.

    `black` and `white` are bitboards. A move is a square's name, or `PASS`.

    >>> Board().moves()
    ('d3', 'c4', 'f5', 'e6')
    """

    grid: ClassVar[Grid] = Grid(8)
    players: ClassVar[tuple[str, str]] = ("Black", "White")
    draw_value: ClassVar[int] = 0

    black: int = Factory(lambda self: self.grid.black_start, takes_self=True)
    white: int = Factory(lambda self: self.grid.white_start, takes_self=True)
    turn: Turn = MAX

    def moves(self) -> tuple[str, ...]:
        """The squares that flip a disc, from a1 to h8, or else a pass if the game goes on."""
        own, other = (self.black, self.white) if self.turn is MAX else (self.white, self.black)
        if squares := self.grid.playable(own, other):
            return self.grid.names(squares)
        return (PASS,) if self.grid.playable(other, own) else ()

    def play(self, move: str) -> Self:
        """Place a disc and flip every run that it closes, or pass."""
        black, white, grid = self.black, self.white, self.grid
        if (square := grid.bit.get(move)) and not square & (black | white):
            if self.turn is MAX:
                if flipped := grid.flips(black, white, square):
                    return type(self)(black | flipped | square, white ^ flipped, MIN)
            elif flipped := grid.flips(white, black, square):
                return type(self)(black ^ flipped, white | flipped | square, MAX)
        elif move == PASS and self.moves() == (PASS,):
            return self.after_null_move()
        raise IllegalMoveError(move, self.moves(), self.players[self.turn is MIN])

    def outcome(self) -> int | None:
        """Black's final margin. The winner gets the empty squares."""
        if self.grid.anyone_can_play(self.black, self.white):
            return None
        black, white = self.black.bit_count(), self.white.bit_count()
        if black == white:
            return 0
        squares = self.grid.size**2
        return squares - 2 * white if black > white else 2 * black - squares

    def after_null_move(self) -> Self:
        """The same discs with the other side to move, whether or not the rules allow a pass."""
        return type(self)(self.black, self.white, self.turn.rival)

    @property
    def sides(self) -> tuple[int, int]:
        """The discs of the side to move, and those of the other."""
        return (self.black, self.white) if self.turn is MAX else (self.white, self.black)

    @property
    def empties(self) -> int:
        return (self.grid.all ^ self.black ^ self.white).bit_count()

    plies_left = empties  # not counting passes, which take no time

    @property
    def priority(self) -> Callable[[str], int]:
        """Corners are tried first, and then the other edge squares."""
        return self.grid.weight.__getitem__  # three times as fast as a method

    def canonical(self) -> Self:
        """The same board for all eight rotations and reflections of a position."""
        images = self.grid.images
        black, white = min(zip(images(self.black), images(self.white), strict=True))
        return type(self)(black, white, self.turn)

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read a transcript, or a diagram followed by the side to move and any moves.

        >>> Board.parse("f5d6") == Board.parse("1. F5 D6")
        True
        """
        diagram, moves = split_position(text)
        return replay(cls(*read_diagram(diagram, cls.grid.size)) if diagram else cls(), moves)

    split_moves = staticmethod(read_transcript)

    def diagram(self) -> Diagram:
        size = self.grid.size
        return Diagram(self._rows(), look="discs", files="abcdefgh"[:size], ranks="12345678"[:size])

    def __repr__(self) -> str:
        return f"{type(self).__name__}.parse('{write_diagram(self._rows(), self.turn)}')"

    def __str__(self) -> str:
        columns = "  " + " ".join("abcdefgh"[: self.grid.size])
        rows = (f"{number} {' '.join(row)}" for number, row in enumerate(self._rows(), start=1))
        return "\n".join([columns, *rows, f"{self.players[self.turn is MIN]} to move"])

    def _repr_svg_(self) -> str:
        return self.diagram().svg()

    def _rows(self) -> list[str]:
        black, white, bits = self.black, self.white, self.grid.bit.values()
        cells = "".join("X" if black & bit else "O" if white & bit else "-" for bit in bits)
        return list(sliced(cells, self.grid.size))


class Board6(Board):
    """Othello on a 6×6 board."""

    __slots__ = ()
    grid = Grid(6)


class Board4(Board):
    """Othello on a 4×4 board, small enough to solve at once."""

    __slots__ = ()
    grid = Grid(4)
