"""What a name leads to, which check suits it, and the mark that it earns."""

from collections.abc import Callable
from functools import cached_property, partial
from inspect import isfunction, signature
from textwrap import fill
from types import FrameType, ModuleType
from typing import Any, TypedDict

from attrs import frozen
from toolz import keyfilter

from lazytree.catalogue.games import Game, library_of, load_game
from lazytree.catalogue.loading import is_code, load, load_function, load_whole
from lazytree.checks.faults import Group, Report, attempt, fault_of, graded, hushed
from lazytree.checks.game import check_evaluator, check_game
from lazytree.checks.probing import Probe, overheard
from lazytree.checks.rubric import grade_by_rubric
from lazytree.checks.search import grade_search
from lazytree.checks.signatures import CRASH, SAMPLES, Call, call_of
from lazytree.checks.stage import grade_stage, is_a_stage
from lazytree.checks.tree import grade_tree
from lazytree.course import exercise_named, exercises
from lazytree.errors import CheckError, LazytreeError, MissingExtraError, UsageError
from lazytree.game import MAX, State
from lazytree.parts import misfit
from lazytree.search.scoring import Evaluator, zero
from lazytree.tree import Tree

# --- Searches that are written for another course's starter code, made into searches of our states.


def berkeley(agent_class: Callable[[], Any]) -> Callable[..., Any]:
    """CS188's agent, whose `getAction` takes a Pacman state, and whose `depth` is in rounds."""

    def search(state: State, depth: int, evaluate: Evaluator) -> Any:
        agent = agent_class()
        agent.depth = (depth + 1) // 2
        agent.evaluationFunction = lambda pacman: _value(pacman.state, evaluate)
        # No round ends at an odd depth, so there the game itself is made to end.
        root = _Pacman(state, plies_left=depth if depth % 2 else -1)
        action = agent.getAction(root)
        return root.actions.get(action, action)

    return search


@frozen
class _Pacman:
    """MIN is two ghosts, of which the first can only stop, so a search must go round them all."""

    state: State
    plies_left: int
    agent: int = 0

    @property
    def actions(self) -> dict[str, Any]:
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


def mit(function: Callable[..., Any]) -> Callable[..., Any]:
    """6.034's function, which gives a path of states, a score and a count."""

    def search(state: State, depth: int, evaluate: Evaluator) -> Any:
        def heuristic(snapshot: _Lab, maximize: bool = True) -> float:
            return snapshot.signed(evaluate(snapshot.state), maximize)

        root, is_max = _Lab(lambda: state), state.turn is MAX
        path, score, _ = function(root, heuristic_fn=heuristic, depth_limit=depth, maximize=is_max)
        return score, [each.state for each in path]

    return search


class _Lab:
    """The course lists all the next states, so each is built only when it is first used."""

    def __init__(self, build: Callable[[], State]) -> None:
        self._build = build

    @cached_property
    def state(self) -> State:
        return self._build()

    def signed(self, value: float, is_max_to_move: bool) -> float:
        """The course works out MAX's side from the flag, so a wrong flag turns the sign."""
        return value if is_max_to_move == (self.state.turn is MAX) else -value

    def generate_next_states(self) -> list["_Lab"]:
        return [_Lab(partial(self.state.play, move)) for move in self.state.moves()]

    def is_game_over(self) -> bool:
        return self.state.outcome() is not None

    def get_endgame_score(self, is_current_player_maximizer: bool = True) -> float:
        return self.signed(self.state.outcome() or 0, is_current_player_maximizer)

    def get_snapshot(self) -> "_Lab":
        return self

    snapshot = property(get_snapshot)


def _value(state: State, evaluate: Evaluator) -> float:
    return evaluate(state) if (outcome := state.outcome()) is None else outcome


ADAPTERS: dict[str, Callable[[Any], Any]] = {"berkeley": berkeley, "mit": mit}


Mark = dict[str, Any]
"""Whether it `passed`, its `score` and `groups`, and what was `checked` or else its first fault."""


class Settings(TypedDict, total=False):
    """The options of `lazytree check`. Code is named, as `file.py:name`."""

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


