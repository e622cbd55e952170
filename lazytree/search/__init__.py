"""What goes in and around a search: layers, drivers, deepening, budgets and playouts.

The searches themselves are in `lazytree`. To read the source, start with minimax.py, alphabeta.py
and layers.py.
"""

from lazytree.search.branches import Subtree
from lazytree.search.deepening import deepen
from lazytree.search.drivers import Aspiration, MTDf
from lazytree.search.layers import layer
from lazytree.search.limits import budget
from lazytree.search.playouts import playouts
from lazytree.search.principal_variation import pvs
from lazytree.search.ranking import BestMoves
from lazytree.search.result import STAND_PAT
from lazytree.search.scoring import score, zero
from lazytree.search.star import star1, star2
from lazytree.search.table import transposition_table

__all__ = [  # noqa: RUF022
    "deepen", "budget", "score", "zero", "STAND_PAT",
    "layer", "transposition_table", "pvs", "star1", "star2",
    "Aspiration", "MTDf", "BestMoves",
    "playouts", "Subtree",
]  # fmt: skip
