"""From a strategy to a player, and from a player back to its strategies."""

from __future__ import annotations

from collections import Counter
from fractions import Fraction
from random import Random
from typing import Any

from lazytree.arena.players import Player, Seat, checked_by, player, require_player
from lazytree.arena.playing import advance
from lazytree.errors import PipelineError, require_count
from lazytree.game import MAX, MIN, State, Turn
from lazytree.hidden.extensive import extensive_form, view_of
from lazytree.hidden.strategies import Model, Pair, Strategy, odds_by, read_model
from lazytree.node import Node
from lazytree.steps import stage
from lazytree.tree import Tree


def _check_following(*strategies: Model) -> None:
    if len(list(map(read_model, strategies))) not in (1, 2):
        raise PipelineError("following takes one strategy, or MAX's and MIN's")


@checked_by(_check_following)
@player
def following(state: State, seat: Seat, *strategies: Model) -> Any:
    """Draw each move from the one strategy that is given, or from MAX's or MIN's of two.

    >>> from games.poker import AKQ
    >>> Seat(Random(0)).ask(following({"A": "bet"}), AKQ.parse("A K"))
    'bet'
    """
    strategy = read_model(strategies[0 if state.turn is MAX else -1])
    moves = list(state.moves())
    return seat.random.choices(moves, odds_by(strategy, view_of(state, seat.moves), moves))[0]


@stage
def strategies_of(tree: Tree[Node[Any]], player: Player, asks: int = 1, *, seed: int = 0) -> Pair:
    """How a player plays a small game on each side, from asking it `asks` times at every view.

    >>> from games.poker import AKQ
    >>> from lazytree import game_tree, pipe
    >>> pipe(AKQ(), game_tree, strategies_of(lambda state: state.moves()[-1])).first["Q"]
    {'bet': Fraction(1, 1)}
    """
    require_player(player)
    require_count("asks", asks, least=1)
    form, random = extensive_form(tree), Random(seed)

    def answers(state: State, so_far: tuple[str, ...]) -> dict[Any, Fraction]:
        seat = Seat(random, moves=so_far)
        with seat.locker:
            moves = Counter(advance(state, player, seat).move for _ in range(asks))
        return {move: Fraction(times, asks) for move, times in moves.items()}

    def strategy(side: Turn) -> Strategy:
        return Strategy({at.name: answers(*at.example) for at in form.sets_of(side)})

    return Pair(strategy(MAX), strategy(MIN))
