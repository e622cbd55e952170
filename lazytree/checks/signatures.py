"""Working out how to call a user's search, whatever its signature, and how to read its result."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from inspect import Parameter, getclosurevars, isfunction, signature, unwrap
from itertools import chain, filterfalse, product
from math import inf, isclose
from numbers import Integral
from operator import itemgetter
from typing import Any, NamedTuple

from attrs import evolve, frozen
from more_itertools import all_equal, all_unique, first, locate, quantify, unique_everseen

from lazytree.checks.faults import Fault, Rule, attempt, require, silenced
from lazytree.checks.probing import MOST_BUILDS, CheckedState, Probe, estimate, leaf_value
from lazytree.checks.rules import is_number
from lazytree.checks.textbook import CORRECT
from lazytree.errors import PipelineError, UsageError
from lazytree.game import MAX, MIN, GameTree, State, Turn, game_tree
from lazytree.node import Node
from lazytree.parts import as_written
from lazytree.search.result import Result
from lazytree.search.scoring import Evaluator
from lazytree.stages import prune
from lazytree.states.nested import Nested, read_nested
from lazytree.tree import Tree
from lazytree.validation import public_fields
from lazytree.wording import one_line

CRASH = Rule("crash", "A search raises no error of its own.")
ANSWER = Rule("answer", "A search gives a number, a move, both of them, or a Result.")
SIGNATURE = Rule("answer", "A search gives every part that its signature has.")

SKIPPED = "_"
TAKES = "tree state alpha beta depth ply evaluate maximising minimising colour turn game cutoff _"
GIVES = "value move line _"
SPELLINGS = {"color": "colour", "maximizing": "maximising", "minimizing": "minimising"}

NAMES = {
    "alpha|α|^(a|lo|low|lower)$": "alpha",
    "beta|β|^(b|hi|high|upper)$": "beta",
    "cutoff.?(test|fn)": "cutoff",
    "cutoff": "depth cutoff",
    "max.*(depth|ply|plies)|limit|left|remaining|horizon|ahead": "depth",
    "depth|ply|plies|level|^d$": "depth ply",
    "eval|heur|estim|static|score.?f|^(f|fn|h)$": "evaluate",
    "max|^mx$": "maximising",
    "^(is.?)?min": "minimising",
    "colou?r|sign": "colour turn",
    "turn|player|side|agent": "turn maximising colour minimising",
    "^game$": "game",
}
"""The roles that a parameter may have, given its name. The first pattern that fits decides."""
UNNAMED = "maximising alpha beta depth evaluate turn"
A_STATE = "state|board|pos|game|^s$"

SAMPLES = [
    read_nested(each)
    for each in (
        [17, 42, 23],
        [[31, 24], [12, 55], [47, 38]],
        [[[-14, -61], [-52, -87]], [[-73, -19], [-35, -66]]],
        [[[[50, 40], [30, 60]], [[70, 80], 14]], [[[20, 90], [21, 91]], 95]],
        [[[[64, 28], 33], 71], [[[16, 45], 58], [29, [81, 92]]], 15],
    )
]
"""Trees on which to try a call. No value looks like a move, and one has more cuts than moves."""


Search = Callable[..., object]


class Answer(NamedTuple):
    """What a search found. A part that the search does not give is None."""

    value: float | None
    line: tuple[object, ...] | None


@frozen
class Call:
    """A search, with the role of each parameter that it `takes` and each part that it `gives`."""

    search: Search
    parameters: tuple[Parameter, ...]
    takes: tuple[str, ...]
    gives: tuple[str, ...] = ()
    is_assumed: bool = False

    def __str__(self) -> str:
        return f"{', '.join(self.takes).rstrip(', _')} -> {', '.join(self.gives)}"

    @property
    def has_a_limit(self) -> bool:
        """A search with an evaluator and no depth is given a tree that is already cut."""
        return bool({"depth", "cutoff"} & {*self.takes}) or {"tree", "evaluate"} <= {*self.takes}

    def apply(self, state: State, tree: GameTree | None, depth: int, evaluate: Evaluator) -> Any:
        """Call the search. One that takes a cutoff test is called as in AIMA's code."""

        def cutoff(*args: Any) -> bool:
            *_, state, ply = args
            return bool(ply >= depth or state.outcome() is not None)

        def estimated(subject: Any, *_: object) -> float:
            is_over = "cutoff" in self.takes and subject.outcome() is not None
            return subject.outcome() if is_over else evaluate(_state_in(subject))

        plies = depth - 1 if "cutoff" in self.takes else depth  # AIMA's depth 0 is one ply
        values = {
            "tree": tree, "state": state, "game": _Game(), "alpha": -inf, "beta": inf,
            "depth": plies, "ply": 0, "cutoff": cutoff,
            "evaluate": estimated, "turn": state.turn, "colour": state.turn.sign or 1,
            "maximising": state.turn is not MIN, "minimising": state.turn is MIN,
        }  # fmt: skip
        args: list[object] = []
        kwargs = {}
        for place, (parameter, role) in enumerate(zip(self.parameters, self.takes, strict=True)):
            if role == SKIPPED:
                continue
            value = values.get(role, role[1:-1])  # any other role is text in quotes
            if len(args) == place and parameter.kind < Parameter.KEYWORD_ONLY:
                args.append(value)
            else:
                kwargs[parameter.name] = value
        return self.search(*args, **kwargs)

    def run(self, probe: Probe, limit: float = inf, builds: int = MOST_BUILDS) -> object:
        """Search a probe's tree. With a `limit`, the evaluator is wrong about finished games."""
        root, is_limited = probe.start(builds), limit < inf
        depth = int(limit) if is_limited else probe.root.plies_left + 2
        tree = game_tree(root) if "tree" in self.takes else None
        if tree and is_limited and not {"depth", "cutoff"} & {*self.takes}:
            tree = prune(depth)(tree)
        with silenced():
            evaluate = estimate if is_limited else leaf_value
            return attempt(CRASH, "It", self.apply, root, tree, depth, evaluate)

    def answer(self, probe: Probe, limit: float = inf) -> Answer:
        return self.read(self.run(probe, limit), probe.root)

    def read(self, given: object, root: State) -> Answer:
        def evidence() -> str:
            return f"It gave {one_line(repr(given))}."

        parts = _parts(given)
        found: dict[str, Any] = dict(zip(self.gives, parts, strict=False))
        lacking = f"Its signature ends in {', '.join(self.gives)}."
        require(len(parts) >= len(self.gives), SIGNATURE, lambda: f"{evidence()} {lacking}")
        value = found.get("value")
        require("value" not in found or is_number(value), ANSWER, evidence)
        if value and "colour" in self.takes and root.turn is MIN:
            value = -value  # negamax answers for the player to move
        if not {"move", "line"} & found.keys():
            return Answer(value, None)
        line = found.get("move", found.get("line"))
        return Answer(value, _moves(line if isinstance(line, list | tuple) else [line]))


