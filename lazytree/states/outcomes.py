"""What an outcome means: a win, a draw or a loss, by the game's `draw_value`."""

from collections.abc import Iterable, Set
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from random import Random
from typing import Any

from lazytree.errors import DrawValueError
from lazytree.game import MAX, MIN, State, Turn
from lazytree.states.odds import random_game
from lazytree.states.traits import is_for_one, usual_start
from lazytree.wording import format_value

GLANCE, SURVEY = 200, 20_000
"""The plies of random play that show the outcomes near a position, and those of a whole game."""

ENOUGH_GAMES, MOST_GAMES = 16, 400


def result_for_max(outcome: float, draw: float | None) -> int:
    """1 for a win and −1 for a loss. It is 0 for a draw, and where outcomes are points."""
    return 0 if draw is None or outcome == draw else 1 if outcome > draw else -1


def winner(outcome: float, draw: float | None) -> Turn | None:
    """Who has won, if anybody has.

    >>> winner(0, draw=0.5), winner(0, draw=0), winner(7, draw=None)
    (MIN, None, None)
    """
    return {1: MAX, -1: MIN}.get(result_for_max(outcome, draw))


def draw_value(state: Any, met: Iterable[float] = ()) -> float | None:
    """The `outcome()` of a draw, or None if outcomes are points and nobody wins.

    A game that does not say is played at random. If its outcomes, with any that were `met`, are
    centred on 0, that is the draw. A lone player's many scores are points. Any other is refused.
    """
    if hasattr(state, "draw_value"):
        declared: float | None = state.draw_value
        return declared
    outcomes = {*met, *_outcomes(state, GLANCE)}
    # Late in a game one side may be sure to win, so earlier positions have their say.
    start: Any
    for start in *usual_start(state), *earlier_roots(state), state:
        usual = _outcomes(start, SURVEY)
        if is_for_one(state) and len(usual | outcomes) > 3:
            return None
        if are_centred(usual) and (start is state or _reach(usual) >= _greatest(outcomes)):
            earlier_roots(state)[:] = [start]
            return 0
    if are_centred(outcomes := outcomes | usual) or outcomes in ({-1}, {0}, {1}, set()):
        return 0
    low, high = map(format_value, (min(outcomes), max(outcomes)))
    raise DrawValueError(
        f"{type(state).__name__} does not say who wins, and its outcomes "
        f"({low if low == high else f'{low} to {high}'}) are not centred on 0. Give the class a "
        "draw_value: the outcome of a draw, such as 0 or 0.5, or None if outcomes are points"
    )


def known_draw_value(state: State) -> float | None:
    """For work that can do without it: where it is in doubt, nobody is taken to have won."""
    try:
        return draw_value(state)
    except DrawValueError:
        return None


def are_centred(outcomes: Set[float]) -> bool:
    """Whether each side can win, and by as much. Where there are margins, a third of it will do.

    >>> are_centred({-1, 0, 1}), are_centred({0, 0.5, 1}), are_centred({-30, -2, 8, 44})
    (True, False, True)
    """
    return 0 < _greatest(outcomes) <= _reach(outcomes)


def earlier_roots(state: State) -> list[State]:
    """One position of this class to go by: the first that was searched, or one that was centred."""
    roots = _roots_of(type(state))
    roots += [] if roots else [state]
    return roots


@lru_cache(maxsize=32)
def _roots_of(kind: type) -> list[State]:
    return []


def _greatest(outcomes: Set[float]) -> float:
    return max(map(abs, outcomes), default=0)


def _reach(outcomes: Set[float]) -> float:
    """The greatest win that would not look out of place among these, for either side."""
    both_sides = min(-min(outcomes, default=0), max(outcomes, default=0))
    return both_sides * (3 if len(outcomes) > 3 else 1)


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
