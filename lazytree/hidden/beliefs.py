"""A belief: an immutable distribution over states, which Bayes' rule carries forward."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from fractions import Fraction
from math import inf
from numbers import Real
from operator import attrgetter
from random import Random
from typing import Any, TypeVar

from attrs import frozen
from more_itertools import ilen
from toolz import groupby

from lazytree.errors import LazytreeError, TooLargeError
from lazytree.game import CHANCE, MAX, MIN, Turn, awaits_a_player
from lazytree.hidden.extensive import MOST_PLIES, arrivals, whole_game
from lazytree.hidden.strategies import Model, odds_by, read_model
from lazytree.node import Node
from lazytree.parts import as_written
from lazytree.protocols import hides_information
from lazytree.states.notation import require_distinct_names
from lazytree.states.outcomes import odds_at
from lazytree.states.secrecy import view_name
from lazytree.steps import stage
from lazytree.tree import Tree
from lazytree.wording import one_line, plural

MOST_STATES = 50_000

T = TypeVar("T")
U = TypeVar("U")


class Belief(Mapping[T, Any]):
    """How likely each state is. It is made from weights, or from states that are all alike.

    Whole numbers and fractions give exact answers.

    >>> die = Belief(range(1, 7))
    >>> die.given(lambda face: face > 3).chance(lambda face: face % 2 == 0)
    Fraction(2, 3)
    """

    __slots__ = ("_odds",)

    def __init__(self, weights: Mapping[T, Any] | Iterable[T]) -> None:
        weights = weights if isinstance(weights, Mapping) else Counter(weights)
        weights = {state: _amount("weight", state, weight) for state, weight in weights.items()}
        if not (total := sum(weights.values(), Fraction(0))):
            raise LazytreeError("a belief needs a state with a weight above 0")
        self._odds = {state: weight / total for state, weight in weights.items() if weight}

    @staticmethod
    def dealt(state: Any) -> Belief[Any]:
        """Every way that chance can go on from `state`, until a player is to move."""
        return Belief([state]).after_chance()

    def given(self, likelihood: Callable[[T], Any], evidence: str | None = None) -> Belief[T]:
        """Bayes' rule: weigh each state by how likely it makes the evidence. A test will do."""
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

    def seeing(self: Belief[Any], view: object) -> Belief[Any]:
        """Given that the player to move has this view."""

        def shows_it(state: Any) -> bool:
            return awaits_a_player(state) and view_name(_view(state)) == view_name(view)

        return self.given(shows_it, f'of the view "{view_name(view)}"')

    def after(self: Belief[Any], move: object, model: Model = None) -> Belief[Any]:
        """Given that `move` is made, by chance or by a player like `model`; and then play it.

        >>> from games.poker import AKQ
        >>> holding_a_king = Belief.dealt(AKQ()).given(lambda deal: deal.cards[1] == "K")
        >>> bluffer = {"A": "bet", "Q": {"bet": Fraction(1, 3), "check": Fraction(2, 3)}}
        >>> holding_a_king.after("bet", bluffer).map(lambda deal: deal.cards[0])
        Belief({'Q': 1/4, 'A': 3/4})
        """
        strategy = read_model(model)

        def likelihood(state: Any) -> Any:
            if str(move) not in (legal := _by_name(state)):
                return 0
            if state.turn is CHANCE:
                return state.probability(legal[str(move)])
            return odds_by(strategy, _view(state), list(legal))[list(legal).index(str(move))]

        explaining = self.given(likelihood, f'of the move "{move}"')
        return explaining.map(lambda state: state.play(_by_name(state)[str(move)]))

    def after_chance(self: Belief[Any]) -> Belief[Any]:
        """Let chance move unseen, until a player is to move in every state."""
        belief = self
        for _ in range(MOST_PLIES):
            if not (ways := sum(ilen(state.moves()) for state in belief if state.turn is CHANCE)):
                return belief
            if ways > MOST_STATES:
                raise TooLargeError(f"the belief would pass the limit of {MOST_STATES:,} states")
            belief = summed(
                (following, prior * share)
                for state, prior in belief.items()
                for following, share in _by_chance(state)
            )
        raise TooLargeError(f"chance goes on for more than {MOST_PLIES} plies")

    def chance(self, test: Callable[[T], object]) -> Any:
        """The probability that the true state passes `test`."""
        return sum((share for state, share in self.items() if test(state)), Fraction(0))

    def map(self, function: Callable[[T], U]) -> Belief[U]:
        """The belief about `function(state)`."""
        return summed((function(state), share) for state, share in self.items())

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
    if not isinstance(number, Real) and number in (None, False, True):  # what other tests give
        return bool(number)
    if not isinstance(number, Real) or not 0 <= float(number) < inf:
        raise LazytreeError(
            f"the {role} of {one_line(repr(state))} is {number!r}, not a number, 0 or more"
        )
    return number


def summed(weighed: Iterable[tuple[T, Any]]) -> Belief[T]:
    weights: dict[T, Any] = defaultdict(int)
    for state, weight in weighed:
        weights[state] += weight
    return Belief(weights)


def _by_chance(state: Any) -> list[tuple[Any, Any]]:
    odds = odds_at(Node(state)) if state.turn is CHANCE else {}
    return [(state.play(move), share) for move, share in odds.items()] or [(state, 1)]


def _by_name(state: Any) -> dict[str, Any]:
    require_distinct_names(state, moves := list(state.moves()))
    return {str(move): move for move in moves}


def _view(state: Any) -> Any:
    return state.view() if hides_information(state) else state


# --- Every belief of a small game at once, from its tree and a model of each player.


@stage
def beliefs(tree: Tree[Node[Any]], first: Model = None, second: Model = None) -> BeliefTable:
    """For every view, its player's belief, if MAX is taken to play `first` and MIN `second`.

    >>> from games.poker import AKQ
    >>> from lazytree import game_tree, pipe
    >>> believe = pipe(AKQ(), game_tree, beliefs({"A": "bet", "K": "check", "Q": "check"}))
    >>> believe(AKQ.parse("Q K bet")).map(lambda deal: deal.cards[0])
    Belief({'A': 1})
    """
    root = whole_game(tree).root
    ways = [*arrivals(root, MAX, read_model(second)), *arrivals(root, MIN, read_model(first))]
    table = {
        (at.turn, at.name): summed((fork.state, reach) for fork, reach in alike)
        for at, alike in groupby(attrgetter("fork.at"), ways).items()
    }
    return BeliefTable(table, f"beliefs({first!r}, {second!r}) from {tree.value.state!r}")


@frozen(repr=False, eq=False)
class BeliefTable:
    """A function from a state to the belief of its player. It reads only `turn` and `view()`."""

    _table: Mapping[tuple[Turn, str], Belief[Any]]
    _origin: str

    def __call__(self, state: Any) -> Belief[Any]:
        if not hides_information(state):
            return Belief([state])
        view = view_name(state.view())
        if (state.turn, view) not in self._table:
            raise LazytreeError(
                f'no state explains the view "{view}" of {state.turn}: '
                "the game or the model of the rival rules it out"
            )
        return self._table[state.turn, view]

    def __deepcopy__(self, memo: object) -> BeliefTable:
        return self

    def __repr__(self) -> str:
        return self._origin
