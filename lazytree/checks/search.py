"""Checking that a search agrees with minimax, and that it makes the cuts of alpha-beta."""

import re
from collections.abc import Callable, Sequence
from functools import cache, partial
from math import inf, isclose
from numbers import Integral
from typing import NamedTuple

from attrs import evolve
from more_itertools import first

from lazytree.checks.counterexamples import Forest, SmallTree, Turns, root_of
from lazytree.checks.faults import Fault, Mistake, Report, Rule, Test, fault_of, graded
from lazytree.checks.probing import Path, Probe, estimate
from lazytree.checks.signatures import Answer, Call, Search, call_of
from lazytree.checks.textbook import (
    CORRECT,
    ENDLESS,
    ESTIMATED_END,
    LENIENT,
    SHALLOW,
    TOO_DEEP,
    TOO_SHALLOW,
    Textbook,
    minimax_value,
    mistakes,
)
from lazytree.errors import require_count
from lazytree.game import CHANCE, MAX, MIN, Turn, game_tree
from lazytree.parts import require_function
from lazytree.search.expectimax import expectimax
from lazytree.states.nested import Nested, place_of, read_nested
from lazytree.tracing.events import Cut
from lazytree.tracing.narration import narrate
from lazytree.tracing.trace import record
from lazytree.wording import one_line, plural

TREES = 500
COMPARED = 100
"""A mistake is named only if it accounts for the answers on this many trees, small and large."""
SIX_PLIES = read_nested([[[[[[1]]]]]])
NOT_FROM_A_BOARD = "NameError|UnboundLocalError|NoneType"
"""A search's own evaluator may fail for want of its own game's board, but not with these errors."""

VALUE = Rule("value", "A search gives the minimax value, from MAX's side.")
MOVE = Rule("move", "A search gives a move that keeps the minimax value.")
LIMIT = Rule("depth", "A search stops at its depth, and there evaluates the games that go on.")
RECOVERY = Rule(
    "recovery", "An error in the game reaches the caller, and leaves no mark on the next search."
)
AN_INDEX = Mistake("an index taken for a move", "Use the moves that moves() gives.")
OWN_EVALUATOR = "It takes no evaluator, so its own estimates at the limit are not checked."

_Requirement = Callable[[Answer, Nested, float], None]
"""It raises a fault unless the answer is right for this tree at this depth."""


def check_search(
    search: Search,
    *,
    pruning: bool = True,
    chance: bool = False,
    min_starts: bool = False,
    extra_turns: bool = False,
    signature: str | None = None,
    trials: int = TREES,
    seed: int = 0,
) -> str:
    """Check a search of a tree or of a state against minimax, and say what was tried.

    A fault raises `CheckError`, with the smallest tree found on which the search is wrong or, with
    `pruning`, builds a needless child. MAX starts and the turns alternate, but `min_starts`,
    `extra_turns` and `chance` each add harder trees. If the names of the search's parameters leave
    a doubt, a `signature` such as `"state, depth -> move"` says how to call it.

    >>> from lazytree import alphabeta
    >>> check_search(alphabeta(), trials=10)
    'right on 397 trees, and it builds no needless child'
    """
    __tracebackhide__ = True  # pytest shows the user's test, and not this function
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
    """The tests of `check_search`, as groups that can be scored."""
    require_count("trials", trials)
    tests, plain, harder = _Tests(call), Forest.generate([None], trials, seed), {}
    turns: Turns = [MAX, MIN] if extra_turns else [None]
    if min_starts:
        harder["MIN starts"] = plain.with_min_first()
    if extra_turns:
        harder["extra turns"] = Forest.generate(turns, trials, seed, call.gives == ("value",))
    if chance:
        harder["dice"] = Forest.generate([*turns, CHANCE], trials, seed)
    every = sum(harder.values(), plain)

    main = _require_value if "value" in call.gives else _require_move
    ordinary = plain.scaled_down()  # so that an infinity of 1000 does not cost every mark
    answers = {
        "two plies": partial(tests.require, ordinary.up_to(2), main),
        "deeper trees": partial(tests.require, ordinary, main),
        "large values": partial(tests.require, plain, main),
    }
    if "value" in call.gives and {"move", "line"} & {*call.gives}:
        answers["best move"] = partial(tests.require, ordinary, _require_move)
    if call.has_a_limit:
        answers["depth limit"] = partial(tests.require_the_limit, ordinary)
    if "state" in call.takes:  # in a tree, an index is a fair way to name a child
        answers["move names"] = partial(ordinary.up_to(3).require, tests.test_move_names)
    answers |= {name: partial(tests.require, each, _require_both) for name, each in harder.items()}
    further = _tests_of_cuts(every, lambda tree: tests.run(tree, inf)[1]) if pruning else {}
    further["recovery"] = 5, partial(every.up_to(3).require, tests.test_recovery)

    verdict, notes = f"right on {len(every.trees):,} trees", []
    if call.is_assumed:
        notes.append(f'Its signature was taken to be "{call}". To state another, give `signature`.')
    if call.has_a_limit and "evaluate" in call.takes:
        verdict += " at every depth"
    elif call.has_a_limit:
        notes.append(OWN_EVALUATOR)
    if pruning:
        verdict += ", and it builds no needless child"
    return Report(graded(answers, further), lambda: verdict, " ".join(notes))


