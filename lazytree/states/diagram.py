"""A board as rows of characters, from which pictures, notebooks and the terminal draw it."""

from collections.abc import Iterable, Iterator
from itertools import count
from os import PathLike
from pathlib import Path
from typing import ClassVar, NamedTuple
from xml.etree.ElementTree import Element

from attrs import field, frozen
from toolz import groupby

from lazytree.errors import LazytreeError
from lazytree.markup import SANS, as_xml, svg_document, tag
from lazytree.protocols import HasDiagram, has

X_KING, O_KING = "\N{BLACK DRAUGHTS KING}", "\N{WHITE DRAUGHTS KING}"
_SHAPES = f"XO.- {X_KING}{O_KING}"  # these are drawn, and other characters are printed
CELL = 10
_CROWN = "#e0a100"
WHITE_CHESSMEN, BLACK_CHESSMEN = "♔♕♖♗♘♙", "♚♛♜♝♞♟"
SOLID = str.maketrans(WHITE_CHESSMEN, BLACK_CHESSMEN)


class Look(NamedTuple):
    """The colours of a board: its background, its grid lines, and the two sides' pieces."""

    ground: str
    lines: str | None
    x: str
    o: str


LOOKS = {
    "marks": Look(ground="#ffffff", lines="#9aa5b1", x="#1d4ed8", o="#c2410c"),
    "discs": Look(ground="#2f8f5b", lines="#1d5e3a", x="#111111", o="#ffffff"),
    "slots": Look(ground="#2563c9", lines=None, x="#9f1212", o="#fbbf24"),
    "squares": Look(ground="#f3e3c3", lines=None, x="#111111", o="#ffffff"),
    "points": Look(ground="#d9bf94", lines=None, x="#ffffff", o="#111111"),
    "stones": Look(ground="#f1f3f6", lines=None, x="#3e4c59", o="#ffffff"),
}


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

    X_KING: ClassVar[str] = X_KING
    O_KING: ClassVar[str] = O_KING

    rows: tuple[str, ...] = field(converter=_as_rows)
    look: str = field(default="marks", kw_only=True)
    files: str = field(default="", kw_only=True)
    ranks: str = field(default="", kw_only=True)
    numbered: bool = field(default=False, kw_only=True)
    labels: tuple[tuple[int, int, str], ...] = field(default=(), kw_only=True, repr=False)

    def __attrs_post_init__(self) -> None:
        if not isinstance(self.look, str) or self.look not in LOOKS:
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
        """The board as SVG, with its files and ranks or its numbers."""
        columns, rows = self.size
        left, below = 7 if self.ranks else 1, 7 if self.files else 1
        names = coordinates(self.files, self.ranks, rows)
        board = tag(
            "g", *layers(self), names, *_small_numbers(self), transform=f"translate({left} 1)"
        )
        width, height = left + columns * CELL + 1, rows * CELL + below + 1
        return as_xml(svg_document(width, height, board, scale=3.2))

    _repr_svg_ = svg

    def save(self, path: str | PathLike[str]) -> None:
        """Write the SVG to a file, atomically."""
        from lazytree.storage.files import write_atomically

        write_atomically(Path(path), self.svg().encode())


def diagram_of(thing: object) -> Diagram | None:
    """The diagram that `thing` is, or that its `diagram()` gives."""
    drawn = thing.diagram() if has(thing, HasDiagram) and callable(thing.diagram) else thing
    return drawn if isinstance(drawn, Diagram) else None


def layers(diagram: Diagram) -> list[Element]:
    """The SVG elements of the board, background first. A cell is CELL units wide."""
    look, (columns, rows) = LOOKS[diagram.look], diagram.size
    colours = {"fill": look.ground, "stroke": look.lines, "stroke_width": 0.5}
    ground = tag("rect", width=columns * CELL, height=rows * CELL, rx=1.5, **colours)
    paths = [each for each in (*_grid(diagram), *_pieces(diagram)) if each.get("d")]
    glyphs = [(mark, x, y) for x, y, mark in _cells(diagram) if mark not in _SHAPES]
    # A white chessman is only an outline, so the solid one is drawn behind it in white.
    fillings = [(mark.translate(SOLID), x, y) for mark, x, y in glyphs if mark in WHITE_CHESSMEN]
    inks = (fillings, "#ffffff"), (glyphs, "#111111")
    letters = (_texts(each, 9, ink) for each, ink in inks if each)
    return [ground, *paths, *letters, *_labels(diagram)]


def _labels(diagram: Diagram) -> Iterator[Element]:
    look, marks = LOOKS[diagram.look], {(x, y): mark for x, y, mark in _cells(diagram)}
    glyphs = [(text, x * CELL + 5, y * CELL + 5) for x, y, text in diagram.labels]
    dark = "X" if look.x < look.o else "O"
    for is_on_dark, each in groupby(lambda glyph: marks.get(glyph[1:]) == dark, glyphs).items():
        yield _texts(each, 5.5, "#ffffff" if is_on_dark else "#111111")


