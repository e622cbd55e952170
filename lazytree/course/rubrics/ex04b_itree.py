"""The rubric of exercise 4b."""

from lazytree.course.rubrics.probes import countdown, expect, expect_work, take, values, words


def test_values(itmap, itprune):
    """The trees have the right values in the right places."""
    tree = "the tree in which the children of n are the numbers below n"
    expect(values(itmap(str, countdown(2))), ["2", "0", "1", "0"], f"itmap(str, t) on {tree}")
    for depth, wanted in enumerate([[3], [3, 0, 1, 2], [3, 0, 1, 0, 2, 0, 1]]):
        call = f"itprune({depth}, t) on {tree}, from 3 and read depth first,"
        expect(values(itprune(depth, countdown(3))), wanted, call)


def test_the_delay_of_children(itmap, itprune):
    """No child is built until children() is called."""
    for call, built in _after_reading(0, itmap, itprune):
        expect_work(len(built), 0, call, "node")
    built = []
    itprune(0, words(built)).children()
    expect_work(len(built), 0, "itprune(0, t).children()", "node")


def test_the_delay_of_siblings(itmap, itprune):
    """No sibling is built until it is asked for."""
    for call, built in _after_reading(2, itmap, itprune):
        expect_work(len(built), 2, f"Taking two children of {call}", "node")


def _after_reading(n, itmap, itprune):
    for call, stage, setting in ("itmap(len, t)", itmap, len), ("itprune(3, t)", itprune, 3):
        built = []
        tree = stage(setting, words(built))
        if n:
            take(n, tree.children())
        yield call, built
