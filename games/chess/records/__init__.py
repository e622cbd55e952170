"""Games in PGN and test suites in EPD, as lazy streams. A file's content tells which it is."""

from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from games.chess.board import Board
from games.chess.records import epd, pgn
from games.chess.records.epd import Problem, read_problems
from games.chess.records.pgn import write_games
from lazytree.records import GameRecord, RejectedGame

__all__ = ["Problem", "read_games", "read_problems", "write_games"]


def read_games(
    path: str | PathLike[str], start: Board | None = None
) -> Iterator[GameRecord | RejectedGame]:
    """Each game of a file as a `GameRecord`, or as a `RejectedGame` if it does not replay.

    A game with no tags begins at `start`. A line of EPD is a game of its best move, if any.
    """
    path = Path(path)
    is_epd = not pgn.PGN.rows(path) and epd.is_epd(path)
    return epd.read_games(path) if is_epd else pgn.read_games(path, start or Board())
