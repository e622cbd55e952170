"""Checking a search against minimax, and that it makes the cuts of alpha-beta."""

import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from math import inf, isclose
from numbers import Integral
from typing import Any, NamedTuple

from more_itertools import first, flatten

from lazytree.checks.faults import (
    Broken,
    Fault,
    Mistake,
    Report,
    Rule,
    Test,
    fault_of,
    graded,
    require,
)
from lazytree.checks.probing import Path, Probe
from lazytree.checks.signatures import Answer, Call, call_of
from lazytree.checks.small_trees import (
    ENDLESS,
    ESTIMATED_END,
    LENIENT,
    RIGHT,
    SHALLOW,
    TOO_DEEP,
    TOO_SHALLOW,
    Forest,
    Textbook,
    Turns,
    Written,
    estimate,
    mistakes,
    worth,
)
from lazytree.errors import require_count
from lazytree.game import CHANCE, MAX, MIN, Turn, game_tree
from lazytree.parts import require_function
from lazytree.search.expectimax import expectimax
from lazytree.states.written import Nested, place_of, read_nested
from lazytree.tracing.events import Cut
from lazytree.tracing.narration import narrate
from lazytree.tracing.trace import record
from lazytree.tree import depth_first
from lazytree.wording import one_line, plural

# --- Checking that a search builds no child that alpha-beta skips, and naming the cuts it misses.

LAZY = Rule("pruning", "A search builds no child that cannot matter.")
EXCUSE = "If it is not meant to prune, give --no-pruning, or in Python pruning=False."

NO_CUTS = Mistake(
    "no cuts at all", "Hand down α and β, as (−β, −α) in negamax, and end the loop once α ≥ β."
)
EAGER = Mistake("children built too early", "Its cuts are right, so take one child at a time.")
NO_ROOT_BOUND = Mistake("no bound from the root", "Pass α on from each of its moves to the next.")
NO_DEEP_CUTS = Mistake("no deep cuts", "Pass both α and β to every child.")
ONE_SIDED = Mistake("cuts for one player only", "Both MAX and MIN can cut.")

DEEP = None
"""The kind of a cut that needs a bound from above the parent. Any other goes by its node's turn."""


class Waste(NamedTuple):
    """What a search did on one tree that it need not have done."""

    missed: dict[Turn | None, Path]  # for each kind of cut, the first child that it would skip
    builds_all: bool
    examines_too_much: bool


def tests_of_cuts(forest: Forest, run: Callable[[Written], Probe]) -> dict[str, tuple[int, Test]]:
    waste = cache(lambda tree: _waste(run(tree)))

    def judge(kind: Turn | None, tree: Written) -> None:
        if path := waste(tree).missed.get(kind):
            raise Broken(Fault(LAZY, f"It built {place_of(path)}, which alpha-beta skips:"))

    def explain(kind: Turn | None, tree: Written, fault: Fault) -> Fault:
        why = _why_it_is_cut(run(tree), waste(tree).missed[kind])
        return Fault(LAZY, f"{fault.evidence} {why}\n{EXCUSE}", mistake())

    def mistake() -> Mistake | None:
        wastes = list(map(waste, forest.trees))
        kinds = {kind for each in wastes for kind in each.missed}
        if not any(each.examines_too_much for each in wastes):
            return EAGER
        if all(each.builds_all for each in wastes):
            return NO_CUTS
        if all(_starts_afresh_at_the_root(run(tree)) for tree in forest.trees):
            return NO_ROOT_BOUND
        return NO_DEEP_CUTS if kinds == {DEEP} else None if kinds >= {MAX, MIN} else ONE_SIDED

    def test(kind: Turn | None) -> Test:
        return partial(forest.require, partial(judge, kind), partial(explain, kind))

    return {
        "cuts at MIN nodes": (10, test(MIN)),
        "cuts at MAX nodes": (10, test(MAX)),
        "deep cuts": (15, test(DEEP)),
    }


def _waste(probe: Probe) -> Waste:
    needed = LENIENT.search(probe.root, order=partial(_as_tried, probe)).built
    if probe.built.keys() <= needed:
        return Waste({}, len(probe.built) + 1 == len(_turns(probe.root)), False)
    shallow = SHALLOW.search(probe.root, order=partial(_as_tried, probe)).built
    turns, missed = _turns(probe.root), dict[Turn | None, Path]()
    for path in probe.built:
        if path not in needed and path[:-1] in needed:
            missed.setdefault(DEEP if path in shallow else turns[path[:-1]], path)
    return Waste(missed, len(probe.built) + 1 == len(turns), not probe.examined <= needed)


