"""Weights that rate the moves of masters above the others, as in Samuel's book learning."""

from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from scipy.optimize import minimize
from toolz import identity

from lazytree.arena.records import GameRecord, record_of
from lazytree.errors import LazytreeError, require_amount
from lazytree.game import MAX, MIN, State
from lazytree.learn.design import Design, Numbers
from lazytree.linear import Entries, Features, Linear
from lazytree.notation import Moves
from lazytree.search.scoring import Evaluator

MOST_STEPS = 200


class Choice(NamedTuple):
    """The positions that a player could move to, which it took, and +1 if it is MAX, or −1."""

    options: list[Any]
    taken: int
    sign: int


def move_choice(
    features: Features,
    start: State,
    games: Iterable[GameRecord | Moves],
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
    >>> move_choice(middle, Board(), ["4 0", "0 4", "8 4"]).weights["middle"] > 0
    True
    """
    require_amount("shrink", shrink or 0)
    require_amount("unit", unit or 0)
    design, firsts, taken, signs = Design(features), [], [], []
    for choice in _choices(start, games):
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


class Agreement(NamedTuple):
    """The `share` of the choices that an evaluator rates best, and that which `chance` would."""

    choices: int
    share: float
    chance: float


def agreement(evaluate: Evaluator, start: State, games: Iterable[GameRecord | Moves]) -> Agreement:
    """How often a search of one ply would play the games' moves. A tie counts in part.

    >>> from games.tictactoe import Board, open_lines
    >>> agreement(open_lines, Board(), ["4", "0"]).share
    0.5
    """
    hits, lucky_hits = [], []
    for options, taken, sign in _choices(start, games):
        values = [sign * evaluate(option) for option in options]
        hits.append((values[taken] == max(values)) / values.count(max(values)))
        lucky_hits.append(1 / len(options))
    if not hits:
        raise LazytreeError("the games hold no choice between moves")
    return Agreement(len(hits), float(np.mean(hits)), float(np.mean(lucky_hits)))


def _choices(start: State, games: Iterable[GameRecord | Moves]) -> Iterator[Choice]:
    """Nobody chose a given opening. Where a move ends the game, a search asks no evaluator."""
    for game in games:
        record = record_of(start, game)
        for state, move, _ in record.replayed(start)[len(record.opening.moves) :]:
            if state.turn in (MAX, MIN) and len(moves := list(state.moves())) > 1:
                options = [state.play(each) for each in moves]
                if all(option.outcome() is None for option in options):
                    yield Choice(options, moves.index(move), 1 if state.turn is MAX else -1)
