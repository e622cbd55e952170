"""A belief: a probability distribution over states, which Bayes' rule updates."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from math import inf
from numbers import Real
from random import Random
from typing import Any, TypeVar

from attrs import frozen
from more_itertools import ilen

from lazytree.errors import LazytreeError, TooLargeError
from lazytree.game import CHANCE, MAX, MIN, GameTree, S, State, Turn, awaits_a_player
from lazytree.hidden.extensive import MAX_PLIES, reachable, whole_game
from lazytree.hidden.strategies import Model, Number, odds_by, read_model
from lazytree.node import Node
from lazytree.parts import as_written
from lazytree.protocols import hides_information
from lazytree.states.notation import require_distinct_names
from lazytree.states.outcomes import chance_of, odds_at
from lazytree.states.secrecy import view_name
from lazytree.steps import stage
from lazytree.wording import one_line, plural

MAX_STATES = 50_000

T = TypeVar("T")
U = TypeVar("U")


class Belief(Mapping[T, Number]):
    """How likely each state is. It is made from weights, or from equally likely states.

    Whole numbers and fractions give exact answers.

    >>> die = Belief(range(1, 7))
    >>> die.given(lambda face: face > 3).chance(lambda face: face % 2 == 0)
    Fraction(2, 3)
    """

    __slots__ = ("_odds",)

    def __init__(self, weights: Mapping[T, Number] | Iterable[T]) -> None:
        weights = weights if isinstance(weights, Mapping) else Counter(weights)
        weights = {state: _amount("weight", state, weight) for state, weight in weights.items()}
        if not (total := sum(weights.values(), Fraction(0))):
            raise LazytreeError("a belief needs a state with a weight above 0")
        self._odds = {state: weight / total for state, weight in weights.items() if weight}

    @staticmethod
    def dealt(state: S) -> Belief[S]:
        """Every way that chance can go on from `state`, until a player is to move."""
        return Belief([state]).after_chance()

    def given(self, likelihood: Callable[[T], object], evidence: str | None = None) -> Belief[T]:
        """Bayes' rule: weight each state by the evidence's `likelihood`, which may be a bool."""
        weights = {
            state: prior * _amount("likelihood", state, likelihood(state))
            for state, prior in self.items()
        }
        if not any(weights.values()):
            raise LazytreeError(
                f"no state explains the evidence {evidence or as_written(likelihood)}: the belief "
                f"holds {plural(len(self), 'state')}, such as {one_line(repr(next(iter(self))))}"
            )
        return Belief(weights)

    def seeing(self: Belief[S], view: object) -> Belief[S]:
        """The belief, given that the player to move has this view."""

        def shows_it(state: S) -> bool:
            return awaits_a_player(state) and view_name(_view(state)) == view_name(view)

        return self.given(shows_it, f'of the view "{view_name(view)}"')

    def after(self: Belief[S], move: object, model: Model = None) -> Belief[S]:
        """The belief after `move` is seen to be made, by chance or by a player like `model`.

        >>> from games.poker import AKQ
        >>> holding_a_king = Belief.dealt(AKQ()).given(lambda deal: deal.cards[1] == "K")
        >>> bluffer = {"A": "bet", "Q": {"bet": Fraction(1, 3), "check": Fraction(2, 3)}}
        >>> holding_a_king.after("bet", bluffer).map(lambda deal: deal.cards[0])
        Belief({'Q': 1/4, 'A': 3/4})
        """
        strategy = read_model(model)

        def likelihood(state: S) -> object:
            if str(move) not in (legal := _by_name(state)):
                return 0
            if state.turn is CHANCE:
                return chance_of(Node(state), legal[str(move)])
            return odds_by(strategy, _view(state), list(legal))[list(legal).index(str(move))]

        explaining = self.given(likelihood, f'of the move "{move}"')
        return explaining.map(lambda state: state.play(_by_name(state)[str(move)]))

    def after_chance(self: Belief[S]) -> Belief[S]:
        """Let chance move unseen, until a player is to move in every state."""
        belief = self
        for _ in range(MAX_PLIES):
            if not (ways := sum(ilen(state.moves()) for state in belief if state.turn is CHANCE)):
                return belief
            if ways > MAX_STATES:
                raise TooLargeError(f"the belief would pass the limit of {MAX_STATES:,} states")
            belief = _summed(
                (following, prior * share)
                for state, prior in belief.items()
                for following, share in _by_chance(state)
            )
        raise TooLargeError(f"chance goes on for more than {MAX_PLIES} plies")

    def chance(self, test: Callable[[T], object]) -> Any:
        """The probability that the true state passes `test`."""
        return sum((share for state, share in self.items() if test(state)), Fraction(0))

    def map(self, function: Callable[[T], U]) -> Belief[U]:
        """The belief about `function(state)`."""
        return _summed((function(state), share) for state, share in self.items())

    def sample(self, random: Random, draws: int) -> list[T]:
        return random.choices(list(self), list(self.values()), k=draws)

    def __getitem__(self, state: T) -> Any:
        return self._odds[state]

    def __iter__(self) -> Iterator[T]:
        return iter(self._odds)

    def __len__(self) -> int:
        return len(self._odds)

    def __hash__(self) -> int:
        return hash(frozenset(self.items()))

    def __repr__(self) -> str:
        return f"Belief({{{', '.join(f'{state!r}: {share}' for state, share in self.items())}}})"


def _amount(role: str, state: object, number: Any) -> Any:
    if not isinstance(number, Real) and number in (None, False, True):  # such as numpy's bool
        return bool(number)
    if not isinstance(number, Real) or not 0 <= float(number) < inf:
        raise LazytreeError(
            f"the {role} of {one_line(repr(state))} is {number!r}, not a number, 0 or more"
        )
    return number


def _summed(weighted: Iterable[tuple[T, Number]]) -> Belief[T]:
    weights: dict[T, Number] = defaultdict(int)
    for state, weight in weighted:
        weights[state] += weight
    return Belief(weights)


def _by_chance(state: S) -> list[tuple[S, Number]]:
    odds = odds_at(Node(state)) if state.turn is CHANCE else {}
    return [(state.play(move), share) for move, share in odds.items()] or [(state, 1)]


def _by_name(state: State) -> dict[str, object]:
    require_distinct_names(state, moves := list(state.moves()))
    return {str(move): move for move in moves}


def _view(state: Any) -> object:
    return state.view() if hides_information(state) else state


@stage
def beliefs(tree: GameTree, first: Model = None, second: Model = None) -> _BeliefTable:
    """A function from a state to its mover's belief, if MAX plays `first` and MIN `second`.

    >>> from games.poker import AKQ
    >>> from lazytree import game_tree, pipe
    >>> believe = pipe(AKQ(), game_tree, beliefs({"A": "bet", "K": "check", "Q": "check"}))
    >>> believe(AKQ.parse("Q K bet")).map(lambda deal: deal.cards[0])
    Belief({'A': 1})
    """
    root = whole_game(tree).root
    sets = reachable(root, MAX, read_model(second)) | reachable(root, MIN, read_model(first))
    table = {
        (infoset.turn, infoset.name): _summed((node.state, reach) for node, reach in nodes)
        for infoset, nodes in sets.items()
    }
    return _BeliefTable(table, f"beliefs({first!r}, {second!r}) from {tree.value.state!r}")


@frozen(repr=False, eq=False)
class _BeliefTable:
    """The belief for each view. It reads only a state's `turn` and `view()`."""

    _table: Mapping[tuple[Turn, str], Belief[State]]
    _origin: str

    def __call__(self, state: Any) -> Belief[State]:
        if not hides_information(state):
            return Belief([state])
        view = view_name(state.view())
        if (state.turn, view) not in self._table:
            raise LazytreeError(
                f'no state explains the view "{view}" of {state.turn}: '
                "the game or the model of the rival rules it out"
            )
        return self._table[state.turn, view]

    def __deepcopy__(self, memo: object) -> _BeliefTable:
        return self

    def __repr__(self) -> str:
        return self._origin
