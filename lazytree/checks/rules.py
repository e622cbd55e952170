"""The rules that every position of a game must keep."""

from collections.abc import Callable, Mapping
from itertools import islice
from numbers import Real
from typing import Any, NamedTuple, TypeGuard

from more_itertools import duplicates_everseen, first, mark_ends

from lazytree.checks.counterexamples import Line, line_text
from lazytree.checks.faults import Fault, Rule, attempt, require
from lazytree.errors import LazytreeError
from lazytree.game import CHANCE, MAX, MIN, State, Turn, awaits_a_player
from lazytree.protocols import bounds_of, canonical, hides_information, priority_of
from lazytree.states.outcomes import odds_fault
from lazytree.states.secrecy import view_name
from lazytree.tracing.reporting import MOST_MOVES
from lazytree.validation import (
    is_hashable,
    naming_fault,
    public_fields,
    require_state,
    state_fields,
)
from lazytree.wording import listed, one_line

PROTOCOL = Rule(
    "protocol", "A state is immutable and hashable, with turn, moves, play and outcome."
)
IMMUTABLE = Rule("immutability", "A state never changes: play returns a new one.")
TURN = Rule("turn", "turn is MAX, MIN or CHANCE.")
STEADY = Rule(
    "steadiness", "A state gives the same outcome, and the same list of moves in order, every time."
)
NAMES = Rule("names", "Different moves have different names.")
OUTCOME = Rule("outcome", "outcome() is None or a number.")
END = Rule("ending", "There are no moves exactly when the game is over.")
LEGAL = Rule("legal-moves", "play takes every move that moves() offers.")
ILLEGAL = Rule("illegal-moves", "play raises an error for an illegal move.")
VALUE = Rule(
    "equality", "The same move from the same state gives an equal state, with an equal hash."
)
ODDS = Rule("odds", "The probabilities of a chance node are not negative, and sum to 1.")
ALIKE = Rule("equality", "Equal states have the same turn, moves and outcome.")
MIRROR = Rule(
    "symmetry",
    "canonical() gives a state with the same turn and outcome, which is its own canonical().",
)
PRIORITY = Rule("priority", "priority(move) gives every legal move a key to sort by.")
BOUNDS = Rule("bounds", "Every outcome lies within the game's bounds.")
VIEW = Rule(
    "view", "view() is a hashable value, and positions with the same view have the same moves."
)
MODEL_VIEW = Rule("model", "A player can tell apart the same positions as in the model.")

ILLEGAL_TRIES = 3
"""How many illegal moves are tried in each position."""


class Behaviour(NamedTuple):
    """All that a search can see of a state, and the names of its moves."""

    turn: Turn
    moves: list[object]
    outcome: float | None
    names: list[str]


def inspect_quickly(state: State) -> Behaviour:
    """Check only the rules for which no move has to be played."""
    _require_consistent(state, seen := behaviour(state))
    return seen


def inspect_thoroughly(state: State, other_moves: Mapping[str, object]) -> Behaviour:
    """Check every rule. The illegal moves to try come from the `other_moves` of the game."""
    fields, before = _snapshot(state), behaviour(state)
    require(not (fault := naming_fault(state)), NAMES, lambda: f"{fault}.")
    require_same(STEADY, before, seen := behaviour(state), "At one call", "at the next")
    twice = first(duplicates_everseen(seen.names), None)
    require(twice is None, NAMES, lambda: f'moves() offers "{one_line(twice)}" twice.')
    _require_consistent(state, seen)
    _require_canonical(state, seen)
    if (priority := priority_of(state)) and seen.turn is not CHANCE:
        attempt(PRIORITY, "Sorting by it", lambda: sorted(seen.moves, key=priority))
    _require_pure(state, fields, seen)
    # A move may be legal under another name, as chess's Nf3 is where it captures.
    illegal = (
        name for name, move in other_moves.items() if not (name in seen.names or move in seen.moves)
    )
    for name in islice(illegal, ILLEGAL_TRIES):
        _require_refusal(state, name, other_moves[name])
    return seen


