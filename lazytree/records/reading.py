"""What every reader and writer of games shares. A bad game spoils none of the others."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from lazytree.errors import LazytreeError
from lazytree.storage.files import write_atomically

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


def read_each(
    path: str | PathLike[str],
    entries: Iterable[tuple[int | None, Any]],
    read: Callable[[Any, int], T],
) -> Iterator[T | RejectedGame]:
    """`read(written, number)` for each line number and what is written there, or its rejection."""
    for number, (line, written) in enumerate(entries, start=1):
        yield read_or_reject(read, written, Path(path), number, line)


def write_each(
    path: str | PathLike[str], games: Iterable[T], writers: Mapping[str, Callable[[T], str]]
) -> None:
    """Write the whole file or none of it, by the one of the `writers` that its name ends in."""
    if not (write := writers.get(Path(path).suffix.lower())):
        raise LazytreeError(f"cannot write {path}: its name must end in {', '.join(writers)}")
    write_atomically(path, (f"{write(game)}\n".encode(errors="replace") for game in games))


def read_or_reject(
    read: Callable[..., T], written: Any, path: Path, number: int, line: int | None = None
) -> T | RejectedGame:
    """`read(written, number)`, or the rejection that its error amounts to."""
    try:
        return read(written, number)
    except LazytreeError as error:
        return RejectedGame(path, number, line, str(error))
