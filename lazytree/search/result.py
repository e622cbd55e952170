"""What a search returns."""

from collections.abc import Callable
from enum import Enum
from itertools import islice
from random import Random
from typing import Any, Generic

from attrs import frozen

from lazytree.errors import LazytreeError
from lazytree.game import CHANCE, State
from lazytree.node import M_co, Node, marked
from lazytree.protocols import is_a_mean
from lazytree.search.scoring import Score, reported
from lazytree.states.naming import place


@frozen(repr=False)
class Result(Generic[M_co]):
    """The value of a tree from MAX's side, and the line of best play that reaches it.

    `decided` says that the line ends the game, so `value` is an outcome and not an estimate.
    `deepen` adds its `depth`, and whether it is `solved`, so that no deeper search could change it.
    `BestMoves` adds a `ranking` of the root's moves, and `mcts` its number of `simulations` too.
    From `mcts` and `proof_number`, `solved` says that the result is proved.

    >>> Result(value=3, line=("d3", "c3")).move
    'd3'
    """

    value: float
    line: tuple[M_co, ...]
    decided: bool = False
    depth: int | None = None
    solved: bool | None = None
    ranking: tuple["Result[M_co]", ...] = ()
    simulations: int | None = None

    @property
    def move(self) -> M_co:
        """The best move, or None if the root is a leaf."""
        # The type leaves None out, or every `play(result.move)` would need a check.
        return self.line[0] if self.line else None  # type: ignore[return-value]

    def __repr__(self) -> str:
        shown = ["value", "line", "decided"]
        shown += ["depth", "solved"] if self.depth is not None else []
        shown += ["simulations", "solved"] if self.simulations is not None else []
        shown += ["solved"] if self.solved and "solved" not in shown else []
        shown += ["ranking"] if self.ranking and self.simulations is None else []
        return f"Result({', '.join(f'{name}={getattr(self, name)!r}' for name in shown)})"


Path = tuple[Node[Any], ...]
"""The nodes from one node down to a leaf."""

Found = tuple[Score, Path]
"""What a search backs up from a subtree: the best leaf's score, and the path to that leaf."""


class _PseudoMove(Enum):
    """A move that a search makes up. No game offers it, and no line of a `Result` holds it."""

    STAND_PAT = "STAND_PAT"
    NULL_MOVE = "NULL_MOVE"

    def __repr__(self) -> str:
        return self.name

    __str__ = __repr__


STAND_PAT = _PseudoMove.STAND_PAT
"""The move to a leaf at which the player accepts the position as it stands, in `quiescence`."""

NULL_MOVE = _PseudoMove.NULL_MOVE
"""The pass that `null_move` tries, although the rules do not allow it."""


def conclude(found: Found) -> Result:
    """Turn what a search of the root found into a `Result`. Its score must be inside the window."""
    (_, value, _), path = found
    line = tuple(node.move for node in path[1:] if node.move is not STAND_PAT)
    return Result(reported(value), line, decided=is_the_end(path[-1].state))


def ending_at(leaf: Node[State]) -> Path:
    """The path that ends at this leaf, which has no depth left even if the horizon lies further."""
    return (marked(leaf, 0) if (leaf.depth_left or 0) > 0 else leaf,)


def is_the_end(state: State) -> bool:
    """Whether the game is really over, and `outcome()` is not an endgame table's expected value."""
    return state.outcome() is not None and not is_a_mean(state)


def first_move(state: State) -> tuple[Any, ...]:
    """The line to report if a search had no time to choose. At a chance node it is empty."""
    return () if state.turn is CHANCE else tuple(islice(state.moves(), 1))


def game_order(state: State, seed: int | None = None) -> Callable[[Node[State]], int]:
    """A sort key for the children of `state` that does not depend on any move ordering.

    It follows the order of `state.moves()`, which is first shuffled if there is a `seed`.
    """
    moves = list(state.moves())
    if seed is not None:
        Random(seed).shuffle(moves)
    names = list(map(str, moves))

    def index(child: Node[State]) -> int:
        if child.move in moves:
            return moves.index(child.move)
        name = str(child.move)  # moves without an `==` differ from one call to the next
        return names.index(name) if name in names else -1

    return index


def no_player_error(node: Node[State], remedy: str = "expectimax") -> LazytreeError:
    """The error for a node that has children, although neither MAX nor MIN is to move."""
    turn = node.state.turn
    why = f"chance needs {remedy}, which averages" if turn is CHANCE else "it must be MAX or MIN"
    return LazytreeError(f"turn is {turn!r} at {place(node)}: {why}")
