"""A whole search, kept for printing and drawing."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from attrs import frozen

from lazytree.errors import LimitError, require_count
from lazytree.observe.tracing.events import Build, Event, Visit
from lazytree.observe.tracing.trace import run_reporting
from lazytree.pipeline.composition import descended, lineage
from lazytree.pipeline.instrumenting import Function, Steps
from lazytree.pipeline.twin import twin
from lazytree.tree import Tree

TRACE_LIMIT = 20_000


@frozen(eq=False)
class Recording:
    """A pipeline as it was given, its events, and its result.

    `deepen` searches several trees. `tree` is a twin of the last whose search finished, and
    `last_events` are those of that tree.
    """

    start: Any
    steps: Steps
    limit: int
    events: tuple[Event, ...]
    result: Any
    tree: Tree[Any]
    last_events: tuple[Event, ...]
    is_eager: bool


def record(start: Any, steps: Steps, limit: int = TRACE_LIMIT) -> Recording:
    """Run a copy of the pipeline, so that no count or hint of the caller's changes."""
    require_count("limit", limit, least=1)
    events: list[Event] = []
    searches: list[tuple[Tree[Any], slice]] = []
    room = {Build: limit, Visit: 2 * limit}  # standing pat is visited, but not built

    def keep(event: Event) -> None:
        if type(event) in room:
            room[type(event)] -= 1
            if room[type(event)] < 0:
                raise LimitError(
                    f"the search passes the limit of {limit:,} boards for a trace or a picture: "
                    "make it shallower, or raise the limit"
                )
        events.append(event)

    def noting(search: Function) -> Function:
        def noted(tree: Tree[Any]) -> Any:
            first = len(events) if searches else 0  # `force` builds before the search begins
            result = search(tree)
            is_a_stream = isinstance(result, Iterator)  # which has yet to run
            searches.append((tree, slice(first, None if is_a_stream else len(events))))
            return result

        return noted

    result = run_reporting(uncounted(start), deepcopy(steps), keep, noting)
    tree, last = searches[-1]
    is_eager = "force" in lineage(tree)
    return Recording(
        start, steps, limit, tuple(events), result, twin(tree), tuple(events[last]), is_eager
    )


def uncounted(start: Any) -> Any:
    return descended(twin(start), *lineage(start)) if isinstance(start, Tree) else start
