"""The linear programme of a matrix game."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy.optimize import linprog

from lazytree.errors import LazytreeError


def maximin(payoffs: Sequence[Sequence[float]]) -> tuple[float, list[float], list[float]]:
    """The value, MAX's mix and MIN's: the greatest v that some mix gets against every column."""
    matrix = np.array(payoffs, dtype=float)
    rows, columns = matrix.shape
    low, spread = matrix.min(), np.ptp(matrix) or 1  # the solver's tolerances suppose about 0 to 1
    solved = linprog(
        c=[0] * rows + [-1],  # the unknowns are the mix, and then v
        A_ub=np.column_stack([-(matrix.T - low) / spread, np.ones(columns)]),
        b_ub=np.zeros(columns),
        A_eq=[[1] * rows + [0]],
        b_eq=[1],
    )
    if not solved.success:
        raise LazytreeError(f"linear programming failed: {solved.message}")
    # MIN's programme is the dual, so its mix is the price of each column's constraint.
    return float(low + spread * solved.x[-1]), _mix(solved.x[:-1]), _mix(-solved.ineqlin.marginals)


def _mix(weights: Any) -> list[float]:
    """Without the solver's rounding dust."""
    kept = np.where(weights > 1e-12, weights, 0)
    return [float(weight) for weight in kept / kept.sum()]
