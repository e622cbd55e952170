"""Small trees to try code on, and what a right or a mistaken search gives on each."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from itertools import product
from math import inf
from operator import ge, gt
from random import Random
from typing import Any, NamedTuple

from attrs import evolve, frozen
from more_itertools import all_equal, first, ilen, partition, partitions, quantify, take

from lazytree.checks.faults import Fault, Mistake, fault_of
from lazytree.checks.probing import Path
from lazytree.game import CHANCE, MAX, MIN, Turn, game_tree
from lazytree.pictures.picture import draw
from lazytree.states.written import Branch, Nested, parse_tree, read_nested
from lazytree.wording import indented

# --- Trees to try code on: all the tiny ones, random larger ones, and ways to shrink one.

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


# --- What a search should give on a written tree, and what it gives with each common mistake.


@lru_cache(maxsize=10_000)
def worth(state: Nested, depth: float = inf) -> float:
    """By the definition of minimax, with the mean at a chance node."""
    if depth == 0 or not state.moves():
        return at_a_leaf(state)
    values = [worth(child, depth - 1) for child in state.below]
    if state.turn is CHANCE:
        return float(sum(odds * value for odds, value in zip(state.odds, values, strict=True)))
    return max(values) if state.turn is MAX else min(values)


def at_a_leaf(state: Nested) -> float:
    """A finished game's outcome. Any other gets a number that is not its minimax value."""
    return 10 + sum(map(at_a_leaf, state.below)) if state.moves() else state.below


def estimate(state: Nested) -> float:
    """An evaluator that differs at every ply, and that is wrong about every finished game."""
    return at_a_leaf(state) if state.moves() else 5 - at_a_leaf(state)


TOO_DEEP = Mistake("one ply too many", "At depth 1, evaluate the root's children.")
TOO_SHALLOW = Mistake("one ply too few", TOO_DEEP.advice)
ENDLESS = Mistake("a depth that never runs out", "Count it down, or else name it ply.")
ESTIMATED_END = Mistake("a finished game that is evaluated", "Test outcome() first, and return it.")


class Searched(NamedTuple):
    value: float
    move: int | None
    built: set[Path]


@frozen
class Textbook:
    """Negamax with alpha-beta, and a setting wherever courses differ or students slip."""

    cuts: Callable[[float, float], bool] = ge
    floor: bool = False  # it never returns less than α
    ceiling: bool = False  # nor more than β
    window: Callable[[float, float], tuple[float, float]] = lambda alpha, beta: (-beta, -alpha)
    first_window: tuple[float, float] = (-inf, inf)
    start: Callable[[Nested], float] = lambda state: -inf
    beats: Callable[[float, float], bool] = gt
    mover: Callable[[Nested, Nested], int] = lambda state, root: state.turn.sign
    leaf: Callable[[Nested, bool], float] = lambda state, is_at_the_limit: at_a_leaf(state)
    limit: Callable[[float], float] = lambda depth: depth

    def search(
        self,
        root: Nested,
        depth: float = inf,
        order: Callable[[Nested], Sequence[int]] = Nested.moves,
    ) -> Searched:
        built: set[Path] = set()
        choices: dict[Nested, int] = {}

        def negamax(state: Nested, alpha: float, beta: float, colour: int) -> float:
            built.add(state.path)
            is_at_the_limit = len(state.path) >= self.limit(depth)
            if is_at_the_limit or not state.moves():
                return colour * self.leaf(state, is_at_the_limit)
            if state.turn is CHANCE:
                values = (negamax(child, -inf, inf, colour) for child in state.below)
                return sum(odds * value for odds, value in zip(state.odds, values, strict=True))
            if self.mover(state, root) != colour:
                return -negamax(state, *self.window(alpha, beta), -colour)
            best = max(alpha, self.start(state)) if self.floor else self.start(state)
            for move in order(state):
                if self.beats(value := negamax(state.play(move), alpha, beta, colour), best):
                    best, choices[state] = value, move
                if self.cuts(alpha := max(alpha, best), beta):
                    return beta if self.ceiling else best
            return best

        colour = self.mover(root, root) or 1
        return Searched(
            colour * negamax(root, *self.first_window, colour), choices.get(root), built
        )


