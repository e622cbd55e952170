"""Solving every position of a small game, by retrograde analysis or by value iteration."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from heapq import heappop, heappush
from itertools import count, islice
from operator import mul

from attrs import define
from more_itertools import ilen
from toolz import identity

from lazytree.endgames.table import EndgameTable, Verdict, verdict_of
from lazytree.errors import LazytreeError, LimitError, PipelineError, TooLargeError, require_count
from lazytree.game import CHANCE, MAX, MIN, GameTree, State, Turn, Watch, game_tree
from lazytree.node import Node
from lazytree.parts import Fact, has_met
from lazytree.protocols import canonical, stated_draw, unclocked
from lazytree.search.result import no_player_error
from lazytree.search.scoring import score
from lazytree.states.naming import place, require_one_position
from lazytree.states.outcomes import draw_value, known_draw_value, odds_at, winner
from lazytree.tree import Tree
from lazytree.validation import require_perfect_information

POSITION_LIMIT = 250_000
_MOVES_PER_POSITION = 20
_CHECKED_POSITIONS = 1000
"""Among the first so many positions, equal states are checked to be the same position."""


def retrograde(
    *starts: State, limit: int = POSITION_LIMIT, watch: Watch = identity
) -> EndgameTable:
    """Solve every position that can follow the `starts`. Play that never ends is a draw.

    Mirror images share an entry. It raises `LimitError` if there are more than `limit` positions,
    or more than 20 times as many moves.

    >>> from games.nim import Board
    >>> retrograde(Board((1, 2, 3)))[Board((1, 2))]
    Verdict(outcome=1, distance=3)
    """
    positions = _every_position(starts, limit, watch, turns=(MAX, MIN))
    ends = {each: score(each.node)[1] for each in positions.values() if not each.children}
    start, outcomes = starts[0], ends.values()
    # If every game ends in 0, all moves are equal, so it does not matter what 0 means.
    draw = draw_value(start, met=outcomes) if any(outcomes) else stated_draw(start)
    wins, drawn = _decided(positions.values(), ends, draw), verdict_of(draw or 0, None, draw)
    return EndgameTable.of({state: wins.get(each, drawn) for state, each in positions.items()})


def _decided(
    positions: Collection[_Position], ends: Mapping[_Position, float], draw: float | None
) -> dict[_Position, Verdict]:
    """The verdicts of the positions that are not drawn, found by working back from the ends.

    A position is won once one move wins, and lost once every move loses. Wins are passed back
    largest first, then soonest first. So the first to reach the winner's position is the best of
    them, and the last to reach the loser's is the least bad. If outcomes are points, play that
    never ends earns none, so they count from 0.
    """
    draw_level = draw or 0
    verdicts: dict[_Position, Verdict] = {}
    queue: list[tuple[float, int, int, _Position]] = []
    parents, arrival = defaultdict(list), count()
    open_moves = {each: len(each.children) for each in positions}  # not yet known to lose

    def settle(position: _Position, outcome: float, distance: int) -> None:
        verdicts[position] = verdict_of(outcome, distance, draw)
        heappush(queue, (-abs(outcome - draw_level), distance, next(arrival), position))

    for position in positions:
        for child in position.children:
            parents[child].append(position)
        if (outcome := ends.get(position, draw_level)) != draw_level:
            settle(position, outcome, 0)
    while queue:
        _, distance, _, position = heappop(queue)
        winning_side = winner(outcome := verdicts[position].outcome, draw_level)
        for parent in parents[position]:
            open_moves[parent] -= 1
            if parent not in verdicts and (
                parent.node.state.turn is winning_side or not open_moves[parent]
            ):
                settle(parent, outcome, distance + 1)
    return verdicts


# Games with dice


_TOLERANCE, _MAX_SWEEPS = 1e-12, 10_000

_Rule = Callable[[Sequence[float]], float]
"""A function from the values of a position's children to its own value."""


