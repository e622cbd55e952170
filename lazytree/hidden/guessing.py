"""Determinisation: guess the hidden state, and search each guess as if everybody could see it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from typing import Any

from attrs import frozen

from lazytree.arena.players import Player, Seat, checked_by, player, require_player
from lazytree.errors import SetupError, require_count
from lazytree.game import MAX, State
from lazytree.hidden.belief import Belief
from lazytree.parts import as_written, require_function
from lazytree.search.result import Result

SAMPLES = 20

Believe = Callable[[Any], Belief[Any]]
"""From what a player is shown to its belief about the state."""


def _check_sampling(believe: Believe, search: Player, samples: int = SAMPLES) -> None:
    require_function(believe, "a source of beliefs", "give pipe(start, game_tree, beliefs())")
    require_player(search)
    require_count("samples", samples, least=1)


@checked_by(_check_sampling)
@player
def sampling(
    state: State, seat: Seat, believe: Believe, search: Player, samples: int = SAMPLES
) -> Any:
    """Draw states from the belief, `search` each after each move, and make the best on average.

    It never bluffs, and it supposes that it will know later what it does not know now.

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
    """It has every member of its `position` but `view`, so the game's evaluators can read it."""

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
