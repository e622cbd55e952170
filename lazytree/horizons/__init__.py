"""Stages that choose how much of a game tree there is: how deep, which moves, which dice."""

from lazytree.horizons.choosing import keep_best, keep_moves
from lazytree.horizons.sampling import sample_chance
from lazytree.horizons.symmetry import drop_symmetric
from lazytree.horizons.uneven import horizon, only_move, prune_unless, quiescence

__all__ = [  # noqa: RUF022
    "horizon", "only_move", "prune_unless", "quiescence",
    "keep_best", "keep_moves", "drop_symmetric", "sample_chance",
]  # fmt: skip
