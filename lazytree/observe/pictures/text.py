"""A picture as text, a node to a line."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from more_itertools import mark_ends

from lazytree.observe.pictures.panel import Panel, notes, signs
from lazytree.observe.pictures.sketch import Sketch
from lazytree.wording import one_line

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
