"""What all readers and writers of games share, and conversion from one format to another."""

import pickle
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from os import PathLike
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple, Protocol, TypeVar

from more_itertools import countable, repeatfunc, side_effect

from lazytree.errors import LazytreeError
from lazytree.game import S, State
from lazytree.records.record import GameRecord
from lazytree.states.naming import position_name
from lazytree.storage.files import write_atomically

T = TypeVar("T")
Written = TypeVar("Written")
S_contra = TypeVar("S_contra", bound=State, contravariant=True)


class RejectedGame(NamedTuple):
    """A game of a file that does not replay, and the reason. `line` is where the game starts."""

    path: Path
    number: int
    line: int | None
    reason: str

    def __str__(self) -> str:
        line = "" if self.line is None else f", line {self.line}"
        return f"{self.path}, game {self.number}{line}: {self.reason}"


def read_each(
    path: str | PathLike[str],
    entries: Iterable[tuple[int | None, Written]],
    read: Callable[[Written, int], T],
) -> Iterator[T | RejectedGame]:
    """Call `read(written, number)` on each game, which `entries` gives after its line number.

    A game that raises `LazytreeError` becomes a `RejectedGame`, so it spoils none of the others.
    """
    for number, (line, written) in enumerate(entries, start=1):
        yield read_or_reject(read, written, Path(path), number, line)


def write_each(
    path: str | PathLike[str], games: Iterable[T], writers: Mapping[str, Callable[[T], str]]
) -> None:
    """Write the games atomically, with the one of the `writers` that the suffix of `path` names."""
    if not (write := writers.get(Path(path).suffix.lower())):
        raise LazytreeError(f"cannot write {path}: its name must end in {', '.join(writers)}")
    write_atomically(path, (f"{write(game)}\n".encode(errors="replace") for game in games))


def read_or_reject(
    read: Callable[[Written, int], T],
    written: Written,
    path: Path,
    number: int,
    line: int | None = None,
) -> T | RejectedGame:
    """Return `read(written, number)`, or a `RejectedGame` if that raises `LazytreeError`."""
    try:
        return read(written, number)
    except LazytreeError as error:
        return RejectedGame(path, number, line, str(error))


# Conversion

Facts = dict[str, object]

UNNAMED = ("?", "?"), ("MAX", "MIN")
UNKNOWN = "", "?", "*", "????.??.??"
KINDS = {"{": "comments", "(": "variations"}


class Formats(Protocol[S_contra]):
    """A game's module of file formats."""

    def read_games(self, path: Path, start: S_contra, /) -> Iterable[GameRecord | RejectedGame]: ...
    def write_games(
        self, path: Path, games: Iterable[GameRecord], start: S_contra, /
    ) -> object: ...


def convert(
    path: str | PathLike[str], start: S, games: Iterable[GameRecord], formats: Formats[S]
) -> Counter[str]:
    """Write the games with a module of `formats`, and count how many lose each kind of thing.

    A thing is lost if it does not read back unchanged, so a format need not say what it can hold.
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
    # If a game is missing, the copies no longer line up with the originals.
    missing = noted.items_seen - copies.items_seen
    return Counter({"whole game": missing}) if missing else lost


def _read_back(path: Path, start: S, formats: Formats[S]) -> Iterator[Facts]:
    with suppress(Exception):  # a user's module need not be able to read all that it writes
        copies = formats.read_games(path, start)
        yield from (_facts(start, each) for each in copies if isinstance(each, GameRecord))


def _facts(start: State, game: GameRecord) -> Facts:
    """What a record holds, under the names that the report of losses uses."""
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
    """The name of the starting position, which is the same however it is written."""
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