def behaviour(state: State) -> Behaviour:
    turn, moves, outcome = _answers(state)
    return Behaviour(turn, moves, outcome, list(map(str, moves)))


def require_protocol(state: State) -> None:
    for name, value in public_fields(state).items():
        if isinstance(value, list | dict | set | bytearray):
            holding = f"{type(state).__name__}.{name} holds a mutable {type(value).__name__}"
            raise Fault(PROTOCOL, f"{holding}: use tuples, frozensets, strings and numbers.")
    try:
        require_state(state)
    except LazytreeError as error:
        raise Fault(PROTOCOL, f"{str(error)[:1].upper()}{str(error)[1:]}.") from None


def require_same(rule: Rule, one: Behaviour, other: Behaviour, this: str, that: str) -> None:
    """The evidence calls the two behaviours `this` and `that`."""
    for member, mine, theirs in [
        ("turn", one.turn, other.turn),
        ("moves()", one.names, other.names),
        ("outcome()", one.outcome, other.outcome),
    ]:
        if mine != theirs and repr(mine) != repr(theirs):  # another rule reports NaN
            evidence = f"{this} {member} is {_shown(mine)}, but {that} it is {_shown(theirs)}."
            raise Fault(rule, evidence)


def is_number(value: object) -> TypeGuard[float]:
    # The test for `Real` is slow, so the usual types come first.
    return isinstance(value, (int, float, Real)) and not isinstance(value, bool) and value == value


def view_inspection() -> Callable[[State, State | None, Line], None]:
    """A check of the views of a state and its model, which remembers those that it has met."""
    met: dict[object, tuple[object, Line]] = {}

    def require_constant(rule: Rule, key: object, fact: object, line: Line, fault: str) -> None:
        known, way = met.setdefault(key, (fact, line))
        require(known == fact, rule, lambda: f'{fault} after "{line_text(way)}".')

    def inspect(state: Any, model: Any, line: Line) -> None:
        if not awaits_a_player(state):
            return
        if model is not None:
            agree = hides_information(state) == hides_information(model)
            require(agree, MODEL_VIEW, lambda: "Only one of the two games has a view().")
        if not hides_information(state):
            return
        view = attempt(VIEW, "view()", state.view)
        require(is_hashable(view), VIEW, lambda: f"It gave {one_line(repr(view))}.")
        mine, moves = (state.turn, view), listed(state.moves())
        here = f'The view here, "{one_line(attempt(VIEW, "Naming the view", view_name, view))}",'
        require_constant(VIEW, ("moves", mine), moves, line, f"{here} comes with other moves")
        if model is not None:
            theirs = model.turn, model.view()
            fault = f"{here} shows too much: it should be the same as"
            require_constant(MODEL_VIEW, ("model", theirs), mine, line, fault)
            fault = f"{here} shows too little: it should differ from that"
            require_constant(MODEL_VIEW, ("mine", mine), theirs, line, fault)

    return inspect


def _require_consistent(state: Any, seen: Behaviour) -> None:
    """Check the turn, the outcome, the end of the game and the probabilities."""
    turn, moves, outcome, names = seen
    require(turn in (MAX, MIN, CHANCE), TURN, lambda: f"It is {turn!r}: import them from lazytree.")
    if outcome is None:
        advice = "If a player must pass, make the pass a move."
        require(moves, END, lambda: f"No moves, yet outcome() is None. {advice}")
    else:
        require(is_number(outcome), OUTCOME, lambda: f"It is {outcome!r}.")
        if moves:
            raise Fault(END, f"outcome() is {outcome}, yet moves() offers {_shown(names)}.")
        if bounds := bounds_of(state):
            is_within = attempt(BOUNDS, "Reading them", lambda: bounds[0] <= outcome <= bounds[1])
            require(is_within, BOUNDS, lambda: f"It is {outcome}, and they are {bounds}.")
    if turn is CHANCE and moves:
        odds = attempt(ODDS, "probability", lambda: [state.probability(move) for move in moves])
        require(all(map(is_number, odds)), ODDS, lambda: f"The probabilities are {odds}.")
        require(not odds_fault(odds), ODDS, lambda: f"Here {odds_fault(odds)}.")


