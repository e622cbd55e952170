"""Playouts: games that are played to the end at random, whose outcomes serve as estimates."""

from collections.abc import Callable
from math import floor
from random import Random
from statistics import fmean
from typing import Any

from attrs import frozen

from lazytree.errors import require_count
from lazytree.game import CHANCE, State
from lazytree.node import Node
from lazytree.parts import Part, deferred, require_function
from lazytree.search.scoring import score, zero
from lazytree.states.naming import position_name
from lazytree.states.outcomes import MAX_PLIES, odds_at
from lazytree.watching import observers, overrides_on_board

Policy = Callable[[Any, Random], Any]
"""`policy(state, random)` is the move that a player makes in a playout."""


def playout(state: State, random: Random, policy: Policy | None = None, first: int = 0) -> float:
    """The outcome of one game from `state`, with moves chosen by `policy` or else at random.

    An endless game counts as a draw. Only the boards on the game's path are built. Observers are
    told of each, and `first` is the ply of `state`.

    >>> from games.nim import Board
    >>> playout(Board((1, 1, 1)), Random(0))
    1
    """
    uniform = random.random  # `choice` takes three times as long
    listeners = [each.on_board for each in observers() if overrides_on_board(each)]
    for ply in range(first, first + MAX_PLIES):
        if not (moves := [*state.moves()]):
            return score(Node(state, ply=ply))[1]
        if state.turn is CHANCE:
            (move,) = random.choices(moves, list(odds_at(Node(state, ply=ply)).values()))
        else:
            move = policy(state, random) if policy else moves[floor(uniform() * len(moves))]
        state = state.play(move)
        for built in listeners:
            built(Node(state, move, ply + 1))
    return zero(state)


@frozen(repr=False)
class _Playouts(Part):
    """The settings of `playouts`, waiting for a state to evaluate."""

    __call__ = Part.apply

    def __attrs_post_init__(self) -> None:
        require_count("games", self.setting("games"), least=1)
        require_policy(self.setting("policy"))


def _as_evaluator(function: Callable[..., float]) -> Callable[..., _Playouts]:
    return deferred(function, _Playouts)


@_as_evaluator
def playouts(state: State, games: int = 1, *, policy: Policy | None = None, seed: int = 0) -> float:
    """An evaluator that averages some playouts. A position always gets the same playouts.

    >>> from games.tictactoe import Board
    >>> from lazytree import alphabeta, game_tree, pipe, prune
    >>> pipe(Board(), game_tree, prune(1), alphabeta(playouts(300))).move
    4
    """
    random = Random(f"{seed} {position_name(state)}")
    return fmean(playout(state, random, policy) for _ in range(games))


def require_policy(policy: object) -> None:
    if policy is not None:
        require_function(policy, "a policy", "give a function of a state and a Random")
