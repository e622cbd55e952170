"""Tables as spreadsheets save them: quoted cells, and numbers with decimal points or commas."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator

from more_itertools import consume, only, peekable, takewhile_inclusive

from lazytree.errors import LazytreeError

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
