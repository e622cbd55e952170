"""Exercise 5. This minimax supposes that MAX starts and that turns alternate. Mend it."""

from typing import Any

from lazytree import Node, Tree


def search(tree: Tree[Node[Any]], maximising: bool = True) -> Any:
    state = tree.value.state
    if state.outcome() is not None:
        return state.outcome()
    choose = max if maximising else min
    return choose(search(child, not maximising) for child in tree.children())
