"""The games in a file that a user names: our own records, or a transcript on each line."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import count
from pathlib import Path

from attrs import evolve
from more_itertools import first, take

from lazytree.arena import GameRecord, read_records
from lazytree.arena.journal import header, read_settings
from lazytree.arena.openings import Opening
from lazytree.arena.records import record_of
from lazytree.arena.transcripts import read_each_line
from lazytree.cli.loading import Game
from lazytree.errors import LazytreeError
from lazytree.files import read_lines
from lazytree.naming import position_name

MOST_LINES_OF_A_GAME = 500


def read_games(
    game: Game, position: str | None, path: Path
) -> Iterator[GameRecord | LazytreeError]:
    """Each game, or what is wrong with it. Transcripts start from `position`."""
    _, top = first(read_lines(path), (0, ""))
    if top.lstrip().startswith("{"):
        return _records(game, position, path)
    with suppress(LazytreeError):
        whole = "".join(line for _, line in take(MOST_LINES_OF_A_GAME, read_lines(path)))
        if (wrapped := transcribed(game, position, whole)).outcome is not None:
            return iter([wrapped])
    games = read_each_line(path, lambda line: transcribed(game, position, line))
    return (
        evolve(each, number=number) if isinstance(each, GameRecord) else each
        for number, each in zip(count(1), games)
    )


def transcribed(game: Game, position: str | None, moves: str) -> GameRecord:
    return evolve(record_of(game.position(position), moves), opening=Opening(position))


def _records(game: Game, position: str | None, path: Path) -> Iterator[GameRecord]:
    # A program may have begun its games anywhere, and only `position` can say where.
    if header(path)["start"] == position_name(game.position(None)):
        position = None
    read_settings(path, game.position(position))
    for record in read_records(path):
        opening = Opening(record.opening.position or position, record.opening.moves)
        yield evolve(record, opening=opening)
