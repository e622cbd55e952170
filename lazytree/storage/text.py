"""Reading text as people save it: in any usual encoding, and under a title."""

import re
from collections.abc import Iterator
from functools import partial
from io import BufferedReader, StringIO
from os import PathLike
from pathlib import Path

from lazytree.errors import LazytreeError, LimitError
from lazytree.storage.files import require_file_name

ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
LONGEST_LINE, MOST_BYTES_AT_ONCE = 10_000_000, 100_000_000

DATE = re.compile(r"\b[0-9]{4}(?:[-./][0-9]{1,2}){2}\b|\b(?:[0-9]{1,2}[-./]){2}[0-9]{4}\b")
ASIDE = re.compile(
    rf"\w{{,5}}://\S+|{DATE.pattern}|(?<![0-9])(?:19|20)[0-9]{{2}}(?:[01][0-9]{{3}})?\b"
)
WORD = re.compile(r"(?![xobw]+$)(?:[^\W\d_]{3,}|[^\W\d_a-z]{2})", re.IGNORECASE)
DATA = re.compile(
    r"""(?:[a-z][0-9]){2} | [0-9]{7} | [0-9][-x:][0-9]{1,2}[\s,;]+[0-9]{1,2}[-x:][0-9]  # moves
      | [-._]{2}[xobw*0-9]{1,8}[-._]{2} | [xo]{8} | (?:/\w{1,8}){4}  # a board""",
    re.IGNORECASE | re.VERBOSE,
)
LONGEST_TITLE = 5000


def decoded(content: bytes) -> str:
    """The text, in the first of the `ENCODINGS` that fits it.

    >>> decoded("Šulskis ½".encode("cp1252")), decoded("♘f3".encode("utf-16"))
    ('Šulskis ½', '♘f3')
    """
    if content.isascii():  # nearly every line, at a hundredth of the cost
        return content.decode()
    from charset_normalizer import from_bytes

    # With no sample to judge by, it cannot take valid UTF-8, such as ♘f3, for Windows-1252.
    fitting = from_bytes(
        content, steps=1, chunk_size=0, cp_isolation=ENCODINGS, preemptive_behaviour=False
    )
    return unmarked(str(fitting.best()))


def unmarked(text: str) -> str:
    """Without the byte-order marks that joining files or pasting from one leaves in a text."""
    return text.replace("\ufeff", "")


def read_lines(path: str | PathLike[str]) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, after its number, and with its line break if it has one.

    The file may be in UTF-8 or Windows-1252, or in UTF-16 or UTF-32 with a byte-order mark.
    """
    require_file_name(path := Path(path))
    try:
        with path.open("rb") as file:
            for number, line in enumerate(_lines(path, file), start=1):
                if len(line) >= LONGEST_LINE:
                    raise LimitError(f"{path}, line {number}: it passes {LONGEST_LINE:,} letters")
                if number == 1 and "\0" in line[:2]:
                    raise LazytreeError(f"{path} has zero bytes: save it as plain text, in UTF-8")
                if line.strip():
                    yield number, line
    except OSError as error:
        raise LazytreeError(f"cannot read {path}: {error.strerror}") from None


def is_title(line: str) -> bool:
    """Whether a line is a ruler, or mostly words with nothing that looks like moves or a board.

    A reader may skip such a line. Any other is read, or rejected with its number.

    >>> [is_title(each) for each in ("== WOC 2024, round 3 ==", "f5z9 Tiger", "9 9 9 First")]
    [True, False, False]
    """
    if len(line) > LONGEST_TITLE:
        return False
    text = ASIDE.sub(" ", line)
    parts = re.findall(r"[^\W_]+", text)
    words = sum(map(str.isalpha, parts))
    is_prose = any(map(WORD.fullmatch, parts)) and 2 * words >= len(parts)
    return (is_prose or not parts) and not DATA.search(text)


def _lines(path: Path, file: BufferedReader) -> Iterator[str]:
    """Each is decoded by itself, so a file is read lazily, and may be joined from several."""
    is_wide = b"\0" in file.peek()  # UTF-16 and UTF-32 cannot be cut at a byte
    for content in iter(partial(file.read if is_wide else file.readline, MOST_BYTES_AT_ONCE), b""):
        if len(content) == MOST_BYTES_AT_ONCE:
            raise LimitError(
                f"{path} passes {MOST_BYTES_AT_ONCE:,} bytes, in one line or in UTF-16 or UTF-32"
            )
        yield from StringIO(decoded(content), newline=None)
