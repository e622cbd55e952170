"""PGN for Othello: chess's tags, a result in discs, and numbered pairs of moves with no passes."""

import re
from collections.abc import Iterator
from pathlib import Path

from attrs import Factory, define
from more_itertools import chunked, first

from games.othello.board import Board
from games.othello.notation import read_transcript
from games.othello.records.replaying import (
    UNKNOWN,
    Games,
    diagram_of,
    discs_of,
    on_one_line,
    parse_any_size,
    replayed,
    squares_of,
    start_of,
)
from lazytree import LazytreeError
from lazytree.arena import GameRecord
from lazytree.formats import read_lines, read_or_reject

SIGN = re.compile(r'^\s*\[\s*\w+\s+["“]')
TAG = re.compile(r'\[\s*(\w+)\s+["“](.*?)["”]\s*\](?=\s*(?:\[\s*\w+\s+["“]|[^"]*$))')
BROKEN_TAG = re.compile(r"\s*\[\s*\w[^{}]*")
USUAL_TAGS = {name.lower(): name for name in ["Event", "Date", "Black", "White", "Result", "FEN"]}
COMMENT = re.compile(r"\{[^}]*\}|;.*|^%.*|\$[0-9]+|[!?]+", re.MULTILINE)
VARIATION = re.compile(r"\([^()]*\)")
RESULT = re.compile(r"(?<!\S)([0-9]{1,2} ?[-–] ?[0-9]{1,2}|1/2-1/2|\*)\s*$")
MOST_VARIATIONS_DEEP = 50


@define
class Written:
    """One game's text, and the line on which it starts."""

    line: int
    tags: dict[str, str] = Factory(dict)
    moves: list[str] = Factory(list)


def read(path: Path) -> Games:
    for number, game in enumerate(_split(path), start=1):
        yield read_or_reject(_record, game, path, number, game.line)


def written(game: GameRecord) -> str:
    start, discs = start_of(game), discs_of(game)
    black, white = game.players
    tags = {"Event": UNKNOWN, "Date": UNKNOWN, "Black": black, "White": white, "Result": "*"}
    tags |= game.tags
    tags |= {"Result": f"{discs[0]}-{discs[1]}"} if discs else {}
    tags |= {"FEN": diagram_of(start)} if start != Board() else {}
    heading = (f'[{name} "{_escaped(text)}"]' for name, text in tags.items())
    pairs = enumerate(chunked(squares_of(game), 2), start=1)
    return "\n".join([*heading, *(f"{n}. {' '.join(pair).upper()}" for n, pair in pairs), ""])


def _split(path: Path) -> Iterator[Written]:
    """A game starts at the first tag after some moves, or at a tag that the last game has had.

    A broken tag counts too, with all its text for a name, so that it spoils no other game.
    """
    game = None
    for line, text in read_lines(path):
        tags, rest = (TAG.findall(text), TAG.sub("", text)) if SIGN.match(text) else ([], text)
        if (game or SIGN.match(text)) and BROKEN_TAG.fullmatch(rest):
            tags, rest = [*tags, (rest.strip(), "")], ""
        for name, value in tags:
            name = USUAL_TAGS.get(name.lower(), name)
            if game is None or game.moves or name in game.tags:
                yield from [game] if game else []
                game = Written(line)
            game.tags[name] = re.sub(r'\\(["\\])', r"\1", value)
        if game and rest.strip():
            game.moves.append(rest)
    yield from [game] if game else []


def _record(game: Written, number: int) -> GameRecord:
    if broken := first((name for name in game.tags if name.startswith("[")), None):
        raise LazytreeError(f'the tag {on_one_line(broken[:40])} is not of the form [Name "text"]')
    position, text = game.tags.pop("FEN", None), COMMENT.sub(" ", "".join(game.moves))
    for _ in range(MOST_VARIATIONS_DEEP if "(" in text else 0):
        text = VARIATION.sub(" ", text)
    start = parse_any_size(position) if position else Board()
    return replayed(start, read_transcript(RESULT.sub("", text)), number, game.tags)


def _escaped(text: str) -> str:
    return re.sub(r'(["\\])', r"\\\1", on_one_line(text))
