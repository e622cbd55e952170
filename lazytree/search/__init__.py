"""The parts that go in and around a search: layers, drivers, deepening, budgets and playouts.

The four main searches are in `lazytree`, and the others are here. To read the source, start with
minimax.py, alphabeta.py and layers.py.
"""

from lazytree.search.cache import Cache, Table
from lazytree.search.deepening import deepen
from lazytree.search.drivers import Aspiration, Driver, MTDf
from lazytree.search.layers import Layer, Search, Step, graft, layer, shorten
from lazytree.search.limits import Limit, budget, now, off_the_clock
from lazytree.search.mcts import Subtree
from lazytree.search.playouts import playouts
from lazytree.search.prediction import CutModel, Fit, fit_probcut, probcut
from lazytree.search.principal_variation import pvs
from lazytree.search.proof_numbers import proof_number
from lazytree.search.ranking import BestMoves
from lazytree.search.result import NULL_MOVE, STAND_PAT, Found, conclude
from lazytree.search.scoring import (
    HIGHEST,
    LOWEST,
    Evaluator,
    Score,
    estimated,
    just_above,
    just_below,
    score,
    zero,
)
from lazytree.search.selective import futility, late_moves, null_move
from lazytree.search.star import star1, star2
from lazytree.search.table import transposition_table
from lazytree.search.values import backed_up, maximise, minimise
from lazytree.states.outcomes import draw_value

__all__ = [  # noqa: RUF022
    "deepen", "budget", "Limit", "now", "off_the_clock", "STAND_PAT",
    "Evaluator", "zero", "Score", "score", "estimated", "just_above", "just_below",
    "LOWEST", "HIGHEST", "Found", "conclude",
    "layer", "Layer", "Step", "Search", "shorten", "graft", "Cache",
    "transposition_table", "Table", "pvs", "star1", "star2",
    "null_move", "NULL_MOVE", "late_moves", "futility", "probcut", "fit_probcut",
    "CutModel", "Fit",
    "Driver", "Aspiration", "MTDf", "BestMoves",
    "playouts", "Subtree",
    "maximise", "minimise", "backed_up", "proof_number", "draw_value",
]  # fmt: skip
