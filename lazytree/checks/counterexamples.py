"""Finding the smallest example of a fault: a line of moves in a game, or a small tree.

As in property-based testing, a check tries every small case and then random larger ones, and it
shrinks a case that fails.
"""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from itertools import product, takewhile
from math import inf
from random import Random
from typing import Generic, NamedTuple, TypeVar

from attrs import frozen
from more_itertools import all_equal, first, ilen, partitions, quantify, take

from lazytree.checks.faults import Fault, fault_of
from lazytree.errors import CheckError
from lazytree.game import CHANCE, MAX, MIN, Turn, game_tree
from lazytree.pictures.picture import draw
from lazytree.states.nested import Branch, Nested, parse_tree, read_nested
from lazytree.wording import indented, one_line, plural

T = TypeVar("T")
P = TypeVar("P")


def _shrunk(simpler_failures: Callable[[T], Iterable[T]], failure: T) -> T:
    """Take a simpler failure for as long as there is one. That may end in a local minimum."""
    while simpler := first(simpler_failures(failure), None):
        failure = simpler
    return failure


# Lines of moves

Line = tuple[str, ...]
"""The names of the moves that lead to a position."""

Successors = Mapping[str, Callable[[], P]]
"""For each move's name, a function that makes the next position."""

NEAREST = 2_000
LONGEST_GAME = 300
MOVES_PER_PLAYOUT = 600
"""A game that offers more moves than this in a playout, as chess does, gets fewer playouts."""
LINES_TO_SHRINK = 3


class Finding(NamedTuple, Generic[P]):
    line: Line
    position: P | None  # None if the last move could not be played
    fault: Fault


class Explorer(Generic[P]):
    """Applies `inspect(position, line)`, which raises at a fault, to many positions of a game.

    When a playout meets a fault, up to `budget` more positions are searched for a nearer one.
    """

    def __init__(
        self,
        start: P,
        inspect: Callable[[P, Line], Successors[P]],
        show: Callable[[P], str],
        budget: int = 5_000,
    ) -> None:
        self._start, self._inspect, self._show, self._budget = start, inspect, show, budget
        self._frontier: deque[tuple[Line, Callable[[], P]]] = deque([((), lambda: start)])
        self._expanded: set[P] = set()
        self._moves_seen = 0
        self.positions: set[P] = set()

    def try_the_nearest(self) -> None:
        if found := self._breadth_first(NEAREST, within=LONGEST_GAME):
            raise self.error(found, is_shortest=True)

    def try_playouts(self, playouts: int, seed: int) -> None:
        random, enough = Random(seed), self._moves_seen + playouts * MOVES_PER_PLAYOUT
        affordable = takewhile(lambda _: self._moves_seen < enough, range(playouts))
        games = (self._walk(lambda _, names: random.choice(names)) for _ in affordable)
        if findings := sorted(filter(None, games), key=_length)[:LINES_TO_SHRINK]:
            found = min((_shrunk(self._shorter, each) for each in findings), key=_length)
            nearer = self._breadth_first(self._budget, within=_length(found) - 1)
            is_shortest = nearer is not None or self._sound_length >= _length(found) - 1
            raise self.error(nearer or found, is_shortest)

    def error(self, found: Finding[P], is_shortest: bool) -> CheckError:
        line, position, fault = found
        claim = "the shortest way there" if is_shortest else "the shortest way found"
        way = f"After {plural(len(line), 'move')}, {claim}: {line_text(line)}"
        board = [] if position is None else [self._show(position)]
        return fault.error([way if line else "At the start:", *board], example=line)

    @property
    def _sound_length(self) -> float:
        """Every line up to this length is known to have no fault."""
        return len(self._frontier[0][0]) - 1 if self._frontier else inf

    def _breadth_first(self, most: int, within: int) -> Finding[P] | None:
        """Search at `most` so many positions, going on from where the last call stopped."""
        for _ in range(most):
            if self._sound_length >= within:
                break
            line, make = self._frontier.popleft()
            if isinstance(reached := self._visit(make, line), Finding):
                return reached
            position, successors = reached
            # The budget would run out before the end of a longer queue was reached.
            if position not in self._expanded and len(self._frontier) <= NEAREST + self._budget:
                self._expanded.add(position)
                self._frontier.extend(((*line, name), each) for name, each in successors.items())
        return None

    def _shorter(self, found: Finding[P]) -> Iterator[Finding[P]]:
        """The faults that remain when a run of moves is left out, the longest runs first."""
        line = found.line
        for size in 32, 16, 8, 4, 2, 1:
            for at in range(0, len(line) - size + 1, size):
                if shorter := self._replay(line[:at] + line[at + size :]):
                    yield shorter

    def _replay(self, moves: Line) -> Finding[P] | None:
        return self._walk(lambda line, _: first(moves[len(line) :], None))

    def _walk(self, choose: Callable[[Line, list[str]], str | None]) -> Finding[P] | None:
        line: Line = ()
        reached = self._visit(lambda: self._start, line)
        while not isinstance(reached, Finding):
            _, successors = reached
            name = choose(line, list(successors)) if successors else None
            if name is None or name not in successors or len(line) >= LONGEST_GAME:
                return None
            reached = self._visit(successors[name], line := (*line, name))
        return reached

    def _visit(self, make: Callable[[], P], line: Line) -> tuple[P, Successors[P]] | Finding[P]:
        position = None
        try:
            successors = self._inspect(position := make(), line)
        except Fault as fault:
            return Finding(line, position, fault)
        self.positions.add(position)
        self._moves_seen += len(successors)
        return position, successors


