"""The boards that the eager and the lazy form of a search have built, at each of its steps."""

from collections.abc import Callable
from copy import deepcopy
from itertools import accumulate
from typing import Any

from toolz import compose_left, identity, pipe

from lazytree.counts import Counts, count_built
from lazytree.errors import LimitError
from lazytree.keeping import force
from lazytree.observe.tracing.events import Build, Visit
from lazytree.observe.tracing.recording import Recording, record, uncounted
from lazytree.pipeline.composition import descended
from lazytree.pipeline.instrumenting import Steps, flattened, instrumented
from lazytree.search.limits import budget
from lazytree.tree import Tree

EAGER_LIMIT = 200_000

Tally = Callable[[int, int], tuple[int | None, int]]
"""From the boards built and the nodes visited so far, to the eager and the lazy count."""


def tally(recording: Recording) -> Tally:
    """The recorded search gives one of the counts, and a run of its other form gives the other."""
    if recording.is_eager:
        lazily = _built_lazily(recording.start, recording.steps, recording.limit)
        return lambda built, visited: (built, lazily[min(visited, len(lazily) - 1)])
    eagerly = _built_eagerly(recording.start, recording.steps)
    return lambda built, visited: (eagerly, built)


def _built_lazily(start: Any, steps: Steps, limit: int) -> list[int]:
    """With no `force`, the boards built by the time of each visit."""
    lazy = [step for step in flattened(steps) if getattr(step, "function", step) is not force]
    events = record(descended(start) if isinstance(start, Tree) else start, lazy, limit).events
    built = list(accumulate(int(isinstance(event, Build)) for event in events))
    at_visits = [n for n, event in zip(built, events, strict=True) if isinstance(event, Visit)]
    return [0, *at_visits[:-1], built[-1]]  # a stage may build more after the last visit


def _built_eagerly(start: Any, steps: Steps) -> int | None:
    """With `force` before the search, the boards built in all; or None past EAGER_LIMIT."""
    counts = Counts()
    # `descended` forgets the earlier stages: hints may freeze here, as only the size is wanted.
    watch = compose_left(descended, count_built(counts), budget(nodes=EAGER_LIMIT + 1))
    steps = [identity, *steps] if isinstance(start, Tree) else steps
    eager = instrumented(deepcopy(steps), watch, lambda end: compose_left(descended, force, end))
    try:
        pipe(uncounted(start), *eager)
    except LimitError:
        return None
    return counts.built if counts.built <= EAGER_LIMIT else None
