"""Text files with a game or an opening on each line, as people type them."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import dropwhile
from os import PathLike

from attrs import evolve
from more_itertools import take

from lazytree.errors import LazytreeError
from lazytree.game import State
from lazytree.records.reading import RejectedGame, read_each
from lazytree.records.record import GameRecord, Opening, record_of
from lazytree.storage.files import read_lines

MOST_LINES_OF_A_GAME = 500

# Three letters on their own, which no diagram or transcript has.
WORD = re.compile(r"\b(?!pass\b|[xobw]+\b)[^\W\d_]{3,}\b", re.IGNORECASE)
RULER = re.compile(r"[-=_*~]{5,}")


def read_transcripts(
    path: str | PathLike[str], start: State, position: str | None = None
) -> Iterator[GameRecord | RejectedGame]:
    """A game from each line, or the one finished game that all the lines make together.

    If `start` is not the game's own, `position` is how the records name it.
    """

    def read(moves: str, number: int = 1) -> GameRecord:
        return evolve(record_of(start, moves), number=number, opening=Opening(position))

    with suppress(LazytreeError):
        whole = read("".join(line for _, line in take(MOST_LINES_OF_A_GAME, read_lines(path))))
        if whole.outcome is not None:
            yield whole
            return
    games = (each for each in entries(path, read) if not RULER.fullmatch(each[1]))
    yield from read_each(path, games, read)


def entries(path: str | PathLike[str], read: Callable[[str], object]) -> Iterator[tuple[int, str]]:
    """The lines for `read`, after their numbers: no blank one, `#` comment or title at the top."""
    # A spreadsheet quotes a cell, and pads a row with separators.
    texts = ((at, line.partition("#")[0].strip(' \t\n,;"')) for at, line in read_lines(path))
    filled = (each for each in texts if each[1])
    return dropwhile(lambda each: _is_a_title(each[1], read), filled)


def _is_a_title(text: str, read: Callable[[str], object]) -> bool:
    """Whether it has words, and no moves: a line such as `f5d6c3 Tiger` must not vanish."""
    parts = [text, *re.split(r"[\s,;:]+", text, maxsplit=50)]
    return bool(WORD.search(text)) and not any(map(partial(_reads, read), filter(None, parts)))


def _reads(read: Callable[[str], object], text: str) -> bool:
    try:
        return bool(read(text))
    except LazytreeError:
        return False