def line_text(line: Line) -> str:
    return " ".join(map(one_line, line))


def _length(found: Finding[P]) -> int:
    return len(found.line)


# Small trees

SmallTree = Branch | float
Turns = Sequence[Turn | None]
"""The turns that a branch may have. With None, MAX starts and the turns alternate."""

EXHAUSTIVE = 5
"""Every tree of up to this many nodes is tried."""
TREES_TO_SHRINK = 4

FIXED_TREES = [
    "[[0, [1, 1]]]",  # a cut at a MAX node
    "[1, [[[0, 1]]]]",  # a deep cut for each player
    "[[0, [[[1, 1]]]]]",
    "[[9999999, [-9999999]]]",  # values beyond a home-made infinity
    "[[0, [0, 1]], [[0, 1]]]",  # a subtree that is first cut short, and then needed in full
]
FULL_DEPTHS = (3, 3, 3, 4, 4, 4, 5, 5, 6, 6)
"""Those trees and full binary trees of these depths are always tried, so no mark rests on luck."""

SIMPLE_LEAVES = (1, 0, -1)
"""Zero is false in Python, and a negative number is below a best value that starts at 0."""
RANDOM_LEAVES: list[Sequence[float]] = [
    range(-2, 3),  # so few numbers make ties
    range(-2, 0),  # hash(-1) == hash(-2)
    range(1, 30),
    range(-(10**7), 10**7),
    [-0.5, 0.25, 0.5, 1.5],
]

root_of = lru_cache(maxsize=10_000)(read_nested)
"""The first state of a small tree. Each of a check's tests asks for the same ones."""


@frozen
class Forest:
    """Trees to try, the simplest first. Shrinking may only lead to a tree that it `allows`."""

    trees: list[SmallTree]
    allows: Callable[[Nested], bool]

    @classmethod
    def generate(cls, turns: Turns, trials: int, seed: int, lone_leaves: bool = False) -> "Forest":
        def allows(root: Nested) -> bool:
            return (root.turn is MAX or None not in turns) if root.moves() else lone_leaves

        random = Random(seed)
        tiny = [tree for size in range(1, EXHAUSTIVE + 1) for tree in every_tree(size, turns)]
        fixed = [tree for tree in map(parse_tree, FIXED_TREES) if isinstance(tree, Branch)]
        full = map(partial(_full_tree, Random(0)), FULL_DEPTHS)
        larger = [_random_tree(random, turns) for _ in range(trials)]
        return cls(sorted([*tiny, *fixed, *full, *larger], key=_complexity), allows).where(allows)

    def require(
        self,
        test: Callable[[SmallTree], None],
        explain: Callable[[SmallTree, Fault], Fault] = lambda tree, fault: fault,
    ) -> None:
        """Raise `CheckError` with the smallest tree found on which `test` raises a fault."""

        def failures(trees: Iterable[SmallTree]) -> Iterator[tuple[SmallTree, Fault]]:
            return ((tree, fault) for tree in trees if (fault := fault_of(test, tree)))

        def simpler(failure: tuple[SmallTree, Fault]) -> Iterator[tuple[SmallTree, Fault]]:
            return failures(tree for tree in _simpler(failure[0]) if self.allows(root_of(tree)))

        if found := take(TREES_TO_SHRINK, failures(self.trees)):
            smallest = (_shrunk(simpler, each) for each in found)
            tree, fault = min(smallest, key=lambda failure: _complexity(failure[0]))
            root = root_of(tree)
            picture, *_ = draw(root, game_tree, title="").text().split("\n\n")  # without its key
            paragraphs = [f"The smallest tree found: {root.typed()}", indented(picture)]
            raise explain(tree, fault).error(paragraphs, example=root.typed())

    def where(self, test: Callable[[Nested], bool]) -> "Forest":
        kept = [tree for tree in self.trees if test(root_of(tree))]
        return Forest(kept, lambda root: self.allows(root) and test(root))

    def up_to(self, plies: int) -> "Forest":
        return self.where(lambda root: root.plies_left <= plies)

    def scaled_down(self) -> "Forest":
        """The same trees, with no value beyond ±100."""

        def scaled(tree: SmallTree) -> SmallTree:
            if isinstance(tree, Branch):
                return tree._replace(items=tuple(map(scaled, tree.items)))
            return tree // 10**5 if abs(tree) > 100 else tree

        return Forest(list(map(scaled, self.trees)), self.allows)

    def with_min_first(self) -> "Forest":
        branches = (tree for tree in self.trees if isinstance(tree, Branch))
        return Forest(
            [tree._replace(turn=MIN) for tree in branches],
            lambda root: root.turn is MIN and bool(root.moves()),
        )

    def __add__(self, other: "Forest") -> "Forest":
        return Forest(
            self.trees + other.trees, lambda root: self.allows(root) or other.allows(root)
        )


