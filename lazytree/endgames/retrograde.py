"""Solving every position of a small game, by retrograde analysis or by value iteration."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from heapq import heappop, heappush
from itertools import count, islice
from operator import mul
from typing import Any

from attrs import define
from more_itertools import ilen
from toolz import identity

from lazytree.endgames.table import EndgameTable, Verdict, verdict_of
from lazytree.errors import LazytreeError, LimitError, PipelineError, TooLargeError, require_count
from lazytree.game import CHANCE, MAX, MIN, State, Turn, Watch, game_tree
from lazytree.node import Node
from lazytree.parts import Fact, has_met
from lazytree.protocols import canonical, stated_draw, unclocked
from lazytree.search.result import nobody_chooses
from lazytree.search.scoring import score
from lazytree.states.naming import place, require_one_position
from lazytree.states.outcomes import draw_value, known_draw_value, odds_at, winner
from lazytree.tree import Tree
from lazytree.validation import require_open

# --- Every position of a small game, as a graph.

POSITION_LIMIT = 250_000
MOVES_A_POSITION = 20
SCREENED = 1000
"""Among so many positions, states that are equal are also looked at more closely."""


@define(eq=False)
class Position:
    node: Node[Any]
    children: Sequence["Position"] = ()


def every_position(
    starts: Sequence[State], limit: int, watch: Watch, turns: Iterable[Turn] = tuple(Turn)
) -> dict[State, Position]:
    """All that can follow the `starts`, by their canonical forms. Only these `turns` may move."""
    _require_starts(starts, limit)
    positions: dict[State, Position] = {}
    waiting: list[tuple[Position, Tree[Node[Any]]]] = []
    moves_left = limit * MOVES_A_POSITION

    def meet(tree: Tree[Node[Any]]) -> Position:
        nonlocal moves_left
        form = canonical(tree.value.state)
        if (position := positions.get(form)) is None:
            position = positions[form] = Position(tree.value)
            waiting.append((position, tree))
            moves_left -= ilen(islice(form.moves(), moves_left + 1))
            if len(positions) > limit or moves_left < 0:
                raise _too_large(limit, by_moves=moves_left < 0)
        elif len(positions) < SCREENED:
            require_one_position(form, canonical(position.node.state))
        return position

    for start in starts:
        if has_met(root := watch(game_tree(unclocked(start))), Fact.GUESSES):
            raise PipelineError("a table holds only what is proved, so no stage of it may guess")
        meet(root)
    while waiting:
        position, tree = waiting.pop()
        position.children = [meet(child) for child in tree.children()]
        if position.children and tree.value.state.turn not in turns:
            raise nobody_chooses(tree.value, "value_iteration")
        if not position.children and tree.value.state.outcome() is None:
            raise LazytreeError(f"a table needs the whole game, which stops at {place(tree.value)}")
    return positions


def _require_starts(starts: Sequence[State], limit: int) -> None:
    require_count("limit", limit, least=1)
    if not starts or any(isinstance(start, Tree) for start in starts):
        raise LazytreeError("a table is made from positions, not a tree: write retrograde(Board())")
    if len({type(start) for start in starts}) > 1:
        raise LazytreeError("a table is for one game, but its starts are of several classes")
    require_open(starts[0], "a table")


def _too_large(limit: int, by_moves: bool) -> TooLargeError:
    passed = f"{limit * MOVES_A_POSITION:,} moves, for a limit of " if by_moves else "the limit of "
    return TooLargeError(
        f"the game is too large for a table: it passes {passed}{limit:,} positions. "
        "Start from a later position, raise the limit, or solve it by search"
    )


# --- Retrograde analysis: find every position, then work back from the finished games.


def retrograde(
    *starts: State, limit: int = POSITION_LIMIT, watch: Watch = identity
) -> EndgameTable:
    """Solve every position that can follow the `starts`. Play that never ends is a draw.

    Mirror images share an entry. Past `limit` positions, or 20 times as many moves, `LimitError`.

    >>> from games.nim import Board
    >>> retrograde(Board((1, 2, 3)))[Board((1, 2))]
    Verdict(outcome=1, distance=3)
    """
    positions = every_position(starts, limit, watch, turns=(MAX, MIN))
    ends = {each: score(each.node)[1] for each in positions.values() if not each.children}
    # Where every game ends in 0, no move is better than another, whatever that means.
    draw = (
        draw_value(starts[0], met=ends.values()) if any(ends.values()) else stated_draw(starts[0])
    )
    wins, drawn = _wins(positions.values(), ends, draw), verdict_of(draw or 0, None, draw)
    return EndgameTable.of({state: wins.get(each, drawn) for state, each in positions.items()})


def _wins(
    positions: Collection[Position], ends: Mapping[Position, float], draw: float | None
) -> dict[Position, Verdict]:
    """A position is won once one move wins, and lost once every move loses.

    Wins are passed back largest first, then soonest first. So the first to reach the winner's
    position is the best of them, and the last to reach the loser's is the least bad. Where
    outcomes are points, play that never ends earns none, so they count from 0.
    """
    level = draw or 0
    verdicts: dict[Position, Verdict] = {}
    news: list[tuple[float, int, int, Position]] = []
    parents, arrival = defaultdict(list), count()
    open_moves = {each: len(each.children) for each in positions}  # not yet known to lose

    def settle(position: Position, outcome: float, distance: int) -> None:
        verdicts[position] = verdict_of(outcome, distance, draw)
        heappush(news, (-abs(outcome - level), distance, next(arrival), position))

    for position in positions:
        for child in position.children:
            parents[child].append(position)
        if (outcome := ends.get(position, level)) != level:
            settle(position, outcome, 0)
    while news:
        _, distance, _, position = heappop(news)
        gainer = winner(outcome := verdicts[position].outcome, level)
        for parent in parents[position]:
            open_moves[parent] -= 1
            if parent not in verdicts and (
                parent.node.state.turn is gainer or not open_moves[parent]
            ):
                settle(parent, outcome, distance + 1)
    return verdicts


# --- Value iteration: every position of a small game with dice, cycles included.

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
