"""Connect Four's geometry on bitboards: column after column, bottom up, with a gap above each."""

from functools import cache

from lazytree import LazytreeError

LONGEST_SIDE = 64


class Grid:
    """The cells of one size of board, and the operations on them that the rules need."""

    def __init__(self, columns: int, rows: int) -> None:
        self._height = rows + 1  # the gap stops a line from wrapping into the next column
        self._steps = (1, rows, rows + 1, rows + 2)
        numbers = range(1, columns + 1)
        self._columns = {each: self.cell(each, rows) - self.cell(each, 0) for each in numbers}
        self._tops = [(each, self.cell(each, rows - 1)) for each in numbers]
        self._floor = sum(self.cell(each, 0) for each in numbers)
        self.all = sum(self._columns.values())
        self.top_row = sum(top for _, top in self._tops)

    def cell(self, column: int, row: int) -> int:
        """Columns count from 1 at the left, and rows from 0 at the bottom."""
        return 1 << (column - 1) * self._height + row

    def open_columns(self, stones: int) -> list[int]:
        return [column for column, top in self._tops if not stones & top]

    def landing(self, stones: int, column: int) -> int:
        """The cell where a stone would come to rest, or 0 if there is none."""
        return (stones + self._floor) & self._columns.get(column, 0)

    def has_four(self, cells: int) -> bool:
        for step in self._steps:
            pairs = cells & cells >> step
            if pairs & pairs >> 2 * step:
                return True
        return False

    def fours(self, cells: int) -> int:
        """How many lines of four lie wholly in `cells`."""
        total = 0
        for step in self._steps:
            pairs = cells & cells >> step
            total += (pairs & pairs >> 2 * step).bit_count()
        return total

    def mirrored(self, cells: int) -> int:
        height, last = self._height, len(self._columns)
        return sum(
            (cells & mask) >> (column - 1) * height << (last - column) * height
            for column, mask in self._columns.items()
        )


@cache
def grid(columns: int, rows: int) -> Grid:
    if not all(isinstance(side, int) and 1 <= side <= LONGEST_SIDE for side in (columns, rows)):
        raise LazytreeError(
            f"a board has 1 to {LONGEST_SIDE} columns and rows, not {columns!r} by {rows!r}"
        )
    return Grid(columns, rows)
