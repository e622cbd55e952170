"""Move orders that learn from the search, and the layer that tells them what it found."""

from __future__ import annotations

from collections import defaultdict
from functools import partial
from operator import attrgetter
from typing import Any

from lazytree.errors import PipelineError
from lazytree.facts import Fact
from lazytree.game import MAX, Turn
from lazytree.node import Node
from lazytree.orders import Hint
from lazytree.parts import as_written
from lazytree.search.cache import TABLE_SIZE, Cache
from lazytree.search.layers import Search, Step, layer
from lazytree.search.result import STAND_PAT, Found
from lazytree.search.scoring import Score
from lazytree.tree import Tree


@layer(Fact.EXACT, Fact.SKIPS_LEAVES)
def update_hints(step: Step, *hints: Hint) -> Step:
    """Tell the hints of each move that was best, or made a cut. Give `game_tree` the same ones.

    >>> from games.tictactoe import Board
    >>> from lazytree import alphabeta, game_tree, pipe
    >>> best = TableMoves()
    >>> board = Board.parse("O../.../.XX")
    >>> _ = pipe(board, game_tree(order=best), alphabeta(layers=[update_hints(best)]))
    >>> best.arrange(Node(board), board.moves())
    [6, 1, 2, 3, 4, 5]
    """
    if strays := [each for each in hints if not isinstance(each, Hint)]:
        raise PipelineError(
            f"{as_written(strays[0])} is not a hint: write update_hints(History(), Killers()), "
            "with the objects that game_tree has as its order"
        )

    def updating(search: Search, tree: Tree[Node[Any]], alpha: Score, beta: Score) -> Found:
        reached, path = found = step(search, tree, alpha, beta)
        if len(path) > 1:
            node, move = path[0], path[1].move
            is_good = reached > alpha if node.state.turn is MAX else reached < beta
            if is_good and move is not STAND_PAT:
                for hint in hints:
                    hint.update(node, move, len(path) - 1)
        return found

    return updating


class TableMoves(Hint):
    """First the move that was last best in this position at this ply. Holds `size` positions.

    When the game moves on to a position that it holds, it counts the plies from that one.
    """

    facts = (Fact.KEEPS_MOVES,)

    def __init__(self, size: int = TABLE_SIZE) -> None:
        self._size = size
        self._best: Cache[tuple[Any]] = Cache(size, key=attrgetter("state"))

    def arrange(self, node: Node[Any], moves: list[Any]) -> list[Any]:
        if not node.ply:
            self._best.reroot(node)
        best = self._best.get(node)
        return _promoted(best, moves) if best else moves

    def update(self, node: Node[Any], move: Any, depth: int) -> None:
        if depth > 1:  # most nodes are this shallow, and their moves are not worth the room
            self._best.put(node, (move,))

    def __repr__(self) -> str:
        return "TableMoves()" if self._size == TABLE_SIZE else f"TableMoves({self._size})"


class Killers(Hint):
    """First the two moves that last did well at the same ply, in any position."""

    facts = (Fact.KEEPS_MOVES,)

    def __init__(self) -> None:
        self._by_ply: dict[int, tuple[Any, ...]] = {}

    def arrange(self, node: Node[Any], moves: list[Any]) -> list[Any]:
        return _promoted(self._by_ply.get(node.ply, ()), moves)

    def update(self, node: Node[Any], move: Any, depth: int) -> None:
        killers = self._by_ply.get(node.ply)
        if not killers or killers[-1] != move:
            self._by_ply[node.ply] = (killers[-1], move) if killers else (move,)


class History(Hint):
    """First the moves that did well for this side anywhere, each time counting depth squared.

    Moves that cannot be hashed are left as they come.
    """

    facts = (Fact.KEEPS_MOVES,)

    def __init__(self) -> None:
        self._credit: dict[Turn, dict[Any, int]] = defaultdict(partial(defaultdict, int))

    def arrange(self, node: Node[Any], moves: list[Any]) -> list[Any]:
        try:
            return sorted(moves, key=self._credit[node.state.turn].__getitem__, reverse=True)
        except TypeError:
            return moves

    def update(self, node: Node[Any], move: Any, depth: int) -> None:
        credit = self._credit[node.state.turn]
        if len(credit) > TABLE_SIZE:  # moves that never recur must not fill the memory
            credit.clear()
        try:
            credit[move] += depth * depth
        except TypeError:
            return


def _promoted(favourites: tuple[Any, ...], moves: list[Any]) -> list[Any]:
    """The moves, with each favourite that is among them brought to the front in turn."""
    promoted = list(moves)
    for favourite in favourites:
        if favourite in promoted:
            promoted.insert(0, promoted.pop(promoted.index(favourite)))
    return promoted
