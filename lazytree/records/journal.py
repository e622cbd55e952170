"""lazytree's own file of games, in JSON Lines: a header, and then one game on each line."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, islice
from os import PathLike
from pathlib import Path
from typing import Any, Generic, TypeVar

from attrs import evolve
from more_itertools import consume, first

from lazytree.errors import LazytreeError, StaleError
from lazytree.game import State
from lazytree.records.reading import RejectedGame, read_or_reject
from lazytree.records.record import GameRecord
from lazytree.states.naming import game_name, position_name, require_game
from lazytree.states.outcomes import draw_value
from lazytree.storage.files import (
    require_writable,
    trying_to,
    unless_forced,
    write_atomically,
    write_lock,
)
from lazytree.storage.formats import GAMES_FILE, Stored, json_line, require_same_settings
from lazytree.storage.text import read_lines

T = TypeVar("T")
Entry = GameRecord | RejectedGame
Settings = Mapping[str, object]

CUT_SHORT = "the last line is cut short"


def read_records(path: str | PathLike[str]) -> Iterator[GameRecord]:
    """Read the games lazily, in order of their numbers. An unfinished last line is left out.

    If several files have been joined, the games of each are numbered on from those before it.
    """
    entries = (each for _, each in _entries(Path(path)))
    return _all_or_refused(path, entries, LazytreeError, "is damaged")


def replay_records(path: Path, start: State) -> Iterator[Entry]:
    """Replay each game of a file from `start`, and yield it or what is wrong with it."""
    draw_value(start)  # if the game lacks one, say so once and not for each line
    for line, each in _entries(path):
        if isinstance(each, GameRecord):
            each = read_or_reject(
                lambda game, _: game.verified(start), each, path, each.number, line
            )
        yield each


def verified_records(path: Path, start: State) -> Iterator[GameRecord]:
    """The games of a file that is to be resumed. Any that does not replay raises `StaleError`."""
    entries = replay_records(path, start)
    return _all_or_refused(path, entries, StaleError, "is damaged, or the rules have changed")


def write_records(
    path: Path, start: State, settings: Settings, games: Iterable[GameRecord], sealed: bool = False
) -> None:
    require_games_path(path)
    lines = (json_line(game.sealed() if sealed else game.fields()) for game in games)
    write_atomically(path, chain([_header_line(start, settings)], lines))


@contextmanager
def journal(
    path: Path,
    start: State,
    settings: Settings,
    require_same_players: Callable[[Iterable[GameRecord]], None],
    force: bool = False,
) -> Iterator[Callable[[GameRecord], None]]:
    """Begin the file, or resume one of the same match, and yield a function that appends a game."""
    require_games_path(path)
    with write_lock(path):
        earlier: Iterable[GameRecord] = ()
        with unless_forced(force):
            if path.exists() and not _is_cut_short_of(path, _header_line(start, settings)):
                require_same_settings(path, read_settings(path, start), settings)
                _require_one_run(path)
                require_same_players(verified_records(path, start))
                earlier = verified_records(path, start)
        write_records(path, start, settings, earlier)
        with path.open("ab") as file:

            def append(game: GameRecord) -> None:
                with trying_to("write", path):
                    file.write(json_line(game.fields()))
                    file.flush()

            yield append
        write_records(path, start, settings, read_records(path))  # this sorts the games


def require_games_path(path: Path) -> None:
    """Refuse a path that is not writable, or whose suffix belongs to another format."""
    if path.suffix.lower() in (".pdn", ".pgn", ".ggf"):
        raise LazytreeError(
            f"cannot keep games in {path}: name a .jsonl file, which `lazytree records` converts"
        )
    require_writable(path)


def read_settings(path: Path, start: State) -> dict[str, Any]:
    """The settings that the games were played with. Games from another `start` are refused."""
    stored = header(path)
    require_game(path, stored["game"], start)
    if stored["start"] != position_name(start):
        raise LazytreeError(
            f"{path} has games from the position {stored['start']}, not {position_name(start)}"
        )
    return dict(stored["settings"])


def header(path: Path) -> Stored:
    _, line = first(read_lines(path), (0, ""))
    if stored := _as_a_header(path, line):
        return stored
    raise LazytreeError(f"{path} is not a file of lazytree games: its first line is not a header")


class InOrder(Generic[T]):
    """Takes numbered things in any order and yields them in order, holding only the early ones."""

    def __init__(self) -> None:
        self._due = 1
        self._early: dict[int, T] = {}

    def __contains__(self, number: int) -> bool:
        return number < self._due or number in self._early

    def add(self, number: int, thing: T) -> Iterator[T]:
        self._early[number] = thing
        while self._due in self._early:
            self._due += 1
            yield self._early.pop(self._due - 1)

    def rest(self) -> list[T]:
        return [self._early[number] for number in sorted(self._early)]


def _all_or_refused(
    path: object, entries: Iterable[Entry], error: type[LazytreeError], fault: str
) -> Iterator[GameRecord]:
    for each in entries:
        if isinstance(each, GameRecord):
            yield each
        elif each.reason != CUT_SHORT:
            raise error(
                f"{path}, line {each.line} {fault}: {each.reason}; "
                "without that line, a resumed run plays its game again"
            )


def _entries(path: Path) -> Iterator[tuple[int, Entry]]:
    """Each game and its line number. A second header or a repeated number starts a joined file."""
    order = InOrder[tuple[int, GameRecord]]()
    games = rounds = games_before = rounds_before = 0
    for line, each in _lines(path):
        if isinstance(each, LazytreeError):
            yield line, RejectedGame(path, games + 1, line, str(each))
            continue
        if each is None or each.number in order:
            yield from order.rest()
            order, games_before, rounds_before = InOrder(), games, rounds
        if each is not None:
            number, round = each.number + games_before, each.round and each.round + rounds_before
            games, rounds = max(games, number), max(rounds, round or 0)
            yield from order.add(each.number, (line, evolve(each, number=number, round=round)))
    yield from order.rest()


def _lines(path: Path) -> Iterator[tuple[int, GameRecord | LazytreeError | None]]:
    """Each line's number, with its game, its error, or None if it is a header."""
    top = header(path)
    for number, line in read_lines(path):
        try:
            yield number, GameRecord.parse(line)
        except LazytreeError as error:
            if not (joined := _as_a_header(path, line)):
                yield number, error if line.endswith("\n") else LazytreeError(CUT_SHORT)
            elif (joined["game"], joined["start"]) == (top["game"], top["start"]):
                yield number, None
            else:
                raise LazytreeError(
                    f"{path}, line {number}: the games from here on are of {joined['game']} from "
                    f"{joined['start']}, unlike those above; keep them in a file of their own"
                ) from None


def _require_one_run(path: Path) -> None:
    order = InOrder[None]()
    for line, each in islice(_lines(path), 1, None):
        if each is None or (isinstance(each, GameRecord) and each.number in order):
            raise LazytreeError(f"{path} has another run's games from line {line}: name a new file")
        if isinstance(each, GameRecord):
            consume(order.add(each.number, None))


def _as_a_header(path: Path, line: str) -> Stored | None:
    try:
        stored = json.loads(line)
    except (ValueError, RecursionError):
        return None
    if isinstance(stored, dict) and stored.get("format") == GAMES_FILE.name:
        match migrated := GAMES_FILE.migrated(path, stored):
            case {"game": str(), "start": str(), "settings": dict()}:
                return migrated
    return None


def _is_cut_short_of(path: Path, line: bytes) -> bool:
    return path.stat().st_size < len(line) and line.startswith(path.read_bytes().strip())


def _header_line(start: State, settings: Settings) -> bytes:
    return GAMES_FILE.line(game=game_name(start), start=position_name(start), settings=settings)
