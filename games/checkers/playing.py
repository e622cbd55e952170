"""Samuel's player: his look-ahead and his polynomial, under the ordinary alpha-beta."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from attrs import evolve
from toolz import identity

from games.checkers.look_ahead import look_ahead
from games.checkers.terms import samuel_terms
from lazytree import alphabeta, game_tree, preset
from lazytree.evaluators import Linear

WEIGHTS = Path(__file__).with_name("polynomial.json")

polynomial = evolve(Linear.load(WEIGHTS, samuel_terms), name="polynomial")


@preset
def samuel(evaluate: Any = polynomial, *, depth: int = 3, watch: Any = identity) -> Sequence[Any]:
    """Search as Samuel's program did. `watch` is a further stage, such as an endgame table's.

    >>> from games.checkers import Board
    >>> samuel()(Board.parse("W:W8,19,24:B10,12,28")).line[:3]  # one man for two
    ('19-16', '12x19', '24x15x6')
    """
    return game_tree, watch, look_ahead(depth), alphabeta(evaluate)
