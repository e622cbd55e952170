"""A search told step by step, as a lecturer would tell it."""

from collections.abc import Iterable, Iterator
from itertools import chain

from attrs import frozen
from more_itertools import triplewise

from lazytree.observe.tracing import events
from lazytree.observe.tracing.events import Bounds, Event
from lazytree.observe.tracing.knowledge import Place
from lazytree.observe.tracing.sentences import why


@frozen
class Moment:
    """An event, with its node's window and known interval just after it, and its reason.

    `why` is None for an event that its neighbour tells well enough.
    """

    event: Event
    place: Place
    window: Bounds | None
    known: Bounds
    why: str | None


def narrate(stream: Iterable[Event]) -> Iterator[Moment]:
    """A moment for each event.

    >>> from lazytree import alphabeta, from_nested, trace
    >>> moments = narrate(trace([3, [2, 4, 6]], from_nested, alphabeta()))
    >>> [moment.why for moment in moments if moment.event.kind == "cut"]
    ['MIN can hold this to 2, and MAX already has 3, so the other two moves are never built.']
    """
    root = Place()
    for before, event, after in triplewise(chain([None], stream, [None])):
        assert event is not None
        place = root.learn(event)
        reason = None if _goes_without_saying(before, event, after) else why(event, place, after)
        yield Moment(event, place, place.now.window, place.now.known, reason)


def _goes_without_saying(before: Event | None, event: Event, after: Event | None) -> bool:
    def here(other: Event | None, *kinds: type[Event]) -> bool:
        return other is not None and isinstance(other, kinds) and other.path == event.path

    match event:
        case events.Visit():
            return here(before, events.Build) or here(after, events.Enter, events.Evaluate)
        case events.Enter():
            return here(after, events.Evaluate)
        case events.Return():
            return here(before, events.Evaluate)
    return False
