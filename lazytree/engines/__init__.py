"""Engine protocols: any player as an engine for a GUI, and an outside engine as a player."""

from lazytree.engines.client import TIMEOUT, Command, Program, conversation, located, require_engine
from lazytree.engines.gtp import gtp
from lazytree.engines.server import GameClock, Request, Server, Thinker

__all__ = [  # noqa: RUF022
    "Server", "Thinker", "Request", "GameClock",
    "gtp", "conversation", "Program", "Command", "located", "require_engine", "TIMEOUT",
]  # fmt: skip
