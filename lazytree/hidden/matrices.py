"""Zero-sum games as matrices: saddle points, dominance, and the mixed equilibrium."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import product
from math import isfinite, prod
from numbers import Real
from operator import ge, le
from typing import TYPE_CHECKING, Any, NamedTuple

from attrs import field, frozen
from more_itertools import duplicates_everseen, first, transpose
from toolz import groupby, merge

from lazytree.errors import LazytreeError, TooLargeError, require_extra
from lazytree.game import MAX, MIN, GameTree
from lazytree.hidden.equilibria import mean_payoff
from lazytree.hidden.extensive import Choice, ExtensiveForm, InformationSet, whole_game
from lazytree.hidden.strategies import Number, Pair, Strategy, normalised
from lazytree.steps import stage
from lazytree.wording import one_line, plural

if TYPE_CHECKING:
    from lazytree.evaluators.network import Numbers

MAX_CELLS, TOLERANCE = 100_000, 1e-6

Rows = tuple[tuple[float, ...], ...]


class Equilibrium(NamedTuple):
    """MAX's payoff, and the share of each row and each column that is played at all."""

    value: float
    rows: dict[Any, float]
    columns: dict[Any, float]


def _checked(payoffs: Iterable[Iterable[Number]]) -> Rows:
    rows = tuple(_cells(row, f"row {n}") for n, row in enumerate(_cells(payoffs, "a matrix"), 1))
    for number, row in enumerate(rows, start=1):
        if len(row) != len(rows[0]):
            raise LazytreeError(
                f"row {number} has {plural(len(row), 'payoff')}, but row 1 has {len(rows[0])}"
            )
        for column, cell in enumerate(row, start=1):
            if not isinstance(cell, Real) or not isfinite(cell):
                shown = one_line(repr(cell), 40)
                raise LazytreeError(
                    f"row {number}, column {column}: {shown} is not a finite number"
                )
    return rows


def _cells(things: Any, place: str) -> tuple[Any, ...]:
    is_a_list = isinstance(things, Iterable) and not isinstance(things, str | bytes | Mapping)
    if not is_a_list or not (cells := tuple(things)):
        raise LazytreeError(
            f"{place} must be a list that is not empty, not {one_line(repr(things))}"
        )
    return cells


@frozen
class Matrix:
    """MAX picks a row while MIN picks a column, and MIN pays MAX the payoff where they meet.

    `rows` and `columns` name the choices, which are otherwise numbered from 0.

    >>> Matrix([[3, 1], [4, 2]], rows=["up", "down"]).saddle_points()
    [('down', 1)]
    """

    payoffs: Rows = field(converter=_checked)
    rows: tuple[Any, ...] = field(converter=tuple[Any, ...], kw_only=True)
    columns: tuple[Any, ...] = field(converter=tuple[Any, ...], kw_only=True)

    @rows.default
    def _numbered_rows(self) -> range:
        return range(len(self.payoffs))

    @columns.default
    def _numbered_columns(self) -> range:
        return range(len(self.payoffs[0]))

    def __attrs_post_init__(self) -> None:
        _require_names("row", self.rows, len(self.payoffs))
        _require_names("column", self.columns, len(self.payoffs[0]))

    def saddle_points(self) -> list[tuple[Any, Any]]:
        """The pure equilibria: each row and column that are best replies to each other."""
        floors, ceilings = map(min, self.payoffs), list(map(max, transpose(self.payoffs)))
        return [
            (row, column)
            for row, floor in zip(self.rows, floors, strict=True)
            for column, ceiling in zip(self.columns, ceilings, strict=True)
            if floor == ceiling
        ]

    def equilibrium(self) -> Equilibrium:
        """The mixes that neither player can beat, by linear programming. It needs scipy.

        >>> value, rows, columns = Matrix([[2, -1], [-1, 1]]).equilibrium()
        >>> round(value, 9), round(rows[0], 9)
        (0.2, 0.4)
        """
        require_extra("linear programming", "lp", "scipy")
        value, *mixes = _maximin(self.payoffs)
        rows, columns = (
            {name: share for name, share in zip(names, mix, strict=True) if share}
            for names, mix in zip((self.rows, self.columns), mixes, strict=True)
        )
        return Equilibrium(value, rows, columns)

    def undominated(self) -> Matrix:
        """Remove weakly dominated choices until there are none. That keeps the game's value.

        >>> Matrix([[3, 1], [4, 2]]).undominated()
        Matrix(payoffs=((2,),), rows=(1,), columns=(1,))
        """
        matrix = self
        while True:
            rows = _undominated(matrix.payoffs, ge)
            columns = _undominated(list(transpose(matrix.payoffs)), le)
            if (len(rows), len(columns)) == (len(matrix.rows), len(matrix.columns)):
                return matrix
            matrix = Matrix(
                [[matrix.payoffs[row][column] for column in columns] for row in rows],
                rows=[matrix.rows[row] for row in rows],
                columns=[matrix.columns[column] for column in columns],
            )


