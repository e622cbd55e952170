"""What a picture shows: a finite part of a tree, what a search did at each node, and a key.

Only `sketch` reads the lazy tree. Every format is then written by a loop over the sketch.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from heapq import heappop, heappush
from itertools import count, islice
from typing import Any, Literal, NamedTuple

from attrs import define, field, frozen
from toolz import dissoc

from lazytree.game import CHANCE, MAX, MIN
from lazytree.node import Node
from lazytree.protocols import has_chance
from lazytree.states.diagram import Diagram, diagram_of
from lazytree.states.outcomes import chance_of
from lazytree.tracing.events import Moves
from lazytree.tracing.knowledge import Place
from lazytree.tracing.narration import (
    is_textbook,
    is_written,
    keys_for,
    move_text,
    number_text,
    player_text,
    short_interval,
    window_text,
)
from lazytree.tracing.reporting import branches
from lazytree.tree import Tree, leaf
from lazytree.validation import public_fields
from lazytree.wording import clipped, one_line, printable

WIDEST = 40
"""A node with more unsearched children than this shows only the first few."""
_FEW = 5

_SMALL_BOARD, _SMALL_DIAGRAM = 10, 14

DEEPEST_UNSEARCHED = 12
"""The values of an infinite tree may double in size at every ply."""

Fate = Literal["drawn", "searched", "idle", "ghost"]
"""A node is `searched` if it was visited, `idle` if it was only built, and else a `ghost`.

In a picture of a tree with no search, every node is `drawn`.
"""


@define(eq=False)
class Sketch:
    """One node of a picture. It is `folded` if it has children that are not shown."""

    tree: Tree[Any]
    move: object = None
    parent: Sketch | None = None
    place: Place | None = None  # None if no event named it
    fate: Fate = "drawn"
    is_best: bool = False
    folded: bool = False
    children: list[Sketch] = field(factory=list)
    is_current: bool = False  # a frame's sentence is about this node

    def __iter__(self) -> Iterator[Sketch]:
        """This node and all below it, depth first."""
        yield self
        for child in self.children:
            yield from child

    @cached_property
    def path(self) -> tuple[Sketch, ...]:
        """The nodes on the way here, from a child of the root down to this one."""
        return (*self.parent.path, self) if self.parent else ()

    @property
    def moves(self) -> Moves:
        return tuple(node.move for node in self.path)

    @property
    def depth(self) -> int:
        return len(self.path)

    @property
    def row(self) -> tuple[int, bool]:
        """In a series of frames, all the nodes that agree in this have the same room."""
        return self.depth, self.shape == "leaf"

    @property
    def in_game(self) -> bool:
        return isinstance(self.tree.value, Node)

    @property
    def subject(self) -> Any:
        """The position, or outside a game the tree's own value."""
        return self.tree.value.state if self.in_game else self.tree.value

    @property
    def shape(self) -> str:
        """`max`, `min`, `chance` or `leaf`. Outside a game, every node has a leaf's shape."""
        is_inner = self.in_game and (self.children or self.folded)
        return str(self.subject.turn).lower() if is_inner else "leaf"

    @property
    def edge(self) -> str:
        """The label of the edge that leads here: the move, or after chance its probability."""
        if not (self.parent and self.parent.in_game and self.in_game):
            return ""
        before = self.parent.subject
        if before.turn is not CHANCE or not has_chance(before):
            return move_text(self.move)
        odds = chance_of(self.parent.tree.value, self.move)
        chance = f"{odds:.3g}" if isinstance(odds, float) else one_line(odds, 12)
        return chance if is_textbook(self.tree.value) else f"{move_text(self.move)} ({chance})"

    @property
    def name(self) -> str:
        """The name that it was typed with, if any."""
        return self.tree.value.state.name if is_written(self.tree.value) else ""

    @property
    def needed_edge(self) -> str:
        """The `edge`, unless the node's own name makes the number of its move unnecessary."""
        is_named = self.name and self.name == self.subject.label
        is_chosen = self.parent and self.parent.shape != "chance"
        return "" if is_named and is_chosen else self.edge

    @property
    def value(self) -> str:
        return (short_interval(self.place.now.known) if self.place else "") or self.given

    @property
    def given(self) -> str:
        """The number on a leaf, where it needs no search to be seen."""
        is_given = is_textbook(self.tree.value) or (self.in_game and self.fate == "drawn")
        outcome = self.subject.outcome() if is_given else None
        return "" if outcome is None else number_text(outcome)

    @property
    def window(self) -> str:
        """The window on entry, and whether the table or a guess answered."""
        if not (self.place and self.shape in ("max", "min")):
            return ""
        window = window_text(self.place.now.entered)
        answer = "guess" if self.place.now.is_guessed else "table hit"
        return f"{window} {answer}" if self.place.now.is_hit else window

    @property
    def is_cut_off(self) -> bool:
        """Whether the search of its parent stopped short of it."""
        above = self.parent and self.parent.place
        return self.fate != "searched" and bool(above and above.now.stopped)

    @cached_property
    def diagram(self) -> Diagram | None:
        return diagram_of(self.subject)

    @cached_property
    def lines(self) -> list[str]:
        """The subject as text. A textbook tree has no board to show."""
        text = "" if is_textbook(self.tree.value) else str(self.subject)[:2000]
        return [printable(line.expandtabs().rstrip()) for line in text.splitlines()]

    @property
    def small_diagram(self) -> Diagram | None:
        return self.diagram if self.diagram and max(self.diagram.size) <= _SMALL_DIAGRAM else None

    @property
    def small_text(self) -> list[str]:
        """A board's text if it fits in a node. Outside a game, as much of the value's as fits."""
        if not self.in_game:
            return _fitted(self.lines) or [" "]
        lines = self.lines
        if lines and str(self.subject) == repr(self.subject):  # its fields alone are shorter
            fields = dissoc(public_fields(self.subject), "turn")
            lines = [one_line(f"{name}={value}") for name, value in fields.items()]
        return lines if _fitted(lines) == lines else []


