"""Checkers, or English draughts, and Samuel's player. Black moves first, and is MAX.

Files of games are in `games.checkers.records`, and each parameter in `games.checkers.parameters`.
"""

from games.checkers.board import Board
from games.checkers.conditions import at_least
from games.checkers.endings import endings
from games.checkers.look_ahead import is_quiet, look_ahead
from games.checkers.playing import polynomial, samuel
from games.checkers.terms import FIXED, material, samuel_terms, terms_for
from games.checkers.views import View, view

__all__ = [  # noqa: RUF022
    "Board", "endings", "samuel", "look_ahead", "polynomial", "material",
    "samuel_terms", "terms_for", "View", "view", "at_least", "FIXED", "is_quiet",
]  # fmt: skip

# For the command line. What is slow to import goes by its name.
EVALUATORS = (polynomial, material)
FEATURES = (samuel_terms,)
PLAYERS = (samuel,)
HORIZON = look_ahead
TRAINING = {"fixed": FIXED, "is_quiet": is_quiet}
ENDINGS = endings
RECORDS = "games.checkers.records"
