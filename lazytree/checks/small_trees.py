"""Trees to try a search on: all the tiny ones, random larger ones, and ways to shrink one."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import product
from random import Random
from typing import Any

from more_itertools import all_equal, ilen, partition, partitions, quantify

from lazytree.game import CHANCE, MAX, MIN, Turn
from lazytree.states.typed import Branch

Written = Any
"""A number, or a `Branch` that names its turn."""

SIMPLE = (1, 0, -1)
"""Zero is false in Python, and a negative number is below a careless start."""

LEAVES = [range(-2, 3), range(-2, 0), range(1, 30), range(-(10**7), 10**7), [-0.5, 0.25, 0.5, 1.5]]
"""Few numbers make ties. And `hash(-1) == hash(-2)`."""


def every_tree(size: int, turns: Sequence[Turn]) -> Iterator[Written]:
    """Every tree of `size` nodes with SIMPLE leaves."""
    if size == 1:
        yield from SIMPLE
        return
    for turn, shares in product(turns, partitions(range(size - 1))):
        for items in product(*(every_tree(len(share), turns) for share in shares)):
            yield branch(turn, items)


def random_tree(random: Random, turns: Sequence[Turn]) -> Written:
    """Often turns alternate, and often a subtree comes again, at its own ply or another."""
    leaves, alternates, repeats = random.choice(LEAVES), random.random() < 0.5, random.random() / 3
    made: list[Written] = []

    def grown(turn: Turn, depth: int) -> Written:
        if made and random.random() < repeats:
            return random.choice(made)
        if depth == 0 or (made and random.random() < 0.2):
            return random.choice(leaves)
        choices = [each for each in turns if each is not turn or not alternates]
        items = [
            grown(random.choice(choices), depth - 1) for _ in range(random.choice([1, 2, 2, 3]))
        ]
        tree = branch(turn, items, [random.randint(1, 3) for _ in items])
        if size(tree) < 8:
            made.append(tree)
        return tree

    return grown(random.choice([MAX, MAX, MIN]), random.randint(2, 5))


def simpler(tree: Written) -> list[Written]:
    """The trees that one change makes of `tree`, and that are simpler; the simplest first."""
    parts = list(dict.fromkeys(_subtrees(tree)))
    everywhere = (_replaced(tree, part, other) for part in parts for other in _changed(part))
    candidates = dict.fromkeys([*everywhere, *_changed_anywhere(tree)])
    return sorted((each for each in candidates if weight(each) < weight(tree)), key=weight)


def weight(tree: Written) -> tuple[int, int, float]:
    """How hard a tree is to read: by its size, then its surprises, then its numbers."""
    leaves, branches = partition(lambda part: isinstance(part, Branch), _subtrees(tree))
    starts_oddly = getattr(tree, "turn", MAX) is not MAX
    return size(tree), starts_oddly + sum(map(_surprises, branches)), sum(map(_ugliness, leaves))


def _surprises(node: Branch) -> int:
    """Its extra turns, and loaded dice."""
    extra_turns = quantify(getattr(item, "turn", None) is node.turn for item in node.items)
    return extra_turns + (0 if all_equal(node.odds) else 1)


def _ugliness(number: float) -> float:
    return (number if number > 0 else 1 - number) + (0 if number == int(number) else 9)


def size(tree: Written) -> int:
    return ilen(_subtrees(tree))


def branch(turn: Turn, items: Sequence[Written], weights: Sequence[int] = ()) -> Branch:
    shares = (weights or [1] * len(items)) if turn is CHANCE else []
    return Branch(turn, tuple(items), tuple(Fraction(share, sum(shares)) for share in shares))


def _changed(tree: Written) -> Iterator[Written]:
    """The changes to the top node alone."""
    yield from (*SIMPLE, *range(2, 10))
    if not isinstance(tree, Branch):
        yield from (int(tree / 2), int(tree / 10), -2, -3)
        return
    turn, items, _ = tree
    yield from _subtrees(tree)
    yield from (branch(other, items) for other in (MAX, MIN, turn) if other)
    if turn and len(items) > 1:
        yield from (branch(turn, items[:at] + items[at + 1 :]) for at in range(len(items)))


def _changed_anywhere(tree: Written) -> Iterator[Written]:
    yield from _changed(tree)
    for at, item in enumerate(getattr(tree, "items", ())):
        before, after = tree.items[:at], tree.items[at + 1 :]
        yield from (tree._replace(items=(*before, new, *after)) for new in _changed_anywhere(item))


def _replaced(tree: Written, old: Written, new: Written) -> Written:
    """Every copy at once, so that a transposition survives."""
    if tree == old or not isinstance(tree, Branch):
        return new if tree == old else tree
    return tree._replace(items=tuple(_replaced(item, old, new) for item in tree.items))


def _subtrees(tree: Written) -> Iterator[Written]:
    yield tree
    for item in getattr(tree, "items", ()):
        yield from _subtrees(item)
