"""Exercise 7. This search has a window, but never narrows it and never cuts. Make it do both."""

from math import inf
from typing import Any

from lazytree import MAX, Node, Tree


def search(tree: Tree[Node[Any]], alpha: float = -inf, beta: float = inf) -> Any:
    state = tree.value.state
    if state.outcome() is not None:
        return state.outcome()
    values = [search(child, alpha, beta) for child in tree.children()]
    return max(values) if state.turn is MAX else min(values)
