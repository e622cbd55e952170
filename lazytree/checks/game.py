"""Checking a game against the protocol, and an evaluator on that game's positions."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from inspect import getattr_static, isclass
from itertools import islice, repeat
from math import isclose
from string import ascii_lowercase
from typing import Any

from lazytree.checks.faults import Broken, Fault, Rule, attempt, hushed, require
from lazytree.checks.rules import (
    ALIKE,
    STRANGERS,
    Behaviour,
    Explorer,
    Following,
    Line,
    behaviour,
    glance_at,
    inspect_state,
    is_number,
    played,
    require_protocol,
    require_same,
    view_inspection,
    written,
)
from lazytree.errors import DrawValueError, require_count
from lazytree.evaluators.linear import Linear
from lazytree.game import State
from lazytree.protocols import MEMBERS
from lazytree.search.scoring import Evaluator, require_evaluator
from lazytree.states.outcomes import draw_value
from lazytree.validation import is_nameless, public_fields, require_state
from lazytree.wording import indented, one_line, plural

# --- Optional members that a game seems to offer, but under a wrong name or as the wrong kind.

SPELLING = Rule("spelling", "An optional member has its exact name, or else nothing uses it.")
KIND = Rule("members", "An optional member is a method or a value, as the protocol says.")

IS_METHOD = {name: not isinstance(vars(each)[name], property) for each, name in MEMBERS.items()}

WORD = re.compile("[A-Z]?[a-z]+")
REAL_WORDS = {
    "bonds", "digram", "drag", "drawn", "mode", "more", "pars", "parsed", "pause", "payers", "pies",
    "piles", "prayers", "purse", "repealed", "repeater", "restart", "restarter", "unblocked",
    "unlocked",
}  # fmt: skip
"""Each is one slip from a word in a member's name, but whoever writes it means it."""


def require_members(state: object) -> None:
    """Hold the optional members of `state` to their names and their kinds."""
    own = [name for name in dir(state) if _may_be_a_slip(state, name)]
    for member in IS_METHOD:
        if attempt(KIND, member, hasattr, state, member):
            _require_kind(state, member)
        else:
            _require_spelling(state, member, own)


def _require_kind(state: object, member: str) -> None:
    found, name = getattr(state, member), f"{type(state).__name__}.{member}"
    if IS_METHOD[member]:
        # A field or a flag, such as who has `priority`, is the game's own business.
        is_data = member in public_fields(state) or isinstance(found, bool | None)
        evidence = f"{name} must be a method, not a value such as {one_line(repr(found), 40)}."
        require(callable(found) or is_data, KIND, lambda: evidence)
    else:
        evidence = f"{name} must be a value, not a method: put @property above it."
        require(isclass(found) or not callable(found), KIND, lambda: evidence)


def _require_spelling(state: object, member: str, names: list[str]) -> None:
    slips = [name for name in names if is_misspelt(name, member)]
    advice = f"Call it {member}, or begin it with an underscore if it is something else."
    require(
        not slips,
        SPELLING,
        lambda: f"{type(state).__name__}.{slips[0]} looks like a misspelling of {member}. {advice}",
    )


def _may_be_a_slip(state: object, name: str) -> bool:
    """A private name, a constant and a nested class may be called anything."""
    is_a_class = isclass(getattr_static(state, name, None))
    return not (name != name.strip("_") or name.isupper() or is_a_class or name in IS_METHOD)


def is_misspelt(name: str, member: str) -> bool:
    """Whether `name` is `member` but for case, underscores and one slip, and is no other word.

    >>> is_misspelt("priorty", "priority"), is_misspelt("parseMove", "parse_move")
    (True, True)
    >>> is_misspelt("player", "players"), is_misspelt("piles_left", "plies_left")
    (False, False)
    """
    written, right = (each.replace("_", "").lower() for each in (name, member))
    if written in (right, right + right[-1]):
        return True
    is_another_form = written.startswith(right.removesuffix("s"))  # player, player_x, views
    is_real = any(word.lower() in REAL_WORDS for word in WORD.findall(name))
    return written in _slips(right) and not (is_another_form or is_real)


def _slips(word: str) -> set[str]:
    """With one letter dropped, swapped, changed or added, or with a long word cut short.

    The first letter stays, since `rounds`, `layers` and `raw_value` are no slips.
    """
    splits = [(word[:at], word[at:]) for at in range(1, len(word))]
    dropped = {left + right[1:] for left, right in splits}
    swapped = {left + right[1::-1] + right[2:] for left, right in splits}
    changed = {left + new + right[1:] for left, right in splits for new in ascii_lowercase}
    added = {left + new + right for left, right in splits for new in ascii_lowercase}
    shortened = {word[:-2]} if len(word) > 8 else set()
    return dropped | swapped | changed | added | shortened


Pair = tuple[Any, Any]
"""A state, and the same one in the model if there is a model."""

PLAYOUTS = 100
QUICK_PLAYOUTS = 10
"""For each thorough playout."""

MODEL = Rule("model", "The game has the same turns, moves and outcomes as the model.")
NUMBER = Rule(
    "number", "An evaluator gives a number for every unfinished position, and always the same one."
)
MODEL_NUMBER = Rule("model", "The evaluator gives the same numbers as the model.")


