"""Checks on a user's state, made only at the root so that a search pays nothing for them."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from inspect import getmembers_static
from itertools import islice
from numbers import Real
from types import MemberDescriptorType
from typing import Any

from lazytree.errors import HiddenError, LazytreeError, PipelineError
from lazytree.parts import ORDER
from lazytree.protocols import HasView, has, hides_information, stated_draw
from lazytree.tree import Tree

METHODS = ("moves", "play", "outcome")
_NUMBER_OR_NONE = int, type(None), Real  # `Real` alone is slow to test


def require_state(state: object) -> None:
    """Refuse what is not an immutable, hashable game state, and name the rule that it breaks."""
    if isinstance(state, type):
        raise LazytreeError(f"a game tree starts from a position: write {state.__name__}()")
    if isinstance(state, Tree):
        raise PipelineError(f"game_tree needs a state, not a Tree; {ORDER}")
    name = type(state).__name__
    if missing := [member for member in ("turn", *METHODS) if not hasattr(state, member)]:
        raise LazytreeError(f"{name} is not a game state: it lacks {', '.join(missing)}")
    methods = {method: getattr(state, method) for method in METHODS}
    kind: object = type(state)  # of the state itself, a view may raise before the deal
    if has(kind, HasView) and kind.view is not None:
        methods["view"] = kind.view
    if values := [method for method, member in methods.items() if not callable(member)]:
        raise LazytreeError(f"{name}.{values[0]} must be a method, not a property or a field")
    if not isinstance(draw := stated_draw(state), _NUMBER_OR_NONE):
        raise LazytreeError(f"{name}.draw_value must be a number or None, not {draw!r}")
    # A class with a working hash of its own may wrap whatever it likes.
    if is_hashable(state) and type(state).__hash__ is not object.__hash__:
        return
    for field, value in state_fields(state).items():
        if not is_hashable(value):
            raise LazytreeError(
                f"a state must be immutable and hashable, but {name}.{field} holds a mutable "
                f"{type(value).__name__}: use tuples, frozensets, strings and numbers"
            )
    if not is_hashable(state):
        raise LazytreeError(f"a state must be immutable and hashable: make {name} a frozen class")


def naming_fault(state: Any) -> str | None:
    """An error message if moves print as their memory addresses, which are no use as names."""
    for move in islice(state.moves(), 1):
        if is_nameless(move):
            return f"{type(move).__name__} has no __str__, so a move has no name: give it one"
    return None


def is_nameless(thing: object) -> bool:
    return str(thing) == object.__repr__(thing)


def checked_children(state: Any, children: Iterator[Tree[Any]]) -> Iterator[Tree[Any]]:
    """The children of `state`, refusing a `play` that changes it or gives no new one."""
    name, before = type(state).__name__, _fingerprint(state)
    child = None
    for child in children:
        if _fingerprint(state) != before:
            raise LazytreeError(
                f"a state must be immutable, but {name}.play changed it: return a new one"
            )
        if child.value.state is None:
            raise LazytreeError(f"{name}.play returned None: it must return the next state")
        yield child
    if child is None and state.outcome() is None and not list(state.moves()):
        raise LazytreeError(f"there are no moves, yet outcome() is None, at {state!r}")


def _fingerprint(state: object) -> object:
    """A value that changes if the state is mutated."""
    if type(state).__hash__ is not object.__hash__:
        return hash(state)
    return public_fields(state)


def public_fields(state: object) -> dict[str, object]:
    """The fields, without the private ones and cached properties, which may be harmless caches."""
    return {
        field: value
        for field, value in state_fields(state).items()
        if not field.startswith("_")
        and not isinstance(getattr(type(state), field, 0), cached_property)
    }


def is_hashable(value: object) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


def state_fields(state: object) -> dict[str, object]:
    kind: Any = type(state)
    names = [*getattr(state, "_fields", ()), *getattr(state, "__dict__", ()), *_slots(kind)]
    return {name: getattr(state, name, None) for name in names}


@lru_cache(maxsize=32)
def _slots(kind: Any) -> list[str]:
    members = getmembers_static(kind)
    return [name for name, member in members if isinstance(member, MemberDescriptorType)]


ADVICE = "Solve it by lazytree.hidden.cfr_plus, or search guesses at it by lazytree.hidden.sampling"


def require_perfect_information(state: object, search: str, advice: str = ADVICE) -> None:
    if hides_information(state):
        raise HiddenError(
            f"{search} would cheat: this game hides information, and a search of its true tree "
            f"sees what the player cannot. {advice}"
        )
