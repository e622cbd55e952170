"""Backgammon without the cube. White is MAX.

`network` and its `tesauro_inputs` need the learn extra, and are loaded when they are asked for.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from games.backgammon.board import Board
from games.backgammon.evaluators import plain_features, rule_of_thumb, whole_turns
from games.backgammon.moves import PASS, Play, Roll
from lazytree.errors import require_extra

if TYPE_CHECKING:
    from games.backgammon.inputs import tesauro_inputs
    from games.backgammon.neural import network

__all__ = [  # noqa: RUF022
    "Board", "Roll", "Play", "PASS", "whole_turns",
    "rule_of_thumb", "plain_features", "network", "tesauro_inputs",
]  # fmt: skip

_NUMERICAL = {"network": "neural", "tesauro_inputs": "inputs", "FEATURES": "inputs"}


def __getattr__(name: str) -> object:
    if name not in _NUMERICAL:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    require_extra("the network", "learn", "numpy", "scipy")
    return getattr(import_module(f"games.backgammon.{_NUMERICAL[name]}"), name)


# The command line reads these, and FEATURES. A string names something that is slow to import.
EVALUATORS = (rule_of_thumb, "games.backgammon:network")
STRONGEST = "games.backgammon:network" if find_spec("numpy") and find_spec("scipy") else None
DEPTH = 3
HORIZON = whole_turns
TRAINING = {"hidden": [128, 32], "explore": 0, "trace": 0.4}
