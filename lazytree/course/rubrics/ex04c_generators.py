"""The rubric of exercise 4c."""

from itertools import islice

from lazytree import unfold
from lazytree.checks.tree import check_tree, grade_tree
from lazytree.course.rubrics.probes import (
    countdown,
    expect,
    expect_work,
    logged_stream,
    require_values,
    words,
)


def test_values(items, as_tree):
    """The generator and the tree have the values of the stream and the itree.

    >>> list(items(None))
    []
    """
    expect(list(items(logged_stream("abc", []))), [*"abc"], "items of the stream a, b, c")
    require_values(grade_tree(as_tree(countdown(4)), like=unfold(range, 4)))


def test_laziness(items, as_tree):
    """No item and no child is worked out before it is asked for."""
    read, built = [], []
    list(islice(items(logged_stream(range(100), read)), 3))
    expect_work(len(read), 3, "Taking three of the items", "item")
    tree = as_tree(words(built))
    expect_work(len(built), 0, "as_tree(t)", "node")
    list(islice(tree.children(), 2))
    expect_work(len(built), 2, "Taking two children of as_tree(t)", "node")
    check_tree(as_tree(countdown(4)))
