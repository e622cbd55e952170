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

Path = tuple[Node[Any], ...]
"""The nodes from one node down to a leaf."""

Found = tuple[Score, Path]
"""What a search backs up from a subtree: the best leaf's score, and the way there."""


class _Pat(Enum):
    STAND_PAT = "STAND_PAT"

    def __repr__(self) -> str:
        return self.name


STAND_PAT = _Pat.STAND_PAT
"""The move of a leaf that takes its parent's position as it stands. No line holds it."""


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


def ending_at(leaf: Node[Any]) -> Path:
    """The path from a leaf. It has no depth left, even if the horizon was meant to lie further."""
    return (marked(leaf, 0) if (leaf.depth_left or 0) > 0 else leaf,)


def conclude(found: Found) -> Result:
    """Turn what a search of the root found into a `Result`. Its score must be inside the window."""
    (_, value, _), path = found
    line = tuple(node.move for node in path[1:] if node.move is not STAND_PAT)
    return Result(reported(value), line, decided=is_the_end(path[-1].state))


def is_the_end(state: State) -> bool:
    """Whether its `outcome()` is how the game ends, and not a table's mean over the dice."""
    return state.outcome() is not None and not is_a_mean(state)


def first_move(state: State) -> tuple[Any, ...]:
    """The line of a search that had no time to choose. Nobody chooses for the dice."""
    return () if state.turn is CHANCE else tuple(islice(state.moves(), 1))


def game_order(state: State, seed: int | None = None) -> Callable[[Node[Any]], int]:
    """A sort key for the children of `state` that no hint sways: by its moves, or by a seed."""
    moves = list(state.moves())
    if seed is not None:
        Random(seed).shuffle(moves)
    names = list(map(str, moves))

    def rank(child: Node[Any]) -> int:
        if child.move in moves:
            return moves.index(child.move)
        name = str(child.move)  # moves that are made anew at each call may never be equal
        return names.index(name) if name in names else -1

    return rank


def nobody_chooses(node: Node[Any], remedy: str = "expectimax") -> LazytreeError:
    """The error for a branching node where neither MAX nor MIN is to move."""
    turn = node.state.turn
    why = f"chance needs {remedy}, which averages" if turn is CHANCE else "it must be MAX or MIN"
    return LazytreeError(f"turn is {turn!r} at {place(node)}: {why}")
