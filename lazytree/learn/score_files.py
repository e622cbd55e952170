"""A table of scored moves, as a spreadsheet saves it: a position, a move and a score a row."""

from collections.abc import Iterator
from itertools import groupby
from math import isfinite
from operator import itemgetter
from os import PathLike
from pathlib import Path

from more_itertools import before_and_after, first, flatten

from lazytree.errors import LazytreeError
from lazytree.game import MAX, MIN, State
from lazytree.learn.lessons import Example
from lazytree.learn.scored import Marks
from lazytree.states.notation import read_position, walk
from lazytree.storage.tables import cells_of, whole_rows, with_points
from lazytree.storage.text import read_lines
from lazytree.titles import is_title
from lazytree.wording import one_line, plural

COLUMNS = ["position", "move", "score"]
SEPARATORS = "\t;,"


def read_scored_moves(path: str | PathLike[str], start: State) -> Iterator[Example]:
    """The position that each move leads to, with its score. In the file, that is the mover's."""
    return flatten(marks.examples(start) for marks in read_marks(Path(path), start))


def read_marks(path: Path, start: State) -> Iterator[Marks]:
    """The rows of each position together. A move that ends the game teaches nothing."""
    separator, table = _table(path)
    plain = with_points((score for *_, score in table), separator)
    for position, rows in groupby(table, itemgetter(1)):
        scores: dict[str, float] = {}
        for line, _, name, text in rows:
            try:
                state = read_position(start, position) if position else start
                scores |= _scored(state, name, plain(text))
            except LazytreeError as error:
                raise LazytreeError(f"{path}, line {line}: {error}") from None
        yield Marks(position or None, [], [scores])


def _table(path: Path) -> tuple[str, list[tuple[int, str, str, str]]]:
    """The separator, and each row's line, position, move and score."""
    lines = (each for each in read_lines(path) if not each[1].lstrip().startswith(("#", "```")))
    above, below = before_and_after(lambda each: not _layout(each[1]), whole_rows(lines))
    stray = first([line for line, text in above if not is_title(text)], None)
    if not (layout := _layout(next(below, (0, ""))[1])):
        raise LazytreeError(f"{path} has no line that names the columns {', '.join(COLUMNS)}")
    if stray:
        raise LazytreeError(f"{path}, line {stray}: it is above the heading, but it is no title")
    separator, columns, width = layout
    rows = []
    for line, text in below:
        if not any(cells := cells_of(text, separator)):
            continue
        if len(cells) <= max(columns) or any(cells[width:]):
            raise LazytreeError(
                f"{path}, line {line}: it has {plural(len(cells), 'column')}, and the heading "
                f'{width}; put quotes round a cell that holds "{separator}"'
            )
        position, move, score = (cells[at] for at in columns)
        rows.append((line, position, move, score))
    if not rows:
        raise LazytreeError(f"{path} has no row under its heading")
    return separator, rows


def _layout(header: str) -> tuple[str, list[int], int] | None:
    """The separator, where our columns are, and how many there are in all."""
    for separator in SEPARATORS:
        if set(COLUMNS) <= set(names := cells_of(header.lower(), separator)):
            return separator, [names.index(column) for column in COLUMNS], len(names)
    return None


def _scored(state: State, name: str, text: str) -> dict[str, float]:
    if state.turn not in (MAX, MIN):
        raise LazytreeError("the dice are to move in this position: add their roll to it")
    ((_, move, after),) = walk(state, [name])
    try:
        score = float(text.replace("\N{MINUS SIGN}", "-"))
    except ValueError:
        score = float("nan")
    if not isfinite(score):
        raise LazytreeError(f'the score "{one_line(text, 40)}" is not a number')
    return {} if after.outcome() is not None else {str(move): score * state.turn.sign}
