"""The rules of Connect Four, as an immutable position, and an estimate of one."""

from typing import Any, ClassVar

from attrs import asdict, frozen

from games.connect4.bitboard import Grid, grid
from games.connect4.notation import read, read_moves
from lazytree import MAX, MIN, Diagram, IllegalMoveError, LazytreeError, Turn, replay


class _Draft:
    """A board's storage, before it is frozen. `_grid` and `_moves` follow from the other slots."""

    __slots__ = ("__weakref__", "_grid", "_moves", "columns", "o", "rows", "turn", "x")
    _grid: Grid
    _moves: list[int]  # boards share it, so it is never changed or handed out


@frozen(repr=False)
class Board(_Draft):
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

    def __attrs_post_init__(self) -> None:
        object.__setattr__(self, "_grid", cells := grid(self.columns, self.rows))
        moves = [] if self._is_won() else cells.open_columns(self.x | self.o)
        object.__setattr__(self, "_moves", moves)

    def moves(self) -> list[int]:
        return self._moves.copy()

    def play(self, move: int) -> "Board":
        cells, moves = self._grid, self._moves
        x, o = self.x, self.o
        if not (cell := cells.landing(x | o, move)) or not moves:
            raise IllegalMoveError(move, self.moves(), self.players[self.turn is MIN])
        if self.turn is MAX:
            x, turn = x | cell, MIN
        else:
            o, turn = o | cell, MAX
        if cells.has_four(x if turn is MIN else o):
            moves = []
        elif cell & cells.top_row:
            moves = cells.open_columns(x | o)
        board: Any = _Draft()  # filling a draft and freezing it is much faster than `Board(...)`
        board.columns, board.rows = self.columns, self.rows
        board.x, board.o, board.turn = x, o, turn
        board._grid, board._moves = cells, moves
        board.__class__ = Board
        return board  # type: ignore[no-any-return]

    def outcome(self) -> int | None:
        """0 for a draw. A win is worth 1, and 1 more for each stone that the winner has left."""
        if self._moves:
            return None
        if not self._is_won():
            return 0
        empty = self.columns * self.rows - (self.x | self.o).bit_count()
        return (1 + empty // 2) * (1 if self.turn is MIN else -1)

    def priority(self, move: int) -> int:
        """Central columns lie on more lines, so they are tried first."""
        return -abs(2 * move - self.columns - 1)

    def canonical(self) -> "Board":
        mirrored = self._grid.mirrored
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

    def __getstate__(self) -> dict[str, object]:
        return asdict(self)

    def __setstate__(self, fields: dict[str, Any]) -> None:
        Board.__init__(self, **fields)  # which works out `_grid` and `_moves` again

    def _repr_svg_(self) -> str:
        return self.diagram().svg()

    def _is_won(self) -> bool:
        return self._grid.has_four(self.x if self.turn is MIN else self.o)

    def _rows(self) -> list[str]:
        def mark(column: int, row: int) -> str:
            cell = self._grid.cell(column, row)
            return "X" if self.x & cell else "O" if self.o & cell else "."

        columns = range(1, self.columns + 1)
        return ["".join(mark(each, row) for each in columns) for row in reversed(range(self.rows))]


def open_lines(board: Board) -> int:
    """The lines of four that X could still fill, minus those that O could.

    >>> open_lines(Board.parse("4"))
    7
    """
    cells = board._grid
    return cells.fours(cells.all ^ board.o) - cells.fours(cells.all ^ board.x)
