"""The members that a state may have beyond the four of `State`, and what holds without each."""

from contextlib import suppress

from lazytree.errors import LazytreeError
from lazytree.game import MAX, MIN, S, State, Turn

MAX_PLIES = 2000
"""A game that is played for this long counts as a draw."""

Bounds = tuple[float, float]


def canonical(state: S) -> S:
    """The game's canonical form of `state`. In a game that offers none, it is `state` itself."""
    if not hasattr(state, "canonical"):
        return state
    form: S = state.canonical()
    if getattr(form, "turn", None) is not state.turn:
        raise LazytreeError(
            f"canonical() must give a state with the same turn, but {state!r} gave {form!r}"
        )
    return form


def unclocked(state: S) -> S:
    """The same position with no clock, if the game has one: a table leaves such draws out."""
    free: S = state.unclocked() if hasattr(state, "unclocked") else state
    return free


def stored_form(state: S) -> S:
    """The state that stands for this one in a table or a book."""
    return canonical(unclocked(state))


def player_name(state: State, turn: Turn) -> str:
    """What the game calls a side, if it has `players`; otherwise MAX or MIN."""
    names = dict(zip((MAX, MIN), getattr(state, "players", ()), strict=False))
    return str(names.get(turn, turn))


def is_for_one(state: State) -> bool:
    """Naming one of its `players` alone is how a game says that MIN never moves."""
    return len(getattr(state, "players", ())) == 1


def usual_start(state: S) -> list[S]:
    """The game's start, if calling its class gives one."""
    with suppress(Exception):  # it may refuse to go without arguments in any way
        return [type(state)()]
    return []


def stated_draw(state: State) -> float | None:
    """The game's `draw_value`, or 0. `outcomes.draw_value` tests that 0 before it gives it."""
    return getattr(state, "draw_value", 0)


def bounds_of(state: State) -> Bounds | None:
    """The least and the greatest outcome, if the game says."""
    return getattr(state, "bounds", None)


def sooner_is_better(state: State) -> bool:
    """Whether the game promises that a later win is never worth more."""
    return getattr(state, "sooner_is_better", False)
