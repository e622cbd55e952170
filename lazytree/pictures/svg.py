"""A picture as SVG: its panels side by side above a key."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, zip_longest
from math import inf
from textwrap import wrap
from typing import NamedTuple
from unicodedata import east_asian_width
from xml.etree.ElementTree import Element

from attrs import frozen
from more_itertools import intersperse
from toolz import groupby

from lazytree.markup import MONO, SANS, svg_document, tag
from lazytree.pictures import palette
from lazytree.pictures.sketch import Extent, Panel, Series, Sketch, key_to
from lazytree.pictures.tikz import Point
from lazytree.states.diagram import CELL, Diagram, layers

LINE, LETTER = 20, 8.6
"""The height of a line and the width of a letter, in pixels, at the usual font size."""
SLIDE = 1920
"""Panels that would be wider than this side by side stand one above the other."""
SENTENCE = 68
"""The number of letters in a line of a frame's sentence."""
_MARGIN, _GAP, _BETWEEN_ROWS, _MOVE_LABEL = 16, 8, 46, 16
_SMALL_LETTER, _MONO_LETTER, _MONO_LINE = 6.6, 7.3, 14
_WIDE_LETTERS = "W@…≤≥−∞"

Span = tuple[float, float]
"""A left and a right edge."""


class Block(NamedTuple):
    """Elements that fill a box whose top left corner is the origin."""

    elements: list[Element]
    width: float
    height: float


def document(panels: Sequence[Panel], remarks: Sequence[str] = (), widest: float = inf) -> Element:
    """The whole SVG. If it is wider than `widest` it shrinks, but to no less than half its size."""
    whole = block_of(panels, remarks)
    width, height = whole.width + 2 * _MARGIN, whole.height + 2 * _MARGIN
    title = "; ".join(f"{each.title} {each.summary}" for each in panels).strip()
    scale = min(1, max(0.5, widest / width))
    return on_paper(width, height, title, _at(whole, _MARGIN, _MARGIN), scale=scale)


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
    signs, notes = key_to(panels)
    key = _row([_sign(*each) for each in signs.items()], gap=14)
    return _column([trees, key, *map(_note, notes), *_paragraph(remarks)])


def _panel(panel: Panel) -> Block:
    tree = _tree(panel.top, panel.series)
    sentence = [_sentence(panel.sentence, panel.series.lines, tree.width)] if panel.series else []
    return _column([*_captions(panel), tree, *sentence])


def _tree(top: Sketch, series: Series | None) -> Block:
    figures = {node: Figure.of(node) for node in top}
    extents = {node: series.extents[node.row] if series else figures[node].extent for node in top}
    xs, width = layout(top, {node: extents[node][:2] for node in top})
    rows = groupby(lambda node: node.depth, top).values()
    between = _BETWEEN_ROWS + min(30, width / 60)  # long edges need more room to fan out
    heights = (max(extents[node].height for node in row) + between for row in rows)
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
    (x0, y0), (x1, y1) = start, (end[0], end[1] - (_MOVE_LABEL if move else 0))
    middle = (y0 + y1) / 2
    curve = f"M{x0:.1f} {y0:.1f}C{x0:.1f} {middle:.1f} {x1:.1f} {middle:.1f} {x1:.1f} {y1:.1f}"
    yield _stroke(curve, palette.edge_colour(node), node.is_best, node.fate == "ghost")
    if move:
        yield _small_label(move, x1, y1 + 7, font_weight="bold" if node.is_best else None)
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
            icon = _outline("leaf", sign, 16, 14)
        case _:
            icon = _outline(sign, "drawn", 15, 14)
    words = _small_label(meaning, 23, 7, text_anchor="start")
    width = 23 + len(meaning) * _SMALL_LETTER
    return Block([tag("g", icon, transform="translate(9 0)"), words], width, LINE)


def _note(text: str) -> Block:
    width = len(text) * _SMALL_LETTER
    return Block([_small_label(text, width / 2, 8)], width, 16)


