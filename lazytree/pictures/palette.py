"""The colours of pictures. Each meaning also has a shape or a line style of its own."""

from lazytree.pictures.sketch import Sketch

INK, FAINT, PAPER = "#1f2933", "#616e7c", "#ffffff"
# Every line is darker than middle grey, so that a photocopier keeps it.
EDGE, GHOST, IDLE, BEST, CUT = "#5f6b78", "#6e7884", "#d9dee4", "#047857", "#c81e1e"
CURRENT = "#fef3c7"
DASHES = {"ghost": "4 4", "idle": "1.5 1.5"}

_SHAPES = {
    "max": ("#dbeafe", "#1d4ed8"),
    "min": ("#ffedd5", "#c2410c"),
    "chance": ("#ede9fe", "#6d28d9"),
}

NAMES = {
    **{INK: "ink", FAINT: "faint", PAPER: "paper", CURRENT: "current"},
    **{EDGE: "edge", GHOST: "ghost", IDLE: "idle", BEST: "best", CUT: "cut"},
    **{fill: f"{shape}fill" for shape, (fill, _) in _SHAPES.items()},
    **{stroke: f"{shape}line" for shape, (_, stroke) in _SHAPES.items()},
}


def fill_and_stroke(shape: str, fate: str) -> tuple[str, str]:
    if fate == "ghost":
        return PAPER, GHOST
    return (IDLE, EDGE) if fate == "idle" else _SHAPES.get(shape, (PAPER, INK))


def edge_colour(node: Sketch) -> str:
    return BEST if node.is_best else GHOST if node.fate == "ghost" else EDGE
