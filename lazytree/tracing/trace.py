"""Running any pipeline so that each event of its outermost search is reported or recorded."""

from collections.abc import Callable, Iterable, Iterator, Sequence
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
from lazytree.game import GameTree
from lazytree.keeping import force
from lazytree.node import Node
from lazytree.parts import Fact, Part, has_met, history, with_history
from lazytree.platforms import has_threads
from lazytree.protocols import stated_draw
from lazytree.search.layers import layers_of
from lazytree.search.result import Result
from lazytree.search.scoring import Evaluator, Score, payoff, score
from lazytree.states.outcomes import draw_value
from lazytree.steps import Pipeline, steps_of
from lazytree.tracing.counting import Follower, announced, run_followed
from lazytree.tracing.events import Build, Event, Moves, Visit
from lazytree.tracing.reporting import Emit, report_builds, report_visits, report_windows
from lazytree.tree import Tree
from lazytree.validation import naming_fault
from lazytree.watching import Run, inside, is_outermost, twin, watching

T = TypeVar("T")

TRACE_LIMIT = 20_000
READ_AHEAD = 50_000
_MOST_HELD = 100_000
"""Undeclared code that causes more events than this is treated as a search, not an eager stage."""


def trace(start: object, *steps: object) -> Iterator[Event]:
    """Run `pipe(start, *steps)`, and give its events in place of its result.

    The stream is lazy: the search goes only as far as the events that are read. Where Python
    has no threads, as in a browser, it runs ahead of them, up to a limit.

    >>> from lazytree import alphabeta, from_nested
    >>> events = trace([[7, 9], [6, 8, 1]], from_nested, alphabeta())
    >>> [event for event in events if event.kind == "cut"]
    [Cut(path=(1,), window=(7, 6), skipped=(1, 2))]
    """
    run = partial(run_followed, start, steps)
    return _streamed(lambda emit: require_searched(_Tracer(emit).run(run)))


@frozen(eq=False)
class Recording:
    """A pipeline as it was given, with its events and its result.

    `deepen` searches several trees. `tree` is the last one whose search finished, and
    `last_events` are the events of that search. Reading `tree` changes no count.
    """

    start: object
    steps: Sequence[object]
    limit: int
    events: tuple[Event, ...]
    result: Any
    tree: Tree[Any]
    last_events: tuple[Event, ...]
    is_eager: bool

    @property
    def line(self) -> Moves:
        """The best line, which is empty if the pipeline gave no `Result`."""
        return self.result.line if isinstance(self.result, Result) else ()


def record(start: object, steps: Sequence[object], limit: int = TRACE_LIMIT) -> Recording:
    """Run a copy of the pipeline, so that none of the caller's counts or hints change."""
    require_count("limit", limit, least=1)
    recorder = _Recorder(limit)
    with watching(Copy(steps)) as copy:
        result = recorder.run(partial(run_announced, start, copy.pipeline))
    events = tuple(recorder.events)
    tree, span = recorder.last_search(result)
    is_eager = has_met(tree, Fact.EAGER)
    return Recording(start, steps, limit, events, result, twin(tree), events[span], is_eager)


def run_announced(start: object, steps: Pipeline) -> object:
    """Announce the tree between each two steps, since a picture needs the one that is searched."""
    if isinstance(start, Tree):
        start = with_history(twin(start), history(start))
    return pipe(start, announced, *intersperse(announced, steps_of(steps)), announced)


def require_searched(result: object) -> None:
    if isinstance(result, Tree):
        raise PipelineError("the steps end in a tree, so nothing happens: end them with a search")


class _Tracer(Follower):
    """The observer that passes each event to `emit`."""

    def __init__(self, emit: Emit) -> None:
        self._emit = emit
        self._held: list[Event] | None = None  # until we know that a search is causing them
        self._evaluate: Evaluator | None = None  # that of the undeclared stage that is running
        self._has_a_tree = False
        self._root_ply = 0  # how far a stage such as `subtree` has moved the root down

    def run(self, pipeline: Callable[[], object]) -> object:
        try:
            with watching(self):
                result = pipeline()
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
        if len(self._held) > _MOST_HELD:
            self._release()

    def on_tree(self, tree: Tree[T]) -> Tree[T]:
        if not is_outermost(self):  # it may be an evaluator's tree, for example
            return tree
        if isinstance(tree.value, Node) and (fault := naming_fault(tree.value.state)):
            raise LazytreeError(fault)
        self._has_a_tree, reported = True, report_builds(tree, self.report)
        # If the tree arrives already forced, all its builds come before the search.
        return inside(force(), reported) if has_met(tree, Fact.EAGER) else reported

    def on_step(self, step: Part, subject: Any, run: Run) -> object:
        if Fact.DESCENDS in step.facts:
            return self._descend(step, subject, run)
        if step.facts or not step.takes("evaluate"):
            return super().on_step(step, subject, run)
        step, self._evaluate = _with_cached_evaluator(step)
        try:
            return super().on_step(step, subject, run)
        finally:
            self._evaluate = None

    def _descend(self, step: Part, tree: GameTree, run: Run) -> object:
        """Only the subtree is traced, so the boards on the way down to it are left out."""
        if has_met(tree, Fact.EAGER):
            raise PipelineError(f"to trace it, put {step.name} before the tree is built whole")
        held, self._held = self._held, []
        made, on_the_way = super().on_step(step, tree, run), self._held or []
        self._held = held
        if isinstance(made, Tree) and isinstance(made.value, Node):
            self._root_ply += made.value.ply - tree.value.ply
        else:
            self._root_ply += max((len(event.path) for event in on_the_way), default=0)
        return made

    def following(self, search: Part, tree: GameTree) -> tuple[Part, GameTree]:
        self._begin(tree)
        search, evaluate = _with_cached_evaluator(search)
        rank = partial(_leaf_score, tree, evaluate, Fact.AVERAGES in search.facts)
        if (layers := layers_of(search)) is None:
            return search, report_visits(tree, self.report, rank, returns=True)
        tree, layers = report_windows(tree, layers, self.report, rank)
        return search.changed(layers=layers), tree

    def following_undeclared(self, tree: Tree[Any]) -> Tree[Any]:
        self._begin(tree)
        self._held = []
        rank = partial(_leaf_score, tree, self._evaluate, False)
        return report_visits(tree, self.report, rank, returns=True)

    def retract(self) -> None:
        self._held = [event for event in self._held or () if isinstance(event, Build)]
        self._release()

    def _begin(self, tree: Tree[object]) -> None:
        self._release()

    def _release(self) -> None:
        held, self._held = self._held, None
        for event in held or ():
            self._emit(event)


