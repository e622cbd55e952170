"""What stands above the data in a text: a byte-order mark, titles and comments."""

import re
from collections.abc import Callable
from itertools import dropwhile

DATE = re.compile(r"\b[0-9]{4}(?:[-./][0-9]{1,2}){2}\b|\b(?:[0-9]{1,2}[-./]){2}[0-9]{4}\b")
ASIDE = re.compile(
    rf"""\w{{,5}}://\S+ | {DATE.pattern}                        # a link or a date
      | \b[0-9]{{1,2}}:[0-9]{{2}}:[0-9]{{2}}\b                  # a time
      | (?<![0-9])(?:19|20)[0-9]{{2}}(?:[01][0-9]{{3}})?\b  # a year""",
    re.VERBOSE,
)
LABEL = re.compile(
    r"""(?<=[^\W\d_])\.?\ v?[0-9]{1,4}(?:[-./][0-9]{1,4})+\b  # Games 1-100, or Fig. 2.1
      | \([0-9]+\) | \b[A-E][0-9]{2}\b                        # a rating, or an opening's code""",
    re.VERBOSE,
)
WORD = re.compile(r"(?![xobw]+$)(?:[^\W\d_]{3,}|[^\W\d_a-z]{2})", re.IGNORECASE)
DATA = re.compile(
    r"""(?:[a-z][0-9]){2} | \b[a-h][1-8][\s,]+[a-h][1-8]\b            # f5d6, or f5 d6
      | [0-9]{7}                                                      # 4453126
      | [0-9][-x:][0-9]{1,2}[\s,;]+[0-9]{1,2}[-x:][0-9]               # 11-15 23-19
      | [-._]{2}[xobw*0-9]{1,8}[-._]{2} | [xo]{8}                     # the cells of a board
      | (?:/\w{1,8}){4} | (?:[-._*xo]{3,8}[/ ]){2}[-._*xo]{3}         # its rows""",
    re.IGNORECASE | re.VERBOSE,
)
LONGEST_TITLE = 5000


def is_title(line: str) -> bool:
    """Whether a line is a ruler, or mostly words with nothing that looks like moves or a board.

    A reader may skip such a line. Any other is read, or rejected with its number.

    >>> [is_title(each) for each in ("== WOC 2024, round 3 ==", "f5z9 Tiger", "9 9 9 First")]
    [True, False, False]
    """
    if len(line) > LONGEST_TITLE:
        return False
    text = ASIDE.sub(" ", line)
    parts = re.findall(r"[^\W_]+", LABEL.sub(" ", text))
    words = sum(map(str.isalpha, parts))
    is_prose = any(map(WORD.fullmatch, parts)) and 2 * words >= len(parts)
    return (is_prose or not parts) and not DATA.search(text)


def without_titles(text: str, is_data: Callable[[str], object]) -> str:
    """For a game's `parse`: the text less its blank lines, and any titles and comments at its top.

    >>> without_titles("Game 2\\n\\n# a trap\\n4453 Ann\\n12", re.compile("[1-7]{4}").search)
    '4453 Ann\\n12'
    """

    def is_skipped(line: str) -> bool:
        has_words = any(map(str.isalpha, line))  # a ruler may be the empty row of a diagram
        return line.startswith("#") or (has_words and not is_data(line) and is_title(line))

    lines = [" ".join(line.split()) for line in unmarked(text).splitlines() if line.strip()]
    return "\n".join(list(dropwhile(is_skipped, lines)) or lines)


def unmarked(text: str) -> str:
    """Without the byte-order marks that joining files or pasting from one leaves in a text."""
    return text.replace("\ufeff", "")
