"""Exercises in alpha-beta: random trees of equal difficulty, with questions and answers."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import cycle, islice
from math import inf, prod
from random import Random
from string import ascii_uppercase
from typing import NamedTuple

from more_itertools import chunked
from toolz import groupby

from lazytree.errors import LazytreeError, require_count
from lazytree.game import game_tree
from lazytree.node import Node
from lazytree.search.alphabeta import alphabeta
from lazytree.states.nested import Nested, from_nested
from lazytree.tracing.events import Cut, Evaluate
from lazytree.tracing.narration import child_name, given_name, has_names, move_names, number_text
from lazytree.tracing.trace import Recording, record
from lazytree.tree import depth_first
from lazytree.wording import listed, plural

_DEPTHS = range(2, 6)

_QUESTIONS = (
    "1. What is the root worth, and which move is best?",
    "2. Which leaves are evaluated, in order?",
    "3. Which subtrees are cut off, and so never built? Name the top node of each.",
)


class Answers(NamedTuple):
    value: str
    move: str
    leaves: list[str]
    cut_off: list[str]

    def texts(self) -> list[str]:
        """One answer for each question."""
        best = f"{self.value}, by {self.move}" if self.move else self.value
        return [best, listed(self.leaves), ", ".join(self.cut_off) or "none"]

    def lines(self) -> list[str]:
        """The lines to print after the questions."""
        return ["", "Answer", "", *(f"{n}. {text}" for n, text in enumerate(self.texts(), start=1))]


def questions(root: Node[Nested]) -> list[str]:
    """What a quiz asks of the tree below the node `root`."""
    naming = "A node is named by its moves, as in 1.0."
    if has_names(root):
        nodes = (each.state for each in depth_first(game_tree(root.state)))
        unnamed = [each.label for each in nodes if each.path and not each.name]
        naming = f"A node with no name goes by its moves, as in {unnamed[0]}." if unnamed else ""
    return [f"Use alpha-beta, first child first. Cut at α ≥ β. {naming}".strip(), *_QUESTIONS]


def answers(recording: Recording) -> Answers:
    result, root = recording.result, recording.tree.value
    best = [
        f"move {name}" if name == str(result.move) else f"the move to {name}"
        for name in move_names(root, result.line[:1])
    ]
    leaves = [
        f"{given_name(each.node)}={number_text(each.value or 0)}".removeprefix("=")
        for each in recording.events
        if isinstance(each, Evaluate)
    ]
    cuts = (each for each in recording.events if isinstance(each, Cut))
    cut_off = [child_name(cut.path, cut.node, move) for cut in cuts for move in cut.skipped]
    return Answers(number_text(result.value), "".join(best), leaves, cut_off)


def quiz_tree(seed: int, depth: int) -> list[object]:
    """A random tree of nested lists, on which alpha-beta makes at least `depth - 1` cuts.

    No two leaves are equal, so a search that fails soft makes the same cuts at α ≥ β as at α > β.

    >>> quiz_tree(1, depth=2) == quiz_tree(1, depth=2)
    True
    """
    if depth not in _DEPTHS:
        raise LazytreeError(f"a quiz is {_DEPTHS[0]} to {_DEPTHS[-1]} plies deep, not {depth}")
    random = Random(f"{seed}")  # as a number, -1 would give the same tree as 1
    widths = (3, 4) if depth == 2 else (2, 2, 3)

    def grown(depth: int, leaves: Iterator[int]) -> list[object]:
        children = range(random.choice(widths))
        return [grown(depth - 1, leaves) if depth > 1 else next(leaves) for _ in children]

    most = max(widths) ** depth
    while True:
        lists = grown(depth, iter(random.sample(range(1, most + 1), most)))
        events = record(lists, [from_nested, alphabeta()]).events
        if sum(isinstance(event, Cut) for event in events) >= depth - 1:
            return lists


# Exam papers: different trees on which alpha-beta does the same amount of work

_SHAPES = {2: (5, 5), 3: (3, 3, 3), 4: (3, 2, 2, 2), 5: (2, 2, 2, 2, 2)}
USUAL_DEPTH = 4
_MOST_LEAVES, _MOST_PAPERS = 36, 999
_VALUES = range(10, 100)
_DEEP = 4
"""The least depth with a deep cut: its bound comes from three plies up, and it has children."""
_SAMPLE, _MOST_MISSES, _NEIGHBOURS = 3000, 2000, 4

Shape = tuple[int, ...]
"""The number of children of a node at each ply."""


class _CutSpan(NamedTuple):
    first: int  # the index of the first leaf that the cut skips
    skipped: int


_Pattern = tuple[_CutSpan, ...]


class _Solution(NamedTuple):
    move: int
    cuts: _Pattern
    deep_cuts: int


class Difficulty(NamedTuple):
    """A cut is deep if the bound of its node's parent would not have been enough for it."""

    leaves: int
    evaluated: int
    cuts: int
    deep_cuts: int

    def __str__(self) -> str:
        cuts = f"{plural(self.cuts, 'cut')}, {self.deep_cuts or 'none'} of them deep"
        return f"{self.evaluated} of {self.leaves} leaves evaluated, and {cuts}"