class _Tests:
    """The tests of one search's answers. They share one run for each tree and depth."""

    def __init__(self, call: Call) -> None:
        self._call, self.run = call, cache(self._run)

    def _run(self, tree: SmallTree, depth: float) -> tuple[Answer, Probe]:
        probe = Probe(root_of(tree))
        return self._call.answer(probe, depth), probe

    def _test(self, requirement: _Requirement, depth: float, tree: SmallTree) -> None:
        answer, probe = self.run(tree, depth)
        requirement(answer, probe.root, depth)

    def require(self, forest: Forest, requirement: _Requirement) -> None:
        """Search each tree to its end. If no mistake explains a fault, say what does work."""
        test = partial(self._test, requirement, inf)

        def explain(tree: SmallTree, fault: Fault) -> Fault:
            if mistake := self._mistake(forest, lambda _: [inf], tree, fault):
                return evolve(fault, mistake=mistake)
            with_it = forest + Forest([tree], forest.allows)
            easier = {"whose values are within ±100": with_it.scaled_down()}
            if (plies := root_of(tree).plies_left - 1) >= 2:
                easier[f"of up to {plies} plies"] = forest.up_to(plies)
            for kind, trees in easier.items():
                if not any(fault_of(test, each) for each in trees.trees):
                    clue = f"It is right on all the trees {kind}."
                    return Fault(fault.rule, f"{fault.evidence} {clue}")
            return fault

        forest.require(test, explain)

    def require_the_limit(self, forest: Forest) -> None:
        """Search each tree to each depth."""
        takes_an_evaluator = "evaluate" in self._call.takes

        def known(root: Nested) -> range:
            """The depths whose answers are known. A search's own evaluator could say anything."""
            return range(1 if takes_an_evaluator else root.plies_left, root.plies_left + 1)

        def test(tree: SmallTree) -> None:
            root = root_of(tree)
            for depth in range(1, root.plies_left + 1):
                if depth not in known(root):
                    self._require_stops(root, depth)
                elif fault := fault_of(self._test, _require_both, depth, tree):
                    evidence = f"The depth was {depth}. {fault.evidence}"
                    raise Fault(LIMIT, evidence + _estimates(root, depth))

        def explain(tree: SmallTree, fault: Fault) -> Fault:
            if takes_an_evaluator:
                return evolve(fault, mistake=self._mistake(forest, known, tree, fault))
            return evolve(fault, mistake=self._mistake_at_the_limit(tree))

        forest.require(test, explain)

    def _require_stops(self, root: Nested, depth: int) -> None:
        fault = fault_of(self._call.answer, probe := Probe(root), depth)
        if fault and re.search(NOT_FROM_A_BOARD, fault.evidence):
            raise Fault(LIMIT, f"The depth was {depth}. {fault.evidence}")
        if beyond := [path for path in probe.examined if len(path) > depth]:
            deepest = max(beyond, key=len)
            raise Fault(LIMIT, f"The depth was {depth}. It went on to {place_of(deepest)}.")

    def test_move_names(self, tree: SmallTree) -> None:
        self._test(_require_both, inf, tree)
        if fault := fault_of(self._test_afresh, Probe(root_of(tree), first_move=10)):
            evidence = f"The moves were numbered from 10. {fault.evidence}"
            raise Fault(fault.rule, evidence, AN_INDEX)

    def test_recovery(self, tree: SmallTree) -> None:
        """Interrupt the search near its start and near its end, and each time run it again."""
        _, whole = self.run(tree, inf)
        for builds in sorted({2, len(whole.built) - 1} & set(range(len(whole.built)))):
            raised = fault_of(self._call.run, probe := Probe(whole.root), inf, builds)
            if probe.builds_left < 0 and not raised:
                raise Fault(RECOVERY, "play raised a TypeError, but the search swallowed it.")
            if fault := fault_of(self._test_afresh, probe):
                stopped = f"An error stopped it after {plural(builds, 'board')}"
                raise Fault(RECOVERY, f"{stopped}, and then it ran again. {fault.evidence}")

    def _test_afresh(self, probe: Probe) -> None:
        answer = self._call.answer(probe)
        # Only a probe's own states know its numbering of the moves, but they are slower.
        _require_both(answer, probe.start() if probe.first_move else probe.root, inf)

    def _mistake(
        self,
        forest: Forest,
        depths: Callable[[Nested], Sequence[float]],
        tree: SmallTree,
        fault: Fault,
    ) -> Mistake | None:
        """The mistake with which a textbook search would give the very same answers."""
        stride = 1 + len(forest.trees) // COMPARED
        trees = [tree, *forest.trees[::-stride]]
        cases = [(each, depth) for each in trees for depth in depths(root_of(each))]
        if any(fault_of(self.run, *case) for case in cases):
            return None
        runs = [(*self.run(each, depth), depth) for each, depth in cases]

        def is_like(textbook: Textbook) -> bool:
            for (value, line), probe, depth in runs:
                its = textbook.search(probe.root, depth)
                if value is not None and not isclose(value, its.value, abs_tol=1e-6):
                    return False
                moves = (None, 0) if its.move is None else (its.move,)  # 0 is the usual default
                if (value is None or fault.rule is MOVE) and first(line or (), None) not in moves:
                    return False
            return True

        if is_like(CORRECT):  # the fault is not in these answers, so they cannot show its cause
            return None
        candidates = mistakes(wrong_value=runs[0][0].value or 0)
        return first((mistake for mistake, search in candidates if is_like(search)), None)

    def _mistake_at_the_limit(self, tree: SmallTree) -> Mistake | None:
        """If a search has its own evaluator, only how deep it goes can show what is wrong."""

        def deepest_ply(depth: int) -> int:
            fault_of(self._call.run, probe := Probe(SIX_PLIES), depth)
            return probe.deepest_ply

        def is_wrong(depth: int) -> bool:
            return bool(fault_of(self._test, _require_both, depth, tree))

        reached, plies = (deepest_ply(2), deepest_ply(3)), root_of(tree).plies_left
        if reached == (2, 3) and is_wrong(plies) and not is_wrong(plies + 1):
            return ESTIMATED_END
        return {(3, 4): TOO_DEEP, (1, 2): TOO_SHALLOW, (6, 6): ENDLESS}.get(reached)


