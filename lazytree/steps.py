"""How a function and some settings become one step of a pipeline, or a whole one."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from functools import wraps
from inspect import signature
from traceback import walk_tb
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from attrs import frozen
from toolz import pipe

from lazytree.errors import PipelineError, TooDeepError
from lazytree.parts import (
    ORDER,
    Part,
    deferred,
    misfit,
    require_function,
    require_settings,
)
from lazytree.pipeline.composition import descended, lineage, require_sense
from lazytree.tree import Tree

if TYPE_CHECKING:
    from lazytree.search.result import Result

In = TypeVar("In", bound=Tree[Any])
Out = TypeVar("Out")
Settings = ParamSpec("Settings")


def stage(
    function: Callable[Concatenate[In, Settings], Out],
) -> Callable[Settings, Callable[[In], Out]]:
    """Let `function(tree, *settings)` take its settings now and its tree later.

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
    parameters = signature(function)

    @wraps(function)
    def curried(*args: Any, **kwargs: Any) -> Any:
        # A bare `force` in a pipe is called with the tree at once.
        if args and isinstance(args[0], Tree) and not misfit(parameters, *args, **kwargs):
            return Stage(curried, args[1:], tuple(kwargs.items()))(args[0])
        require_settings(function, parameters, "the tree", *args, **kwargs)
        return Stage(curried, args, tuple(kwargs.items()))

    return curried


class Stage(Part):
    """A function and its settings, waiting for a tree."""

    def __call__(self, tree: Tree[Any]) -> Any:
        if not isinstance(tree, Tree):
            raise PipelineError(f"{self} needs a Tree, not a {type(tree).__name__}; {ORDER}")
        require_sense(tree, self.name)
        try:
            made = self.apply(tree)
        except RecursionError as error:  # raising Python's limit could crash the interpreter
            if not _recursed_down_the_tree(error, self.function.__module__):
                raise  # a game or an evaluator that calls itself
            raise TooDeepError(
                "the tree is too deep: it reached Python's recursion limit "
                f"of {sys.getrecursionlimit()} calls; prune it to a smaller depth, "
                "or solve a game with cycles by an endgame table"
            ) from None
        return descended(made, *lineage(tree), self.name) if isinstance(made, Tree) else made


def source(function: Callable[..., Out]) -> Callable[..., Any]:
    """Let `function(state, **settings)` also take its settings now and its state later."""
    parameters = signature(function)

    @wraps(function)
    def curried(*args: Any, **kwargs: Any) -> Any:
        if args or "state" in kwargs:
            return function(*args, **kwargs)
        require_settings(function, parameters, "the state", **kwargs)
        return Source(curried, (), tuple(kwargs.items()))

    return curried


class Source(Part):
    """A function and its settings, waiting for a state."""

    __call__ = Part.apply


def preset(function: Callable[Settings, Sequence[Any]]) -> Callable[Settings, Preset]:
    """Let a function that lists a pipeline's steps give a search of a state.

    The steps are made anew for each state, so no search leaves a trace in the next.

    >>> from games.nim import Board
    >>> from lazytree import alphabeta, game_tree, prune
    >>> @preset
    ... def glance(depth):
    ...     return game_tree, prune(depth), alphabeta(lambda state: 0)
    >>> glance(1)(Board((5,))).move
    Take(heap=1, stones=5)
    """
    return deferred(function, Preset, subjects=0)


@frozen(repr=False)
class Preset(Part):
    """A function that lists steps, and its settings, waiting for a state."""

    def __attrs_post_init__(self) -> None:
        if self.args and all(hasattr(self.args[0], member) for member in ("moves", "play")):
            name = self.function.__name__
            raise PipelineError(f"{name} takes its settings first: write {name}(...)(state)")

    def steps(self) -> list[Any]:
        steps = list(self.apply())
        for step in steps:
            require_function(
                step,
                f"a step for {self.function.__name__}",
                "join stages with toolz.compose_left, and use a table as endgame_leaves(table)",
            )
        return steps

    def __call__(self, state: Any) -> Result:
        if isinstance(state, Tree):
            raise PipelineError(f"{self} makes its own tree: give it the state, without game_tree")
        result: Result = pipe(state, *self.steps())
        return result


def _recursed_down_the_tree(error: RecursionError, stage_module: str) -> bool:
    """Whether stages fill a fair share of the stack. A user's callbacks may fill the rest."""
    modules = [frame.f_globals.get("__name__", "") for frame, _ in walk_tb(error.__traceback__)]
    in_stages = sum(name == stage_module or name.startswith("lazytree.") for name in modules)
    return in_stages > len(modules) / 10
