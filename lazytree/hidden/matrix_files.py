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

SEPARATORS = "|;\t,"
MOST_LETTERS = 30 * MOST_CELLS
NO_CONTENT = re.compile(r"#.*|```.*|[-|:;,=+\s]*")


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
    table = _rows(lines)
    table = table[1:] if table[1:] and _is_a_title(*table[:2]) else table
    heading, body = map(list, before_and_after(_is_all_words, table))
    if body[1:] and body[0].cells[0] == "":  # under an empty corner, even numbers are names
        heading, body = body[:1], body[1:]
    if not body:
        raise LazytreeError("there are no payoffs: write a line of numbers for each row")
    above, width = heading[-1].cells if heading else [], len(body[0].cells)
    has_names = above[:1] == [""] or all(_payoff(row.cells[0]) is None for row in body)
    if not (width := width - has_names):
        raise LazytreeError(f"{body[0].place} has a name, but no payoff")
    payoffs = [_payoffs(row, has_names, width, body[0].place) for row in body]
    rows = [row.cells[0] for row in body] if has_names else range(1, len(body) + 1)
    columns = above[-width:] if len(above) in (width, width + has_names) else range(1, width + 1)
    return Matrix(payoffs, rows=rows, columns=columns)


def _rows(lines: Iterable[tuple[int, str]]) -> list[Row]:
    texts = list(_texts(lines))
    if bracketed := re.search(
        r"^\[[\[\s]*[^\]a-zA-Z].*", "\n".join(text for _, text in texts), re.M | re.S
    ):
        lists = re.split(r"\][\s,]*\[", " ".join(bracketed[0].split()).strip("[], "))
        texts = [(f"row {number}", text) for number, text in enumerate(lists, start=1)]
    is_titled = len(texts) > 1 and any(map(str.isalpha, texts[0][1]))  # prose has commas of its own
    separator = _separator([text for _, text in texts[is_titled:]])
    return [Row(place, _cells(text, separator)) for place, text in texts]


def _separator(texts: list[str]) -> str:
    """The one that most lines have outside their quotes, or else a space."""
    bare = [re.sub(r'"[^"]*"', "_", text.strip()) for text in texts]
    lines_with = {each: sum(each in text for text in bare) for each in SEPARATORS}
    return max(SEPARATORS, key=lines_with.__getitem__) if any(lines_with.values()) else " "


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
    return list(rstrip((cell.strip(", \t") for cell in cells), lambda cell: not cell)) or [""]


def _is_all_words(row: Row) -> bool:
    return all(_payoff(cell) is None for cell in row.cells)


def _is_a_title(row: Row, below: Row) -> bool:
    """Such as "Exercise 3", whose number makes it look like a row."""
    numbers = [cell for cell in row.cells if _payoff(cell) is not None]
    is_prose = len(numbers) == 1 and row.cells[0] not in ("", *numbers)
    return is_prose and (_is_all_words(below) or len(row.cells) != len(below.cells))


def _payoffs(row: Row, has_name: bool, width: int, first_place: str) -> list[Fraction | None]:
    if has_name and not row.cells[0]:
        raise LazytreeError(f"{row.place}, column 1: the row has no name, unlike the others")
    if has_name and row.cells[0].lower().rstrip("s:") in ("total", "sum"):
        raise LazytreeError(f"{row.place} looks like a line of totals: delete it, or rename the row")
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
