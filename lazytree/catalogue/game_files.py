"""The games in a file that a user names: our own records, the game's formats, or transcripts."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from attrs import evolve
from more_itertools import take

from lazytree.catalogue.games import Game, as_game
from lazytree.errors import LazytreeError
from lazytree.game import State
from lazytree.records import GameRecord, RejectedGame, read_transcripts
from lazytree.records.journal import header, read_settings, replay_records
from lazytree.records.reading import read_or_reject
from lazytree.records.record import Opening, record_of
from lazytree.states.naming import position_name
from lazytree.storage.files import read_lines
from lazytree.storage.formats import GAMES_FILE


def read_games(
    path: Path | str, game: Game | str, position: str | None = None
) -> Iterator[GameRecord | RejectedGame]:
    """Each game in a file of any format that the game has, or what is wrong with it.

    Transcripts start from `position`.
    """
    path, game = Path(path), as_game(game)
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
    path: Path, game: Game, position: str | None = None
) -> Iterator[GameRecord | RejectedGame]:
    """Those of `read_games`, but a game that starts on another board is rejected too."""
    check = partial(_on_the_board_of, game.position(None), game.name)
    for each in read_games(path, game, position):
        yield (
            read_or_reject(check, each, path, each.number) if isinstance(each, GameRecord) else each
        )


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
