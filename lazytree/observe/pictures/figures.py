"""One node in SVG: its board if that is small, and under it a shape that holds its value."""

from unicodedata import east_asian_width

from attrs import frozen

from lazytree.markup import MONO, Element, tag
from lazytree.observe.pictures import palette
from lazytree.observe.pictures.layout import Span
from lazytree.observe.pictures.sketch import Sketch
from lazytree.states.diagram import CELL, Diagram, layers

GAP = 8
WIDE_LETTERS = "W@…≤≥−∞"
LETTER, SMALL_LETTER, MONO_LETTER, MONO_LINE = 8.6, 6.6, 7.3, 14


@frozen
class Figure:
    """A node, measured. It hangs from its origin."""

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
    def span(self) -> Span:
        widest = max(self.board_size[0], self.shape_size[0], len(self.node.edge) * SMALL_LETTER)
        window = self._window_left + len(self.node.window) * SMALL_LETTER
        name = text_width(self.node.name)
        if self.node.shape == "leaf":
            widest, name = max(widest, name), 0
        left = max(widest / 2, self._window_left + name + GAP / 2 if name else 0)
        return -left - GAP / 2, max(widest / 2, window) + GAP / 2

    def element(self, x: float, y: float) -> Element:
        node, (width, height) = self.node, self.shape_size
        parts = [tag("title", " / ".join(node.lines))] if node.lines else []
        parts += [] if self.board is None else [self.board]
        middle = self._shape_top + height * {"max": 0.7, "min": 0.32}.get(node.shape, 0.5)
        if height:
            is_searched = node.fate in ("drawn", "searched")
            parts += [
                outline(node.shape, node.fate, width, height, self._shape_top),
                label(node.value, 0, middle, fill=palette.INK if is_searched else palette.FAINT),
            ]
        beside = self._shape_top + height * (0.25 if node.shape == "max" else 0.75)
        if node.name and node.shape == "leaf":
            parts += [label(node.name, 0, self.height + 11)]
        elif node.name:
            parts += [label(node.name, -self._window_left, beside, text_anchor="end")]
        if node.window:
            parts += [small_label(node.window, self._window_left, beside, text_anchor="start")]
        if node.folded:
            aside = 24 if node.children else 0  # clear of the edges
            parts += [label("…", aside, self.height - aside / 4 + 5, fill=palette.FAINT)]
        return tag("g", *parts, transform=f"translate({x:.1f} {y:.1f})", class_=node.fate)

    def halo(self, x: float, y: float) -> Element:
        """It marks the node that a frame's sentence is about."""
        (left, right), below = self.span, 18 * (self.node.shape == "leaf" and bool(self.node.name))
        box = {"x": x + left, "y": y - 3, "width": right - left, "height": self.height + below + 7}
        look = {"fill": palette.CURRENT, "stroke": palette.INK, "stroke_width": 2}
        return tag("rect", **box, rx=7, **look, data_kind="current node")

    @property
    def _shape_top(self) -> float:
        return 0 if self.board is None else self.board_size[1] + 3

    @property
    def _window_left(self) -> float:
        return self.shape_size[0] / (2 if self.node.shape == "chance" and self.node.name else 4) + 5


def text_width(text: str) -> float:
    """Roughly, and never too little, at the usual size."""
    wide = sum(each.isupper() or each in "mw%&@#" for each in text) / 3
    return (len(text) + wide + sum(east_asian_width(each) in "WF" for each in text)) * LETTER


def shape_size(shape: str, text: str) -> tuple[float, float]:
    letters = (len(text) + sum(map(text.count, WIDE_LETTERS)) / 2) * LETTER
    if shape in ("max", "min"):
        return max(46, 1.55 * letters + 12), 40
    return (max(34, letters + 16), 34) if shape == "chance" else (max(26, letters + 10), 24)


def board_size(diagram: Diagram) -> tuple[float, float]:
    columns, rows = diagram.size
    cell = min(12, 56 // max(columns, rows))
    return columns * cell, rows * cell


def outline(shape: str, fate: str, width: float, height: float, top: float = 0) -> Element:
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


def small_label(text: str, x: float, y: float, **style: object) -> Element:
    return label(text, x, y, font_size=11, fill=palette.FAINT, **style)


def _board(node: Sketch) -> tuple[Element | None, tuple[float, float]]:
    if diagram := node.small_diagram:
        width, height = board_size(diagram)
        opacity = {"ghost": 0.33, "idle": 0.6}.get(node.fate)
        placed = f"translate({-width / 2:g} 0) scale({width / diagram.size[0] / CELL:.3f})"
        inside = [tag("g", *layers(diagram), transform=placed, opacity=opacity)]
    elif lines := node.small_text:
        width, height = max(map(len, lines)) * MONO_LETTER + 12, len(lines) * MONO_LINE + 8
        colour = palette.FAINT if node.fate == "ghost" else palette.INK
        style = {"font_family": MONO, "font_size": 12, "text_anchor": "start", "fill": colour}
        inside = [
            label(line, 6 - width / 2, 11 + row * MONO_LINE, style="white-space:pre", **style)
            for row, line in enumerate(lines)
        ]
    else:
        return None, (0, 0)
    frame = outline("leaf", node.fate, width + 2, height + 2, top=-1)
    frame.set("stroke-width", "1")
    return tag("g", frame, *inside), (width + 2, height + 1)