def sketch(
    tree: Tree[object],
    shown: int,
    root: Place | None = None,
    line: Moves = (),
    *,
    all_searched: bool = False,
) -> Sketch:
    """Choose at most `shown` nodes: the best `line` first, then what was searched, then the rest.

    With `all_searched`, every node that the search visited is there, whatever `shown` says.
    """
    top = Sketch(tree, None, None, root, "searched" if root else "drawn", is_best=bool(line))
    room, arrivals = shown - 1, count()
    waiting = [((False, False, 0, next(arrivals)), top)]
    while waiting:
        (_, unsearched, depth, _), node = heappop(waiting)
        best_move = [str(move) for move in line[depth : depth + 1] if node.is_best]
        if all_searched and not unsearched:
            _unfold(node, best_move, room=None)
        elif room > 0 and not (unsearched and depth >= DEEPEST_UNSEARCHED):
            _unfold(node, best_move, room)
        else:
            node.folded = next(node.tree.children(), None) is not None
        room -= len(node.children)
        for child in node.children:
            is_unsearched = not (child.place and child.place.ever_visited)
            urgency = not child.is_best, is_unsearched, depth + 1, next(arrivals)
            heappush(waiting, (urgency, child))
    return top


def _unfold(node: Sketch, best_move: list[str], room: int | None) -> None:
    """Give a node all its children or none. The root and the best line take as many as fit."""
    children, is_cut_short = _children(node)
    for child in children:
        child.is_best = str(child.move) in best_move
    if room is None or len(children) <= room:
        node.children = children
    elif node.is_best or node.parent is None:
        kept = set(sorted(children, key=lambda child: not child.is_best)[:room])
        node.children = [child for child in children if child in kept]
    node.folded = is_cut_short or len(children) > len(node.children)


def _children(node: Sketch) -> tuple[list[Sketch], bool]:
    """The searched children in order, followed by the others, and whether any are left out."""
    places = node.place.children if node.place else {}
    visited = {name: place for name, place in places.items() if place.ever_visited}
    offered = list(islice(branches(node.tree), len(visited) + WIDEST + 1))
    subtrees = {str(move): subtree for move, subtree in offered}
    in_order = sorted(visited.items(), key=lambda item: not item[1].now.visited)
    searched = [(place.move, subtrees.get(name) or leaf(place.node)) for name, place in in_order]
    others = [(move, subtree) for move, subtree in offered if str(move) not in visited]
    has_more = len(others) > WIDEST

    def child(move: object, subtree: Tree[object]) -> Sketch:
        place = places.get(str(move))
        if place and not (node.in_game or place.ever_visited) and isinstance(place.node, Node):
            place = None  # that is a board from before an `fmap`, whose move reads like this value
        return Sketch(
            subtree, move, node, place, "drawn" if node.fate == "drawn" else fate_of(place)
        )

    return [child(*each) for each in searched + others[: _FEW if has_more else None]], has_more


def fate_of(place: Place | None) -> Fate:
    if place is None or not place.now.built:
        return "ghost"
    return "searched" if place.now.visited else "idle"


def _fitted(lines: list[str]) -> list[str]:
    return [clipped(line, 20) for line in lines[:_SMALL_BOARD]]


# Captions and the key

_MEANINGS = {
    "max": "MAX",
    "min": "MIN",
    "chance": "chance",
    "best": "best line",
    "cut": "cut",
    "idle": "built, never searched",
    "ghost": "never built",
    "folded": "more, not shown",
}


class Extent(NamedTuple):
    """How far a node reaches to each side of its position, and below it."""

    left: float
    right: float
    height: float


class Series(NamedTuple):
    """What all the frames of a search share, so that nothing moves from one to the next."""

    extents: Mapping[tuple[int, bool], Extent]  # by `Sketch.row`
    signs: dict[str, str]
    notes: list[str]
    lines: int  # in the longest sentence


@frozen
class Panel:
    """One tree of a picture, with its captions."""

    title: str
    summary: str
    top: Sketch
    series: Series | None = None
    sentence: str = ""


def key_to(panels: Sequence[Panel]) -> tuple[dict[str, str], list[str]]:
    """The meanings of the signs that the panels use, and the notes that their labels need."""
    if series := panels[0].series:
        return series.signs, series.notes
    nodes = [node for panel in panels for node in panel.top]
    return signs_in(nodes), notes_on(nodes, "on entry")


def signs_in(nodes: Sequence[Sketch]) -> dict[str, str]:
    used: set[str] = set()
    for node in nodes:
        flags = {"best": node.is_best, "cut": node.is_cut_off, "folded": node.folded}
        used |= {node.shape, node.fate, *filter(flags.get, flags)}
    meanings = _MEANINGS | players(nodes[0])
    return {sign: meaning for sign, meaning in meanings.items() if sign in used}


def notes_on(nodes: Sequence[Sketch], when: str) -> list[str]:
    windows = [f"(α, β): the window {when}"] if any(node.window for node in nodes) else []
    return windows + keys_for("".join(node.value + node.window for node in nodes))


def players(top: Sketch) -> dict[str, str]:
    """What the two triangles stand for, with the game's own names if it has them."""
    names = {side: player_text(top.subject, side) for side in (MAX, MIN)}
    return {
        side.name.lower(): name if name == side.name else f"{side} ({name})"
        for side, name in names.items()
    }