RIGHT = Textbook()
LENIENT = Textbook(cuts=gt, floor=True, ceiling=True)
"""Of all the courses' variants, the one that builds the most."""
SHALLOW = evolve(LENIENT, window=lambda alpha, beta: (-inf, -alpha))
"""It tells a child only of its parent's bound, so it makes no deep cut."""


def mistakes(gave: float) -> Iterator[tuple[Mistake, Textbook]]:
    """Each common mistake, in each style of alpha-beta. `gave` is a wrong value that was seen."""
    styles = list(product([ge, gt], [False, True], [False, True]))
    for mistake, searches in _slips(abs(gave) or inf).items():
        for search, (cuts, floor, ceiling) in product(searches, styles):
            cuts = cuts if search.cuts is ge else search.cuts
            yield mistake, evolve(search, cuts=cuts, floor=floor, ceiling=ceiling)


def _slips(large: float) -> dict[Mistake, list[Textbook]]:
    return {
        Mistake("a best value that starts at 0", "Start it at −∞ for MAX, and at ∞ for MIN."): (
            _starting_at(0)
        ),
        Mistake("a window that starts at 0", "Start with α at −∞, and β at ∞."): [
            Textbook(first_window=window) for window in [(0, inf), (-inf, 0)]
        ],
        Mistake("an infinity that is too small", "A value may be any number, so use math.inf."): [
            *_starting_at(-large),
            Textbook(first_window=(-large, large)),
        ],
        Mistake("a cut after the first move", "Look at the test for a cut, and at α and β."): [
            Textbook(cuts=lambda alpha, beta: True)
        ],
        Mistake("the last value and not the best", "Keep the best value so far."): [
            Textbook(beats=lambda value, best: True, cuts=lambda alpha, beta: False)
        ],
        Mistake("a window that is not swapped", "Swap it and negate it, to give (−β, −α)."): [
            Textbook(window=lambda alpha, beta: (-alpha, -beta)),
            Textbook(window=lambda alpha, beta: (beta, alpha)),
        ],
        Mistake("a player on the wrong side", "MAX takes the greatest value, and MIN the least."): [
            Textbook(mover=lambda state, root: 1),
            Textbook(mover=lambda state, root: -1),
            Textbook(mover=lambda state, root: -state.turn.sign),
        ],
        Mistake("turns taken from the depth", "Ask each state for its turn."): [
            Textbook(mover=lambda state, root: (-1) ** len(state.path)),
            Textbook(mover=lambda state, root: (-1) ** len(state.path) * root.turn.sign),
        ],
        Mistake("the wrong side's sign", "Outcomes and estimates are all from MAX's side."): [
            *_signed(lambda state: True),
            *_signed(lambda state: bool(state.moves())),
            *_signed(lambda state: not state.moves()),
        ],
        Mistake("a bound taken for a tie", "Change the move only for a value that is better."): [
            Textbook(beats=ge)
        ],
        TOO_DEEP: [Textbook(limit=lambda depth: depth + 1)],
        TOO_SHALLOW: [
            Textbook(limit=lambda depth: depth - 1),
            Textbook(limit=lambda depth: max(1, depth - 1)),
        ],
        ENDLESS: [Textbook(limit=lambda depth: inf)],
        ESTIMATED_END: [
            Textbook(leaf=lambda state, _: estimate(state)),
            Textbook(leaf=lambda state, at_limit: (estimate if at_limit else at_a_leaf)(state)),
        ],
    }


def _starting_at(start: float) -> list[Textbook]:
    def where(test: Callable[[Nested], bool]) -> Textbook:
        return Textbook(start=lambda state: start if test(state) else -inf)

    return [
        where(lambda state: True),
        where(lambda state: state.turn is MAX),
        where(lambda state: state.turn is MIN),
        where(lambda state: not state.path),
    ]


def _signed(test: Callable[[Nested], bool]) -> list[Textbook]:
    """The leaves that pass `test` count from the mover's side, the other player's, or MIN's."""

    def by(sign: Callable[[Nested], int]) -> Textbook:
        return Textbook(
            leaf=lambda state, _: at_a_leaf(state) * (sign(state) if test(state) else 1)
        )

    return [by(lambda state: state.turn.sign), by(lambda state: -state.turn.sign), by(lambda _: -1)]
