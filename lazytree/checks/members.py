"""Optional members that a game seems to offer, but under a wrong name or as the wrong kind."""

import re
from inspect import getattr_static, isclass
from string import ascii_lowercase

from lazytree.checks.faults import Rule, attempt, require
from lazytree.protocols import MEMBERS
from lazytree.validation import public_fields
from lazytree.wording import one_line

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
