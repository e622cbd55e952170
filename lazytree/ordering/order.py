"""What `game_tree` takes as an `order`."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NoReturn

from more_itertools import always_iterable

from lazytree.composition import HINTS
from lazytree.errors import PipelineError
from lazytree.parts import Part, as_written, misfit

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
    orders: list[Any] = list(always_iterable(order))
    for each in orders:
        if isinstance(each, Part) or not callable(each) or misfit(each, "node", "moves"):
            raise PipelineError(
                f"{as_written(each)} is not a move order: give order= a function of a node and "
                "its moves, or an object such as ByKey(key) or History()"
            )
    learns = any(isinstance(each, Hint) for each in orders)
    return [getattr(each, "arrange", each) for each in orders], [HINTS] if learns else []
