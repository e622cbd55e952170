"""Checkers, or English draughts, and Samuel's player. Black moves first, and is MAX.

Files of games are in `games.checkers.records`, and each parameter in `games.checkers.parameters`.
"""

from games.checkers.board import Board
from games.checkers.endings import endings
from games.checkers.parameters import View, view
from games.checkers.playing import is_quiet, look_ahead, polynomial, samuel
from games.checkers.terms import FIXED, at_least, material, samuel_terms, terms_for

__all__ = [  # noqa: RUF022
    "Board", "endings", "samuel", "look_ahead", "polynomial", "material",
    "samuel_terms", "terms_for", "View", "view", "at_least", "FIXED", "is_quiet",
]  # fmt: skip

# The command line reads these. A string names something that is slow to import.
EVALUATORS = (polynomial, material)
FEATURES = (samuel_terms,)
PLAYERS = (samuel,)
HORIZON = look_ahead
TRAINING = {"fixed": FIXED, "is_quiet": is_quiet}
ENDINGS = endings
RECORDS = "games.checkers.records"
