"""Reading a matrix as people save or type it: CSV, aligned columns, or lists in brackets."""

import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import dropwhile
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from more_itertools import before_and_after, flatten, is_sorted, rstrip

from lazytree.errors import LazytreeError, LimitError
from lazytree.hidden.matrices import MOST_CELLS, Matrix
from lazytree.states.written import read_number
from lazytree.storage.text import cells_of, read_lines, whole_rows, with_points
from lazytree.titles import is_title
from lazytree.wording import one_line, plural

SEPARATORS = "|;\t,"
MOST_LETTERS = 30 * MOST_CELLS
NO_CONTENT = re.compile(r"#.*|```.*|[|;,\s]*|(?=.*(---|===))[-|:=+\s]*")
LISTS = re.compile(r"\[\s*[-+\N{MINUS SIGN}.\d[].*", re.DOTALL)
RANGE = re.compile(r"[0-9]+([-–:][0-9]+)+|[0-9]+([./][0-9]+){2}|[<>#(][0-9]+\)?|[0-9]+[+.):]")
GAMBIT = re.compile(r"\s*[NE]FG [12] [RD]\b")
AXIS = re.compile(
    r"(rows?|col(umn)?s?|plans?|strateg(y|ies)|moves?|actions?|choices?|options?|payoffs?|players?"
    r"|names?|index|id|nr)\.?|.+\\.+|(rows?|player \w|p1)\s*/.+",
    re.IGNORECASE,
)
"""What a table's top left cell says when it is no row's name and no column's."""


class Row(NamedTuple):
    place: str
    cells: list[str]


def read_matrix(path: str | PathLike[str]) -> Matrix:
    """The matrix in a file. It may have a title, a line of column names, and row names."""
    texts = list(_texts(path))
    try:
        if texts and GAMBIT.match(texts[0][1]):
            raise LazytreeError(
                "Gambit's format is not read: write the row player's payoffs as CSV"
            )
        below = "\n".join(dropwhile(_is_above_lists, (text for _, text in texts)))
        return parse_lists(below) if LISTS.match(below) else _table(texts)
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
    return _matrix(rows, has_names=False, plain=str)


def _table(texts: list[tuple[int, str]]) -> Matrix:
    separator = _separator([text for _, text in texts])
    rows = (Row(f"line {number}", _cells(text, separator)) for number, text in texts)
    heading, body = map(list, before_and_after(_is_words, rows))
    if not body:
        raise LazytreeError("there are no payoffs: write a line of numbers for each row")
    is_headed = bool(heading) and len(body[0].cells) - len(heading[-1].cells) in (0, 1)
    is_typed = separator == " "
    if body[1:] and _names_the_columns(body, is_headed, is_typed):
        heading, body = [*heading, body[0]], body[1:]
    for place, cells in heading[:-1]:
        is_like_a_row = all(cells) and len(cells) == len(body[0].cells) > 1
        if is_like_a_row and not is_typed and not is_title(" ".join(cells)):
            raise LazytreeError(f"{place} is no row of payoffs; a title may need a # before it")
    above = heading[-1].cells if heading else []
    has_names = _names_the_rows(body, above, is_typed)
    plain = with_points(flatten(row.cells[has_names:] for row in body), separator)
    matrix = _matrix(body, has_names, plain)
    width = len(matrix.columns)
    if len(above) in (width, width + has_names):
        names = [" ".join(name.split()) for name in above[-width:]]
        return Matrix(matrix.payoffs, rows=matrix.rows, columns=names)
    if not is_typed and above[1:] and " " not in "".join(above):  # it is no title
        raise LazytreeError(f"{heading[-1].place} has {len(above)} names, for {width} columns")
    return matrix


def _names_the_columns(body: list[Row], is_headed: bool, is_typed: bool) -> bool:
    """Whether the first row of numbers has the columns' names. If nothing tells, it asks."""
    (place, top), *rest = body
    (corner, *labels), left = top, [row.cells[0] for row in rest]
    is_one_short = all(len(row.cells) == len(top) + 1 for row in rest)
    if corner == "" or (not is_headed and is_one_short and _counts(top)):
        return True
    is_a_corner = AXIS.fullmatch(corner) or (_is_a_name(corner) and _counts(left))
    if is_a_corner and _rises(labels):
        if _counts(labels) and not is_headed and len(rest) > 1:  # as in Row, 1, 2
            return True
        raise _unclear(place, "columns", labels)
    if is_headed or len(rest) < 2:
        return False
    if _counts(labels) and (corner.replace(" ", "").isalpha() or _counts(left)):
        raise _unclear(place, "columns", labels)
    if _may_number(top, is_typed) and not _counts([*top, *rest[0].cells]):  # 1 2, 3 4 count on
        raise _unclear(place, "columns", top)
    return False


def _names_the_rows(body: list[Row], above: list[str], is_typed: bool) -> bool:
    """Whether the first column has the rows' names. If nothing tells, it asks."""
    left, width = [row.cells[0] for row in body], len(body[0].cells)
    is_listed = all(re.fullmatch(r"[0-9]+[.):] .*[^.]", " ".join(row.cells)) for row in body)
    if above[:1] == [""] or all(map(_is_a_name, left)) or is_listed:
        return True
    if width < 3:
        return False
    # Words that spaces part may as well be a title, so they tell nothing.
    heading = [] if is_typed and all(map(_is_a_name, above)) else above
    corner, *labels = heading if len(heading) == width else [""]
    if _counts(left) and (AXIS.fullmatch(corner) or _counts(labels) or len(heading) == width - 1):
        return True
    is_in_tens = all(cell.endswith(("0", "5")) for cell in left)
    if corner and _rises(left) and (AXIS.fullmatch(corner) or is_in_tens):
        raise _unclear("column 1", "rows", left)
    if _may_number(left, is_typed and len(above) not in (width - 1, width)):
        raise _unclear("column 1", "rows", left)
    return False


