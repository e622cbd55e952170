"""Move orders, which tell `game_tree` which of a node's moves to try first."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from inspect import signature
from typing import Any, ClassVar, NoReturn

from more_itertools import always_iterable

from lazytree.errors import PipelineError
from lazytree.node import Node
from lazytree.parts import Fact, Part, as_written, binding_error
from lazytree.watching import Stateful

Arrange = Callable[[Node[Any], Any], list[Any]]
"""A function from a node and its list of moves to the moves to try, the most promising first."""


class Order(ABC):
    """A move order with settings. One that never drops a move may list `Fact.KEEPS_MOVES`."""

    facts: ClassVar[tuple[Fact, ...]] = ()

    @abstractmethod
    def arrange(self, node: Node[Any], moves: list[Any]) -> list[Any]:
        """The moves to try at `node`, the most promising first."""

    def __call__(self, *misplaced: object) -> NoReturn:
        raise PipelineError(f"{self} orders moves: write game_tree(order=[{self}])")

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class Hint(Order, Stateful):
    """An order that learns from the search, through `update_hints`. It must keep every move."""

    facts: ClassVar[tuple[Fact, ...]] = (Fact.LEARNS,)

    def __init_subclass__(cls) -> None:
        cls.facts = tuple({*cls.facts, Fact.LEARNS})  # whatever else it declares

    @abstractmethod
    def update(self, node: Node[Any], move: Any, depth: int) -> None:
        """Note that `move` was the best at `node`, or made a cut, by a line `depth` plies long."""


Orders = Arrange | Order | Sequence[Arrange | Order]


def read_orders(order: Orders) -> Callable[[Node[Any]], list[Any]] | None:
    """The function from a node to its moves in order, or None if there is no order."""
    arrangers: list[Arrange] = []
    has_learned = False
    each: Any
    for each in always_iterable(order):
        facts = each.facts if isinstance(each, Order) else ()
        has_learned |= Fact.LEARNS in facts
        arrangers.append(each.arrange if Fact.KEEPS_MOVES in facts else _checked(each, has_learned))

    def arranged(node: Node[Any]) -> list[Any]:
        moves = list(node.state.moves())
        for arrange in arrangers:
            moves = arrange(node, moves)
        return moves

    return arranged if arrangers else None


def _checked(order: Arrange | Order, has_learned: bool) -> Arrange:
    """Wrap an order that declares no facts, to check that it does what a search relies on."""
    function = order.arrange if isinstance(order, Order) else order
    is_function = callable(function) and not isinstance(function, Part)
    if not is_function or binding_error(signature(function), "node", "moves"):
        raise _no_order(order)

    def arrange(node: Node[Any], moves: list[Any]) -> list[Any]:
        offered = len(moves)
        returned = function(node, moves)
        if not isinstance(returned, Iterable):
            raise _no_order(order)
        if len(kept := list(returned)) < offered and has_learned:
            raise PipelineError(
                f"{as_written(order)} drops moves, so it cannot be or follow an order that learns: "
                "which moves it kept could change during the search; put it before the hints"
            )
        return kept

    return arrange


def _no_order(setting: object) -> PipelineError:
    return PipelineError(
        f"{as_written(setting)} is not a move order: give order= a function of a node and "
        "its moves that returns moves, or an object such as ByKey(key) or History()"
    )
