"""Where the nodes of a picture go: each parent over its children, subtrees as close as they fit."""

from collections.abc import Callable
from itertools import zip_longest

from lazytree.observe.pictures.sketch import Sketch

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
