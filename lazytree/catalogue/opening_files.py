"""A file of openings: one on each line, or games with tags, as in PGN."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from lazytree.arena.openings import read_opening
from lazytree.catalogue.game_files import playable_games
from lazytree.catalogue.games import Game, as_game
from lazytree.errors import LazytreeError
from lazytree.records import GameRecord, has_a_tag
from lazytree.records.record import Opening
from lazytree.records.transcripts import entries
from lazytree.storage.files import read_lines


def read_openings(path: Path | str, game: Game | str) -> list[Opening]:
    """The openings in a file, for the `openings` of a match or a tournament."""
    path, game = Path(path), as_game(game)
    can_be_read_twice = path.is_file()
    has_tags = can_be_read_twice and any(has_a_tag(text) for _, text in read_lines(path))
    read = _by_game if has_tags and game.offer("RECORDS") else _by_line
    if not (listed := list(read(game, path))):
        raise LazytreeError(f"{path} has no opening of {game.name}")
    return listed


def _by_line(game: Game, path: Path) -> Iterator[Opening]:
    read = partial(read_opening, game.position(None))
    for line, written in entries(path, read):
        try:
            if has_a_tag(written):
                raise LazytreeError(f"tags read only from a saved file in a format of {game.name}")
            yield read(written)
        except LazytreeError as error:
            raise LazytreeError(f"{path}, line {line}: {error}") from None


def _by_game(game: Game, path: Path) -> Iterator[Opening]:
    for record in playable_games(path, game):
        if not isinstance(record, GameRecord):
            raise LazytreeError(str(record))
        opening = Opening(record.opening.position, (*record.opening.moves, *record.moves))
        if opening.reached(game.position(None)).outcome() is not None:
            raise LazytreeError(f"{path}: game {record.number} is over, so it is no opening")
        yield opening
