"""Observers, which are told what the pipelines in a `with` block do.

`game_tree` and each declared step look for observers once, as they are entered. If there is none,
they leave their trees alone, so a plain search pays nothing for each node.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any, NamedTuple, Self, TypeVar

from attrs import define

from lazytree.errors import PipelineError
from lazytree.node import Node
from lazytree.parts import Fact, Part, as_written, history, with_history
from lazytree.tree import Tree

T = TypeVar("T")
W = TypeVar("W", bound="Observer")

Run = Callable[[Part, Any], Any]
"""`run(step, subject)` applies a step to its state or its tree."""


class Observer:
    """It is told what the pipelines inside `watching` do. Override the methods that you need."""

    def on_board(self, node: Node[Any]) -> None:
        """A board has been built, for a search, for an evaluator's own search or in a playout."""

    def on_result(self, root: Node[Any], result: Any) -> None:
        """An outermost search has given a result. Under `deepen`, there is one for each depth."""

    def on_task(self, counts: Any) -> None:
        """A task of `split` has ended, with these `Counts`. Its boards are not reported."""

    def on_learner(self, learner: Stateful) -> None:
        """A hint or a driver is being made."""

    def on_tree(self, tree: Tree[Any]) -> Tree[Any]:
        """Wrap a new tree, so that `on_board` is told of each node that it builds."""
        return _telling(tree, self) if overrides_on_board(self) else tree

    def on_step(self, step: Part, subject: Any, run: Run) -> Any:
        """Apply `game_tree`, a stage or a search, by `run(step, subject)`.

        It sees the steps of the pipeline, and not those that a declared step uses inside itself.
        """
        return run(step, subject)


class Stateful:
    """A setting that may keep what it learns from one search to the next."""

    def __new__(cls, *args: object, **kwargs: object) -> Self:
        learner = super().__new__(cls)
        for observer in observers():
            observer.on_learner(learner)
        return learner


@contextmanager
def watching(observer: W) -> Iterator[W]:
    """Tell `observer` of every pipeline that runs in this block, however its steps are grouped.

    >>> from lazytree import alphabeta, from_nested
    >>> class Plies(Observer):
    ...     def on_board(self, node):
    ...         print(node.ply, end=" ")
    >>> with watching(Plies()):
    ...     alphabeta()(from_nested([3, [2, 4]])).value
    0 1 1 2 3
    """
    if not isinstance(observer, Observer):
        raise PipelineError(f"{as_written(observer)} is not an observer: give one as Counting()")
    now, new = _scope.get(), _Subscription(observer)
    token = _scope.set(
        now._replace(subscriptions=(*now.subscriptions, new), outermost=(*now.outermost, new))
    )
    try:
        yield observer
    finally:
        _scope.reset(token)


@define(eq=False)
class _Subscription:
    observer: Observer
    has_a_tree: bool = False


class Scope(NamedTuple):
    """The observers that are watching. Only the `outermost` ones are told of steps.

    An observer is outermost while no declared step that began under it is running.
    """

    subscriptions: tuple[_Subscription, ...] = ()
    outermost: tuple[_Subscription, ...] = ()
    is_searching: bool = False
    is_twin: bool = False  # a `twin` is being read, so nothing is to be counted or kept


_scope = ContextVar("scope", default=Scope())  # noqa: B039
current = _scope.get


def within(scope: Scope, function: Callable[..., T], *args: object) -> T:
    token = _scope.set(scope)
    try:
        return function(*args)
    finally:
        _scope.reset(token)


def inside(function: Callable[..., T], *args: object) -> T:
    """Call a function inside a declared step. Observers are told of its boards, not its steps."""
    subscriptions, _, is_searching, is_twin = current()
    return within(Scope(subscriptions, (), is_searching, is_twin), function, *args)


def hidden_from(observer: Observer, function: Callable[..., T], *args: object) -> T:
    """Like `inside`, but hide the steps from this observer alone."""
    others = tuple(each for each in current().outermost if each.observer is not observer)
    return within(current()._replace(outermost=others), function, *args)


def unobserved(function: Callable[..., T], *args: object) -> T:
    return within(Scope(), function, *args)


def is_outermost(observer: Observer) -> bool:
    return any(each.observer is observer for each in current().outermost)


def observers() -> list[Observer]:
    return [each.observer for each in current().subscriptions]


def overrides_on_board(observer: Observer) -> bool:
    return type(observer).on_board is not Observer.on_board


def observed(step: Part, subject: Any, run: Run) -> Any:
    """Call `run(step, subject)` through each observer's `on_step`, the earliest outermost."""
    for each in reversed(subscriptions := current().outermost):
        if isinstance(subject, Tree) and not each.has_a_tree:  # it grew out of the observer's sight
            subject = _grown_for(each, subject)
        run = partial(each.observer.on_step, run=run)
    made = run(step, subject)
    if Fact.SEARCHES not in step.facts:
        return made

    def told(result: T) -> T:
        for each in subscriptions:
            each.observer.on_result(subject.value, result)
        return result

    return (told(each) for each in made) if isinstance(made, Iterator) else told(made)


def wrapped_by_observers(tree: Tree[T]) -> Tree[T]:
    """Let every observer wrap a new tree."""
    for each in current().subscriptions:
        tree = _grown_for(each, tree)
    return tree


def _grown_for(subscription: _Subscription, tree: Tree[T]) -> Tree[T]:
    subscription.has_a_tree = True
    return with_history(subscription.observer.on_tree(tree), history(tree))


def _telling(tree: Tree[T], observer: Observer) -> Tree[T]:
    built: Callable[[Any], object] = observer.on_board

    def children(tree: Tree[T]) -> Iterator[Tree[T]]:
        if not any(
            each.observer is observer for each in current().subscriptions
        ):  # a twin, or too late
            yield from tree.children()
            return
        for child in tree.children():
            built(child.value)
            yield Tree(child.value, partial(children, child))

    built(tree.value)
    return Tree(tree.value, partial(children, tree))


_TWIN = Scope(is_twin=True)


def twin(tree: Tree[T]) -> Tree[T]:
    """The same tree, but reading it adds to no count, spends no budget and fills no memo.

    >>> from lazytree import Counts, count_built, depth_first, pipe, unfold
    >>> counts = Counts()
    >>> pipe(unfold(range, 2), count_built(counts), twin, depth_first, list), counts.built
    ([2, 0, 1, 0], 1)
    """

    # A counting stage may lie under any others, so only the reader can tell it to stand aside.
    def children() -> Iterator[Tree[T]]:
        siblings = within(_TWIN, tree.children)
        while child := within(_TWIN, next, siblings, None):
            yield twin(child)

    return Tree(tree.value, children)


def with_side_effects(tree: Tree[T], children: Callable[[], Iterator[Tree[T]]]) -> Tree[T]:
    """Give `tree` new `children` that have side effects. A `twin` still reads the old ones."""
    return Tree(tree.value, lambda: tree.children() if current().is_twin else children())
