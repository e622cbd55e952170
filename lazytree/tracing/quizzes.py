"""Exercises in alpha-beta: random trees of equal difficulty, with questions and answers."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import cycle, islice
from math import inf, prod
from random import Random
from string import ascii_uppercase
from typing import Any, NamedTuple

from more_itertools import chunked, first_true, repeatfunc
from toolz import groupby

from lazytree.errors import LazytreeError, require_count
from lazytree.game import game_tree
from lazytree.search.alphabeta import alphabeta
from lazytree.states.written import from_nested
from lazytree.tracing.events import Cut, Evaluate
from lazytree.tracing.narration import (
    child_name,
    given_name,
    has_names,
    move_names,
    number_text,
)
from lazytree.tracing.trace import Recording, record
from lazytree.tree import depth_first
from lazytree.wording import listed, plural

# --- Exercises in alpha-beta: a random tree, the questions, and their answers.

DEPTHS = range(2, 6)

QUESTIONS = (
    "1. What is the root worth, and which move is best?",
    "2. Which leaves are evaluated, in order?",
    "3. Which subtrees are cut off, and so never built? Name the top node of each.",
)


class Answers(NamedTuple):
    value: str
    move: str
    leaves: list[str]
    cut_off: list[str]

    def lines(self) -> list[str]:
        """As they follow the questions."""
        best = f"{self.value}, by {self.move}" if self.move else self.value
        cut_off = ", ".join(self.cut_off) or "none"
        return ["", "Answer", "", f"1. {best}", f"2. {listed(self.leaves)}", f"3. {cut_off}"]


def questions(root: Any) -> list[str]:
    """What a quiz asks of the tree below the node `root`."""
    naming = "A node is named by its moves, as in 1.0."
    if has_names(root):
        nodes = (each.state for each in depth_first(game_tree(root.state)))
        unnamed = [each.label for each in nodes if each.path and not each.name]
        naming = f"A node with no name goes by its moves, as in {unnamed[0]}." if unnamed else ""
    return [f"Use alpha-beta, first child first. Cut at α ≥ β. {naming}".strip(), *QUESTIONS]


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


def quiz_tree(seed: int, depth: int) -> list[Any]:
    """A tree with at least `depth - 1` cuts.

    No two leaves are equal, so a search that fails soft makes the same cuts at α ≥ β as at α > β.

    >>> quiz_tree(1, depth=2) == quiz_tree(1, depth=2)
    True
    """
    if depth not in DEPTHS:
        raise LazytreeError(f"a quiz is {DEPTHS[0]} to {DEPTHS[-1]} plies deep, not {depth}")
    random = Random(f"{seed}")  # as a number, -1 would give the same tree as 1
    widths = (3, 4) if depth == 2 else (2, 2, 3)

    def grown(depth: int, leaves: Iterator[int]) -> Any:
        if depth == 0:
            return next(leaves)
        return [grown(depth - 1, leaves) for _ in range(random.choice(widths))]

    def candidate() -> Any:
        most = max(widths) ** depth
        return grown(depth, iter(random.sample(range(1, most + 1), most)))

    def has_cuts(lists: Any) -> bool:
        events = record(lists, [from_nested, alphabeta()]).events
        return sum(isinstance(event, Cut) for event in events) >= depth - 1

    return first_true(repeatfunc(candidate), [], has_cuts)


# --- Different trees on which alpha-beta does the same amount of work.

SHAPES = {2: (5, 5), 3: (3, 3, 3), 4: (3, 2, 2, 2), 5: (2, 2, 2, 2, 2)}
USUAL_DEPTH, MOST_LEAVES, MOST_PAPERS = 4, 36, 999
VALUES = range(10, 100)
DEEP = 4
"""The least depth with a deep cut: its bound comes from three plies up, and it has children."""
SAMPLE, PATIENCE, NEIGHBOURS = 3000, 2000, 4

Shape = tuple[int, ...]
"""The number of children of a node at each ply."""


class CutSpan(NamedTuple):
    first: int  # of the leaves that it skips
    skipped: int


Pattern = tuple[CutSpan, ...]


class Answer(NamedTuple):
    move: int
    cuts: Pattern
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
    if depth not in SHAPES:
        raise LazytreeError(f"a paper is {min(SHAPES)} to {max(SHAPES)} plies deep, not {depth}")
    if branching is None:
        return SHAPES[depth]
    shape = tuple(branching) if isinstance(branching, Sequence) else (branching,) * depth
    if len(shape) != depth:
        raise LazytreeError(
            f"a branching of {len(shape)} numbers does not fit a `depth` of {depth}"
        )
    for children in shape:
        require_count("the branching", children, least=2)
    if prod(shape) > MOST_LEAVES:
        raise LazytreeError(
            f"a tree of {' × '.join(map(str, shape))} leaves is too wide to read on a page, which "
            f"holds {MOST_LEAVES}: lower the `depth` or the branching"
        )
    return shape


def fair_trees(count: int, shape: Shape, seed: int) -> tuple[list[str], Difficulty, int]:
    """Typed trees, their one difficulty, and how many patterns of cuts there are among them.

    A pattern comes again only when all that were found are used, and then as late as can be.
    """
    require_count("the number of papers", count, least=1)
    if count > MOST_PAPERS:
        raise LazytreeError(f"a set has at most {MOST_PAPERS} papers, not {count:,}")
    random, (difficulty, examples) = Random(f"{seed}"), _examples(shape)
    patterns = groupby(lambda answer: answer.cuts, examples)
    trees: dict[str, float] = {}
    best_moves: Counter[int] = Counter()
    for cuts in islice(cycle(_far_apart(list(patterns), random)), count):
        answer = min(patterns[cuts], key=lambda each: (best_moves[each.move], random.random()))
        best_moves[answer.move] += 1
        recent = list(trees.values())[-2 * NEIGHBOURS :]
        for leaves in _variants(examples[answer], shape, random):
            value, _ = _survey(leaves, shape)
            if value not in recent and (text := _typed(leaves, shape)) not in trees:
                trees[text] = value
                break
    return list(trees), difficulty, min(count, len(patterns))


@cache
def _examples(shape: Shape) -> tuple[Difficulty, dict[Answer, list[int]]]:
    """The difficulty that has most answers in a sample, and leaves for each answer that it has.

    No two leaves are equal, so a search that fails soft makes the same cuts at α ≥ β as at α > β.
    """
    random, size = Random(0), prod(shape)
    orders = (random.sample(range(size), size) for _ in range(SAMPLE))
    sample = {_survey(order, shape)[1]: order for order in orders}
    alike = groupby(lambda answer: _difficulty(size, answer), sample)
    fit = (each for each in alike if (each.deep_cuts if len(shape) >= DEEP else each.cuts))
    difficulty = max(fit, key=lambda each: len(alike[each]))
    examples, misses = {answer: sample[answer] for answer in alike[difficulty]}, 0
    while misses < PATIENCE and len(examples) < 2 * MOST_PAPERS:  # rare ones lie near known ones
        order = _swapped(random.choice([*examples.values()]), random, random.randint(1, 4))
        answer, misses = _survey(order, shape)[1], misses + 1
        if _difficulty(size, answer) == difficulty:
            misses, examples[answer] = misses if answer in examples else 0, order
    return difficulty, examples


def _far_apart(patterns: list[Pattern], random: Random) -> Iterator[Pattern]:
    """Each shares as few cuts as it can with those just before it, the nearest above all."""
    random.shuffle(patterns)
    recent: deque[Pattern] = deque(maxlen=NEIGHBOURS)
    while patterns:
        cost = Counter(cut for n, each in enumerate(recent) for cut in each * 2**n)
        recent.append(min(patterns, key=lambda each: sum(cost[cut] for cut in each)))
        patterns.remove(recent[-1])
        yield recent[-1]


def _variants(order: list[int], shape: Shape, random: Random) -> Iterator[list[int]]:
    """Leaves with the same answer, but with other values and as far as may be in another order."""
    _, answer = _survey(order, shape)
    while True:
        for _ in range(2 * len(order)):
            swapped = _swapped(order, random)
            order = swapped if _survey(swapped, shape)[1] == answer else order
        values = sorted(random.sample(VALUES, len(order)))
        yield [values[rank] for rank in order]


def _swapped(order: list[int], random: Random, times: int = 1) -> list[int]:
    order = order.copy()
    for _ in range(times):
        one, other = random.sample(range(len(order)), 2)
        order[one], order[other] = order[other], order[one]
    return order


def _survey(leaves: list[int], shape: Shape) -> tuple[float, Answer]:
    """The root's value, its best move, and where alpha-beta would cut.

    It skips a node exactly when the true values to the left of its path leave no window. That is
    far quicker to work out than a search is to trace, and most candidates are thrown away.
    """
    cuts: dict[CutSpan, bool] = {}  # whether each is deep
    sign = (-1) ** len(shape)

    def value(ply: int, first: int, size: int, alpha: float, beta: float, parents: float) -> float:
        best, each = -inf, size // shape[ply]
        for start in range(first, first + size, each):
            if alpha < beta <= best:
                cuts[CutSpan(start, first + size - start)] = best < parents
            alpha = max(alpha, best)
            if each == 1:
                best = max(best, -sign * leaves[start])
            else:
                best = max(best, -value(ply + 1, start, each, -beta, -alpha, -best))
        return best

    root = int(value(0, 0, len(leaves), -inf, inf, inf))
    move = leaves.index(root) * shape[0] // len(leaves)
    return root, Answer(move, tuple(cuts), sum(cuts.values()))


def _difficulty(leaves: int, answer: Answer) -> Difficulty:
    evaluated = leaves - sum(cut.skipped for cut in answer.cuts)
    return Difficulty(leaves, evaluated, len(answer.cuts), answer.deep_cuts)


def _typed(leaves: list[int], shape: Shape) -> str:
    """With a letter for each inner node, row by row."""
    names = [*ascii_uppercase, *(f"A{letter}" for letter in ascii_uppercase)]
    row = list(map(str, leaves))
    for ply in reversed(range(len(shape))):
        above = sum(prod(shape[:each]) for each in range(ply))
        families = enumerate(chunked(row, shape[ply]), start=above)
        row = [f"{names[number]}({', '.join(family)})" for number, family in families]
    return row[0]
