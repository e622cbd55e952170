"""PGN. Tags are optional, so plain lists of moves read too."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from os import PathLike
from pathlib import Path

from games.chess.board import Board
from games.chess.notation import RESULTS, UNCLOCKED, UNFINISHED, VERDICT, read_game, split_position
from lazytree import LazytreeError
from lazytree.records import (
    GameRecord,
    RejectedGame,
    ScoreSheets,
    TaggedGame,
    on_one_line,
    write_each,
)

STANDARD = "", "standard", "chess", "normal", "from position"
ROSTER = {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "?"}
MOVE = re.compile(r"\b(?:[KQRBN]?[a-h]?[1-8]?x?[a-h][1-8]|O-O)\b", re.IGNORECASE)
RANKS = re.compile(r"\s*(?:\w{1,8}/){7}")
PGN = ScoreSheets(
    read_game=read_game,
    outcomes=RESULTS,
    move=MOVE,
    remark=";",
    signs=VERDICT.pattern,
    split_position=lambda line: split_position(line) if RANKS.match(line) else None,
)


def read_games(path: Path, start: Board) -> Iterator[GameRecord | RejectedGame]:
    return PGN.read(path, partial(_record, start))


def write_games(
    path: str | PathLike[str], games: Iterable[GameRecord], start: Board | None = None
) -> None:
    """Write the whole file or none of it. A game that names no position begins at `start`."""
    write_each(Path(path), games, {".pgn": partial(_written, start or Board())})


def _record(start: Board, game: TaggedGame, number: int) -> GameRecord:
    def name(root: Board) -> str | None:
        return None if root == start == Board() else root.fen() + ("" if root.past else UNCLOCKED)

    game.require_whole_tags()
    tags = {tag: text for tag, text in game.tags.items() if tag != "SetUp"}
    if (variant := tags.get("Variant", "")).lower() not in STANDARD:
        raise LazytreeError(f"its Variant is {on_one_line(variant[:20])}, and not standard chess")
    root = Board.parse(tags.pop("FEN", "")) if game.tags else start
    players = tags.pop("White", "?"), tags.pop("Black", "?")
    return PGN.replayed(game, root, name, number=number, players=players, tags=tags)


def _written(start: Board, game: GameRecord) -> str:
    root, (white, black) = game.opening.root(start), game.players
    assert isinstance(root, Board)
    tags = ROSTER | {"White": white, "Black": black, "Result": UNFINISHED} | dict(game.tags)
    tags |= {} if root.fen() == Board().fen() else {"SetUp": "1", "FEN": root.fen()}
    return PGN.written(game, root, tags, first=root.thawed().fullmove_number)
