"""`@stage`: how a function of a tree and some settings becomes one step of a pipeline."""

import sys
from collections.abc import Callable
from functools import wraps
from inspect import signature
from traceback import walk_tb
from typing import Any, Concatenate, ParamSpec, TypeVar

from attrs import frozen

from lazytree.errors import LimitError
from lazytree.tree import Tree

In = TypeVar("In", bound=Tree[Any])
Out = TypeVar("Out")
Settings = ParamSpec("Settings")

ORDER = "a pipeline goes state, game_tree, stages, search"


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

    def misfit(*args: Any, **kwargs: Any) -> str | None:
        try:
            parameters.bind(*args, **kwargs)
        except TypeError as error:
            return str(error)
        return None

    @wraps(function)
    def curried(*args: Any, **kwargs: Any) -> Any:
        # A bare `force` in a pipe is called with the tree at once.
        if args and isinstance(args[0], Tree) and not misfit(*args, **kwargs):
            return _run(function, *args, **kwargs)
        if fault := misfit("the tree", *args, **kwargs):
            raise TypeError(f"{function.__name__}() has the wrong settings: {fault}; {ORDER}")
        return Stage(curried, args, tuple(kwargs.items()))

    return curried


@frozen(repr=False)
class Stage:
    """A function and its settings, waiting for a tree."""

    function: Callable[..., Any]
    args: tuple[Any, ...]
    kwargs: tuple[tuple[str, Any], ...]

    def __call__(self, tree: Tree[Any]) -> Any:
        if not isinstance(tree, Tree):
            raise TypeError(f"{self} needs a Tree, not a {type(tree).__name__}; {ORDER}")
        return self.function(tree, *self.args, **dict(self.kwargs))

    def __repr__(self) -> str:
        named = (f"{name}={_as_written(setting)}" for name, setting in self.kwargs)
        return f"{self.function.__name__}({', '.join([*map(_as_written, self.args), *named])})"


def _as_written(setting: object) -> str:
    return getattr(setting, "__name__", None) or repr(setting)


def _run(function: Callable[..., Out], /, *args: Any, **kwargs: Any) -> Out:
    # Raising Python's limit instead could crash the interpreter.
    try:
        return function(*args, **kwargs)
    except RecursionError as error:
        if not _recursed_down_the_tree(error, function.__module__):
            raise  # a game or an evaluator that calls itself
        raise LimitError(
            "the tree is too deep: it reached Python's recursion limit "
            f"of {sys.getrecursionlimit()} calls; prune it to a smaller depth"
        ) from None


def _recursed_down_the_tree(error: RecursionError, stage_module: str) -> bool:
    """Whether stages fill a fair share of the stack. A user's callbacks may fill the rest."""
    modules = [frame.f_globals.get("__name__", "") for frame, _ in walk_tb(error.__traceback__)]
    in_stages = sum(name == stage_module or name.startswith("lazytree.") for name in modules)
    return in_stages > len(modules) / 10
