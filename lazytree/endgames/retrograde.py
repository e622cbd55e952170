"""Retrograde analysis: find every position, then work back from the finished games."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from heapq import heappop, heappush
from itertools import count

from toolz import identity

from lazytree.endgames.positions import POSITION_LIMIT, Position, every_position
from lazytree.endgames.table import EndgameTable
from lazytree.endgames.verdicts import Verdict, verdict_of
from lazytree.game import MAX, MIN, State, Watch
from lazytree.protocols import stated_draw
from lazytree.search.scoring import score
from lazytree.states.outcomes import draw_value, winner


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