def _require_both(answer: Answer, root: Nested, depth: float) -> None:
    _require_value(answer, root, depth)
    _require_move(answer, root, depth)


def _require_value(answer: Answer, root: Nested, depth: float) -> None:
    value, right = answer.value, minimax_value(root, depth)
    if value is not None and not isclose(value, right, abs_tol=1e-6):
        raise Fault(VALUE, f"It gave {value}, not {right}.")


def _require_move(answer: Answer, state: Nested, depth: float) -> None:
    if answer.line == () and state.moves() and state.turn is not CHANCE:
        raise Fault(MOVE, "It gave no move, though there is one to make.")
    for move in answer.line or ():
        if state.turn is CHANCE or depth == 0:
            return
        choice = f"It chose move {one_line(repr(move))} at {place_of(state.path)}"
        if not isinstance(move, Integral) or move not in state.moves():
            raise Fault(MOVE, f"{choice}, but the moves are {[*state.moves()]}.")
        right, state, depth = minimax_value(state, depth), state.play(int(move)), depth - 1
        if not isclose(value := minimax_value(state, depth), right, abs_tol=1e-6):
            raise Fault(MOVE, f"{choice}, which is worth {value}, not {right}.")


def _estimates(root: Nested, depth: int) -> str:
    at_the_limit = (each for each in _states(root) if len(each.path) == depth and each.moves())
    said = [f"{estimate(state)} at {place_of(state.path)}" for state in at_the_limit]
    return f" The evaluator says {', and '.join(said)}." if said else ""


