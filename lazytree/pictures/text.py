"""A picture as text, and in Graphviz's DOT language."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from lazytree.pictures.palette import CUT, FAINT, INK, edge_colour, fill_and_stroke
from lazytree.pictures.sketch import Panel, Sketch, key_to
from lazytree.wording import one_line, printable

_SHAPES = {"max": "▲", "min": "▼", "chance": "●", "leaf": "□"}
_SIGNS = _SHAPES | {"best": "━━", "cut": "╳", "idle": "[ ]", "ghost": "┄┄", "folded": "…"}
_SHORT_BOARD = 24
_DOT_SHAPES = {"max": "triangle", "min": "invtriangle", "chance": "circle"}
_DOT_STYLES = {"ghost": '"filled,dashed"', "idle": '"filled,dotted"'}


def as_text(panels: Sequence[Panel]) -> str:
    """The panels side by side, with one node on each line."""
    columns = [
        [*filter(None, [panel.title, panel.summary]), *map(_line, panel.top)] for panel in panels
    ]
    widths = [max(map(len, column)) + 4 for column in columns]
    rows = (
        "".join(map(str.ljust, cells, widths)).rstrip()
        for cells in zip_longest(*columns, fillvalue="")
    )
    signs, notes = key_to(panels)
    key = "   ".join(f"{_SIGNS[sign]} {meaning}" for sign, meaning in signs.items())
    sentences = (each.sentence for each in panels if each.sentence)
    return "\n".join([*rows, *(["", key] if key else []), *notes, *sentences])


def _line(node: Sketch) -> str:
    if not node.parent:
        return _label(node)
    *above, is_last = (each.parent and each is each.parent.children[-1] for each in node.path)
    indent = "".join("    " if each else "│   " for each in above)
    corner = ("┕" if is_last else "┝") if node.is_best else ("└" if is_last else "├")
    line = "━" if node.is_best else "┄" if node.fate == "ghost" else "─"
    return f"{indent}{corner}{'╳' if node.is_cut_off else line}{line} {_label(node)}"


def _label(node: Sketch) -> str:
    board = one_line("/".join(node.diagram.rows if node.diagram else node.small_text), 80)
    if node.in_game:
        figure = f"{_SHAPES.get(node.shape, '?')} {node.value}".strip()
        board = board if len(board) <= _SHORT_BOARD else ""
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


def as_dot(panels: Sequence[Panel]) -> str:
    """One graph, with a cluster for each panel."""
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


def _statements(top: Sketch, name: str) -> Iterator[str]:
    names = {top: name}
    for node in top:
        if node.parent:
            yield f"{names[node.parent]} -> {names[node]} {_attributes(_edge(node))}"
        yield f"{names[node]} {_attributes(_node(node))}"
        names |= {child: f"{names[node]}_{n}" for n, child in enumerate(node.children)}


def _node(node: Sketch) -> dict[str, str]:
    fill, stroke = fill_and_stroke(node.shape, node.fate)
    board = node.small_diagram.rows if node.small_diagram else node.small_text
    # A triangle around a board would be huge, so there the shape is a sign in a box.
    sign = _SIGNS.get(node.shape, "") if board and node.shape != "leaf" else ""
    value = " ".join(filter(None, [sign, node.value, "…" if node.folded else ""]))
    return {
        "shape": "box" if board else _DOT_SHAPES.get(node.shape, "box"),
        "label": _quoted(node.name, *board, value),
        "style": _DOT_STYLES.get(node.fate, "filled"),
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
