"""Checking a game against the protocol, and an evaluator on that game's positions."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from inspect import getattr_static, isclass
from itertools import islice, repeat
from math import isclose
from string import ascii_lowercase

from more_itertools import first

from lazytree.checks.counterexamples import Explorer, Line, Successors, line_text
from lazytree.checks.faults import Fault, Rule, attempt, require, silenced
from lazytree.checks.rules import (
    ALIKE,
    ILLEGAL_TRIES,
    LEGAL,
    Behaviour,
    behaviour,
    inspect_quickly,
    inspect_thoroughly,
    is_number,
    require_protocol,
    require_same,
    view_inspection,
)
from lazytree.errors import DrawValueError, require_count
from lazytree.evaluators.linear import Linear
from lazytree.game import State
from lazytree.protocols import MEMBERS
from lazytree.search.scoring import Evaluator, require_evaluator
from lazytree.states.outcomes import draw_value
from lazytree.validation import is_nameless, public_fields, require_state
from lazytree.wording import indented, one_line, plural

Pair = tuple[State, State | None]
"""A state, and the same position in the model if there is a model."""

PLAYOUTS = 100
QUICK_PLAYOUTS = 10
"""There are so many quick playouts for each thorough one."""
QUICK_BUDGET = 400_000
"""The most positions that are searched for a nearer fault than a quick playout found."""

MODEL = Rule("model", "The game has the same turns, moves and outcomes as the model.")
NUMBER = Rule(
    "number", "An evaluator gives a number for every unfinished position, and always the same one."
)
MODEL_NUMBER = Rule("model", "The evaluator gives the same numbers as the model.")


def check_game(
    start: State, *, like: State | None = None, trials: int = PLAYOUTS, seed: int = 0
) -> str:
    """Check a game's rules near its start and in random playouts, and say what was tried.

    A fault raises `CheckError`, with the shortest list of moves that leads to it. Given another
    game as a model in `like`, it must also have the same turns, moves and outcomes.

    >>> from games.nim import Board
    >>> check_game(Board((1, 2)))
    '8 positions keep every rule of a game'
    """
    __tracebackhide__ = True  # pytest shows the user's test, and not this function
    require_count("trials", trials)
    if like is not None:
        require_state(like)
    pair: Pair = start, like
    thorough = Explorer(pair, _thorough_inspection(), _board)
    # A rare ending, such as an early one in Othello, needs more games than can be thorough.
    quick = Explorer(pair, _quick_inspection, _board, QUICK_BUDGET)
    with silenced():
        thorough.try_the_nearest()
        quick.try_playouts(QUICK_PLAYOUTS * trials, seed)
        thorough.try_playouts(trials, seed)
    positions = plural(len(thorough.positions), "position keeps", "positions keep")
    agreement = "" if like is None else ", and agree with the model"
    return f"{positions} every rule of a game{agreement}{_note_on_draws(start)}"


def check_evaluator(
    start: State,
    evaluate: Evaluator,
    *,
    like: Evaluator | None = None,
    trials: int = PLAYOUTS,
    seed: int = 0,
) -> str:
    """Check that `evaluate` gives each unfinished game a number, the same as any model's.

    >>> from games.nim import Board
    >>> check_evaluator(Board((1, 2)), lambda board: sum(board.heaps))
    'the evaluator is sound in games through 8 positions'
    """
    __tracebackhide__ = True
    require_state(start)
    require_evaluator(evaluate)
    require_evaluator(like)
    require_count("trials", trials)

    def inspect(state: State, line: Line) -> Successors[State]:
        if state.outcome() is None:
            _require_estimate(state, evaluate, like)
        return {str(move): partial(_play, state, move) for move in state.moves()}

    explorer = Explorer(start, inspect, indented)
    with silenced():
        explorer.try_the_nearest()
        explorer.try_playouts(trials, seed)
    verdict = "is sound" if like is None else "agrees with the model"
    tried = plural(len(explorer.positions), "position")
    note = _note_on_weights(explorer.positions, evaluate)
    return f"the evaluator {verdict} in games through {tried}{note}"


def _note_on_draws(start: State) -> str:
    """A missing `draw_value` breaks no rule, since many searches never ask for it."""
    try:
        draw_value(start)
    except DrawValueError:
        return ", but it needs a draw_value to say who wins, as its outcomes do not show that"
    return ""


def _note_on_weights(states: Iterable[State], evaluate: Evaluator) -> str:
    """An unused weight breaks no rule, since its feature may be rare, but it is often misspelt."""
    if not (isinstance(evaluate, Linear) and isinstance(evaluate.weights, Mapping)):
        return ""
    unused = set(evaluate.weights)
    for state in (each for each in states if unused and each.outcome() is None):
        unused.difference_update(evaluate.features(state))
    return f", but none has the feature {one_line(' or '.join(sorted(unused)))}" if unused else ""


def _quick_inspection(pair: Pair, line: Line) -> Successors[Pair]:
    return _successors(pair, inspect_quickly(pair[0]))


def _thorough_inspection() -> Callable[[Pair, Line], Successors[Pair]]:
    """A check of every rule, which remembers the states and the moves that it has met."""
    met: dict[State, tuple[Behaviour, Line]] = {}
    moves: dict[str, object] = {}
    classes: set[type] = set()
    inspect_view = view_inspection()

    def inspect(pair: Pair, line: Line) -> Successors[Pair]:
        state, _ = pair
        require_protocol(state)
        if type(state) not in classes:
            require_members(state)
            classes.add(type(state))
        seen = inspect_thoroughly(state, moves)
        earlier, way = met.setdefault(state, (seen, line))
        elsewhere = f'after "{line_text(way)}"' if way else "at the start"
        require_same(ALIKE, seen, earlier, "Here", f"in the equal state {elsewhere}")
        moves.update(zip(seen.names, seen.moves, strict=True))
        for name in list(islice(moves, ILLEGAL_TRIES)):  # rotate them, so that all are tried
            moves[name] = moves.pop(name)
        successors = _successors(pair, seen)
        inspect_view(*pair, line)
        return successors

    return inspect


def _successors(pair: Pair, seen: Behaviour) -> Successors[Pair]:
    state, model = pair
    if model is not None:
        require_same(MODEL, seen, behaviour(model), "Here", "in the model")
    model_moves = repeat(None) if model is None else model.moves()

    def play(move: object, model_move: object) -> Pair:
        return _play(state, move), None if model is None else model.play(model_move)

    named = zip(seen.names, seen.moves, model_moves, strict=False)
    return {name: partial(play, move, model_move) for name, move, model_move in named}


def _play(state: State, move: object) -> State:
    return attempt(LEGAL, "play", state.play, move)


def _require_estimate(state: State, evaluate: Evaluator, like: Evaluator | None) -> None:
    value, again = (attempt(NUMBER, "It", evaluate, state) for _ in range(2))
    require(is_number(value), NUMBER, lambda: f"It gave {value!r}.")
    require(value == again, NUMBER, lambda: f"It gave {value}, and then {again}.")
    if like and not isclose(value, wanted := like(state), abs_tol=1e-12):
        advice = " Every value is from MAX's side, whoever is to move." if value == -wanted else ""
        raise Fault(MODEL_NUMBER, f"It gave {value}, not {wanted}.{advice}")


def _board(pair: Pair) -> str:
    state, _ = pair
    by_its_fields = is_nameless(state) and hasattr(state, "__dict__")
    return indented(f"{type(state).__name__} with {vars(state)}" if by_its_fields else state)


# Optional members

SPELLING = Rule("spelling", "An optional member has its exact name, or else nothing uses it.")
KIND = Rule("members", "An optional member is a method or a value, as the protocol says.")

IS_METHOD = {name: not isinstance(vars(each)[name], property) for each, name in MEMBERS.items()}

WORD = re.compile("[A-Z]?[a-z]+")
REAL_WORDS = {
    "bonds", "digram", "drag", "drawn", "mode", "more", "pars", "parsed", "pause", "payers", "pies",
    "piles", "prayers", "purse", "repealed", "repeater", "restart", "restarter", "unblocked",
    "unlocked",
}  # fmt: skip
"""Each is one typo away from a word in a member's name, but is a word in its own right."""


