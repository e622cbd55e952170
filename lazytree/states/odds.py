"""The odds at a chance node."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice
from math import isclose
from numbers import Real
from random import Random
from typing import Any, NamedTuple

from lazytree.errors import LazytreeError
from lazytree.game import CHANCE
from lazytree.node import Node
from lazytree.states.naming import place

MAX_PLIES = 2000
"""A game that is played for this long counts as a draw."""

MOST_MOVES = 1000


class Drawn(NamedTuple):
    """A move of chance in a sample, and its `share` of the draws. It prints as the move."""

    move: Any
    share: Fraction

    def __str__(self) -> str:
        return str(self.move)


def chance_of(node: Node[Any], move: Any) -> Any:
    """The weight of the child that `move` leads to."""
    return move.share if isinstance(move, Drawn) else node.state.probability(move)


def odds_at(node: Node[Any]) -> dict[Any, Any]:
    """Each move of a chance node with its probability, by the rules."""
    odds = {move: node.state.probability(move) for move in node.state.moves()}
    if odds:
        require_odds(node, list(odds.values()))
    return odds


def require_odds(node: Node[Any], odds: Sequence[Any]) -> None:
    if fault := odds_fault(odds):
        raise LazytreeError(f"{fault}, at {place(node)}")


def odds_fault(odds: Sequence[Any]) -> str | None:
    """What is wrong with the probabilities of a node's moves, if anything."""
    if not all(isinstance(each, (float, Real)) for each in odds):
        return f"the probabilities are {list(odds)}, not numbers"
    if min(odds) < 0:
        return f"a probability is negative ({min(odds)})"
    if not isclose(sum(odds), 1):
        return f"the probabilities sum to {float(sum(odds)):.10g}, not 1"
    return None


def random_move(state: Any, random: Random) -> Any:
    moves = list(state.moves())
    odds = [state.probability(move) for move in moves] if state.turn is CHANCE else None
    return random.choices(moves, odds)[0]


def random_game(state: Any, random: Random) -> Iterator[tuple[Any, Any]]:
    """Each move of one game and the state after it. A player's moves may be infinitely many."""
    for _ in range(MAX_PLIES):
        if not (moves := list(islice(state.moves(), MOST_MOVES))):
            return
        move = random_move(state, random) if state.turn is CHANCE else random.choice(moves)
        yield move, (state := state.play(move))
