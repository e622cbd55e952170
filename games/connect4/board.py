"""The rules of Connect Four, as an immutable position, and an estimate of one."""

from typing import ClassVar

from attrs import frozen

from games.connect4.bitboard import grid
from games.connect4.notation import read, read_moves
from lazytree import MAX, MIN, Diagram, IllegalMoveError, LazytreeError, Turn, replay


@frozen(repr=False)
class Board:
    """Connect Four: drop stones to make four in a line.

    `x` and `o` are bitboards. A move is a column, counted from 1.

    >>> print(Board(columns=5, rows=2).play(3).play(3))
    . . O . .
    . . X . .
    1 2 3 4 5
    X to move
    """

    players: ClassVar[tuple[str, str]] = ("X", "O")
    sooner_is_better: ClassVar[bool] = True
    draw_value: ClassVar[int] = 0

    columns: int = 7
    rows: int = 6
    x: int = 0
    o: int = 0
    turn: Turn = MAX

    def moves(self) -> list[int]:
        return [] if self._is_won() else grid(self.columns, self.rows).open_columns(self.x | self.o)

    def play(self, move: int) -> "Board":
        columns, rows, x, o = self.columns, self.rows, self.x, self.o
        if not (cell := grid(columns, rows).landing(x | o, move)) or self._is_won():
            raise IllegalMoveError(move, self.moves(), self.players[self.turn is MIN])
        if self.turn is MAX:
            return Board(columns, rows, x | cell, o, MIN)
        return Board(columns, rows, x, o | cell, MAX)

    def outcome(self) -> int | None:
        """0 for a draw. A win is worth 1, and 1 more for each stone that the winner has left."""
        empty = self.columns * self.rows - (self.x | self.o).bit_count()
        if self._is_won():
            return (1 + empty // 2) * (1 if self.turn is MIN else -1)
        return None if empty else 0

    def priority(self, move: int) -> int:
        """Central columns lie on more lines, so they are tried first."""
        return -abs(2 * move - self.columns - 1)

    def canonical(self) -> "Board":
        mirrored = grid(self.columns, self.rows).mirrored
        x, o = min((self.x, self.o), (mirrored(self.x), mirrored(self.o)))
        return Board(self.columns, self.rows, x, o, self.turn)

    @staticmethod
    def parse(text: str) -> "Board":
        """Read the columns played, after a size if it is not 7x6, or a diagram.

        >>> Board.parse("4x2: 2 2 3") == Board.parse(".O../.XX.")
        True
        """
        columns, rows, x, o, moves = read(text)
        board = Board(columns, rows, x, o, MIN if (x | o).bit_count() % 2 else MAX)
        if grid(columns, rows).has_four(x if board.turn is MAX else o):
            raise LazytreeError("the diagram cannot arise: play went on after a line of four")
        return replay(board, moves)

    def split_moves(self, text: str) -> list[str]:
        return read_moves(text, self.columns)

    def diagram(self) -> Diagram:
        numbers = "".join(str(column % 10) for column in range(1, self.columns + 1))
        return Diagram(self._rows(), look="slots", files=numbers)

    def __repr__(self) -> str:
        return f"Board.parse('{'/'.join(self._rows())}')"

    def __str__(self) -> str:
        diagram = self.diagram()
        lines = map(" ".join, [*diagram.rows, diagram.files])
        return "\n".join([*lines, f"{self.players[self.turn is MIN]} to move"])

    def _repr_svg_(self) -> str:
        return self.diagram().svg()

    def _is_won(self) -> bool:
        return grid(self.columns, self.rows).has_four(self.x if self.turn is MIN else self.o)

    def _rows(self) -> list[str]:
        def mark(column: int, row: int) -> str:
            cell = grid(self.columns, self.rows).cell(column, row)
            return "X" if self.x & cell else "O" if self.o & cell else "."

        columns = range(1, self.columns + 1)
        return ["".join(mark(each, row) for each in columns) for row in reversed(range(self.rows))]


def open_lines(board: Board) -> int:
    """The lines of four that X could still fill, minus those that O could.

    >>> open_lines(Board.parse("4"))
    7
    """
    cells = grid(board.columns, board.rows)
    return cells.fours(cells.all ^ board.o) - cells.fours(cells.all ^ board.x)
