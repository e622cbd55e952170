"""A board as rows of characters, for pictures, notebooks and the terminal to draw."""

from collections.abc import Iterable
from itertools import count
from os import PathLike
from pathlib import Path
from typing import ClassVar

from attrs import field, frozen

from lazytree.errors import LazytreeError

LOOKS = "marks", "discs", "slots", "squares", "points", "stones"


def _as_rows(rows: Iterable[str]) -> tuple[str, ...]:
    return tuple(rows.splitlines() if isinstance(rows, str) else rows)


@frozen
class Diagram:
    """What a game's `diagram()` gives, so that pictures and notebooks can draw its boards.

    In `rows`, `X` is MAX's piece, `O` is MIN's, and `.`, `-` or a space is empty. Any other
    character stands for itself. `files` and `ranks` have a character for each column and row.
    For draughts there are `X_KING` and `O_KING`, and the dark squares may be `numbered`.
    For chess there are Unicode's figurines. A label is a column, a row and a short text.

    >>> Diagram(["X.O", ".X.", "..."], look="marks").svg()[:4]
    '<svg'
    """

    X_KING: ClassVar[str] = "\N{BLACK DRAUGHTS KING}"
    O_KING: ClassVar[str] = "\N{WHITE DRAUGHTS KING}"

    rows: tuple[str, ...] = field(converter=_as_rows)
    look: str = field(default="marks", kw_only=True)
    files: str = field(default="", kw_only=True)
    ranks: str = field(default="", kw_only=True)
    numbered: bool = field(default=False, kw_only=True)
    labels: tuple[tuple[int, int, str], ...] = field(default=(), kw_only=True, repr=False)

    def __attrs_post_init__(self) -> None:
        if self.look not in LOOKS:
            raise LazytreeError(f"a diagram's look is one of {', '.join(LOOKS)}, not {self.look!r}")
        if not all(isinstance(row, str) for row in self.rows):
            raise LazytreeError("a diagram's rows must be strings, with a character for each cell")

    @property
    def size(self) -> tuple[int, int]:
        """The number of columns and of rows, at least one of each."""
        return max([1, *map(len, self.rows)]), max(1, len(self.rows))

    @property
    def numbers(self) -> dict[tuple[int, int], int]:
        """The number of each dark square, by its column and row, if they are `numbered`."""
        columns, rows = self.size
        dark = ((x, y) for y in range(rows) for x in range(columns) if (x + y) % 2)
        return dict(zip(dark, count(1))) if self.numbered else {}

    def numbering(self) -> list[str]:
        """For each row, the numbers of its dark squares as text, two letters to a cell."""
        (columns, rows), numbers = self.size, self.numbers
        return [
            "".join(f"{numbers.get((x, y), ''):>2}" for x in range(columns)) for y in range(rows)
        ]

    def svg(self) -> str:
        """The board alone, with its files and ranks, or its numbers."""
        from lazytree.observe.pictures.boards import board_svg

        return board_svg(self)

    _repr_svg_ = svg

    def save(self, path: str | PathLike[str]) -> None:
        """Write the SVG, whole or not at all."""
        from lazytree.storage.files import write_atomically

        write_atomically(Path(path), self.svg().encode())


def diagram_of(thing: object) -> Diagram | None:
    """The diagram that `thing` is, or that its `diagram()` gives."""
    drawn = method() if callable(method := getattr(thing, "diagram", None)) else thing
    return drawn if isinstance(drawn, Diagram) else None
