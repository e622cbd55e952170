"""What to try first. Ordering moves builds no board; ordering children builds every sibling."""

from lazytree.ordering.children import order_children
from lazytree.ordering.hints import History, Killers, TableMoves, update_hints
from lazytree.ordering.static import ByKey, MoveStatistics
from lazytree.orders import Hint, Order

__all__ = [  # noqa: RUF022
    "ByKey", "MoveStatistics", "History", "Killers", "TableMoves", "update_hints",
    "order_children", "Order", "Hint",
]  # fmt: skip