def _undominated(
    lines: Sequence[Sequence[float]], is_as_good: Callable[[float, float], bool]
) -> list[int]:
    """The indices of the rows or columns that no other dominates. Of equals, the first stays."""
    kept: list[int] = []
    for new, line in enumerate(lines):
        if not any(all(map(is_as_good, lines[old], line)) for old in kept):
            kept = [*(old for old in kept if not all(map(is_as_good, line, lines[old]))), new]
    return kept


def _require_names(kind: str, names: Sequence[object], size: int) -> None:
    if len(names) != size:
        raise LazytreeError(f"the matrix has {plural(size, kind)}, but names for {len(names)}")
    if (twice := first(duplicates_everseen(names), None)) is not None:
        raise LazytreeError(f'two {kind}s are named "{one_line(twice, 40)}"')


# Linear programming


def _maximin(payoffs: Sequence[Sequence[float]]) -> tuple[float, list[float], list[float]]:
    """The value, MAX's mix and MIN's.

    The solver's tolerances assume numbers near 1, and we cannot know beforehand which payoffs will
    matter. So we try several units, and take an answer only if neither player can improve on it.
    """
    import numpy as np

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


def _mixes(matrix: Numbers) -> tuple[Numbers, Numbers] | None:
    """Find the greatest v that some mix of the rows gets against every column."""
    import numpy as np
    from scipy.optimize import linprog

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


def _clean(mix: Numbers) -> Numbers:
    """Set the shares that are only rounding errors to 0."""
    kept = mix * (mix > 1e-14)
    return kept / float(kept.sum())


# The normal form of a game tree

_SetsAfter = Mapping[tuple[Choice, ...], Sequence[InformationSet]]
"""One player's information sets, grouped by the player's own choices that lead to them."""


@stage
def normal_form(tree: GameTree) -> Matrix:
    """The matrix of a small game. Each row and each column is a pure `Strategy`.

    A strategy says nothing of the views that its own moves avoid.

    >>> from lazytree import from_nested, pipe
    >>> matrix = pipe([[3, 12], [2, 4]], from_nested, normal_form())
    >>> matrix.payoffs
    ((3, 3, 12, 12), (2, 4, 2, 4))
    """
    return _payoff_matrix(whole_game(tree))


@stage
def linear_programming(tree: GameTree) -> Pair:
    """An equilibrium of a small game, found by solving its matrix. It needs scipy.

    >>> from games.poker import AKQ
    >>> from lazytree import game_tree, pipe
    >>> round(pipe(AKQ(), game_tree, linear_programming()).first["Q"]["bet"], 9)
    0.333333333
    """
    form = whole_game(tree)
    _, rows, columns = _payoff_matrix(form).equilibrium()
    return Pair(_behavioural(rows, form.sets_of(MAX)), _behavioural(columns, form.sets_of(MIN)))


def _payoff_matrix(form: ExtensiveForm) -> Matrix:
    sides = [groupby(lambda infoset: infoset.earlier, form.sets_of(side)) for side in (MAX, MIN)]
    if prod(map(_count_strategies, sides)) > MAX_CELLS:
        raise TooLargeError(
            f"the game is too large for a matrix: it passes {MAX_CELLS:,} cells. "
            "CFR solves it without one"
        )
    rows, columns = ([Strategy(plan) for plan in _pure_strategies(side)] for side in sides)
    payoffs = [[mean_payoff(form.root, row, column) for column in columns] for row in rows]
    return Matrix(payoffs, rows=rows, columns=columns)


def _pure_strategies(
    sets_after: _SetsAfter, made: tuple[Choice, ...] = ()
) -> Iterator[dict[str, str]]:
    """Every way to choose a move at each view that can come after the choices already `made`."""

    def choices_at(infoset: InformationSet) -> Iterator[dict[str, str]]:
        for move in infoset.moves:
            later = _pure_strategies(sets_after, (*made, (infoset, move)))
            yield from ({infoset.name: move} | each for each in later)

    return map(merge, product(*map(choices_at, sets_after.get(made, ()))))


def _count_strategies(sets_after: _SetsAfter, made: tuple[Choice, ...] = ()) -> int:
    return prod(
        sum(_count_strategies(sets_after, (*made, (infoset, move))) for move in infoset.moves)
        for infoset in sets_after.get(made, ())
    )


def _behavioural(mix: Mapping[Strategy, float], sets: Sequence[InformationSet]) -> Strategy:
    """Kuhn's theorem: at each view, mix the moves of the pure strategies that lead there."""

    def mix_at(infoset: InformationSet) -> dict[str, float]:
        weights = [
            sum(share for plan, share in mix.items() if move in plan.get(infoset.name, ()))
            for move in infoset.moves
        ]
        return dict(zip(infoset.moves, normalised(weights), strict=True))

    return Strategy({infoset.name: mix_at(infoset) for infoset in sets})