GAME, TREE, STAGE, SEARCH = "a game", "a tree", "a stage", "a search"
EXERCISE = "an exercise"
DEMANDS = {"pruning", "chance", "min_starts", "extra_turns"}
OPTIONS = {
    GAME: {"position", "evaluator", "like"},
    TREE: {"like", "allow_eager"},
    STAGE: {"like", "allow_eager", "stage"},
    SEARCH: DEMANDS | {"signature", "adapter", "allow_library"},
    EXERCISE: {"exercise"},
}

OUR_SEARCHES = {
    "lazytree.search.alphabeta": "alphabeta",
    "lazytree.search.expectimax": "expectimax",
    "lazytree.search.mcts": "mcts",
    "lazytree.search.minimax": "minimax",
    "lazytree.search.proof_numbers": "proof_number",
    "lazytree.search.values": "maximise or backed_up",
    "lazytree.endgames.": "endgame solver",
    "lazytree.checks.small_trees": "model answer",
}


def mark_here(subject: str, options: dict[str, Any], kind: str | None) -> Mark:
    """`options` has only those that were given."""
    if "exercise" in options or is_an_exercise(subject):
        return _marked(_grade_exercise(subject, options), {})
    with hushed():
        thing, notes = found(subject), Mark()
    if "adapter" in options:
        thing = adapter_named(options["adapter"])(thing)
    require_suited(options, kind := kind or kind_of(thing))
    own = keyfilter({"trials", "seed", "allow_eager", *DEMANDS}.__contains__, options)
    is_a_function = callable(thing) and not isinstance(thing, type)
    if kind == GAME:
        return _marked(_grade_game(load_game(subject), options, own, notes), notes)
    model = found(options["like"]) if "like" in options else None
    if kind == TREE and isinstance(thing, Tree):
        return _marked(grade_tree(thing, model, **own), notes)
    if kind == STAGE and is_a_function:
        return _marked(grade_stage(thing, model, **own), notes)
    if kind == SEARCH and is_a_function:
        call = call_of(thing, options.get("signature"))
        is_excused = "allow_library" in options or subject.partition(":")[0] == "lazytree"
        if not is_excused and (borrowed := _borrowed(call)):
            notes["flag"] = f"It hands the search to lazytree's own {borrowed}."
        return _marked(grade_search(call, **own), notes)
    raise LazytreeError(f"{subject} is not {kind}")


def failed(error: CheckError) -> Mark:
    """The mark of a subject that was not tested."""
    return _marked(Report(iter([Group(error.kind, 1, False, error)]), str), {})


def _marked(report: Report, notes: Mark) -> Mark:
    groups = list(report.groups)
    errors = [group.error for group in groups if group.error]
    mark: Mark = {
        "passed": not errors,
        "score": round(sum(group.share for group in groups if group.passed), 3) + 0.0,
    }
    mark |= _fields(errors[0]) if errors else {"checked": report.verdict().split("; ")}
    mark |= {"assumed": report.assumed} if report.assumed else {}
    return mark | notes | {"groups": list(map(_group_fields, groups))}


def _fields(error: CheckError) -> Mark:
    fields = {name: getattr(error, name) for name in ("kind", "rule", "example", "detail")}
    return fields | ({"mistake": error.mistake} if error.mistake else {})


def _group_fields(group: Group) -> Mark:
    untried = "" if group.passed else "This counts only once every answer is right."
    output = str(group.error or untried)
    return {
        "name": group.name,
        "share": round(group.share, 6),
        "passed": group.passed,
        "output": output,
    }


def found(subject: str) -> Any:
    """None for a game that goes by a name. A method is bound to a new object of its class."""
    if not is_code(subject) or library_of(subject):
        return None
    thing = load(subject)
    if (
        isfunction(thing)
        and "self" in signature(thing).parameters
        and "." in subject.rpartition(":")[2]
    ):
        owner, _, method = subject.rpartition(".")
        return getattr(load(owner)(), method)
    return thing


def is_an_exercise(subject: str) -> bool:
    """Whether it is a file that has the name or the heading of one of the course's."""
    return subject.lower().endswith(".py") and exercise_named(subject) is not None


def rubric_named(name: str) -> ModuleType:
    """A file of the marker's own, or else that of the course's exercise with this number."""
    if name.lower().endswith(".py"):
        return load_whole(name)
    if exercise := exercise_named(name):
        return load_whole(exercise.rubric)
    numbers = f"from {exercises()[0].number} to {exercises()[-1].number}"
    raise UsageError(f'`exercise` is one of the course\'s, {numbers}, or file.py, and not "{name}"')


