"""Endgame tables: every position of a small game, solved backwards from the ends."""

from lazytree.endgames.iteration import value_iteration
from lazytree.endgames.leaves import endgame_leaves
from lazytree.endgames.retrograde import retrograde
from lazytree.endgames.table import EndgameTable
from lazytree.endgames.verdicts import Verdict

__all__ = [  # noqa: RUF022
    "retrograde", "value_iteration", "EndgameTable", "Verdict", "endgame_leaves",
]  # fmt: skip
