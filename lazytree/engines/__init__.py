"""Engine protocols: any player as an engine for a GUI, and an outside engine as a player."""

from lazytree.engines.client import conversation
from lazytree.engines.game_clock import GameClock
from lazytree.engines.gtp_client import gtp
from lazytree.engines.program import Program, located
from lazytree.engines.server import Server
from lazytree.engines.thinker import Request, Thinker

__all__ = [  # noqa: RUF022
    "Server", "Thinker", "Request", "GameClock",
    "gtp", "conversation", "Program", "located",
]  # fmt: skip
