"""Build the entire game tree, lazily, and let small functions cut it down and consume it.

The names below are the public interface. To read the source, start with tree.py, stages.py
and game.py.
"""

from lazytree.currying import stage
from lazytree.errors import IllegalMoveError, LazytreeError, LimitError
from lazytree.game import CHANCE, MAX, MIN, Node, State, Turn, game_tree
from lazytree.keeping import force, memoize
from lazytree.nested import from_nested
from lazytree.notation import replay
from lazytree.observe.counts import Counts, count_built, count_visited
from lazytree.piping import pipe
from lazytree.search.alphabeta import alphabeta
from lazytree.search.minimax import minimax
from lazytree.search.result import Result
from lazytree.search.scoring import score
from lazytree.stages import fmap, fold, keep_first, keep_if, prune
from lazytree.tree import Tree, breadth_first, depth_first, leaf, unfold

__all__ = [  # noqa: RUF022
    "Tree", "leaf", "unfold", "depth_first", "breadth_first",
    "pipe", "stage", "prune", "fmap", "keep_first", "keep_if", "fold", "force", "memoize",
    "State", "Turn", "MAX", "MIN", "CHANCE", "Node", "game_tree", "from_nested", "replay",
    "minimax", "alphabeta", "Result", "score",
    "Counts", "count_built", "count_visited",
    "LazytreeError", "IllegalMoveError", "LimitError",
]  # fmt: skip
