"""Checking that a stage gives a sound tree, and builds no more of its input than it must."""

import re
from collections.abc import Callable, Container, Iterator
from functools import cache, partial
from inspect import Parameter, signature
from itertools import count, islice, permutations
from operator import eq
from typing import Any, NamedTuple

from more_itertools import first, quantify, take

from lazytree.checks.faults import (
    Broken,
    Fault,
    Mistake,
    Report,
    Rule,
    attempt,
    fault_of,
    graded,
    hushed,
    require,
)
from lazytree.checks.probing import Path, Probe
from lazytree.checks.signatures import SAMPLES
from lazytree.checks.small_trees import Forest, Written
from lazytree.checks.tree import LAZY, SIBLINGS, TOO_EARLY, further_groups, grade_tree
from lazytree.errors import CheckError, LazytreeError, require_count
from lazytree.game import game_tree
from lazytree.node import Node
from lazytree.parts import require_function
from lazytree.stages import fmap
from lazytree.states.written import Nested, place_of, read_nested
from lazytree.tree import Tree
from lazytree.wording import one_line

TREES = 30
DEMANDS = 200
NUMBERS = (2, 1, 0, 3, 5)
"""A stage with a setting, such as a depth, is tried with each."""

STAGE = Rule("shape", "A stage takes a Tree and gives a Tree, and raises no error of its own.")
DROPPED = Mistake("a child that is built and dropped", "Stop before taking it, as islice does.")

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
    'it gives a sound tree for 397 trees, and it builds no child too early'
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
    forest, (its, models) = Forest.grown([None], trials, seed), _forms(stage, like)
    uses = _uses(models or its)

    @cache
    def errors(tree: Written, use: _Use) -> dict[str, CheckError | None]:
        root = read_nested(tree)
        made, model = use.apply(its, root), models and use.apply(models, root)
        report = grade_tree(made, model, allow_eager=True, trials=0)
        return {group.name: group.error for group in report.groups}

    def judge(group: str, tree: Written) -> None:
        for use in uses:
            if error := errors(tree, use)[group]:
                raise Broken(_placed(use, error))

    def judge_laziness(tree: Written) -> None:
        for use in uses:
            attempt(STAGE, "It", _require_lazy, use, its, models, read_nested(tree))

    verdict = f"it {'agrees with the model on' if like else 'gives a sound tree for'}"
    verdict += f" {len(forest.trees):,} trees"
    verdict += "" if allow_eager else ", and it builds no child too early"
    answers = {"values": partial(forest.require, partial(judge, "values"))}
    iterators = partial(forest.require, partial(judge, "iterators"))
    further = further_groups(partial(forest.require, judge_laziness), iterators, allow_eager)
    return Report(graded(answers, further), lambda: verdict)


def is_a_stage(function: Stage) -> bool:
    """A search may give a tree too, but that is the best child."""
    form, _ = _forms(function, None)
    use = _uses(form)[0]
    if fault_of(use.apply, form, SAMPLES[1]):
        return False
    return getattr(use.apply(form, SAMPLES[1]).value, "ply", 0) == 0


class _Form(NamedTuple):
    """A stage, and what each of its arguments is: the tree, a number, or one of the FUNCTIONS."""

    stage: Stage
    roles: tuple[str, ...]

    def reads(self, is_of_numbers: bool) -> bool:
        apply = partial(_Use(NUMBERS[0], is_of_numbers).apply, self, SAMPLES[1])
        return not fault_of(attempt, STAGE, "It", lambda: take(DEMANDS, _demands(apply)))


class _Use(NamedTuple):
    """A way to apply a stage: with which number for a setting, and whether to a tree of numbers."""

    number: int | None
    is_of_numbers: bool

    @property
    def said(self) -> str:
        return "" if self.number is None else f"It was called with the number {self.number}. "

    def apply(self, form: _Form, root: Nested, only: Container[Path] | None = None) -> Tree[Any]:
        def present(node: Node[Nested], moves: list[int]) -> list[int]:
            return [move for move in moves if only is None or (*node.state.path, move) in only]

        tree: Tree[Any] = game_tree(root, order=present)
        tree = fmap(_number)(tree) if self.is_of_numbers else tree
        given = {"tree": tree, "number": self.number or 0} | FUNCTIONS
        with hushed():
            made = attempt(STAGE, "It", _called, form.stage, [given[it] for it in form.roles])
        require(isinstance(made, Tree), STAGE, lambda: f"It gave {one_line(repr(made))}.")
        return made  # type: ignore[no-any-return]


def _called(function: Stage, args: list[Any]) -> Any:
    """A curried `cut(depth)(tree)` is as good as `cut(depth, tree)`."""
    takes = len(_parameters(function))
    if 0 < takes < len(args) and callable(rest := function(*args[:takes])):
        return _called(rest, args[takes:])
    return function(*args)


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


def _forms(stage: Stage, model: Stage | None) -> tuple[_Form, _Form | None]:
    """A stage gets the same arguments as its model, even one for which either has a default."""
    alone = _form_of(stage)
    if not model:
        return alone, None
    models = _form_of(model, at_least=len(alone.roles))
    named = list(map(_named, _parameters(stage)))
    orders = sorted(permutations(models.roles), key=lambda it: -quantify(map(eq, it, named)))
    return _first_that_reads(stage, orders), models


def _form_of(stage: Stage, at_least: int = 1) -> _Form:
    """The tree may be any argument, though its name is a clue, or come after them all."""
    parameters = _parameters(stage)
    given = max(at_least, quantify(each.default is each.empty for each in parameters))
    named = list(map(_named, parameters[:given]))
    roles = [role if role in FUNCTIONS else "number" for role in named]
    places = sorted(range(len(named)), key=lambda at: (named[at] != "tree", named[at] in FUNCTIONS))
    orders = [(*roles[:at], "tree", *roles[at + 1 :]) for at in [*places, len(named)]]
    return _first_that_reads(stage, orders)


def _first_that_reads(stage: Stage, orders: list[tuple[str, ...]]) -> _Form:
    forms = [_Form(stage, roles) for roles in orders]
    return first((form for form in forms if form.reads(False) or form.reads(True)), forms[0])


def _parameters(stage: Stage) -> list[Parameter]:
    return [it for it in signature(stage).parameters.values() if it.kind < it.VAR_POSITIONAL]


def _named(parameter: Parameter) -> str | None:
    name = parameter.name.lower()
    if re.search("tree|node|root|^t$", name):
        return "tree"
    return first((pattern for pattern in FUNCTIONS if re.search(pattern, name)), None)


def _uses(form: _Form) -> list[_Use]:
    """A stage gets a game tree, unless it can be read only on a tree of numbers."""
    is_of_numbers = not form.reads(False) and form.reads(True)
    return [_Use(each, is_of_numbers) for each in (NUMBERS if "number" in form.roles else [None])]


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


def _require_lazy(use: _Use, stage: _Form, model: _Form | None, root: Nested) -> None:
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
    among_siblings = SIBLINGS if value else DROPPED
    return Fault(LAZY, evidence, among_siblings if len(built) == len(asked) else TOO_EARLY)