def adapter_named(name: str) -> Callable[[Any], Any]:
    if is_code(name):
        return load_function(name)
    if name.lower() not in ADAPTERS:
        raise UsageError(f'`adapter` is {", ".join(ADAPTERS)} or file.py:name, and not "{name}"')
    return ADAPTERS[name.lower()]


def kind_of(thing: Any) -> str:
    """A game is a class, or something else that gives the start when it is called with nothing."""
    if isinstance(thing, Tree):
        return TREE
    if isinstance(thing, type) or not callable(thing):
        return GAME
    parameters = signature(thing).parameters.values()
    is_decorated = any(each.kind is each.VAR_POSITIONAL for each in parameters)
    if not (is_decorated or misfit(signature(thing))):
        return GAME
    return STAGE if is_a_stage(thing) else SEARCH


def require_suited(options: dict[str, Any], kind: str) -> None:
    if stray := min(options.keys() - OPTIONS[kind] - {"trials", "seed"}, default=None):
        why = ", whose model is minimax" if stray == "like" else ""
        raise UsageError(f"`{stray}` does not go with {kind}{why}")


def _borrowed(call: Call) -> str | None:
    """Which of our searches runs inside this one, under whatever name it was imported."""
    modules: dict[str, None] = {}

    def note(frame: FrameType, _: object) -> None:
        if frame.f_code.co_name not in ("<module>", "at_a_leaf", "estimate"):
            modules[frame.f_globals.get("__name__", "")] = None

    for root in SAMPLES:
        overheard(note, lambda root=root: fault_of(attempt, CRASH, "It", call.run, Probe(root)))  # type: ignore[misc]
    used = (
        name for ours, name in OUR_SEARCHES.items() for each in modules if each.startswith(ours)
    )
    return next(used, None)


def _grade_exercise(subject: str, options: dict[str, Any]) -> Report:
    require_suited(options, EXERCISE)
    if not subject.lower().endswith(".py"):
        raise UsageError(f"an exercise is a whole file, such as answer.py, and not {subject}")
    own = exercise_named(subject)
    rubric = rubric_named(options.get("exercise", own.number if own else ""))
    with hushed():
        return grade_by_rubric(load_whole(subject), rubric)


def _grade_game(game: Game, options: dict[str, Any], trials: Any, notes: Mark) -> Report:
    position, evaluator, like = map(options.get, ("position", "evaluator", "like"))
    verdicts: list[str] = []

    def require_an_evaluator() -> None:
        model, start = game.evaluator(like) if like else None, game.position(position)
        verdicts.append(check_evaluator(start, game.evaluator(evaluator), like=model, **trials))

    def require_a_game() -> None:
        # The bare start, since `position` would refuse a faulty one without a report.
        start = game.position(position) if position else game.board()
        model = load_game(like).position(position) if like else None
        verdicts.append(check_game(start, like=model, **trials))
        if names := [name for name in game.evaluators if is_checked(name, start)]:
            verdicts.append(f"its evaluators give numbers ({', '.join(names)})")

    def is_checked(name: str, start: Any) -> bool:
        try:
            evaluate = game.evaluator(name)
            return evaluate is not zero and bool(check_evaluator(start, evaluate, **trials))
        except MissingExtraError as error:
            notes.setdefault("unchecked", []).append(f"{name} is not checked, since {error}")
            return False
        except CheckError as error:
            detail = f"This is {name}. {error.detail}"
            raise CheckError(error.kind, error.rule, detail, error.example) from None

    tests = {"values": require_an_evaluator} if evaluator else {"rules": require_a_game}
    return Report(graded(tests), lambda: "; ".join(verdicts))


# --- One subject's mark, in words.

AS_A_SUBMISSION = "In a table of marks that scores 0, unless the marker gives --allow-library."


def in_words(subject: str, mark: Mark) -> str:
    """What was checked, or else the first fault and what it costs.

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
    """Prose is wrapped. A board or a tree, which is indented, is not."""
    if line.startswith(" "):
        return line
    return fill(line, 100, break_on_hyphens=False, break_long_words=False)
