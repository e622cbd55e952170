"""An immutable chess position over python-chess's mutable board, which it copies for each move."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from math import inf
from typing import ClassVar, Self

import chess
from attrs import evolve, field, frozen
from more_itertools import duplicates_everseen

from games.chess.moves import Move, Moves
from games.chess.notation import (
    FEN_TAG,
    NULL_MOVES,
    UNCLOCKED,
    NullMoveError,
    is_fen,
    read_fen,
    read_move,
    read_transcript,
    split_position,
)
from games.chess.position import Past, Position, canonical_image
from games.chess.tactics import gain
from lazytree import MAX, MIN, Diagram, IllegalMoveError, LazytreeError, Node, Tree, Turn, replay

DRAWING_PLIES = 100
FILES, RANKS = "abcdefgh", "87654321"
FIGURINES = str.maketrans(chess.UNICODE_PIECE_SYMBOLS | {" ": ""})


Stage = Callable[[Tree[Node["Board"]]], Tree[Node["Board"]]]


@frozen(kw_only=True, repr=False)
class Board:
    """Chess, by the rules of python-chess. White is MAX.

    Boards are equal if their `position` and their `past` are, so a table cannot confuse a position
    with its repetition. With no past, only mate and stalemate end the game.

    >>> Board().play("e4").play("e7e5")
    Board.parse('rnbqkbnr/pppp1ppp/8/4p3/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 2')
    """

    players: ClassVar[tuple[str, str]] = ("White", "Black")
    sooner_is_better: ClassVar[bool] = True
    draw_value: ClassVar[int] = 0

    _rules: chess.Board = field(factory=chess.Board, eq=False)  # never changed or handed out
    position: Position = field(init=False)
    past: Past | None = field(default=Past(), hash=False)

    @position.default
    def _position(self) -> Position:
        return Position.of(self._rules)

    @property
    def turn(self) -> Turn:
        return MAX if self._rules.turn else MIN

    def moves(self) -> Sequence[Move]:
        return Moves(self._legal_moves)

    def play(self, move: Move | chess.Move | str) -> Self:
        """Play a `Move`, one of python-chess's own moves, or text in SAN or UCI."""
        if not isinstance(move, Move) or move.before is not self:  # this board's own are legal
            move = self.parse_move(move.uci() if isinstance(move, Move) else str(move))
        rules = self.thawed()
        rules.push(move.bare)
        past = self.past and self.past.after(self.position, self._rules, move.bare)
        return type(self)(rules=rules, past=past)

    def outcome(self) -> int | None:
        """A draw counts as soon as it could be claimed, but a mate takes precedence."""
        if any(self._rules.generate_legal_moves()):
            return 0 if self._draw_reason() else None
        return 0 if not self._rules.is_check() else -1 if self.turn is MAX else 1

    def thawed(self) -> chess.Board:
        """A copy of the position as python-chess's mutable board, which the caller may change."""
        return self._rules.copy(stack=False)

    def _legal_moves(self) -> Iterator[Move]:
        if not self._draw_reason():
            for bare in self._rules.generate_legal_moves():
                yield Move(bare, self)

    def _draw_reason(self) -> str | None:
        """The reason for which a draw could be claimed, if there is one."""
        if self.past is None:
            return None
        if self.past.clock >= DRAWING_PLIES:
            return "the fifty-move rule"
        if self.past.positions.count(self.position) >= 2:
            return "repetition"
        if not self.position.pawns and self._rules.is_insufficient_material():
            return "lack of material"
        return None

    def priority(self, move: Move) -> int:
        return gain(self._rules, move.bare)

    def after_null_move(self) -> Self | None:
        """The board after a null move, or None in check or with only pawns (for zugzwang)."""
        rules = self.thawed()
        if rules.is_check() or not rules.occupied_co[rules.turn] & ~rules.pawns & ~rules.kings:
            return None
        rules.push(chess.Move.null())
        past = self.past and Past(self.past.clock, (), self.past.castled)  # no earlier repetitions
        return type(self)(rules=rules, past=past)

    @property
    def plies_to_draw(self) -> float:
        return DRAWING_PLIES - self.past.clock if self.past else inf

    def repeated(self) -> list[Self]:
        """The positions that have occurred twice, so that reaching one again would draw."""
        twice = duplicates_everseen(self.past.positions if self.past else ())
        return [type(self)(rules=each.thawed(), past=None) for each in twice]

    def unclocked(self) -> Self:
        """The same position with no past, as perft counts it and an endgame table holds it."""
        return evolve(self, past=None)

    def unclaimed(self) -> Self:
        """The board on which to play on if nobody claims a draw. Its counts start again."""
        if self.outcome() != 0:
            return self
        afresh = evolve(self, past=Past())
        return afresh if afresh.outcome() is None else self.unclocked()

    def canonical(self) -> Self:
        """The same board for all mirror images of a position. One with a past is not mirrored."""
        image = self._rules if self.past else canonical_image(self._rules)
        return self if image is self._rules else type(self)(rules=image, past=None)

    @classmethod
    def of(cls, rules: chess.Board) -> Self:
        """The position on python-chess's board, with the past that its stack of moves holds."""
        if type(rules).uci_variant != "chess" or rules.chess960:
            raise LazytreeError(f"only standard chess can be played, and not {rules!r}")
        root = cls.parse(rules.root().fen())
        return reduce(lambda board, move: board.unclaimed().play(move), rules.move_stack, root)

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read a line of EPD, or moves in SAN or UCI from a FEN or from the start.

        >>> Board.parse("1. f3 e5 2. g4 d8h4").outcome()
        -1
        """
        if tag := FEN_TAG.search(text):
            return replay(cls.parse(tag[1]), text.replace(tag[0], " "))
        if not is_fen(text):
            return replay(cls(), text)
        position, moves = split_position(text)
        rules = read_fen(position)
        past = None if position.rstrip().endswith(UNCLOCKED) else Past(rules.halfmove_clock)
        return replay(cls(rules=rules, past=past), moves)

    split_moves = staticmethod(read_transcript)

    def parse_move(self, text: str) -> Move:
        """The legal move that `text` means, in SAN or UCI."""
        if (reason := self._draw_reason()) and self.outcome() == 0:
            raise IllegalMoveError(text[:40], (), ending=f"drawn by {reason}")
        if (bare := read_move(self._rules, text)) is None:
            error = NullMoveError if text.lower() in NULL_MOVES else IllegalMoveError
            raise error(text[:40], self.moves(), self.players[self.turn is MIN])
        return Move(bare, self)

    def fen(self) -> str:
        """The usual FEN, which keeps the clock and nothing else of the past."""
        return self._rules.fen()

    def diagram(self) -> Diagram:
        rows = str(self._rules).translate(FIGURINES)
        return Diagram(rows, look="squares", files=FILES, ranks=RANKS)

    def __repr__(self) -> str:
        return f"{type(self).__name__}.parse('{self.fen()}{'' if self.past else UNCLOCKED}')"

    def __str__(self) -> str:
        rows = map(" ".join, zip(RANKS, str(self._rules).splitlines(), strict=True))
        mover = self.players[self.turn is MIN]
        return "\n".join([*rows, f"  {' '.join(FILES)}", f"{mover} to move"])

    def _repr_svg_(self) -> str:
        return self.diagram().svg()
