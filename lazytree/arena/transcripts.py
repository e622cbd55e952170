"""Text files with a game or an opening on each line, as people type them."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from lazytree.errors import LazytreeError
from lazytree.files import read_lines

T = TypeVar("T")

# Three letters on their own, which no diagram or transcript has.
WORD = re.compile(r"\b(?!pass\b|[xobw]+\b)[^\W\d_]{3,}\b", re.IGNORECASE)


def read_each_line(path: Path, read: Callable[[str], T]) -> Iterator[T | LazytreeError]:
    """What `read` makes of each line, or the error that names the line.

    Blank lines and `#` comments are left out, as are titles above the first line that reads.
    """
    is_at_the_top = True
    for number, line in read_lines(path):
        # A spreadsheet quotes a cell, and pads a row with separators.
        if not (text := line.partition("#")[0].strip(' \t\n,;"')):
            continue
        try:
            yield read(text)
        except LazytreeError as error:
            if is_at_the_top and _is_a_title(text, read):
                continue
            yield LazytreeError(f"{path}, line {number}: {error}")
        is_at_the_top = False


def _is_a_title(text: str, read: Callable[[str], object]) -> bool:
    """Whether it has words, and no moves: a line such as `f5d6c3 Tiger` must not vanish."""
    for word in re.split(r"[\s,;:]+", text, maxsplit=50):
        with suppress(LazytreeError):
            if word and read(word):
                return False
    return bool(WORD.search(text))
