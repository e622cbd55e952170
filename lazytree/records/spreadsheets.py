"""A spreadsheet of games: a heading, and then a game in each row, with its moves in one column."""

import re
from collections.abc import Callable, Iterator
from itertools import product
from os import PathLike
from typing import NamedTuple

from more_itertools import first, rstrip, take
from toolz import complement

from lazytree.records.tagged import TaggedGame, has_a_tag
from lazytree.storage.tables import cells_of, whole_rows
from lazytree.storage.text import read_lines
from lazytree.titles import is_title

SEPARATORS = "\t;,|"
ROWS_TO_TELL_BY = 20
MOVES = re.compile(r"(game.?)?(moves|move.?(list|text)|transcript)", re.IGNORECASE)
POSITION = re.compile(r"((start(ing)?|initial).?)?(fen|position|board)", re.IGNORECASE)
NO_CONTENT = re.compile(r"[-\s,;|:]*|(#[^,;\t|]|```).*\s*")

Plies = Callable[[str], int]


class Layout(NamedTuple):
    """The heading's line and names, and the column that has the moves."""

    line: int
    separator: str
    names: list[str]
    moves: int


def read_spreadsheet(path: str | PathLike[str], plies: Plies) -> Iterator[TaggedGame] | None:
    """Each row as a game, with the other columns as its tags. Another kind of file gives None.

    `plies` counts the moves in a cell. A column of starting positions becomes the tag FEN.
    """
    top = take(ROWS_TO_TELL_BY, _rows(path))
    titles = first((at for at, (_, row) in enumerate(top) if not _is_a_heading(row)), len(top))
    tried = product(reversed(range(titles)), SEPARATORS)
    layout = first(filter(None, (_layout(top[at:], each, plies) for at, each in tried)), None)
    return layout and _games(path, layout)


def _rows(path: str | PathLike[str]) -> Iterator[tuple[int, str]]:
    """Less empty rows, Markdown's decoration, and comments, though `#,moves` is a heading."""
    rows = whole_rows(read_lines(path))
    return (each for each in rows if not NO_CONTENT.fullmatch(each[1]))


def _is_a_heading(row: str) -> bool:
    return is_title(row) and not has_a_tag(row)


def _cells(row: str, separator: str) -> list[str]:
    return list(rstrip(cells_of(row, separator), complement(bool)))


def _layout(top: list[tuple[int, str]], separator: str, plies: Plies) -> Layout | None:
    """The column that is named for the moves, or else the one that has the most."""
    (line, heading), *below = top
    names, rows = _cells(heading, separator), [_cells(row, separator) for _, row in below]
    fitting = [row for row in rows if 1 < len(row) <= len(names)]
    if not fitting or 2 * len(fitting) < len(rows) or plies(heading):
        return None

    def found(column: int) -> int:
        return sum(plies(row[column]) for row in fitting if column < len(row))

    named = [at for at, name in enumerate(names) if MOVES.fullmatch(name)]
    column = max(named or range(len(names)), key=found)
    # Moves that commas part are no columns: then a whole row has more of them than any cell.
    has_games = found(column) > max(len(fitting), sum(plies(row) for _, row in below))
    return Layout(line, separator, names, column) if named or has_games else None


def _games(path: str | PathLike[str], layout: Layout) -> Iterator[TaggedGame]:
    heading, separator, names, column = layout
    for line, row in _rows(path):
        if line <= heading or (cells := _cells(row, separator)) == names:  # as in joined files
            continue
        moves = "".join(cells[column : column + 1])
        game = TaggedGame(line, lines=dict(enumerate(moves.splitlines(), start=line)))
        for at, (name, cell) in enumerate(zip(names, cells, strict=False)):
            if cell and at != column:
                game.add_tag("FEN" if POSITION.fullmatch(name) else name or f"Column{at + 1}", cell)
        if len(cells) > len(names):
            game.fault = (
                f"it has {len(cells)} columns, and the heading {len(names)}; "
                f'put quotes round a cell that holds "{separator}"'
            )
        elif not (moves or "FEN" in game.tags):
            game.fault = f"it has no moves in column {column + 1}"
        yield game