def _may_number(cells: list[str], is_typed: bool) -> bool:
    """Two payoffs often count by chance, and nobody types such numbers beside a small matrix."""
    return _counts(cells) and (len(cells) > 2 or not is_typed)


def _counts(cells: list[str]) -> bool:
    """Whether they are 1, 2 and so on, or the same from 0."""
    runs = ([*range(first, first + len(cells))] for first in (0, 1))
    return len(cells) > 1 and _as_labels(cells) in runs


def _rises(cells: list[str]) -> bool:
    return len(labels := _as_labels(cells)) > 1 and is_sorted(labels, strict=True)


def _as_labels(cells: list[str]) -> list[float]:
    """The numbers, if all are whole and have no sign. So +1 is always a payoff."""
    are_labels = all(re.fullmatch(r"\d{1,9}(\.0+)?([eE]\+0+)?", cell) for cell in cells)
    return [*map(float, cells)] if are_labels else []


def _unclear(place: str, choices: str, cells: list[str]) -> LazytreeError:
    return LazytreeError(
        f"{place} may hold payoffs, or only number the {choices}. If they are payoffs, write "
        f"{cells[0]} as +{cells[0]}. If not, delete them, or give the table an empty top left cell"
    )


def _matrix(rows: list[Row], has_names: bool, plain: Callable[[str], str]) -> Matrix:
    payoffs = [list(_payoffs(row, has_names, plain)) for row in rows]
    for row, each in zip(rows, payoffs, strict=True):
        if len(each) != len(payoffs[0]):
            raise LazytreeError(
                f"{row.place} has {plural(len(each), 'payoff')}, "
                f"but {rows[0].place} has {len(payoffs[0])}"
            )
    names = [_name(row) for row in rows] if has_names else range(1, len(rows) + 1)
    return Matrix(payoffs, rows=names, columns=range(1, len(payoffs[0]) + 1))


def _payoffs(row: Row, has_name: bool, plain: Callable[[str], str]) -> Iterator[Fraction]:
    for column, cell in enumerate(row.cells[has_name:] or [""], start=1 + has_name):
        try:
            if (payoff := read_number(plain(cell))) is None:
                advice = "; a title may need a # before it" * (column == 1 and cell.istitle())
                raise LazytreeError(
                    f'"{one_line(cell, 40)}" is not a number, such as 2, -0.5 or 1/6{advice}'
                )
        except LazytreeError as error:
            raise LazytreeError(f"{row.place}, column {column}: {error}") from None
        yield payoff


def _name(row: Row) -> str:
    if not (name := " ".join(row.cells[0].split())):
        raise LazytreeError(f"{row.place}, column 1: the row has no name, unlike the others")
    if name.lower().rstrip("s:") in ("total", "sum"):
        raise LazytreeError(f"{row.place} looks like a line of totals: delete it, or rename it")
    return name


def _is_a_name(cell: str) -> bool:
    return any(letter.isalpha() for letter in re.sub(r"(?<=\d)[eE]", "", cell))


def _is_above_lists(line: str) -> bool:
    return _is_a_name(line) and not LISTS.match(line)


def _is_a_number(cell: str) -> bool:
    """Even a mistyped one, such as $5, so that its row is refused and not taken for a heading."""
    return any(map(str.isnumeric, cell)) and not (_is_a_name(cell) or RANGE.fullmatch(cell))


def _is_words(row: Row) -> bool:
    """A title or the names of the columns. A title may hold a number, but only among more words."""
    numbers = sum(map(_is_a_number, row.cells))
    is_prose = numbers == 1 and _is_a_name(row.cells[0]) and sum(map(_is_a_name, row.cells)) > 2
    return is_prose or (not numbers and any(map(_is_a_name, row.cells)))


def _texts(path: str | PathLike[str]) -> Iterator[tuple[int, str]]:
    letters = 0
    for number, line in whole_rows(read_lines(Path(path))):
        if (letters := letters + len(line)) > MOST_LETTERS:
            raise LimitError(f"{path}: a matrix may have {MOST_LETTERS:,} letters at most")
        if not NO_CONTENT.fullmatch(line.strip()):
            yield number, line.rstrip().lstrip(" ").removeprefix("|")


def _separator(texts: list[str]) -> str:
    """The one that most lines have outside their quotes, or else a space. A title has no say."""
    is_titled = len(texts) > 1 and _is_a_name(texts[0])
    bare = [re.sub(r'"[^"]*"', "_", text.strip()) for text in texts[is_titled:]]
    lines_with = {each: sum(each in text for text in bare) for each in SEPARATORS}
    return max(SEPARATORS, key=lines_with.__getitem__) if any(lines_with.values()) else " "


def _cells(text: str, separator: str) -> list[str]:
    text = " ".join(text.split()) if separator == " " else text
    cells = (cell.strip(", \t") for cell in cells_of(text, separator))
    return list(rstrip(cells, lambda cell: not cell)) or [""]
