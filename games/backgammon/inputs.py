"""The network's inputs, for a whole batch of boards at once. This module needs numpy.

In the helpers of `tesauro_inputs`, each row of an array is one side. The enemy's checkers are given
in that side's numbering of the points.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from games.backgammon.board import Board
from games.backgammon.evaluators import plain_features
from games.backgammon.moves import ROLLS
from games.backgammon.sides import BAR, CHECKERS, OFF, PLACES, counts
from lazytree import MIN
from lazytree.evaluators import batched

Array = NDArray[Any]

UNITS = np.array([[n >= 1, n >= 2, n >= 3, max(n - 3, 0) / 2] for n in range(CHECKERS + 1)])
"""Tesauro's four inputs for a point, by the number of its checkers."""

PIPS = np.arange(PLACES)
REACH = 12
"""How many pips ahead the inputs for hitting and blocking look."""


@batched
def tesauro_inputs(boards: Sequence[Board]) -> tuple[Array, Array]:
    """TD-Gammon's raw inputs and six computed features for each side, the mover's side first."""
    packed = b"".join([counts(board.mine) + counts(board.theirs) for board in boards])
    both = np.frombuffer(packed, np.uint8).reshape(-1, 2, PLACES).astype(int)
    own, enemy = both.reshape(-1, PLACES), both[:, ::-1, ::-1].reshape(-1, PLACES)
    points = UNITS.take(own[:, 1:BAR], axis=0).reshape(len(own), -1)
    others = [own[:, BAR] / 2, own[:, OFF] / CHECKERS, *_race(own, enemy), *_contact(own, enemy)]
    signs = np.array([-1.0 if board.mover is MIN else 1.0 for board in boards])
    return np.concatenate([points, np.array(others).T], axis=1).reshape(len(boards), -1), signs


def _race(own: Array, enemy: Array) -> list[Array]:
    """The pip count, the lead, and the pips that it takes to pass the enemy's last checker."""
    pips, enemys_last = own @ PIPS, (enemy > 0).argmax(axis=1)
    lead = enemy @ PIPS[::-1] - pips
    to_pass = (own * DISTANCES[enemys_last]).sum(axis=1)
    return [pips / 100, np.tanh(lead / (4 + pips / 5)), to_pass / 100]


def _contact(own: Array, enemy: Array) -> list[Array]:
    """The chance to hit, and the chances to be blocked at the rearmost and the worst place."""
    shots = np.bitwise_or.reduce(_in_reach(enemy == 1) * (own > 0), axis=1)
    blocked = BLOCKED[_in_reach(enemy > 1)]
    rearmost = BAR - (own[:, ::-1] > 0).argmax(axis=1)
    return [HITTING[shots], blocked[np.arange(len(own)), rearmost], blocked.max(axis=1)]


def _in_reach(flags: Array) -> Array:
    """From each place, the flagged points that lie 1 to 12 pips ahead, as the bits of a number."""
    points = flags[:, 1:BAR] @ (1 << PIPS[1:BAR])
    return np.asarray(((points[:, None] << REACH) >> PIPS) & ((1 << REACH) - 1))


def _share_of_rolls(test: Callable[[Callable[[int], Array], int, int], Array]) -> Array:
    """For each subset of the points within reach, the chance of a roll that passes the test."""
    sets = np.arange(1 << REACH)

    def has(pips: int) -> Array:
        return np.asarray((sets << pips >> REACH) % 2 == 1)

    return np.asarray(np.dot(list(ROLLS.values()), [test(has, *roll) for roll in ROLLS]))


def _hits(blot: Callable[[int], Array], high: int, low: int) -> Array:
    reaches = [high, low, high + low] + [3 * high, 4 * high] * (high == low)
    return reduce(np.logical_or, map(blot, reaches))


def _blocks(closed: Callable[[int], Array], high: int, low: int) -> Array:
    return (closed(high) & closed(low)) | closed(high + low)


HITTING, BLOCKED = _share_of_rolls(_hits), _share_of_rolls(_blocks)
DISTANCES = np.maximum(PIPS - PIPS[:, None], 0)

# The command line finds this through the package.
FEATURES = (tesauro_inputs, plain_features)
