"""Marking one subject in this process: loading it, choosing its check, and wording its mark."""

from collections.abc import Callable
from functools import cached_property, partial
from inspect import isfunction, signature
from textwrap import fill
from types import ModuleType
from typing import Any, TypedDict

from attrs import frozen
from more_itertools import first

from lazytree.catalogue.games import Game, library_of, load_game
from lazytree.catalogue.loading import is_code, load, load_function, load_whole
from lazytree.checks.faults import Group, Report, fault_of, graded, silenced
from lazytree.checks.game import check_evaluator, check_game
from lazytree.checks.probing import Probe, functions_run_by
from lazytree.checks.rubric import grade_by_rubric
from lazytree.checks.search import grade_search
from lazytree.checks.signatures import SAMPLES, Call, Search, call_of
from lazytree.checks.stage import grade_stage, is_a_stage
from lazytree.checks.tree import grade_tree
from lazytree.course import exercise_named, exercises
from lazytree.errors import CheckError, LazytreeError, MissingExtraError, UsageError
from lazytree.game import MAX, State
from lazytree.parts import binding_error
from lazytree.search.scoring import Evaluator, zero
from lazytree.tree import Tree

Mark = dict[str, Any]
"""JSON with `passed`, `score`, `groups`, and either what was `checked` or the first fault."""


class Settings(TypedDict, total=False):
    """The options of `lazytree check`. Code is given by its name, as in `file.py:name`."""

    exercise: str | None
    like: str | None
    position: str | None
    evaluator: str | None
    stage: bool
    allow_eager: bool
    pruning: bool
    chance: bool
    min_starts: bool
    extra_turns: bool
    signature: str | None
    adapter: str | None
    allow_library: bool
    trials: int | None
    seed: int


GAME, TREE, STAGE, SEARCH, EXERCISE = "a game", "a tree", "a stage", "a search", "an exercise"

OPTIONS = {
    GAME: {"position", "evaluator", "like"},
    TREE: {"like", "allow_eager"},
    STAGE: {"like", "allow_eager", "stage"},
    SEARCH: {
        "pruning", "chance", "min_starts", "extra_turns", "signature", "adapter", "allow_library"
    },
    EXERCISE: {"exercise"},
}  # fmt: skip
"""The settings that suit each kind of subject. `trials` and `seed` suit them all."""

PASSED_ON = {"trials", "seed", "allow_eager", "pruning", "chance", "min_starts", "extra_turns"}
"""The settings that go to a check as they are."""

OUR_SEARCHES = {
    "lazytree.search.alphabeta": "alphabeta",
    "lazytree.search.expectimax": "expectimax",
    "lazytree.search.mcts": "mcts",
    "lazytree.search.minimax": "minimax",
    "lazytree.search.proof_numbers": "proof_number",
    "lazytree.search.values": "maximise or backed_up",
    "lazytree.endgames": "endgame solver",
    "lazytree.checks.textbook": "model answer",
}
"""The modules that a student's search may not call, and what a mark calls each of them."""


def mark_here(subject: str, options: Settings, kind: str | None) -> Mark:
    """Mark a subject of this `kind`, or of any. `options` has only the settings that were given."""
    if "exercise" in options or is_an_exercise(subject):
        return _mark_of(_grade_exercise(subject, options))
    with silenced():
        thing = load_subject(subject)
    if (adapter := options.get("adapter")) is not None:
        thing = adapter_named(adapter)(thing)
    require_suited(options, kind := kind or kind_of(thing))
    settings: dict[str, Any] = {name: it for name, it in options.items() if name in PASSED_ON}
    if kind == GAME:
        return _mark_game(load_game(subject), options, **settings)
    model = None if (like := options.get("like")) is None else load_subject(like)
    is_a_function = callable(thing) and not isinstance(thing, type)
    if kind == TREE and isinstance(thing, Tree):
        return _mark_of(grade_tree(thing, model, **settings))
    if kind == STAGE and is_a_function:
        return _mark_of(grade_stage(thing, model, **settings))
    if kind == SEARCH and is_a_function:
        call = call_of(thing, options.get("signature"))
        may_borrow = "allow_library" in options or subject.partition(":")[0] == "lazytree"
        borrowed = None if may_borrow else _borrowed_search(call)
        flag = borrowed and f"It hands the search to lazytree's own {borrowed}."
        return _mark_of(grade_search(call, **settings), flag=flag)
    raise LazytreeError(f"{subject} is not {kind}")


def failed(kind: str, rule: str, detail: str) -> Mark:
    """The mark of a subject that could not be tested."""
    group = Group(kind, 1, False, CheckError(kind, rule, detail, example=None))
    return _mark_of(Report(iter([group]), str))


def load_subject(subject: str) -> Any:
    """What `subject` names, or None for an installed game. A method is bound to a new object."""
    if not is_code(subject) or library_of(subject):
        return None
    thing, is_dotted = load(subject), "." in subject.rpartition(":")[2]
    if is_dotted and isfunction(thing) and "self" in signature(thing).parameters:
        owner, _, method = subject.rpartition(".")
        return getattr(load(owner)(), method)
    return thing


