"""Checks on a user's state, made once at the root so that a search pays nothing for them."""

from inspect import getmembers_static
from types import MemberDescriptorType

from lazytree.errors import LazytreeError

MEMBERS = ("turn", "moves", "play", "outcome")


def require_state(state: object) -> None:
    """Refuse what is not an immutable, hashable game state, and name the rule that it breaks."""
    if isinstance(state, type):
        raise LazytreeError(f"a game tree starts from a position: write {state.__name__}()")
    name = type(state).__name__
    if missing := [member for member in MEMBERS if not hasattr(state, member)]:
        raise LazytreeError(f"{name} is not a game state: it lacks {', '.join(missing)}")
    # A class with a working hash of its own may wrap whatever it likes.
    if _is_hashable(state) and type(state).__hash__ is not object.__hash__:
        return
    for field, value in _fields(state).items():
        if not _is_hashable(value):
            raise LazytreeError(
                f"a state must be immutable and hashable, but {name}.{field} holds a mutable "
                f"{type(value).__name__}: use tuples, frozensets, strings and numbers"
            )
    if not _is_hashable(state):
        raise LazytreeError(f"a state must be immutable and hashable: make {name} a frozen class")


def _is_hashable(value: object) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


def _fields(state: object) -> dict[str, object]:
    members = getmembers_static(type(state))
    slots = [name for name, member in members if isinstance(member, MemberDescriptorType)]
    names = [*getattr(state, "_fields", ()), *getattr(state, "__dict__", ()), *slots]
    return {name: getattr(state, name, None) for name in names}
