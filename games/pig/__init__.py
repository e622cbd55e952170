"""Pig, the dice game, and its solution. `games.pig.policy` draws the best play."""

from games.pig.board import HOLD, ROLL, Board
from games.pig.playing import hold_at, lead, optimal
from games.pig.solution import exact, holds_at, win_probability

__all__ = [  # noqa: RUF022
    "Board", "ROLL", "HOLD", "lead", "hold_at", "optimal", "exact", "win_probability", "holds_at",
]  # fmt: skip

# The command line reads these.
EVALUATORS = (lead, exact)
STRONGEST = exact
PLAYERS = (hold_at, optimal)
SOLVER = optimal
