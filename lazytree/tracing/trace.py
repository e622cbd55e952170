"""Running any pipeline in a scope that reports each event of its outermost search."""

from collections.abc import Callable, Iterator, Sequence
from contextvars import copy_context
from functools import lru_cache, partial
from inspect import isfunction
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar

from attrs import frozen
from more_itertools import intersperse, side_effect
from toolz import pipe

from lazytree.copying import Copy
from lazytree.errors import LazytreeError, LimitError, PipelineError, require_count
from lazytree.keeping import force
from lazytree.node import Node
from lazytree.parts import Fact, Part, has_met, history, with_history
from lazytree.platforms import has_threads
from lazytree.protocols import stated_draw
from lazytree.search.layers import layers_of
from lazytree.search.scoring import Evaluator, Score, payoff, score
from lazytree.states.outcomes import draw_value
from lazytree.steps import Pipeline, steps_of
from lazytree.tracing.counting import Follower, run_followed, shown
from lazytree.tracing.events import Build, Event, Visit
from lazytree.tracing.reporting import Emit, report_builds, report_visits, report_windows
from lazytree.tree import Tree
from lazytree.validation import naming_fault
from lazytree.watching import Run, inside, is_outermost, twin, watching

# --- A recursive function's reports, as a stream.
#
# Python cannot yield from deep in a recursion. Only a thread can pause one, so where there are no
# threads, as in a browser, the function runs ahead of its reader.

T = TypeVar("T")

Producer = Callable[[Callable[[T], None]], object]
"""`run(emit)` calls `emit` with each item."""

READ_AHEAD = 50_000


def streamed(run: Producer[T]) -> Iterator[T]:
    """Each item that `run(emit)` emits, and then any error that it raises. It runs only once.

    >>> list(streamed(lambda emit: [emit(letter) for letter in "ab"]))
    ['a', 'b']
    """
    return _in_turns(run) if has_threads() else _read_ahead(run)


def _read_ahead(run: Producer[T]) -> Iterator[T]:
    """When the first item is asked for, `run` goes on to its end or to the limit."""
    items: list[T] = []

    def emit(item: T) -> None:
        if len(items) == READ_AHEAD:
            raise GeneratorExit  # which no `except Exception` in `run` swallows
        items.append(item)

    try:
        copy_context().run(run, emit)
    except GeneratorExit:
        yield from items
        raise LimitError(
            f"a trace has at most {READ_AHEAD:,} events where Python has no threads, as in a "
            "browser: read fewer of them, or make the search shallower"
        ) from None
    except Exception:
        yield from items
        raise
    yield from items


def _in_turns(run: Producer[T]) -> Iterator[T]:
    """`run` has a thread, and waits in `emit` until the next item is asked for.

    `more_itertools.callback_iter` would let it run ahead without bound.
    """
    sent: SimpleQueue[Any] = SimpleQueue()
    wanted: SimpleQueue[bool] = SimpleQueue()

    def emit(item: T) -> None:
        sent.put(item)
        if not wanted.get():
            wanted.put(False)  # in case `run` swallows this, and emits again
            raise GeneratorExit

    def work() -> None:
        try:
            run(emit)
            sent.put(None)
        except BaseException as error:
            sent.put(error)

    Thread(target=copy_context().run, args=[work], daemon=True).start()
    try:
        while (item := sent.get()) is not None:
            if isinstance(item, BaseException):
                raise item
            yield item
            wanted.put(True)
    finally:
        wanted.put(False)


HELD = 100_000
"""Undeclared code that has caused so many events is taken for a search, and not an eager stage."""


def trace(start: Any, *steps: Any) -> Iterator[Event]:
    """Run `pipe(start, *steps)`, and give its events in place of its result.

    The stream is lazy: the search goes only as far as the events that are read. Where Python
    has no threads, as in a browser, it runs ahead of them, up to a limit.

    >>> from lazytree import alphabeta, from_nested
    >>> events = trace([[7, 9], [6, 8, 1]], from_nested, alphabeta())
    >>> [event for event in events if event.kind == "cut"]
    [Cut(path=(1,), window=(7, 6), skipped=(1, 2))]
    """
    return streamed(lambda emit: require_searched(Tracer(emit).run(run_followed, start, steps)))


def require_searched(result: object) -> None:
    if isinstance(result, Tree):
        raise PipelineError("the steps end in a tree, so nothing happens: end them with a search")