def _starts_afresh_at_the_root(probe: Probe) -> bool:
    each = (LENIENT.search(child, order=partial(_as_tried, probe)) for child in probe.root.below)
    return not probe.root.moves() or probe.built.keys() <= set().union(*(it.built for it in each))


def _turns(root: Nested) -> dict[Path, Turn]:
    return {node.state.path: node.state.turn for node in depth_first(game_tree(root))}


def _as_tried(probe: Probe, state: Nested) -> list[int]:
    """A search may take the moves in any order, so it is judged in its own."""
    return sorted(state.moves(), key=lambda move: probe.built.get((*state.path, move), inf))


def _why_it_is_cut(probe: Probe, path: Path) -> str | None:
    in_its_order = game_tree(order=lambda node, _: _as_tried(probe, node.state))
    moments = narrate(record(probe.root, [in_its_order, expectimax()]).events)
    cuts = (each for each in moments if isinstance(each.event, Cut))
    return first(cut.why for cut in cuts if path[: len(cut.event.path)] == cut.event.path)


# --- Checking a search against minimax, on every tiny tree and on many random ones.

TREES = 500
COMPARED = 100
"""A mistake is named only if it accounts for the answers on this many trees, small and large."""
ONE_LINE = read_nested([[[[[[1]]]]]])  # six plies, with nothing to cut
OWN_EVALUATOR = "It takes no evaluator, so its own estimates at the limit are not checked."
ITS_OWN_ERROR = "NameError|UnboundLocalError|NoneType"
"""An evaluator of its own may fail for want of its own game's board, but never with these."""
AN_INDEX = Mistake("an index taken for a move", "Use the moves that moves() gives.")

VALUE = Rule("value", "A search gives the minimax value, from MAX's side.")
MOVE = Rule("move", "A search gives a move that keeps the minimax value.")
LIMIT = Rule("depth", "A search stops at its depth, and there evaluates the games that go on.")
RECOVERY = Rule(
    "recovery", "An error in the game reaches the caller, and leaves no mark on the next search."
)

Requirement = Callable[[Answer, Nested, float], None]
"""It raises `Broken` unless the answer suits this tree at this depth."""


def check_search(
    search: Callable[..., Any],
    *,
    pruning: bool = True,
    chance: bool = False,
    min_starts: bool = False,
    extra_turns: bool = False,
    signature: str | None = None,
    trials: int = TREES,
    seed: int = 0,
) -> str:
    """Hold a search of a tree or of a state to minimax, and say what was tried.

    A fault raises `CheckError`, with the smallest tree found on which the search is wrong or, if it
    is `pruning`, on which it builds a needless child. MAX starts and the turns alternate. Harder
    trees are added in which `min_starts`, with `extra_turns`, or with the dice of `chance`. A
    `signature` such as `"state, depth -> move"` says how to call the search, where its own names
    leave a doubt.

    >>> from lazytree import alphabeta
    >>> check_search(alphabeta(), trials=10)
    'right on 397 trees, and it builds no needless child'
    """
    __tracebackhide__ = True  # pytest shows the user's test, and not this
    require_function(search, "a search", "give a function from a Tree to its value")
    call = call_of(search, signature)
    return grade_search(call, pruning, chance, min_starts, extra_turns, trials, seed).require()


