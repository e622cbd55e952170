"""Learning evaluators, in any game. All but Samuel's three ways need the "learn" extra."""

from typing import TYPE_CHECKING

from lazytree.extras import on_demand
from lazytree.learn.book_learning import book_learning
from lazytree.learn.choices import agreement
from lazytree.learn.generalisation import generalisation
from lazytree.learn.lessons import Example, examples, hold_out
from lazytree.learn.memory import Memory
from lazytree.learn.rote import by_rote, direction, effective_depth, studied
from lazytree.learn.score_files import read_scored_moves
from lazytree.learn.scored import scored_moves
from lazytree.learn.self_play import self_play

if TYPE_CHECKING:
    from lazytree.learn.likelihood import move_choice
    from lazytree.learn.regression import least_squares, prediction_errors
    from lazytree.learn.temporal import temporal_differences
else:
    _HOMES = {
        "least_squares": "regression",
        "prediction_errors": "regression",
        "move_choice": "likelihood",
        "temporal_differences": "temporal",
    }
    __getattr__ = on_demand(__name__, _HOMES, "training")

__all__ = [  # noqa: RUF022
    "Example", "examples", "self_play", "scored_moves", "read_scored_moves", "hold_out",
    "least_squares", "prediction_errors", "move_choice", "agreement", "temporal_differences",
    "book_learning", "generalisation",
    "Memory", "studied", "by_rote", "direction", "effective_depth",
]  # fmt: skip
