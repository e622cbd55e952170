"""What the course's rubrics share: inputs to try, and ways to see what a student's code does."""

from collections import namedtuple
from random import Random
from weakref import WeakSet

from lazytree import Tree
from lazytree.checks.probing import functions_run_by
from lazytree.errors import CheckError
from lazytree.wording import plural, reproducible_line

FAR = 2000
"""Code that reads so many items of an endless source is taken to read them all."""

VERBS = {"board": "built", "node": "built", "call": "made", "step": "ran"}
OWN_WORK = "The exercise is to write the function, and not to call one that does the same."


def expect(given, wanted, call):
    assert given == wanted, (
        f"{call} gave {reproducible_line(repr(given))}, not {reproducible_line(repr(wanted))}."
    )


def expect_work(done, needed, call, thing):
    work = f"{VERBS.get(thing, 'read')} {plural(done, thing)}"
    assert done <= needed, f"{call} {work}, where {needed or 'none'} would do."


def require_values(report):
    """Only the first group of a tree's or a stage's report, so that laziness has its own test."""
    if error := next(report.groups).error:
        raise error


def require_own_work(call, *names, rule=OWN_WORK):
    """Fail if `call()` runs a function whose dotted name begins with one of these."""
    if used := [name for name in functions_run_by(call) if name.startswith(names)]:
        raise CheckError("library", rule, f"It hands the work to {used[0]}.", None)


def small_lists(trials=200):
    """Nested lists of numbers, the smallest first. Ties and negative numbers are common."""
    random = Random(0)

    def lists(depth):
        if depth == 0 or random.random() < 0.25:
            return random.randint(-4, 4)
        return [lists(depth - 1) for _ in range(random.randint(1, 3))]

    return sorted((lists(4) for _ in range(trials)), key=lambda each: len(str(each)))


def small_streams(trials=200):
    """Lists of lists of numbers, the smallest first."""
    random = Random(0)

    def numbers():
        return [random.randint(-4, 4) for _ in range(random.randint(1, 4))]

    streams = ([numbers() for _ in range(random.randint(1, 4))] for _ in range(trials))
    return sorted(streams, key=lambda each: len(str(each)))


def logged(items, log):
    """The items, each of which goes in the log as it is read."""
    for number, item in enumerate(items):
        assert number < FAR, "It goes on reading an endless source."
        log.append(item)
        yield item


def logged_tree(tree, log, endless="It goes on building an endless tree."):
    """The same tree, in which each value below the root goes in the log as its node is built."""

    def children():
        for child in tree.children():
            assert len(log) < 10 * FAR, endless
            log.append(child.value)
            yield logged_tree(child, log, endless)

    return Tree(tree.value, children)


def logged_step(step, log):
    """The same step, each of whose arguments goes in the log."""

    def logging_step(search, board):
        log.append(board)
        assert len(log) < 5 * FAR, "It works out the same boards again and again."
        return step(search, board)

    return logging_step


class Census:
    """It makes numbers, and knows the most of them that were ever alive at once."""

    def __init__(self):
        self.alive, self.most = WeakSet(), 0

    def number(self, value):
        number = _Number(value)
        number.token = token = _Token()
        self.alive.add(token)
        self.most = max(self.most, len(self.alive))
        return number


class _Number(int):
    """Equal numbers would be one member of a set, so each has a token that dies with it."""


class _Token:
    pass


# Chapter 4's streams and trees, which are made of closures

Cons = namedtuple("Cons", "head rest")
ITree = namedtuple("ITree", "value children")


def take(n, seq):
    items = []
    while seq is not None and len(items) < n:
        assert hasattr(seq, "rest"), f"A stream is None or a Cons, and not a {type(seq).__name__}."
        assert callable(seq.rest), "The rest of a Cons must be a thunk."
        items.append(seq.head)
        seq = seq.rest() if len(items) < n else None
    return items


def logged_stream(items, log):
    """The items of a sequence, each of which goes in the log as it is forced."""
    if not items:
        return None
    log.append(items[0])
    return Cons(items[0], lambda: logged_stream(items[1:], log))


def countdown(n):
    """The children of a number are the numbers below it."""
    return ITree(n, lambda: logged_stream([countdown(each) for each in range(n)], []))


def words(log, word=""):
    """A tree that is infinitely deep and wide. Each node below the root is logged when built."""

    def siblings(n):
        assert len(log) < FAR // 20, "It goes on building an infinite tree."
        log.append(child := f"{word}.{n}")
        return Cons(words(log, child), lambda: siblings(n + 1))

    return ITree(word, lambda: siblings(0))


def values(tree):
    """Those of a finite tree, depth first."""
    assert hasattr(tree, "children"), f"A tree is an ITree, and not a {type(tree).__name__}."
    assert callable(tree.children), "The children of an ITree must be a thunk."
    return [tree.value, *(each for child in take(FAR, tree.children()) for each in values(child))]
