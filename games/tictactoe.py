"""Tic-tac-toe. Cells and moves are numbered 0 to 8 in reading order, and X is MAX."""

import re

from attrs import frozen
from more_itertools import iterate, sliced, take

from lazytree import MAX, MIN, Diagram, IllegalMoveError, LazytreeError, Turn, replay

__all__ = ["Board", "open_lines"]

LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


@frozen
class Board:
    """Tic-tac-toe: three in a row wins."""

    cells: str = "........."
    players = ("X", "O")
    sooner_is_better = True
    draw_value = 0

    @property
    def turn(self) -> Turn:
        return MAX if self.cells.count(".") % 2 else MIN

    def moves(self) -> list[int]:
        return [] if self.winners() else [i for i, cell in enumerate(self.cells) if cell == "."]

    def play(self, move: int) -> "Board":
        if move not in self.moves():
            raise IllegalMoveError(move, self.moves())
        mark = "X" if self.turn is MAX else "O"
        return Board(self.cells[:move] + mark + self.cells[move + 1 :])

    def outcome(self) -> int | None:
        if winners := self.winners():
            return 1 if "X" in winners else -1
        return None if "." in self.cells else 0

    def winners(self) -> set[str]:
        cells = self.cells
        return {cells[a] for a, b, c in LINES if cells[a] == cells[b] == cells[c] != "."}

    def canonical(self) -> "Board":
        turned = take(4, iterate(_quarter_turn, self.cells))
        return Board(min(*turned, *map(_upside_down, turned)))

    def diagram(self) -> Diagram:
        return Diagram(sliced(self.cells, 3))

    def __str__(self) -> str:
        return "\n".join(map(" ".join, self.diagram().rows))

    def _repr_svg_(self) -> str:
        return self.diagram().svg()

    @staticmethod
    def parse(text: str) -> "Board":
        """Read nine cells, as in `X.O/.X./...`, or the moves so far, as in `4 0 8`."""
        marks = re.sub(r"[\s/|,;]|TO MOVE", "", text.upper())
        if re.fullmatch(r"\d*", marks):
            return replay(Board(), list(marks))
        marks = marks.translate(str.maketrans("-_0", "..O"))
        ends_in_a_move = len(marks) > 9 and re.search(r";\s*0\s*$", text)  # and not in O's turn
        if ends_in_a_move or not re.fullmatch("[XO.]{9}[XO]?", marks):
            raise LazytreeError(f'"{text}" is neither nine cells of X, O and . nor moves 0 to 8')
        board, side = Board(marks[:9]), marks[9:]
        mover = {0: "X", 1: "O"}.get(board.cells.count("X") - board.cells.count("O"))
        if mover is None or mover in board.winners() or side not in ("", mover):
            raise LazytreeError(f'"{text}" cannot arise: X starts, turns alternate, a line ends it')
        return board

    @staticmethod
    def split_moves(text: str) -> list[str]:
        return re.findall(r"[^\s,;]", text)


def open_lines(board: Board) -> int:
    """The lines that X could still fill, minus those that O could.

    >>> open_lines(Board.parse("4"))
    4
    """
    lines = [{board.cells[cell] for cell in line} for line in LINES]
    return sum("O" not in line for line in lines) - sum("X" not in line for line in lines)


EVALUATORS = (open_lines,)


def _quarter_turn(cells: str) -> str:
    return cells[6::-3] + cells[7::-3] + cells[8::-3]


def _upside_down(cells: str) -> str:
    return cells[6:] + cells[3:6] + cells[:3]
