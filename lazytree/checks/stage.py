"""Checking that a stage gives a sound tree, and builds no more of its input than it must."""

import re
from collections.abc import Callable, Container, Iterator
from functools import cache, partial
from inspect import Parameter, signature
from itertools import count, islice
from typing import Any, NamedTuple

from more_itertools import first, locate, take

from lazytree.checks.faults import Broken, Fault, Rule, attempt, fault_of, hushed, require
from lazytree.checks.grading import Report, graded
from lazytree.checks.probing import Path, Probe
from lazytree.checks.signatures import SAMPLES
from lazytree.checks.small_trees import Forest, Written
from lazytree.checks.tree import LAZY, SIBLINGS, TOO_EARLY, further_groups, grade_tree
from lazytree.errors import CheckError, LazytreeError, require_count
from lazytree.game import game_tree
from lazytree.node import Node
from lazytree.parts import require_function
from lazytree.stages import fmap
from lazytree.states.nested import Nested, place_of, read_nested
from lazytree.tree import Tree
from lazytree.wording import one_line

TREES = 30
DEMANDS = 200
NUMBERS = (2, 1, 0, 3, 5)
"""A stage with a setting, such as a depth, is tried with each."""

STAGE = Rule("shape", "A stage takes a Tree and gives a Tree, and raises no error of its own.")

Stage = Callable[..., Any]


def check_stage(
    stage: Stage,
    *,
    like: Stage | None = None,
    allow_eager: bool = False,
    trials: int = TREES,
    seed: int = 0,
) -> str:
    """Apply a function from a tree to a tree to many small ones, and read it a child at a time.

    A fault raises `CheckError`, with the smallest tree found. The stage may build only what it
    needs for the child that it gives, or what the model `like` builds, unless you `allow_eager`.

    >>> from lazytree import prune
    >>> check_stage(prune(2), trials=10)
    'it gives a sound tree for 396 trees, and it builds no child too early'
    """
    __tracebackhide__ = True  # pytest shows the user's test, and not this
    return grade_stage(stage, like, allow_eager, trials, seed).require()


def grade_stage(
    stage: Stage,
    like: Stage | None = None,
    allow_eager: bool = False,
    trials: int = TREES,
    seed: int = 0,
) -> Report:
    require_count("trials", trials)
    for each in filter(None, [stage, like]):
        require_function(each, "a stage", "give a function from a Tree to a Tree")
    if like and not is_a_stage(like):
        raise LazytreeError("the model of a stage must be a function from a Tree to a Tree")
    forest, uses = Forest.grown([None], trials, seed), _uses(like or stage)

    @cache
    def errors(tree: Written, use: _Use) -> dict[str, CheckError | None]:
        root = read_nested(tree)
        made, model = use.apply(stage, root), like and use.apply(like, root)
        report = grade_tree(made, model, allow_eager=True, trials=0)
        return {group.name: group.error for group in report.groups}

    def judge(group: str, tree: Written) -> None:
        for use in uses:
            if error := errors(tree, use)[group]:
                raise Broken(_placed(use, error))

    def judge_laziness(tree: Written) -> None:
        for use in uses:
            attempt(STAGE, "It", _require_lazy, use, stage, like, read_nested(tree))

    verdict = f"it {'agrees with the model on' if like else 'gives a sound tree for'}"
    verdict += f" {len(forest.trees):,} trees"
    verdict += "" if allow_eager else ", and it builds no child too early"
    answers = {"values": partial(forest.require, partial(judge, "values"))}
    iterators = partial(forest.require, partial(judge, "iterators"))
    further = further_groups(partial(forest.require, judge_laziness), iterators, allow_eager)
    return Report(graded(answers, further), lambda: verdict)


def is_a_stage(function: Stage) -> bool:
    """A search may give a tree too, but that is the best child."""
    use = _uses(function)[0]
    if fault_of(use.apply, function, SAMPLES[1]):
        return False
    return getattr(use.apply(function, SAMPLES[1]).value, "ply", 0) == 0


class _Use(NamedTuple):
    """A way to apply a stage: with which number for a setting, and whether to a tree of numbers."""

    number: int | None
    is_of_numbers: bool

    @property
    def said(self) -> str:
        return "" if self.number is None else f"It was called with the number {self.number}. "

    def apply(self, stage: Stage, root: Nested, only: Container[Path] | None = None) -> Tree[Any]:
        def present(node: Node[Nested], moves: list[int]) -> list[int]:
            return [move for move in moves if only is None or (*node.state.path, move) in only]

        tree: Tree[Any] = game_tree(root, order=present)
        tree = fmap(_number)(tree) if self.is_of_numbers else tree
        given = {"tree": tree, "number": self.number or 0} | FUNCTIONS
        with hushed():
            made = attempt(STAGE, "It", stage, *map(given.get, _roles(stage)))
        require(isinstance(made, Tree), STAGE, lambda: f"It gave {one_line(repr(made))}.")
        return made  # type: ignore[no-any-return]


