"""A bad game is one more item of its file's stream, so that the games after it still load."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from lazytree.errors import LazytreeError

T = TypeVar("T")


class RejectedGame(NamedTuple):
    """Which game of which file does not replay, and why. `line` is where it starts."""

    path: Path
    number: int
    line: int | None
    reason: str

    def __str__(self) -> str:
        line = "" if self.line is None else f", line {self.line}"
        return f"{self.path}, game {self.number}{line}: {self.reason}"


def read_or_reject(
    read: Callable[..., T], written: Any, path: Path, number: int, line: int | None = None
) -> T | RejectedGame:
    """`read(written, number)`, or the rejection that its error amounts to."""
    try:
        return read(written, number)
    except LazytreeError as error:
        return RejectedGame(path, number, line, str(error))
