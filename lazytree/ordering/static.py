"""Move orders that stay the same throughout a search."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Protocol

from attrs import frozen

from lazytree.errors import LazytreeError
from lazytree.facts import Fact
from lazytree.game import State
from lazytree.node import Node
from lazytree.orders import Order
from lazytree.parts import as_written
from lazytree.protocols import priority_of
from lazytree.states.notation import Moves, read_moves


@frozen(repr=False)
class ByKey(Order):
    """The greatest `key(state, move)` first. The default is the game's `priority`, if it has one.

    >>> from games.connect4 import Board
    >>> ByKey().arrange(Node(Board()), [1, 2, 3, 4, 5, 6, 7])
    [4, 3, 5, 2, 6, 1, 7]
    """

    key: Callable[[Any, Any], Any] | None = None

    facts = (Fact.KEEPS_MOVES,)

    def arrange(self, node: Node[Any], moves: list[Any]) -> list[Any]:
        key = partial(self.key, node.state) if self.key else priority_of(node.state)
        return sorted(moves, key=key, reverse=True) if key is not None else moves

    def __repr__(self) -> str:
        return f"ByKey({as_written(self.key) if self.key else ''})"


class Recorded(Protocol):
    """A `GameRecord`, as far as an order needs one."""

    def replayed(self, start: Any, /) -> list[tuple[Any, Any, Any]]: ...


class MoveStatistics(Order):
    """First the moves that earlier games chose most often, of the times that they could have.

    Each game is a `GameRecord`, or the moves from `start` as `replay` reads them.

    >>> from games.tictactoe import Board
    >>> statistics = MoveStatistics(Board(), ["4 0 8", "4 2 6", "0 4 8"])
    >>> statistics.arrange(Node(Board()), [0, 1, 4])
    [4, 0, 1]
    """

    facts = (Fact.KEEPS_MOVES,)

    def __init__(self, start: State, games: Iterable[Recorded | Moves]) -> None:
        self._offered: Counter[object] = Counter()
        self._chosen: Counter[object] = Counter()
        for number, game in enumerate(games, start=1):
            try:
                for state, chosen, _ in _steps(start, game):
                    self._offered.update((state.turn, str(move)) for move in state.moves())
                    self._chosen[state.turn, str(chosen)] += 1
            except LazytreeError as error:
                raise LazytreeError(f"game {number}, {error}") from None

    def arrange(self, node: Node[Any], moves: list[Any]) -> list[Any]:
        def share(move: Any) -> float:
            # One imagined choice at random, so that a move seen once or never is no extreme.
            seen = node.state.turn, str(move)
            return (self._chosen[seen] + 1 / len(moves)) / (self._offered[seen] + 1)

        return sorted(moves, key=share, reverse=True)

    def __repr__(self) -> str:
        return f"MoveStatistics(<{self._chosen.total():,} moves>)"


def _steps(start: State, game: Recorded | Moves) -> list[tuple[Any, Any, Any]]:
    if hasattr(game, "replayed"):
        return game.replayed(start)
    if hasattr(game, "reason"):  # a reader's RejectedGame
        raise LazytreeError(f"which does not replay, must be left out: {game}")
    return read_moves(start, game)
