"""What a search returns."""

from typing import Any

from attrs import frozen

from lazytree.errors import LazytreeError
from lazytree.game import CHANCE, Node
from lazytree.search.scoring import Score, place

Path = tuple[Node[Any], ...]
"""The nodes from one node down to a leaf."""

Found = tuple[Score, Path]
"""What a search backs up from a subtree: the best leaf's score, and the way there."""


@frozen
class Result:
    """The value of a tree from MAX's side, and the line of best play that reaches it.

    `decided` says that the line ends the game, so `value` is an outcome and not an estimate.

    >>> Result(value=3, line=("d3", "c3")).move
    'd3'
    """

    value: float
    line: tuple[Any, ...]
    decided: bool = False

    @property
    def move(self) -> Any:
        """The best move, or None if the root is a leaf."""
        return self.line[0] if self.line else None


def conclude(found: Found) -> Result:
    """Turn what reached the root into a `Result`."""
    (_, value, _), path = found
    line = tuple(node.move for node in path[1:])
    return Result(value, line, decided=path[-1].state.outcome() is not None)


def nobody_chooses(node: Node[Any]) -> LazytreeError:
    """The error for a branching node where neither MAX nor MIN is to move."""
    turn = node.state.turn
    why = "chance needs a search that averages" if turn is CHANCE else "it must be MAX or MIN"
    return LazytreeError(f"turn is {turn!r} at {place(node)}: {why}")