def shape_of(depth: int | None, branching: int | Sequence[int] | None) -> Shape:
    if depth is None:
        depth = len(branching) if isinstance(branching, Sequence) else USUAL_DEPTH
    if depth not in _SHAPES:
        raise LazytreeError(f"a paper is {min(_SHAPES)} to {max(_SHAPES)} plies deep, not {depth}")
    if branching is None:
        return _SHAPES[depth]
    shape = tuple(branching) if isinstance(branching, Sequence) else (branching,) * depth
    if len(shape) != depth:
        raise LazytreeError(
            f"a branching of {len(shape)} numbers does not fit a `depth` of {depth}"
        )
    for children in shape:
        require_count("the branching", children, least=2)
    if prod(shape) > _MOST_LEAVES:
        raise LazytreeError(
            f"a tree of {' × '.join(map(str, shape))} leaves is too wide to read on a page, which "
            f"holds {_MOST_LEAVES}: lower the `depth` or the branching"
        )
    return shape


def fair_trees(count: int, shape: Shape, seed: int) -> tuple[list[str], Difficulty, int]:
    """The trees as text, their shared difficulty, and the number of patterns of cuts among them.

    A pattern is repeated only when all the others have been used, and then as late as possible.
    """
    require_count("the number of papers", count, least=1)
    if count > _MOST_PAPERS:
        raise LazytreeError(f"a set has at most {_MOST_PAPERS} papers, not {count:,}")
    random, (difficulty, examples) = Random(f"{seed}"), _examples(shape)
    patterns = groupby(lambda solution: solution.cuts, examples)
    trees: dict[str, float] = {}
    best_moves: Counter[int] = Counter()
    for cuts in islice(cycle(_far_apart(list(patterns), random)), count):
        solution = min(patterns[cuts], key=lambda each: (best_moves[each.move], random.random()))
        best_moves[solution.move] += 1
        recent = list(trees.values())[-2 * _NEIGHBOURS :]
        for leaves in _variants(examples[solution], shape, random):
            value, _ = _solve(leaves, shape)
            if value not in recent and (text := _typed(leaves, shape)) not in trees:
                trees[text] = value
                break
    return list(trees), difficulty, min(count, len(patterns))


