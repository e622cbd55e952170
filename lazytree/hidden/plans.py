"""From a tree to the matrix of its pure strategies, and from a mix of those back to a strategy."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import prod
from typing import Any

from toolz import groupby, merge

from lazytree.errors import TooLargeError
from lazytree.game import MAX, MIN
from lazytree.hidden.extensive import Choice, ExtensiveForm, InformationSet, whole_game
from lazytree.hidden.matrices import MOST_CELLS, Matrix
from lazytree.hidden.payoffs import mean_payoff
from lazytree.hidden.strategies import Pair, Strategy, in_proportion
from lazytree.node import Node
from lazytree.steps import stage
from lazytree.tree import Tree

Following = Mapping[tuple[Choice, ...], Sequence[InformationSet]]
"""One player's information sets, under the choices of its own that lead to them."""


@stage
def normal_form(tree: Tree[Node[Any]]) -> Matrix:
    """The matrix of a small game. Each row and each column is a pure `Strategy`.

    A strategy says nothing of the views that its own moves avoid.

    >>> from lazytree import from_nested, pipe
    >>> matrix = pipe([[3, 12], [2, 4]], from_nested, normal_form())
    >>> matrix.payoffs
    ((3, 3, 12, 12), (2, 4, 2, 4))
    """
    return _matrix(whole_game(tree))


@stage
def linear_programming(tree: Tree[Node[Any]]) -> Pair:
    """An equilibrium of a small game, from that of its matrix. It needs scipy.

    >>> from games.poker import AKQ
    >>> from lazytree import game_tree, pipe
    >>> round(pipe(AKQ(), game_tree, linear_programming()).first["Q"]["bet"], 9)
    0.333333333
    """
    form = whole_game(tree)
    _, rows, columns = _matrix(form).equilibrium()
    return Pair(_blend(rows, form.sets_of(MAX)), _blend(columns, form.sets_of(MIN)))


def _matrix(form: ExtensiveForm) -> Matrix:
    sides = [groupby(lambda at: at.earlier, form.sets_of(side)) for side in (MAX, MIN)]
    if prod(map(_count, sides)) > MOST_CELLS:
        raise TooLargeError(
            f"the game is too large for a matrix: it passes {MOST_CELLS:,} cells. "
            "CFR solves it without one"
        )
    rows, columns = ([Strategy(plan) for plan in _plans(side)] for side in sides)
    payoffs = [[mean_payoff(form.root, row, column) for column in columns] for row in rows]
    return Matrix(payoffs, rows=rows, columns=columns)


def _plans(following: Following, made: tuple[Choice, ...] = ()) -> Iterator[dict[str, str]]:
    """Every way to choose a move at each view that can come after the choices already `made`."""

    def plans_at(at: InformationSet) -> Iterator[dict[str, str]]:
        for move in at.moves:
            yield from ({at.name: move} | rest for rest in _plans(following, (*made, (at, move))))

    return map(merge, product(*map(plans_at, following.get(made, ()))))


def _count(following: Following, made: tuple[Choice, ...] = ()) -> int:
    return prod(
        sum(_count(following, (*made, (at, move))) for move in at.moves)
        for at in following.get(made, ())
    )


def _blend(mix: Mapping[Strategy, float], sets: Sequence[InformationSet]) -> Strategy:
    """Kuhn's theorem: at each view, follow the plans that lead there, by their shares."""

    def mix_at(at: InformationSet) -> dict[str, float]:
        weights = [
            sum(share for plan, share in mix.items() if move in plan.get(at.name, ()))
            for move in at.moves
        ]
        return dict(zip(at.moves, in_proportion(weights), strict=True))

    return Strategy({at.name: mix_at(at) for at in sets})
