"""Stores that never outgrow their size: for one search, and from one move to the next."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Any, Generic, TypeVar

from lazytree.errors import require_count
from lazytree.node import Node
from lazytree.watching import Learner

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

    def reroot(self, root: Node[Any]) -> None:
        """If it holds `root` further down, the game has moved on: count the plies from there."""
        key = self._key(root)
        if moved := min((ply for ply, values in self._plies.items() if key in values), default=0):
            self._room += sum(len(values) for ply, values in self._plies.items() if ply < moved)
            later = {ply - moved: values for ply, values in self._plies.items() if ply >= moved}
            self._plies = defaultdict(dict, later)


class Table(Learner):
    """What a `transposition_table` has `kept` for the next search: the latest `size` entries.

    Its `len` is the number of them. A copy of it is empty, so each game of a match starts afresh.

    >>> from games.nim import Board
    >>> from lazytree import alphabeta, game_tree, pipe
    >>> from lazytree.search import transposition_table
    >>> search = alphabeta(layers=transposition_table(kept=(table := Table())))
    >>> pipe(Board((1, 2)), game_tree, search).value, len(table)
    (1, 6)
    """

    def __init__(self, size: int = TABLE_SIZE) -> None:
        require_count("size", size, least=2)
        self._size = size
        self._young: dict[Hashable, Any] = {}
        self._old: dict[Hashable, Any] = {}
        self._evaluate, self._rules = object(), object()

    def claim(self, evaluate: object, rules: object) -> None:
        """Forget all that was found by another evaluator, or under other rules."""
        if evaluate is not self._evaluate or rules != self._rules:
            self._evaluate, self._rules, self._young, self._old = evaluate, rules, {}, {}

    def get(self, key: Hashable) -> Any:
        return self._young.get(key) or self._old.get(key)

    def put(self, key: Hashable, value: object) -> None:
        if len(self._young) >= self._size // 2:
            self._young, self._old = {}, self._young
        self._young[key] = value

    def __len__(self) -> int:
        return len(self._young) + len(self._old)

    def __reduce__(self) -> tuple[Any, ...]:
        return Table, (self._size,)

    def __repr__(self) -> str:
        return "Table()" if self._size == TABLE_SIZE else f"Table({self._size})"
