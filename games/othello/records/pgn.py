"""PGN for Othello: chess's tags, a result in discs, and numbered pairs of moves with no passes."""

import re
from collections.abc import Iterator
from pathlib import Path

from games.othello.board import Board
from games.othello.notation import read_transcript
from games.othello.records.replaying import (
    UNKNOWN,
    Games,
    diagram_of,
    discs_of,
    parse_any_size,
    replayed,
    squares_of,
    start_of,
)
from lazytree.records import (
    GameRecord,
    TaggedGame,
    is_title,
    numbered,
    read_each,
    read_tagged,
    tags_of,
    write_tagged,
)

MOVE = re.compile("[a-h][1-8]|p[as]|--", re.IGNORECASE)
SQUARE = re.compile(r"\b[a-h][1-8]\b", re.IGNORECASE)
RESULT = re.compile(r"(?<!\S)([0-9]{1,2} ?[-–] ?[0-9]{1,2}|1/2-1/2|\*)\s*$")


def read(path: Path) -> Games:
    return read_each(path, ((each.line, each) for each in _games(path)), _record)


def written(game: GameRecord) -> str:
    start, discs = start_of(game), discs_of(game)
    black, white = game.players
    tags = {"Event": UNKNOWN, "Date": UNKNOWN, "Black": black, "White": white, "Result": "*"}
    tags |= {**game.tags, **tags_of(game)}
    tags |= {"Result": f"{discs[0]}-{discs[1]}"} if discs else {}
    tags |= {"FEN": diagram_of(start)} if start != Board() else {}
    squares, annotations = squares_of(game, game.annotations)
    return write_tagged(tags, numbered([square.upper() for square in squares], annotations))


def _games(path: Path) -> Iterator[TaggedGame]:
    """Above the first tag, each line that is not a title is a game."""
    for game in read_tagged(path):
        if game.has_tags:
            yield game
            continue
        for at, line in game.main_line(remark="#").items():
            if not (is_title(line) or line.lstrip().startswith(";")) or SQUARE.search(line):
                yield TaggedGame(at, lines={at: line})


def _record(game: TaggedGame, number: int) -> GameRecord:
    game.require_whole_tags()
    game = game.with_annotations_split(remark=";", count=lambda text: len(MOVE.findall(text)))
    position, text = game.tags.pop("FEN", None), "\n".join(game.lines.values())
    if closing := RESULT.search(text):
        game.tags.setdefault("Result", closing[1])
    start = parse_any_size(position) if position else Board()
    moves = read_transcript(RESULT.sub("", text))
    return replayed(start, moves, number, game.tags, game.annotations)
