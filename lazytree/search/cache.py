"""Caches of bounded size: `Cache` serves one search, and `Table` lasts from move to move."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any, Generic, TypeVar

from lazytree.errors import require_count
from lazytree.game import State
from lazytree.node import Node
from lazytree.search.result import Path
from lazytree.search.scoring import Score
from lazytree.watching import Stateful

V = TypeVar("V")

TABLE_SIZE = 100_000


class Cache(Generic[V]):
    """A cache of at most `size` values, each stored under a node's ply and `key(node)`.

    When it is full, it forgets the ply with the most entries. That spares the entries near the
    root, which are few and were costly to find.
    """

    def __init__(self, size: int, key: Callable[[Node[Any]], object]) -> None:
        require_count("size", size, least=1)
        self._room, self._key = size, key
        self._plies: dict[int, dict[object, V]] = defaultdict(dict)

    def get(self, node: Node[State]) -> V | None:
        values = self._plies[node.ply]  # it is empty at the horizon, where hashing would be wasted
        return values.get(self._key(node)) if values else None

    def put(self, node: Node[State], value: V) -> None:
        if self._room <= 0:
            crowded = max(self._plies.values(), key=len)
            self._room += len(crowded)
            crowded.clear()
        values = self._plies[node.ply]
        before = len(values)
        values[self._key(node)] = value
        self._room -= len(values) - before

    def reroot(self, root: Node[State]) -> None:
        """If `root` is stored at a later ply, the game has moved on, so count plies from there."""
        key = self._key(root)
        if moved := min((ply for ply, values in self._plies.items() if key in values), default=0):
            self._room += sum(len(values) for ply, values in self._plies.items() if ply < moved)
            later = {ply - moved: values for ply, values in self._plies.items() if ply >= moved}
            self._plies = defaultdict(dict, later)


KeptEntry = tuple[object, int, Score, Score, Score, Path]
"""The search that stored an entry, the node's ply, its score, the window and the path."""


class Table(Stateful):
    """The latest `size` entries of a `transposition_table`, `kept` for the next search.

    Its `len` is the number of entries. A copy of it is empty, so each game of a match starts
    afresh.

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
        self._young: dict[object, KeptEntry] = {}
        self._old: dict[object, KeptEntry] = {}
        self._evaluate, self._rules = object(), object()

    def claim(self, evaluate: object, rules: object) -> None:
        """Forget every entry, unless it was found by this evaluator and under these rules."""
        if evaluate is not self._evaluate or rules != self._rules:
            self._evaluate, self._rules, self._young, self._old = evaluate, rules, {}, {}

    def get(self, key: object) -> KeptEntry | None:
        return self._young.get(key) or self._old.get(key)

    def put(self, key: object, value: KeptEntry) -> None:
        if len(self._young) >= self._size // 2:
            self._young, self._old = {}, self._young
        self._young[key] = value

    def __len__(self) -> int:
        return len(self._young) + len(self._old)

    def __reduce__(self) -> tuple[object, ...]:
        return Table, (self._size,)

    def __repr__(self) -> str:
        return "Table()" if self._size == TABLE_SIZE else f"Table({self._size})"
