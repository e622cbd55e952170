"""Learning an evaluator for any game. Only Samuel's learners work without the "learn" extra."""

from typing import TYPE_CHECKING

from lazytree.learn.book_learning import book_learning
from lazytree.learn.datasets import (
    Example,
    agreement,
    examples,
    hold_out,
    read_scored_moves,
    scored_moves,
)
from lazytree.learn.generalisation import generalisation
from lazytree.learn.rote import Memory, by_rote, direction, effective_depth, studied
from lazytree.learn.self_play import self_play
from lazytree.platforms import on_demand

if TYPE_CHECKING:
    from lazytree.learn.regression import least_squares, move_choice, prediction_errors
    from lazytree.learn.temporal import temporal_differences
else:
    _HOMES = {
        "least_squares": "regression",
        "prediction_errors": "regression",
        "move_choice": "regression",
        "temporal_differences": "temporal",
    }
    __getattr__ = on_demand(__name__, _HOMES, "training")

__all__ = [  # noqa: RUF022
    "Example", "examples", "self_play", "scored_moves", "read_scored_moves", "hold_out",
    "least_squares", "prediction_errors", "move_choice", "agreement", "temporal_differences",
    "book_learning", "generalisation",
    "Memory", "studied", "by_rote", "direction", "effective_depth",
]  # fmt: skip