def call_of(search: Search, stated: str | None = None) -> Call:
    """How to call `search`: as `stated`, or else in the way that gives the best answers.

    >>> print(call_of(lambda board, depth, mine=None: board.moves()[-1]))
    state, depth -> move
    """
    takes, gives = read_signature(stated or "")
    calls = []
    for function in [search] if takes else unique_everseen([_undecorated(search), search]):
        parameters = _parameters(function, len(takes))
        padded = takes + (SKIPPED,) * (len(parameters) - len(takes))
        candidates = [padded] if takes else _candidates(parameters, _player_names(function))
        calls += [
            Call(search, parameters, it, gives) for it in candidates if _is_complete(it, parameters)
        ]
    if not calls:
        how = f'"{stated}", which needs a role for each parameter that has no default'
        raise PipelineError(
            f"{as_written(search)}{one_line(signature(search))} cannot be called as "
            + (how if takes else "a search, which takes a tree or a state first")
        )
    _, best = max(map(_ranked, calls), key=itemgetter(0))
    is_plain = all(map(_is_plain, best.parameters, best.takes))
    is_usual = best.gives in [("value",), ("value", "move"), ("value", "line")]
    return evolve(best, is_assumed=not ((takes or is_plain) and (gives or is_usual)))


def read_signature(text: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The roles on each side of the arrow in, say, `state, depth -> move, value`."""
    before, _, after = text.partition("->")
    takes, gives = (tuple(map(_role, re.findall(r"[^\s,()]+", side))) for side in (before, after))
    for words, known, side in [(takes, TAKES, "takes"), (gives, GIVES, "gives")]:
        roles = filterfalse(_is_quoted, words) if side == "takes" else words
        if unknown := first((role for role in roles if role not in known.split()), None):
            choices = known.replace(" ", ", ")
            raise UsageError(f'`signature` has "{unknown}", but a search {side} only {choices}')
    if takes and quantify(role in ("tree", "state") for role in takes) != 1:
        raise UsageError("`signature` needs either a tree or a state, as in: state, depth -> move")
    if gives and set(gives) == {SKIPPED}:
        raise UsageError("`signature` needs a value, a move or a line after its arrow")
    return takes, gives


def _role(word: str) -> str:
    return word if _is_quoted(word) else SPELLINGS.get(word.lower(), word.lower())


def _is_quoted(role: str) -> bool:
    """Such a role is text to pass as it is, as in `player == 'max'`."""
    return bool(re.fullmatch("'.*'|\".*\"", role))


def _undecorated(search: Search) -> Search:
    """The function that a wrapper hides, if it takes only `*args` and was made without `wraps`."""
    if not isfunction(search) or [each.name for each in _parameters(search, 0)] != ["args"]:
        return search
    held = filter(isfunction, getclosurevars(search).nonlocals.values())
    return first((_undecorated(each) for each in held if each is not search), search)


def _player_names(search: Search) -> list[str]:
    """The names that it may use for the first player: words in its own code, and the usual ones."""
    own = getattr(getattr(unwrap(search), "__code__", None), "co_consts", ())
    words = [each for each in own if isinstance(each, str) and each.isidentifier()]
    return list(map(repr, unique_everseen([*words[:4], "max", "MAX", "X"])))


def _is_complete(roles: Sequence[str], parameters: Sequence[Parameter]) -> bool:
    return len(roles) == len(parameters) and all(
        role != SKIPPED or each.default is not each.empty
        for role, each in zip(roles, parameters, strict=True)
    )


def _parameters(search: Search, at_least: int) -> tuple[Parameter, ...]:
    """A decorator's `*args` stands for as many as are wanted."""
    written = signature(search).parameters.values()
    named = [each for each in written if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
    if any(each.kind is each.VAR_POSITIONAL for each in written):
        named += [Parameter("args", Parameter.POSITIONAL_ONLY)] * (max(at_least, 1) - len(named))
    return tuple(named)


def _candidates(parameters: Sequence[Parameter], words: list[str]) -> Iterator[tuple[str, ...]]:
    """Each list of roles that the names allow, the likeliest first."""
    names = [each.name.lower() for each in parameters]
    is_subject = partial(re.search, "(tree|state|board|node|root|position)$")
    at = first(
        chain(locate(names, is_subject), locate(names, lambda name: not _roles_by_name(name))), 0
    )
    choices = [_roles(each) for each in parameters]
    if not choices or quantify(each == UNNAMED.split() for each in choices) > 6:
        return
    choices = [[*roles, *words] if roles[0] == "turn" else roles for roles in choices]
    choices[at] = ["state", "tree"] if re.search(A_STATE, names[at]) else ["tree", "state"]
    for roles in product(*choices):
        is_a_window = ("alpha" in roles) == ("beta" in roles) or ["alpha"] in choices
        if is_a_window and all_unique(role for role in roles if role != SKIPPED):
            yield roles


def _roles(parameter: Parameter) -> list[str]:
    roles = _roles_by_name(parameter.name.lower())
    if parameter.default is parameter.empty:
        return roles or UNNAMED.split()
    wanted = [role for role in roles if role in ("depth", "evaluate", "cutoff", "game")]
    is_a_counter = parameter.default in (0, 1)
    return [SKIPPED, *wanted] if is_a_counter else [*wanted, SKIPPED]


def _roles_by_name(name: str) -> list[str]:
    return first((NAMES[pattern] for pattern in NAMES if re.search(pattern, name)), "").split()


def _is_plain(parameter: Parameter, role: str) -> bool:
    """Whether the parameter's name leaves no doubt about its role."""
    if role in ("tree", "state"):
        return bool(re.search("tree|^t$" if role == "tree" else A_STATE, parameter.name.lower()))
    roles = _roles(parameter)
    if roles[0] == "turn":  # there are many ways to name a player
        return role == parameter.name.lower()
    return role == roles[0] and roles != UNNAMED.split()


def _ranked(call: Call) -> tuple[tuple[int, int, bool], Call]:
    """Rank a call by its right answers, its runs with no error, and whether it keeps to a limit."""
    given, keeps_to_it = {}, False
    for root in SAMPLES:
        with suppress(Fault):
            given[root] = call.run(Probe(root), builds=1000)
    call, right = evolve(call, gives=call.gives or _result_roles(given)), 0
    for root, each in given.items():
        with suppress(Fault):
            (value, line), best = call.read(each, root), CORRECT.search(root)
            right += (line or ())[:1] == (best.move,) if value is None else value == best.value
    with suppress(Fault):
        if call.has_a_limit:
            call.run(probe := Probe(SAMPLES[-1]), limit=2, builds=1000)
            keeps_to_it = probe.deepest_ply == 2
    return (right, len(given), keeps_to_it), call


def _result_roles(given: Mapping[Nested, object]) -> tuple[str, ...]:
    """Infer the role of each part of a search's result from its results on the samples."""
    columns = list(zip(*map(_parts, given.values()), strict=False))

    def likeness(column: Sequence[object]) -> tuple[int, bool, bool]:
        values = (CORRECT.search(root).value for root in given)
        hits = quantify(is_number(a) and isclose(a, b) for a, b in zip(column, values, strict=True))
        return hits, any(map(is_number, column)), not are_moves(column)

    def are_moves(column: Sequence[object]) -> bool:
        return all(
            each is None
            or _is_a_position(each)
            or (isinstance(each, Integral) and each in root.moves())
            for each, root in zip(column, given, strict=True)
        )

    def are_counts(column: Sequence[object]) -> bool:
        """Some must be well past the last move, so that wrong moves are not taken for counts."""
        if all_equal(column) or not all(is_number(each) and each >= 0 for each in column):
            return False
        moves = (range(len(root.moves()) + 1) for root in given)
        return any(each not in near for each, near in zip(column, moves, strict=True))

    def role(column: Sequence[object]) -> str:
        if any(isinstance(each, list | tuple) for each in column):
            return "line"
        return SKIPPED if are_counts(column) else "move"

    if len(columns) < 2:
        return ("move",) if columns and are_moves(columns[0]) and any(columns[0]) else ("value",)
    roles = list(map(role, columns))
    roles[max(range(len(roles)), key=lambda at: likeness(columns[at]))] = "value"
    return tuple(SKIPPED if each in roles[:at] else each for at, each in enumerate(roles))


def _parts(given: object) -> Sequence[object]:
    match given:
        case Result(value, line):
            return value, line
        case Mapping():
            return list(given.values())
        case list() | tuple():
            return given
    is_a_record = hasattr(given, "__match_args__") and not _is_a_position(given)
    return list(public_fields(given).values()) if is_a_record else [given]


def _moves(line: Sequence[object]) -> tuple[object, ...]:
    """A child may stand for the move that leads to it, and a line of them may start at the root."""
    return tuple(move for move in map(_move, line) if move is not None)


def _move(step: object) -> object:
    match step:
        case Tree(node):
            return _move(node)
        case Node(_, move):
            return move
        case CheckedState():
            return step.last_move
    return step


def _is_a_position(thing: object) -> bool:
    return isinstance(thing, Tree | Node | Nested)


def _state_in(place: object) -> object:
    """The state in a tree or a node, since a search may give its evaluator any of the three."""
    match place:
        case Tree(inner) | Node(inner):
            return _state_in(inner)
    return place


class _Game:
    """The rules as an object apart from the state, with the method names of AIMA's code."""

    def to_move(self, state: State) -> Turn:
        return state.turn

    def actions(self, state: State) -> list[object]:
        return list(state.moves())

    def result(self, state: State, move: object) -> State:
        return state.play(move)

    def is_terminal(self, state: State) -> bool:
        return state.outcome() is not None

    terminal_test = is_terminal  # the third edition's name

    def utility(self, state: State, player: Turn = MAX) -> float:
        return (state.outcome() or 0) * (-1 if player is MIN else 1)
