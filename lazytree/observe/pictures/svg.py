"""A picture as SVG: its panels side by side, above a key."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import inf
from textwrap import wrap
from typing import NamedTuple

from toolz import groupby

from lazytree.markup import SANS, Element, as_xml, svg_document, tag
from lazytree.observe.pictures import palette
from lazytree.observe.pictures.figures import (
    DASHES,
    LETTER,
    SMALL_LETTER,
    Figure,
    label,
    outline,
    small_label,
)
from lazytree.observe.pictures.layout import layout
from lazytree.observe.pictures.panel import Panel, notes, signs
from lazytree.observe.pictures.sketch import Sketch

MARGIN, BETWEEN_ROWS, LINE, MOVE_LABEL = 16, 46, 20, 16

Point = tuple[float, float]


class Block(NamedTuple):
    """Elements that fill a box whose top left corner is the origin."""

    elements: list[Element]
    width: float
    height: float


def as_svg(panels: Sequence[Panel], widest: float = inf, remarks: Sequence[str] = ()) -> str:
    """A picture that is wider than `widest` shrinks, but to no less than half its size."""
    trees = _row([_column([*_captions(each), _tree(each.top)]) for each in panels], gap=40)
    keys = [_row([_sign(*each) for each in signs(panels).items()], gap=14)]
    whole = _column([trees, *keys, *map(_note, notes(panels)), *_paragraph(remarks)])
    width, height = whole.width + 2 * MARGIN, whole.height + 2 * MARGIN
    title = tag("title", "; ".join(f"{each.title} {each.summary}" for each in panels).strip())
    paper = tag("rect", width=width, height=height, rx=8, fill=palette.PAPER)
    style = {"font_family": SANS, "font_size": 14, "text_anchor": "middle", "fill": palette.INK}
    content = tag("g", _at(whole, MARGIN, MARGIN), **style)
    scale = min(1, max(0.5, widest / width))
    return as_xml(svg_document(width, height, title, paper, content, scale=scale)) + "\n"


def _tree(top: Sketch) -> Block:
    figures = {node: Figure.of(node) for node in top}
    xs, width = layout(top, lambda node: figures[node].span)
    rows = groupby(lambda node: node.depth, top).values()
    between = BETWEEN_ROWS + min(30, width / 60)  # long edges need more room to fan out
    heights = (max(figures[node].height for node in row) + between for row in rows)
    ys = list(accumulate(heights, initial=8))
    edges = [
        element
        for node in sorted(top, key=lambda node: node.is_best)  # so that the best lie on top
        if (parent := node.parent)
        for element in _edge(
            node,
            (xs[parent], ys[parent.depth] + figures[parent].height),
            (xs[node], ys[node.depth]),
        )
    ]
    nodes = [figure.element(xs[node], ys[node.depth]) for node, figure in figures.items()]
    return Block([*edges, *nodes], width, ys[-1] - between + 20)


def _edge(node: Sketch, start: Point, end: Point) -> Iterator[Element]:
    """A curve down to the move's label, which stands on the child."""
    (x0, y0), (x1, y1) = start, (end[0], end[1] - (MOVE_LABEL if node.edge else 0))
    middle = (y0 + y1) / 2
    curve = f"M{x0:.1f} {y0:.1f}C{x0:.1f} {middle:.1f} {x1:.1f} {middle:.1f} {x1:.1f} {y1:.1f}"
    yield _stroke(curve, palette.edge_colour(node), node.is_best, node.fate == "ghost")
    if node.edge:
        yield small_label(node.edge, x1, y1 + 7, font_weight="bold" if node.is_best else None)
    if node.is_cut_off:  # at 80% of the curve, where siblings have parted
        yield _cut(x0 + 0.896 * (x1 - x0), y0 + 0.752 * (y1 - y0))


def _stroke(path: str, colour: str, is_thick: bool, is_dashed: bool = False) -> Element:
    width, dashes = 4 if is_thick else 1.3, DASHES if is_dashed else None
    return tag(
        "path", d=path, fill="none", stroke=colour, stroke_width=width, stroke_dasharray=dashes
    )


def _cut(x: float, y: float) -> Element:
    cross = f"M{x - 4:.1f} {y - 4:.1f}l8 8m0-8l-8 8"
    return tag("path", d=cross, stroke=palette.CUT, stroke_width=2.2, stroke_linecap="round")


def _captions(panel: Panel) -> Iterator[Block]:
    if panel.title:
        width = len(panel.title) * LETTER * 1.08
        yield Block([label(panel.title, width / 2, 9, font_weight="bold")], width, LINE)
    if panel.summary:
        width = len(panel.summary) * LETTER * 0.9
        yield Block([label(panel.summary, width / 2, 9, fill=palette.FAINT)], width, LINE)


def _sign(sign: str, meaning: str) -> Block:
    match sign:
        case "best":
            icon = _stroke("M-9 7h18", palette.BEST, is_thick=True)
        case "cut":
            icon = _cut(0, 7)
        case "folded":
            icon = label("…", 0, 4)
        case "idle" | "ghost":
            icon = outline("leaf", sign, 16, 14)
        case _:
            icon = outline(sign, "drawn", 15, 14)
    words = small_label(meaning, 23, 7, text_anchor="start")
    width = 23 + len(meaning) * SMALL_LETTER
    return Block([tag("g", icon, transform="translate(9 0)"), words], width, LINE)


def _note(text: str) -> Block:
    width = len(text) * SMALL_LETTER
    return Block([small_label(text, width / 2, 8)], width, 16)


def _paragraph(remarks: Sequence[str]) -> Iterator[Block]:
    if lines := [line for remark in remarks for line in wrap(remark, 90) or [""]]:
        texts = [label(line, 0, LINE * n, text_anchor="start") for n, line in enumerate(lines, 1)]
        yield Block(texts, max(map(len, lines)) * LETTER * 0.85, LINE * (len(lines) + 0.5))


def _row(blocks: Sequence[Block], gap: float) -> Block:
    *lefts, end = accumulate((block.width + gap for block in blocks), initial=0)
    placed = [_at(block, left, 0) for block, left in zip(blocks, lefts, strict=True)]
    return Block(placed, end - gap, max((block.height for block in blocks), default=0))


def _column(blocks: Sequence[Block]) -> Block:
    width = max(block.width for block in blocks)
    *tops, height = accumulate((block.height for block in blocks), initial=0)
    centred = zip(blocks, tops, strict=True)
    return Block([_at(each, (width - each.width) / 2, top) for each, top in centred], width, height)


def _at(block: Block, x: float, y: float) -> Element:
    return tag("g", *block.elements, transform=f"translate({x:.1f} {y:.1f})")