def _grid(diagram: Diagram) -> Iterator[Element]:
    look, (columns, rows) = LOOKS[diagram.look], diagram.size
    if look.lines:
        across = (f"M0 {y * CELL}h{columns * CELL}" for y in range(1, rows))
        down = (f"M{x * CELL} 0v{rows * CELL}" for x in range(1, columns))
        yield tag("path", d="".join([*across, *down]), stroke=look.lines, stroke_width=0.5)
    if diagram.look == "squares":
        dark = (f"M{x - 5} {y}h10" for x, y, _ in _cells(diagram) if (x + y) // CELL % 2 == 0)
        yield tag("path", d="".join(dark), stroke="#c69c6d", stroke_width=CELL)
    if diagram.look == "points":
        yield from _backgammon_table(columns, rows)
    if diagram.look == "slots":
        yield _dots(diagram, "XO.- ", "#f5f7fa", 8.2)


def _pieces(diagram: Diagram) -> list[Element]:
    look = LOOKS[diagram.look]
    if diagram.look == "marks":
        return _marks(diagram, look.x, look.o, look.ground, size=5)
    discs = [_dots(diagram, f"X{X_KING}", look.x, 8), _dots(diagram, f"O{O_KING}", look.o, 8)]
    for king, colour in (X_KING, look.x), (O_KING, look.o):
        if any(king in row for row in diagram.rows):
            discs += [_dots(diagram, king, _CROWN, 6.8), _dots(diagram, king, colour, 5)]
    if diagram.look == "slots":  # red and yellow alone do not say which is X
        return discs + _marks(diagram, "#ffffff", "#7a4a00", look.o, size=3)
    return discs


def _marks(diagram: Diagram, cross: str, ring: str, hole: str, size: int) -> list[Element]:
    strokes = f"m{-size / 2} {-size / 2}l{size} {size}m0-{size}l-{size} {size}"
    crosses = "".join(f"M{x} {y}{strokes}" for x, y, mark in _cells(diagram) if mark == "X")
    return [
        tag("path", d=crosses, stroke=cross, stroke_width=0.3 * size),
        _dots(diagram, "O", ring, 1.4 * size),
        _dots(diagram, "O", hole, 0.8 * size),
    ]


def _dots(diagram: Diagram, marks: str, colour: str, diameter: float) -> Element:
    # A round cap on a line of no length is the shortest way to write a disc.
    centres = "".join(f"M{x} {y}h0" for x, y, mark in _cells(diagram) if mark in marks)
    return tag("path", d=centres, stroke=colour, stroke_width=diameter, stroke_linecap="round")


def _small_numbers(diagram: Diagram) -> Iterator[Element]:
    """The number of each dark square, in a colour that shows on the piece there."""
    marks = {(x // CELL, y // CELL): mark for x, y, mark in _cells(diagram)}
    on_black = groupby(lambda cell: marks.get(cell) in ("X", X_KING), numbers := diagram.numbers)
    for is_on_black, cells in on_black.items():
        glyphs = [(str(numbers[x, y]), x * CELL + 5, y * CELL + 5) for x, y in cells]
        yield _texts(glyphs, 3.2, "#d0d5db" if is_on_black else "#4a3520")


def _cells(diagram: Diagram) -> list[tuple[int, int, str]]:
    """The x and y of the centre of each cell, and its character."""
    return [
        (x * CELL + 5, y * CELL + 5, mark)
        for y, row in enumerate(diagram.rows)
        for x, mark in enumerate(row)
    ]


def _backgammon_table(columns: int, rows: int) -> Iterator[Element]:
    """Every seventh column is a bar or a tray, and the outer rows are left for numbers."""
    top, bottom, length = CELL, (rows - 1) * CELL, (rows - 3) * CELL // 2
    walls = "".join(f"M{x * CELL + 5} 0v{rows * CELL}" for x in range(6, columns, 7))
    yield tag("path", d=walls, stroke="#8a6a44", stroke_width=CELL)
    for parity, colour in enumerate(["#a3402f", "#4f7a5a"]):
        points = (
            f"M{x * CELL} {edge}h{CELL}l-5 {reach}z"
            for x in range(columns)
            for half, (edge, reach) in enumerate([(top, length), (bottom, -length)])
            if x % 7 < 6 and (x % 7 + half) % 2 == parity
        )
        yield tag("path", d="".join(points), fill=colour)


def never_an_emoji(glyph: str) -> str:
    """Mark the black pawn as text, since it may otherwise be shown as an emoji."""
    return glyph.replace("♟", "♟\N{VARIATION SELECTOR-15}")


def coordinates(files: str, ranks: str, rows: int) -> Element:
    below = [(name, i * CELL + 5, rows * CELL + 4) for i, name in enumerate(files)]
    beside = [(name, -4, i * CELL + 5) for i, name in enumerate(ranks)]
    return _texts(below + beside, 4.5, "#7b8794")  # legible on light and on dark


def _texts(glyphs: Iterable[tuple[str, int, int]], size: float, colour: str) -> Element:
    texts = (tag("text", never_an_emoji(glyph), x=x, y=y, dy=".35em") for glyph, x, y in glyphs)
    return tag("g", *texts, font_family=SANS, font_size=size, fill=colour, text_anchor="middle")
