"""Checking that a stage gives a sound tree, and builds no more of its input than it must."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from inspect import Parameter, signature
from itertools import count, islice, permutations
from operator import eq
from typing import Any, NamedTuple

from more_itertools import first, quantify, take

from lazytree.checks.counterexamples import Forest, SmallTree, root_of
from lazytree.checks.faults import (
    Fault,
    Mistake,
    Report,
    Rule,
    attempt,
    fault_of,
    graded,
    silenced,
)
from lazytree.checks.probing import Path, Probe
from lazytree.checks.signatures import SAMPLES
from lazytree.checks.tree import LAZY, SIBLINGS, TOO_EARLY, further_groups, grade_tree
from lazytree.errors import CheckError, LazytreeError, require_count
from lazytree.game import game_tree
from lazytree.node import Node
from lazytree.parts import require_function
from lazytree.stages import fmap
from lazytree.states.nested import Nested, place_of
from lazytree.tree import Tree
from lazytree.wording import one_line

TREES = 30
REQUESTS = 200
NUMBERS = (2, 1, 0, 3, 5)
"""A stage with a setting, such as a depth, is tried with each of these numbers."""

FUNCTIONS: dict[str, Callable[[object], int]] = {
    "test|pred|keep|cond|^p$": lambda value: _number(value) % 10 != 2,
    "key": lambda value: -_number(value),
    "^(f|fn|g)$|func|map|transform": lambda value: 2 * _number(value),
}
"""A setting whose name fits a pattern is given that function. Any other is given a number."""

STAGE = Rule("shape", "A stage takes a Tree and gives a Tree, and raises no error of its own.")
DROPPED = Mistake("a child that is built and dropped", "Stop before taking it, as islice does.")

Stage = Callable[..., object]
_Request = tuple[Path, str | None]
"""A place that a reader asks for, and the value there as text, or None if there is no node."""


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
    __tracebackhide__ = True  # pytest shows the user's test, and not this function
    return grade_stage(stage, like, allow_eager, trials, seed).require()


def grade_stage(
    stage: Stage,
    like: Stage | None = None,
    allow_eager: bool = False,
    trials: int = TREES,
    seed: int = 0,
) -> Report:
    """The tests of `check_stage`, as groups that can be scored."""
    require_count("trials", trials)
    for each in filter(None, [stage, like]):
        require_function(each, "a stage", "give a function from a Tree to a Tree")
    if like and not is_a_stage(like):
        raise LazytreeError("the model of a stage must be a function from a Tree to a Tree")
    forest, (form, model) = Forest.generate([None], trials, seed), _forms(stage, like)
    uses = _uses(model or form)

    @cache
    def errors(tree: SmallTree, use: _Use) -> dict[str, CheckError | None]:
        root = root_of(tree)
        made, wanted = use.apply(form, root), model and use.apply(model, root)
        report = grade_tree(made, wanted, allow_eager=True, trials=0)
        return {group.name: group.error for group in report.groups}

    def test_as_a_tree(group: str, tree: SmallTree) -> None:
        for use in uses:
            if error := errors(tree, use)[group]:
                raise _as_a_stages_fault(use, error)

    def test_laziness(tree: SmallTree) -> None:
        for use in uses:
            attempt(STAGE, "It", _require_lazy, use, form, model, root_of(tree))

    verdict = f"it {'agrees with the model on' if like else 'gives a sound tree for'}"
    verdict += f" {len(forest.trees):,} trees"
    verdict += "" if allow_eager else ", and it builds no child too early"
    answers = {"values": partial(forest.require, partial(test_as_a_tree, "values"))}
    iterators = partial(forest.require, partial(test_as_a_tree, "iterators"))
    further = further_groups(partial(forest.require, test_laziness), iterators, allow_eager)
    return Report(graded(answers, further), lambda: verdict)


def is_a_stage(function: Stage) -> bool:
    """Whether it gives a tree with the same root. A search may give a tree too: the best child."""
    with silenced(), suppress(Fault):
        form = _form_of(function)
        return getattr(_uses(form)[0].apply(form, SAMPLES[1]).value, "ply", 0) == 0
    return False


class _Form(NamedTuple):
    """A stage, and what each of its arguments is: the tree, a number, or one of the FUNCTIONS."""

    stage: Stage
    roles: tuple[str, ...]
    arity: int  # it is stored, since `signature` is slow

    def works(self, on_numbers: bool) -> bool:
        """Whether it gives a readable tree for a sample game tree, or for a tree of numbers."""
        apply = partial(_Use(NUMBERS[0], on_numbers).apply, self, SAMPLES[1])
        with silenced():
            return not fault_of(attempt, STAGE, "It", lambda: take(REQUESTS, _requests(apply)))


class _Use(NamedTuple):
    """A way to apply a stage: with which number for a setting, and whether to a tree of numbers."""

    number: int | None
    on_numbers: bool

    @property
    def description(self) -> str:
        return "" if self.number is None else f"It was called with the number {self.number}. "

    def apply(self, form: _Form, root: Nested, only: Container[Path] | None = None) -> Tree[object]:
        """Apply the stage to the game tree of `root`, or to the part with `only` those nodes."""

        def present(node: Node[Nested], moves: list[int]) -> list[int]:
            return [move for move in moves if (*node.state.path, move) in (only or ())]

        tree: Tree[object] = game_tree(root) if only is None else game_tree(root, order=present)
        tree = fmap(_number)(tree) if self.on_numbers else tree
        given = {"tree": tree, "number": self.number or 0, **FUNCTIONS}
        arguments = [given[role] for role in form.roles]
        made = attempt(STAGE, "It", _called, form.stage, form.arity, arguments)
        if not isinstance(made, Tree):
            raise Fault(STAGE, f"It gave {one_line(repr(made))}.")
        return made


def _called(function: Stage, arity: int, args: Sequence[object]) -> object:
    """Call it as `cut(depth, tree)`, or as `cut(depth)(tree)` if it is curried."""
    if 0 < arity < len(args) and callable(rest := function(*args[:arity])):
        return _called(rest, len(_parameters(rest)), args[arity:])
    return function(*args)


def _number(value: Any) -> int:
    """A node's own number, such as 112 for the second child of the first child."""
    if isinstance(value, Tree):
        return _number(value.value)
    if isinstance(value, int):
        return value
    return int("".join(str(move + 1) for move in (0, *getattr(value, "state", value).path)))


