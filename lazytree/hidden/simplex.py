"""Solving a matrix game by linear programming."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linprog

from lazytree.errors import LazytreeError

TOLERANCE = 1e-6

_Array = NDArray[np.float64]


def maximin(payoffs: Sequence[Sequence[float]]) -> tuple[float, list[float], list[float]]:
    """The value, MAX's mix and MIN's.

    The solver's tolerances assume numbers near 1, and we cannot know beforehand which payoffs will
    matter. So we try several units, and take an answer only if neither player can improve on it.
    """
    matrix = np.array(payoffs, dtype=float)
    centred = matrix - matrix.min(axis=1).max()  # what MAX can be sure of without mixing
    sizes = np.abs(centred[centred != 0]) if centred.any() else np.ones(1)
    for unit in np.median(sizes), sizes.min(), sizes.max():
        if mixes := _mixes(centred / unit):
            rows, columns = mixes
            gap = (centred @ columns).max() - (rows @ centred).min()
            if gap <= TOLERANCE * max(rows @ np.abs(centred) @ columns, sizes.min()):
                return float(rows @ matrix @ columns), rows.tolist(), columns.tolist()
    raise LazytreeError(
        f"the payoffs differ too widely in size to be solved, from {sizes.min():g} to "
        f"{sizes.max():g}: make the greatest less extreme"
    )


def _mixes(matrix: _Array) -> tuple[_Array, _Array] | None:
    """Find the greatest v that some mix of the rows gets against every column."""
    rows, columns = matrix.shape
    solved = linprog(
        c=[0] * rows + [-1],  # the unknowns are the mix, and then v
        A_ub=np.column_stack([-matrix.T, np.ones(columns)]),
        b_ub=np.zeros(columns),
        A_eq=[[1] * rows + [0]],
        b_eq=[1],
        bounds=[(0, None)] * rows + [(None, None)],
    )
    # MIN's programme is the dual, so its mix is the price of each column's constraint.
    return (_clean(solved.x[:-1]), _clean(-solved.ineqlin.marginals)) if solved.success else None


def _clean(mix: _Array) -> _Array:
    """Set the shares that are only rounding errors to 0."""
    kept = np.where(mix > 1e-14, mix, 0)
    return kept / float(kept.sum())
