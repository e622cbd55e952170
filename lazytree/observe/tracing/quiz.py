"""Exercises in alpha-beta: a random tree, the questions, and their answers."""

from collections.abc import Iterator
from random import Random
from typing import Any, NamedTuple

from more_itertools import first_true, repeatfunc

from lazytree.errors import LazytreeError
from lazytree.game import game_tree
from lazytree.observe.tracing.events import Cut, Evaluate
from lazytree.observe.tracing.labels import (
    child_name,
    given_name,
    has_names,
    move_names,
    number_text,
)
from lazytree.observe.tracing.recording import Recording, record
from lazytree.search.alphabeta import alphabeta
from lazytree.states.nested import from_nested
from lazytree.tree import depth_first
from lazytree.wording import listed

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
