"""Reading text files in any usual encoding, and the cells of tables that spreadsheets save."""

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
from lazytree.storage.files import trying_to
from lazytree.titles import without_boms

ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252", "latin_1"]
WIDE = BOM_UTF16_LE, BOM_UTF16_BE, BOM_UTF32_BE  # such a file cannot be cut into lines at a byte
LONGEST_LINE, MAX_BYTES_AT_ONCE = 10_000_000, 100_000_000


def decoded(content: bytes) -> str:
    """The text, in the first of the `ENCODINGS` that fits it.

    >>> decoded("Šulskis ½".encode("cp1252")), decoded("♘f3".encode("utf-16"))
    ('Šulskis ½', '♘f3')
    """
    if content.isascii():  # this is the usual case, and far quicker
        return content.decode()
    from charset_normalizer import from_bytes

    # An empty sample turns off its guessing, which would read UTF-8 such as ♘f3 as Windows-1252.
    fitting = from_bytes(
        content, steps=1, chunk_size=0, cp_isolation=ENCODINGS, preemptive_behaviour=False
    )
    return without_boms(str(fitting.best()))


def read_lines(path: str | PathLike[str]) -> Iterator[tuple[int, str]]:
    """Yield the number and the text of each line that is not blank, with any line break.

    The file may be in UTF-8 or Windows-1252, or in UTF-16 or UTF-32 with a byte-order mark.
    """
    with trying_to("read", path := Path(path)), path.open("rb") as file:
        for number, line in enumerate(_lines(path, file), start=1):
            if len(line) >= LONGEST_LINE:
                raise LimitError(f"{path}, line {number}: it passes {LONGEST_LINE:,} letters")
            if number == 1 and "\0" in line[:4]:
                raise LazytreeError(f"{path} has zero bytes: save it as plain text, in UTF-8")
            if line.strip():
                yield number, line


def _lines(path: Path, file: BufferedReader) -> Iterator[str]:
    """Decode each line by itself, so that reading is lazy and joined files may differ."""
    is_wide = file.peek().startswith(WIDE)
    for content in iter(partial(file.read if is_wide else file.readline, MAX_BYTES_AT_ONCE), b""):
        if len(content) == MAX_BYTES_AT_ONCE:
            raise LimitError(
                f"{path} passes {MAX_BYTES_AT_ONCE:,} bytes, in one line or in UTF-16 or UTF-32"
            )
        yield from StringIO(decoded(content), newline=None)


# Tables

MAX_LINES_OF_A_CELL = 200
QUOTED_CELL = r'(?<![^\s,;|])"(?:[^"]|"")*+"(?![^\s,;|])'  # with a separator on either side
WELL_QUOTED = re.compile(f'(?:[^"]|{QUOTED_CELL})*+')

# Such as 1,234,567.8; such as 1,234, which may be grouped or a fraction; and such as 1,5.
GROUPED = re.compile(
    r"[-+−]?[1-9][0-9]{,2}([.,'\u00a0\u202f])[0-9]{3}(?:\1[0-9]{3})*(?:(?!\1)[.,][0-9]+)?%?"
)
AMBIGUOUS = re.compile(r"[-+−]?[1-9][0-9]{,2}([.,])[0-9]{3}%?")
FRACTIONAL = re.compile(r"[-+−]?[0-9]*([.,])[0-9]+%?")


def join_quoted_lines(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Join the numbered lines that are one row, because a quoted cell has a line break in it.

    >>> list(join_quoted_lines([(1, '"High\\n'), (2, 'shot",2\\n'), (3, '5",1\\n')]))
    [(1, '"High\\nshot",2\\n'), (3, '5",1\\n')]
    """
    ahead = peekable(lines)
    for number, text in ahead:
        if text.count('"') % 2:
            following = (line for _, line in ahead[:MAX_LINES_OF_A_CELL])
            rest = list(takewhile_inclusive(lambda line: line.count('"') % 2 == 0, following))
            if WELL_QUOTED.fullmatch(joined := "".join([text, *rest])):
                consume(ahead, len(rest))
                text = joined
        yield number, text


def cells_of(row: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([row.rstrip("\n")], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:  # a cell is larger than the csv module allows
        cells = [row]
    return [cell.strip() for cell in cells]


def number_normaliser(cells: Iterable[str], separator: str) -> Callable[[str], str]:
    """A function that rewrites a number of this table with a decimal point and no grouping.

    Only the other `cells` can tell whether 1.200 means 1200. If they do not, the function raises.

    >>> number_normaliser(["0,5"], ";")("1.200"), number_normaliser(["0.5"], ";")("1.200")
    ('1200', '1.200')
    """
    marks = {_decimal_mark(cell) for cell in cells if not AMBIGUOUS.fullmatch(cell)} - {None}

    def plain(cell: str) -> str:
        if not (grouped := GROUPED.fullmatch(cell)):
            return cell.replace(",", ".")
        whole, sign = cell.replace(grouped[1], "").replace(",", "."), grouped[1]
        if not AMBIGUOUS.fullmatch(cell):
            return whole
        # Spreadsheets separate their cells with semicolons where the comma is the decimal mark.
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