class Tracer(Follower):
    """The observer that gives each event to `emit`."""

    def __init__(self, emit: Emit) -> None:
        self._emit = emit
        self._held: list[Event] | None = None  # while it is not known that a search causes them
        self._evaluate: Evaluator | None = None  # of the undeclared stage that is running
        self._has_a_tree = False
        self._root_ply = 0  # how far a stage has descended from the root that builds are named from

    def run(self, function: Callable[..., Any], *args: Any) -> Any:
        try:
            with watching(self):
                result = function(*args)
        finally:
            self._release()
        if isinstance(result, Iterator):
            raise PipelineError("the pipeline ends in a stream, so nothing ran: add list, or last")
        if not self._has_a_tree:
            raise PipelineError(
                "there is nothing to trace, since no step made a tree by game_tree or a stage: "
                "write (state, game_tree, prune(2), alphabeta(evaluate)), "
                "or ([[3, 12], [2, 4]], from_nested, alphabeta())"
            )
        return result

    def report(self, event: Event) -> None:
        if self._root_ply and isinstance(event, Build):
            event = Build(event.path[self._root_ply :], event.node)
        if self._held is None:
            self._emit(event)
            return
        self._held.append(event)
        if len(self._held) > HELD:
            self._release()

    def on_tree(self, tree: Tree[Any]) -> Tree[Any]:
        if not is_outermost(self):  # such as an evaluator's
            return tree
        if isinstance(tree.value, Node) and (fault := naming_fault(tree.value.state)):
            raise LazytreeError(fault)
        self._has_a_tree, reported = True, report_builds(tree, self.report)
        # A tree that comes forced has all its builds behind it.
        return inside(force(), reported) if has_met(tree, Fact.EAGER) else reported

    def on_step(self, step: Part, subject: Any, run: Run) -> Any:
        if Fact.DESCENDS in step.facts:
            return self._descended(step, subject, run)
        if step.facts or not step.takes("evaluate"):
            return super().on_step(step, subject, run)
        step, self._evaluate = _sharing_its_evaluator(step)
        try:
            return super().on_step(step, subject, run)
        finally:
            self._evaluate = None

    def _descended(self, step: Part, tree: Tree[Any], run: Run) -> Any:
        """The trace is of the subtree alone, so the boards on the way to it are left out."""
        if has_met(tree, Fact.EAGER):
            raise PipelineError(f"to trace it, put {step.name} before the tree is built whole")
        held, self._held = self._held, []
        made, on_the_way = super().on_step(step, tree, run), self._held or []
        self._held = held
        if isinstance(made.value, Node):
            self._root_ply += made.value.ply - tree.value.ply
        else:
            self._root_ply += max((len(event.path) for event in on_the_way), default=0)
        return made

    def following(self, search: Part, tree: Tree[Any]) -> tuple[Part, Tree[Any]]:
        self._release()
        search, evaluate = _sharing_its_evaluator(search)
        rank = partial(_rank, tree.value, evaluate, Fact.AVERAGES in search.facts)
        if (layers := layers_of(search)) is None:
            return search, report_visits(tree, self.report, rank, returns=True)
        tree, layers = report_windows(tree, layers, self.report, rank)
        return search.changed(layers=layers), tree

    def following_by_hand(self, tree: Tree[Any]) -> Tree[Any]:
        self._release()
        self._held = []
        rank = partial(_rank, tree.value, self._evaluate, False)
        return report_visits(tree, self.report, rank, returns=True)

    def retract(self) -> None:
        self._held = [event for event in self._held or () if isinstance(event, Build)]
        self._release()

    def _release(self) -> None:
        held, self._held = self._held, None
        for event in held or ():
            self._emit(event)


def _sharing_its_evaluator(search: Part) -> tuple[Part, Any]:
    """So that the report of a leaf and the search make one call between them."""
    evaluate = search.setting("evaluate")
    if not isfunction(evaluate):  # an object may have methods that the search calls
        return search, evaluate
    shared = lru_cache(maxsize=1)(evaluate)
    return search.changed(evaluate=shared), shared


def _rank(root: Any, evaluate: Evaluator | None, averages: bool, node: object) -> Score | None:
    """A leaf's score, where it can be known from outside the search."""
    if not isinstance(node, Node) or (node.state.outcome() is None and not callable(evaluate)):
        return None
    # A picture says who has won, so it needs to know even where the search does not.
    is_plain = averages or node.state.outcome() is None or draw_value(root.state) is None
    return payoff(node, evaluate) if is_plain else score(node, evaluate, stated_draw)


# --- A whole search, kept for printing and drawing.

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
