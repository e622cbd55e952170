"""What every reader and writer of games shares, and conversion between formats."""

import pickle
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from os import PathLike
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, NamedTuple, TypeVar

from more_itertools import countable, repeatfunc, side_effect

from lazytree.errors import LazytreeError
from lazytree.game import State
from lazytree.records.record import GameRecord
from lazytree.states.naming import position_name
from lazytree.storage.files import write_atomically

# --- What every reader and writer of games shares. A bad game spoils none of the others.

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


# --- Writing games in another format, and finding what that loses by reading them back.

Facts = dict[str, object]

UNNAMED = ("?", "?"), ("MAX", "MIN")
UNKNOWN = "", "?", "*", "????.??.??"
KINDS = {"{": "comments", "(": "variations"}


def convert(
    path: str | PathLike[str], start: State, games: Iterable[GameRecord], formats: Any
) -> Counter[str]:
    """Write the games by a game's module of `formats`, and count those that lose each thing.

    A thing is lost if it does not read back as it was. So no format has to say what it can hold.
    """
    with TemporaryFile() as notes:  # there may be too many games for the memory
        noted = countable(side_effect(lambda game: pickle.dump(_facts(start, game), notes), games))
        formats.write_games(Path(path), noted, start)
        notes.seek(0)
        originals = repeatfunc(pickle.load, noted.items_seen, notes)
        copies = countable(_read_back(Path(path), start, formats))
        lost = Counter(
            thing
            for original, copy in zip(originals, copies, strict=False)
            for thing, value in original.items()
            if copy.get(thing) != value
        )
    # Once a game is missing, nothing tells which copy is of which game.
    missing = noted.items_seen - copies.items_seen
    return Counter({"whole game": missing}) if missing else lost


def _read_back(path: Path, start: State, formats: Any) -> Iterator[Facts]:
    with suppress(Exception):  # a user's module need not be able to read all that it writes
        copies = formats.read_games(path, start)
        yield from (_facts(start, each) for each in copies if isinstance(each, GameRecord))


def _facts(start: State, game: GameRecord) -> Facts:
    """What a record says, under the names that a report gives. Its number is only its place."""
    optional = {
        "reason": game.reason,
        "names": None if tuple(game.players) in UNNAMED else tuple(game.players),
        "round": game.round,
        "length of the opening": len(game.opening.moves) or None,
        "search values": tuple(game.seen) if any(game.seen) else None,
        "theoretical score": dict(game.solved) or None,
    }
    return {
        "start": _start(start, game),
        "moves": (*game.opening.moves, *game.moves),
        "result": (game.points, game.outcome),
        **{thing: value for thing, value in optional.items() if value is not None},
        **_annotations(game),
        **{f"tag {name}": text for name, text in game.tags.items() if text not in UNKNOWN},
    }


def _start(start: State, game: GameRecord) -> str | None:
    """One name for a position, however it is written."""
    try:
        return position_name(game.opening.root(start))
    except LazytreeError:  # it may be on a board of another size
        return game.opening.position


def _annotations(game: GameRecord) -> dict[str, list[tuple[int, str]]]:
    kinds: dict[str, list[tuple[int, str]]] = {}
    for ply, annotations in sorted(game.annotations.items()):
        for each in annotations:
            kinds.setdefault(KINDS.get(each[:1], "NAGs"), []).append((ply, each))
    return kinds