def grade_search(
    call: Call,
    pruning: bool = True,
    chance: bool = False,
    min_starts: bool = False,
    extra_turns: bool = False,
    trials: int = TREES,
    seed: int = 0,
) -> Report:
    require_count("trials", trials)
    tests, plain, harder = _Tests(call), Forest.grown([None], trials, seed), {}
    turns: Turns = [MAX, MIN] if extra_turns else [None]
    if min_starts:
        harder["MIN starts"] = plain.with_min_first()
    if extra_turns:
        harder["extra turns"] = Forest.grown(turns, trials, seed, call.gives == ("value",))
    if chance:
        harder["dice"] = Forest.grown([*turns, CHANCE], trials, seed)
    every = sum(harder.values(), plain)

    main = _require_value if "value" in call.gives else _require_move
    ordinary = plain.scaled_down()  # so that an infinity of 1000 does not cost every mark
    shallow = ordinary.where(lambda root: root.plies_left <= 2)
    answers = {
        "two plies": partial(tests.require, shallow, main),
        "deeper trees": partial(tests.require, ordinary, main),
        "large values": partial(tests.require, plain, main),
    }
    if "value" in call.gives and {"move", "line"} & {*call.gives}:
        answers["best move"] = partial(tests.require, ordinary, _require_move)
    if call.has_a_limit:
        answers["depth limit"] = partial(tests.require_the_limit, ordinary)
    if "state" in call.takes:  # in a tree, an index is a fair way to name a child
        few = ordinary.where(lambda root: root.plies_left <= 3)
        answers["move names"] = partial(few.require, tests.judge_the_names_of_moves)
    answers |= {name: partial(tests.require, each, _require_both) for name, each in harder.items()}
    further = tests_of_cuts(every, lambda tree: tests.run(tree, inf)[1]) if pruning else {}
    small = every.where(lambda root: root.plies_left <= 3)
    further["recovery"] = 5, partial(small.require, tests.judge_recovery)

    verdict, notes = f"right on {len(every.trees):,} trees", []
    if call.is_assumed:
        notes.append(f'Its signature was taken to be "{call}". To state another, give `signature`.')
    if call.has_a_limit and "evaluate" in call.takes:
        verdict += " at every depth"
    elif call.has_a_limit:
        notes.append(OWN_EVALUATOR)
    return Report(
        graded(answers, further),
        lambda: f"{verdict}, and it builds no needless child" if pruning else verdict,
        " ".join(notes),
    )


class _Tests:
    """The tests of one search's answers. They share one run for each tree and depth."""

    def __init__(self, call: Call) -> None:
        self._call, self.run = call, cache(self._run)

    def _run(self, tree: Written, depth: float) -> tuple[Answer, Probe]:
        probe = Probe(read_nested(tree))
        return self._call.answer(probe, depth), probe

    def _judge(self, requirement: Requirement, depth: float, tree: Written) -> None:
        answer, probe = self.run(tree, depth)
        requirement(answer, probe.root, depth)

    def require(self, forest: Forest, requirement: Requirement) -> None:
        judge = partial(self._judge, requirement, inf)

        def explain(tree: Written, fault: Fault) -> Fault:
            fault = self._diagnosed(forest, lambda _: [inf], tree, fault)
            if fault.mistake:
                return fault
            plies = read_nested(tree).plies_left - 1
            with_it = forest + Forest([tree], forest.allows)
            easier = {"whose values are within ±100": with_it.scaled_down()}
            if plies >= 2:
                easier[f"of up to {plies} plies"] = forest.where(lambda it: it.plies_left <= plies)
            for kind, trees in easier.items():
                if not any(fault_of(judge, each) for each in trees.trees):
                    clue = f"It is right on all the trees {kind}."
                    return fault._replace(evidence=f"{fault.evidence} {clue}")
            return fault

        forest.require(judge, explain)

    def require_the_limit(self, forest: Forest) -> None:
        def known(root: Nested) -> range:
            """The depths at which its answer is known. Its own evaluator could say anything."""
            return range(
                1 if "evaluate" in self._call.takes else root.plies_left, root.plies_left + 1
            )

        def judge(tree: Written) -> None:
            root = read_nested(tree)
            for depth in range(1, root.plies_left + 1):
                if depth not in known(root):
                    self._require_stops(root, depth)
                elif fault := fault_of(self._judge, _require_both, depth, tree):
                    seen = f"The depth was {depth}. {fault.evidence}"
                    raise Broken(Fault(LIMIT, seen + _estimates(root, depth)))

        def explain(tree: Written, fault: Fault) -> Fault:
            if "evaluate" in self._call.takes:
                return self._diagnosed(forest, known, tree, fault)
            return fault._replace(mistake=self._mistake_at_the_limit(tree))

        forest.require(judge, explain)

    def _mistake_at_the_limit(self, tree: Written) -> Mistake | None:
        """With an evaluator of its own, only how far it goes can tell what is wrong."""

        def reach(depth: int) -> int:
            fault_of(self._call.run, probe := Probe(ONE_LINE), depth)
            return probe.reach

        def is_wrong(depth: int) -> bool:
            return bool(fault_of(self._judge, _require_both, depth, tree))

        reached, plies = (reach(2), reach(3)), read_nested(tree).plies_left
        if reached == (2, 3) and is_wrong(plies) and not is_wrong(plies + 1):
            return ESTIMATED_END
        return {(3, 4): TOO_DEEP, (1, 2): TOO_SHALLOW, (6, 6): ENDLESS}.get(reached)

    def _require_stops(self, root: Nested, depth: int) -> None:
        fault = fault_of(self._call.answer, probe := Probe(root), depth)
        if fault and re.search(ITS_OWN_ERROR, fault.evidence):
            raise Broken(Fault(LIMIT, f"The depth was {depth}. {fault.evidence}"))
        if beyond := [path for path in probe.examined if len(path) > depth]:
            deepest = max(beyond, key=len)
            raise Broken(Fault(LIMIT, f"The depth was {depth}. It went on to {place_of(deepest)}."))

    def judge_the_names_of_moves(self, tree: Written) -> None:
        def judge(probe: Probe) -> None:
            _require_both(self._call.answer(probe), probe.start(), inf)

        self._judge(_require_both, inf, tree)
        if fault := fault_of(judge, Probe(read_nested(tree), first_move=10)):
            seen = f"The moves were numbered from 10. {fault.evidence}"
            raise Broken(Fault(fault.rule, seen, AN_INDEX))

    def judge_recovery(self, tree: Written) -> None:
        def again(probe: Probe) -> None:
            _require_both(self._call.answer(probe), probe.root, inf)

        _, whole = self.run(tree, inf)
        for builds in sorted({2, len(whole.built) - 1} & set(range(len(whole.built)))):
            raised = fault_of(self._call.run, probe := Probe(whole.root), inf, builds)
            if probe.builds_left < 0 and not raised:
                raise Broken(
                    Fault(RECOVERY, "play raised a TypeError, but the search swallowed it.")
                )
            if fault := fault_of(again, probe):
                first_run = (
                    f"An error stopped it after {plural(builds, 'board')}, and then it ran again."
                )
                raise Broken(Fault(RECOVERY, f"{first_run} {fault.evidence}"))

    def _diagnosed(
        self,
        forest: Forest,
        depths: Callable[[Nested], Sequence[float]],
        tree: Written,
        fault: Fault,
    ) -> Fault:
        """Name the mistake that would make a textbook's search give the very same answers."""
        stride = 1 + len(forest.trees) // COMPARED
        trees = [tree, *forest.trees[::-stride]]
        cases = [(each, depth) for each in trees for depth in depths(read_nested(each))]
        if any(fault_of(self.run, *case) for case in cases):
            return fault
        seen = [(*self.run(each, depth), depth) for each, depth in cases]

        def is_like(textbook: Textbook) -> bool:
            for (value, line), probe, depth in seen:
                its = textbook.search(probe.root, depth)
                if value is not None and not isclose(value, its.value, abs_tol=1e-6):
                    return False
                moves = (None, 0) if its.move is None else (its.move,)  # 0 is the usual default
                if (value is None or fault.rule is MOVE) and first(line or (), None) not in moves:
                    return False
            return True

        if is_like(RIGHT):  # the fault is not in these answers, so they cannot show its cause
            return fault
        candidates = mistakes(gave=seen[0][0].value or 0)
        return fault._replace(mistake=first((m for m, each in candidates if is_like(each)), None))


