"""Recognising the titles, comments and byte-order marks that may stand above the data in a text."""

import re
from collections.abc import Callable
from itertools import dropwhile

LONGEST_TITLE = 5000


def _any_of(*patterns: str, flags: int = 0) -> re.Pattern[str]:
    return re.compile("|".join(patterns), flags)


LETTER = r"[^\W\d_]"
DATE = _any_of(
    r"\b[0-9]{4}(?:[-./][0-9]{1,2}){2}\b",  # 2024-05-01
    r"\b(?:[0-9]{1,2}[-./]){2}[0-9]{4}\b",  # 1.5.2024
)
LINK_OR_TIME = _any_of(
    r"\w{,5}://\S+",  # https://example.org
    DATE.pattern,
    r"\b[0-9]{1,2}:[0-9]{2}:[0-9]{2}\b",  # 13:24:03
    r"(?<![0-9])(?:19|20)[0-9]{2}(?:[01][0-9]{3})?\b",  # 2024 or 20240501
)
NUMBERED_LABEL = _any_of(
    rf"(?<={LETTER})\.? v?[0-9]{{1,4}}(?:[-./][0-9]{{1,4}})+\b",  # Games 1-100, or Fig. 2.1
    r"\([0-9]+\)",  # a rating
    r"\b[A-E][0-9]{2}\b",  # the code of a chess opening
)
MOVES_OR_BOARD = _any_of(
    r"(?:[a-z][0-9]){2}",  # f5d6
    r"\b[a-h][1-8][\s,]+[a-h][1-8]\b",  # f5 d6
    r"[0-9]{7}",  # 4453126
    r"[0-9][-x:][0-9]{1,2}[\s,;]+[0-9]{1,2}[-x:][0-9]",  # 11-15 23-19
    r"[-._]{2}[xobw*0-9]{1,8}[-._]{2}",  # --OX--
    r"[xo]{8}",  # OXXXXXXO
    r"(?:/\w{1,8}){4}",  # the ranks of a FEN
    r"(?:[-._*xo]{3,8}[/ ]){2}[-._*xo]{3}",  # X../.O./...
    flags=re.IGNORECASE,
)
# A word has three letters, or two in another script, and is not a row of pieces such as XOX.
WORD = re.compile(rf"(?![xobw]+$)(?:{LETTER}{{3,}}|[^\W\d_a-z]{{2}})", re.IGNORECASE)


def is_title(line: str) -> bool:
    """Whether a line is a ruler, or is mostly words with nothing like moves or a board in it.

    A reader may skip such a line. It must read any other, or reject it with its line number.

    >>> [is_title(each) for each in ("== WOC 2024, round 3 ==", "f5z9 Tiger", "9 9 9 First")]
    [True, False, False]
    """
    if len(line) > LONGEST_TITLE:
        return False
    text = LINK_OR_TIME.sub(" ", line)
    tokens = re.findall(r"[^\W_]+", NUMBERED_LABEL.sub(" ", text))
    is_mostly_letters = 2 * sum(map(str.isalpha, tokens)) >= len(tokens)
    is_prose = is_mostly_letters and any(map(WORD.fullmatch, tokens))
    return (is_prose or not tokens) and not MOVES_OR_BOARD.search(text)


def without_titles(text: str, is_data: Callable[[str], object]) -> str:
    """The text without blank lines, or titles and comments at its top. It is for `parse`.

    >>> without_titles("Game 2\\n\\n# a trap\\n4453 Ann\\n12", re.compile("[1-7]{4}").search)
    '4453 Ann\\n12'
    """

    def is_skipped(line: str) -> bool:
        has_words = any(map(str.isalpha, line))  # a ruler may be the empty row of a diagram
        return line.startswith("#") or (has_words and not is_data(line) and is_title(line))

    lines = [" ".join(line.split()) for line in without_boms(text).splitlines() if line.strip()]
    return "\n".join(list(dropwhile(is_skipped, lines)) or lines)


def without_boms(text: str) -> str:
    """Remove the byte-order marks that joining files, or pasting from one, leaves in a text."""
    return text.replace("\ufeff", "")
