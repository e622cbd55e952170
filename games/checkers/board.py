"""The rules of English draughts, as an immutable position."""

from math import inf
from typing import ClassVar, Self

from attrs import evolve, frozen

from games.checkers.bitboard import ALL, BIT, BOTTOM_ROW, TOP_ROW, attacked, neighbours, span
from games.checkers.moves import STEP_EFFECTS, effect, jumps, steps
from games.checkers.notation import (
    DRAWING_PLIES,
    is_fen,
    read_fen,
    read_move,
    read_transcript,
    split_fen,
    write_fen,
)
from lazytree import MAX, MIN, Diagram, IllegalMoveError, Turn, replay


@frozen(repr=False)
class Board:
    """Checkers: jump the other side's pieces until it cannot move.

    `black`, `white` and `kings` are bitboards. The `clock` counts the plies since a jump or a man's
    move, and draws the game at 80. Where it is None, there is no such draw.

    >>> Board().moves()
    ('9-13', '9-14', '10-14', '10-15', '11-15', '11-16', '12-16')
    """

    players: ClassVar[tuple[str, str]] = ("Black", "White")
    sooner_is_better: ClassVar[bool] = True
    draw_value: ClassVar[int] = 0

    black: int = span(1, 12)
    white: int = span(21, 32)
    kings: int = 0
    turn: Turn = MAX
    clock: int | None = 0

    def moves(self) -> tuple[str, ...]:
        """The jumps, or the steps if there is no jump. They come in the order of their squares."""
        if self.clock == DRAWING_PLIES:
            return ()
        down, up, enemies, empty = self._bitboards()
        if attacked(down, up, empty) & enemies:
            return jumps(down, up, enemies, empty)
        return steps(down, up, empty)

    def play(self, move: str) -> Self:
        """Move a piece, take what it jumps, and crown a man that reaches the far row."""
        if not (self._is_legal_step(move) or move in self.moves()):
            raise IllegalMoveError(move, self.moves(), self.players[self.turn is MIN])
        (origin, target, taken), kings = effect(move), self.kings
        crown = target if origin & kings else target & (TOP_ROW | BOTTOM_ROW)
        if (clock := self.clock) is not None:
            clock = clock + 1 if origin & kings and not taken else 0
        kings = kings & ~(origin | taken) | crown
        if self.turn is MAX:
            return type(self)(self.black ^ origin | target, self.white ^ taken, kings, MIN, clock)
        return type(self)(self.black ^ taken, self.white ^ origin | target, kings, MAX, clock)

    def outcome(self) -> int | None:
        """A side that cannot move has lost, even if the clock runs out on the same ply."""
        down, up, enemies, empty = self._bitboards()
        if neighbours(down, up) & empty or attacked(down, up, empty) & enemies:
            return 0 if self.clock == DRAWING_PLIES else None
        return -1 if self.turn is MAX else 1

    @property
    def must_jump(self) -> bool:
        down, up, enemies, empty = self._bitboards()
        return bool(attacked(down, up, empty) & enemies)

    @property
    def plies_to_draw(self) -> float:
        return inf if self.clock is None else DRAWING_PLIES - self.clock

    def unclocked(self) -> Self:
        """The same position in a game that no clock draws, as an endgame table holds it."""
        return evolve(self, clock=None)

    def _bitboards(self) -> tuple[int, int, int, int]:
        """The mover's pieces that may go down and up, the enemy's pieces, and the empty squares."""
        black, white = self.black, self.white
        if self.turn is MAX:
            return black, black & self.kings, white, ALL ^ black ^ white
        return white & self.kings, white, black, ALL ^ black ^ white

    def _is_legal_step(self, move: str) -> bool:
        """Most moves are steps, and testing one is quicker than listing them all."""
        if not isinstance(move, str) or move not in STEP_EFFECTS or self.clock == DRAWING_PLIES:
            return False
        (origin, target, _), (down, up, enemies, empty) = STEP_EFFECTS[move], self._bitboards()
        can_step = origin & (down if target > origin else up) and target & empty
        return bool(can_step) and not attacked(down, up, empty) & enemies

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read a FEN and any moves after it, or the moves from the start.

        >>> Board.parse("1. 11-15 22-18 2. 15x22")
        Board.parse('W:W21,23,24,25,26,27,28,29,30,31,32:B1,2,3,4,5,6,7,8,9,10,12,22')
        """
        if not is_fen(text):
            return replay(cls(), text)
        fen, moves = split_fen(text)
        return replay(cls(*read_fen(fen)), moves)

    split_moves = staticmethod(read_transcript)

    def parse_move(self, text: str) -> str:
        """The legal move that `text` means. A jump's two ends will do, and `-` may replace `x`.

        >>> Board.parse("B:W6,15:B1").parse_move("1-19")
        '1x10x19'
        """
        return read_move(text, self.moves(), self.players[self.turn is MIN])

    def fen(self) -> str:
        return write_fen(self.black, self.white, self.kings, self.turn, self.clock)

    def diagram(self) -> Diagram:
        marks = {"b": "X", "w": "O", "B": Diagram.X_KING, "W": Diagram.O_KING}
        rows = (row.translate(str.maketrans(marks)) for row in self._rows())
        return Diagram(rows, look="squares", numbered=True)

    def __repr__(self) -> str:
        return f"{type(self).__name__}.parse('{self.fen()}')"

    def __str__(self) -> str:
        key = Diagram(self._rows(), numbered=True).numbering()
        rows = (
            f"{' '.join(row)}    {numbers}" for row, numbers in zip(self._rows(), key, strict=True)
        )
        return "\n".join([*map(str.rstrip, rows), f"{self.players[self.turn is MIN]} to move"])

    def _repr_svg_(self) -> str:
        return self.diagram().svg()

    def _rows(self) -> list[str]:
        """Men are b and w, and kings B and W. A light square is a space."""
        men = {
            bit: "b" if bit & self.black else "w" if bit & self.white else "."
            for bit in BIT.values()
        }
        cells = [man.upper() if bit & self.kings else man for bit, man in men.items()]
        rows = (" ".join(cells[first : first + 4]) for first in range(0, 32, 4))
        return [f"{row} " if y % 2 else f" {row}" for y, row in enumerate(rows)]
