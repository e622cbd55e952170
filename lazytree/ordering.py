"""Move ordering. To order moves builds no board, but to order children builds every sibling."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from operator import attrgetter
from typing import Any, Protocol

from attrs import frozen

from lazytree.errors import LazytreeError, PipelineError, require_count
from lazytree.game import MAX, GameTree, M, N, S, State, Turn
from lazytree.horizons import choose_children
from lazytree.node import Node
from lazytree.orders import Hint, Order
from lazytree.parts import Fact, as_written
from lazytree.protocols import priority_of, stated_draw
from lazytree.search.alphabeta import alphabeta_step
from lazytree.search.cache import TABLE_SIZE, Cache
from lazytree.search.layers import Search, Step, layer, recursion
from lazytree.search.result import STAND_PAT, Found
from lazytree.search.scoring import HIGHEST, LOWEST, Evaluator, Score, score
from lazytree.stages import pruned
from lazytree.states.notation import Moves, read_moves
from lazytree.steps import stage
from lazytree.tree import Tree

__all__ = [  # noqa: RUF022
    "ByKey", "MoveStatistics", "History", "Killers", "TableMoves", "update_hints",
    "order_children", "Order", "Hint",
]  # fmt: skip


# Static orders


@frozen(repr=False)
class ByKey(Order):
    """Try the greatest `key(state, move)` first. The default key is the game's `priority`.

    In a game that has no `priority`, the default leaves the moves as they are.

    >>> from games.connect4 import Board
    >>> ByKey().arrange(Node(Board()), [1, 2, 3, 4, 5, 6, 7])
    [4, 3, 5, 2, 6, 1, 7]
    """

    key: Callable[[Any, Any], Any] | None = None

    facts = (Fact.KEEPS_MOVES,)

    def arrange(self, node: Node[State], moves: list[object]) -> list[object]:
        key = partial(self.key, node.state) if self.key else priority_of(node.state)
        return sorted(moves, key=key, reverse=True) if key is not None else moves

    def __repr__(self) -> str:
        return f"ByKey({as_written(self.key) if self.key else ''})"


class _Record(Protocol):
    """The part of a `GameRecord` that `MoveStatistics` needs."""

    def replayed(self, start: S, /) -> Sequence[tuple[S, object, S]]: ...


class MoveStatistics(Order):
    """Try first the moves that earlier games chose most often, when they were legal.

    Each game is a `GameRecord`, or the moves from `start` as `replay` reads them.

    >>> from games.tictactoe import Board
    >>> statistics = MoveStatistics(Board(), ["4 0 8", "4 2 6", "0 4 8"])
    >>> statistics.arrange(Node(Board()), [0, 1, 4])
    [4, 0, 1]
    """

    facts = (Fact.KEEPS_MOVES,)

    def __init__(self, start: State, games: Iterable[_Record | Moves]) -> None:
        self._offered: Counter[object] = Counter()
        self._chosen: Counter[object] = Counter()
        for number, game in enumerate(games, start=1):
            try:
                for state, chosen, _ in _played(start, game):
                    self._offered.update((state.turn, str(move)) for move in state.moves())
                    self._chosen[state.turn, str(chosen)] += 1
            except LazytreeError as error:
                raise LazytreeError(f"game {number}, {error}") from None

    def arrange(self, node: Node[State], moves: list[object]) -> list[object]:
        def share(move: object) -> float:
            # Smooth by one imagined random choice, so that a rare move gets no extreme share.
            seen = node.state.turn, str(move)
            return (self._chosen[seen] + 1 / len(moves)) / (self._offered[seen] + 1)

        return sorted(moves, key=share, reverse=True)

    def __repr__(self) -> str:
        return f"MoveStatistics(<{self._chosen.total():,} moves>)"


def _played(start: State, game: _Record | Moves) -> Sequence[tuple[State, object, State]]:
    if hasattr(game, "replayed"):
        return game.replayed(start)
    if hasattr(game, "reason"):  # a reader's RejectedGame
        raise LazytreeError(f"which does not replay, must be left out: {game}")
    return read_moves(start, game)


@stage(Fact.KEEPS_MOVES, Fact.LOOKS_AHEAD)
def order_children(
    tree: Tree[Node[S, M]], evaluate: Evaluator[S], *, lookahead: int = 0, top: int | None = None
) -> Tree[Node[S, M]]:
    """Put each node's best children first, by `evaluate` after a search `lookahead` plies deep.

    This is costly near the leaves, so it can be limited to the `top` plies.

    >>> from games.tictactoe import Board, open_lines
    >>> from lazytree import game_tree, pipe
    >>> tree = pipe(Board(), game_tree, order_children(open_lines))
    >>> [child.value.move for child in tree.children()]
    [4, 0, 2, 6, 8, 1, 3, 5, 7]
    """
    require_count("lookahead", lookahead)
    rank = partial(score, draw_of=stated_draw)  # an order may guess, since it changes no value

    def lookahead_score(child: GameTree) -> Score:
        if lookahead == 0:
            return rank(child.value, evaluate)
        with recursion(alphabeta_step, (), evaluate, rank) as search:
            return search(pruned(child, lookahead), LOWEST, HIGHEST)[0]

    def ordered(node: N, children: Iterable[Tree[N]]) -> Iterable[Tree[N]]:
        return sorted(children, key=lookahead_score, reverse=node.state.turn is MAX)

    return choose_children(tree, "order_children", ordered, top)


# Orders that learn from the search


@layer(Fact.EXACT, Fact.SKIPS_LEAVES)
def update_hints(step: Step, *hints: Hint) -> Step:
    """Tell the hints of each move that was best or caused a cutoff.

    A hint is an order that learns during a search. Give `game_tree` the same hints as its order.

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

    def updating(search: Search, tree: GameTree, alpha: Score, beta: Score) -> Found:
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
    """Try first the move that was last best in this position at this ply (the hash move).

    It holds at most `size` positions. When the game moves on to a position that it holds, it counts
    the plies from that one.
    """

    facts = (Fact.KEEPS_MOVES,)

    def __init__(self, size: int = TABLE_SIZE) -> None:
        self._size = size
        self._best: Cache[tuple[object]] = Cache(size, key=attrgetter("state"))

    def arrange(self, node: Node[State], moves: list[object]) -> list[object]:
        if not node.ply:
            self._best.reroot(node)
        best = self._best.get(node)
        return _promoted(best, moves) if best else moves

    def update(self, node: Node[State], move: object, depth: int) -> None:
        if depth > 1:  # most nodes are this shallow, and their moves are not worth the room
            self._best.put(node, (move,))

    def __repr__(self) -> str:
        return "TableMoves()" if self._size == TABLE_SIZE else f"TableMoves({self._size})"


