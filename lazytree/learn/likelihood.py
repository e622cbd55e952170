"""Weights that make the moves of masters as likely as they can be."""

from collections.abc import Callable, Iterable
from itertools import count

import numpy as np
from scipy.optimize import minimize
from toolz import identity

from lazytree.errors import require_amount
from lazytree.evaluators.linear import Entries, Features, Linear
from lazytree.evaluators.network import Numbers
from lazytree.game import State
from lazytree.learn.choices import choices
from lazytree.learn.design import Design
from lazytree.records.record import GameRecord
from lazytree.states.notation import Moves

MOST_STEPS = 200


def move_choice(
    start: State,
    games: Iterable[GameRecord | Moves],
    features: Features,
    *,
    shrink: float | None = None,
    unit: float | None = None,
    progress: Callable[[Iterable[int]], Iterable[int]] = identity,
) -> Linear:
    """The weights that make the games likeliest, if a move's odds grow as e to its value.

    The values only rank the moves: they are not on the scale of the outcome.

    >>> from games.tictactoe import Board
    >>> def middle(board):
    ...     return {"middle": (board.cells[4] == "X") - (board.cells[4] == "O")}
    >>> move_choice(Board(), ["4 0", "0 4", "8 4"], middle).weights["middle"] > 0
    True
    """
    require_amount("shrink", shrink or 0)
    require_amount("unit", unit or 0)
    design, firsts, taken, signs = Design(features), [], [], []
    for choice in choices(start, games):
        firsts.append(len(design))
        taken.append(len(design) + choice.taken)
        signs.append(choice.sign)
        for option in choice.options:
            design.add(option)
    shape = design.shape
    rows, sizes = design.matrix_by_stage(shape), np.diff([*firsts, len(design)])
    sign = np.repeat(signs, sizes)
    penalty = (1 if design.form is Entries else 1e-3) if shrink is None else shrink

    def surprise(weights: Numbers) -> tuple[float, Numbers]:
        """Minus the log of the games' likelihood, with the penalty, and its gradient."""
        values = sign * (rows @ weights)
        log_odds = values - np.repeat(np.logaddexp.reduceat(values, firsts), sizes)
        excess = np.exp(log_odds)
        excess[taken] -= 1
        gradient = rows.T @ (sign * excess) + 2 * penalty * weights
        return penalty * weights @ weights - log_odds[taken].sum(), gradient

    steps = iter(progress(count()))
    best = minimize(
        surprise,
        np.zeros(rows.shape[1]),
        method="L-BFGS-B",
        jac=True,
        callback=lambda _: next(steps),
        options={"maxiter": MOST_STEPS},
    )
    return design.linear(best.x.reshape(shape), unit)
