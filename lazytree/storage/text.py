"""Reading text as people save it: in any usual encoding, and with any line ends."""

from codecs import BOM_UTF16_BE, BOM_UTF16_LE, BOM_UTF32_BE
from collections.abc import Iterator
from functools import partial
from io import BufferedReader, StringIO
from os import PathLike
from pathlib import Path

from lazytree.errors import LazytreeError, LimitError
from lazytree.storage.files import require_file_name
from lazytree.titles import unmarked

ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
WIDE = BOM_UTF16_LE, BOM_UTF16_BE, BOM_UTF32_BE  # such a file cannot be cut into lines at a byte
LONGEST_LINE, MOST_BYTES_AT_ONCE = 10_000_000, 100_000_000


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
                if number == 1 and "\0" in line[:4]:
                    raise LazytreeError(f"{path} has zero bytes: save it as plain text, in UTF-8")
                if line.strip():
                    yield number, line
    except OSError as error:
        raise LazytreeError(f"cannot read {path}: {error.strerror}") from None


def _lines(path: Path, file: BufferedReader) -> Iterator[str]:
    """Each is decoded by itself, so a file is read lazily, and may be joined from several."""
    is_wide = file.peek().startswith(WIDE)
    for content in iter(partial(file.read if is_wide else file.readline, MOST_BYTES_AT_ONCE), b""):
        if len(content) == MOST_BYTES_AT_ONCE:
            raise LimitError(
                f"{path} passes {MOST_BYTES_AT_ONCE:,} bytes, in one line or in UTF-16 or UTF-32"
            )
        yield from StringIO(decoded(content), newline=None)
