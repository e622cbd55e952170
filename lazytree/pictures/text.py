"""A picture as text, and in Graphviz's DOT language."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from more_itertools import mark_ends

from lazytree.pictures.palette import CUT, FAINT, INK, edge_colour, fill_and_stroke
from lazytree.pictures.panels import Panel, notes, signs
from lazytree.pictures.sketch import Sketch
from lazytree.wording import one_line, printable

# --- A picture as text, a node to a line.

SHAPES = {"max": "▲", "min": "▼", "chance": "●", "leaf": "□"}
SIGNS = SHAPES | {"best": "━━", "cut": "╳", "idle": "[ ]", "ghost": "┄┄", "folded": "…"}
SHORT_BOARD = 24


def as_text(panels: Sequence[Panel]) -> str:
    columns = [[*filter(None, [each.title, each.summary]), *_lines(each.top)] for each in panels]
    widths = [max(map(len, column)) + 4 for column in columns]
    rows = (
        "".join(map(str.ljust, cells, widths)).rstrip()
        for cells in zip_longest(*columns, fillvalue="")
    )
    key = "   ".join(f"{SIGNS[sign]} {meaning}" for sign, meaning in signs(panels).items())
    sentences = (each.sentence for each in panels if each.sentence)
    return "\n".join([*rows, *(["", key] if key else []), *notes(panels), *sentences])


def _lines(node: Sketch, branch: str = "", indent: str = "") -> Iterator[str]:
    yield branch + _label(node)
    for _, is_last, child in mark_ends(node.children):
        corner = ("┕" if is_last else "┝") if child.is_best else ("└" if is_last else "├")
        line = "━" if child.is_best else "┄" if child.fate == "ghost" else "─"
        branch = f"{indent}{corner}{'╳' if child.is_cut_off else line}{line} "
        yield from _lines(child, branch, indent + ("    " if is_last else "│   "))


def _label(node: Sketch) -> str:
    board = one_line("/".join(node.diagram.rows if node.diagram else node.small_text), 80)
    if node.in_game:
        figure = f"{SHAPES.get(node.shape, '?')} {node.value}".strip()
        board = board if len(board) <= SHORT_BOARD else ""
    else:
        figure, board = board, ""
    figure = f"[{figure}]" if node.fate == "idle" else figure
    heading = f"{node.needed_edge} {node.name}".strip()
    parts = [
        heading and f"{heading}:",
        figure,
        node.window,
        board and f" {board}",
        "…" if node.folded else "",
        "◀" if node.is_current else "",
    ]
    return " ".join(filter(None, parts))


# --- A picture in Graphviz's DOT language.

DOT_SHAPES = {"max": "triangle", "min": "invtriangle", "chance": "circle"}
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
        "shape": "box" if board else DOT_SHAPES.get(node.shape, "box"),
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