def _sentence(sentence: str, lines: int, tree_width: float) -> Block:
    """The font grows with the tree, so that it is still legible when a slide shrinks both."""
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


# Tidy layout of a tree


def layout(top: Sketch, spans: Mapping[Sketch, Span]) -> tuple[dict[Sketch, float], float]:
    """The x of each node, and the whole width. `spans` says how far each node reaches from its x.

    As in Reingold and Tilford's method, each parent is centred over its children, and each subtree
    is pushed as close to its siblings as its contour allows.
    """
    contours: dict[Sketch, list[Span]] = {}  # how far a subtree reaches from its root, row by row
    from_parent: dict[Sketch, float] = {}
    for node in reversed(list(top)):
        rows: list[Span] = []
        offsets = []
        for below in map(contours.pop, node.children):
            overlaps = (right - left for (_, right), (left, _) in zip(rows, below, strict=False))
            offsets.append(max(overlaps, default=0))
            pairs = zip_longest(rows, _moved(below, offsets[-1]))
            rows = [((one or other)[0], (other or one)[1]) for one, other in pairs]
        middle = (offsets[0] + offsets[-1]) / 2 if offsets else 0
        from_parent.update(zip(node.children, (each - middle for each in offsets), strict=True))
        contours[node] = [spans[node], *_moved(rows, -middle)]

    lefts, rights = zip(*contours[top], strict=True)
    xs: dict[Sketch, float] = {}
    for node in top:
        xs[node] = xs[node.parent] + from_parent[node] if node.parent else -min(lefts)
    return xs, max(rights) - min(lefts)


def _moved(rows: list[Span], by: float) -> list[Span]:
    return [(left + by, right + by) for left, right in rows]


# One node


@frozen
class Figure:
    """A node's board if that is small, above a shape that holds its value. Its top is at y = 0."""

    node: Sketch
    board: Element | None
    board_size: tuple[float, float]
    shape_size: tuple[float, float]

    @classmethod
    def of(cls, node: Sketch) -> "Figure":
        board, size = _board(node)
        has_shape = node.in_game and (node.value or node.shape != "leaf" or board is None)
        return cls(node, board, size, shape_size(node.shape, node.value) if has_shape else (0, 0))

    @property
    def height(self) -> float:
        return self._shape_top + self.shape_size[1] if self.shape_size[1] else self.board_size[1]

    @property
    def extent(self) -> Extent:
        widest = max(self.board_size[0], self.shape_size[0], len(self.node.edge) * _SMALL_LETTER)
        window = self._window_left + len(self.node.window) * _SMALL_LETTER
        name = text_width(self.node.name)
        if self.node.shape == "leaf":
            widest, name = max(widest, name), 0
        left = max(widest / 2, self._window_left + name + _GAP / 2 if name else 0)
        return Extent(-left - _GAP / 2, max(widest / 2, window) + _GAP / 2, self.height)

    def element(self, x: float, y: float) -> Element:
        node, (width, height) = self.node, self.shape_size
        parts = [tag("title", " / ".join(node.lines))] if node.lines else []
        parts += [] if self.board is None else [self.board]
        middle = self._shape_top + height * {"max": 0.7, "min": 0.32}.get(node.shape, 0.5)
        if height:
            is_searched = node.fate in ("drawn", "searched")
            parts += [
                _outline(node.shape, node.fate, width, height, self._shape_top),
                label(node.value, 0, middle, fill=palette.INK if is_searched else palette.FAINT),
            ]
        beside = self._shape_top + height * (0.25 if node.shape == "max" else 0.75)
        if node.name and node.shape == "leaf":
            parts += [label(node.name, 0, self.height + 11)]
        elif node.name:
            parts += [label(node.name, -self._window_left, beside, text_anchor="end")]
        if node.window:
            parts += [_small_label(node.window, self._window_left, beside, text_anchor="start")]
        if node.folded:
            aside = 24 if node.children else 0  # clear of the edges
            parts += [label("…", aside, self.height - aside / 4 + 5, fill=palette.FAINT)]
        return tag("g", *parts, transform=f"translate({x:.1f} {y:.1f})", class_=node.fate)

    def halo(self, x: float, y: float) -> Element:
        """The highlight behind the node that a frame's sentence is about."""
        left, right, height = self.extent
        below = 18 if self.node.shape == "leaf" and self.node.name else 0
        box = {"x": x + left, "y": y - 3, "width": right - left, "height": height + below + 7}
        look = {"fill": palette.CURRENT, "stroke": palette.INK, "stroke_width": 2}
        return tag("rect", **box, rx=7, **look, data_kind="current node")

    @property
    def _shape_top(self) -> float:
        return 0 if self.board is None else self.board_size[1] + 3

    @property
    def _window_left(self) -> float:
        return self.shape_size[0] / (2 if self.node.shape == "chance" and self.node.name else 4) + 5


