"""Answer 5."""

from typing import Any

from lazytree import MAX, Node, Tree


def search(tree: Tree[Node[Any]]) -> Any:
    state = tree.value.state
    choose = max if state.turn is MAX else min
    return choose(map(search, tree.children()), default=state.outcome())
