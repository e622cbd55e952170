"""A picture in Graphviz's DOT language."""

from collections.abc import Iterator, Sequence

from lazytree.observe.pictures.palette import CUT, FAINT, INK, edge_colour, fill_and_stroke
from lazytree.observe.pictures.panel import Panel
from lazytree.observe.pictures.sketch import Sketch
from lazytree.observe.pictures.text import SIGNS
from lazytree.wording import printable

SHAPES = {"max": "triangle", "min": "invtriangle", "chance": "circle"}
STYLES = {"ghost": '"filled,dashed"', "idle": '"filled,dotted"'}


def as_dot(panels: Sequence[Panel]) -> str:
    lines = [
        "digraph tree {",
        "  graph [ordering=out, nodesep=0.15, ranksep=0.4, fontname=Helvetica]",
        "  node [fontname=Helvetica, fontsize=12, margin=0.04, width=0.4, height=0.35]",
        "  edge [arrowhead=none, fontname=Helvetica, fontsize=9]",
    ]
    for number, panel in enumerate(panels):
        lines += [f"  subgraph cluster_{number} {{", "    peripheries=0"]
        lines += [f"    label={_quoted(panel.title, panel.summary)}"]
        lines += [*(f"    {line}" for line in _statements(panel.top, f"t{number}")), "  }"]
    return "\n".join([*lines, "}", ""])


def _statements(node: Sketch, name: str) -> Iterator[str]:
    yield f"{name} {_attributes(_node(node))}"
    for number, child in enumerate(node.children):
        yield f"{name} -> {name}_{number} {_attributes(_edge(child))}"
        yield from _statements(child, f"{name}_{number}")


def _node(node: Sketch) -> dict[str, str]:
    fill, stroke = fill_and_stroke(node.shape, node.fate)
    board = node.small_diagram.rows if node.small_diagram else node.small_text
    # A triangle around a board would be huge, so there the shape is a sign in a box.
    sign = SIGNS.get(node.shape, "") if board and node.shape != "leaf" else ""
    value = " ".join(filter(None, [sign, node.value, "…" if node.folded else ""]))
    return {
        "shape": "box" if board else SHAPES.get(node.shape, "box"),
        "label": _quoted(node.name, *board, value),
        "style": STYLES.get(node.fate, "filled"),
        "color": f'"{stroke}"',
        "fillcolor": f'"{fill}"',
        "fontcolor": f'"{FAINT if node.fate == "ghost" else INK}"',
    } | ({"fontname": "Courier"} if board else {})


def _edge(node: Sketch) -> dict[str, str]:
    return {
        "label": _quoted(f" {node.needed_edge}{' (cut)' * node.is_cut_off}"),
        "color": f'"{edge_colour(node)}"',
        "fontcolor": f'"{CUT if node.is_cut_off else FAINT}"',
        "style": "dashed" if node.fate == "ghost" else "solid",
        "penwidth": "3" if node.is_best else "1",
    }


def _attributes(values: dict[str, str]) -> str:
    return f"[{', '.join(f'{name}={value}' for name, value in values.items())}]"


def _quoted(*lines: str) -> str:
    # Graphviz reads backslash escapes and HTML entities inside quotes.
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(printable(line).translate(escapes) for line in lines if line) + '"'
