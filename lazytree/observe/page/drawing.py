"""A tree as a page draws it. Nodes of one kind have one size, so no size tells of the search."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

from toolz import valfilter

from lazytree.markup import as_xml, tag
from lazytree.observe.pictures.figures import board_size, shape_size, text_width
from lazytree.observe.pictures.layout import layout
from lazytree.observe.pictures.sketch import Sketch
from lazytree.states.diagram import CELL, Diagram, coordinates, layers
from lazytree.states.typed import quoted_name
from lazytree.wording import one_line

GAP = 4
EMPTY = ".- "

Fragments = dict[str, int]
"""Boards have most of their SVG in common, so each piece of it is stored once, under a number."""


def drawing(
    top: Sketch,
    values: dict[str, set[str]],
    window_width: float,
    fragments: Fragments,
    given: Callable[[Sketch], str],
) -> dict[str, Any]:
    """The nodes, depth first, with room for any of the `values` that their shape may hold.

    A node that is `given` a text from the start needs room for that alone.
    """
    sizes = {
        shape: max(shape_size(shape, text) for text in {"", *texts})
        for shape, texts in values.items()
    }
    numbers = {node: number for number, node in enumerate(top)}
    nodes = {}
    for node in numbers:
        size = shape_size(node.shape, text) if (text := given(node)) else sizes[node.shape]
        extras = {
            "given": text,
            "isBest": node.is_best,
            "isFolded": node.folded,
            "board": node.diagram and _board(node.diagram, node.parent, fragments),
            "text": "" if node.diagram else "\n".join(node.lines),
        }
        parent = {"parent": numbers[node.parent] if node.parent else None, "shape": node.shape}
        nodes[node] = parent | _measured(node, size, window_width) | valfilter(bool, extras)
    xs, width = layout(top, lambda node: nodes[node]["span"])
    return {"nodes": [nodes[node] | {"x": round(xs[node], 1)} for node in nodes], "width": width}


def _measured(node: Sketch, size: tuple[float, float], window_width: float) -> dict[str, Any]:
    """A leaf has its small board above it. Other nodes have it to the left, to save height."""
    label = one_line(_label(node), 40)
    board = board_size(node.small_diagram) if node.small_diagram else None
    across = board[0] + GAP if board else 0
    beside, in_line = (0, across) if node.shape == "leaf" else (across, window_width)
    half = round(max(size[0], in_line, text_width(label)) + GAP) / 2
    return {
        "size": [round(size[0]), size[1]],
        "span": [-half - beside, half],
        **valfilter(bool, {"label": label, "smallBoard": board}),
    }


def _label(node: Sketch) -> str:
    """A name that could mislead, such as "root", is in quotes here as it is in the sentences."""
    if node.name and node.subject.label == quoted_name(node.name):
        is_an_outcome = node.parent and node.parent.shape == "chance"
        return f"{node.edge if is_an_outcome else ''} {node.subject.label}"
    return f"{node.needed_edge} {node.name}"


def _board(diagram: Diagram, parent: Sketch | None, fragments: Fragments) -> dict[str, Any]:
    pieces = [
        *map(as_xml, layers(diagram)),
        _last_move(parent.diagram if parent else None, diagram),
        _coordinates(diagram.files, diagram.ranks, diagram.size[1]),
    ]
    *drawn, names = (fragments.setdefault(piece, len(fragments)) for piece in pieces)
    margin = 7 if diagram.files or diagram.ranks else 1
    return {"cells": diagram.size, "margin": margin, "layers": drawn, "coordinates": names}


def _last_move(before: Diagram | None, after: Diagram) -> str:
    """A frame for each cell that a piece has come to, or failing that, each that has changed."""
    changed = {
        (x, y): old in EMPTY
        for y, rows in enumerate(zip(before.rows if before else (), after.rows, strict=False))
        for x, (old, new) in enumerate(zip(*rows, strict=False))
        if old != new and new not in EMPTY
    }
    cells = valfilter(bool, changed) or changed
    frames = "".join(f"M{x * CELL} {y * CELL}h{CELL}v{CELL}h-{CELL}z" for x, y in cells)
    return frames and as_xml(tag("path", d=frames, class_="last-move"))


@lru_cache(maxsize=1)
def _coordinates(files: str, ranks: str, rows: int) -> str:
    return as_xml(coordinates(files, ranks, rows))
