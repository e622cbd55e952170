"""Counterfactual regret minimisation: play oneself, and lean towards the moves that were missed."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count
from operator import mul
from typing import Any

from attrs import define

from lazytree.game import MAX, MIN, Turn
from lazytree.hidden.extensive import ExtensiveForm, InformationSet, whole_game
from lazytree.hidden.strategies import Pair, Strategy, in_proportion
from lazytree.node import Node
from lazytree.steps import stage
from lazytree.tree import Tree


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
