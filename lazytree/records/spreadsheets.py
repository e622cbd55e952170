"""Reading a spreadsheet that has a heading and then a game in each row."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from os import PathLike
from typing import NamedTuple

from attrs import evolve
from more_itertools import rstrip, take

from lazytree.records.pgn import TaggedGame, has_a_tag, tagged_games
from lazytree.storage.text import cells_of, join_quoted_lines, read_lines
from lazytree.titles import is_title

SEPARATORS = "\t;,|"
SAMPLE_ROWS = 20  # the layout is guessed from so many rows

# The names of columns that hold the moves, a starting position, or certainly no moves.
MOVES = re.compile(r"(?i)(game.?)?(moves|move.?(list|text)|transcript|p[gd]n)")
POSITION = re.compile(r"(?i)((start(ing)?|initial).?)?(fen|position|board)")
DETAIL = re.compile(
    r"(?i)(.*[\W_])?(id|no|#|number|round|year|date|event|eco|name|black|white|player.?[12]?"
    r"|elo|rating|result|winner|score[12]?)"
)
COUNT = re.compile(r"[0-9]{,3}")
SKIPPED_ROW = re.compile(
    r"""[-\s,;|:]*                # empty cells, or Markdown's rule under a heading
      | ```.*\s*                  # Markdown's fence
      | \#(\s.*|[^,;\t|]*)\s*     # a comment, but not a row such as #1,f5d6""",
    re.VERBOSE,
)

Plies = Callable[[str], int]


class _Layout(NamedTuple):
    heading_line: int
    separator: str
    names: list[str]
    moves_column: int


def read_spreadsheet(path: str | PathLike[str], plies: Plies) -> Iterator[TaggedGame] | None:
    """Read each row as a game, whose tags are the other columns. Return None for any other file.

    `plies` counts the moves in a cell. A column of starting positions becomes the tag FEN.
    """
    top = take(SAMPLE_ROWS, _rows(path))
    for at, separator in product(_possible_headings([row for _, row in top], plies), SEPARATORS):
        (line, heading), *below = top[at:]
        column = _moves_column(heading, [row for _, row in below], separator, plies)
        if column is not None:
            return _games(path, _Layout(line, separator, _cells(heading, separator), column))
    return None


def _rows(path: str | PathLike[str]) -> Iterator[tuple[int, str]]:
    rows = join_quoted_lines(read_lines(path))
    return ((line, row) for line, row in rows if not SKIPPED_ROW.fullmatch(row))


def _cells(row: str, separator: str) -> list[str]:
    return list(rstrip(cells_of(row, separator), lambda cell: not cell))


def _possible_headings(rows: list[str], plies: Plies) -> Sequence[int]:
    """The first row that names a column of moves, or else the rows of words, from the last up."""
    for at, row in enumerate(rows):
        cells = [cell.strip(' "\n') for cell in re.split(f"[{SEPARATORS}]", row)]
        if len(cells) > 1 and any(map(MOVES.fullmatch, cells)):
            return [at]
        if not is_title(row) or has_a_tag(row) or any(map(plies, cells)):
            return range(at)[::-1]
    return range(len(rows))[::-1]


def _moves_column(heading: str, below: list[str], separator: str, plies: Plies) -> int | None:
    """The column that holds the moves, or None if this is not the heading of a table of games."""
    names = _cells(heading, separator)
    rows = [cells for row in below if 1 < len(cells := _cells(row, separator)) <= len(names)]
    if not rows or 2 * len(rows) < len(below):
        return None
    candidates = [at for at, name in enumerate(names) if not DETAIL.fullmatch(name)]
    columns = {at: [row[at] for row in rows if at < len(row)] for at in candidates}
    moves_in = {at: sum(map(plies, cells)) for at, cells in columns.items()}
    most = max(moves_in.values(), default=0)

    def is_only_a_count(at: int) -> bool:
        return moves_in[at] < most and all(map(COUNT.fullmatch, columns[at]))

    # Prefer a column that is named for the moves, unless it only says how many there are.
    if named := [at for at in candidates if MOVES.fullmatch(names[at]) and not is_only_a_count(at)]:
        return max(named, key=lambda at: moves_in[at])
    # Otherwise take the column with the most moves. But "Games, May" may be a title above
    # transcripts with commas between their moves, so look for more evidence of a table.
    has_details = len(candidates) < len(names) or any(map(_numbers_the_rows, columns.values()))
    is_a_table = has_details or (f"{separator} " not in heading and sum(map(plies, below)) <= most)
    if is_a_table and most > len(rows):
        return max(candidates, key=lambda at: moves_in[at])
    # A table of positions alone has no such column, so give one past its last.
    return len(names) if any(map(_is_a_start, names, rows[0])) else None


def _numbers_the_rows(cells: list[str]) -> bool:
    return bool(cells) and cells == [str(number) for number in range(1, len(cells) + 1)]


def _games(path: str | PathLike[str], layout: _Layout) -> Iterator[TaggedGame]:
    heading, separator, names, column = layout
    for line, row in _rows(path):
        cells = _cells(row, separator)
        if line <= heading or cells == names:  # joined files repeat their heading
            continue
        game = _game_in("".join(cells[column : column + 1]), line)
        is_tagged = game.has_tags
        for at, (name, cell) in enumerate(zip(names, cells, strict=False)):
            tag = "FEN" if _is_a_start(name, cell) else name or f"Column{at + 1}"
            if is_tagged and tag.lower() in ("result", "fen"):
                tag += "Column"  # trust the game's own tags: this may be words, or the last board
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
    """Read a cell that has moves, a Python list of moves, or a whole game with its tags."""
    if not has_a_tag(cell):
        moves = re.sub("['\"]", "", cell[1:-1]) if cell[:1] + cell[-1:] == "[]" else cell
        return TaggedGame(line, lines=dict(enumerate(moves.splitlines(), start=line)))
    game, *others = tagged_games(enumerate(cell.splitlines(), start=line))
    return evolve(game, fault="one cell has several games") if others else game


def _is_a_start(name: str, cell: str) -> bool:
    """Whether the cell is a starting position. In a team match, a Board is only a number."""
    return bool(POSITION.fullmatch(name)) and not (name.lower() == "board" and cell.isdigit())