def every_tree(size: int, turns: Turns) -> Iterator[SmallTree]:
    """Every tree of `size` nodes whose leaves are SIMPLE_LEAVES."""
    if size == 1:
        yield from SIMPLE_LEAVES
        return
    for turn, shares in product(turns, partitions(range(size - 1))):
        for items in product(*(every_tree(len(share), turns) for share in shares)):
            yield _branch(turn, items)


def _random_tree(random: Random, turns: Turns) -> SmallTree:
    """A tree in which the turns often alternate, and a subtree often occurs more than once."""
    leaves = random.choice(RANDOM_LEAVES)
    alternates, repeats = random.random() < 0.5, random.random() / 3
    made: list[SmallTree] = []

    def grown(turn: Turn | None, depth: int) -> SmallTree:
        if made and random.random() < repeats:
            return random.choice(made)
        if depth == 0 or (made and random.random() < 0.2):
            return random.choice(leaves)
        choices = [each for each in turns if each is not turn or not (alternates and turn)]
        width = random.choice([1, 2, 2, 3])
        items = [grown(random.choice(choices), depth - 1) for _ in range(width)]
        tree = _branch(turn, items, [random.randint(1, 3) for _ in items])
        if ilen(_subtrees(tree)) < 8:
            made.append(tree)
        return tree

    first_turn = None if None in turns else random.choice([MAX, MAX, MIN])
    return grown(first_turn, random.randint(2, 5))


def _full_tree(random: Random, depth: int) -> SmallTree:
    if depth == 0:
        return random.randint(-50, 50)
    return _branch(None, [_full_tree(random, depth - 1) for _ in range(2)])


def _branch(turn: Turn | None, items: Sequence[SmallTree], weights: Sequence[int] = ()) -> Branch:
    shares = (weights or [1] * len(items)) if turn is CHANCE else []
    return Branch(turn, tuple(items), tuple(Fraction(share, sum(shares)) for share in shares))


def _simpler(tree: SmallTree) -> list[SmallTree]:
    """The simpler trees that differ from `tree` by one change, the simplest first."""
    parts = dict.fromkeys(_subtrees(tree))
    everywhere = (_replaced(tree, part, other) for part in parts for other in _changed(part))
    candidates, limit = dict.fromkeys([*everywhere, *_changed_anywhere(tree)]), _complexity(tree)
    return sorted((each for each in candidates if _complexity(each) < limit), key=_complexity)


def _complexity(tree: SmallTree) -> tuple[int, int, float]:
    """How hard a tree is to read: by its size, then its unusual nodes, then its numbers."""
    size, unusual, numbers = _totals(tree)
    return size, unusual + (getattr(tree, "turn", None) in (MIN, CHANCE)), numbers


@lru_cache(maxsize=10_000)
def _totals(tree: SmallTree) -> tuple[int, int, float]:
    """The number of nodes, the number of extra turns and loaded dice, and the leaves' cost."""
    if not isinstance(tree, Branch):
        return 1, 0, (tree if tree > 0 else 1 - tree) + (0 if tree == int(tree) else 9)
    sizes, unusual, numbers = zip(*map(_totals, tree.items), strict=True)
    turns = (getattr(item, "turn", None) for item in tree.items)
    own = quantify(turn is tree.turn for turn in turns if turn) + (not all_equal(tree.odds))
    return 1 + sum(sizes), own + sum(unusual), sum(numbers)


def _changed(tree: SmallTree) -> Iterator[SmallTree]:
    """The trees that differ from `tree` by a change to its root."""
    yield from (*SIMPLE_LEAVES, *range(2, 10))
    if not isinstance(tree, Branch):
        yield from (int(tree / 2), int(tree / 10), -2, -3)
        return
    turn, items = tree.turn, tree.items
    yield from _subtrees(tree)
    yield from (_branch(other, items) for other in (MAX, MIN) if turn in (MAX, MIN))
    yield _branch(turn, items)  # with fair dice
    if len(items) > 1:
        yield from (_branch(turn, items[:at] + items[at + 1 :]) for at in range(len(items)))


def _changed_anywhere(tree: SmallTree) -> Iterator[SmallTree]:
    yield from _changed(tree)
    if isinstance(tree, Branch):
        for at, item in enumerate(tree.items):
            for new in _changed_anywhere(item):
                yield tree._replace(items=(*tree.items[:at], new, *tree.items[at + 1 :]))


def _replaced(tree: SmallTree, old: SmallTree, new: SmallTree) -> SmallTree:
    """Replace every copy of `old` at once, so that a transposition survives."""
    if tree == old or not isinstance(tree, Branch):
        return new if tree == old else tree
    return tree._replace(items=tuple(_replaced(item, old, new) for item in tree.items))


def _subtrees(tree: SmallTree) -> Iterator[SmallTree]:
    yield tree
    for item in getattr(tree, "items", ()):
        yield from _subtrees(item)
