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
from lazytree.learn.self_play import self_play

if TYPE_CHECKING:
    from lazytree.learn.likelihood import move_choice
    from lazytree.learn.regression import least_squares, prediction_errors
    from lazytree.learn.temporal import temporal_differences
else:
    _NUMERICAL = {
        "least_squares": "regression",
        "prediction_errors": "regression",
        "move_choice": "likelihood",
        "temporal_differences": "temporal",
    }

    def __getattr__(name: str) -> object:
        if name not in _NUMERICAL:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        require_extra("training", "learn", "numpy", "scipy")
        return getattr(import_module(f"lazytree.learn.{_NUMERICAL[name]}"), name)

    def __dir__() -> list[str]:
        return [*globals(), *_NUMERICAL]


__all__ = [  # noqa: RUF022
    "Example", "examples", "self_play", "hold_out",
    "least_squares", "prediction_errors", "move_choice", "agreement", "temporal_differences",
    "book_learning", "generalisation",
    "Memory", "studied", "by_rote", "direction", "effective_depth",
]  # fmt: skip
