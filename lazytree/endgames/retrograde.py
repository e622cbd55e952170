"""Retrograde analysis: find every position, then work back from the finished games."""

from collections.abc import Iterable
from heapq import heappop, heappush
from itertools import count, islice
from typing import Any

from attrs import Factory, define
from more_itertools import ilen
from toolz import identity

from lazytree.endgames.table import DRAW, EndgameTable, Verdict, unclocked
from lazytree.errors import LazytreeError, LimitError, require_count
from lazytree.game import MAX, MIN, Node, State, Watch, game_tree
from lazytree.search.result import nobody_chooses
from lazytree.search.scoring import place, score
from lazytree.symmetry import canonical
from lazytree.tree import Tree

POSITION_LIMIT = 250_000
MOVES_A_POSITION = 20


def retrograde(
    *starts: State, limit: int = POSITION_LIMIT, watch: Watch = identity
) -> EndgameTable:
    """Solve every position that can follow the `starts`. Play that never ends is a draw.

    Mirror images share an entry. Past `limit` positions, or 20 times as many moves, `LimitError`.

    >>> from games.nim import Board
    >>> retrograde(Board((1, 2, 3)))[Board((1, 2))]
    Verdict(outcome=1, distance=3)
    """
    require_count("limit", limit, least=1)
    if not starts or any(isinstance(start, Tree) for start in starts):
        raise LazytreeError("a table is made from positions, not a tree: write retrograde(Board())")
    if len({type(start) for start in starts}) > 1:
        raise LazytreeError("a table is for one game, but its starts are of several classes")
    positions = _explore((watch(game_tree(unclocked(start))) for start in starts), limit)
    _settle(positions.values())
    return EndgameTable.of({state: each.verdict for state, each in positions.items()})


@define(eq=False)
class _Position:
    node: Node[Any]
    parents: list["_Position"] = Factory(list)
    open_moves: int = 0  # those not yet known to lose
    verdict: Verdict = DRAW  # until it is shown to be more


def _settle(positions: Iterable[_Position]) -> None:
    """A position is won once one move wins, and lost once every move loses.

    Wins are passed back largest first, then soonest first. So the first to reach the winner's
    position is the best of them, and the last to reach the loser's is the least bad.
    """
    wins: list[tuple[float, int, int, _Position]] = []
    arrival = count()

    def settle(position: _Position, outcome: float, distance: int) -> None:
        position.verdict = Verdict(outcome, distance)
        heappush(wins, (-abs(outcome), distance, next(arrival), position))

    for position in positions:
        if not position.open_moves and (outcome := score(position.node)[1]):
            settle(position, outcome, 0)
    while wins:
        _, distance, _, position = heappop(wins)
        for parent in position.parents:
            parent.open_moves -= 1
            mover_wins = parent.node.state.turn is position.verdict.winner
            if parent.verdict is DRAW and (mover_wins or not parent.open_moves):
                settle(parent, position.verdict.outcome, distance + 1)


def _explore(trees: Iterable[Tree[Node[Any]]], limit: int) -> dict[State, _Position]:
    """Every position in the trees by its canonical form, with those that lead to it."""
    positions: dict[State, _Position] = {}
    waiting: list[tuple[_Position, Tree[Node[Any]]]] = []
    moves_left = limit * MOVES_A_POSITION

    def meet(tree: Tree[Node[Any]]) -> _Position:
        nonlocal moves_left
        form = canonical(tree.value.state)
        if (position := positions.get(form)) is None:
            position = positions[form] = _Position(tree.value)
            waiting.append((position, tree))
            moves_left -= ilen(islice(form.moves(), moves_left + 1))
            if len(positions) > limit or moves_left < 0:
                raise _too_large(limit, by_moves=moves_left < 0)
        return position

    for tree in trees:
        meet(tree)
    while waiting:
        position, tree = waiting.pop()
        for child in tree.children():
            meet(child).parents.append(position)
            position.open_moves += 1
        if position.open_moves and tree.value.state.turn not in (MAX, MIN):
            raise nobody_chooses(tree.value)
        if not position.open_moves and tree.value.state.outcome() is None:
            raise LazytreeError(f"a table needs the whole game, which stops at {place(tree.value)}")
    return positions


def _too_large(limit: int, by_moves: bool) -> LimitError:
    passed = f"{limit * MOVES_A_POSITION:,} moves, for a limit of " if by_moves else "the limit of "
    return LimitError(
        f"the game is too large for a table: it passes {passed}{limit:,} positions. "
        "Start from a later position, raise the limit, or solve it by search"
    )
