"""What `game_tree` takes as an `order`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from inspect import signature
from typing import TYPE_CHECKING, Any, NoReturn

from more_itertools import always_iterable

from lazytree.errors import PipelineError
from lazytree.parts import Part, as_written, misfit
from lazytree.pipeline.composition import HINTS, OWN_ORDER

if TYPE_CHECKING:
    from lazytree.game import Node

Arrange = Callable[["Node[Any]", Any], list[Any]]
"""From a node and a list of its moves to those to try, the most promising first."""


class Order(ABC):
    """An `Arrange` with settings or a memory."""

    @abstractmethod
    def arrange(self, node: Node[Any], moves: list[Any]) -> list[Any]: ...

    def __call__(self, *misplaced: object) -> NoReturn:
        raise PipelineError(f"{self} orders moves: write game_tree(order=[{self}])")


class Hint(Order):
    """An order that learns from the search, through `update_hints`."""

    @abstractmethod
    def update(self, node: Node[Any], move: Any, depth: int) -> None:
        """Note that `move` was the best at `node`, or made a cut, by a line `depth` plies long."""


Orders = Arrange | Order | Sequence[Arrange | Order]


def read_orders(order: Orders) -> tuple[list[Arrange], list[str]]:
    """The functions to apply, and what the tree's lineage should say of them."""
    arrangers: list[Arrange] = []
    marks: list[str] = []
    each: Any
    for each in always_iterable(order):
        if isinstance(each, Order):
            arrangers.append(each.arrange)
            marks += [HINTS] if isinstance(each, Hint) else []
        else:
            arrangers.append(_checked(each, follows_a_hint=HINTS in marks))
            marks += [OWN_ORDER]
    return arrangers, marks


def _checked(function: Arrange, follows_a_hint: bool) -> Arrange:
    """A user's own order, held to what a search relies on."""
    is_function = callable(function) and not isinstance(function, Part)
    if not is_function or misfit(signature(function), "node", "moves"):
        raise _no_order(function)

    def arrange(node: Node[Any], moves: list[Any]) -> list[Any]:
        offered = len(moves)
        try:
            returned = function(node, moves)
        except AttributeError as error:
            if error.obj is node:  # a key would take the node for a state
                raise _no_order(function) from error
            raise
        if not isinstance(returned, Iterable):
            raise _no_order(function)
        if len(kept := list(returned)) < offered and follows_a_hint:
            raise PipelineError(
                f"{as_written(function)} drops moves, so it cannot follow {HINTS}: "
                "which moves it kept could change during the search; put it before the hints"
            )
        return kept

    return arrange


def _no_order(setting: object) -> PipelineError:
    return PipelineError(
        f"{as_written(setting)} is not a move order: give order= a function of a node and "
        "its moves that returns moves, or an object such as ByKey(key) or History()"
    )
