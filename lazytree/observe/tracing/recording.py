"""A whole search, kept for printing and drawing."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from attrs import frozen
from more_itertools import intersperse, side_effect
from toolz import pipe

from lazytree.copying import Copy
from lazytree.errors import LimitError, require_count
from lazytree.facts import Fact, has_met, history, with_history
from lazytree.node import Node
from lazytree.observe.following import shown
from lazytree.observe.tracing.events import Build, Event, Visit
from lazytree.observe.tracing.trace import Tracer
from lazytree.parts import Part
from lazytree.steps import Pipeline, steps_of
from lazytree.tree import Tree
from lazytree.watching import Run, twin, watching

TRACE_LIMIT = 20_000


@frozen(eq=False)
class Recording:
    """A pipeline as it was given, its events, and its result.

    `deepen` searches several trees. `tree` is a twin of the last whose search finished, and
    `last_events` are those of that tree.
    """

    start: Any
    steps: Sequence[Any]
    limit: int
    events: tuple[Event, ...]
    result: Any
    tree: Tree[Any]
    last_events: tuple[Event, ...]
    is_eager: bool


def record(start: Any, steps: Sequence[Any], limit: int = TRACE_LIMIT) -> Recording:
    """Run a copy of the pipeline, so that no count or hint of the caller's changes."""
    require_count("limit", limit, least=1)
    recorder = _Recorder(limit)
    with watching(Copy(steps)) as copy:
        result = recorder.run(run_shown, start, copy.pipeline)
    events = tuple(recorder.events)
    tree, first, end = recorder.last_search(result)
    is_eager = has_met(tree, Fact.EAGER)
    return Recording(start, steps, limit, events, result, twin(tree), events[first:end], is_eager)


def run_shown(start: Any, steps: Pipeline) -> Any:
    """Show each tree between two steps: a picture needs the very one that the search was given."""
    if isinstance(start, Tree):
        start = with_history(twin(start), history(start))
    return pipe(start, shown, *intersperse(shown, steps_of(steps)), shown)


class _Recorder(Tracer):
    """It keeps the events, and where among them each search begins and ends."""

    def __init__(self, limit: int) -> None:
        self.events: list[Event] = []
        super().__init__(self.events.append)
        self._limit = limit
        self._room = {Build: limit, Visit: 2 * limit}  # standing pat is visited, but not built
        self._searches: list[tuple[Tree[Any], int]] = []
        self._finished = 0  # how many of those are known to have given a result

    def report(self, event: Event) -> None:
        if type(event) in self._room:
            self._room[type(event)] -= 1
            if self._room[type(event)] < 0:
                raise LimitError(
                    f"the search passes the limit of {self._limit:,} boards for a trace or a "
                    "picture: make it shallower, or raise the limit"
                )
        super().report(event)

    def on_result(self, root: Node[Any] | None, result: Any) -> None:
        self._finished = len(self._searches)

    def on_step(self, step: Part, subject: Any, run: Run) -> Any:
        made = super().on_step(step, subject, run)
        if Fact.DEEPENS in step.facts:  # its search may be one by hand
            return side_effect(partial(self.on_result, None), made)
        return made

    def following(self, search: Part, tree: Tree[Any]) -> tuple[Part, Tree[Any]]:
        self._begin(tree)
        return super().following(search, tree)

    def following_by_hand(self, tree: Tree[Any]) -> Tree[Any]:
        self._begin(tree)
        return super().following_by_hand(tree)

    def retract(self) -> None:
        self._searches.pop()
        super().retract()

    def last_search(self, result: object) -> tuple[Tree[Any], int, int | None]:
        """The last tree whose search finished, and the first and the end of its events."""
        if self._offer and (isinstance(result, Tree) or not self._searches):
            return self._offer.tree, 0, None
        (tree, first), *later = self._searches[self._finished - 1 :]
        return tree, first, later[0][1] if later else None

    def _begin(self, tree: Tree[Any]) -> None:
        self._release()
        self._searches.append((tree, len(self.events) if self._searches else 0))
