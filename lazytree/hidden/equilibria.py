"""Best responses and exploitability, and equilibria by counterfactual regret minimisation."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from itertools import count
from operator import attrgetter, mul
from typing import Any

from attrs import define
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
from lazytree.hidden.strategies import Model, Pair, Strategy, in_proportion, read_model
from lazytree.node import Node
from lazytree.steps import stage
from lazytree.tree import Tree

# --- What a pair of strategies is worth, and how much a rival could take from each.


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


# --- Counterfactual regret minimisation: play oneself, and lean towards the moves that were missed.


@stage
def cfr(tree: Tree[Node[Any]]) -> Iterator[Pair]:
    """The average strategies after each iteration, without end. They tend to an equilibrium.

    >>> from more_itertools import nth
    >>> from games.poker import AKQ
    >>> from lazytree import game_tree, pipe
    >>> pair = nth(pipe(AKQ(), game_tree, cfr()), 2000)
    >>> round(pair.first["Q"]["bet"], 2)
    0.33
    """
    return _averages(whole_game(tree, float), plus=False)


@stage
def cfr_plus(tree: Tree[Node[Any]]) -> Iterator[Pair]:
    """Like `cfr`, and much sooner: no regret falls below 0, and later iterations weigh more.

    >>> from more_itertools import nth
    >>> from games.poker import Kuhn
    >>> from lazytree import game_tree
    >>> from lazytree.hidden import exploitability
    >>> tree = game_tree(Kuhn())
    >>> exploitability(*nth(cfr_plus()(tree), 200))(tree) < 0.001
    True
    """
    return _averages(whole_game(tree, float), plus=True)


@define
class Ledger:
    """For each move of an information set: its regret, its share now, and all its play so far."""

    regrets: list[float]
    current: list[float]
    played: list[float]


Ledgers = dict[InformationSet, Ledger]


def _averages(form: ExtensiveForm, plus: bool) -> Iterator[Pair]:
    ledgers = {at: _blank_ledger(len(at.moves)) for at in form.sets}
    own = {side: {at: ledgers[at] for at in form.sets_of(side)} for side in (MAX, MIN)}
    for iteration in count(1):
        for side in MAX, MIN:
            _add_regrets(form.root, side, ledgers)
            _add_play(own[side], weight=iteration if plus else 1)
            _match_regrets(own[side], forgive=plus)
        yield Pair(_average(own[MAX]), _average(own[MIN]))


def _add_regrets(root: Any, side: Turn, ledgers: Ledgers) -> None:
    """Add what each move would have gained, weighed by how often the others let it be tried."""
    sign = side.sign

    def value(fork: Any, reach: float) -> float:
        if type(fork) is float:
            return fork
        at, children, odds, _ = fork
        if at and at.turn is side:
            ledger, values = ledgers[at], [value(child, reach) for child in children]
            mean: float = sum(map(mul, ledger.current, values))
            for move, each in enumerate(values):
                ledger.regrets[move] += sign * reach * (each - mean)
            return mean
        mean = 0.0
        for move, share in enumerate(ledgers[at].current if at else odds):
            if share:
                mean += share * value(children[move], reach * share)
        return mean

    value(root, 1.0)


def _add_play(ledgers: Ledgers, weight: float) -> None:
    """Count the current strategy at each set as often as the player's own moves lead there."""
    for at, ledger in ledgers.items():
        reach = weight
        for before, chosen in at.earlier:
            reach *= ledgers[before].current[before.moves.index(chosen)]
        for move, share in enumerate(ledger.current):
            ledger.played[move] += reach * share


def _match_regrets(ledgers: Ledgers, forgive: bool) -> None:
    for ledger in ledgers.values():
        positive = [regret if regret > 0 else 0.0 for regret in ledger.regrets]
        ledger.current = in_proportion(positive)
        if forgive:
            ledger.regrets = positive


def _average(ledgers: Ledgers) -> Strategy:
    mixes = ((at, in_proportion(ledger.played)) for at, ledger in ledgers.items())
    return Strategy.trusted({at.name: dict(zip(at.moves, mix, strict=True)) for at, mix in mixes})


def _blank_ledger(moves: int) -> Ledger:
    return Ledger(regrets=[0.0] * moves, current=[1 / moves] * moves, played=[0.0] * moves)
