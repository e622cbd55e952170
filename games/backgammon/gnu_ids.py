"""GNU Backgammon's IDs, which are strings of bits in base 64, the lowest bit first."""

import re
from base64 import b64decode, b64encode

from games.backgammon.sides import BAR, counts
from lazytree import LazytreeError

POSITION_BYTES = 10
POSITION_ID, MATCH_ID = (re.compile(f"[A-Za-z0-9+/]{{{letters}}}") for letters in (14, 12))


def position_id(mine: int, theirs: int) -> str:
    """For each side and place, write a 1 for each checker and then a 0. The mover comes second."""
    bits = "".join("1" * number + "0" for side in (theirs, mine) for number in counts(side)[1:])
    return b64encode(int(bits[::-1], 2).to_bytes(POSITION_BYTES, "little")).decode().rstrip("=")


def read_position_id(text: str) -> tuple[dict[int, int], dict[int, int]]:
    """Return the number of checkers on each place, for the mover and for the other side."""
    if not POSITION_ID.fullmatch(text):
        raise LazytreeError(f'a position ID is 14 letters of base 64, not "{text[:40]}"')
    runs = [len(run) for run in f"{_number(text):080b}"[::-1].split("0")]
    if any(runs[2 * BAR :]):
        raise LazytreeError(f'the position ID "{text}" has checkers past the last place')
    return dict(enumerate(runs[BAR : 2 * BAR], start=1)), dict(enumerate(runs[:BAR], start=1))


def read_match_id(text: str) -> tuple[bool, tuple[int, int] | None]:
    """Return whether the player at the bottom is on roll, and the dice if they were rolled."""
    if not MATCH_ID.fullmatch(text):
        raise LazytreeError(f'a match ID is 12 letters of base 64, not "{text[:40]}"')
    number = _number(text)
    dice = number >> 15 & 7, number >> 18 & 7
    return bool(number >> 6 & 1), dice if any(dice) else None


def _number(text: str) -> int:
    return int.from_bytes(b64decode(f"{text}=="), "little")
