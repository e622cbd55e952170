"""Our own SVG, read back as a flat list of shapes and texts for the other forms to copy.

So a tree or a board is drawn in one place only. Lengths are in pixels, and y runs down the page.
"""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from more_itertools import chunked

from lazytree.markup import MONO, Element

NUMBER = re.compile(r"-?[\d.]+")
INHERITED = ("fill", "font-family", "font-size", "text-anchor", "opacity")

Point = tuple[float, float]
Segment = tuple[str, list[Point]]
"""M moves, L draws a line, C a curve, Z closes, and R is a rectangle between two corners."""


class Pen(NamedTuple):
    fill: str | None
    stroke: str | None
    width: float
    dashes: tuple[float, ...]
    is_round: bool  # at its ends
    rounding: float  # of a rectangle's corners


class Shape(NamedTuple):
    segments: list[Segment]
    pen: Pen
    kind: str


class Font(NamedTuple):
    size: float
    is_bold: bool
    is_mono: bool


class Text(NamedTuple):
    text: str
    at: Point  # on its baseline
    anchor: str  # start, middle or end
    font: Font
    colour: str


class Placing(NamedTuple):
    x: float = 0
    y: float = 0
    scale: float = 1

    def of(self, x: float, y: float) -> Point:
        return self.x + self.scale * x, self.y + self.scale * y


def size_of(document: Element) -> Point:
    *_, width, height = _numbers(document.attrib["viewBox"])
    return width, height


def shapes_of(document: Element) -> Iterator[Shape | Text]:
    """From the bottom up.

    >>> from lazytree.markup import tag
    >>> (line,) = shapes_of(tag("g", tag("path", d="M1 1h3"), transform="translate(5 0) scale(2)"))
    >>> line.segments
    [('M', [(7.0, 2.0)]), ('L', [(13.0, 2.0)])]
    """
    return _shapes(document, {}, Placing())


def _shapes(element: Element, above: Mapping[str, str], at: Placing) -> Iterator[Shape | Text]:
    style = {**above, **element.attrib}
    if moved := _numbers(element.get("transform", "")):  # a translation, and perhaps a scaling
        x, y, scale, *_ = *moved, 1
        at = Placing(*at.of(x, y), at.scale * scale)
    if element.tag == "text" and element.text:
        yield _text(element.text.replace("\N{VARIATION SELECTOR-15}", ""), style, at)
    elif element.tag in ("path", "polygon", "rect"):
        segments = [(op, [at.of(*each) for each in points]) for op, points in _outline(element)]
        yield Shape(segments, _pen(style, at.scale), element.get("data-kind", ""))
    elif len(element):
        inherited = {name: style[name] for name in INHERITED if name in style}
        for child in element:
            yield from _shapes(child, inherited, at)


def _text(text: str, style: Mapping[str, str], at: Placing) -> Text:
    size = float(style["font-size"])
    font = Font(size * at.scale, "font-weight" in style, style["font-family"] == MONO)
    baseline = at.of(float(style["x"]), float(style["y"]) + 0.35 * size)
    return Text(text, baseline, style["text-anchor"], font, _colour(style, "fill") or "")


def _pen(style: Mapping[str, str], scale: float) -> Pen:
    width, rounding = (scale * float(style.get(name, 0)) for name in ("stroke-width", "rx"))
    dashes = tuple(scale * each for each in _numbers(style.get("stroke-dasharray", "")))
    stroke = _colour(style, "stroke")
    is_a_line = stroke and "d" in style
    fill = None if is_a_line else _colour(style, "fill")
    return Pen(fill, stroke, width, dashes, "stroke-linecap" in style, rounding)


def _colour(style: Mapping[str, str], name: str) -> str | None:
    """What is see-through is made paler, since printers and publishers dislike transparency."""
    if (colour := style.get(name, "none")) == "none" or "opacity" not in style:
        return None if colour == "none" else colour
    opacity = float(style["opacity"])
    return "#" + bytes(round(255 - opacity * (255 - c)) for c in bytes.fromhex(colour[1:])).hex()


def _outline(element: Element) -> Iterator[Segment]:
    if element.tag == "rect":
        x, y, width, height = (float(element.get(n, 0)) for n in ("x", "y", "width", "height"))
        yield "R", [(x, y), (x + width, y + height)]
        return
    x = y = 0
    path = element.get("d") or f"M{element.attrib['points'].replace(' ', 'L')}z"
    for op, written in re.findall(r"([A-Za-z])([^A-Za-z]*)", path):
        numbers = _numbers(written)
        if op in "hv":  # a disc is a line of no length, which some renderers would leave out
            op, numbers = "l", [numbers[0] or 0.04, 0] if op == "h" else [0, numbers[0]]
        left, top = (x, y) if op.islower() else (0, 0)
        points = [(left + across, top + down) for across, down in chunked(numbers, 2)]
        x, y = points[-1] if points else (x, y)
        yield op.upper(), points


def _numbers(text: str) -> list[float]:
    return list(map(float, NUMBER.findall(text)))
