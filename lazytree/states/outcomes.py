"""The odds at a chance node, and whether an outcome is a win, a draw or a loss."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from itertools import islice
from math import isclose
from numbers import Real
from random import Random
from typing import Any, NamedTuple

from lazytree.errors import DrawValueError, LazytreeError
from lazytree.game import CHANCE, MAX, MIN, State, Turn
from lazytree.node import Node
from lazytree.protocols import HasDrawValue, has, is_for_one, usual_start
from lazytree.states.naming import place
from lazytree.wording import format_value

# --- The odds at a chance node.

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


# --- What an outcome means: a win, a draw or a loss, by the game's `draw_value`.

GLANCE, SURVEY = 200, 20_000
"""The plies of random play that show the outcomes near a position, and those of a whole game."""

ENOUGH_GAMES, MOST_GAMES = 16, 400

FEW = 3
"""A game with no more different outcomes may be one of wins, draws and losses alone."""


def result_for_max(outcome: float, draw: float | None) -> int:
    """1 for a win and −1 for a loss. It is 0 for a draw, and where outcomes are points."""
    return 0 if draw is None or outcome == draw else 1 if outcome > draw else -1


def winner(outcome: float, draw: float | None) -> Turn | None:
    """Who has won, if anybody has.

    >>> winner(0, draw=0.5), winner(0, draw=0), winner(7, draw=None)
    (MIN, None, None)
    """
    return {1: MAX, -1: MIN}.get(result_for_max(outcome, draw))


def draw_value(state: Any, met: Iterable[float] = (), *, strict: bool = False) -> float | None:
    """The `outcome()` of a draw, or None if outcomes are points and nobody wins.

    A game that does not say is played at random, and judged by those outcomes and any that were
    `met`. Where an unseen outcome could make a move wrong, the judgement must be `strict`.

    >>> from games.tictactoe import Board
    >>> draw_value(Board())
    0
    """
    if has(state, HasDrawValue):
        return state.draw_value
    outcomes, is_centred = _survey(state, met)
    if is_for_one(state) and len(outcomes) > FEW:
        return None
    if is_centred and not is_for_one(state):
        return 0
    if not strict and (is_centred or outcomes in ({-1}, {1}, set())):
        return 0
    seen = (
        " to ".join(map(format_value, sorted({min(outcomes), max(outcomes)}))) if outcomes else ""
    )
    raise DrawValueError(
        f"{type(state).__name__} does not say who wins, and the outcomes that were seen "
        f"({seen or 'none'}) do not show it. Give the class a draw_value: the outcome of a draw, "
        "such as 0 or 0.5, or None if outcomes are points"
    )


def known_draw_value(state: State) -> float | None:
    """For work that can do without it: where it is in doubt, nobody is taken to have won."""
    try:
        return draw_value(state, strict=True)
    except DrawValueError:
        return None


def are_centred(outcomes: Set[float]) -> bool:
    """Whether each side can win, and by as much. Where there are margins, a third of it will do.

    >>> are_centred({-1, 0, 1}), are_centred({0, 0.5, 1}), are_centred({-30, -2, 8, 44})
    (True, False, True)
    """
    return 0 < _greatest(outcomes) <= _reach(outcomes)


def note_root(state: Any) -> None:
    """The first position that is searched may stand in for a start that its class cannot make."""
    if not (earlier := _earlier_root(type(state))):
        earlier.append(state)


_earlier_root: Callable[[type], list[Any]] = lru_cache(maxsize=32)(lambda kind: [])
"""For each class, at most one position that may vouch for later ones."""


def _survey(state: Any, met: Iterable[float]) -> tuple[set[float], bool]:
    """Some outcomes, and whether the game is centred on 0.

    Late in a game one side may be sure to win, so an earlier position may vouch for this one.
    """
    near = {*met, *_outcomes(state, GLANCE)}
    for start in *usual_start(state), *_earlier_root(type(state)):
        if are_centred(usual := _outcomes(start, SURVEY)) and _greatest(near) <= _reach(usual):
            return near | usual, True
        if is_for_one(state) and len(near | usual) > FEW:
            return near | usual, False
    own = _outcomes(state, SURVEY)
    if is_centred := are_centred(own) or are_centred(near | own):
        _earlier_root(type(state))[:] = [state]
    return near | own, is_centred


def _greatest(outcomes: Set[float]) -> float:
    return max(map(abs, outcomes), default=0)


def _reach(outcomes: Set[float]) -> float:
    """The greatest win that would not look out of place among these, for either side."""
    both_sides = min(-min(outcomes, default=0), max(outcomes, default=0))
    return both_sides * (3 if len(outcomes) > FEW else 1)


@lru_cache(maxsize=32, typed=True)
def _outcomes(state: Any, plies: int) -> frozenset[float]:
    """How random games from `state` end, within so many plies in all."""
    outcomes: set[float] = set()
    random = Random(0)
    for games in range(1, MOST_GAMES):
        with suppress(Exception):  # a fault in a line that nobody asked for is no evidence
            line = [state, *(after for _, after in islice(random_game(state, random), plies))]
            plies -= len(line) - 1 or plies
            if (outcome := line[-1].outcome()) is not None:
                outcomes.add(float(outcome))
        if plies <= 0 or (games >= ENOUGH_GAMES and are_centred(outcomes)):
            break
    return frozenset(outcomes)
