"""Reading a matrix as people save or type it: CSV, aligned columns, or lists in brackets.

The hard part is that rows and columns may be named by numbers, which look like payoffs. Where the
layout shows which they are, we follow it. Where it does not, an error asks the user to say.
"""

import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import dropwhile
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from attrs import evolve
from more_itertools import before_and_after, first, flatten, is_sorted, rstrip

from lazytree.errors import LazytreeError, LimitError
from lazytree.hidden.matrices import MAX_CELLS, Matrix
from lazytree.states.nested import read_number
from lazytree.storage.text import cells_of, join_quoted_lines, number_normaliser, read_lines
from lazytree.titles import is_title
from lazytree.wording import one_line, plural

SEPARATORS = "|;\t,"
MAX_LETTERS = 30 * MAX_CELLS

GAMBIT_HEADER = re.compile(r"\s*[NE]FG [12] [RD]\b")
BRACKETS = re.compile(r"\[\s*[-+\N{MINUS SIGN}.\d[]")
NO_CONTENT = re.compile(
    r"""\#.* | ```.*                  # a comment, or the fence of a block in Markdown
      | [|;,\s]*                      # empty cells
      | (?=.*(---|===))[-|:=+\s]*     # a ruler""",
    re.VERBOSE,
)
NUMERIC_NAME = re.compile(
    r"""[0-9]+([-–:][0-9]+)+          # 1-5, or 2:1
      | [0-9]+([./][0-9]+){2}         # a date
      | [<>\#(][0-9]+\)?              # <5, #1 or (1)
      | [0-9]+[+.):]                  # 5+, or 1)""",
    re.VERBOSE,
)
CORNER = re.compile(
    r"""( rows? | col(umn)?s? | plans? | strateg(y|ies) | moves? | actions? | choices? | options?
        | payoffs? | players? | names? | index | id | nr ) \.?
      | .+\\.+                        # Ann\Bob
      | (rows?|player\ \w|p1)\s*/.+   # Row/Column""",
    re.IGNORECASE | re.VERBOSE,
)
"""A top left cell that describes the table, and so names neither a row nor a column."""


class _Row(NamedTuple):
    place: str
    cells: list[str]


def read_matrix(path: str | PathLike[str]) -> Matrix:
    """The matrix in a file. It may have a title, a line of column names, and row names."""
    lines = dict(_lines_with_content(path))
    try:
        if GAMBIT_HEADER.match(first(lines.values(), "")):
            raise LazytreeError(
                "Gambit's format is not read: write the row player's payoffs as CSV"
            )
        text = "\n".join(dropwhile(_is_above_brackets, lines.values()))
        return parse_lists(text) if BRACKETS.match(text) else _parse_table(lines)
    except LazytreeError as error:
        raise LazytreeError(f"{path}: {error}") from None


def parse_lists(text: str) -> Matrix:
    """A matrix in brackets, with a list or a semicolon for each row.

    >>> parse_lists("[[1, 2], [3, 4]]") == parse_lists("[1 2; 3 4]")
    True
    """
    inside = re.sub(r"\A\s*\[\s*\[?|(\][\s,]*)?\]\s*\Z", "", text)
    lines = enumerate(re.split(r"\][\s,]*\[|;", inside), start=1)
    rows = [_Row(f"row {n}", re.split(r"\s*,\s*|\s+", line.strip(", \t\r\n"))) for n, line in lines]
    return _matrix(rows, has_row_names=False, with_point=str)


def _is_above_brackets(line: str) -> bool:
    return _is_name(line) and not BRACKETS.match(line)


def _parse_table(lines: dict[int, str]) -> Matrix:
    separator = _separator(list(lines.values()))
    is_spaced = separator == " "  # then it was typed, and a title has cells just as a row does
    rows = (_Row(f"line {number}", _cells(text, separator)) for number, text in lines.items())
    heading, body = _split_off_heading(rows, is_spaced)
    names = heading[-1].cells if heading else []
    has_row_names = _first_column_names_rows(body, names, is_spaced)
    with_point = number_normaliser(flatten(row.cells[has_row_names:] for row in body), separator)
    matrix = _matrix(body, has_row_names, with_point)
    width = len(matrix.columns)
    if len(names) in (width, width + has_row_names):
        return evolve(matrix, columns=[" ".join(name.split()) for name in names[-width:]])
    may_be_a_title = is_spaced or len(names) < 2 or " " in "".join(names)
    if not may_be_a_title:
        raise LazytreeError(f"{heading[-1].place} has {len(names)} names, for {width} columns")
    return matrix


