"""The Wumpus world, and an agent that reasons its way through it."""

from games.wumpus.agent import explorer
from games.wumpus.board import Board
from games.wumpus.cave import Cave
from games.wumpus.inference import Danger, Notes, dangers

__all__ = ["Board", "Cave", "Danger", "Notes", "dangers", "explorer"]

# The command line reads this.
PLAYERS = (explorer,)
