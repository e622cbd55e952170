"""A spreadsheet of games: a heading, and then a game in each row, with its moves in one column."""

import re
from collections.abc import Callable, Iterator
from itertools import product, takewhile
from os import PathLike
from typing import NamedTuple

from attrs import evolve
from more_itertools import flatten, locate, rstrip, take
from toolz import complement

from lazytree.records.pgn import TaggedGame, has_a_tag, tagged_games
from lazytree.storage.text import cells_of, read_lines, whole_rows
from lazytree.titles import is_title

SEPARATORS = "\t;,|"
ROWS_TO_TELL_BY = 20
MOVES = re.compile(r"(game.?)?(moves|move.?(list|text)|transcript|p[gd]n)", re.IGNORECASE)
POSITION = re.compile(r"((start(ing)?|initial).?)?(fen|position|board)", re.IGNORECASE)
NO_MOVES = re.compile(
    r"(.*[\W_])?(id|no|#|number|round|year|date|event|eco|name|black|white|player.?[12]?"
    r"|elo|rating|result|winner|score[12]?)",
    re.IGNORECASE,
)
COUNT = re.compile(r"[0-9]{,3}")
NO_CONTENT = re.compile(r"[-\s,;|:]*|```.*\s*|#(\s.*|[^,;\t|]*)\s*")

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
    above = [*takewhile(lambda row: _has_only_words(row, plies), (row for _, row in top))]
    named = [*locate(above, _names_the_moves)]
    for heading, separator in product(named[:1] or reversed(range(len(above))), SEPARATORS):
        if layout := _layout(top[heading:], separator, plies):
            return _games(path, layout)
    return None


def _rows(path: str | PathLike[str]) -> Iterator[tuple[int, str]]:
    """Less empty rows, Markdown's decoration, and comments, though `#1,f5d6` is a row."""
    rows = whole_rows(read_lines(path))
    return (each for each in rows if not NO_CONTENT.fullmatch(each[1]))


def _has_only_words(row: str, plies: Plies) -> bool:
    """As a title or a heading has."""
    is_prose = is_title(row) and not has_a_tag(row)
    return _names_the_moves(row) or (is_prose and not any(map(plies, _loose_cells(row))))


def _names_the_moves(row: str) -> bool:
    return len(cells := _loose_cells(row)) > 1 and any(map(MOVES.fullmatch, cells))


def _loose_cells(row: str) -> list[str]:
    """By any separator, since which one the file has is not yet known."""
    return [cell.strip(' "\n') for cell in re.split(f"[{SEPARATORS}]", row)]


def _cells(row: str, separator: str) -> list[str]:
    return list(rstrip(cells_of(row, separator), complement(bool)))


def _layout(top: list[tuple[int, str]], separator: str, plies: Plies) -> Layout | None:
    """The column that is named for the moves, or else the one that has the most."""
    (line, heading), *below = top
    names, rows = _cells(heading, separator), [_cells(row, separator) for _, row in below]
    fitting = [row for row in rows if 1 < len(row) <= len(names)]
    if not fitting or 2 * len(fitting) < len(rows):
        return None
    columns = ([*flatten(row[at : at + 1] for row in fitting)] for at in range(len(names)))
    cells = {at: each for at, each in enumerate(columns) if not NO_MOVES.fullmatch(names[at])}
    found = {at: sum(map(plies, each)) for at, each in cells.items()}
    longest = max(found.values(), default=0)
    # A column named Moves may only say how many there are.
    named = [
        at
        for at in cells
        if MOVES.fullmatch(names[at])
        and (found[at] == longest or not all(map(COUNT.fullmatch, cells[at])))
    ]
    # "Games, May" may be a title, and commas may part the moves of a transcript.
    has_others = len(cells) < len(names) or any(map(_numbers_the_rows, cells.values()))
    is_a_heading = has_others or (
        f"{separator} " not in heading and sum(plies(row) for _, row in below) <= longest
    )
    if named or (is_a_heading and longest > len(fitting)):
        return Layout(line, separator, names, max(named or found, key=found.__getitem__))
    if any(map(_is_a_start, names, fitting[0])):
        return Layout(line, separator, names, moves=len(names))  # it lists positions alone
    return None


def _numbers_the_rows(cells: list[str]) -> bool:
    return cells == [str(number) for number in range(1, len(cells) + 1)] != []


def _games(path: str | PathLike[str], layout: Layout) -> Iterator[TaggedGame]:
    heading, separator, names, column = layout
    for line, row in _rows(path):
        if line <= heading or (cells := _cells(row, separator)) == names:  # as in joined files
            continue
        game = _game_in("".join(cells[column : column + 1]), line)
        is_tagged = game.is_headed
        for at, (name, cell) in enumerate(zip(names, cells, strict=False)):
            tag = "FEN" if _is_a_start(name, cell) else name or f"Column{at + 1}"
            if is_tagged and tag.lower() in ("result", "fen"):  # in words, or of the last board
                tag += "Column"
            if cell and at != column:
                game.add_tag(tag, cell)
        if len(cells) > len(names):
            game.fault = (
                f"it has {len(cells)} columns, and the heading {len(names)}; "
                f'put quotes round a cell that holds "{separator}"'
            )
        elif not (game.lines or "FEN" in game.tags or is_tagged):
            game.fault = "it has no moves"
        yield game


def _game_in(cell: str, line: int) -> TaggedGame:
    """The cell may have moves, a list of them as Python prints it, or a whole game with tags."""
    if not has_a_tag(cell):
        moves = re.sub("['\"]", "", cell[1:-1]) if cell[:1] + cell[-1:] == "[]" else cell
        return TaggedGame(line, lines=dict(enumerate(moves.splitlines(), start=line)))
    game, *others = tagged_games(enumerate(cell.splitlines(), start=line))
    return evolve(game, fault="one cell has several games") if others else game


def _is_a_start(name: str, cell: str) -> bool:
    """In a match of teams, the Board is a number."""
    return bool(POSITION.fullmatch(name)) and not (name.lower() == "board" and cell.isdigit())
