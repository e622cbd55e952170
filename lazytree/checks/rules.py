"""What every position of a game must do."""

from itertools import islice
from numbers import Real
from typing import Any, NamedTuple

from more_itertools import duplicates_everseen, first

from lazytree.checks.faults import Broken, Fault, attempt, require
from lazytree.errors import LazytreeError
from lazytree.game import CHANCE, MAX, MIN
from lazytree.observe.tracing.reporting import MOST_MOVES
from lazytree.search.expectimax import odds_fault
from lazytree.symmetry import canonical
from lazytree.validation import is_hashable, public_fields, require_state
from lazytree.wording import one_line

PROTOCOL = "A state is immutable and hashable, with turn, moves, play and outcome."
IMMUTABLE = "A state never changes: play returns a new one."
TURN = "turn is MAX, MIN or CHANCE."
MOVES = "moves() gives the same moves in the same order, every time."
NAMES = "Different moves have different names."
OUTCOME = "outcome() is None or a number."
END = "There are no moves exactly when the game is over."
LEGAL = "play takes every move that moves() offers."
ILLEGAL = "play raises an error for an illegal move."
VALUE = "The same move from the same state gives an equal state, with an equal hash."
ODDS = "The probabilities of a chance node are not negative, and sum to 1."
ALIKE = "Equal states have the same turn, moves and outcome."
MIRROR = "canonical() gives a state with the same turn and outcome, which is its own canonical()."


class Behaviour(NamedTuple):
    """All that a search can see of a state."""

    turn: Any
    moves: list[str]
    outcome: Any


def inspect_state(state: Any, strangers: dict[str, Any]) -> dict[str, tuple[Any, Any]]:
    """Hold one state to the rules, and give each move and the state after it, by the move's name.

    `strangers` are moves of other positions, of which the illegal ones must be refused here.
    """
    _require_protocol(state)
    fields = _snapshot(state)
    moves, seen = _legal(state), behaviour(state)
    _require_steady(state, moves, seen)
    _require_ending(seen)
    if seen.turn is CHANCE and moves:
        odds = attempt(ODDS, "probability", lambda: [state.probability(move) for move in moves])
        require(all(map(is_number, odds)), ODDS, lambda: f"The probabilities are {odds}.")
        require(not odds_fault(odds), ODDS, lambda: f"Here {odds_fault(odds)}.")
    if hasattr(state, "canonical"):
        form = attempt(MIRROR, "canonical()", canonical, state)
        is_alike = attempt(MIRROR, "canonical()", lambda: form.outcome() == seen.outcome)
        require(is_alike and canonical(form) == form, MIRROR, lambda: f"It gave {one_line(form)}.")
    children = {str(move): (move, _played(state, move, fields)) for move in moves}
    for name, move in islice(((n, m) for n, m in strangers.items() if n not in children), 3):
        _require_refusal(state, name, move)
    require_same(IMMUTABLE, seen, behaviour(state), "Before its moves were played", "afterwards")
    return children


def behaviour(state: Any) -> Behaviour:
    turn = attempt(TURN, "turn", getattr, state, "turn")
    outcome = attempt(OUTCOME, "outcome()", state.outcome)
    return Behaviour(turn, [str(move) for move in _legal(state)], outcome)


def require_same(rule: str, one: Behaviour, other: Behaviour, this: str, that: str) -> None:
    for member, mine, theirs in zip(("turn", "moves()", "outcome()"), one, other, strict=True):
        if mine != theirs:
            raise Broken(
                Fault(rule, f"{this} {member} is {_shown(mine)}; {that}, {_shown(theirs)}.")
            )


def is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and value == value


def _require_protocol(state: Any) -> None:
    try:
        require_state(state)
    except LazytreeError as error:
        raise Broken(Fault(PROTOCOL, f"{error}.")) from None
    for name, value in public_fields(state).items():
        if isinstance(value, list | dict | set | bytearray):
            holding = f"{type(state).__name__}.{name} holds a mutable {type(value).__name__}"
            raise Broken(
                Fault(PROTOCOL, f"{holding}: use tuples, frozensets, strings and numbers.")
            )


def _require_steady(state: Any, moves: list[Any], seen: Behaviour) -> None:
    names = [str(move) for move in moves]
    require(
        names == seen.moves == behaviour(state).moves,
        MOVES,
        lambda: f"One call gave {_shown(names)}, and a later one {_shown(behaviour(state).moves)}.",
    )
    twice = first(duplicates_everseen(names), None)
    require(twice is None, NAMES, lambda: f'moves() offers "{one_line(twice)}" twice.')


def _require_ending(seen: Behaviour) -> None:
    turn, moves, outcome = seen
    require(turn in (MAX, MIN, CHANCE), TURN, lambda: f"It is {turn!r}: import them from lazytree.")
    require(outcome is None or is_number(outcome), OUTCOME, lambda: f"It is {outcome!r}.")
    advice = "If a player must pass, make the pass a move."
    require(moves or outcome is not None, END, lambda: f"No moves, yet outcome() is None. {advice}")
    require(
        not moves or outcome is None,
        END,
        lambda: f"outcome() is {outcome}, yet moves() offers {_shown(moves)}.",
    )


def _played(state: Any, move: Any, fields: dict[str, Any]) -> Any:
    call = f"play({one_line(repr(move))})"
    child = attempt(LEGAL, call, state.play, move)
    now = _snapshot(state)
    if changed := first((name for name in fields if fields[name] != now.get(name)), None):
        raise Broken(
            Fault(IMMUTABLE, f"{call} changed the {changed} of the state that it came from.")
        )
    require(child is not None, IMMUTABLE, lambda: f"{call} returned None.")
    again = attempt(LEGAL, f"A second {call}", state.play, move)
    advice = "Define == by value, as attrs.frozen does, and leave dice to CHANCE."
    require(child == again, VALUE, lambda: f"{call}, twice, gave unequal states. {advice}")
    if is_hashable(child):  # or else the child's own inspection names the field
        require(hash(child) == hash(again), VALUE, lambda: f"{call}, twice, gave unequal hashes.")
    return child


def _require_refusal(state: Any, name: str, move: Any) -> None:
    try:
        state.play(move)
    except Exception:
        return
    offered = _shown(behaviour(state).moves)
    raise Broken(Fault(ILLEGAL, f'play took "{one_line(name)}", though moves() offers {offered}.'))


def _legal(state: Any) -> list[Any]:
    moves = attempt(MOVES, "moves()", lambda: list(islice(state.moves(), MOST_MOVES)))
    require(len(moves) < MOST_MOVES, MOVES, lambda: f"It gave {MOST_MOVES:,} moves, and went on.")
    return moves


def _snapshot(state: Any) -> dict[str, str]:
    return {name: repr(value) for name, value in public_fields(state).items()}


def _shown(value: Any) -> str:
    return (one_line(" ".join(value), 80) or "nothing") if isinstance(value, list) else repr(value)