def _number(value: Any) -> int:
    """A node's own number, such as 112 for the second child of the first child."""
    if isinstance(value, Tree):
        return _number(value.value)
    if isinstance(value, int):
        return value
    return int("".join(str(move + 1) for move in (0, *getattr(value, "state", value).path)))


FUNCTIONS: dict[str, Any] = {
    "test|pred|keep|cond|^p$": lambda value: _number(value) % 10 != 2,
    "key": lambda value: -_number(value),
    "^(f|fn|g)$|func|map|transform": lambda value: 2 * _number(value),
}
"""What a setting gets, by its name. Any other gets a number."""


def _roles(stage: Stage) -> list[str]:
    parameters = signature(stage).parameters.values()
    names = [
        each.name.lower()
        for each in parameters
        if each.default is each.empty and each.kind < Parameter.VAR_POSITIONAL
    ] or ["tree"]
    roles = [first((each for each in FUNCTIONS if re.search(each, it)), "number") for it in names]
    roles[first(locate(names, partial(re.search, "tree|node|root|^t$")), 0)] = "tree"
    return roles


def _uses(stage: Stage) -> list[_Use]:
    """A stage gets a game tree, unless it can be read only on a tree of numbers."""

    def fails(is_of_numbers: bool) -> bool:
        apply = partial(_Use(NUMBERS[0], is_of_numbers).apply, stage, SAMPLES[1])
        return bool(fault_of(attempt, STAGE, "It", lambda: take(DEMANDS, _demands(apply))))

    numbers = NUMBERS if "number" in _roles(stage) else [None]
    return [_Use(number, fails(False) and not fails(True)) for number in numbers]


def _demands(make: Callable[[], Tree[Any]]) -> Iterator[tuple[Path, str | None]]:
    """Each place that a depth-first reader asks for, with its value, or None if there is none."""

    def read(tree: Tree[Any], path: Path) -> Iterator[tuple[Path, str | None]]:
        yield path, repr(tree.value)
        children = iter(tree.children())
        for place in count():
            if (child := next(children, None)) is None:
                yield (*path, place), None
                return
            yield from read(child, (*path, place))

    yield from read(make(), ())


def _require_lazy(use: _Use, stage: Stage, model: Stage | None, root: Nested) -> None:
    """With no model, a node is needless if the same values come from a tree that ends before it."""
    probe, models = Probe(root), Probe(root)
    its = _demands(partial(use.apply, model, models.start())) if model else None
    given, before = [], 0
    with hushed():
        for path, value in islice(_demands(partial(use.apply, stage, probe.start())), DEMANDS):
            given.append((path, value))
            built = list(probe.built)
            if its:
                next(its, None)
                needless = [each for each in built if each not in models.built]
            elif value and len(built) > before:
                shorter = _demands(partial(use.apply, stage, root, only=built[:-1]))
                needless = built[-1:] if _begins_with(shorter, given) else []
            else:
                needless = []
            if needless:
                raise Broken(_too_early(use, needless[0], path, value))
            before = len(built)


def _begins_with(demands: Iterator[Any], given: list[Any]) -> bool:
    again: list[Any] = []
    fault_of(attempt, STAGE, "It", again.extend, islice(demands, len(given)))
    return again == given


def _placed(use: _Use, error: CheckError) -> Fault:
    """A fault of the tree that the stage gave, as a fault of the stage."""
    seen = error.detail.split("\n\n")[-1].replace("\n", " ")
    place = place_of(tuple(error.example))  # type: ignore[arg-type]
    return Fault(Rule(error.kind, error.rule), f"{use.said}Look at {place} of its tree. {seen}")


def _too_early(use: _Use, built: Path, asked: Path, value: str | None) -> Fault:
    wanted = place_of(asked) if value else f"a child that {place_of(asked[:-1])} does not have"
    evidence = f"{use.said}It built {place_of(built)} when it was asked only for {wanted}."
    return Fault(LAZY, evidence, SIBLINGS if value and len(built) == len(asked) else TOO_EARLY)
