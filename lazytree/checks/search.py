"""Checking a search against minimax, on every tiny tree and on many random ones."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from inspect import signature
from random import Random

from more_itertools import first, take

from lazytree.checks.faults import Fault, fault_of, hushed
from lazytree.checks.marking import LAZY, Student, require_lazy, require_right, require_unshaken
from lazytree.checks.small_trees import Written, every_tree, random_tree, simpler, weight
from lazytree.errors import CheckError, PipelineError, require_count
from lazytree.game import CHANCE, MAX, MIN, game_tree
from lazytree.observe.pictures.picture import draw
from lazytree.parts import as_written, misfit, require_function
from lazytree.states.nested import Nested, read_nested
from lazytree.wording import indented

TREES = 500
EXHAUSTIVE = 5
"""Every tree of up to this many nodes is tried."""
SHRUNK = 8
"""Shrinking can get stuck, so this many of the failing trees are shrunk."""

Trial = Callable[[Written], Fault | None]


def check_search(
    search: Student,
    *,
    pruning: bool = True,
    chance: bool = False,
    trials: int = TREES,
    seed: int = 0,
) -> str:
    """Hold `search(tree)` to minimax, and say what was tried. The leaves are finished games.

    A fault raises `CheckError`, with the smallest tree found on which the search is wrong or, if it
    is `pruning`, on which it builds a needless child. With `chance`, the trees have dice.

    >>> from lazytree import alphabeta
    >>> check_search(alphabeta(), trials=10)
    'right on 1,525 trees, and it builds no needless child'
    """
    __tracebackhide__ = True  # pytest shows the user's test, and not this
    require_function(search, "a search", "give a function from a Tree to its value")
    if fault := misfit(signature(search), "the tree"):
        raise PipelineError(
            f"a search takes just a tree, but {as_written(search)} does not ({fault}): "
            "check one that does, such as lambda tree: mine(tree, depth=99)"
        )
    require_count("trials", trials)
    turns, random = [MAX, MIN, CHANCE] if chance else [MAX, MIN], Random(seed)
    tiny = [tree for size in range(1, EXHAUSTIVE + 1) for tree in every_tree(size, turns)]
    tiny.sort(key=weight)
    larger = [random_tree(random, turns) for _ in range(trials)]
    demands = [require_right, *([require_lazy] if pruning else []), require_unshaken]
    with hushed():
        for demand in demands:
            if found := _smallest_failure(partial(_trial, demand, search), tiny, larger):
                raise _error(*found)
    verdict = f"right on {len(tiny) + trials:,} trees"
    return f"{verdict}, and it builds no needless child" if pruning else verdict


def _trial(
    demand: Callable[[Student, Nested], None], search: Student, tree: Written
) -> Fault | None:
    return fault_of(demand, search, read_nested(tree))


def _smallest_failure(
    trial: Trial, tiny: Sequence[Written], larger: Sequence[Written]
) -> tuple[Written, Fault] | None:
    def failures(trees: Iterable[Written]) -> Iterable[tuple[Written, Fault]]:
        return ((tree, fault) for tree in trees if (fault := trial(tree)))

    def shrunk(failure: tuple[Written, Fault]) -> tuple[Written, Fault]:
        while smaller := first(failures(simpler(failure[0])), None):
            failure = smaller
        return failure

    found = take(1, failures(tiny)) or take(SHRUNK, failures(sorted(larger, key=weight)))
    return min(map(shrunk, found), key=lambda failure: weight(failure[0]), default=None)


def _error(tree: Written, fault: Fault) -> CheckError:
    root = read_nested(tree)
    picture, *_ = draw(root, game_tree, title="").text().split("\n\n")  # without its key
    detail = f"The smallest tree found: {root.typed()}\n\n{indented(picture)}\n\n{fault.evidence}"
    if fault.rule == LAZY:
        detail += "\nIf it is not meant to prune, give --no-pruning, or in Python pruning=False."
    return CheckError(*fault.rule, detail, example=root.typed())
