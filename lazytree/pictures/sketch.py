"""The finite part of a tree that a picture shows, with what a search did at each node."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from heapq import heappop, heappush
from itertools import count, islice
from typing import Any, Literal

from attrs import define, field
from more_itertools import ilen
from toolz import dissoc

from lazytree.game import CHANCE
from lazytree.node import Node
from lazytree.protocols import has_chance
from lazytree.states.diagram import Diagram, diagram_of
from lazytree.states.outcomes import chance_of
from lazytree.tracing.knowledge import Place
from lazytree.tracing.narration import (
    is_textbook,
    is_written,
    move_text,
    number_text,
    short_interval,
    window_text,
)
from lazytree.tracing.reporting import branches
from lazytree.tree import Tree, leaf
from lazytree.validation import public_fields
from lazytree.wording import clipped, one_line, printable

WIDEST = 40
"""A node with more unsearched children than this shows only the first few."""
FEW = 5

SMALL_BOARD, SMALL_DIAGRAM = 10, 14

DEEPEST_UNSEARCHED = 12
"""The values of an infinite tree may double in size at every ply."""

Fate = Literal["drawn", "searched", "idle", "ghost"]
"""Part of a picture with no search; visited; built but never visited; never built."""


@define(eq=False)
class Sketch:
    """One node of a picture. It is `folded` if it has children that are not shown."""

    tree: Tree[Any]
    move: Any = None
    parent: Sketch | None = None
    place: Place | None = None  # None where no event named it
    fate: Fate = "drawn"
    is_best: bool = False
    folded: bool = False
    children: list[Sketch] = field(factory=list)
    is_current: bool = False  # in a frame

    def __iter__(self) -> Iterator[Sketch]:
        """This node and all below it, depth first."""
        yield self
        for child in self.children:
            yield from child

    @property
    def depth(self) -> int:
        return self.parent.depth + 1 if self.parent else 0

    @property
    def in_game(self) -> bool:
        return isinstance(self.tree.value, Node)

    @property
    def subject(self) -> Any:
        """The position, or outside a game the tree's own value."""
        return self.tree.value.state if self.in_game else self.tree.value

    @property
    def shape(self) -> str:
        """`max`, `min` or `chance`; `leaf` at the end of a line, and outside a game."""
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
        """The `edge`, unless it is only the number of a node whose name says which it is."""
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
        return self.diagram if self.diagram and max(self.diagram.size) <= SMALL_DIAGRAM else None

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
    tree: Tree[Any],
    shown: int,
    root: Place | None = None,
    line: tuple[Any, ...] | None = None,
    *,
    all_searched: bool = False,
) -> Sketch:
    """At most `shown` nodes of `tree`: the best `line`, what was searched, then the rest, by depth.

    With `all_searched`, every node that the search visited is there, whatever `shown` says.
    """
    top = Sketch(tree, None, None, root, "searched" if root else "drawn", is_best=bool(line))
    room, arrivals = shown - 1, count()
    waiting = [((False, False, 0, next(arrivals)), top)]
    while waiting:
        (_, unsearched, depth, _), node = heappop(waiting)
        best_move = [str(move) for move in (line or ())[depth : depth + 1] if node.is_best]
        if all_searched and not unsearched:
            _unfold(node, best_move, room=None)
        elif room > 0 and not (unsearched and depth >= DEEPEST_UNSEARCHED):
            _unfold(node, best_move, room)
        else:
            node.folded = ilen(islice(node.tree.children(), 1)) > 0
        room -= len(node.children)
        for child in node.children:
            is_unsearched = not (child.place and child.place.ever_visited)
            urgency = not child.is_best, is_unsearched, depth + 1, next(arrivals)
            heappush(waiting, (urgency, child))
    return top


def _unfold(node: Sketch, best_move: list[str], room: int | None) -> None:
    """Give a node all its children or none; but the root and the best line take what fits."""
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
    """The searched children in their order, then the others; and whether there are more."""
    places = node.place.children if node.place else {}
    visited = {name: place for name, place in places.items() if place.ever_visited}
    offered = list(islice(branches(node.tree), len(visited) + WIDEST + 1))
    subtrees = {str(move): subtree for move, subtree in offered}
    in_order = sorted(visited.items(), key=lambda item: not item[1].now.visited)
    searched = [(place.move, subtrees.get(name) or leaf(place.node)) for name, place in in_order]
    others = [(move, subtree) for move, subtree in offered if str(move) not in visited]
    has_more = len(others) > WIDEST

    def child(move: Any, subtree: Tree[Any]) -> Sketch:
        place = places.get(str(move))
        if place and not (node.in_game or place.ever_visited) and isinstance(place.node, Node):
            place = None  # a board from before an `fmap`, whose move only reads like this value
        return Sketch(
            subtree, move, node, place, "drawn" if node.fate == "drawn" else fate_of(place)
        )

    return [child(*each) for each in searched + others[: FEW if has_more else None]], has_more


def fate_of(place: Place | None) -> Fate:
    if place is None or not place.now.built:
        return "ghost"
    return "searched" if place.now.visited else "idle"


def _fitted(lines: list[str]) -> list[str]:
    return [clipped(line, 20) for line in lines[:SMALL_BOARD]]
