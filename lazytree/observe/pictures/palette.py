"""The colours of pictures. Each meaning also has a shape or a line style of its own."""

from lazytree.observe.pictures.sketch import Sketch

INK, FAINT, PAPER = "#1f2933", "#616e7c", "#ffffff"
EDGE, GHOST, IDLE, BEST, CUT = "#7b8794", "#a7b0ba", "#d9dee4", "#047857", "#c81e1e"

SHAPES = {
    "max": ("#dbeafe", "#1d4ed8"),
    "min": ("#ffedd5", "#c2410c"),
    "chance": ("#ede9fe", "#6d28d9"),
}


def fill_and_stroke(shape: str, fate: str) -> tuple[str, str]:
    if fate == "ghost":
        return PAPER, GHOST
    return (IDLE, EDGE) if fate == "idle" else SHAPES.get(shape, (PAPER, INK))


def edge_colour(node: Sketch) -> str:
    return BEST if node.is_best else GHOST if node.fate == "ghost" else EDGE