def is_an_exercise(subject: str) -> bool:
    """Whether it is a file with the name or the heading of one of the course's exercises."""
    return subject.lower().endswith(".py") and exercise_named(subject) is not None


def rubric_named(name: str) -> ModuleType:
    """The rubric in a file of the marker's own, or that of the exercise with this number."""
    if name.lower().endswith(".py"):
        return load_whole(name)
    if exercise := exercise_named(name):
        return load_whole(exercise.rubric)
    numbers = f"from {exercises()[0].number} to {exercises()[-1].number}"
    raise UsageError(f'`exercise` is one of the course\'s, {numbers}, or file.py, and not "{name}"')


def adapter_named(name: str) -> Callable[[Any], Search]:
    if is_code(name):
        return load_function(name)
    if name.lower() not in ADAPTERS:
        raise UsageError(f'`adapter` is {", ".join(ADAPTERS)} or file.py:name, and not "{name}"')
    return ADAPTERS[name.lower()]


def kind_of(thing: object) -> str:
    """A game is a class, or anything else that can be called with no argument to give a state."""
    if isinstance(thing, Tree):
        return TREE
    if isinstance(thing, type) or not callable(thing):
        return GAME
    parameters = signature(thing).parameters.values()
    is_decorated = any(each.kind is each.VAR_POSITIONAL for each in parameters)
    if not (is_decorated or binding_error(signature(thing))):
        return GAME
    return STAGE if is_a_stage(thing) else SEARCH


def require_suited(options: Settings, kind: str) -> None:
    if unsuited := min(options.keys() - OPTIONS[kind] - {"trials", "seed"}, default=None):
        why = ", whose model is minimax" if unsuited == "like" else ""
        raise UsageError(f"`{unsuited}` does not go with {kind}{why}")


def _borrowed_search(call: Call) -> str | None:
    """Which of our searches runs inside this one, if any."""
    run = functions_run_by(lambda: [fault_of(call.run, Probe(root)) for root in SAMPLES])
    modules = [name.rpartition(".")[0] for name in run if not name.endswith("<module>")]
    used = (ours for ours in OUR_SEARCHES if any(each.startswith(ours) for each in modules))
    return first((OUR_SEARCHES[ours] for ours in used), None)


def _grade_exercise(subject: str, options: Settings) -> Report:
    require_suited(options, EXERCISE)
    if not subject.lower().endswith(".py"):
        raise UsageError(f"an exercise is a whole file, such as answer.py, and not {subject}")
    own = exercise_named(subject)
    rubric = rubric_named(options.get("exercise") or (own.number if own else ""))
    with silenced():
        return grade_by_rubric(load_whole(subject), rubric)


def _mark_game(game: Game, options: Settings, **settings: int) -> Mark:
    position, like = options.get("position"), options.get("like")
    verdicts: list[str] = []
    unchecked: list[str] = []

    def test_the_evaluator(name: str) -> None:
        model, start = game.evaluator(like) if like else None, game.position(position)
        verdicts.append(check_evaluator(start, game.evaluator(name), like=model, **settings))

    def test_the_rules() -> None:
        # `position` would refuse a faulty start, and give no report.
        start = game.position(position) if position else game.board()
        model = load_game(like).position(position) if like else None
        verdicts.append(check_game(start, like=model, **settings))
        if names := [name for name in game.evaluators if is_checked(name, start)]:
            verdicts.append(f"its evaluators give numbers ({', '.join(names)})")

    def is_checked(name: str, start: State) -> bool:
        try:
            evaluate = game.evaluator(name)
            if evaluate is not zero:
                check_evaluator(start, evaluate, like=None, **settings)
            return evaluate is not zero
        except MissingExtraError as error:
            unchecked.append(f"{name} is not checked, since {error}")
            return False
        except CheckError as error:
            detail = f"This is {name}. {error.detail}"
            raise CheckError(error.kind, error.rule, detail, error.example) from None

    if evaluator := options.get("evaluator"):
        groups = graded({"values": partial(test_the_evaluator, evaluator)})
    else:
        groups = graded({"rules": test_the_rules})
    return _mark_of(Report(groups, lambda: "; ".join(verdicts)), unchecked=unchecked)


def _mark_of(report: Report, **notes: object) -> Mark:
    """Run the report's tests. Any note that is then empty is left out."""
    groups = list(report.groups)
    error = first((group.error for group in groups if group.error), None)
    score = round(sum(group.share for group in groups if group.passed), 3)
    mark: Mark = {"passed": not error, "score": float(score)}
    if error:
        mark |= {name: getattr(error, name) for name in ("kind", "rule", "example", "detail")}
    else:
        mark["checked"] = report.verdict().split("; ")
    notes = {"mistake": error and error.mistake, "assumed": report.assumed, **notes}
    mark |= {name: note for name, note in notes.items() if note}
    return mark | {"groups": list(map(_group_as_json, groups))}


