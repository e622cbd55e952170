"""The FILEs of games that a command is given, with a warning for each that does not replay."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from lazytree.catalogue import Game
from lazytree.catalogue.game_files import playable_games
from lazytree.cli.output import warn
from lazytree.errors import LazytreeError
from lazytree.records import GameRecord
from lazytree.wording import plural

MOST_WARNINGS = 10

FILES = (
    "A FILE is from `play`, `match`, `tournament` or `depths`, has a transcript on each line or "
    "in a column of a spreadsheet, or is in one of the game's own formats: WTHOR, PGN, GGF or OBF "
    "for Othello, PDN for checkers, and PGN or EPD for chess."
)


def good_games(game: Game, position: str | None, files: Iterable[Path]) -> Iterator[GameRecord]:
    """The games that replay, with a warning for the others."""
    good = bad = 0
    for each in (each for path in files for each in playable_games(path, game, position)):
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