def value_iteration(
    *starts: State, limit: int = POSITION_LIMIT, watch: Watch = identity
) -> EndgameTable:
    """The expected outcome of every position that can follow the `starts`, under best play.

    It backs up a lower and an upper bound on every value, again and again, until the two meet. It
    does for a game with dice what `retrograde` does for one without, and has the same limits.

    >>> from games.pig import Board
    >>> round(value_iteration(Board(goal=2))[Board(goal=2)].outcome, 6)  # 5/7
    0.714286
    """
    positions = _every_position(starts, limit, watch)
    ends = {each: score(each.node)[1] for each in positions.values() if not each.children}
    rules = {each: _rule(each) for each in _postorder(list(positions.values())) if each.children}
    least, most = min([0, *ends.values()]), max([0, *ends.values()])
    lows, highs = dict.fromkeys(rules, least) | ends, dict.fromkeys(rules, most) | ends
    for _ in range(_MAX_SWEEPS):
        has_changed = _sweep(lows, rules) | _sweep(highs, rules)
        widest = max(lows, key=lambda each: highs[each] - lows[each])
        if highs[widest] - lows[widest] <= _TOLERANCE * (most - least):
            means = {state: (lows[each] + highs[each]) / 2 for state, each in positions.items()}
            draw = known_draw_value(starts[0])
            return EndgameTable.of({at: verdict_of(mean, None, draw) for at, mean in means.items()})
        if not has_changed:
            break
    raise LimitError(
        "value iteration does not settle, since play can go on for ever or for very long: the "
        f"value is from {lows[widest]:.6g} to {highs[widest]:.6g} at {place(widest.node)}"
    )


def _sweep(values: dict[_Position, float], rules: Mapping[_Position, _Rule]) -> bool:
    """Back each value up once, and say whether any changed."""
    before = values.copy()
    for position, back_up in rules.items():
        values[position] = back_up([values[child] for child in position.children])
    return values != before


def _rule(position: _Position) -> _Rule:
    if (turn := position.node.state.turn) is not CHANCE:
        return max if turn is MAX else min
    odds = odds_at(position.node).values()
    if len(odds) != len(position.children):
        raise LazytreeError(f"a table needs every outcome of the dice, at {place(position.node)}")
    return partial(_mean, list(map(float, odds)))


def _mean(odds: Sequence[float], values: Sequence[float]) -> float:
    mean: float = sum(map(mul, odds, values))
    return mean


def _postorder(positions: list[_Position]) -> list[_Position]:
    """Put each position after its children, so that a game without cycles needs only one sweep."""
    ordered: dict[_Position, None] = {}
    entered: set[_Position] = set()
    while positions:
        if (position := positions[-1]) in entered:
            ordered.setdefault(positions.pop())
        else:
            entered.add(position)
            positions += (child for child in position.children if child not in entered)
    return list(ordered)


# The graph of a game


@define(eq=False)
class _Position:
    """A vertex of the game's graph."""

    node: Node[State]
    children: Sequence[_Position] = ()


def _every_position(
    starts: Sequence[State], limit: int, watch: Watch, turns: Iterable[Turn] = tuple(Turn)
) -> dict[State, _Position]:
    """The graph of all that can follow the `starts`, keyed by canonical form.

    It is an error if a position in it has children and its turn is not one of the `turns`.
    """
    _require_starts(starts, limit)
    positions: dict[State, _Position] = {}
    waiting: list[tuple[_Position, GameTree]] = []
    moves_left = limit * _MOVES_PER_POSITION

    def meet(tree: GameTree) -> _Position:
        nonlocal moves_left
        form = canonical(tree.value.state)
        if (position := positions.get(form)) is None:
            position = positions[form] = _Position(tree.value)
            waiting.append((position, tree))
            moves_left -= ilen(islice(form.moves(), moves_left + 1))
            if len(positions) > limit or moves_left < 0:
                raise _too_large(limit, by_moves=moves_left < 0)
        elif len(positions) < _CHECKED_POSITIONS:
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
            raise no_player_error(tree.value, "value_iteration")
        if not position.children and tree.value.state.outcome() is None:
            raise LazytreeError(f"a table needs the whole game, which stops at {place(tree.value)}")
    return positions


def _require_starts(starts: Sequence[State], limit: int) -> None:
    require_count("limit", limit, least=1)
    if not starts or any(isinstance(start, Tree) for start in starts):
        raise LazytreeError("a table is made from positions, not a tree: write retrograde(Board())")
    if len({type(start) for start in starts}) > 1:
        raise LazytreeError("a table is for one game, but its starts are of several classes")
    require_perfect_information(starts[0], "a table")


def _too_large(limit: int, by_moves: bool) -> TooLargeError:
    moves = limit * _MOVES_PER_POSITION
    passed = f"{moves:,} moves, for a limit of " if by_moves else "the limit of "
    return TooLargeError(
        f"the game is too large for a table: it passes {passed}{limit:,} positions. "
        "Start from a later position, raise the limit, or solve it by search"
    )