def _with_cached_evaluator(search: Part) -> tuple[Part, Evaluator | None]:
    """The search and the report of a leaf then share one call of the evaluator."""
    evaluate = search.setting("evaluate")
    if not isfunction(evaluate):  # an object may have methods that the search calls
        return search, evaluate
    cached = lru_cache(maxsize=1)(evaluate)
    return search.changed(evaluate=cached), cached


def _leaf_score(
    tree: GameTree, evaluate: Evaluator | None, averages: bool, node: object
) -> Score | None:
    """The score of a leaf, or None if it cannot be known from outside the search."""
    if not isinstance(node, Node) or (node.state.outcome() is None and not callable(evaluate)):
        return None
    # A picture says who has won, so it needs to know that even where the search does not.
    is_plain = averages or node.state.outcome() is None or draw_value(tree.value.state) is None
    return payoff(node, evaluate) if is_plain else score(node, evaluate, stated_draw)


class _Recorder(_Tracer):
    """A tracer that keeps the events, and notes where each search begins among them."""

    def __init__(self, limit: int) -> None:
        self.events: list[Event] = []
        super().__init__(self.events.append)
        self._limit = limit
        self._room = {Build: limit, Visit: 2 * limit}  # standing pat is visited, but not built
        self._searches: list[tuple[Tree[object], int]] = []
        self._finished = 0  # how many of the searches are known to have given a result

    def report(self, event: Event) -> None:
        if type(event) in self._room:
            self._room[type(event)] -= 1
            if self._room[type(event)] < 0:
                raise LimitError(
                    f"the search passes the limit of {self._limit:,} boards for a trace or a "
                    "picture: make it shallower, or raise the limit"
                )
        super().report(event)

    def on_result(self, root: object, result: object) -> None:
        self._finished = len(self._searches)

    def on_step(self, step: Part, subject: object, run: Run) -> object:
        made = super().on_step(step, subject, run)
        if Fact.DEEPENS in step.facts and isinstance(made, Iterable):
            return side_effect(partial(self.on_result, None), made)  # its search may be undeclared
        return made

    def retract(self) -> None:
        self._searches.pop()
        super().retract()

    def _begin(self, tree: Tree[object]) -> None:
        super()._begin(tree)
        self._searches.append((tree, len(self.events) if self._searches else 0))

    def last_search(self, result: object) -> tuple[Tree[object], slice]:
        """The last tree whose search finished, and where its events are."""
        if self._candidate and (isinstance(result, Tree) or not self._searches):
            return self._candidate.tree, slice(None)
        (tree, first), *later = self._searches[self._finished - 1 :]
        return tree, slice(first, later[0][1] if later else None)


# From a callback to a stream

_Producer = Callable[[Callable[[T], None]], object]


def _streamed(run: _Producer[T]) -> Iterator[T]:
    """Yield each item that `run(emit)` passes to `emit`, and then raise any error that it raised.

    Python cannot yield from deep inside a recursion, and only a thread can pause one.

    >>> list(_streamed(lambda emit: [emit(letter) for letter in "ab"]))
    ['a', 'b']
    """
    return _in_a_thread(run) if has_threads() else _read_ahead(run)


def _in_a_thread(run: _Producer[T]) -> Iterator[T]:
    """`run` waits in `emit` until the next item is asked for.

    `more_itertools.callback_iter` would let it run ahead without bound.
    """
    sent: SimpleQueue[T | BaseException | None] = SimpleQueue()
    wanted: SimpleQueue[bool] = SimpleQueue()

    def emit(item: T) -> None:
        sent.put(item)
        if not wanted.get():
            wanted.put(False)  # in case `run` swallows the exception and emits again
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


def _read_ahead(run: _Producer[T]) -> Iterator[T]:
    """When the first item is asked for, `run` goes on to its end or to the limit."""
    items: list[T] = []

    def emit(item: T) -> None:
        if len(items) == READ_AHEAD:
            raise GeneratorExit  # an `except Exception` in `run` cannot swallow this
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
