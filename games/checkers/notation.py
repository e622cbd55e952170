"""Moves as people write them: numbered, with `-` and `x` mixed up, or by a jump's ends alone."""

import re
from collections.abc import Sequence

from more_itertools import rstrip

from games.checkers.moves import Route, route_of
from lazytree import IllegalMoveError, LazytreeError
from lazytree.errors import AmbiguousMoveError

RESULTS = {"1-0": 1, "2-0": 1, "0-1": -1, "0-2": -1, "1/2-1/2": 0, "½-½": 0, "1-1": 0, "1/2": 0}
RESULTS_UNKNOWN = "*", "0-0"

MOVE = re.compile(r"[0-9]{1,2}(?:[-x][0-9]{1,2})+")
DASHES = "-–—−\N{HYPHEN}\N{NON-BREAKING HYPHEN}"
JOINT = re.compile(rf"(?<=[0-9½])(?:\s*[{DASHES}xX×]\s*|:)(?=[0-9½])")
NUMBER = re.compile(r"(?<![-x/0-9])[0-9]{1,4}\s?(?:\.+|…|\))|\.\.+|…")
MARKS = re.compile(r"\{[^{}]*\}|;\s*[^\W\d_].*|\$[0-9]+|[!?]+|(?<=[0-9])\*")
HALVES = re.compile(r"\b0\.5\s*-\s*0\.5\b")
REMARK = re.compile(r"(?<=[0-9])[^\W\d_]{3}[^\s0-9]*$")


def read_transcript(text: str) -> list[str]:
    """The words that stand for moves, less their numbers, marks and comments, and any result.

    >>> read_transcript("1. 11–15 22-18! {Single Corner} 2.15X22 1-0")
    ['11-15', '22-18', '15x22']
    """
    return read_game(text)[0]


def read_game(text: str) -> tuple[list[str], str | None]:
    """The moves, and the result that follows them."""
    plain = NUMBER.sub(" ", JOINT.sub(_joint, MARKS.sub(" ", HALVES.sub("½-½", text))))
    words = [word.rstrip(".") for word in re.findall(r'[^\s,;"]+', plain)]
    *before, last = list(rstrip(words, str.isalpha)) or [""]  # as in "1-0 Black wins"
    words, result = (before, last) if is_result(last) else (words, None)
    # An archive may have lost the braces and spaces of a closing remark: "8-11Redresigned".
    return [*words[:-1], *(REMARK.sub("", word) for word in words[-1:])], result


def is_result(word: str) -> bool:
    return word in RESULTS or word in RESULTS_UNKNOWN


def read_move(text: str, legal: Sequence[str], player: str) -> str:
    """The move with these very squares, or else the one jump that passes through them."""
    word = JOINT.sub(_joint, text.strip())
    given = route_of(word) if MOVE.fullmatch(word) else ()
    exact = [move for move in legal if route_of(move) == given]
    fitting = exact or [move for move in legal if given and _abridges(given, route_of(move))]
    if is_result(word):
        raise LazytreeError(f"the result {word} is followed by more: give each game its own line")
    if not fitting:
        raise IllegalMoveError(text[:40], legal, player)
    if len(fitting) > 1:
        message = f'"{text}" fits {" and ".join(fitting)}: write the whole route'
        raise AmbiguousMoveError(message, fitting)
    return fitting[0]


def _abridges(given: Route, route: Route) -> bool:
    on_the_way = iter(route[1:-1])
    has_the_ends = (given[0], given[-1]) == (route[0], route[-1])
    return has_the_ends and all(square in on_the_way for square in given[1:-1])


def _joint(found: re.Match[str]) -> str:
    return "-" if found[0].strip() in DASHES else "x"
