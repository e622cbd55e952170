"""Reading text and tables as people save them."""

import csv
import re
from codecs import BOM_UTF16_BE, BOM_UTF16_LE, BOM_UTF32_BE
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from io import BufferedReader, StringIO
from os import PathLike
from pathlib import Path

from more_itertools import consume, only, peekable, takewhile_inclusive

from lazytree.errors import LazytreeError, LimitError
from lazytree.storage.files import require_file_name
from lazytree.titles import unmarked

# --- Reading text as people save it: in any usual encoding, and with any line ends.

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


# --- Tables as spreadsheets save them: quoted cells, and numbers with decimal points or commas.

MOST_LINES_OF_A_CELL = 200
QUOTED_CELL = r'(?<![^\s,;|])"(?:[^"]|"")*+"(?![^\s,;|])'  # with a separator on either side
WELL_QUOTED = re.compile(f'(?:[^"]|{QUOTED_CELL})*+')

GROUPED = re.compile(
    r"[-+−]?[1-9][0-9]{,2}([.,'\u00a0\u202f])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)[.,][0-9]+)?%?"
)
TWO_WAYS = re.compile(r"[-+−]?[1-9][0-9]{,2}([.,])[0-9]{3}%?")
FRACTIONAL = re.compile(r"[-+−]?[0-9]*([.,])[0-9]+%?")


def whole_rows(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """The numbered lines, with those joined that a line break in a quoted cell has parted.

    >>> list(whole_rows([(1, '"High\\n'), (2, 'shot",2\\n'), (3, '5",1\\n')]))
    [(1, '"High\\nshot",2\\n'), (3, '5",1\\n')]
    """
    ahead = peekable(lines)
    for number, text in ahead:
        if text.count('"') % 2:
            following = (line for _, line in ahead[:MOST_LINES_OF_A_CELL])
            rest = list(takewhile_inclusive(lambda line: line.count('"') % 2 == 0, following))
            if WELL_QUOTED.fullmatch(joined := "".join([text, *rest])):
                consume(ahead, len(rest))
                text = joined
        yield number, text


def cells_of(row: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([row.rstrip("\n")], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:  # a cell past its limit of size
        cells = [row]
    return [cell.strip() for cell in cells]


def with_points(cells: Iterable[str], separator: str) -> Callable[[str], str]:
    """The function that writes a number of this table as Python does.

    Only the other `cells` can tell whether 1.200 is a thousand and more. If they do not, it raises.

    >>> with_points(["0,5"], ";")("1.200"), with_points(["0.5"], ";")("1.200")
    ('1200', '1.200')
    """
    marks = {_decimal_mark(cell) for cell in cells if not TWO_WAYS.fullmatch(cell)} - {None}

    def plain(cell: str) -> str:
        if not (grouped := GROUPED.fullmatch(cell)):
            return cell.replace(",", ".")
        whole, sign = cell.replace(grouped[1], "").replace(",", "."), grouped[1]
        if not TWO_WAYS.fullmatch(cell):
            return whole
        # Spreadsheets part their cells by semicolons where the comma is the decimal mark.
        if len(marks) > 1 or not (marks or (sign == "." and separator != ";")):
            fractional = re.sub("(?<=[0-9])(?=%?$)", "0", cell)
            raise LazytreeError(
                f'"{cell}" is not a number with one meaning: write {whole} or {fractional}'
            )
        return cell.replace(",", ".") if only(marks, ".") == sign else whole

    return plain


def _decimal_mark(cell: str) -> str | None:
    if grouped := GROUPED.fullmatch(cell):
        return {".": ",", ",": "."}.get(grouped[1])
    return found[1] if (found := FRACTIONAL.fullmatch(cell)) else None
