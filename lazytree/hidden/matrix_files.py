"""Reading a matrix as people save or type it: CSV, aligned columns, or lists in brackets."""

import csv
import re
from collections.abc import Iterator
from fractions import Fraction
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from more_itertools import before_and_after, rstrip

from lazytree.errors import LazytreeError, LimitError
from lazytree.hidden.matrices import MOST_CELLS, Matrix
from lazytree.states.typed import read_number
from lazytree.storage.files import read_lines
from lazytree.wording import one_line, plural

SEPARATORS = "|;\t,"
MOST_LETTERS = 30 * MOST_CELLS
NO_CONTENT = re.compile(r"#.*|```.*|[|;,\s]*|(?=.*(---|===))[-|:=+\s]*")
LISTS = re.compile(r"^\[\s*[-+\N{MINUS SIGN}.\d[].*", re.MULTILINE | re.DOTALL)


class Row(NamedTuple):
    place: str
    cells: list[str]


def read_matrix(path: str | PathLike[str]) -> Matrix:
    """The matrix in a file. It may have a title, a line of column names, and row names."""
    texts = list(_texts(path))
    try:
        lists = LISTS.search("\n".join(text for _, text in texts))
        return parse_lists(lists[0]) if lists else _table(texts)
    except LazytreeError as error:
        raise LazytreeError(f"{path}: {error}") from None


def parse_lists(text: str) -> Matrix:
    """A matrix in brackets, with a list or a semicolon for each row.

    >>> parse_lists("[[1, 2], [3, 4]]") == parse_lists("[1 2; 3 4]")
    True
    """
    inside = re.sub(r"\A\s*\[\s*\[?|(\][\s,]*)?\]\s*\Z", "", text)
    lines = enumerate(re.split(r"\][\s,]*\[|;", inside), start=1)
    rows = [Row(f"row {n}", re.split(r"\s*,\s*|\s+", line.strip(", \t\r\n"))) for n, line in lines]
    return _matrix(rows, has_names=False)


def _table(texts: list[tuple[int, str]]) -> Matrix:
    separator = _separator([text for _, text in texts])
    rows = (Row(f"line {number}", _cells(text, separator)) for number, text in texts)
    heading, body = map(list, before_and_after(_is_words, rows))
    if body[1:] and body[0].cells[0] == "":  # under an empty corner, even numbers are names
        heading, body = body[:1], body[1:]
    if not body:
        raise LazytreeError("there are no payoffs: write a line of numbers for each row")
    above = heading[-1].cells if heading else []
    has_names = above[:1] == [""] or all(_is_a_name(row.cells[0]) for row in body)
    matrix = _matrix(body, has_names)
    width = len(matrix.columns)
    if len(above) in (width, width + has_names):
        return Matrix(matrix.payoffs, rows=matrix.rows, columns=above[-width:])
    if separator != " " and above[1:] and " " not in "".join(above):  # it is no title
        raise LazytreeError(f"{heading[-1].place} has {len(above)} names, for {width} columns")
    return matrix


def _matrix(rows: list[Row], has_names: bool) -> Matrix:
    payoffs = [list(_payoffs(row, has_names)) for row in rows]
    for row, each in zip(rows, payoffs, strict=True):
        if len(each) != len(payoffs[0]):
            raise LazytreeError(
                f"{row.place} has {plural(len(each), 'payoff')}, "
                f"but {rows[0].place} has {len(payoffs[0])}"
            )
    names = [_name(row) for row in rows] if has_names else range(1, len(rows) + 1)
    return Matrix(payoffs, rows=names, columns=range(1, len(payoffs[0]) + 1))


def _payoffs(row: Row, has_name: bool) -> Iterator[Fraction]:
    for column, cell in enumerate(row.cells[has_name:] or [""], start=1 + has_name):
        if (payoff := _payoff(cell)) is None:
            advice = "; a title may need a # before it" * (column == 1 and cell.istitle())
            raise LazytreeError(
                f'{row.place}, column {column}: "{one_line(cell, 40)}" is not a number, '
                f"such as 2, -0.5 or 1/6{advice}"
            )
        yield payoff


def _payoff(cell: str) -> Fraction | None:
    """A comma is a decimal point, unless it may be that of 1,000."""
    return read_number(re.sub(r"(?<=\d),(?!\d{3}$)", ".", cell))


def _name(row: Row) -> str:
    if not (name := row.cells[0]):
        raise LazytreeError(f"{row.place}, column 1: the row has no name, unlike the others")
    if name.lower().rstrip("s:") in ("total", "sum"):
        raise LazytreeError(f"{row.place} looks like a line of totals: delete it, or rename it")
    return name


def _is_a_name(cell: str) -> bool:
    return any(letter.isalpha() for letter in re.sub(r"(?<=\d)[eE]", "", cell))


def _is_words(row: Row) -> bool:
    """A title or the names of the columns. A title may hold a number, but only among more words."""
    numbers = sum(_payoff(cell) is not None for cell in row.cells)
    is_prose = numbers == 1 and _is_a_name(row.cells[0]) and sum(map(_is_a_name, row.cells)) > 2
    return is_prose or (not numbers and any(map(_is_a_name, row.cells)))


def _texts(path: str | PathLike[str]) -> Iterator[tuple[int, str]]:
    letters = 0
    for number, line in read_lines(Path(path)):
        if (letters := letters + len(line)) > MOST_LETTERS:
            raise LimitError(f"{path}: a matrix may have {MOST_LETTERS:,} letters at most")
        if not NO_CONTENT.fullmatch(line.strip()):
            yield number, line.rstrip().lstrip(" \ufeff").removeprefix("|")


def _separator(texts: list[str]) -> str:
    """The one that most lines have outside their quotes, or else a space. A title has no say."""
    is_titled = len(texts) > 1 and _is_a_name(texts[0])
    bare = [re.sub(r'"[^"]*"', "_", text.strip()) for text in texts[is_titled:]]
    lines_with = {each: sum(each in text for text in bare) for each in SEPARATORS}
    return max(SEPARATORS, key=lines_with.__getitem__) if any(lines_with.values()) else " "


def _cells(text: str, separator: str) -> list[str]:
    text = " ".join(text.split()) if separator == " " else text
    try:
        cells = next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:  # a cell past its limit of size
        cells = [text]
    return list(rstrip((cell.strip(", \t") for cell in cells), lambda cell: not cell)) or [""]
