"""The rubric of exercise 4d."""

from lazytree.course.rubrics.probes import countdown, expect, expect_work, take, values, words


def test_values(preorder):
    """The stream has each value before those of its subtrees, as often as it is read."""
    for n in range(5):
        stream = preorder(countdown(n))
        call = f"On the tree from {n} in which the children of n are the numbers below n, it"
        expect(take(99, stream), values(countdown(n)), call)
        expect(take(99, stream), values(countdown(n)), f"{call}, when read again,")


def test_laziness(preorder):
    """A node is built only when its value is asked for."""
    for n in range(1, 6):
        built = []
        take(n, preorder(words(built)))
        expect_work(len(built) + 1, n, f"take({n}, preorder(t)) on an infinite tree", "node")
