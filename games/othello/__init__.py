"""Othello on the 8×8, 6×6 and 4×4 boards. Black moves first, and is MAX.

Files of games are in `games.othello.records`, and players in `games.othello.playing`.
"""

from games.othello.board import Board, Board4, Board6
from games.othello.endgames import endgame, fastest_first, parity, pure_endgame, reach
from games.othello.evaluators import (
    classic,
    disc_count,
    mobility,
    patterns,
    takes_corner,
    weighted_discs,
)
from games.othello.features import classic_features, pattern_features
from games.othello.notation import PASS
from games.othello.solver import Solver, exact_leaves, has_solver, late_outcome

__all__ = [  # noqa: RUF022
    "Board", "Board6", "Board4", "PASS", "takes_corner",
    "weighted_discs", "disc_count", "mobility", "classic", "patterns",
    "classic_features", "pattern_features", "late_outcome",
    "pure_endgame", "fastest_first", "parity", "endgame", "exact_leaves", "Solver", "has_solver",
]  # fmt: skip

# The command line reads these. A string names something that is slow to import.
EVALUATORS = (weighted_discs, disc_count, mobility, classic, patterns)
STRONGEST = patterns
FEATURES = (pattern_features, classic_features)
TRAINING = {"exact": late_outcome}
SOLVER = endgame
REACH = reach
PLAYERS = ("games.othello.playing:engine", "games.othello.nboard_client:nboard")
RECORDS = "games.othello.records"
PROTOCOLS = "games.othello.nboard_server:PROTOCOLS"
