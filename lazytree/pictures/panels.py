"""Laying a picture out: where each node goes, the captions and the key."""

from collections.abc import Callable, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from attrs import frozen

from lazytree.game import MAX, MIN
from lazytree.pictures.sketch import Sketch
from lazytree.tracing.narration import keys_for, player_text

# --- Where the nodes of a picture go: each parent over its children, subtrees as close as they fit.

Span = tuple[float, float]
"""A left and a right edge."""


def layout(top: Sketch, span: Callable[[Sketch], Span]) -> tuple[dict[Sketch, float], float]:
    """The x of each node, and the whole width. `span` says how far a node reaches from its x."""
    from_parent: dict[Sketch, float] = {}

    def outline(node: Sketch) -> list[Span]:
        """How far the subtree reaches from `node`, row by row."""
        rows: list[Span] = []
        offsets = []
        for child in node.children:
            below = outline(child)
            overlaps = (right - left for (_, right), (left, _) in zip(rows, below, strict=False))
            offsets.append(max(overlaps, default=0))
            rows = _side_by_side(rows, _moved(below, offsets[-1]))
        middle = (offsets[0] + offsets[-1]) / 2 if offsets else 0
        from_parent.update(zip(node.children, (each - middle for each in offsets), strict=True))
        return [span(node), *_moved(rows, -middle)]

    lefts, rights = zip(*outline(top), strict=True)
    xs: dict[Sketch, float] = {}
    for node in top:
        xs[node] = xs[node.parent] + from_parent[node] if node.parent else -min(lefts)
    return xs, max(rights) - min(lefts)


def _moved(rows: list[Span], by: float) -> list[Span]:
    return [(left + by, right + by) for left, right in rows]


def _side_by_side(lefts: list[Span], rights: list[Span]) -> list[Span]:
    return [((one or other)[0], (other or one)[1]) for one, other in zip_longest(lefts, rights)]


# --- One tree of a picture, with its captions, and the key to a picture's signs.

MEANINGS = {
    "max": "MAX",
    "min": "MIN",
    "chance": "chance",
    "best": "best line",
    "cut": "cut",
    "idle": "built, never searched",
    "ghost": "never built",
    "folded": "more, not shown",
}

SENTENCE = 68
"""The letters in a line of a frame's sentence."""


class Room(NamedTuple):
    span: Span
    height: float


class Series(NamedTuple):
    """What all the frames of a search share, so that nothing moves from one to the next."""

    rooms: Mapping[tuple[int, bool], Room]  # by `row_of`
    signs: dict[str, str]
    notes: list[str]
    lines: int  # of the longest sentence


def row_of(node: Sketch) -> tuple[int, bool]:
    return node.depth, node.shape == "leaf"


@frozen
class Panel:
    title: str
    summary: str
    top: Sketch
    series: Series | None = None
    sentence: str = ""


def signs(panels: Sequence[Panel]) -> dict[str, str]:
    """The meanings of those signs that the panels use."""
    if series := panels[0].series:
        return series.signs
    used: set[str] = set()
    for node in (node for panel in panels for node in panel.top):
        flags = {"best": node.is_best, "cut": node.is_cut_off, "folded": node.folded}
        used |= {node.shape, node.fate, *filter(flags.get, flags)}
    meanings = MEANINGS | players(panels[0].top)
    return {sign: meaning for sign, meaning in meanings.items() if sign in used}


def players(top: Sketch) -> dict[str, str]:
    """What the two triangles stand for, with the game's own names if it has them."""
    names = {side: player_text(top.subject, side) for side in (MAX, MIN)}
    return {
        side.name.lower(): name if name == side.name else f"{side} ({name})"
        for side, name in names.items()
    }


def notes(panels: Sequence[Panel]) -> list[str]:
    """What the labels in the panels need explained."""
    if series := panels[0].series:
        return series.notes
    nodes = [node for panel in panels for node in panel.top]
    windows = ["(α, β): the window on entry"] if any(node.window for node in nodes) else []
    return windows + keys_for("".join(node.value + node.window for node in nodes))
