"""Games of hidden information. To read the source, start with strategies.py and extensive.py."""

from lazytree.hidden.beliefs import Belief, beliefs
from lazytree.hidden.equilibria import (
    best_response,
    cfr,
    cfr_plus,
    expected_payoff,
    exploitability,
    information_sets,
)
from lazytree.hidden.matrices import Equilibrium, Matrix, linear_programming, normal_form
from lazytree.hidden.matrix_files import read_matrix
from lazytree.hidden.players import face_up, following, sampling, strategies_of
from lazytree.hidden.strategies import Pair, Strategy

__all__ = [  # noqa: RUF022
    "Matrix", "Equilibrium", "read_matrix", "normal_form", "linear_programming",
    "Strategy", "Pair", "information_sets", "expected_payoff", "best_response", "exploitability",
    "cfr", "cfr_plus", "following", "strategies_of",
    "Belief", "beliefs", "sampling", "face_up",
]  # fmt: skip
