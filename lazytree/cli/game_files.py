"""The games in a file that a user names: our own records, the game's formats, or transcripts."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from attrs import evolve
from more_itertools import take

from lazytree.cli.catalogue import Game
from lazytree.cli.output import warn
from lazytree.errors import LazytreeError
from lazytree.game import State
from lazytree.records import GameRecord, RejectedGame, read_transcripts
from lazytree.records.journal import header, read_settings, replay_records
from lazytree.records.reading import read_or_reject
from lazytree.records.record import Opening, record_of
from lazytree.states.naming import position_name
from lazytree.storage.files import read_lines
from lazytree.storage.formats import GAMES_FILE
from lazytree.wording import plural

MOST_WARNINGS = 10

FILES = (
    "A FILE is from `play`, `match`, `tournament` or `depths`, has a transcript on each line, or "
    "is in one of the game's own formats: WTHOR, PGN, GGF or OBF for Othello, PDN for checkers, "
    "and PGN or EPD for chess."
)


def read_games(game: Game, position: str | None, path: Path) -> Iterator[GameRecord | RejectedGame]:
    """Each game, or what is wrong with it. Transcripts start from `position`."""
    if path.is_fifo() or path.is_char_device():  # telling the format reads its start
        raise LazytreeError(f"{path} can be read only once: save it as a file first")
    if _is_ours(path):
        return _records(game, position, path)
    if formats := game.offer("RECORDS"):
        games: Iterator[GameRecord | RejectedGame] = formats.read_games(
            path, game.position(position)
        )
        return games
    return read_transcripts(path, game.position(position), position)


def playable_games(
    game: Game, position: str | None, path: Path
) -> Iterator[GameRecord | RejectedGame]:
    """Those of `read_games`, but a game that starts on another board is rejected too."""
    check = partial(_on_the_board_of, game.position(None), game.name)
    for each in read_games(game, position, path):
        yield (
            read_or_reject(check, each, path, each.number) if isinstance(each, GameRecord) else each
        )


def good_games(game: Game, position: str | None, files: Iterable[Path]) -> Iterator[GameRecord]:
    """The games that replay, with a warning for the others."""
    good = bad = 0
    for each in (each for path in files for each in playable_games(game, position, path)):
        if isinstance(each, GameRecord):
            good += 1
            yield each
        elif (bad := bad + 1) <= MOST_WARNINGS:
            warn(each)
    if not good or good < bad:  # the lines of another format may read as games by accident
        raise LazytreeError(
            f"{', '.join(map(str, files))}: {good:,} of {plural(good + bad, 'entry', 'entries')} "
            f"read as games of {game.name}; `lazytree records` says what is wrong with the others"
        )
    if bad:
        warn(f"left out {plural(bad, 'game')} of {good + bad:,}")


def transcribed(game: Game, position: str | None, moves: str) -> GameRecord:
    return evolve(record_of(game.position(position), moves), opening=Opening(position))


def _on_the_board_of(start: State, name: str, record: GameRecord, number: int) -> GameRecord:
    try:
        record.opening.root(start)
    except LazytreeError as error:
        raise LazytreeError(f"it does not start from a position of {name}: {error}") from None
    return record


def _is_ours(path: Path) -> bool:
    """A header that is not at the very top counts too, so that the error can say so."""
    top = "".join(line for _, line in take(3, read_lines(path)))
    return re.match(r'\s*\{\s*"', top) is not None or f'"{GAMES_FILE.name}"' in top


def _records(game: Game, position: str | None, path: Path) -> Iterator[GameRecord | RejectedGame]:
    # A program may have begun its games anywhere, and only `position` can say where.
    if header(path)["start"] == position_name(game.position(None)):
        position = None
    read_settings(path, start := game.position(position))
    for each in replay_records(path, start):
        if isinstance(each, GameRecord):
            each = evolve(
                each, opening=Opening(each.opening.position or position, each.opening.moves)
            )
        yield each
