"""What a pair of strategies is worth, and how much a rival could take from each."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from operator import attrgetter
from typing import Any

from toolz import groupby

from lazytree.errors import PipelineError
from lazytree.game import MAX, MIN, Turn
from lazytree.hidden.extensive import (
    ExtensiveForm,
    Fork,
    InformationSet,
    arrivals,
    branches,
    extensive_form,
    whole_game,
)
from lazytree.hidden.strategies import Model, Strategy, read_model
from lazytree.node import Node
from lazytree.steps import stage
from lazytree.tree import Tree


@stage
def expected_payoff(tree: Tree[Node[Any]], first: Model, second: Model) -> Any:
    """MAX's mean payoff when it plays `first` and MIN plays `second`. Fractions stay exact.

    >>> from games.poker import AKQ
    >>> from lazytree import game_tree, pipe
    >>> bluffer = {"A": "bet", "K": "check", "Q": "bet"}
    >>> caller = {"A after bet": "call", "K after bet": "call", "Q after bet": "fold"}
    >>> pipe(AKQ(), game_tree, expected_payoff(bluffer, caller))
    Fraction(-1, 6)
    """
    return mean_payoff(extensive_form(tree).root, read_model(first), read_model(second))


@stage
def best_response(tree: Tree[Node[Any]], side: Turn, rival: Model) -> Strategy:
    """The pure strategy that does best for `side` against `rival`. It sees only its own views.

    >>> from games.poker import AKQ
    >>> from lazytree import game_tree, pipe
    >>> honest = {"A": "bet", "K": "check", "Q": "check"}
    >>> pipe(AKQ(), game_tree, best_response(MIN, honest))["K after bet"]
    {'fold': 1}
    """
    if side not in (MAX, MIN):
        raise PipelineError("best_response takes the side that responds first: MAX or MIN")
    form = whole_game(tree)
    best, _ = _response(form, side, read_model(rival))
    return Strategy({each.name: each.moves[best(each)] for each in form.sets_of(side)})


@stage
def exploitability(tree: Tree[Node[Any]], first: Model, second: Model) -> Any:
    """The mean of what the two best responses gain. It is 0 exactly at an equilibrium.

    >>> from games.poker import Kuhn
    >>> from lazytree import game_tree, pipe
    >>> pipe(Kuhn(), game_tree, exploitability(None, None))
    Fraction(11, 24)
    """
    form = whole_game(tree)
    _, most = _response(form, MAX, read_model(second))
    _, least = _response(form, MIN, read_model(first))
    return (most - least) * Fraction(1, 2)


@stage
def information_sets(tree: Tree[Node[Any]]) -> list[InformationSet]:
    """Every view at which a player chooses, with its `turn`, its `name` and its `moves`.

    >>> from games.poker import AKQ
    >>> from lazytree import game_tree, pipe
    >>> pipe(AKQ(), game_tree, information_sets())[1]
    InformationSet(turn=MIN, name='K after bet', moves=('fold', 'call'))
    """
    return extensive_form(tree).sets


def mean_payoff(fork: Any, first: Strategy | None, second: Strategy | None) -> Any:
    if not isinstance(fork, Fork):
        return fork
    mover = first if fork.at and fork.at.turn is MAX else second
    return sum(share * mean_payoff(child, first, second) for share, child in branches(fork, mover))


def _response(
    form: ExtensiveForm, side: Turn, rival: Strategy | None
) -> tuple[Callable[[InformationSet], int], Any]:
    """The number of the best move at each information set, and MAX's payoff by those moves."""
    ways = groupby(attrgetter("fork.at"), arrivals(form.root, side, rival))
    choose = max if side is MAX else min

    @cache
    def best(at: InformationSet) -> int:
        """One move must serve every position of the set, so each counts by its reach."""

        def worth(move: int) -> Any:
            return sum(reach * value(fork.children[move]) for fork, reach in ways.get(at, ()))

        return choose(range(len(at.moves)), key=worth)

    def value(fork: Any) -> Any:
        if not isinstance(fork, Fork):
            return fork
        if fork.at and fork.at.turn is side:
            return value(fork.children[best(fork.at)])
        return sum(share * value(child) for share, child in branches(fork, rival))

    for at in reversed(form.sets_of(side)):  # the last choices first, to keep the stack short
        best(at)
    return best, value(form.root)
