"""EPD: on each line a position, and then operations such as `bm Qd1+; id "BK.01";`."""

import re
from collections.abc import Iterator, Mapping
from itertools import chain, dropwhile
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from attrs import evolve
from more_itertools import take

from games.chess.board import Board
from games.chess.moves import Move
from games.chess.notation import is_fen, read_operations, read_transcript, split_fen, split_position
from lazytree.records import (
    GameRecord,
    Opening,
    RejectedGame,
    has_a_tag,
    is_title,
    read_each,
    read_lines,
    record_of,
)

RANKS = re.compile(r"(?:/\w+){3}")  # a date or "Kasparov/Karpov" has fewer
GLUE = re.compile(r"(?<=;)(?=(?:\w{1,8}/){7})")  # a joined file had no last line break
NUMBERED = re.compile(r"[0-9]{1,3}\s?\.[\s.]*(?:[KQRBN]?[a-h1-8x]{,3}[a-h][1-8]\b|O-O)")
FIRST_MOVE = re.compile(r"\W*(?:1\s?\.\s*)?N?(?:[a-h][12])?[a-h][34]\b")


class Problem(NamedTuple):
    """A position with its `best` moves and those to `avoid`. `operations` has them all, as text."""

    board: Board
    best: tuple[Move, ...]
    avoid: tuple[Move, ...]
    operations: Mapping[str, str]

    def is_solved_by(self, move: Move) -> bool:
        return move not in self.avoid and (move in self.best or not self.best)


def read_problems(path: str | PathLike[str]) -> Iterator[Problem | RejectedGame]:
    """Each line of a test suite or of a list of FENs, or what is wrong with it."""
    return read_each(Path(path), _entries(Path(path)), lambda text, number: _problem(text))


def read_games(path: Path) -> Iterator[GameRecord | RejectedGame]:
    return read_each(path, _entries(path), _record)


def is_epd(path: Path) -> bool:
    """Whether a position comes before any tag or first move, with no numbered moves below it."""
    texts = (text for _, text in _entries(path))
    telling = (text for text in texts if _has_a_position(text) or _opens_a_game(text))
    top, following = take(2, chain(telling, ["", ""]))
    return _has_a_position(top) and not NUMBERED.match(following)


def _entries(path: Path) -> Iterator[tuple[int, str]]:
    """The lines after their numbers, less blank ones, `#` comments, and any title."""
    texts = (
        (line, text.strip(" \t\r\n\0\x1a,"))
        for line, whole in read_lines(path)
        for text in GLUE.split(whole)
    )
    filled = (each for each in texts if each[1].strip(";") and not each[1].startswith("#"))
    return dropwhile(lambda each: _is_a_title(each[1]), filled)


def _has_a_position(text: str) -> bool:
    return is_fen(text) and RANKS.search(text) is not None


def _is_a_title(text: str) -> bool:
    return is_title(text) and not _opens_a_game(text)


def _opens_a_game(text: str) -> bool:
    return has_a_tag(text) or bool(FIRST_MOVE.match(text) or NUMBERED.match(text))


def _problem(text: str) -> Problem:
    operations, board = read_operations(split_fen(split_position(text)[0])[1]), Board.parse(text)
    best, avoid = (
        tuple(map(board.unclocked().parse_move, read_transcript(operations.get(opcode, ""))))
        for opcode in ("bm", "am")
    )
    return Problem(board, best, avoid, operations)


def _record(text: str, number: int) -> GameRecord:
    position, moves = split_position(text)
    board, best, _, operations = _problem(position)
    others = (f"{code} {operand};" for code, operand in operations.items() if code != "id")
    tags = {"Event": operations.get("id"), "Operations": " ".join(others)}
    return evolve(
        record_of(board, moves or best[:1]),
        number=number,
        players=("?", "?"),
        opening=Opening(board.fen()),
        tags={name: text for name, text in tags.items() if text},
    )
