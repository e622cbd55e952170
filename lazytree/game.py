"""What a game is, and how its rules unfold into a tree."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from enum import Enum
from typing import Any, Generic, Protocol, Self, TypeVar

from lazytree.record import Record, make
from lazytree.tree import Tree
from lazytree.validation import fingerprint, require_pure_play, require_state


class Turn(Enum):
    """Who acts in a position. Every value is from MAX's side, and MAX starts the game."""

    MAX = "MAX"
    MIN = "MIN"
    CHANCE = "CHANCE"

    def __repr__(self) -> str:
        return self.name

    __str__ = __repr__


MAX, MIN, CHANCE = Turn.MAX, Turn.MIN, Turn.CHANCE


class State(Protocol):
    """A position. A game is one immutable, hashable class with these members, and no base class."""

    @property
    def turn(self) -> Turn:
        """Who acts. It is never inferred from depth, so an extra turn is no special case."""

    def moves(self) -> Iterable[Any]:
        """The legal moves in a fixed order; none exactly when the game is over. A pass is one."""

    def play(self, move: Any, /) -> Self:
        """The next position. An illegal move raises."""

    def outcome(self) -> float | None:
        """None while the game goes on; then MAX's payoff, as a margin if the game has one."""


S = TypeVar("S", bound=State)


class Node(Record, Generic[S]):
    """A position in a game tree, with the move that led to it and its distance from the root."""

    state: S
    move: Any = None
    ply: int = 0

    def _children(self) -> Iterator[Tree[Node[S]]]:
        # `unfold` would do, but a bound method is a much cheaper thunk than a closure.
        state, ply = self.state, self.ply + 1
        for move in state.moves():
            child = make(Node, (state.play(move), move, ply))
            yield make(Tree, (child, child._children))


def game_tree(state: S) -> Tree[Node[S]]:
    """Every game that can follow `state`. A move is played only when its child is asked for.

    >>> from games.tictactoe import Board
    >>> next(game_tree(Board()).children()).value
    Node(state=Board(cells='X........'), move=0, ply=1)
    """
    require_state(state)
    root = Node(state)

    def children() -> Iterator[Tree[Node[S]]]:
        before = fingerprint(state)
        for child in root._children():
            require_pure_play(state, before, child.value.state)
            yield child

    return Tree(root, children)
