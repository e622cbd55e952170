"""Players of games that hide information: by a strategy, or by determinisation."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from random import Random
from typing import Any

from attrs import frozen

from lazytree.arena.players import Player, Seat, checked_by, player, require_player
from lazytree.arena.playing import advance
from lazytree.errors import PipelineError, SetupError, require_count
from lazytree.game import MAX, MIN, GameTree, S, State, Turn
from lazytree.hidden.beliefs import Belief
from lazytree.hidden.extensive import extensive_form, view_of
from lazytree.hidden.strategies import Model, Pair, Strategy, odds_by, read_model
from lazytree.parts import as_written, require_function
from lazytree.search.result import Result
from lazytree.steps import stage


def _check_following(*strategies: Model) -> None:
    if len(list(map(read_model, strategies))) not in (1, 2):
        raise PipelineError("following takes one strategy, or MAX's and MIN's")


@checked_by(_check_following)
@player
def following(state: State, seat: Seat, *strategies: Model) -> object:
    """A player that draws its moves from one strategy, or from two: MAX's and MIN's.

    >>> from games.poker import AKQ
    >>> Seat(Random(0)).ask(following({"A": "bet"}), AKQ.parse("A K"))
    'bet'
    """
    strategy = read_model(strategies[0 if state.turn is MAX else -1])
    moves = list(state.moves())
    return seat.random.choices(moves, odds_by(strategy, view_of(state, seat.moves), moves))[0]


@stage
def strategies_of(tree: GameTree, player: Player, asks: int = 1, *, seed: int = 0) -> Pair:
    """A player's strategies in a small game, found by asking it `asks` times at every view.

    >>> from games.poker import AKQ
    >>> from lazytree import game_tree, pipe
    >>> pipe(AKQ(), game_tree, strategies_of(lambda state: state.moves()[-1])).first["Q"]
    {'bet': Fraction(1, 1)}
    """
    require_player(player)
    require_count("asks", asks, least=1)
    form, random = extensive_form(tree), Random(seed)

    def answers(state: State, so_far: tuple[str, ...]) -> dict[object, Fraction]:
        seat = Seat(random, moves=so_far)
        with seat.locker:
            moves = Counter(advance(state, player, seat).move for _ in range(asks))
        return {move: Fraction(times, asks) for move, times in moves.items()}

    def strategy(side: Turn) -> Strategy:
        return Strategy({each.name: answers(*each.example) for each in form.sets_of(side)})

    return Pair(strategy(MAX), strategy(MIN))


# Determinisation: guess the hidden state, and search each guess as if everybody could see it

SAMPLES = 20

Believe = Callable[[S], Belief[S]]
"""A function from what a player is shown to its belief about the true state."""


def _check_sampling(believe: Believe[S], search: Player, samples: int = SAMPLES) -> None:
    require_function(believe, "a source of beliefs", "give pipe(start, game_tree, beliefs())")
    require_player(search)
    require_count("samples", samples, least=1)


@checked_by(_check_sampling)
@player
def sampling(
    state: S, seat: Seat, believe: Believe[S], search: Player, samples: int = SAMPLES
) -> object:
    """Draw states from the belief, and make the move that `search` rates best on average.

    It never bluffs, and it wrongly assumes that it will see the whole state after this move.

    >>> from random import Random
    >>> from games.poker import Kuhn
    >>> from lazytree import game_tree, pipe, tuned
    >>> from lazytree.hidden import beliefs
    >>> guesser = sampling(pipe(Kuhn(), game_tree, beliefs()), tuned())
    >>> Seat(Random(0)).ask(guesser, Kuhn.parse("K A bet"))
    'call'
    """
    guesses = Counter(believe(state).sample(seat.random, samples))

    def total(move: object) -> float:
        return sum(n * _worth(guess.play(move), search, seat) for guess, n in guesses.items())

    return (max if state.turn is MAX else min)(state.moves(), key=total)


def face_up(state: State) -> Any:
    """The same position with nothing hidden, so that any search will take it.

    >>> from games.poker import AKQ
    >>> from lazytree import expectimax, game_tree, pipe
    >>> pipe(AKQ.parse("Q K"), face_up, game_tree, expectimax()).move
    'check'
    """
    return FaceUp(state)


@frozen
class FaceUp:
    """A state with every member of its `position` except `view`, so evaluators can read it."""

    position: Any

    def play(self, move: object) -> FaceUp:
        return FaceUp(self.position.play(move))

    def __getattr__(self, name: str) -> Any:
        if name in ("view", "position") or name.startswith("__"):
            raise AttributeError(name)
        return getattr(self.position, name)

    def __str__(self) -> str:
        return str(self.position)


def _worth(guess: State, search: Player, seat: Seat) -> float:
    if (outcome := guess.outcome()) is not None:
        return outcome
    if not isinstance(result := seat.ask(search, face_up(guess)), Result):
        raise SetupError(f"sampling needs a value, but {as_written(search)} gives no Result")
    return result.value
