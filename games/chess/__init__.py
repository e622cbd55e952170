"""Chess on python-chess, with the programs of Turing and Shannon. White moves first, and is MAX.

Files of games and test suites are in `games.chess.records`.
"""

from lazytree.errors import require_extra

require_extra("chess", "chess", "chess")

from games.chess.board import Board
from games.chess.endings import endings
from games.chess.moves import Move
from games.chess.shannon_scoring import material, shannon, shannon_terms
from games.chess.shannon_search import (
    in_check,
    is_forcing,
    plausibility,
    plausible_moves,
    selective,
    shannon_a,
    shannon_b,
    until_quiet,
)
from games.chess.turing_scoring import log_ratio, material_ratio, position_play, turing_terms
from games.chess.turing_search import is_considerable, turochamp, until_dead
from games.chess.uci_client import uci
from games.chess.uci_server import UciServer

__all__ = [  # noqa: RUF022
    "Board", "Move", "endings", "uci",
    "turochamp", "until_dead", "is_considerable",
    "material_ratio", "log_ratio", "position_play", "turing_terms",
    "shannon_a", "shannon_b", "selective", "plausibility", "plausible_moves",
    "until_quiet", "is_forcing", "in_check", "shannon", "material", "shannon_terms",
]  # fmt: skip

# The command line reads these.
EVALUATORS = (shannon, material, log_ratio, position_play)
FEATURES = (shannon_terms,)
PLAYERS = (turochamp, shannon_a, shannon_b, uci)
DEPTH = 3
HORIZON = until_quiet
ENDINGS = endings
RECORDS = "games.chess.records"
PROTOCOLS = {"uci": UciServer, "gtp": None}
