"""A dictionary of nodes that never outgrows its size."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

from lazytree.errors import require_count
from lazytree.node import Node

V = TypeVar("V")

TABLE_SIZE = 100_000


class Cache(Generic[V]):
    """At most `size` values, each under a node's ply and `key(node)`.

    When it is full it forgets its most crowded ply. The few, dear entries near the root survive.
    """

    def __init__(self, size: int, key: Callable[[Node[Any]], Hashable]) -> None:
        require_count("size", size, least=1)
        self._room, self._key = size, key
        self._plies: dict[int, dict[Hashable, V]] = defaultdict(dict)

    def get(self, node: Node[Any]) -> V | None:
        values = self._plies[node.ply]
        return values.get(self._key(node)) if values else None  # so the horizon is never hashed

    def put(self, node: Node[Any], value: V) -> None:
        if self._room <= 0:
            crowded = max(self._plies.values(), key=len)
            self._room += len(crowded)
            crowded.clear()
        values = self._plies[node.ply]
        before = len(values)
        values[self._key(node)] = value
        self._room -= len(values) - before
