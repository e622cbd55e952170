"""Mirror images: a game may offer `canonical()`, one state for all that are symmetric."""

from more_itertools import unique_everseen

from lazytree.currying import stage
from lazytree.errors import LazytreeError
from lazytree.game import Node, S
from lazytree.ordering.children import Siblings, choosing
from lazytree.tree import Tree


@stage
def drop_symmetric(tree: Tree[Node[S]], *, plies: int | None = None) -> Tree[Node[S]]:
    """Drop each child that mirrors an earlier sibling, everywhere or in the top `plies` plies.

    The value stays if the evaluator and the other stages treat mirror images alike.

    >>> from games.tictactoe import Board
    >>> from lazytree import game_tree, pipe
    >>> [child.value.move for child in pipe(Board(), game_tree, drop_symmetric()).children()]
    [0, 1, 4]
    """

    def likeness(child: Tree[Node[S]]) -> object:
        return canonical(child.value.state), child.value.ply, child.value.depth_left

    def distinct(node: Node[S], children: Siblings[S]) -> Siblings[S]:
        return unique_everseen(children, key=likeness)

    return choosing(tree, distinct, plies)


def canonical(state: S) -> S:
    """The game's canonical form of `state`. In a game that offers none, it is `state` itself."""
    if not hasattr(state, "canonical"):
        return state
    form: S = state.canonical()
    if getattr(form, "turn", None) is not state.turn:
        raise LazytreeError(
            f"canonical() must give a state with the same turn, but {state!r} gave {form!r}"
        )
    return form
