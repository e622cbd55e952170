"""Othello's files of games, as lazy streams: WTHOR, PGN, GGF, OBF and plain transcripts."""

from collections.abc import Callable, Iterable
from functools import partial
from os import PathLike
from pathlib import Path

from attrs import evolve
from more_itertools import take

from games.othello.board import Board
from games.othello.notation import split_position
from games.othello.records import ggf, obf, pgn, wthor
from games.othello.records.obf import Problem, read_problems
from games.othello.records.replaying import Games, diagram_of, position_of, squares_of, start_of
from lazytree import LazytreeError
from lazytree.records import (
    GameRecord,
    Opening,
    RejectedGame,
    has_a_tag,
    read_lines,
    read_spreadsheet,
    read_transcripts,
    write_each,
)

__all__ = ["Problem", "read_games", "read_problems", "write_games"]

LINES_TO_SNIFF = 20
NO_MOVES = "-"  # a blank line would be skipped


def read_games(path: str | PathLike[str], start: Board | None = None) -> Games:
    """Each game of a file as a `GameRecord`, or as a `RejectedGame` if it does not replay.

    The content tells the format. Plain transcripts begin at `start`.
    """
    path, start = Path(path), start or Board()
    if not (read := _reader_for(path)):
        return read_transcripts(path, start, position_of(start), prefer_lines=True)
    return read(path) if start == Board() else map(_with_its_start, read(path))


def write_games(
    path: str | PathLike[str], games: Iterable[GameRecord], start: Board | None = None
) -> None:
    """Write the file atomically, in the format that its name ends in.

    A game that names no position of its own begins at `start`.
    """
    start = start or Board()
    writers: dict[str, Callable[[GameRecord], str]] = {
        ".pgn": pgn.written,
        ".ggf": ggf.written,
        ".txt": partial(_transcript, type(start)()),
    }
    write_each(Path(path), (_with_a_diagram(game, start) for game in games), writers)


def _reader_for(path: Path) -> Callable[[Path], Games] | None:
    if wthor.recognises(path):
        return wthor.read
    top = [line for _, line in take(LINES_TO_SNIFF, read_lines(path))]
    if read_spreadsheet(path, lambda cell: len(pgn.SQUARE.findall(cell))):
        return None
    signs: dict[Callable[[Path], Games], Callable[[str], object]] = {
        pgn.read: has_a_tag,
        ggf.read: ggf.SIGN.search,
        obf.read: lambda line: obf.SIGN.search(line) and not all(split_position(line)),
    }
    return next((read for line in top for read, is_sign in signs.items() if is_sign(line)), None)


def _with_its_start(game: GameRecord | RejectedGame) -> GameRecord | RejectedGame:
    """Name the standard start, or else the game would be taken to begin at the caller's."""
    if isinstance(game, RejectedGame) or game.opening.position:
        return game
    return evolve(game, opening=Opening(diagram_of(Board())))


def _with_a_diagram(game: GameRecord, start: Board) -> GameRecord:
    """The game with its start as a diagram, which tells the size of the board."""
    try:
        root = game.opening.root(start)
    except LazytreeError:  # a GGF file may mix the sizes
        return game
    return evolve(game, opening=game.opening._replace(position=position_of(root)))


def _transcript(start: Board, game: GameRecord) -> str:
    if start_of(game) != start:
        raise LazytreeError(
            f"game {game.number} starts from a position of its own, which a transcript cannot "
            "hold: write .pgn or .ggf"
        )
    squares, _ = squares_of(game, {})
    return "".join(squares) or NO_MOVES
