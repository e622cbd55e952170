"""Games of hidden information. To read the source, start with strategies.py and extensive.py."""

from lazytree.hidden.belief import Belief
from lazytree.hidden.belief_tables import beliefs
from lazytree.hidden.guessing import face_up, sampling
from lazytree.hidden.matrices import Equilibrium, Matrix
from lazytree.hidden.matrix_files import read_matrix
from lazytree.hidden.payoffs import best_response, expected_payoff, exploitability, information_sets
from lazytree.hidden.plans import linear_programming, normal_form
from lazytree.hidden.playing import following, strategies_of
from lazytree.hidden.regret import cfr, cfr_plus
from lazytree.hidden.strategies import Pair, Strategy

__all__ = [  # noqa: RUF022
    "Matrix", "Equilibrium", "read_matrix", "normal_form", "linear_programming",
    "Strategy", "Pair", "information_sets", "expected_payoff", "best_response", "exploitability",
    "cfr", "cfr_plus", "following", "strategies_of",
    "Belief", "beliefs", "sampling", "face_up",
]  # fmt: skip
