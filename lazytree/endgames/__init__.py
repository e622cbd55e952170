"""Endgame tables: every position of a small game, solved backwards from the ends."""

from lazytree.endgames.retrograde import retrograde, value_iteration
from lazytree.endgames.solution import endgame_leaves
from lazytree.endgames.table import EndgameTable, Verdict

__all__ = [  # noqa: RUF022
    "retrograde", "value_iteration", "EndgameTable", "Verdict", "endgame_leaves",
]  # fmt: skip