def _matrix(rows: list[_Row], has_row_names: bool, with_point: Callable[[str], str]) -> Matrix:
    """`with_point` rewrites a number with a decimal point, whatever mark the file uses."""
    payoffs = [list(_payoffs(row, has_row_names, with_point)) for row in rows]
    for row, each in zip(rows, payoffs, strict=True):
        if len(each) != len(payoffs[0]):
            raise LazytreeError(
                f"{row.place} has {plural(len(each), 'payoff')}, "
                f"but {rows[0].place} has {len(payoffs[0])}"
            )
    names = [_row_name(row) for row in rows] if has_row_names else range(1, len(rows) + 1)
    return Matrix(payoffs, rows=names, columns=range(1, len(payoffs[0]) + 1))


def _payoffs(row: _Row, has_name: bool, with_point: Callable[[str], str]) -> Iterator[Fraction]:
    for column, cell in enumerate(row.cells[has_name:] or [""], start=1 + has_name):
        try:
            if (payoff := read_number(with_point(cell))) is None:
                hint = "; a title may need a # before it" if column == 1 and cell.istitle() else ""
                raise LazytreeError(
                    f'"{one_line(cell, 40)}" is not a number, such as 2, -0.5 or 1/6{hint}'
                )
        except LazytreeError as error:
            raise LazytreeError(f"{row.place}, column {column}: {error}") from None
        yield payoff


def _row_name(row: _Row) -> str:
    if not (name := " ".join(row.cells[0].split())):
        raise LazytreeError(f"{row.place}, column 1: the row has no name, unlike the others")
    if name.lower().rstrip("s:") in ("total", "sum"):
        raise LazytreeError(f"{row.place} looks like a line of totals: delete it, or rename it")
    return name


# From a file to cells


def _lines_with_content(path: str | PathLike[str]) -> Iterator[tuple[int, str]]:
    letters = 0
    for number, line in join_quoted_lines(read_lines(Path(path))):
        if (letters := letters + len(line)) > MAX_LETTERS:
            raise LimitError(f"{path}: a matrix may have {MAX_LETTERS:,} letters at most")
        if not NO_CONTENT.fullmatch(line.strip()):
            yield number, line.rstrip().lstrip(" ").removeprefix("|")


def _separator(lines: list[str]) -> str:
    """The separator that most lines have outside quotes, or else a space. A title is ignored."""
    if len(lines) > 1 and _is_name(lines[0]):
        lines = lines[1:]
    unquoted = [re.sub(r'"[^"]*"', "_", line.strip()) for line in lines]
    lines_with = {each: sum(each in line for line in unquoted) for each in SEPARATORS}
    return max(SEPARATORS, key=lines_with.__getitem__) if any(lines_with.values()) else " "


def _cells(line: str, separator: str) -> list[str]:
    line = " ".join(line.split()) if separator == " " else line
    cells = (cell.strip(", \t") for cell in cells_of(line, separator))
    return list(rstrip(cells, lambda cell: not cell)) or [""]


# Telling names from payoffs


def _split_off_heading(rows: Iterator[_Row], is_spaced: bool) -> tuple[list[_Row], list[_Row]]:
    """The rows of titles and column names, and the rows of payoffs."""
    heading, body = map(list, before_and_after(_is_words, rows))
    if not body:
        raise LazytreeError("there are no payoffs: write a line of numbers for each row")
    has_names = bool(heading) and len(body[0].cells) - len(heading[-1].cells) in (0, 1)
    if len(body) > 1 and _first_row_names_columns(body, has_names, is_spaced):
        heading.append(body.pop(0))
    for place, cells in heading[:-1]:
        is_like_a_row = all(cells) and len(cells) == len(body[0].cells) > 1
        if is_like_a_row and not is_spaced and not is_title(" ".join(cells)):
            raise LazytreeError(f"{place} is not a row of payoffs; a title may need a # before it")
    return heading, body


