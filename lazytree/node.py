"""The value at a node of a game tree: a position, and where in the tree it stands."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic

from attrs import field
from typing_extensions import TypeVar

if TYPE_CHECKING:  # as for `Tree`
    from attrs import frozen as define
else:
    from attrs import define

S_co = TypeVar("S_co", covariant=True)
M_co = TypeVar("M_co", covariant=True, default=Any)


@define(unsafe_hash=True, weakref_slot=False)
class Node(Generic[S_co, M_co]):
    """A position, with the move that led to it and its distance from the root.

    `Node[Board, str]` is a node whose state is a `Board` and whose move is a `str`.

    Once the tree is cut, `depth_left` is the distance to the horizon. Nodes with one state, ply,
    `depth_left` and `cut_by` have the same subtree, and a transposition table relies on that.
    """

    state: S_co
    move: M_co = None  # type: ignore[assignment]  # only the root has none
    ply: int = 0
    depth_left: int | None = field(default=None, eq=False)
    cut_by: Any = field(default=None, eq=False, repr=False)  # None for `prune`

    def __reduce__(self) -> tuple[object, ...]:
        return Node, (self.state, self.move, self.ply, self.depth_left)  # `cut_by` may not pickle


_blank: Callable[[type], Any] = object.__new__


def marked(value: Any, depth_left: int, cut_by: object = None) -> Any:
    """Mark a node with the depth that a cut leaves it. A value that is no `Node` is unchanged.

    `cut_by` tells this cut from others. It is a function from a depth to the stage that would cut
    the subtree there. A node under two cuts keeps a tuple of both, the later one first.

    >>> marked(marked(Node("board"), 2), 5).depth_left, marked("text", 5)
    (2, 'text')
    """
    if type(value) is not Node:
        return value
    if value.depth_left is not None:
        if cut_by or value.cut_by:  # only both cuts together say what is left of the subtree
            cut_by = cut_by, depth_left, value.cut_by, value.depth_left
        depth_left = min(depth_left, value.depth_left)
    copy = _blank(Node)  # every board of a search passes here, and `Node(...)` is slower
    copy.state, copy.move, copy.ply = value.state, value.move, value.ply
    copy.depth_left, copy.cut_by = depth_left, cut_by
    return copy


def unmarked(value: Any) -> Any:
    """The node without the marks of any cut."""
    return Node(value.state, value.move, value.ply) if type(value) is Node else value


def state_in(value: object) -> object:
    """A node's state. Any other value of a tree stands for itself."""
    return value.state if isinstance(value, Node) else value