def _states(root: Nested) -> list[Nested]:
    return [root, *(state for move in root.moves() for state in _states(root.play(move)))]


# Cuts

LAZY = Rule("pruning", "A search builds no child that cannot matter.")
OPTION_HINT = "If it is not meant to prune, give --no-pruning, or in Python pruning=False."

NO_CUTS = Mistake(
    "no cuts at all", "Hand down α and β, as (−β, −α) in negamax, and end the loop once α ≥ β."
)
EAGER = Mistake("children built too early", "Its cuts are right, so take one child at a time.")
NO_ROOT_BOUND = Mistake("no bound from the root", "Pass α on from each of its moves to the next.")
NO_DEEP_CUTS = Mistake("no deep cuts", "Pass both α and β to every child.")
ONE_SIDED = Mistake("cuts for one player only", "Both MAX and MIN can cut.")

DEEP = None
"""A cut is of the kind MAX, MIN or DEEP. A deep one needs a bound from above the parent."""


class _Waste(NamedTuple):
    """The needless work that a search did on one tree."""

    missed: dict[Turn | None, Path]  # for each kind of cut, the first child that it would skip
    examines_too_much: bool


def _tests_of_cuts(
    forest: Forest, run: Callable[[SmallTree], Probe]
) -> dict[str, tuple[int, Test]]:
    waste = cache(lambda tree: _waste(run(tree)))

    def test(kind: Turn | None, tree: SmallTree) -> None:
        if path := waste(tree).missed.get(kind):
            raise Fault(LAZY, f"It built {place_of(path)}, which alpha-beta skips:")

    def explain(kind: Turn | None, tree: SmallTree, fault: Fault) -> Fault:
        why = _why_it_is_cut(run(tree), waste(tree).missed[kind])
        return Fault(LAZY, f"{fault.evidence} {why}\n{OPTION_HINT}", mistake())

    def mistake() -> Mistake | None:
        wastes, probes = list(map(waste, forest.trees)), list(map(run, forest.trees))
        if not any(each.examines_too_much for each in wastes):
            return EAGER
        if all(len(probe.built) + 1 == len(_states(probe.root)) for probe in probes):
            return NO_CUTS
        if all(map(_starts_afresh_at_the_root, probes)):
            return NO_ROOT_BOUND
        kinds = {kind for each in wastes for kind in each.missed}
        return NO_DEEP_CUTS if kinds == {DEEP} else None if kinds >= {MAX, MIN} else ONE_SIDED

    def group(kind: Turn | None) -> Test:
        return partial(forest.require, partial(test, kind), partial(explain, kind))

    return {
        "cuts at MIN nodes": (10, group(MIN)),
        "cuts at MAX nodes": (10, group(MAX)),
        "deep cuts": (15, group(DEEP)),
    }


def _waste(probe: Probe) -> _Waste:
    needed = _built_by(LENIENT, probe, probe.root)
    if probe.built.keys() <= needed:
        return _Waste({}, examines_too_much=False)
    shallow, missed = _built_by(SHALLOW, probe, probe.root), dict[Turn | None, Path]()
    turns = {state.path: state.turn for state in _states(probe.root)}
    for path in probe.built:
        if path not in needed and path[:-1] in needed:
            missed.setdefault(DEEP if path in shallow else turns[path[:-1]], path)
    return _Waste(missed, examines_too_much=not probe.examined <= needed)


def _starts_afresh_at_the_root(probe: Probe) -> bool:
    children = map(probe.root.play, probe.root.moves())
    return probe.built.keys() <= set().union(*(_built_by(LENIENT, probe, it) for it in children))


def _built_by(textbook: Textbook, probe: Probe, root: Nested) -> set[Path]:
    return textbook.search(root, order=partial(_as_tried, probe)).built


def _as_tried(probe: Probe, state: Nested) -> list[int]:
    """A search may take the moves in any order, so it is compared with others in its own order."""
    return sorted(state.moves(), key=lambda move: probe.built.get((*state.path, move), inf))


def _why_it_is_cut(probe: Probe, path: Path) -> str | None:
    in_its_order = game_tree(order=lambda node, _: _as_tried(probe, node.state))
    moments = narrate(record(probe.root, [in_its_order, expectimax()]).events)
    cuts = (each for each in moments if isinstance(each.event, Cut))
    return first(cut.why for cut in cuts if path[: len(cut.event.path)] == cut.event.path)
