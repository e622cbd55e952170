"""Reading a matrix as people save or type it: CSV, aligned columns, or lists in brackets."""

import csv
import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from more_itertools import before_and_after, rstrip

from lazytree.errors import LazytreeError, LimitError
from lazytree.files import read_lines
from lazytree.hidden.matrices import MOST_CELLS, Matrix
from lazytree.typed import read_number
from lazytree.wording import one_line, plural

SEPARATORS = "|;,\t"
MOST_LETTERS = 30 * MOST_CELLS
NO_CONTENT = re.compile(r"#.*|[-|:;,=+\s]*")


class Row(NamedTuple):
    place: str
    cells: list[str]


def read_matrix(path: str | PathLike[str]) -> Matrix:
    """The matrix in a file. It may have a title, a line of column names, and row names."""
    try:
        return parse_matrix(read_lines(Path(path)))
    except LazytreeError as error:
        raise type(error)(str(error) if str(path) in str(error) else f"{path}: {error}") from None


def parse_matrix(lines: Iterable[tuple[int, str]]) -> Matrix:
    """The matrix in some numbered lines.

    >>> parse_matrix(enumerate(["; call; fold", "bluff; -1/6; 1/6", "check; 1/6; 0"], 1)).rows
    ('bluff', 'check')
    """
    heading, body = map(list, before_and_after(_is_a_heading, _rows(lines)))
    if body[1:] and _is_a_title(body[0], body[1]):
        heading, body = map(list, before_and_after(_is_a_heading, body[1:]))
    if not body:
        raise LazytreeError("there are no payoffs: write a line of numbers for each row")
    above, width = heading[-1].cells if heading else [], len(body[0].cells)
    has_names = above[:1] == [""] or all(_payoff(row.cells[0]) is None for row in body)
    width -= has_names
    payoffs = [_payoffs(row, has_names, width, body[0].place) for row in body]
    rows = [row.cells[0] for row in body] if has_names else range(1, len(body) + 1)
    columns = above[-width:] if len(above) in (width, width + has_names) else range(1, width + 1)
    return Matrix(payoffs, rows=rows, columns=columns)


def _rows(lines: Iterable[tuple[int, str]]) -> list[Row]:
    texts = list(_texts(lines))
    if texts and texts[0][1].lstrip().startswith("["):
        lists = re.split(r"\][\s,]*\[", " ".join(text for _, text in texts).strip("[], \t"))
        texts = [(f"row {number}", text) for number, text in enumerate(lists, start=1)]
    separator = next((each for each in SEPARATORS if texts and each in texts[-1][1]), " ")
    return [Row(place, _cells(text, separator)) for place, text in texts]


def _texts(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[str, str]]:
    letters = 0
    for number, line in lines:
        if (letters := letters + len(line)) > MOST_LETTERS:
            raise LimitError(f"line {number}: a matrix may have {MOST_LETTERS:,} letters at most")
        if not NO_CONTENT.fullmatch(line.strip()):
            yield f"line {number}", line.rstrip().lstrip(" \ufeff").removeprefix("|")


def _cells(text: str, separator: str) -> list[str]:
    text = " ".join(text.split()) if separator == " " else text
    try:
        cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        cells = [text]
    return list(rstrip(map(str.strip, cells), lambda cell: not cell)) or [""]


def _is_a_heading(row: Row) -> bool:
    """Under an empty corner, even numbers are names."""
    return row.cells[0] == "" or all(_payoff(cell) is None for cell in row.cells)


def _is_a_title(row: Row, below: Row) -> bool:
    """Such as "Exercise 3", whose number makes it look like a row."""
    is_named = _payoff(row.cells[0]) is None
    is_unlike = _is_a_heading(below) or _payoff(below.cells[0]) is not None
    return is_named and is_unlike and len(row.cells) != len(below.cells)


def _payoffs(row: Row, has_name: bool, width: int, first_place: str) -> list[Fraction | None]:
    cells = row.cells[has_name:]
    for column, cell in enumerate(cells, start=1 + has_name):
        if _payoff(cell) is None:
            raise LazytreeError(
                f'{row.place}, column {column}: "{one_line(cell, 40)}" is not a number, '
                "such as 2, -0.5 or 1/6"
            )
    if len(cells) != width:
        raise LazytreeError(
            f"{row.place} has {plural(len(cells), 'payoff')}, but {first_place} has {width}"
        )
    return list(map(_payoff, cells))


def _payoff(cell: str) -> Fraction | None:
    """A comma is a decimal point, unless it may be that of 1,000."""
    return read_number(re.sub(r"(?<=\d),(?!\d{3}$)", ".", cell))
