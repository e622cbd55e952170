"""`@stage`: how a function of a tree and some settings becomes one step of a pipeline."""

import sys
from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Any, Concatenate, ParamSpec, TypeVar

from attrs import frozen

from lazytree.errors import LimitError
from lazytree.tree import Tree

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
        if args and isinstance(args[0], Tree):  # a bare `force` in a pipe
            return _run(function, *args, **kwargs)
        try:
            parameters.bind("the tree", *args, **kwargs)
        except TypeError as error:
            raise TypeError(f"{function.__name__}() takes only its settings: {error}") from None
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
            raise TypeError(
                f"{self} needs a Tree, not a {type(tree).__name__}: "
                "a pipeline goes state, game_tree, stages, search"
            )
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
    except RecursionError:
        raise LimitError(
            "the tree is too deep: it reached Python's recursion limit "
            f"of {sys.getrecursionlimit()} calls; prune it to a smaller depth"
        ) from None
