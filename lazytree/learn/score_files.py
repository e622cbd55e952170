"""A table of scored moves, as a spreadsheet saves it: a position, a move and a score a row."""

import csv
from collections.abc import Iterator
from itertools import dropwhile, groupby
from math import isfinite
from operator import itemgetter
from os import PathLike
from pathlib import Path

from more_itertools import flatten, peekable

from lazytree.errors import LazytreeError
from lazytree.game import MAX, MIN, State
from lazytree.learn.lessons import Example
from lazytree.learn.scored import Marks
from lazytree.states.notation import read_position, walk
from lazytree.storage.files import read_lines
from lazytree.wording import one_line, plural

COLUMNS = ["position", "move", "score"]
SEPARATORS = "\t;,"


def read_scored_moves(path: str | PathLike[str], start: State) -> Iterator[Example]:
    """The position that each move leads to, with its score. In the file, that is the mover's."""
    return flatten(marks.examples(start) for marks in read_marks(Path(path), start))


def read_marks(path: Path, start: State) -> Iterator[Marks]:
    """The rows of each position together. A move that ends the game teaches nothing."""
    for position, rows in groupby(_rows(path), itemgetter(1)):
        scores: dict[str, float] = {}
        for line, _, name, text in rows:
            try:
                scores |= _scored(read_position(start, position) if position else start, name, text)
            except LazytreeError as error:
                raise LazytreeError(f"{path}, line {line}: {error}") from None
        yield Marks(position or None, [], [scores])


def _rows(path: Path) -> Iterator[tuple[int, str, str, str]]:
    lines = (each for each in read_lines(path) if not each[1].lstrip().startswith(("#", "```")))
    lines = dropwhile(lambda each: not _layout(each[1]), lines)  # type: ignore[assignment]
    if not (layout := _layout(next(lines, (0, ""))[1])):
        raise LazytreeError(f"{path} has no line that names the columns {', '.join(COLUMNS)}")
    separator, columns, width = layout
    if not (rows := peekable(lines)):
        raise LazytreeError(f"{path} has no row under its heading")
    for line, text in rows:
        if not any(cells := _cells(text, separator)):
            continue
        if len(cells) <= max(columns) or any(cells[width:]):
            raise LazytreeError(
                f"{path}, line {line}: it has {plural(len(cells), 'column')}, and the heading "
                f'{width}; put quotes round a cell that holds "{separator}"'
            )
        position, move, score = (cells[at] for at in columns)
        yield line, position, move, score if separator == "," else score.replace(",", ".")


def _layout(header: str) -> tuple[str, list[int], int] | None:
    """The separator, where our columns are, and how many there are in all."""
    for separator in SEPARATORS:
        if set(COLUMNS) <= set(names := _cells(header.lower(), separator)):
            return separator, [names.index(column) for column in COLUMNS], len(names)
    return None


def _cells(line: str, separator: str) -> list[str]:
    try:
        (cells,) = csv.reader(
            [line.strip("\r\n\ufeff")], delimiter=separator, skipinitialspace=True
        )
    except csv.Error:
        return [line]
    return [cell.strip() for cell in cells]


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
