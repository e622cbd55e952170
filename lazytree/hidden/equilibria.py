"""Best responses and exploitability, and equilibria by counterfactual regret minimisation."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache
from itertools import count
from operator import mul

from attrs import define

from lazytree.errors import PipelineError
from lazytree.game import MAX, MIN, GameTree, Turn
from lazytree.hidden.extensive import (
    ExtensiveForm,
    InformationSet,
    InnerNode,
    branches,
    extensive_form,
    reachable,
    whole_game,
)
from lazytree.hidden.strategies import Model, Number, Pair, Strategy, normalised, read_model
from lazytree.steps import stage


@stage
def expected_payoff(tree: GameTree, first: Model, second: Model) -> Number:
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
def best_response(tree: GameTree, side: Turn, rival: Model) -> Strategy:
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
def exploitability(tree: GameTree, first: Model, second: Model) -> Number:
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
def information_sets(tree: GameTree) -> list[InformationSet]:
    """Every view at which a player chooses, with its `turn`, its `name` and its `moves`.

    >>> from games.poker import AKQ
    >>> from lazytree import game_tree, pipe
    >>> pipe(AKQ(), game_tree, information_sets())[1]
    InformationSet(turn=MIN, name='K after bet', moves=('fold', 'call'))
    """
    return extensive_form(tree).sets


def mean_payoff(node: InnerNode | float, first: Strategy | None, second: Strategy | None) -> Number:
    if not isinstance(node, InnerNode):
        return node
    mover = first if node.infoset and node.infoset.turn is MAX else second
    return sum(share * mean_payoff(child, first, second) for share, child in branches(node, mover))


def _response(
    form: ExtensiveForm, side: Turn, rival: Strategy | None
) -> tuple[Callable[[InformationSet], int], Number]:
    """The index of the best move at each information set, and MAX's payoff with those moves."""
    nodes, choose = reachable(form.root, side, rival), max if side is MAX else min

    @cache
    def best(infoset: InformationSet) -> int:
        """One move must serve every node of the set, so each node counts by its reach."""

        def worth(move: int) -> Number:
            return sum(reach * value(node.children[move]) for node, reach in nodes.get(infoset, ()))

        return choose(range(len(infoset.moves)), key=worth)

    def value(node: InnerNode | float) -> Number:
        if not isinstance(node, InnerNode):
            return node
        if node.infoset and node.infoset.turn is side:
            return value(node.children[best(node.infoset)])
        return sum(share * value(child) for share, child in branches(node, rival))

    for infoset in reversed(form.sets_of(side)):  # the last choices first, to keep the stack short
        best(infoset)
    return best, value(form.root)


# Counterfactual regret minimisation


@stage
def cfr(tree: GameTree) -> Iterator[Pair]:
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
def cfr_plus(tree: GameTree) -> Iterator[Pair]:
    """Like `cfr`, but much faster: no regret falls below 0, and later iterations weigh more.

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
class _Regrets:
    """For each move of an information set: its regret, its probability, and that summed so far."""

    regrets: list[float]
    strategy: list[float]
    strategy_sum: list[float]


_RegretTable = dict[InformationSet, _Regrets]


def _averages(form: ExtensiveForm, plus: bool) -> Iterator[Pair]:
    table = {infoset: _no_regrets(len(infoset.moves)) for infoset in form.sets}
    own = {side: {each: table[each] for each in form.sets_of(side)} for side in (MAX, MIN)}
    for iteration in count(1):
        for side in MAX, MIN:
            _add_regrets(form.root, side, table)
            _add_strategy(own[side], weight=iteration if plus else 1)
            _match_regrets(own[side], plus)
        yield Pair(_average(own[MAX]), _average(own[MIN]))


def _no_regrets(moves: int) -> _Regrets:
    return _Regrets([0.0] * moves, strategy=[1 / moves] * moves, strategy_sum=[0.0] * moves)


def _add_regrets(root: InnerNode | float, side: Turn, table: _RegretTable) -> None:
    """Add what each move of `side` would have gained, weighted by its counterfactual reach."""
    sign = side.sign

    def value(node: InnerNode | float, reach: float) -> float:
        if type(node) is not InnerNode:
            return node
        infoset, children, odds, _ = node
        if infoset and infoset.turn is side:
            row, values = table[infoset], [value(child, reach) for child in children]
            mean: float = sum(map(mul, row.strategy, values))
            for move, each in enumerate(values):
                row.regrets[move] += sign * reach * (each - mean)
            return mean
        mean = 0.0
        for move, share in enumerate(table[infoset].strategy if infoset else odds):
            if share:
                mean += share * value(children[move], reach * share)
        return mean

    value(root, 1.0)


def _add_strategy(table: _RegretTable, weight: float) -> None:
    """Add the current strategy to its sum, weighted by how often the player's moves lead there."""
    for infoset, row in table.items():
        reach = weight
        for before, chosen in infoset.earlier:
            reach *= table[before].strategy[before.moves.index(chosen)]
        for move, share in enumerate(row.strategy):
            row.strategy_sum[move] += reach * share


def _match_regrets(table: _RegretTable, plus: bool) -> None:
    """Regret matching: play each move in proportion to its positive regret."""
    for row in table.values():
        positive = [regret if regret > 0 else 0.0 for regret in row.regrets]
        row.strategy = normalised(positive)
        if plus:
            row.regrets = positive


def _average(table: _RegretTable) -> Strategy:
    return Strategy.trusted(
        {
            infoset.name: dict(zip(infoset.moves, normalised(row.strategy_sum), strict=True))
            for infoset, row in table.items()
        }
    )
