"""Reading games or openings from our own records, a game's own formats, or transcripts."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from attrs import evolve
from more_itertools import take

from lazytree.arena.playing import read_opening
from lazytree.catalogue.games import Game, as_game
from lazytree.errors import LazytreeError
from lazytree.game import State
from lazytree.records import GameRecord, RejectedGame, has_a_tag, read_spreadsheet, read_transcripts
from lazytree.records.journal import header, read_settings, replay_records
from lazytree.records.reading import read_or_reject
from lazytree.records.record import Opening
from lazytree.records.transcripts import entries
from lazytree.states.naming import position_name
from lazytree.states.notation import plies_in
from lazytree.storage.formats import GAMES_FILE
from lazytree.storage.text import read_lines


def read_games(
    path: Path | str, game: Game | str, position: str | None = None
) -> Iterator[GameRecord | RejectedGame]:
    """Each game in a file of any format that the game has, or what is wrong with it.

    Transcripts start from `position`.
    """
    path, game = Path(path), as_game(game)
    if path.is_fifo() or path.is_char_device():  # finding the format would consume its start
        raise LazytreeError(f"{path} can be read only once: save it as a file first")
    if _is_ours(path):
        return _own_records(game, position, path)
    if formats := game.offer("RECORDS"):
        games: Iterator[GameRecord | RejectedGame] = formats.read_games(
            path, game.position(position)
        )
        return games
    return read_transcripts(path, game.position(position), position)


def playable_games(
    path: Path, game: Game, position: str | None = None
) -> Iterator[GameRecord | RejectedGame]:
    """Read games as `read_games` does, but also reject any that starts on another board."""
    check = partial(_require_board, game.position(), game.name)
    for each in read_games(path, game, position):
        yield (
            read_or_reject(check, each, path, each.number) if isinstance(each, GameRecord) else each
        )


def read_openings(path: Path | str, game: Game | str) -> list[Opening]:
    """The openings in a file, for the `openings` of a match or a tournament."""
    path, game = Path(path), as_game(game)
    can_be_read_twice = path.is_file()
    has_tags = can_be_read_twice and any(has_a_tag(text) for _, text in read_lines(path))
    has_rows = can_be_read_twice and read_spreadsheet(path, partial(plies_in, game.position()))
    holds_games = has_rows or (has_tags and game.offer("RECORDS"))
    read = _openings_in_games if holds_games else _openings_in_lines
    if not (listed := list(read(game, path))):
        raise LazytreeError(f"{path} has no opening of {game.name}")
    return listed


def _require_board(start: State, name: str, record: GameRecord, number: int) -> GameRecord:
    try:
        record.opening.root(start)
    except LazytreeError as error:
        raise LazytreeError(f"it does not start from a position of {name}: {error}") from None
    return record


def _is_ours(path: Path) -> bool:
    """A header a little below the top counts too, so that the error can say it is misplaced."""
    with suppress(LazytreeError):  # a game's own format need not be text
        top = "".join(line for _, line in take(3, read_lines(path)))
        return re.match(r'\s*\{\s*"', top) is not None or f'"{GAMES_FILE.name}"' in top
    return False


def _own_records(
    game: Game, position: str | None, path: Path
) -> Iterator[GameRecord | RejectedGame]:
    # A Python program may have begun its games at any state, which only `position` can give.
    if header(path)["start"] == position_name(game.position()):
        position = None
    read_settings(path, start := game.position(position))
    for each in replay_records(path, start):
        if isinstance(each, GameRecord):
            each = evolve(
                each, opening=Opening(each.opening.position or position, each.opening.moves)
            )
        yield each


def _openings_in_lines(game: Game, path: Path) -> Iterator[Opening]:
    read = partial(read_opening, game.position())
    for line, written in entries(path, read):
        try:
            if has_a_tag(written):
                raise LazytreeError(f"tags read only from a saved file in a format of {game.name}")
            yield read(written)
        except LazytreeError as error:
            raise LazytreeError(f"{path}, line {line}: {error}") from None


def _openings_in_games(game: Game, path: Path) -> Iterator[Opening]:
    for record in playable_games(path, game):
        if not isinstance(record, GameRecord):
            raise LazytreeError(str(record))
        opening = record.opening.followed_by(record.moves)
        if opening.reached(game.position()).outcome() is not None:
            raise LazytreeError(f"{path}: game {record.number} is over, so it cannot be an opening")
        yield opening
