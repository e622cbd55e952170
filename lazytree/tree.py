"""The lazy tree, and the ways in and out of it.

In ML:  datatype 'a itree = iTree of 'a * (unit -> 'a itree seq)
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Generic, Never, TypeVar

from attrs import field

if TYPE_CHECKING:  # Assignment is a type error. A check at run time would slow every search.
    from attrs import frozen as define
else:
    from attrs import define

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


@define(eq=False, weakref_slot=False)
class Tree(Generic[T_co]):
    """A value, and a way to make the subtrees.

    Each call of `children` starts afresh, and builds a child only when it is asked for.
    A tree keeps nothing, and `repr`, `==` and `hash` never expand it.

    >>> Tree("root", lambda: (leaf(letter) for letter in "ab"))
    Tree(value='root')
    """

    value: T_co
    children: Callable[[], Iterator[Tree[T_co]]] = field(repr=False)


no_children: Callable[[], Iterator[Never]] = iter(()).__iter__


def leaf(value: T) -> Tree[T]:
    """A tree with no children.

    >>> list(leaf(7).children())
    []
    """
    return Tree(value, no_children)


def unfold(successors: Callable[[T], Iterable[T]], seed: T) -> Tree[T]:
    """The tree that grows from `seed`. It may be infinitely deep and infinitely wide.

    >>> binary = unfold(lambda n: (2 * n, 2 * n + 1), 1)
    >>> [child.value for child in binary.children()]
    [2, 3]
    """
    return Tree(seed, lambda: (unfold(successors, each) for each in successors(seed)))


def depth_first(tree: Tree[T]) -> Iterator[T]:
    """The values, each before its descendants. It keeps one path in memory, of any length.

    >>> list(depth_first(unfold(range, 3)))
    [3, 0, 1, 0, 2, 0, 1, 0]
    """
    yield tree.value
    path = [tree.children()]
    while path:
        if child := next(path[-1], None):
            yield child.value
            path.append(child.children())
        else:
            path.pop()


def breadth_first(tree: Tree[T]) -> Iterator[T]:
    """The values, level by level. It keeps one level in memory.

    >>> list(breadth_first(unfold(range, 3)))
    [3, 0, 1, 2, 0, 0, 1, 0]
    """
    yield tree.value
    waiting = deque([tree])
    while waiting:
        for child in waiting.popleft().children():
            yield child.value
            waiting.append(child)
