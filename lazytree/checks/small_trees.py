"""Trees to try code on: all the tiny ones, random larger ones, and ways to shrink one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from random import Random
from typing import Any

from attrs import frozen
from more_itertools import all_equal, first, ilen, partition, partitions, quantify, take

from lazytree.checks.faults import Fault, fault_of
from lazytree.game import CHANCE, MAX, MIN, Turn, game_tree
from lazytree.observe.pictures.picture import draw
from lazytree.states.nested import Nested, read_nested
from lazytree.states.typed import Branch, parse_tree
from lazytree.wording import indented

Written = Any
"""A number, or a `Branch`."""
Turns = Sequence[Turn | None]
"""Those that a branch may name. With None, MAX starts and the turns alternate."""

EXHAUSTIVE = 5
"""Every tree of up to this many nodes is tried."""
SHRUNK = 4
"""Shrinking can get stuck, so this many of the failing trees are shrunk."""

CUTS = ["[[0, [1, 1]]]", "[1, [[[0, 1]]]]", "[[0, [[[1, 1]]]]]"]
"""A cut at MAX and a deep cut for each player, so that no mark rests on the luck of the draw."""
LARGE = "[[9999999, [-9999999]]]"
"""For the same reason, a tree with values that pass a home-made infinity."""
TRANSPOSED = "[[0, [0, 1]], [[0, 1]]]"
"""And one with a subtree that is first cut short, and then needed in full."""
FULL = (3, 3, 3, 4, 4, 4, 5, 5, 6, 6)
"""And the depths of some full binary trees that are always tried."""

SIMPLE = (1, 0, -1)
"""Zero is false in Python, and a negative number is below a careless start."""

LEAVES = [range(-2, 3), range(-2, 0), range(1, 30), range(-(10**7), 10**7), [-0.5, 0.25, 0.5, 1.5]]
"""Few numbers make ties. And `hash(-1) == hash(-2)`."""


@frozen
class Forest:
    """Trees, the simplest first. Any tree that is shrunk from them must be one that it `allows`."""

    trees: list[Written]
    allows: Callable[[Nested], bool]

    @classmethod
    def grown(cls, turns: Turns, trials: int, seed: int, lone_leaves: bool = False) -> "Forest":
        def allows(root: Nested) -> bool:
            return (root.turn is MAX or None not in turns) if root.moves() else lone_leaves

        random = Random(seed)
        tiny = [tree for size in range(1, EXHAUSTIVE + 1) for tree in every_tree(size, turns)]
        fixed = [
            *map(parse_tree, [*CUTS, LARGE, TRANSPOSED]),
            *map(partial(_full_tree, Random(0)), FULL),
        ]
        larger = fixed + [random_tree(random, turns) for _ in range(trials)]
        return cls(sorted(tiny + larger, key=weight), allows).where(allows)

    def where(self, test: Callable[[Nested], bool]) -> "Forest":
        kept = [tree for tree in self.trees if test(read_nested(tree))]
        return Forest(kept, lambda root: self.allows(root) and test(root))

    def scaled_down(self) -> "Forest":
        """The same trees, with no value beyond ±100."""

        def scaled(tree: Written) -> Written:
            if isinstance(tree, Branch):
                return tree._replace(items=tuple(map(scaled, tree.items)))
            return tree // 10**5 if abs(tree) > 100 else tree

        return Forest(list(map(scaled, self.trees)), self.allows)

    def with_min_first(self) -> "Forest":
        trees = [tree._replace(turn=MIN) for tree in self.trees]
        return Forest(trees, lambda root: root.turn is MIN and bool(root.moves()))

    def __add__(self, other: "Forest") -> "Forest":
        return Forest(
            self.trees + other.trees, lambda root: self.allows(root) or other.allows(root)
        )

    def require(
        self,
        judge: Callable[[Written], None],
        explain: Callable[[Written, Fault], Fault] = lambda tree, fault: fault,
    ) -> None:
        """Raise `CheckError` with the smallest tree found on which `judge` raises `Broken`."""

        def failures(trees: Iterable[Written]) -> Iterator[tuple[Written, Fault]]:
            allowed = (tree for tree in trees if self.allows(read_nested(tree)))
            return ((tree, fault) for tree in allowed if (fault := fault_of(judge, tree)))

        def shrunk(failure: tuple[Written, Fault]) -> tuple[Written, Fault]:
            while smaller := first(failures(simpler(failure[0])), None):
                failure = smaller
            return failure

        found = ((tree, fault) for tree in self.trees if (fault := fault_of(judge, tree)))
        if shrunken := list(map(shrunk, take(SHRUNK, found))):
            tree, fault = min(shrunken, key=lambda failure: weight(failure[0]))
            root = read_nested(tree)
            picture, *_ = draw(root, game_tree, title="").text().split("\n\n")  # without its key
            scene = [f"The smallest tree found: {root.typed()}", indented(picture)]
            raise explain(tree, fault).error(scene, example=root.typed())


def every_tree(size: int, turns: Turns) -> Iterator[Written]:
    """Every tree of `size` nodes with SIMPLE leaves."""
    if size == 1:
        yield from SIMPLE
        return
    for turn, shares in product(turns, partitions(range(size - 1))):
        for items in product(*(every_tree(len(share), turns) for share in shares)):
            yield branch(turn, items)


def random_tree(random: Random, turns: Turns) -> Written:
    """Often turns alternate, and often a subtree comes again, at its own ply or another."""
    leaves, alternates, repeats = random.choice(LEAVES), random.random() < 0.5, random.random() / 3
    made: list[Written] = []

    def grown(turn: Turn | None, depth: int) -> Written:
        if made and random.random() < repeats:
            return random.choice(made)
        if depth == 0 or (made and random.random() < 0.2):
            return random.choice(leaves)
        choices = [each for each in turns if each is not turn or not (alternates and turn)]
        items = [
            grown(random.choice(choices), depth - 1) for _ in range(random.choice([1, 2, 2, 3]))
        ]
        tree = branch(turn, items, [random.randint(1, 3) for _ in items])
        if size(tree) < 8:
            made.append(tree)
        return tree

    first_turn = None if None in turns else random.choice([MAX, MAX, MIN])
    return grown(first_turn, random.randint(2, 5))


def _full_tree(random: Random, depth: int) -> Written:
    if depth == 0:
        return random.randint(-50, 50)
    return branch(None, [_full_tree(random, depth - 1) for _ in range(2)])


def simpler(tree: Written) -> list[Written]:
    """The trees that one change makes of `tree`, and that are simpler; the simplest first."""
    parts = list(dict.fromkeys(_subtrees(tree)))
    everywhere = (_replaced(tree, part, other) for part in parts for other in _changed(part))
    candidates = dict.fromkeys([*everywhere, *_changed_anywhere(tree)])
    return sorted((each for each in candidates if weight(each) < weight(tree)), key=weight)


def weight(tree: Written) -> tuple[int, int, float]:
    """How hard a tree is to read: by its size, then its surprises, then its numbers."""
    leaves, branches = partition(lambda part: isinstance(part, Branch), _subtrees(tree))
    starts_oddly = getattr(tree, "turn", None) in (MIN, CHANCE)
    return size(tree), starts_oddly + sum(map(_surprises, branches)), sum(map(_ugliness, leaves))


def _surprises(node: Branch) -> int:
    """Its extra turns, and loaded dice."""
    turns = (getattr(item, "turn", None) for item in node.items)
    extra_turns = quantify(turn is node.turn for turn in turns if turn)
    return extra_turns + (0 if all_equal(node.odds) else 1)


def _ugliness(number: float) -> float:
    return (number if number > 0 else 1 - number) + (0 if number == int(number) else 9)


def size(tree: Written) -> int:
    return ilen(_subtrees(tree))


def branch(turn: Turn | None, items: Sequence[Written], weights: Sequence[int] = ()) -> Branch:
    shares = (weights or [1] * len(items)) if turn is CHANCE else []
    return Branch(turn, tuple(items), tuple(Fraction(share, sum(shares)) for share in shares))


def _changed(tree: Written) -> Iterator[Written]:
    """The changes to the top node alone."""
    yield from (*SIMPLE, *range(2, 10))
    if not isinstance(tree, Branch):
        yield from (int(tree / 2), int(tree / 10), -2, -3)
        return
    turn, items = tree.turn, tree.items
    yield from _subtrees(tree)
    yield from (branch(other, items) for other in (MAX, MIN) if turn in (MAX, MIN))
    yield branch(turn, items)  # with fair dice
    if len(items) > 1:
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
