"""Pictures as PDF and PNG, with matplotlib to put their shapes on a page."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from io import BytesIO
from math import sqrt
from typing import Any
from xml.etree.ElementTree import Element

from matplotlib import style
from matplotlib.artist import Artist
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager, get_font
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D

from lazytree.errors import LazytreeError, LimitError
from lazytree.pictures.svg import SLIDE
from lazytree.pictures.tikz import Font, Point, Shape, Text, shapes_of, size_of

_PIXELS_PER_INCH = 96
_LONGEST_PAGE = 200 * _PIXELS_PER_INCH  # PDF readers open nothing longer
_LONGEST_PNG, _LARGEST_PNG = 30_000, 50_000_000

_SANS, _MONO = "DejaVu Sans", "DejaVu Sans Mono"  # they come with matplotlib
_CODES = {"M": Path.MOVETO, "L": Path.LINETO, "C": Path.CURVE4, "Z": Path.CLOSEPOLY}
_QUARTERS: list[Any] = [Path.arc(turn, turn + 90, n=1).vertices for turn in (0, 90, 180, 270)]
_SHARE_TO_THE_LEFT = {"start": 0, "middle": 0.5, "end": 1}


def as_pdf(documents: Iterable[Element]) -> bytes:
    """A PDF with a page for each document, of that document's size."""
    with _settings(), PdfPages(file := BytesIO(), metadata={"CreationDate": None}) as pages:
        for document in documents:
            pages.savefig(_figure(document, min(1, _LONGEST_PAGE / max(size_of(document)))))
    return file.getvalue()


def as_png(document: Element) -> bytes:
    """A PNG at twice the SVG's size or at the size of a slide, whichever is larger, if it fits."""
    width, height = size_of(document)
    longest = max(width, height)
    zoom = min(max(2, SLIDE / longest), _LONGEST_PNG / longest, sqrt(_LARGEST_PNG / width / height))
    if zoom < 1:
        raise LimitError(
            f"a picture of {width:,.0f} by {height:,.0f} pixels is too large for a PNG: "
            "show fewer nodes, or write a PDF or an SVG"
        )
    file, about = BytesIO(), {"Title": document.findtext("title", "")}
    with _settings():
        _figure(document).savefig(file, format="png", dpi=_PIXELS_PER_INCH * zoom, metadata=about)
    return file.getvalue()


@contextmanager
def _settings() -> Iterator[None]:
    """Ignore the user's own settings, and use TrueType, since publishers refuse Type 3 fonts."""
    ours = {"pdf.fonttype": 42, "path.simplify": False, "text.hinting": "none"}
    with style.context(["default", ours]):
        yield


def _figure(document: Element, scale: float = 1) -> Figure:
    width, height = (length * scale / _PIXELS_PER_INCH for length in size_of(document))
    figure = Figure((width, height))
    figure.add_artist(_Drawing(document, scale))
    return figure


class _Drawing(Artist):
    """Draws straight to the renderer, which is far quicker than an artist for each shape."""

    def __init__(self, document: Element, scale: float) -> None:
        super().__init__()
        self._document, self._points = document, scale * 72 / _PIXELS_PER_INCH

    def draw(self, renderer: Any) -> None:
        zoom, (_, height) = renderer.points_to_pixels(self._points), size_of(self._document)
        upright = Affine2D().translate(0, -height).scale(zoom, -zoom)
        for each in shapes_of(self._document):
            if isinstance(each, Shape):
                self._shape(renderer, each, upright)
            else:
                x, y = each.at
                self._text(renderer, each, zoom * x, zoom * (y if renderer.flipy() else height - y))

    def _shape(self, renderer: Any, shape: Shape, upright: Affine2D) -> None:
        pen, context = shape.pen, renderer.new_gc()
        context.set_foreground(pen.stroke or pen.fill)
        context.set_linewidth(pen.width * self._points if pen.stroke else 0)
        context.set_snap(False)  # snapping would lose the discs, which are very short lines
        context.set_capstyle("round" if pen.is_round else "butt")
        context.set_dashes(0, [length * self._points for length in pen.dashes] or None)
        renderer.draw_path(context, _path(shape), upright, pen.fill and to_rgba(pen.fill))

    def _text(self, renderer: Any, text: Text, x: float, y: float) -> None:
        context = renderer.new_gc()
        context.set_foreground(text.colour)
        font = _font(text.text, text.font._replace(size=text.font.size * self._points))
        x -= _SHARE_TO_THE_LEFT[text.anchor] * renderer.points_to_pixels(_width(text.text, font))
        renderer.draw_text(context, x, y, text.text, font, angle=0, ismath=False)


def _path(shape: Shape) -> Path:
    if shape.segments[0][0] == "R":
        return _rectangle(*shape.segments[0][1], radius=shape.pen.rounding)
    steps = [(each, _CODES[op]) for op, points in shape.segments for each in points or [(0, 0)]]
    return Path([point for point, _ in steps], [code for _, code in steps])


def _rectangle(corner: Point, opposite: Point, *, radius: float) -> Path:
    left, top = (each + radius for each in corner)
    right, bottom = (each - radius for each in opposite)
    centres = (right, bottom), (left, bottom), (left, top), (right, top)
    arcs = zip(centres, _QUARTERS, strict=True)
    points = [(x + radius * dx, y + radius * dy) for (x, y), arc in arcs for dx, dy in arc]
    codes = [Path.LINETO, *[Path.CURVE4] * 3] * 4
    return Path([*points, (0, 0)], [Path.MOVETO, *codes[1:], Path.CLOSEPOLY])


@lru_cache(maxsize=4096)
def _font(text: str, font: Font) -> FontProperties:
    usual = _MONO if font.is_mono else _SANS
    families = dict.fromkeys([usual, *(_family_with(each, usual) for each in text)])
    return FontProperties(family=[*families], weight=700 if font.is_bold else 400, size=font.size)


@lru_cache(maxsize=4096)
def _width(text: str, font: FontProperties) -> float:
    return text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]


@lru_cache(maxsize=4096)
def _family_with(letter: str, usual: str) -> str:
    """Any installed font will do for a script that the usual one lacks."""
    plain = (each for each in fontManager.ttflist if (each.style, each.weight) == ("normal", 400))
    files = {each.name: each.fname for each in plain if not each.name.startswith("Last Resort")}
    having = (name for name in [usual, *sorted(files)] if _has(files.get(name), letter))
    if family := next(having, None):
        return family
    raise LazytreeError(
        f'no font that matplotlib knows has "{letter}" (U+{ord(letter):04X}): '
        "install one and clear matplotlib's cache, or write an SVG"
    )


def _has(file: str | None, letter: str) -> bool:
    try:
        return bool(file and get_font(file).get_char_index(ord(letter)))
    except (OSError, RuntimeError):  # matplotlib's list of fonts may be out of date
        return False
