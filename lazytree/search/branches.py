"""The part of a lazy tree that Monte Carlo search has built, and what it knows of each node."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from typing import Any

from attrs import Factory, define

from lazytree.node import Node
from lazytree.search.scoring import score
from lazytree.tree import Tree


@define(eq=False)
class Branch:
    """A node, the `total` of the simulations through it, and its value once that is a `proof`."""

    tree: Tree[Node[Any]]
    proof: float | None = None
    visits: int = 0
    total: float = 0
    prior: float = 0
    children: list[Branch] = Factory(list)
    unbuilt: Iterator[Tree[Node[Any]]] | None = None
    is_whole: bool = False  # it has no more children

    @classmethod
    def of(cls, tree: Tree[Node[Any]]) -> Branch:
        is_over = tree.value.state.outcome() is not None
        return cls(tree, score(tree.value)[1] if is_over else None)

    @property
    def value(self) -> float:
        return self.total / (self.visits or 1) if self.proof is None else self.proof

    @property
    def is_tried(self) -> bool:
        return self.visits > 0 or self.proof is not None

    def grow(self) -> Branch | None:
        """Build one more child, if there is one."""
        self.unbuilt = self.unbuilt or self.tree.children()
        if (tree := next(self.unbuilt, None)) is None:
            self.unbuilt, self.is_whole = None, True
            return None
        self.children.append(child := Branch.of(tree))
        return child

    def __iter__(self) -> Iterator[Branch]:
        """This node and all below it, level by level."""
        waiting = deque([self])
        while waiting:
            yield (branch := waiting.popleft())
            waiting += branch.children


class Subtree:
    """What one `mcts` leaves for the next: the part below the next root keeps its statistics.

    Its `len` is the number of nodes held. A copy of it is empty.

    >>> from games.connect4 import Board
    >>> from lazytree import game_tree, mcts, pipe
    >>> search = mcts(simulations=500, kept=Subtree())
    >>> *_, first = pipe(Board(), game_tree, search)
    >>> *_, reply = pipe(Board().play(first.move), game_tree, search)
    >>> reply.simulations == first.ranking[0].simulations + 500
    True
    """

    def __init__(self) -> None:
        self.root: Branch | None = None

    def __len__(self) -> int:
        return sum(1 for _ in self.root or ())

    def __reduce__(self) -> tuple[Any, ...]:
        return Subtree, ()

    def __repr__(self) -> str:
        return "Subtree()"