def text_width(text: str) -> float:
    """An estimate of the width at the usual font size, which errs on the wide side."""
    wide = sum(each.isupper() or each in "mw%&@#" for each in text) / 3
    return (len(text) + wide + sum(east_asian_width(each) in "WF" for each in text)) * LETTER


def shape_size(shape: str, text: str) -> tuple[float, float]:
    letters = (len(text) + sum(map(text.count, _WIDE_LETTERS)) / 2) * LETTER
    if shape in ("max", "min"):
        return max(46, 1.55 * letters + 12), 40
    return (max(34, letters + 16), 34) if shape == "chance" else (max(26, letters + 10), 24)


def board_size(diagram: Diagram) -> tuple[float, float]:
    columns, rows = diagram.size
    cell = min(12, 56 // max(columns, rows))
    return columns * cell, rows * cell


def _outline(shape: str, fate: str, width: float, height: float, top: float = 0) -> Element:
    fill, stroke = palette.fill_and_stroke(shape, fate)
    dashes, kind = palette.DASHES.get(fate), fate if fate in palette.DASHES else shape
    line = {"stroke": stroke, "stroke_width": 1.1 if fate == "ghost" else 1.5}
    style = {"fill": fill, **line, "stroke_dasharray": dashes, "data_kind": f"{kind} node"}
    if shape in ("max", "min"):
        tip, base = (top, top + height) if shape == "max" else (top + height, top)
        corners = f"0,{tip:g} {width / 2:g},{base:g} {-width / 2:g},{base:g}"
        return tag("polygon", points=corners, stroke_linejoin="round", **style)
    rounding = height / 2 if shape == "chance" else 4
    return tag("rect", x=-width / 2, y=top, width=width, height=height, rx=rounding, **style)


def label(text: str, x: float, y: float, **style: object) -> Element:
    return tag("text", text, x=x, y=y, dy=".35em", **style)


def _small_label(text: str, x: float, y: float, **style: object) -> Element:
    return label(text, x, y, font_size=11, fill=palette.FAINT, **style)


def _board(node: Sketch) -> tuple[Element | None, tuple[float, float]]:
    if diagram := node.small_diagram:
        width, height = board_size(diagram)
        opacity = {"ghost": 0.33, "idle": 0.6}.get(node.fate)
        placed = f"translate({-width / 2:g} 0) scale({width / diagram.size[0] / CELL:.3f})"
        inside = [tag("g", *layers(diagram), transform=placed, opacity=opacity)]
    elif lines := node.small_text:
        width, height = max(map(len, lines)) * _MONO_LETTER + 12, len(lines) * _MONO_LINE + 8
        colour = palette.FAINT if node.fate == "ghost" else palette.INK
        style = {"font_family": MONO, "font_size": 12, "text_anchor": "start", "fill": colour}
        inside = [
            label(line, 6 - width / 2, 11 + row * _MONO_LINE, style="white-space:pre", **style)
            for row, line in enumerate(lines)
        ]
    else:
        return None, (0, 0)
    frame = _outline("leaf", node.fate, width + 2, height + 2, top=-1)
    frame.set("stroke-width", "1")
    return tag("g", frame, *inside), (width + 2, height + 1)
