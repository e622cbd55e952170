"""Reading text files that people have typed, with a game or an opening on each line."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import dropwhile
from os import PathLike
from typing import NamedTuple

from attrs import evolve
from more_itertools import take

from lazytree.errors import LazytreeError
from lazytree.game import MAX, MIN, State
from lazytree.records.pgn import TaggedGame, as_comment, fields_of
from lazytree.records.reading import RejectedGame, read_each
from lazytree.records.record import GameRecord, Opening, record_of
from lazytree.records.spreadsheets import read_spreadsheet
from lazytree.states.notation import player_name, plies_in, position_and_moves, read_position
from lazytree.storage.text import read_lines
from lazytree.titles import is_title

MAX_LINES_OF_A_GAME = 500

RULER = re.compile(r"[-=_*~]{5,}")
ORDINAL = re.compile(r"(?<=[^\W\d_]) [0-9]{1,2}\b(?![-:./x]|[\s,;]+[0-9])")  # as in "round 3"
PADDING = ' \t\n,;"'  # a spreadsheet quotes a cell, and pads a row with separators


class _Line(NamedTuple):
    number: int
    text: str
    comment: str


def read_transcripts(
    path: str | PathLike[str],
    start: State,
    position: str | None = None,
    *,
    prefer_lines: bool = False,
) -> Iterator[GameRecord | RejectedGame]:
    """Read a game from each line, or the one finished game that all the lines make together.

    If `start` is not the game's usual start, `position` is its name in the records. A line may
    begin with its own position and a semicolon. A file that can be read in both ways is one game,
    unless `prefer_lines` is true. In a spreadsheet, each row is a game with tags.
    """

    def from_position(own: str | None, moves: str, number: int) -> GameRecord:
        game = record_of(start if own is None else read_position(start, own), moves)
        return evolve(game, number=number, opening=Opening(own or position))

    def read(text: str, number: int = 1) -> GameRecord:
        try:
            return from_position(None, text, number)
        except LazytreeError:
            if not (parts := position_and_moves(start, text)):
                raise
        return from_position(*parts, number)

    def of_a_line(line: _Line, number: int) -> GameRecord:
        game = read(line.text, number)
        comments = {len(game.moves): (as_comment(line.comment),)} if line.comment else {}
        return evolve(game, annotations=comments)

    def of_a_row(row: TaggedGame, number: int) -> GameRecord:
        row.require_whole_tags()
        game = from_position(row.tags.pop("FEN", None), "\n".join(row.lines.values()), number)
        first, second = (row.tags.pop(player_name(start, side), "?") for side in (MAX, MIN))
        return evolve(game, players=(first, second), tags=row.tags, **fields_of(row.tags))

    def lines() -> Iterator[_Line]:
        return (line for line in _lines(path, read) if not RULER.fullmatch(line.text))

    if rows := read_spreadsheet(path, partial(plies_in, start)):
        yield from read_each(path, ((row.line, row) for row in rows), of_a_row)
        return
    with suppress(LazytreeError):
        top = [line for _, line in take(MAX_LINES_OF_A_GAME + 1, read_lines(path))]
        whole = read("".join(top))
        are_games = (_reads(read, line.text) for line in lines())
        is_one = whole.outcome is not None and len(top) <= MAX_LINES_OF_A_GAME
        if is_one and not (prefer_lines and all(are_games)):
            yield whole
            return
    yield from read_each(path, ((line.number, line) for line in lines()), of_a_line)


def entries(path: str | PathLike[str], read: Callable[[str], object]) -> Iterator[tuple[int, str]]:
    """The numbered lines for `read`, without blank lines, `#` comments, or titles at the top."""
    return ((line.number, line.text) for line in _lines(path, read))


def _lines(path: str | PathLike[str], read: Callable[[str], object]) -> Iterator[_Line]:
    parts = ((at, *line.partition("#")) for at, line in read_lines(path))
    lines = (_Line(at, text.strip(PADDING), rest.strip()) for at, text, _, rest in parts)
    return dropwhile(
        lambda line: _is_a_title(line.text, read), (each for each in lines if each.text)
    )


def _is_a_title(text: str, read: Callable[[str], object]) -> bool:
    """Whether the line has words and no moves. One such as `f5d6c3 Tiger` must not be skipped."""
    parts = [text, *re.split(r"[\s,;:]+", ORDINAL.sub(" ", text), maxsplit=50)]
    parts += re.findall(r"\b(?!19|20)([0-9]{2})[0-9]{2}", text)  # moves with a later typo
    return is_title(text) and not any(map(partial(_reads, read), filter(None, parts)))


def _reads(read: Callable[[str], object], text: str) -> bool:
    try:
        return bool(read(text))
    except LazytreeError:
        return False
