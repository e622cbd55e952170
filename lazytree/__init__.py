"""Build the entire game tree, lazily, and let small functions cut it down and consume it.

The names below are the public interface. To read the source, start with tree.py, stages.py
and game.py.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from lazytree.chance import sample_chance
from lazytree.currying import preset, stage
from lazytree.endgames.iteration import value_iteration
from lazytree.endgames.leaves import endgame_leaves
from lazytree.endgames.retrograde import retrograde
from lazytree.endgames.table import EndgameTable
from lazytree.errors import (
    BudgetError,
    CheckError,
    IllegalMoveError,
    LazytreeError,
    LimitError,
    PipelineError,
    require_amount,
    require_count,
    require_extra,
    require_share,
)
from lazytree.game import CHANCE, MAX, MIN, Node, State, Turn, game_tree
from lazytree.horizons import horizon, only_move, prune_unless, quiescence
from lazytree.keeping import force, memoize
from lazytree.limits import budget
from lazytree.linear import Entries, Linear, Terms
from lazytree.nested import from_nested
from lazytree.notation import replay
from lazytree.observe.counts import Counts, count_built, count_visited
from lazytree.observe.measuring import compare
from lazytree.observe.pictures.diagram import Diagram
from lazytree.observe.tracing import events
from lazytree.ordering.children import keep_best, keep_moves, order_children
from lazytree.ordering.hints import History, Killers, TableMoves, update_hints
from lazytree.ordering.static import ByKey, MoveStatistics
from lazytree.piping import pipe
from lazytree.presets import averaged, tuned
from lazytree.search.alphabeta import alphabeta
from lazytree.search.branches import Subtree
from lazytree.search.deepening import deepen
from lazytree.search.drivers import Aspiration, MTDf
from lazytree.search.expectimax import expectimax
from lazytree.search.layers import layer
from lazytree.search.mcts import mcts
from lazytree.search.minimax import minimax
from lazytree.search.playouts import playouts
from lazytree.search.pvs import pvs
from lazytree.search.ranking import BestMoves
from lazytree.search.result import STAND_PAT, Result
from lazytree.search.scoring import score
from lazytree.search.star import star1, star2
from lazytree.search.table import transposition_table
from lazytree.stages import fmap, fold, keep_first, keep_if, prune
from lazytree.symmetry import drop_symmetric
from lazytree.tree import Tree, breadth_first, depth_first, leaf, unfold

if TYPE_CHECKING:
    from lazytree.checks.game import check_evaluator, check_game
    from lazytree.checks.search import check_search
    from lazytree.checks.tree import check_tree
    from lazytree.observe.page.page import step_through
    from lazytree.observe.pictures.picture import draw
    from lazytree.observe.tracing.trace import trace
else:
    # These are slow to import, and a search needs none of them.
    _ON_DEMAND = {
        "check_evaluator": "checks.game",
        "check_game": "checks.game",
        "check_search": "checks.search",
        "check_tree": "checks.tree",
        "step_through": "observe.page.page",
        "draw": "observe.pictures.picture",
        "trace": "observe.tracing.trace",
    }

    def __getattr__(name: str) -> object:
        if name not in _ON_DEMAND:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"lazytree.{_ON_DEMAND[name]}"), name)

    def __dir__() -> list[str]:
        return [*globals(), *_ON_DEMAND]


__all__ = [  # noqa: RUF022
    "Tree", "leaf", "unfold", "depth_first", "breadth_first",
    "pipe", "stage", "prune", "fmap", "keep_first", "keep_if", "fold", "force", "memoize",
    "State", "Turn", "MAX", "MIN", "CHANCE", "Node", "game_tree", "from_nested", "replay",
    "minimax", "alphabeta", "expectimax", "Result", "score",
    "star1", "star2", "sample_chance", "mcts", "playouts", "Subtree",
    "ByKey", "MoveStatistics", "TableMoves", "Killers", "History", "order_children",
    "layer", "transposition_table", "pvs", "update_hints", "Aspiration", "MTDf", "BestMoves",
    "horizon", "only_move", "prune_unless", "quiescence", "STAND_PAT",
    "keep_best", "keep_moves", "drop_symmetric", "deepen", "budget", "preset", "tuned", "averaged",
    "retrograde", "value_iteration", "EndgameTable", "endgame_leaves", "Linear", "Entries", "Terms",
    "Counts", "count_built", "count_visited", "compare",
    "trace", "events", "draw", "step_through", "Diagram",
    "check_game", "check_evaluator", "check_tree", "check_search", "CheckError",
    "LazytreeError", "IllegalMoveError", "LimitError", "BudgetError", "PipelineError",
    "require_amount", "require_count", "require_extra", "require_share",
]  # fmt: skip
