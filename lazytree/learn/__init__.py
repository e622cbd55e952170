"""Learning the weights of a `Linear` evaluator, in any game. It needs the "learn" extra."""

from lazytree.errors import require_extra

require_extra("training", "learn", "numpy", "scipy")

from lazytree.learn.choices import agreement, move_choice  # noqa: E402
from lazytree.learn.lessons import Example, examples, hold_out  # noqa: E402
from lazytree.learn.regression import least_squares, prediction_errors  # noqa: E402
from lazytree.learn.self_play import self_play  # noqa: E402
from lazytree.learn.temporal import temporal_differences  # noqa: E402

__all__ = [  # noqa: RUF022
    "Example", "examples", "self_play", "hold_out",
    "least_squares", "prediction_errors", "move_choice", "agreement", "temporal_differences",
]  # fmt: skip
