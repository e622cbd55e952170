"""A search told step by step, as a lecturer would tell it."""

from collections.abc import Iterable, Iterator
from math import isfinite

from attrs import frozen
from more_itertools import triplewise

from lazytree.game import CHANCE
from lazytree.observe.following import is_finished
from lazytree.observe.tracing import events
from lazytree.observe.tracing.events import Bounds, Event
from lazytree.observe.tracing.knowledge import Place
from lazytree.observe.tracing.sentences import Context, why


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

    >>> from lazytree import alphabeta, from_nested
    >>> from lazytree.observe import trace
    >>> moments = narrate(trace([3, [2, 4, 6]], from_nested, alphabeta()))
    >>> [moment.why for moment in moments if moment.event.kind == "cut"]
    ['MIN can hold MAX to 2 here, and MAX already has 3, so the other two moves are never built.']
    """
    happened = list(stream)
    last_builds = {
        _names(each.path): at for at, each in enumerate(happened) if each.kind == "build"
    }
    root, is_bounded = Place(), _has_windows_under_chance(happened)
    for at, (before, event, after) in enumerate(triplewise([None, *happened, None])):
        assert event is not None
        is_aside = root.follow(event.path).is_aside(event)
        place = root.learn(event)
        skipped = (_names((*event.path, move)) for move in getattr(event, "skipped", ()))
        context = Context(
            is_on_demand=_at(event, after, events.Visit) and not isinstance(before, events.Build),
            is_put_off=any(last_builds.get(path, at) > at for path in skipped),
            is_bounded=is_bounded,
            is_aside=is_aside,
        )
        reason = None if _is_told_next_door(before, event, after) else why(event, place, context)
        its_own = event.bounds if isinstance(event, events.Windowed) else None
        window = its_own if is_aside else place.now.window
        yield Moment(event, place, window, place.now.known, reason)


def _has_windows_under_chance(happened: list[Event]) -> bool:
    entries = [each for each in happened if isinstance(each, events.Enter)]
    chances = {_names(each.path) for each in entries if each.node.state.turn is CHANCE}
    return any(
        each.path and _names(each.path[:-1]) in chances and isfinite(each.bounds.low[0])
        for each in entries
    )


def _is_told_next_door(before: Event | None, event: Event, after: Event | None) -> bool:
    match event:
        case events.Visit() if _at(event, after, events.Enter, events.Evaluate):
            return True
        case events.Visit():  # a finished game has an outcome to tell
            return _at(event, before, events.Build) and not is_finished(event.node)
        case events.Enter():
            return _at(event, after, events.Evaluate) or _at(event, before, events.Evaluate)
        case events.Return():
            return _at(event, before, events.Evaluate)
    return False


def _at(event: Event, other: Event | None, *kinds: type[Event]) -> bool:
    """Whether `other` is one of these kinds of event, at the same node."""
    return other is not None and isinstance(other, kinds) and other.path == event.path


def _names(path: tuple[object, ...]) -> tuple[str, ...]:
    return tuple(map(str, path))
