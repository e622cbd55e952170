"""Value iteration: every position of a small game with dice, cycles included."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from operator import mul
from typing import Any

from toolz import identity

from lazytree.endgames.positions import POSITION_LIMIT, Position, every_position
from lazytree.endgames.table import EndgameTable
from lazytree.endgames.verdicts import verdict_of
from lazytree.errors import LazytreeError, LimitError
from lazytree.game import CHANCE, MAX, State, Watch
from lazytree.search.scoring import score
from lazytree.states.naming import place
from lazytree.states.odds import odds_at
from lazytree.states.outcomes import known_draw_value

TOLERANCE, MOST_SWEEPS = 1e-12, 10_000

Rule = Callable[[Sequence[float]], Any]
"""From the values of a position's children to its own."""


def value_iteration(
    *starts: State, limit: int = POSITION_LIMIT, watch: Watch = identity
) -> EndgameTable:
    """The expected outcome of every position that can follow the `starts`, under best play.

    It backs every value up again and again, from below and from above, until the two meet. It is
    what `retrograde` is to a game without dice, and has the same limits.

    >>> from games.pig import Board
    >>> round(value_iteration(Board(goal=2))[Board(goal=2)].outcome, 6)  # 5/7
    0.714286
    """
    positions = every_position(starts, limit, watch)
    ends = {each: score(each.node)[1] for each in positions.values() if not each.children}
    rules = {each: _rule(each) for each in _ends_first(list(positions.values())) if each.children}
    least, most = min([0, *ends.values()]), max([0, *ends.values()])
    lows, highs = dict.fromkeys(rules, least) | ends, dict.fromkeys(rules, most) | ends
    for _ in range(MOST_SWEEPS):
        has_changed = _sweep(lows, rules) | _sweep(highs, rules)
        vaguest = max(lows, key=lambda each: highs[each] - lows[each])
        if highs[vaguest] - lows[vaguest] <= TOLERANCE * (most - least):
            means = {state: (lows[each] + highs[each]) / 2 for state, each in positions.items()}
            draw = known_draw_value(starts[0])
            return EndgameTable.of({at: verdict_of(mean, None, draw) for at, mean in means.items()})
        if not has_changed:
            break
    raise LimitError(
        "value iteration does not settle, since play can go on for ever or for very long: the "
        f"value is from {lows[vaguest]:.6g} to {highs[vaguest]:.6g} at {place(vaguest.node)}"
    )


def _sweep(values: dict[Position, float], rules: Mapping[Position, Rule]) -> bool:
    """Back each value up once, and say whether any changed."""
    before = values.copy()
    for position, back_up in rules.items():
        values[position] = back_up([values[child] for child in position.children])
    return values != before


def _rule(position: Position) -> Rule:
    if (turn := position.node.state.turn) is not CHANCE:
        return max if turn is MAX else min
    odds = odds_at(position.node).values()
    if len(odds) != len(position.children):
        raise LazytreeError(f"a table needs every outcome of the dice, at {place(position.node)}")
    return partial(_mean, list(map(float, odds)))


def _mean(odds: Sequence[float], values: Sequence[float]) -> Any:
    return sum(map(mul, odds, values))


def _ends_first(positions: list[Position]) -> list[Position]:
    """Each after its children, but for cycles, so that a game with none takes one sweep."""
    ordered: dict[Position, None] = {}
    entered: set[Position] = set()
    while positions:
        if (position := positions[-1]) in entered:
            ordered.setdefault(positions.pop())
        else:
            entered.add(position)
            positions += (child for child in position.children if child not in entered)
    return list(ordered)
