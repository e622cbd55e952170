"""What a search must do on one tree: be right, build no more than it needs, and bear a shock."""

from collections.abc import Callable
from functools import lru_cache
from math import inf, isclose
from numbers import Integral
from typing import Any

from more_itertools import first

from lazytree.checks.faults import Broken, Fault, Rule, attempt, fault_of, require
from lazytree.checks.probing import Probe
from lazytree.checks.rules import is_number
from lazytree.game import CHANCE, MAX, MIN, game_tree
from lazytree.node import Node
from lazytree.observe.tracing.events import Cut
from lazytree.observe.tracing.narration import narrate
from lazytree.observe.tracing.recording import record
from lazytree.piping import pipe
from lazytree.search.expectimax import expectimax
from lazytree.search.layers import Search, Step, layer
from lazytree.search.minimax import minimax
from lazytree.search.result import Found, Result
from lazytree.search.scoring import Score, estimated, just_above, just_below
from lazytree.states.nested import Nested, place_of
from lazytree.tree import Tree
from lazytree.wording import one_line, plural

Student = Callable[[Any], Any]

CRASH = Rule("crash", "A search takes a Tree, and raises no error of its own.")
ANSWER = Rule(
    "answer",
    "A search takes a Tree, and gives a number, (value, move), (value, line), or a Result.",
)
VALUE = Rule("value", "A search gives the minimax value, from MAX's side.")
MOVE = Rule("move", "A search gives a move that keeps the minimax value.")
LAZY = Rule("pruning", "A search builds no child that cannot matter.")
SHOCK = Rule(
    "recovery", "An error in the game reaches the caller, and leaves no mark on the next search."
)


def require_right(search: Student, root: Nested) -> None:
    _require_right(search, Probe(root))


def require_lazy(search: Student, root: Nested) -> None:
    mine, lenient = Probe(root), Probe(root)
    attempt(CRASH, "It", mine.run, search)

    def as_it_tried_them(node: Node[Nested], moves: list[int]) -> list[int]:
        return sorted(moves, key=lambda move: mine.built.get((*node.state.path, move), inf))

    in_its_order = game_tree(order=as_it_tried_them)
    lenient.run(lambda tree: pipe(tree.value.state, in_its_order, expectimax(layers=leniently())))
    if needless := first((path for path in mine.built if path not in lenient.built), None):
        moments = narrate(record(root, [in_its_order, expectimax()]).events)
        cuts = (each for each in moments if isinstance(each.event, Cut))
        why = first(cut.why for cut in cuts if needless[: len(cut.event.path)] == cut.event.path)
        raise Broken(Fault(LAZY, f"It built {place_of(needless)}, which alpha-beta skips: {why}"))


def require_unshaken(search: Student, root: Nested) -> None:
    counted = Probe(root)
    attempt(CRASH, "It", counted.run, search)
    for builds in sorted({2, len(counted.built) - 1} & set(range(len(counted.built)))):
        probe = Probe(root)
        raised = fault_of(attempt, SHOCK, "It", probe.run, search, builds)
        if probe.builds_left < 0 and not raised:
            raise Broken(Fault(SHOCK, "play raised a TypeError, but the search swallowed it."))
        if fault := fault_of(_require_right, search, probe):
            shock = f"An error stopped it after {plural(builds, 'board')}, and then it ran again."
            raise Broken(Fault(SHOCK, f"{shock} {fault.evidence}"))


@layer
def leniently(step: Step) -> Step:
    """Cut only at α > β, and fail hard: of all the courses' variants, this one builds the most."""

    def lenient(search: Search, tree: Tree[Node[Any]], alpha: Score, beta: Score) -> Found:
        turn = tree.value.state.turn

        def search_with_no_ties(child: Tree[Node[Any]], alpha: Score, beta: Score) -> Found:
            reached, path = search(child, alpha, beta)
            return {MAX: just_below, MIN: just_above}.get(turn, lambda same: same)(reached), path

        reached, path = step(search_with_no_ties, tree, alpha, beta)
        _, value, _ = min(max(reached, alpha), beta) if len(path) > 1 else reached
        return estimated(value), path

    return lenient


def read_answer(answer: Any) -> tuple[Any, tuple[Any, ...] | None]:
    """The value in what a search gave, and its line, if it has one."""
    match answer:
        case Result(value, line):
            return value, line
        case (value, [*moves]):
            return value, tuple(moves)
        case (value, move):
            return value, () if move is None else (move,)
    return answer, None


def _require_right(search: Student, probe: Probe) -> None:
    value, line = read_answer(answer := attempt(CRASH, "It", probe.run, search))
    require(is_number(value), ANSWER, lambda: f"It gave {one_line(repr(answer))}.")
    right = _worth(probe.root)
    require(isclose(value, right, abs_tol=1e-6), VALUE, lambda: f"It gave {value}, not {right}.")
    if line is not None:
        _require_best(line, probe.root)


def _require_best(line: tuple[Any, ...], state: Nested) -> None:
    if not line and state.moves() and state.turn is not CHANCE:
        raise Broken(Fault(MOVE, "It gave no move, though there is one to make."))
    for move in line:
        if state.turn is CHANCE:
            return
        choice = f"At {place_of(state.path)} it chose move {one_line(repr(move))}"
        if not isinstance(move, Integral) or move not in state.moves():
            raise Broken(Fault(MOVE, f"{choice}, but the moves are {[*state.moves()]}."))
        right, got = _worth(state), _worth(state.play(int(move)))
        if not isclose(got, right, abs_tol=1e-6):
            raise Broken(Fault(MOVE, f"{choice}, which is worth {got}, not {right}."))
        state = state.play(int(move))


@lru_cache(maxsize=10_000)
def _worth(state: Nested) -> float:
    """By minimax itself, unless there are dice."""
    return (expectimax if state.has_chance() else minimax)()(game_tree(state)).value