def _forms(stage: Stage, model: Stage | None) -> tuple[_Form, _Form | None]:
    """A stage gets the same arguments as its model, even one for which either has a default."""
    alone = _form_of(stage)
    if not model:
        return alone, None
    model_form = _form_of(model, at_least=len(alone.roles))
    named = list(map(_role_by_name, _parameters(stage)))
    orders = sorted(permutations(model_form.roles), key=lambda it: -quantify(map(eq, it, named)))
    return _first_that_works(stage, orders), model_form


def _form_of(stage: Stage, at_least: int = 1) -> _Form:
    """The tree may be any argument, or come after them all. The names suggest what to try first."""
    parameters = _parameters(stage)
    given = max(at_least, quantify(each.default is each.empty for each in parameters))
    named = list(map(_role_by_name, parameters[:given]))
    roles = [role if role in FUNCTIONS else "number" for role in named]
    places = sorted(range(len(named)), key=lambda at: (named[at] != "tree", named[at] in FUNCTIONS))
    orders = [(*roles[:at], "tree", *roles[at + 1 :]) for at in [*places, len(named)]]
    return _first_that_works(stage, orders)


def _first_that_works(stage: Stage, orders: list[tuple[str, ...]]) -> _Form:
    forms = [_Form(stage, roles, len(_parameters(stage))) for roles in orders]
    return first((form for form in forms if form.works(False) or form.works(True)), forms[0])


def _parameters(stage: Stage) -> list[Parameter]:
    return [it for it in signature(stage).parameters.values() if it.kind < it.VAR_POSITIONAL]


def _role_by_name(parameter: Parameter) -> str | None:
    name = parameter.name.lower()
    if re.search("tree|node|root|^t$", name):
        return "tree"
    return first((pattern for pattern in FUNCTIONS if re.search(pattern, name)), None)


def _uses(form: _Form) -> list[_Use]:
    """A stage gets a game tree, unless it can be read only on a tree of numbers."""
    on_numbers = not form.works(False) and form.works(True)
    return [_Use(each, on_numbers) for each in (NUMBERS if "number" in form.roles else [None])]


def _requests(make: Callable[[], Tree[object]]) -> Iterator[_Request]:
    """The requests of a depth-first reader, each of which is made only when it is asked for."""

    def read(tree: Tree[object], path: Path) -> Iterator[_Request]:
        yield path, repr(tree.value)
        children = iter(tree.children())
        for place in count():
            if (child := next(children, None)) is None:
                yield (*path, place), None
                return
            yield from read(child, (*path, place))

    yield from read(make(), ())


def _require_lazy(use: _Use, stage: _Form, model: _Form | None, root: Nested) -> None:
    """With no model, a node is needless if the stage gives the same values without it."""
    probe, model_probe = Probe(root), Probe(root)
    model_requests = _requests(partial(use.apply, model, model_probe.start())) if model else None
    given, before = [], 0
    for path, value in islice(_requests(partial(use.apply, stage, probe.start())), REQUESTS):
        given.append((path, value))
        built, needless = list(probe.built), []
        if model_requests:
            next(model_requests, None)
            needless = [each for each in built if each not in model_probe.built]
        elif value and len(built) > before:
            without_the_last = _requests(partial(use.apply, stage, root, only=built[:-1]))
            needless = built[-1:] if _begins_with(without_the_last, given) else []
        if needless:
            raise _too_early(use, needless[0], path, value)
        before = len(built)


def _begins_with(requests: Iterator[_Request], given: list[_Request]) -> bool:
    with suppress(Fault):
        return attempt(STAGE, "It", lambda: take(len(given), requests)) == given
    return False


def _as_a_stages_fault(use: _Use, error: CheckError) -> Fault:
    """Restate a fault of the tree that the stage gave."""
    seen = error.detail.split("\n\n")[-1].replace("\n", " ")
    place = place_of(tuple(error.example))  # type: ignore[arg-type]
    evidence = f"{use.description}Look at {place} of its tree. {seen}"
    return Fault(Rule(error.kind, error.rule), evidence)


def _too_early(use: _Use, built: Path, asked: Path, value: str | None) -> Fault:
    wanted = place_of(asked) if value else f"a child that {place_of(asked[:-1])} does not have"
    evidence = f"{use.description}It built {place_of(built)} when it was asked only for {wanted}."
    among_siblings = SIBLINGS if value else DROPPED
    return Fault(LAZY, evidence, among_siblings if len(built) == len(asked) else TOO_EARLY)
