"""The errors that bad input raises, and how an exception from a user's code is described."""

import os
from collections.abc import Iterable
from importlib.util import find_spec
from math import inf
from numbers import Real
from pathlib import Path
from sysconfig import get_path
from textwrap import shorten
from traceback import FrameSummary, walk_tb
from typing import Any

from lazytree.wording import listed

__all__ = [  # noqa: RUF022
    "LazytreeError", "IllegalMoveError", "AmbiguousMoveError",
    "LimitError", "BudgetError", "PipelineError",
    "CheckError", "ForfeitError", "SetupError", "HiddenError", "DrawValueError", "StaleError",
    "MissingExtraError",
    "require_count", "require_amount", "require_share", "require_extra",
]  # fmt: skip


class LazytreeError(ValueError):
    """Bad input. The message names the cause and the place."""


class LimitError(LazytreeError):
    """A tree is too large or too deep for what was asked of it."""


class BudgetError(LimitError):
    """A search ran out of the nodes or the time that `budget` gave it."""


class TooDeepError(LimitError):
    """A search reached Python's recursion limit."""


class TooLargeError(LimitError):
    """A game has more positions than a table may hold."""


class UsageError(LazytreeError):
    """Two arguments do not go together."""


class PipelineError(LazytreeError, TypeError):
    """Parts are composed in a way that makes no sense. The message says what to do instead."""


class CheckError(LazytreeError, AssertionError):
    """A check found a fault: the `rule` that is broken, its `kind` in a word, and an `example`.

    If a common `mistake` accounts for it, that is named too.
    """

    def __init__(
        self, kind: str, rule: str, detail: str, example: object, mistake: str = ""
    ) -> None:
        super().__init__(kind, rule, detail, example, mistake)
        self.mistake = mistake
        self.kind, self.rule, self.detail, self.example = kind, rule, detail, example

    def __str__(self) -> str:
        return f"{self.rule}\n\n{self.detail}"


class ForfeitError(LazytreeError):
    """The player whose `turn` it was has lost the game, for a `reason` that is its own fault."""

    def __init__(self, turn: Any, reason: str) -> None:
        super().__init__(turn, reason)
        self.turn, self.reason = turn, reason

    def __str__(self) -> str:
        return f"{self.turn} forfeits: it {self.reason}"


class SetupError(LazytreeError):
    """A player cannot take part in this game. This ends the match, and is not a forfeit."""


class HiddenError(SetupError, PipelineError):
    """A search or a player would look at what a game hides."""


class DrawValueError(SetupError):
    """The answer depends on who wins, and the game has no `draw_value` that decides it."""


class StaleError(SetupError):
    """Stored work was made with other rules, players or settings than those at hand."""


class UnrepeatableError(SetupError):
    """A person or another program was about to be asked for a move that it has made before."""


class MissingExtraError(LazytreeError, ImportError):
    """An optional package is not installed. The message says how to install it."""


class IllegalMoveError(LazytreeError):
    """What a game's `play` raises. The message lists the moves that would be right.

    >>> print(IllegalMoveError("d6", ["f4", "b6"], "Black"))
    "d6" is not legal for Black; legal: f4 b6
    >>> print(IllegalMoveError("e4", [], ending="drawn by repetition"))
    "e4" is not legal: the game is drawn by repetition
    """

    def __init__(
        self, move: object, legal: Iterable[object], player: str | None = None, ending: str = "over"
    ) -> None:
        super().__init__(move, tuple(legal), player, ending)

    def __str__(self) -> str:
        move, legal, player, ending = self.args
        if not legal:
            return f'"{move}" is not legal: the game is {ending}'
        for_player = f" for {player}" if player else ""
        names = shorten(listed(legal), width=200, placeholder=" ...")
        return f'"{move}" is not legal{for_player}; legal: {names}'


class AmbiguousMoveError(LazytreeError):
    """A game's `parse_move` raises it if a word fits several `moves`. Later ones may settle it."""

    def __init__(self, message: str, moves: Iterable[object]) -> None:
        self.moves = tuple(moves)
        super().__init__(message, self.moves)

    def __str__(self) -> str:
        return str(self.args[0])


def require_count(name: str, number: int, least: int = 0) -> None:
    """Refuse a setting that is not a whole number of at least `least`."""
    if not hasattr(number, "__index__") or number < least:
        raise LazytreeError(f"{name} must be a whole number, {least} or more, not {number!r}")


def require_amount(name: str, number: float) -> None:
    """Refuse a setting that is negative, infinite or not a number."""
    if not isinstance(number, Real) or not 0 <= number < inf:
        raise LazytreeError(f"{name} must be a finite number, 0 or more, not {number!r}")


def require_margin(name: str, number: float) -> None:
    """Like `require_amount`, but it may be infinite."""
    if not isinstance(number, Real) or not float(number) >= 0:
        raise LazytreeError(f"{name} must be a number, from 0 to math.inf, not {number!r}")


def require_share(name: str, number: float) -> None:
    """Refuse a setting that is not a number from 0 to 1."""
    if not isinstance(number, Real) or not 0 <= number <= 1:
        raise LazytreeError(f"{name} is a share, from 0 to 1, not {number!r}")


def require_extra(purpose: str, extra: str, *packages: str) -> None:
    """Refuse a `purpose` whose `packages` are missing, and name the extra that has them."""
    if not all(map(find_spec, packages)):
        raise MissingExtraError(
            f'{purpose} needs the "{extra}" extra. In the clone, or with the wheel in place of '
            f'the dot, run: pip install ".[{extra}]"'
        )


# Describing an exception from a user's code

LIBRARIES = ("<", get_path("stdlib"), get_path("purelib"), f"{Path(__file__).parent}{os.sep}")


def describe(error: BaseException) -> str:
    """One line that names the error, and the last line that ran in the user's own files, if any."""
    return _placed(error, _own_frames(error) or _frames(error))


def describe_to_a_student(error: BaseException) -> str:
    """Like `describe`, but never names a line of the toolkit, which would only mislead."""
    return _placed(error, _own_frames(error))


def _own_frames(error: BaseException) -> list[FrameSummary]:
    return [it for it in _frames(error) if not it.filename.startswith(LIBRARIES)]


def _frames(error: BaseException) -> list[FrameSummary]:
    """`extract_tb` would also find each line's text and columns, which slows a check that fails."""
    places = ((frame.f_code, line) for frame, line in walk_tb(error.__traceback__))
    return [FrameSummary(it.co_filename, at, it.co_name, lookup_line=False) for it, at in places]


def _placed(error: BaseException, frames: list[FrameSummary]) -> str:
    what = ": ".join(filter(None, [type(error).__name__, str(error)]))
    if isinstance(error, SyntaxError) or not frames:  # a SyntaxError names its place itself
        return what
    frame = frames[-1]
    return f"{what} ({Path(frame.filename).name}, line {frame.lineno}, in {frame.name})"
