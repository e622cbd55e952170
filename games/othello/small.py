"""What the command line offers for the 6×6 and 4×4 boards, which have no patterns."""

from games.othello.board import Board4, Board6
from games.othello.endgames import pure_endgame, reach
from games.othello.evaluators import classic, disc_count, mobility, weighted_discs
from games.othello.features import classic_features

__all__ = ["Board4", "Board6"]

EVALUATORS = (weighted_discs, disc_count, mobility, classic)
STRONGEST = classic
FEATURES = (classic_features,)
SOLVER = pure_endgame
REACH = reach
PLAYERS = ("games.othello.nboard_client:nboard",)
RECORDS = "games.othello.records"
PROTOCOLS = "games.othello.nboard_server:PROTOCOLS"
