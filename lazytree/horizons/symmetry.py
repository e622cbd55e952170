"""Mirror images: a game may offer `canonical()`, one state for all that are symmetric."""

from more_itertools import unique_everseen

from lazytree.facts import Fact
from lazytree.game import S
from lazytree.horizons.choosing import Siblings, choosing
from lazytree.node import Node
from lazytree.protocols import canonical
from lazytree.steps import stage
from lazytree.tree import Tree


@stage(Fact.BY_ORDER, Fact.LOOKS_AHEAD)
def drop_symmetric(tree: Tree[Node[S]], *, top: int | None = None) -> Tree[Node[S]]:
    """Drop each child that mirrors an earlier sibling, everywhere or in the `top` plies.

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

    return choosing(tree, "drop_symmetric", distinct, top)
