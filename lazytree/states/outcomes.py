"""What an outcome means (a win, a draw or a loss), and how likely each move of chance is."""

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
from lazytree.game import CHANCE, MAX, MIN, S, State, Turn
from lazytree.node import Node
from lazytree.protocols import HasDrawValue, has, is_for_one, usual_start
from lazytree.states.naming import place
from lazytree.wording import format_value

MAX_PLIES = 2000
"""A game that is played for this long counts as a draw."""

MAX_MOVES = 1000
"""Only so many of a position's moves are looked at, since there may be infinitely many."""

_SHORT_SURVEY, _LONG_SURVEY = 200, 20_000
"""How many plies of random play are used to sample a position's outcomes, and a whole game's."""

_MIN_GAMES, _MAX_GAMES = 16, 400

_FEW = 3
"""A game with at most so many different outcomes may have only wins, draws and losses."""


def winner(outcome: float, draw: float | None) -> Turn | None:
    """Who has won, if anybody has.

    >>> winner(0, draw=0.5), winner(0, draw=0), winner(7, draw=None)
    (MIN, None, None)
    """
    return {1: MAX, -1: MIN}.get(result_for_max(outcome, draw))


def result_for_max(outcome: float, draw: float | None) -> int:
    """1 if MAX has won and −1 if MAX has lost. It is 0 for a draw, or if outcomes are points."""
    return 0 if draw is None or outcome == draw else 1 if outcome > draw else -1


def draw_value(state: State, met: Iterable[float] = (), *, strict: bool = False) -> float | None:
    """The `outcome()` of a draw, or None if outcomes are points and nobody wins.

    If the game has no `draw_value`, it is played at random, and judged by those outcomes and by any
    that a search has `met`. With `strict`, 0 is accepted only if both sides were seen to win.

    >>> from games.tictactoe import Board
    >>> draw_value(Board())
    0
    """
    if has(state, HasDrawValue):
        return state.draw_value
    outcomes, is_centred = _survey(state, met)
    if is_for_one(state) and len(outcomes) > _FEW:
        return None
    if is_centred and not is_for_one(state):
        return 0
    if not strict and (is_centred or outcomes in ({-1}, {1}, set())):
        return 0
    extremes = sorted({min(outcomes), max(outcomes)}) if outcomes else []
    seen = " to ".join(map(format_value, extremes)) or "none"
    raise DrawValueError(
        f"{type(state).__name__} does not say who wins, and the outcomes that were seen "
        f"({seen}) do not show it. Give the class a draw_value: the outcome of a draw, "
        "such as 0 or 0.5, or None if outcomes are points"
    )


def known_draw_value(state: State) -> float | None:
    """The `draw_value`, or None if it is in doubt, for work that can do without it."""
    try:
        return draw_value(state, strict=True)
    except DrawValueError:
        return None


def are_centred(outcomes: Set[float]) -> bool:
    """Whether each side can win by as much. If there are margins, a third as much is enough.

    >>> are_centred({-1, 0, 1}), are_centred({0, 0.5, 1}), are_centred({-30, -2, 8, 44})
    (True, False, True)
    """
    return 0 < _greatest(outcomes) <= _plausible_margin(outcomes)


def note_root(state: State) -> None:
    """Remember the first root of each class, in case the class cannot make its own start."""
    if not (earlier := _earlier_root(type(state))):
        earlier.append(state)


_earlier_root: Callable[[type], list[object]] = lru_cache(maxsize=32)(lambda kind: [])
"""For each class, a list of at most one position, whose outcomes are evidence for later ones."""


def _survey(state: Any, met: Iterable[float]) -> tuple[set[float], bool]:
    """Sample some outcomes, and judge whether the game is centred on 0.

    Late in a game one side may be sure to win, so earlier positions are sampled too.
    """
    near = {*met, *_outcomes(state, _SHORT_SURVEY)}
    for start in *usual_start(state), *_earlier_root(type(state)):
        usual = _outcomes(start, _LONG_SURVEY)
        if are_centred(usual) and _greatest(near) <= _plausible_margin(usual):
            return near | usual, True
        if is_for_one(state) and len(near | usual) > _FEW:
            return near | usual, False
    own = _outcomes(state, _LONG_SURVEY)
    if is_centred := are_centred(own) or are_centred(near | own):
        _earlier_root(type(state))[:] = [state]
    return near | own, is_centred


def _greatest(outcomes: Set[float]) -> float:
    return max(map(abs, outcomes), default=0)


def _plausible_margin(outcomes: Set[float]) -> float:
    """The greatest win that would not look out of place among these, for either side."""
    both_sides = min(-min(outcomes, default=0), max(outcomes, default=0))
    return both_sides * (3 if len(outcomes) > _FEW else 1)


@lru_cache(maxsize=32, typed=True)
def _outcomes(state: State, plies: int) -> frozenset[float]:
    """How random games from `state` end, within so many plies in all."""
    outcomes: set[float] = set()
    random = Random(0)
    for games in range(1, _MAX_GAMES):
        with suppress(Exception):  # the user did not ask for this game, so ignore its faults
            line = [state, *(after for _, after in islice(random_game(state, random), plies))]
            plies -= len(line) - 1 or plies
            if (outcome := line[-1].outcome()) is not None:
                outcomes.add(float(outcome))
        if plies <= 0 or (games >= _MIN_GAMES and are_centred(outcomes)):
            break
    return frozenset(outcomes)


# Chance


class Drawn(NamedTuple):
    """A move of chance that was sampled, with its `share` of the sample. It prints as the move."""

    move: object
    share: Fraction

    def __str__(self) -> str:
        return str(self.move)


def chance_of(node: Node[Any], move: object) -> Any:
    """The probability of a move of chance, or its share if it was sampled."""
    return move.share if isinstance(move, Drawn) else node.state.probability(move)


def odds_at(node: Node[State]) -> dict[object, float]:
    """Each move of a chance node with its probability, by the rules."""
    odds = {move: chance_of(node, move) for move in node.state.moves()}
    if odds:
        require_odds(node, list(odds.values()))
    return odds


def require_odds(node: Node[State], odds: Sequence[float]) -> None:
    if fault := odds_fault(odds):
        raise LazytreeError(f"{fault}, at {place(node)}")


def odds_fault(odds: Sequence[float]) -> str | None:
    """What is wrong with the probabilities of a node's moves, if anything."""
    if not all(isinstance(each, (float, Real)) for each in odds):
        return f"the probabilities are {list(odds)}, not numbers"
    if min(odds) < 0:
        return f"a probability is negative ({min(odds)})"
    if not isclose(sum(odds), 1):
        return f"the probabilities sum to {float(sum(odds)):.10g}, not 1"
    return None


def random_move(state: State, random: Random) -> object:
    """A move at random: by the game's probabilities at a chance node, and else uniformly."""
    moves = list(state.moves())
    odds = [chance_of(Node(state), move) for move in moves] if state.turn is CHANCE else None
    return random.choices(moves, odds)[0]


def random_game(state: S, random: Random) -> Iterator[tuple[object, S]]:
    """Play one game at random, and yield each move with the state after it."""
    for _ in range(MAX_PLIES):
        if not (moves := list(islice(state.moves(), MAX_MOVES))):
            return
        move = random_move(state, random) if state.turn is CHANCE else random.choice(moves)
        yield move, (state := state.play(move))