class Killers(Hint):
    """The killer heuristic: try first the last two moves that did well at the same ply."""

    facts = (Fact.KEEPS_MOVES,)

    def __init__(self) -> None:
        self._by_ply: dict[int, tuple[object, ...]] = {}

    def arrange(self, node: Node[State], moves: list[object]) -> list[object]:
        return _promoted(self._by_ply.get(node.ply, ()), moves)

    def update(self, node: Node[State], move: object, depth: int) -> None:
        killers = self._by_ply.get(node.ply)
        if not killers or killers[-1] != move:
            self._by_ply[node.ply] = (killers[-1], move) if killers else (move,)


class History(Hint):
    """The history heuristic: try first the moves that did well for this side anywhere.

    Each success counts the square of its depth. Moves that cannot be hashed are left as they come.
    """

    facts = (Fact.KEEPS_MOVES,)

    def __init__(self) -> None:
        self._credit: dict[Turn, dict[object, int]] = defaultdict(partial(defaultdict, int))

    def arrange(self, node: Node[State], moves: list[object]) -> list[object]:
        try:
            return sorted(moves, key=self._credit[node.state.turn].__getitem__, reverse=True)
        except TypeError:  # the moves cannot be hashed
            return moves

    def update(self, node: Node[State], move: object, depth: int) -> None:
        credit = self._credit[node.state.turn]
        if len(credit) > TABLE_SIZE:  # moves that never recur must not fill the memory
            credit.clear()
        try:
            credit[move] += depth * depth
        except TypeError:  # likewise
            return


def _promoted(favourites: tuple[object, ...], moves: list[object]) -> list[object]:
    """The moves, with each favourite that is among them brought to the front in turn."""
    promoted = list(moves)
    for favourite in favourites:
        if favourite in promoted:
            promoted.insert(0, promoted.pop(promoted.index(favourite)))
    return promoted