def _group_as_json(group: Group) -> dict[str, object]:
    untried = "" if group.passed else "This counts only once every answer is right."
    return {
        "name": group.name,
        "share": round(group.share, 6),
        "passed": group.passed,
        "output": str(group.error or untried),
    }


AS_A_SUBMISSION = "In a table of marks that scores 0, unless the marker gives --allow-library."


def in_words(subject: str, mark: Mark) -> str:
    """A mark as text: what was checked, or else the first fault and what it costs.

    >>> in_words("a.py:f", {"passed": True, "score": 1, "checked": ["it is right", "it is lazy"]})
    'a.py:f passes: it is right; it is lazy.'
    """
    if mark["passed"]:
        paragraphs = [f"{subject} passes: {'; '.join(mark['checked'])}."]
    else:
        paragraphs = [f"{subject} breaks a rule: {mark['rule']}", mark["detail"]]
    if 0 < mark["score"] < 1:
        lost = ", ".join(group["name"] for group in mark["groups"] if not group["passed"])
        paragraphs.append(f"It scores {mark['score']:.2f}, with nothing for: {lost}.")
    if "assumed" in mark:
        paragraphs.append(mark["assumed"])
    if "flag" in mark and mark["passed"]:
        paragraphs.append(f"Flagged: {mark['flag']} {AS_A_SUBMISSION}")
    return "\n".join(map(_wrapped, "\n\n".join(paragraphs).splitlines()))


def _wrapped(line: str) -> str:
    """Wrap prose, but not a board or a tree, which is indented."""
    if line.startswith(" "):
        return line
    return fill(line, 100, break_on_hyphens=False, break_long_words=False)


# Adapters for the starter code of other courses


def berkeley(agent_class: Callable[[], Any]) -> Search:
    """Adapt a CS188 agent, whose `getAction` takes a Pacman state and whose depth is in rounds."""

    def search(state: State, depth: int, evaluate: Evaluator) -> object:
        def value(pacman: _Pacman) -> float:
            return evaluate(pacman.state) if (end := pacman.state.outcome()) is None else end

        agent = agent_class()
        agent.depth = (depth + 1) // 2
        agent.evaluationFunction = value
        # No round ends at an odd depth, so there the game itself is made to end.
        root = _Pacman(state, plies_left=depth if depth % 2 else -1)
        action = agent.getAction(root)
        return root.actions.get(action, action)

    return search


@frozen
class _Pacman:
    """A state as CS188 has it. MIN is the second of two ghosts, and the first can only stop."""

    state: State
    plies_left: int
    agent: int = 0

    @property
    def actions(self) -> dict[str, object]:
        if self.isWin() or self.isLose():
            return {}
        return {"Stop": None} if self.agent == 1 else {f"move {m}": m for m in self.state.moves()}

    def getNumAgents(self) -> int:
        return 3

    def getLegalActions(self, agentIndex: int = 0) -> list[str]:
        return list(self.actions)

    def generateSuccessor(self, agentIndex: int, action: str) -> "_Pacman":
        if agentIndex != self.agent:
            raise ValueError(f"agent {self.agent} is to move, and not agent {agentIndex}")
        if self.agent == 1:
            return _Pacman(self.state, self.plies_left, agent=2)
        after = self.state.play(self.actions[action])
        return _Pacman(after, self.plies_left - 1, (self.agent + 1) % 3)

    def isWin(self) -> bool:
        return not self.isLose() and (self.plies_left == 0 or self.state.outcome() is not None)

    def isLose(self) -> bool:
        return (self.state.outcome() or 0) < 0


def mit(function: Callable[..., Any]) -> Search:
    """Adapt a function for MIT's 6.034, which gives a path of states, a score and a count."""

    def search(state: State, depth: int, evaluate: Evaluator) -> object:
        def heuristic(snapshot: _MitState, maximize: bool = True) -> float:
            return snapshot.signed(evaluate(snapshot.state), maximize)

        root, is_max = _MitState(lambda: state), state.turn is MAX
        path, score, _ = function(root, heuristic_fn=heuristic, depth_limit=depth, maximize=is_max)
        return score, [each.state for each in path]

    return search


class _MitState:
    """A state as 6.034 has it. That lists all the next states, so each is built on first use."""

    def __init__(self, build: Callable[[], State]) -> None:
        self._build = build

    @cached_property
    def state(self) -> State:
        return self._build()

    def signed(self, value: float, is_max_to_move: bool) -> float:
        """The course finds MAX's side from the flag, so a wrong flag changes the sign."""
        return value if is_max_to_move == (self.state.turn is MAX) else -value

    def generate_next_states(self) -> list["_MitState"]:
        return [_MitState(partial(self.state.play, move)) for move in self.state.moves()]

    def is_game_over(self) -> bool:
        return self.state.outcome() is not None

    def get_endgame_score(self, is_current_player_maximizer: bool = True) -> float:
        return self.signed(self.state.outcome() or 0, is_current_player_maximizer)

    def get_snapshot(self) -> "_MitState":
        return self

    snapshot = property(get_snapshot)


ADAPTERS: dict[str, Callable[[Any], Search]] = {"berkeley": berkeley, "mit": mit}