def _require_canonical(state: State, seen: Behaviour) -> None:
    if (form := attempt(MIRROR, "canonical()", canonical, state)) is state:
        return  # as in any game that has no symmetries
    is_alike = attempt(MIRROR, "canonical()", lambda: form.outcome() == seen.outcome)
    require(is_alike and canonical(form) == form, MIRROR, lambda: f"It gave {one_line(form)}.")


def _require_pure(state: State, fields: dict[str, str], seen: Behaviour) -> None:
    """Play each move twice. To test the whole state after every move would take quadratic time."""
    fingerprint = _fingerprint(state)
    for is_first, is_last, (name, move) in mark_ends(zip(seen.names, seen.moves, strict=True)):
        call = f"play({one_line(name)})"
        child = attempt(LEGAL, call, state.play, move)
        if is_first or _fingerprint(state) != fingerprint:
            _require_unchanged(state, call, fields, seen)
        _require_equal(child, attempt(LEGAL, f"A second {call}", state.play, move), call)
        if is_last:
            _require_unchanged(state, "playing its moves", fields, seen)


def _require_unchanged(state: State, call: str, fields: dict[str, str], seen: Behaviour) -> None:
    now = _snapshot(state)
    if name := first((name for name in fields if fields[name] != now.get(name)), None):
        change = f"from {one_line(fields[name])} to {one_line(now.get(name))}"
        raise Fault(IMMUTABLE, f"{call} changed this state's {name} {change}.")
    if _answers(state) != (seen.turn, seen.moves, seen.outcome):  # naming the moves is slow
        require_same(IMMUTABLE, seen, behaviour(state), f"Before {call}", "afterwards")


def _require_equal(child: object, again: object, call: str) -> None:
    require(child is not None, IMMUTABLE, lambda: f"{call} returned None.")
    if is_hashable(child):  # if not, the child's own inspection names the mutable field
        advice = "Define == by value, as attrs.frozen does, and leave dice to CHANCE."
        require(child == again, VALUE, lambda: f"{call}, twice, gave unequal states. {advice}")
        require(hash(child) == hash(again), VALUE, lambda: f"{call}, twice, gave unequal hashes.")


def _require_refusal(state: State, name: str, move: object) -> None:
    try:
        state.play(move)
    except Exception:
        return
    offered = _shown(behaviour(state).names)
    raise Fault(ILLEGAL, f'play took "{one_line(name)}", though moves() offers {offered}.')


def _answers(state: State) -> tuple[Turn, list[object], float | None]:
    turn = attempt(TURN, "turn", lambda: state.turn)
    outcome = attempt(OUTCOME, "outcome()", lambda: state.outcome())
    moves = attempt(STEADY, "moves()", lambda: list(islice(state.moves(), MOST_MOVES)))
    require(len(moves) < MOST_MOVES, STEADY, lambda: f"It gave {MOST_MOVES:,} moves, and went on.")
    return turn, moves, outcome


def _fingerprint(state: State) -> list[int]:
    """A cheap value that changes if a field is set, or if the hash changes."""
    return [*map(id, state_fields(state).values()), hash(state) if is_hashable(state) else 0]


def _snapshot(state: State) -> dict[str, str]:
    """The public fields as text, and the hash, which may show a change in the private ones."""
    fields = public_fields(state) | {"hash": hash(state) if is_hashable(state) else None}
    return {name: repr(value) for name, value in fields.items()}


def _shown(value: object) -> str:
    return f"[{one_line(', '.join(value), 80)}]" if isinstance(value, list) else repr(value)