def _first_row_names_columns(body: list[_Row], has_names: bool, is_spaced: bool) -> bool:
    """`has_names` says that the line of words above it is as wide as column names would be."""
    (place, top), *rest = body
    corner, *labels = top
    left = [row.cells[0] for row in rest]
    lacks_a_corner = all(len(row.cells) == len(top) + 1 for row in rest)
    if corner == "" or (lacks_a_corner and _count_up(top) and not has_names):
        return True
    could_be_names = not has_names and len(rest) > 1
    is_a_corner = CORNER.fullmatch(corner) or (_is_name(corner) and _count_up(left))
    if is_a_corner and _increase(labels):
        if could_be_names and _count_up(labels):  # Row, 1, 2
            return True
        raise _ambiguous(place, "columns", labels)  # Row, 3, 7
    if not could_be_names:
        return False
    if _count_up(labels) and (corner.replace(" ", "").isalpha() or _count_up(left)):  # Up, 1, 2
        raise _ambiguous(place, "columns", labels)
    counts_on = _count_up([*top, *rest[0].cells])  # 1, 2 above 3, 4 are payoffs
    if _may_be_numbering(top, is_spaced) and not counts_on:
        raise _ambiguous(place, "columns", top)
    return False


def _first_column_names_rows(body: list[_Row], above: list[str], is_spaced: bool) -> bool:
    """`above` has the cells of the line above the body, which are column names or a title."""
    left, width = [row.cells[0] for row in body], len(body[0].cells)
    is_a_list = all(re.fullmatch(r"[0-9]+[.):] .*[^.]", " ".join(row.cells)) for row in body)
    if above[:1] == [""] or all(map(_is_name, left)) or is_a_list:
        return True
    if width < 3:
        return False
    may_be_a_title = is_spaced and all(map(_is_name, above))
    names = [] if may_be_a_title else above
    corner, *labels = names if len(names) == width else [""]
    heading_allows_names = CORNER.fullmatch(corner) or _count_up(labels) or len(names) == width - 1
    if _count_up(left) and heading_allows_names:
        return True
    are_round = all(cell.endswith(("0", "5")) for cell in left)
    if corner and _increase(left) and (CORNER.fullmatch(corner) or are_round):  # bids of 10 and 20
        raise _ambiguous("column 1", "rows", left)
    if _may_be_numbering(left, is_spaced and len(above) not in (width - 1, width)):
        raise _ambiguous("column 1", "rows", left)
    return False


def _ambiguous(place: str, choices: str, cells: list[str]) -> LazytreeError:
    return LazytreeError(
        f"{place} may hold payoffs, or only number the {choices}. If they are payoffs, write "
        f"{cells[0]} as +{cells[0]}. If not, delete them, or give the table an empty top left cell"
    )


def _may_be_numbering(cells: list[str], is_spaced: bool) -> bool:
    """Two payoffs often count up by chance, and nobody numbers two lines when typing a matrix."""
    return _count_up(cells) and (len(cells) > 2 or not is_spaced)


def _count_up(cells: list[str]) -> bool:
    """Whether the cells are 1, 2 and so on, or 0, 1 and so on."""
    runs = [list(range(start, start + len(cells))) for start in (0, 1)]
    return len(cells) > 1 and _whole_numbers(cells) in runs


def _increase(cells: list[str]) -> bool:
    return len(numbers := _whole_numbers(cells)) > 1 and is_sorted(numbers, strict=True)


def _whole_numbers(cells: list[str]) -> list[float]:
    """The cells as numbers, if all are whole and have no sign. So +1 is always a payoff."""
    are_whole = all(re.fullmatch(r"\d{1,9}(\.0+)?([eE]\+0+)?", cell) for cell in cells)
    return list(map(float, cells)) if are_whole else []


def _is_words(row: _Row) -> bool:
    """Whether it is a title or column names. A title may hold one number among several words."""
    numbers, names = sum(map(_is_number, row.cells)), sum(map(_is_name, row.cells))
    is_prose = numbers == 1 and names > 2 and _is_name(row.cells[0])
    return is_prose or (numbers == 0 and names > 0)


def _is_name(cell: str) -> bool:
    """Whether it has a letter other than the e of an exponent."""
    return any(letter.isalpha() for letter in re.sub(r"(?<=\d)[eE]", "", cell))


def _is_number(cell: str) -> bool:
    """A mistyped number such as $5 counts, so that its row is refused and not skipped."""
    return any(map(str.isnumeric, cell)) and not (_is_name(cell) or NUMERIC_NAME.fullmatch(cell))
