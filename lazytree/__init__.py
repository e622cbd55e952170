"""Build the entire game tree, lazily, and let small functions cut it down and consume it.

To read the source, start with tree.py, stages.py and game.py. What an engine adds is in the
packages `search`, `ordering` and `horizons`, and the ways to watch one are in `observe`.
"""

from lazytree import notebooks as _notebooks  # noqa: F401
from lazytree.algebra import leaves, levels, paths, scan, subtree, zip_trees
from lazytree.counts import Counts, count_built, count_visited
from lazytree.errors import IllegalMoveError, LazytreeError
from lazytree.game import CHANCE, MAX, MIN, State, Turn, game_tree
from lazytree.keeping import force, force_children, memoize
from lazytree.node import Node
from lazytree.parts import Fact, has_met
from lazytree.piping import pipe
from lazytree.presets import SearchMemory, averaged, preset, tuned
from lazytree.search.alphabeta import alphabeta
from lazytree.search.expectimax import expectimax
from lazytree.search.mcts import mcts
from lazytree.search.minimax import minimax
from lazytree.search.result import Result
from lazytree.stages import fmap, fold, keep_first, keep_if, prune
from lazytree.states.diagram import Diagram
from lazytree.states.nested import from_nested
from lazytree.states.notation import replay
from lazytree.states.uniform import random_tree
from lazytree.steps import stage
from lazytree.titles import without_titles
from lazytree.tree import Tree, breadth_first, depth_first, leaf, unfold

__all__ = [  # noqa: RUF022
    "Tree", "leaf", "unfold", "depth_first", "breadth_first", "levels", "leaves", "paths",
    "pipe", "stage", "Fact", "has_met", "prune", "fmap", "scan", "zip_trees", "subtree",
    "keep_first", "keep_if", "fold", "force", "force_children", "memoize",
    "State", "Turn", "MAX", "MIN", "CHANCE", "Node", "game_tree", "from_nested", "replay",
    "random_tree", "without_titles",
    "minimax", "alphabeta", "expectimax", "mcts", "Result", "preset", "tuned", "averaged",
    "SearchMemory", "Counts", "count_built", "count_visited", "Diagram",
    "LazytreeError", "IllegalMoveError",
]  # fmt: skip
