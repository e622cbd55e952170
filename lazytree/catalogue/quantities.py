"""Numbers as people type them, in a player's spec or in an option."""

import re
from contextlib import suppress

from lazytree.errors import LazytreeError

MAX_DEPTH = 200


def read_depth(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", digits := text.strip()):
        raise LazytreeError(f'a depth is a whole number, 0 or more, not "{text}"')
    if int(digits) > MAX_DEPTH:
        raise LazytreeError(f"{text} is past the limit of {MAX_DEPTH} plies")
    return int(digits)


def read_limit(text: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,15}([,_ ][0-9]{3}){0,5}", text):
        raise LazytreeError(f'it must be a whole number, 1 or more, not "{text}"')
    return int(re.sub("[,_ ]", "", text))


def read_seconds(text: str) -> float:
    number = text.strip().removesuffix("s").rstrip()
    if not re.fullmatch(r"([0-9]{1,9}\.?[0-9]*|\.[0-9]+)([eE]-?[0-9])?", number):
        raise LazytreeError(f'a time is a number of seconds, such as 0.5, not "{text}"')
    return float(number)


def read_number(name: str, text: str, most: int = 10**9) -> float:
    with suppress(ValueError):
        if 0 <= (number := float(text)) <= most:
            return int(number) if text.strip().isdigit() else number
    raise LazytreeError(f'{name} must be a number from 0 to {most:,}, not "{text}"')
