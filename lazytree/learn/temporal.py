"""Learning by temporal differences: play against yourself, and move toward what you saw later."""

from collections.abc import Iterator, Sequence
from itertools import count, pairwise
from typing import Any

import numpy as np
from more_itertools import chunked

from lazytree.errors import require_count, require_share
from lazytree.game import State
from lazytree.learn.design import Design
from lazytree.learn.lessons import Example
from lazytree.learn.self_play import Sparring
from lazytree.linear import Entries, Features, Linear

GAMES_A_STEP = 20


def temporal_differences(
    features: Features,
    start: State,
    *,
    rate: float | None = None,
    games: int = GAMES_A_STEP,
    **settings: Any,
) -> Iterator[Linear]:
    """Ever better evaluators, from all zeros: each has learned from `games` games of the last.

    The other settings are those of `self_play`.

    >>> from more_itertools import nth
    >>> from games.nim import Board
    >>> def to_move(board):
    ...     return {str(board.turn): 1}
    >>> evaluate = nth(temporal_differences(to_move, Board((5,)), rate=0.1, plies=0), 10)
    >>> round(evaluate(Board((5,))), 1)
    1.0
    """
    require_share("rate", rate or 0)
    require_count("games", games, least=1)
    sparring = Sparring.of(start, **settings)

    def evaluators(evaluate: Linear) -> Iterator[Linear]:
        for numbers in chunked(count(1), games):
            evaluate = corrected(evaluate, sparring.examples(evaluate, numbers), rate)
            yield evaluate

    return evaluators(Linear(features, {}))


def corrected(linear: Linear, shown: Sequence[Example], rate: float | None) -> Linear:
    """Take away the share `rate` of each example's error in turn, whatever the features' scale."""
    if not shown:
        return linear
    design = Design(linear.features, (state for state, _ in shown))
    weights = design.weights(linear)
    if rate is None:  # a table's entry is seldom met, and a plain feature at every move
        rate = 0.2 if design.form is Entries else 0.01
    rows, flat = design.matrix_by_stage(weights.shape), weights.reshape(-1)
    for (first, end), (_, value) in zip(pairwise(rows.indptr), shown, strict=True):
        columns, amounts = rows.indices[first:end], rows.data[first:end]
        if size := amounts @ amounts:
            np.add.at(flat, columns, rate * (value - flat[columns] @ amounts) / size * amounts)
    return design.linear(weights)
