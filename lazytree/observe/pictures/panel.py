"""One tree of a picture, with its captions, and the key to a picture's signs."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from attrs import frozen

from lazytree.game import MAX, MIN
from lazytree.observe.pictures.layout import Span
from lazytree.observe.pictures.sketch import Sketch
from lazytree.observe.tracing.labels import keys_for, player_text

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
