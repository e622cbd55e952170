"""A file of games, in JSON Lines: a header, and then a game a line."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any, BinaryIO

from more_itertools import first

from lazytree.errors import LazytreeError
from lazytree.game import State
from lazytree.records.record import GameRecord
from lazytree.states.naming import game_name, position_name, require_game
from lazytree.storage.files import read_lines, require_writable, write_atomically
from lazytree.storage.formats import GAMES_FILE
from lazytree.storage.versioned import json_line, require_same_settings

Settings = Mapping[str, object]


def read_records(path: str | PathLike[str]) -> Iterator[GameRecord]:
    """The games of a file, lazily and by number. A last line that was cut short is left out."""
    header(Path(path))
    order, lines = InOrder(), read_lines(Path(path))
    next(lines)
    for number, line in lines:
        try:
            record = GameRecord.parse(line)
        except LazytreeError as error:
            if not line.endswith("\n"):
                break
            raise LazytreeError(
                f"{path}, line {number} is damaged: {error}; "
                "without that line, a resumed run plays its game again"
            ) from None
        yield from order.add(record)
    yield from order.rest()


def write_records(
    path: Path, start: State, settings: Settings, records: Iterable[GameRecord]
) -> None:
    require_room(path)
    lines = (json_line(record.fields()) for record in records)
    write_atomically(path, chain([_header_line(start, settings)], lines))


@contextmanager
def journal(path: Path, start: State, settings: Settings) -> Iterator[Callable[[GameRecord], None]]:
    """Begin the file, or resume one with these settings, and give the function that appends."""
    require_room(path)
    with _alone_in(path):
        is_new = _is_cut_short_of(path, _header_line(start, settings))
        if not is_new:
            require_same_settings(path, read_settings(path, start), settings)
        write_records(path, start, settings, [] if is_new else read_records(path))
    with _alone_in(path) as file:  # writing it anew left it whole, but another file to lock
        yield partial(_append, file)
        write_records(path, start, settings, read_records(path))  # in order, whatever the workers


def require_room(path: Path) -> None:
    """Under the name of another format, the file would only puzzle other programs."""
    if path.suffix.lower() in (".pdn", ".pgn", ".ggf"):
        raise LazytreeError(
            f"cannot keep games in {path}: name a .jsonl file, which `lazytree records` converts"
        )
    require_writable(path)


def read_settings(path: Path, start: State) -> dict[str, Any]:
    """The settings that the games were played with, if they are games from `start`."""
    stored = header(path)
    require_game(path, stored["game"], start)
    if stored["start"] != position_name(start):
        raise LazytreeError(
            f"{path} has games from the position {stored['start']}, not {position_name(start)}"
        )
    settings: dict[str, Any] = stored["settings"]
    return settings


def header(path: Path) -> dict[str, Any]:
    _, line = first(read_lines(path), (0, ""))
    try:
        stored = json.loads(line)
    except (ValueError, RecursionError):
        stored = None
    match stored:
        case {"format": str(name), "version": int(version)} if name == GAMES_FILE.name:
            GAMES_FILE.require_version(path, version)
            match stored:
                case {"game": str(), "start": str(), "settings": dict()}:
                    return dict(stored)
    raise LazytreeError(f"{path} is not a file of lazytree games: its first line is no header")


class InOrder:
    """Takes records in any order, and gives them by number. It holds only those that came early."""

    def __init__(self) -> None:
        self._due = 1
        self._early: dict[int, GameRecord] = {}

    def __contains__(self, number: int) -> bool:
        return number < self._due or number in self._early

    def add(self, record: GameRecord) -> Iterator[GameRecord]:
        if record.number not in self:
            self._early[record.number] = record
        while self._due in self._early:
            self._due += 1
            yield self._early.pop(self._due - 1)

    def rest(self) -> list[GameRecord]:
        return [self._early[number] for number in sorted(self._early)]


@contextmanager
def _alone_in(path: Path) -> Iterator[BinaryIO]:
    with path.open("ab") as file:
        if sys.platform != "win32":
            from fcntl import LOCK_EX, LOCK_NB, flock

            try:
                flock(file, LOCK_EX | LOCK_NB)
            except BlockingIOError:
                raise LazytreeError(f"another run is writing {path}") from None
        yield file


def _is_cut_short_of(path: Path, line: bytes) -> bool:
    return path.stat().st_size < len(line) and line.startswith(path.read_bytes().strip())


def _append(file: BinaryIO, record: GameRecord) -> None:
    try:
        file.write(json_line(record.fields()))
        file.flush()
    except OSError as error:
        raise LazytreeError(f"cannot write {file.name}: {error.strerror}") from None


def _header_line(start: State, settings: Settings) -> bytes:
    return GAMES_FILE.line(game=game_name(start), start=position_name(start), settings=settings)
