"""What the events so far prove: for each node, the interval in which its value lies."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from attrs import define, field

from lazytree.game import CHANCE, MAX
from lazytree.node import Node
from lazytree.search.expectimax import average
from lazytree.search.scoring import HIGHEST, LOWEST, Score, score
from lazytree.tracing import events
from lazytree.tracing.counting import is_finished
from lazytree.tracing.events import Bounds, Event
from lazytree.tracing.reporting import cut_of, legal_moves

UNKNOWN = Bounds(LOWEST, HIGHEST)


@define
class Findings:
    """What the search of one tree has done at one node."""

    built: bool = False
    visited: bool = False
    is_leaf: bool = False
    seen: set[str] = field(factory=set)  # the moves of its visited children
    read_out: bool = False  # it has no child that the search has not seen
    stopped: bool = False  # by a cut or the table, since it was last entered
    is_hit: bool = False
    is_guessed: bool = False  # the hit was a layer's guess
    ends_early: bool = False  # a layer has just taken it for a leaf
    returned: bool = False
    entered: Bounds | None = None
    window: Bounds | None = None
    told: Bounds = UNKNOWN  # by the evaluator or the table
    known: Bounds = UNKNOWN


@define(eq=False)
class Place:
    """A node that some event has named, and the places below it, by the text of their moves."""

    move: Any = None
    parent: Place | None = None
    node: Any = None
    ever_visited: bool = False
    is_reborn: bool = False  # whether this is not the search's first tree
    is_probed: bool = False  # whether a child was searched before it was
    now: Findings = field(factory=Findings)
    children: dict[str, Place] = field(factory=dict)

    def learn(self, event: Event) -> Place:
        """Take in an event of the tree whose root this is, and give the place that it names."""
        if not event.path and self.now.visited and isinstance(event, events.Visit):
            self._forget()  # a new tree, which has kept nothing of the last
        place = self.follow(event.path)
        if place.is_aside(event):
            return place._note_aside(event)
        place._note(event)
        if isinstance(event, events.Visit) and not self.now.entered and is_finished(event.node):
            # A search of the user's own may read an outcome, and never ask for the children.
            place.now.told = Bounds(final := score(place.node), final)
            place._narrow(UNKNOWN)
        if isinstance(event, events.Scored):
            place._narrow(UNKNOWN)
        return place

    def follow(self, path: tuple[Any, ...]) -> Place:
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
    def turn(self) -> Any:
        return self.node.state.turn if isinstance(self.node, Node) else None

    def is_aside(self, event: Event) -> bool:
        """Whether it belongs to a layer's search of another tree, which proves nothing of this."""
        if isinstance(event, events.Build | events.Visit):
            return False
        if not self.now.visited or self.now.ends_early or getattr(event, "is_early", False):
            return True
        return isinstance(event.node, Node) and cut_of(event.node) != cut_of(self.node)

    def _note_aside(self, event: Event) -> Place:
        self.node = self.node or event.node
        self.now.ends_early = getattr(event, "is_early", False)  # until it returns, or has a child
        return self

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
                self.move = event.path[-1] if event.path else None  # a sample adds its share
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
                now.told = _both(now.told, _failing_soft(event.score, now.entered))
            case events.Return():
                if self.turn is CHANCE and event.score and now.entered:  # it may rest on bounds
                    now.told = _both(now.told, _failing_soft(event.score, now.entered))
                now.returned, now.read_out = True, now.read_out or not now.stopped

    def _narrow(self, news: Bounds) -> None:
        """Narrow the interval after `news` of one child, and then the parent's."""
        before, self.now.known = self.now.known, self._interval(news)
        if self.parent and self.now.known != before:
            self.parent._narrow(self.now.known)

    def _interval(self, news: Bounds) -> Bounds:
        now = self.now
        if not now.seen or self.turn is None:
            return now.told
        if not (now.read_out or self._moves <= now.seen):  # another child could be anything
            so_far = _both(now.known, now.told)
            return so_far if self.turn is CHANCE else _both(so_far, self._choice([news, UNKNOWN]))
        children = [child for child in self.children.values() if child.now.visited]
        if self.turn is not CHANCE:
            return _both(now.told, self._choice([child.now.known for child in children]))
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

    def _forget(self) -> None:
        self.now, self.is_reborn = Findings(built=self.parent is None), True
        for child in self.children.values():
            child._forget()


def _failing_soft(reached: Score, window: Bounds) -> Bounds:
    return Bounds(
        reached if reached > window.low else LOWEST, reached if reached < window.high else HIGHEST
    )


def _both(one: Bounds, other: Bounds) -> Bounds:
    return Bounds(max(one.low, other.low), min(one.high, other.high))