def check_game(
    start: State, *, like: State | None = None, trials: int = PLAYOUTS, seed: int = 0
) -> str:
    """Hold a game to the protocol, near its start and in random playouts, and say what was tried.

    A fault raises `CheckError`, with the shortest list of moves that leads to it. Given another
    game to be `like`, it must also have the same turns, moves and outcomes.

    >>> from games.nim import Board
    >>> check_game(Board((1, 2)))
    '8 positions keep every rule of a game'
    """
    __tracebackhide__ = True  # pytest shows the user's test, and not this
    require_count("trials", trials)
    if like is not None:
        require_state(like)
    thorough = Explorer((start, like), _thorough_inspection(), _board)
    # A rare ending, such as an early one in Othello, needs more games than can be done thoroughly.
    quick = Explorer((start, like), _glance, _board, patience=400_000)
    with hushed():
        thorough.try_the_nearest()
        quick.try_playouts(QUICK_PLAYOUTS * trials, seed)
        thorough.try_playouts(trials, seed)
    positions = plural(len(thorough.positions), "position keeps", "positions keep")
    agreement = "" if like is None else ", and agree with the model"
    return f"{positions} every rule of a game{agreement}{_undeclared(start)}"


def _undeclared(start: State) -> str:
    """It breaks no rule, since many searches never ask."""
    try:
        draw_value(start)
    except DrawValueError:
        return ", but it needs a draw_value to say who wins, as its outcomes do not show that"
    return ""


def check_evaluator(
    start: State,
    evaluate: Evaluator,
    *,
    like: Evaluator | None = None,
    trials: int = PLAYOUTS,
    seed: int = 0,
) -> str:
    """Check that `evaluate` gives numbers wherever play goes on, and those of `like` if given.

    >>> from games.nim import Board
    >>> check_evaluator(Board((1, 2)), lambda board: sum(board.heaps))
    'the evaluator is sound in games through 8 positions'
    """
    __tracebackhide__ = True
    require_state(start)
    require_evaluator(evaluate)
    require_evaluator(like)
    require_count("trials", trials)

    def inspect(state: Any, line: Line) -> Following:
        if state.outcome() is None:
            _require_estimate(state, evaluate, like)
        return {str(move): partial(played, state, move) for move in state.moves()}

    explorer = Explorer(start, inspect, indented)
    with hushed():
        explorer.try_the_nearest()
        explorer.try_playouts(trials, seed)
    verdict = "is sound" if like is None else "agrees with the model"
    tried = plural(len(explorer.positions), "position")
    return f"the evaluator {verdict} in games through {tried}{_idle(explorer.positions, evaluate)}"


def _idle(states: Iterable[Any], evaluate: Evaluator) -> str:
    """A weight that is never used may be rare, and so no fault, but it is more often misspelt."""
    if not (isinstance(evaluate, Linear) and isinstance(evaluate.weights, Mapping)):
        return ""
    unused = set(evaluate.weights)
    for state in (each for each in states if unused and each.outcome() is None):
        unused.difference_update(evaluate.features(state))
    return f", but none has the feature {one_line(' or '.join(sorted(unused)))}" if unused else ""


def _glance(pair: Pair, line: Line) -> Following:
    """The rules that need no move to be played."""
    return _following(pair, *glance_at(pair[0]))


def _following(pair: Pair, moves: list[Any], seen: Behaviour) -> Following:
    state, model = pair
    if model is not None:
        require_same(MODEL, seen, behaviour(model), "Here", "in the model")
    models = repeat(None) if model is None else model.moves()

    def following(move: Any, model_move: Any) -> Pair:
        return played(state, move), None if model is None else model.play(model_move)

    named = zip(seen.moves, moves, models, strict=False)
    return {name: partial(following, *both) for name, *both in named}


def _thorough_inspection() -> Callable[[Pair, Line], Following]:
    """Every rule, with a memory of the states and the moves that were met elsewhere."""
    met: dict[Any, tuple[Behaviour, Line]] = {}
    strangers: dict[str, Any] = {}
    kinds: set[type] = set()
    inspect_view = view_inspection()

    def inspect(pair: Pair, line: Line) -> Following:
        state, _ = pair
        if type(state) not in kinds:
            require_protocol(state)
            require_members(state)
            kinds.add(type(state))
        moves, seen = inspect_state(state, strangers)
        earlier, way = met.setdefault(state, (seen, line))
        elsewhere = f'after "{written(way)}"' if way else "at the start"
        require_same(ALIKE, seen, earlier, "Here", f"in the equal state {elsewhere}")
        strangers.update(zip(seen.moves, moves, strict=True))
        for name in list(islice(strangers, STRANGERS)):  # to the back, so that all get their turn
            strangers[name] = strangers.pop(name)
        following = _following(pair, moves, seen)
        inspect_view(*pair, line)
        return following

    return inspect


def _require_estimate(state: Any, evaluate: Evaluator, like: Evaluator | None) -> None:
    value, again = (attempt(NUMBER, "It", evaluate, state) for _ in range(2))
    require(is_number(value), NUMBER, lambda: f"It gave {value!r}.")
    require(value == again, NUMBER, lambda: f"It gave {value}, and then {again}.")
    if like and not isclose(value, wanted := like(state), abs_tol=1e-12):
        advice = " Every value is from MAX's side, whoever is to move." if value == -wanted else ""
        raise Broken(Fault(MODEL_NUMBER, f"It gave {value}, not {wanted}.{advice}"))


def _board(pair: Pair) -> str:
    state, _ = pair
    by_its_fields = is_nameless(state) and hasattr(state, "__dict__")
    return indented(f"{type(state).__name__} with {vars(state)}" if by_its_fields else state)
