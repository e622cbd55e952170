"""What the events so far prove about each node: the interval in which its value must lie."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

from attrs import define, field

from lazytree.game import CHANCE, MAX, Turn
from lazytree.node import Node
from lazytree.search.expectimax import average
from lazytree.search.scoring import HIGHEST, LOWEST, Score, score
from lazytree.tracing import events
from lazytree.tracing.counting import is_finished
from lazytree.tracing.events import Bounds, Event, Moves
from lazytree.tracing.reporting import cut_of, legal_moves

UNKNOWN = Bounds(LOWEST, HIGHEST)


def tree_of_events(stream: Iterable[Event]) -> Place:
    """The root of the tree, once it has learned every event."""
    root = Place()
    for event in stream:
        root.learn(event)
    return root


@define
class NodeStatus:
    """What the search of one tree has done at one node."""

    built: bool = False
    visited: bool = False
    is_leaf: bool = False
    seen: set[str] = field(factory=set)  # the moves to its visited children
    is_exhausted: bool = False  # the search has seen all its children
    stopped: bool = False  # a cut or a hit has ended its latest search
    is_hit: bool = False
    is_guessed: bool = False  # the hit was a layer's guess
    ends_early: bool = False  # a layer has just treated it as a leaf
    returned: bool = False
    entered: Bounds | None = None  # the window on entry
    window: Bounds | None = None
    told: Bounds = UNKNOWN  # what the evaluator or the table says of its value
    known: Bounds = UNKNOWN  # what that and its children prove


@define(eq=False)
class Place:
    """A position in the tree that some event has named. Its `children` are keyed by `str(move)`."""

    move: object = None
    parent: Place | None = None
    node: Any = None  # the tree's value here
    ever_visited: bool = False
    is_restarted: bool = False  # the search has begun a new tree, as `deepen` does
    is_probed: bool = False  # a child was searched before it was, as Star2 does
    now: NodeStatus = field(factory=NodeStatus)
    children: dict[str, Place] = field(factory=dict)

    def learn(self, event: Event) -> Place:
        """Update the tree below this root with an event, and return the place of that event."""
        if not event.path and self.now.visited and isinstance(event, events.Visit):
            self._restart()
        place = self.follow(event.path)
        if place.is_side_search(event):
            place.node = place.node or event.node
            place.now.ends_early = _is_early(event)  # until it returns, or has a child
            return place
        place._note(event)
        if isinstance(event, events.Visit) and not self.now.entered and is_finished(event.node):
            # A search of the user's own may read an outcome, and never ask for the children.
            place.now.told = Bounds(final := score(place.node), final)
            place._narrow(UNKNOWN)
        if isinstance(event, events.Scored):
            place._narrow(UNKNOWN)
        return place

    def follow(self, path: Moves) -> Place:
        place = self
        for move in path:
            if (name := str(move)) not in place.children:
                place.children[name] = Place(move, place)
            place = place.children[name]
        return place

    def up_to_the_root(self) -> Iterator[Place]:
        place: Place | None = self
        while place:
            yield place
            place = place.parent

    @property
    def turn(self) -> Turn | None:
        return self.node.state.turn if isinstance(self.node, Node) else None

    def is_side_search(self, event: Event) -> bool:
        """Whether the event is from a layer's search of another tree, which proves nothing here."""
        if isinstance(event, events.Build | events.Visit):
            return False
        if not self.now.visited or self.now.ends_early or _is_early(event):
            return True
        return isinstance(event.node, Node) and cut_of(event.node) != cut_of(self.node)

    def _note(self, event: Event) -> None:
        self.node, now = event.node, self.now
        match event:
            case events.Build():
                now.built, now.window = True, None
            case events.Visit():
                if self.parent and not now.visited:  # siblings stand in the order of their visits
                    name, siblings = str(self.move), self.parent.children
                    siblings[name] = siblings.pop(name)
                    self.parent.now.seen.add(name)
                if self.parent:
                    self.parent.now.ends_early = False
                self.move = event.path[-1] if event.path else None  # a sampled move has a weight
                now.built = now.visited = self.ever_visited = True
            case events.Enter():
                if self.parent and not self.parent.now.entered:
                    self.parent.is_probed = True
                now.entered = now.window = event.bounds
                now.stopped = now.is_hit = now.returned = False
            case events.Bound():
                now.window = event.bounds
            case events.Cut():
                now.stopped = True
            case events.Evaluate():
                now.is_leaf = True
                now.told = Bounds(event.score, event.score) if event.score else UNKNOWN
            case events.Hit() if event.score and now.entered:
                now.stopped = now.is_hit = True
                now.is_guessed = event.is_a_guess
                now.told = _intersect(now.told, _failing_soft(event.score, now.entered))
            case events.Return():
                if self.turn is CHANCE and event.score and now.entered:  # Star1 may give a bound
                    now.told = _intersect(now.told, _failing_soft(event.score, now.entered))
                now.returned, now.is_exhausted = True, now.is_exhausted or not now.stopped

    def _narrow(self, changed: Bounds) -> None:
        """Narrow this interval, given the new interval of one child, and then the parent's."""
        before, self.now.known = self.now.known, self._interval(changed)
        if self.parent and self.now.known != before:
            self.parent._narrow(self.now.known)

    def _interval(self, changed: Bounds) -> Bounds:
        now = self.now
        if not now.seen or self.turn is None:
            return now.told
        if not (now.is_exhausted or self._moves <= now.seen):  # another child could be anything
            so_far = _intersect(now.known, now.told)
            return (
                so_far
                if self.turn is CHANCE
                else _intersect(so_far, self._choice([changed, UNKNOWN]))
            )
        children = [child for child in self.children.values() if child.now.visited]
        if self.turn is not CHANCE:
            return _intersect(now.told, self._choice([child.now.known for child in children]))
        if all(child.now.known.low == child.now.known.high for child in children):
            mean = average(self.node, [(child.move, child.now.known.low) for child in children])
            return Bounds(mean, mean)
        return now.told

    def _choice(self, intervals: list[Bounds]) -> Bounds:
        choose = max if self.turn is MAX else min
        return Bounds(*map(choose, zip(*intervals, strict=True)))

    @cached_property
    def _moves(self) -> set[str]:
        return set(map(str, legal_moves(self.node)))

    def _restart(self) -> None:
        self.now, self.is_restarted = NodeStatus(built=self.parent is None), True
        for child in self.children.values():
            child._restart()


def _is_early(event: Event) -> bool:
    return isinstance(event, events.Evaluate) and event.is_early


def _failing_soft(reached: Score, window: Bounds) -> Bounds:
    """What a fail-soft search proves by returning this score for this window."""
    return Bounds(
        reached if reached > window.low else LOWEST, reached if reached < window.high else HIGHEST
    )


def _intersect(one: Bounds, other: Bounds) -> Bounds:
    return Bounds(max(one.low, other.low), min(one.high, other.high))
