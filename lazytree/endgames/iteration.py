"""Value iteration: every position of a small game with dice, cycles included."""

from collections.abc import Callable, Sequence
from functools import partial
from operator import mul
from typing import Any

from toolz import identity

from lazytree.chance import odds_at
from lazytree.endgames.positions import POSITION_LIMIT, Position, every_position
from lazytree.endgames.table import EndgameTable, Verdict
from lazytree.errors import LazytreeError, LimitError
from lazytree.game import CHANCE, MAX, State, Watch
from lazytree.search.scoring import place, score

TOLERANCE, MOST_SWEEPS = 1e-13, 10_000


def value_iteration(
    *starts: State, limit: int = POSITION_LIMIT, watch: Watch = identity
) -> EndgameTable:
    """The expected outcome of every position that can follow the `starts`, under best play.

    Every value starts at 0, and is backed up again and again until none changes. It is what
    `retrograde` is to a game without dice, and has the same limits.

    >>> from games.pig import Board
    >>> round(value_iteration(Board(goal=2))[Board(goal=2)].outcome, 6)  # 5/7
    0.714286
    """
    positions = every_position(starts, limit, watch)
    values = {each: 0 if each.children else score(each.node)[1] for each in positions.values()}
    rules = [(each, _rule(each)) for each in _ends_first(list(values)) if each.children]
    tolerance = TOLERANCE * max(map(abs, values.values()))
    for _ in range(MOST_SWEEPS):
        change = 0.0
        for position, back_up in rules:
            value = back_up([values[child] for child in position.children])
            change, values[position] = max(change, abs(value - values[position])), value
        if change <= tolerance:
            return EndgameTable.of(
                {s: Verdict(values[each], None) for s, each in positions.items()}
            )
    raise LimitError(f"the values still change by {change:.2g} after {MOST_SWEEPS:,} sweeps")


def _rule(position: Position) -> Callable[[Sequence[float]], Any]:
    """From the values of its children to its own."""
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
