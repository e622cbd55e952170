"""A picture as SVG: its panels side by side, above a key."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import inf
from textwrap import wrap
from typing import NamedTuple

from more_itertools import intersperse
from toolz import groupby

from lazytree.markup import SANS, Element, svg_document, tag
from lazytree.observe.pictures import palette
from lazytree.observe.pictures.figures import (
    LETTER,
    SMALL_LETTER,
    Figure,
    label,
    outline,
    small_label,
    text_width,
)
from lazytree.observe.pictures.layout import layout
from lazytree.observe.pictures.panel import SENTENCE, Panel, Room, Series, notes, row_of, signs
from lazytree.observe.pictures.shapes import Point
from lazytree.observe.pictures.sketch import Sketch

MARGIN, BETWEEN_ROWS, LINE, MOVE_LABEL = 16, 46, 20, 16
SLIDE = 1920
"""Panels that would be wider than this side by side stand one above the other."""


class Block(NamedTuple):
    """Elements that fill a box whose top left corner is the origin."""

    elements: list[Element]
    width: float
    height: float


def document(panels: Sequence[Panel], remarks: Sequence[str] = (), widest: float = inf) -> Element:
    """A picture that is wider than `widest` shrinks, but to no less than half its size."""
    whole = block_of(panels, remarks)
    width, height = whole.width + 2 * MARGIN, whole.height + 2 * MARGIN
    title = "; ".join(f"{each.title} {each.summary}" for each in panels).strip()
    scale = min(1, max(0.5, widest / width))
    return on_paper(width, height, title, _at(whole, MARGIN, MARGIN), scale=scale)


def on_paper(
    width: float, height: float, title: str, *content: Element, scale: float = 1
) -> Element:
    paper = tag("rect", width=width, height=height, rx=8, fill=palette.PAPER)
    style = {"font_family": SANS, "font_size": 14, "text_anchor": "middle", "fill": palette.INK}
    drawn = tag("g", *content, **style)
    return svg_document(width, height, tag("title", title), paper, drawn, scale=scale)


def block_of(panels: Sequence[Panel], remarks: Sequence[str] = ()) -> Block:
    blocks = list(map(_panel, panels))
    if (trees := _row(blocks, gap=40)).width > SLIDE and len(blocks) > 1:
        trees = _column(list(intersperse(Block([], 0, LINE), blocks)))
    keys = [_row([_sign(*each) for each in signs(panels).items()], gap=14)]
    return _column([trees, *keys, *map(_note, notes(panels)), *_paragraph(remarks)])


def _panel(panel: Panel) -> Block:
    tree = _tree(panel.top, panel.series)
    sentence = [_sentence(panel.sentence, panel.series.lines, tree.width)] if panel.series else []
    return _column([*_captions(panel), tree, *sentence])


def _tree(top: Sketch, series: Series | None) -> Block:
    figures = {node: Figure.of(node) for node in top}
    rooms = {
        node: series.rooms[row_of(node)] if series else Room(figure.span, figure.height)
        for node, figure in figures.items()
    }
    xs, width = layout(top, lambda node: rooms[node].span)
    rows = groupby(lambda node: node.depth, top).values()
    between = BETWEEN_ROWS + min(30, width / 60)  # long edges need more room to fan out
    heights = (max(rooms[node].height for node in row) + between for row in rows)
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
    halos = [figures[node].halo(xs[node], ys[node.depth]) for node in top if node.is_current]
    below = 32 if any(node.name and node.shape == "leaf" for node in top) else 20
    return Block([*halos, *edges, *nodes], width, ys[-1] - between + below)


def _edge(node: Sketch, start: Point, end: Point) -> Iterator[Element]:
    """A curve down to the move's label, which stands on the child."""
    move = node.needed_edge
    (x0, y0), (x1, y1) = start, (end[0], end[1] - (MOVE_LABEL if move else 0))
    middle = (y0 + y1) / 2
    curve = f"M{x0:.1f} {y0:.1f}C{x0:.1f} {middle:.1f} {x1:.1f} {middle:.1f} {x1:.1f} {y1:.1f}"
    yield _stroke(curve, palette.edge_colour(node), node.is_best, node.fate == "ghost")
    if move:
        yield small_label(move, x1, y1 + 7, font_weight="bold" if node.is_best else None)
    if node.is_cut_off:  # at 80% of the curve, where siblings have parted
        yield _cut(x0 + 0.896 * (x1 - x0), y0 + 0.752 * (y1 - y0))


def _stroke(path: str, colour: str, is_thick: bool, is_dashed: bool = False) -> Element:
    kind, width = ("best", 4) if is_thick else ("ghost", 1.1) if is_dashed else ("plain", 1.3)
    style = {"stroke": colour, "stroke_width": width, "stroke_dasharray": palette.DASHES.get(kind)}
    return tag("path", d=path, fill="none", **style, data_kind=f"{kind} edge")


def _cut(x: float, y: float) -> Element:
    cross = f"M{x - 4:.1f} {y - 4:.1f}l8 8m0-8l-8 8"
    style = {"stroke": palette.CUT, "stroke_width": 2.2, "stroke_linecap": "round"}
    return tag("path", d=cross, **style, data_kind="cut mark")


def _captions(panel: Panel) -> Iterator[Block]:
    if panel.title:
        width = max(len(panel.title) * LETTER * 1.08, text_width(panel.title))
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


def _sentence(sentence: str, lines: int, tree_width: float) -> Block:
    """It grows with the tree, since a slide shrinks both alike."""
    size = max(15, tree_width / 45)
    width, step = SENTENCE * size * 0.56, 1.35 * size
    rows = enumerate(wrap(sentence, SENTENCE))
    texts = [label(line, width / 2, step * (row + 0.5), font_size=size) for row, line in rows]
    return Block(texts, width, step * lines + 10)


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
