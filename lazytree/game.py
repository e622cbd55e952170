"""What a game is, and how its rules unfold into a tree."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from enum import Enum
from functools import partial
from typing import Any, Protocol, Self, overload

from typing_extensions import TypeVar

from lazytree.node import M_co, Node, S_co
from lazytree.orders import Orders, read_orders
from lazytree.steps import source
from lazytree.tree import Tree


class Turn(Enum):
    """Who acts in a position. Every value is from MAX's side, and MAX starts the game."""

    MAX = "MAX"
    MIN = "MIN"
    CHANCE = "CHANCE"

    @property
    def rival(self) -> Turn:
        """The other player. For CHANCE, it is CHANCE."""
        return MIN if self is MAX else MAX if self is MIN else self

    @property
    def sign(self) -> int:
        """The factor that turns MAX's value into this player's: 1, −1, or 0 for chance."""
        return (self is MAX) - (self is MIN)

    def __repr__(self) -> str:
        return self.name

    __str__ = __repr__
    __hash__ = object.__hash__  # Enum's own is slow, and a table hashes every state


MAX = Turn.MAX
MIN = Turn.MIN
CHANCE = Turn.CHANCE


class State(Protocol):
    """A position. A game is one immutable, hashable class with these members, and no base class."""

    @property
    def turn(self) -> Turn:
        """Who acts. It is never inferred from depth, so an extra turn needs no special case."""

    def moves(self) -> Iterable[Any]:
        """The legal moves in a fixed order, a pass included. Only a finished game has none."""

    def play(self, move: Any, /) -> Self:
        """The position after `move`. An illegal move raises an error."""

    def outcome(self) -> float | None:
        """MAX's payoff, such as a winning margin, or None while the game goes on."""


S = TypeVar("S", bound=State, default=Any)  # a state
M = TypeVar("M")  # a move
N = TypeVar("N", bound=Node[State])

GameTree = Tree[Node[State]]
"""The tree of any game. A stage that gives a tree of the same game says so with `Tree[N]`."""


class Rules(Protocol[S_co, M_co]):
    """A `State` as a type checker reads it, to learn the types of its positions and its moves."""

    @property
    def turn(self) -> Turn: ...
    def moves(self) -> Iterable[M_co]: ...
    def play(self, move: Any, /) -> S_co: ...
    def outcome(self) -> float | None: ...


def awaits_a_player(state: State) -> bool:
    return state.turn is not CHANCE and state.outcome() is None


Watch = Callable[[Tree[Node[Any]]], Tree[Node[Any]]]
"""A stage for straight after `game_tree`, such as one that counts or shows progress."""

Horizon = Callable[[int], Watch]
"""A function like `prune`, from a depth to the stage that cuts the tree at that depth."""


@overload
def game_tree(state: Rules[S, M], *, order: Orders = ...) -> Tree[Node[S, M]]: ...
@overload
def game_tree(*, order: Orders) -> Callable[[Rules[S, M]], Tree[Node[S, M]]]: ...
@source
def game_tree(state: S, *, order: Orders = ()) -> Tree[Node[S]]:
    """Every game that can follow `state`. A move is played only when its child is asked for.

    This is `unfold` over the moves, written as one loop. Each `order` in turn may rearrange or drop
    a node's moves, which builds no board.

    >>> from games.tictactoe import Board
    >>> next(game_tree(Board()).children()).value
    Node(state=Board(cells='X........'), move=0, ply=1, depth_left=None)
    >>> backwards = game_tree(order=lambda node, moves: moves[::-1])
    >>> next(backwards(Board()).children()).value.move
    8
    """
    arrange = read_orders(order)

    def children(node: Node[S]) -> Iterator[Tree[Node[S]]]:
        state, ply = node.state, node.ply + 1
        for move in arrange(node) if arrange else state.moves():
            child = Node(state.play(move), move, ply)
            yield Tree(child, partial(children, child))

    root = state if isinstance(state, Node) else Node(state)  # `graft` starts further down
    return Tree(root, partial(children, root))
