"""Text files with a game or an opening on each line, as people type them."""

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
from lazytree.game import State
from lazytree.records.movetext import as_comment
from lazytree.records.reading import RejectedGame, read_each
from lazytree.records.record import GameRecord, Opening, record_of
from lazytree.storage.files import read_lines

MOST_LINES_OF_A_GAME = 500

# Three letters on their own, which no diagram or transcript has.
WORD = re.compile(r"\b(?!pass\b|[xobw]+\b)[^\W\d_]{3,}\b", re.IGNORECASE)
RULER = re.compile(r"[-=_*~]{5,}")
PADDING = ' \t\n,;"'  # a spreadsheet quotes a cell, and pads a row with separators


class Line(NamedTuple):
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
    """A game from each line, or the one finished game that all the lines make together.

    If `start` is not the game's own, `position` is how the records name it. Where the file reads
    in both ways, it is one game unless you `prefer_lines`.
    """

    def read(moves: str, number: int = 1) -> GameRecord:
        return evolve(record_of(start, moves), number=number, opening=Opening(position))

    def commented(line: Line, number: int) -> GameRecord:
        game = read(line.text, number)
        comments = {len(game.moves): (as_comment(line.comment),)} if line.comment else {}
        return evolve(game, annotations=comments)

    def lines() -> Iterator[Line]:
        return (line for line in _lines(path, read) if not RULER.fullmatch(line.text))

    with suppress(LazytreeError):
        whole = read("".join(line for _, line in take(MOST_LINES_OF_A_GAME, read_lines(path))))
        are_games = (_reads(read, line.text) for line in lines())
        if whole.outcome is not None and not (prefer_lines and all(are_games)):
            yield whole
            return
    yield from read_each(path, ((line.number, line) for line in lines()), commented)


def entries(path: str | PathLike[str], read: Callable[[str], object]) -> Iterator[tuple[int, str]]:
    """The lines for `read`, after their numbers: no blank one, `#` comment or title at the top."""
    return ((line.number, line.text) for line in _lines(path, read))


def _lines(path: str | PathLike[str], read: Callable[[str], object]) -> Iterator[Line]:
    parts = ((at, *line.partition("#")) for at, line in read_lines(path))
    lines = (Line(at, text.strip(PADDING), rest.strip()) for at, text, _, rest in parts)
    return dropwhile(
        lambda line: _is_a_title(line.text, read), (each for each in lines if each.text)
    )


def _is_a_title(text: str, read: Callable[[str], object]) -> bool:
    """Whether it has words, and no moves: a line such as `f5d6c3 Tiger` must not vanish."""
    parts = [text, *re.split(r"[\s,;:]+", text, maxsplit=50)]
    return bool(WORD.search(text)) and not any(map(partial(_reads, read), filter(None, parts)))


def _reads(read: Callable[[str], object], text: str) -> bool:
    try:
        return bool(read(text))
    except LazytreeError:
        return False
