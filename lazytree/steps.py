"""How a function and some settings become one step of a pipeline."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from math import inf
from numbers import Real
from traceback import walk_tb
from typing import Any, Concatenate, ParamSpec, Protocol, TypeVar, overload

from more_itertools import always_iterable
from toolz import pipe

from lazytree.errors import PipelineError, TooDeepError, require_count
from lazytree.node import Node, marked
from lazytree.parts import (
    NOTHING,
    ORDER,
    Declaration,
    Fact,
    Part,
    accepts,
    declared,
    history,
    refuse_settings,
    require_compatible,
    with_history,
    wrap_curried,
)
from lazytree.protocols import plies_left
from lazytree.tree import Tree, leaf, no_children
from lazytree.validation import checked_children, require_perfect_information, require_state
from lazytree.watching import Scope, current, inside, observed, within, wrapped_by_observers

T = TypeVar("T")
In = TypeVar("In", bound=Tree[object])
Out = TypeVar("Out")
Settings = ParamSpec("Settings")

Pipeline = Callable[[Any], Any] | Sequence[Any]
"""A function of a state, or a list of steps. The list may hold other lists."""


def steps_of(pipeline: Pipeline) -> list[Any]:
    is_a_list = isinstance(pipeline, list | tuple) and not callable(pipeline)
    return [step for each in pipeline for step in steps_of(each)] if is_a_list else [pipeline]  # type: ignore[union-attr]


def run(start: object, pipeline: Pipeline) -> Any:
    return pipe(start, *steps_of(pipeline))


class _StageDecorator(Protocol):
    def __call__(
        self, function: Callable[Concatenate[In, Settings], Out], /
    ) -> Callable[Settings, Callable[[In], Out]]: ...


@overload
def stage(
    function: Callable[Concatenate[In, Settings], Out], /
) -> Callable[Settings, Callable[[In], Out]]: ...
@overload
def stage(
    *facts: Fact, not_after: Mapping[Fact, str] = ..., not_before: Mapping[Fact, str] = ...
) -> _StageDecorator: ...
def stage(*facts: Any, not_after: Any = (), not_before: Any = ()) -> Any:
    """Let `function(tree, *settings)` take its settings now and its tree later.

    Write `@stage`, or with what it does, as in `@stage(Fact.CUTS)`. `not_after` and `not_before`
    map the facts of steps that it conflicts with to the advice that the error gives.

    A wrong number of settings is refused at once. The step prints as it was written, pickles,
    and raises `LimitError` where the tree is too deep for Python's stack.

    >>> @stage
    ... def repeat_root(tree, times):
    ...     return [tree.value] * times
    >>> repeat_root(2)
    repeat_root(2)
    >>> from lazytree import leaf
    >>> repeat_root(2)(leaf("a"))
    ['a', 'a']
    """
    if len(facts) == 1 and callable(facts[0]):
        return _curried(NOTHING, facts[0])
    return partial(_curried, declared(facts, dict(not_after), dict(not_before)))


def _curried(declaration: Declaration, function: Callable[..., Any]) -> Callable[..., Any]:
    def curried(*args: object, **kwargs: object) -> object:
        # A bare `force` in a pipe is called with the tree at once.
        if args and isinstance(args[0], Tree) and accepts(function, len(args), *kwargs):
            return Stage(curried, args[1:], tuple(kwargs.items()))(args[0])
        if not accepts(function, 1 + len(args), *kwargs):
            refuse_settings(function, "the tree", *args, **kwargs)
        return Stage(curried, args, tuple(kwargs.items()))

    return wrap_curried(curried, function, declaration)


class Stage(Part):
    """A function and its settings, waiting for a tree."""

    def __call__(self, tree: Tree[Any]) -> Any:
        if not isinstance(tree, Tree):
            is_a_stage = isinstance(tree, Stage)  # as from a bare `prune`, which lacks its depth
            given = f"the stage {tree.name}(...)" if is_a_stage else f"a {type(tree).__name__}"
            raise PipelineError(f"{self} needs a Tree, not {given}; {ORDER}")
        require_compatible(history(tree), self)
        if Fact.SEARCHES in self.facts:
            require_searchable(tree, self.name)
        try:
            return observed(self, tree, _applied) if current().outermost else _applied(self, tree)
        except RecursionError as error:
            raise too_deep(error, self.function.__module__) from None


def _applied(step: Part, tree: Tree[Any]) -> object:
    facts = step.facts
    if Fact.SEARCHES in facts:
        found = _entered(tree, step.apply, tree)
        return _entered_for_each(tree, found) if isinstance(found, Iterator) else found
    if Fact.CUTS in facts:
        made = _cut(step, tree)
    elif Fact.EAGER in facts:
        made = with_room(inside, step.apply, tree)
    else:  # a stage that declares nothing may be a whole pipeline, whose steps are to be seen
        made = inside(step.apply, tree) if facts and current().outermost else step.apply(tree)
    if not isinstance(made, Tree):
        return made
    earlier = history(tree)
    return with_history(made, (*earlier, step, *history(made)[len(earlier) :]))


def _entered(tree: Tree[Node[object]], function: Callable[..., T], *args: object) -> T:
    """Enter a search. Unless it is tiny, it gets a chunk of the stack to itself."""
    node, (subscriptions, _, is_searching, is_twin) = tree.value, current()
    scope = Scope(subscriptions, (), True, is_twin)
    if is_searching or node.depth_left in (0, 1) or plies_left(node.state, inf) in (0, 1, 2, 3):
        return within(scope, function, *args)
    return with_room(lambda: within(scope, function, *args))


def _entered_for_each(tree: Tree[Node[object]], results: Iterator[T]) -> Iterator[T]:
    while (result := _entered(tree, next, results, None)) is not None:
        yield result


def _cut(step: Part, tree: Tree[object]) -> object:
    """Apply a stage that cuts. If it does not mark its nodes with their depth left, do that."""
    if step.takes("depth"):
        require_count("depth", step.setting("depth"))
    made = inside(step.apply, tree) if current().outermost else step.apply(tree)
    if not isinstance(made, Tree) or not isinstance(made.value, Node):
        return made
    if made.value is not tree.value and made.value.depth_left is not None:
        return made
    if not step.takes("depth"):
        raise PipelineError(f"{step.name} declares Fact.CUTS, so name its number of plies depth")
    cut_by = partial(_at_depth, step)

    def counted_down(tree: Tree[T], left: int) -> Tree[T]:
        if tree.children is no_children:  # marked apart, since its move may have made it a leaf
            return leaf(marked(tree.value, min(left, 0), leaf))
        node = marked(tree.value, left, cut_by)
        return Tree(node, lambda: (counted_down(child, left - 1) for child in tree.children()))

    return counted_down(made, step.setting("depth"))


def _at_depth(step: Part, depth: int) -> Part:
    return step.changed(depth=depth)


def require_nodes(tree: Tree[object], name: str) -> None:
    if not isinstance(tree.value, Node):
        for_numbers = "; or end a tree of numbers with maximise or minimise, from lazytree.search"
        raise PipelineError(
            f"{name} needs a tree of Nodes, not of {type(tree.value).__name__}: "
            "start from game_tree, and give the search its evaluator and no fmap"
            f"{for_numbers if isinstance(tree.value, Real) else ''}"
        )


def require_searchable(tree: Tree[Any], name: str) -> None:
    require_nodes(tree, name)
    require_perfect_information(tree.value.state, name)


@stage(Fact.KEEPS_MOVES)
def unchanged(tree: Tree[T]) -> Tree[T]:
    """The stage that does nothing. It shows observers a tree that no declared step has made."""
    return tree


def source(function: Callable[..., Out]) -> Callable[..., Any]:
    """Let `function(state, order=...)` also take its order now and its state later."""

    def curried(*args: object, **kwargs: object) -> object:
        subject = args or ((kwargs.pop("state"),) if "state" in kwargs else ())
        if not accepts(function, len(subject) or 1, *kwargs):
            refuse_settings(function, *subject or ["the state"], **kwargs)
        step = Source(curried, (), tuple(kwargs.items()))
        return step(*subject) if subject else step

    return wrap_curried(curried, function, NOTHING)


class Source(Part):
    """A function and its settings, waiting for a state."""

    @cached_property
    def facts(self) -> tuple[Fact, ...]:
        """It learns if any of its orders does, and keeps every move if they all do."""
        if not self.kwargs:
            return Fact.GROWS, Fact.KEEPS_MOVES
        each = [getattr(order, "facts", ()) for order in always_iterable(self.setting("order"))]
        learns = any(Fact.LEARNS in facts for facts in each)
        keeps = all(Fact.KEEPS_MOVES in facts for facts in each)
        return Fact.GROWS, *[Fact.LEARNS] * learns, *[Fact.KEEPS_MOVES] * keeps

    def __call__(self, state: object) -> Any:
        require_state(state)
        return observed(self, state, _grown) if current().outermost else _grown(self, state)


def _grown(step: Part, state: object) -> Tree[object]:
    tree = step.apply(state)
    checked = Tree(tree.value, lambda: checked_children(state, tree.children()))
    return wrapped_by_observers(with_history(checked, (step,)))


# Room on the stack


FRAME_WORDS = 1 << 15
"""A frame this large gets a chunk of twice its size, whose other half holds a thousand calls."""


def with_room(function: Callable[..., T], *args: object) -> T:
    """Call it at the start of a new, large chunk of CPython's frame stack.

    CPython maps a chunk at each call that crosses the end of the last, and unmaps it at the
    return (its issue 142183). A search whose leaves lie at such an edge is several times slower.
    """
    return function(*args)


with_room.__code__ = with_room.__code__.replace(co_stacksize=FRAME_WORDS)


def too_deep(error: RecursionError, module: str) -> Exception:
    """A `TooDeepError` if the tree filled the stack, or else the error of the code that did."""
    modules = [frame.f_globals.get("__name__", "") for frame, _ in walk_tb(error.__traceback__)]
    in_steps = sum(name == module or name.startswith("lazytree.") for name in modules)
    if in_steps <= len(modules) / 10:
        return error
    return TooDeepError(  # raising Python's limit could crash the interpreter
        "the tree is too deep: it reached Python's recursion limit "
        f"of {sys.getrecursionlimit()} calls; prune it to a smaller depth, "
        "or solve a game with cycles by an endgame table"
    )