def _require_both(answer: Answer, root: Nested, depth: float) -> None:
    _require_value(answer, root, depth)
    _require_move(answer, root, depth)


def _require_value(answer: Answer, root: Nested, depth: float) -> None:
    value, right = answer.value, worth(root, depth)
    is_right = value is None or isclose(value, right, abs_tol=1e-6)
    require(is_right, VALUE, lambda: f"It gave {value}, not {right}.")


def _require_move(answer: Answer, state: Nested, depth: float) -> None:
    if answer.line == () and state.moves() and state.turn is not CHANCE:
        raise Broken(Fault(MOVE, "It gave no move, though there is one to make."))
    for move in answer.line or ():
        if state.turn is CHANCE or depth == 0:
            return
        choice = f"It chose move {one_line(repr(move))} at {place_of(state.path)}"
        if not isinstance(move, Integral) or move not in state.moves():
            raise Broken(Fault(MOVE, f"{choice}, but the moves are {[*state.moves()]}."))
        right, state, depth = worth(state, depth), state.play(int(move)), depth - 1
        if not isclose(got := worth(state, depth), right, abs_tol=1e-6):
            raise Broken(Fault(MOVE, f"{choice}, which is worth {got}, not {right}."))


def _estimates(root: Nested, depth: int) -> str:
    level = [root]
    for _ in range(depth):
        level = list(flatten(state.below for state in level if state.moves()))
    said = [f"{estimate(state)} at {place_of(state.path)}" for state in level if state.moves()]
    return f" The evaluator says {', and '.join(said)}." if said else ""
