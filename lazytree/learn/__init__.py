"""Learning evaluators, in any game. All but Samuel's three ways need the "learn" extra."""

from importlib import import_module
from typing import TYPE_CHECKING

from lazytree.errors import require_extra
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
    from lazytree.network import Network, batched
else:
    _NUMERICAL = {
        "least_squares": "learn.regression",
        "prediction_errors": "learn.regression",
        "move_choice": "learn.likelihood",
        "temporal_differences": "learn.temporal",
        "Network": "network",
        "batched": "network",
    }

    def __getattr__(name: str) -> object:
        if name not in _NUMERICAL:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        require_extra(
            "a network" if _NUMERICAL[name] == "network" else "training", "learn", "numpy", "scipy"
        )
        return getattr(import_module(f"lazytree.{_NUMERICAL[name]}"), name)

    def __dir__() -> list[str]:
        return [*globals(), *_NUMERICAL]


__all__ = [  # noqa: RUF022
    "Example", "examples", "self_play", "scored_moves", "read_scored_moves", "hold_out",
    "least_squares", "prediction_errors", "move_choice", "agreement", "temporal_differences",
    "Network", "batched", "book_learning", "generalisation",
    "Memory", "studied", "by_rote", "direction", "effective_depth",
]  # fmt: skip