@cache
def _examples(shape: Shape) -> tuple[Difficulty, dict[_Solution, list[int]]]:
    """The difficulty with the most different solutions in a sample, and leaves for each of them."""
    random, size = Random(0), prod(shape)
    orders = (random.sample(range(size), size) for _ in range(_SAMPLE))
    sample = {_solve(order, shape)[1]: order for order in orders}
    alike = groupby(lambda solution: _difficulty(size, solution), sample)
    fit = (each for each in alike if (each.deep_cuts if len(shape) >= _DEEP else each.cuts))
    difficulty = max(fit, key=lambda each: len(alike[each]))
    examples, misses = {solution: sample[solution] for solution in alike[difficulty]}, 0
    while (
        misses < _MOST_MISSES and len(examples) < 2 * _MOST_PAPERS
    ):  # rare ones lie near known ones
        order = _swapped(random.choice([*examples.values()]), random, random.randint(1, 4))
        solution, misses = _solve(order, shape)[1], misses + 1
        if _difficulty(size, solution) == difficulty:
            misses, examples[solution] = misses if solution in examples else 0, order
    return difficulty, examples


def _far_apart(patterns: list[_Pattern], random: Random) -> Iterator[_Pattern]:
    """Order the patterns so that each shares few cuts with those just before it."""
    random.shuffle(patterns)
    recent: deque[_Pattern] = deque(maxlen=_NEIGHBOURS)
    while patterns:
        cost = Counter(cut for n, each in enumerate(recent) for cut in each * 2**n)
        recent.append(min(patterns, key=lambda each: sum(cost[cut] for cut in each)))
        patterns.remove(recent[-1])
        yield recent[-1]


def _variants(order: list[int], shape: Shape, random: Random) -> Iterator[list[int]]:
    """Endless lists of leaves with the same solution, but with new values and a shuffled order."""
    _, solution = _solve(order, shape)
    while True:
        for _ in range(2 * len(order)):
            swapped = _swapped(order, random)
            order = swapped if _solve(swapped, shape)[1] == solution else order
        values = sorted(random.sample(_VALUES, len(order)))
        yield [values[rank] for rank in order]


def _swapped(order: list[int], random: Random, times: int = 1) -> list[int]:
    order = order.copy()
    for _ in range(times):
        one, other = random.sample(range(len(order)), 2)
        order[one], order[other] = order[other], order[one]
    return order


def _solve(leaves: list[int], shape: Shape) -> tuple[float, _Solution]:
    """The root's value, its best move, and where alpha-beta would cut.

    Alpha-beta skips a node exactly when the true values to the left of its path leave no window.
    That is far quicker to work out than a trace, which matters since most trees are thrown away.
    """
    cuts: dict[_CutSpan, bool] = {}  # whether each is deep
    sign = (-1) ** len(shape)

    def value(ply: int, first: int, size: int, alpha: float, beta: float, parents: float) -> float:
        best, each = -inf, size // shape[ply]
        for start in range(first, first + size, each):
            if alpha < beta <= best:
                cuts[_CutSpan(start, first + size - start)] = best < parents
            alpha = max(alpha, best)
            if each == 1:
                best = max(best, -sign * leaves[start])
            else:
                best = max(best, -value(ply + 1, start, each, -beta, -alpha, -best))
        return best

    root = int(value(0, 0, len(leaves), -inf, inf, inf))
    move = leaves.index(root) * shape[0] // len(leaves)
    return root, _Solution(move, tuple(cuts), sum(cuts.values()))


def _difficulty(leaves: int, solution: _Solution) -> Difficulty:
    evaluated = leaves - sum(cut.skipped for cut in solution.cuts)
    return Difficulty(leaves, evaluated, len(solution.cuts), solution.deep_cuts)


def _typed(leaves: list[int], shape: Shape) -> str:
    """The tree as text, with its inner nodes named by letters, row by row."""
    names = [*ascii_uppercase, *(f"A{letter}" for letter in ascii_uppercase)]
    row = list(map(str, leaves))
    for ply in reversed(range(len(shape))):
        above = sum(prod(shape[:each]) for each in range(ply))
        families = enumerate(chunked(row, shape[ply]), start=above)
        row = [f"{names[number]}({', '.join(family)})" for number, family in families]
    return row[0]
