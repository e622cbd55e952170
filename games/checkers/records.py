"""Files of games in PDN, as lazy streams. Tags are optional, so plain lists of moves read too."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from os import PathLike
from pathlib import Path

from attrs import evolve

from games.checkers.board import Board
from games.checkers.notation import RESULTS, is_fen, read_game, split_fen
from lazytree import LazytreeError
from lazytree.records import (
    GameRecord,
    RejectedGame,
    ScoreSheets,
    TaggedGame,
    on_one_line,
    write_each,
)

__all__ = ["read_games", "write_games"]

ENGLISH, UNKNOWN = "21", "?"
SQUARES = re.compile(r"(?<![-–/0-9])[1-9][0-9]?\s*[-–—−xX×]\s*[1-9][0-9]?(?![/0-9])")
SIGNS = r";[^\S\n]*[^\W\d_].*|(?<=[0-9])\*"  # words after a semicolon, or an only move's star
PDN = ScoreSheets(
    read_game=read_game,
    outcomes=RESULTS,
    move=SQUARES,
    remark="#",
    signs=SIGNS,
    split_position=lambda line: split_fen(line) if is_fen(line) else None,
)


def read_games(
    path: str | PathLike[str], start: Board | None = None
) -> Iterator[GameRecord | RejectedGame]:
    """Each game of a file as a `GameRecord`, or as a `RejectedGame` if it does not replay.

    A game with no tags begins at `start`.
    """
    return PDN.read(Path(path), partial(_record, start or Board()))


def write_games(
    path: str | PathLike[str], games: Iterable[GameRecord], start: Board | None = None
) -> None:
    """Write the file atomically. A game that names no position begins at `start`."""
    write_each(Path(path), games, {".pdn": partial(_written, start or Board())})


def _record(start: Board, game: TaggedGame, number: int) -> GameRecord:
    game.require_whole_tags()
    tags = dict(game.tags)
    if (kind := tags.pop("GameType", ENGLISH)).partition(",")[0].strip() != ENGLISH:
        raise LazytreeError(f"its GameType is {on_one_line(kind[:20])}, and English draughts is 21")
    black = "Red" if "Red" in tags and not tags.get("Black") else "Black"
    return PDN.replayed(
        game,
        Board.parse(tags.pop("FEN", "")) if game.tags else start,
        lambda root: None if root == start == Board() else root.fen(),
        number=number,
        players=(tags.pop(black, UNKNOWN), tags.pop("White", UNKNOWN)),
        tags=tags,
    )


def _written(start: Board, game: GameRecord) -> str:
    root, (black, white) = game.opening.root(start), game.players
    assert isinstance(root, Board)
    root = evolve(root, clock=root.clock or 0)  # other programs know no "H-"
    tags = {"Event": UNKNOWN, "Black": black, "White": white, "Result": "*", **game.tags}
    tags |= {"GameType": ENGLISH} | ({} if root == Board() else {"FEN": root.fen()})
    return PDN.written(game, root, tags)