def require_members(state: object) -> None:
    """Check that each optional member is spelt correctly, and is a method if it should be."""
    own = [name for name in dir(state) if _may_be_a_typo(state, name)]
    for member in IS_METHOD:
        if attempt(KIND, member, hasattr, state, member):
            _require_kind(state, member)
        elif typo := first((name for name in own if _is_misspelt(name, member)), None):
            problem = f"{type(state).__name__}.{typo} looks like a misspelling of {member}."
            advice = f"Call it {member}, or begin it with an underscore if it is something else."
            raise Fault(SPELLING, f"{problem} {advice}")


def _require_kind(state: object, member: str) -> None:
    found, name = getattr(state, member), f"{type(state).__name__}.{member}"
    if IS_METHOD[member]:
        # A field or a flag, such as who has `priority`, is the game's own data.
        is_data = member in public_fields(state) or isinstance(found, bool | None)
        evidence = f"{name} must be a method, not a value such as {one_line(repr(found), 40)}."
        require(callable(found) or is_data, KIND, lambda: evidence)
    else:
        evidence = f"{name} must be a value, not a method: put @property above it."
        require(isclass(found) or not callable(found), KIND, lambda: evidence)


def _may_be_a_typo(state: object, name: str) -> bool:
    """A private name, a constant and a nested class may be called anything."""
    is_a_class = isclass(getattr_static(state, name, None))
    return not (name != name.strip("_") or name.isupper() or is_a_class or name in IS_METHOD)


def _is_misspelt(name: str, member: str) -> bool:
    """Whether `name` is `member` but for case, underscores and one typo, and is no real word.

    >>> _is_misspelt("priorty", "priority"), _is_misspelt("parseMove", "parse_move")
    (True, True)
    >>> _is_misspelt("player", "players"), _is_misspelt("piles_left", "plies_left")
    (False, False)
    """
    written, right = (each.replace("_", "").lower() for each in (name, member))
    if written in (right, right + right[-1]):
        return True
    is_another_form = written.startswith(right.removesuffix("s"))  # player, player_x, views
    is_real = any(word.lower() in REAL_WORDS for word in WORD.findall(name))
    return written in _typos(right) and not (is_another_form or is_real)


def _typos(word: str) -> set[str]:
    """The word with one letter dropped, swapped, changed or added, or cut short if it is long.

    The first letter stays, since `rounds`, `layers` and `raw_value` are not typos.
    """
    splits = [(word[:at], word[at:]) for at in range(1, len(word))]
    dropped = {left + right[1:] for left, right in splits}
    swapped = {left + right[1::-1] + right[2:] for left, right in splits}
    changed = {left + new + right[1:] for left, right in splits for new in ascii_lowercase}
    added = {left + new + right for left, right in splits for new in ascii_lowercase}
    shortened = {word[:-2]} if len(word) > 8 else set()
    return dropped | swapped | changed | added | shortened
