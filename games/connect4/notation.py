"""Move lists and diagrams, as people type them."""

import re
from typing import NamedTuple

from games.connect4.bitboard import grid
from lazytree import LazytreeError, without_titles

SIZE = re.compile(r"\A([0-9]{1,9}) ?[X×] ?([0-9]{1,9})\b:?")
SIDE = re.compile(r"\b([XO]) TO (?:MOVE|PLAY)\b\.?")
COLUMNS = re.compile(r"(?<!\()\b[1-7]{4,}\b")
MOVE_NUMBER = re.compile(r"\b[0-9]+[.)]")
WITH_SCORE = re.compile(r"([0-9]{3,})[\s,;]+([-+−]?[0-9]{1,2})")


class Setup(NamedTuple):
    """A board's size and stones, and the moves to play on it."""

    columns: int
    rows: int
    x: int
    o: int
    moves: list[str]


def read(text: str) -> Setup:
    text = text.upper()
    side = SIDE.search(text)
    body = without_titles(SIDE.sub("", text), COLUMNS.search)
    size = SIZE.search(body)
    columns, rows = (int(size[1]), int(size[2])) if size else (7, 6)
    body = SIZE.sub("", body).strip()
    if re.search(r"[XO]|[._-] ?[._-]|\A[._]", body):
        setup = _read_diagram(body)
    else:
        setup = Setup(columns, rows, 0, 0, read_moves(body, columns))
    if size and (columns, rows) != (setup.columns, setup.rows):
        raise LazytreeError(f"the diagram is {setup.columns}x{setup.rows}, not {columns}x{rows}")
    mover = "XO"[((setup.x | setup.o).bit_count() + len(setup.moves)) % 2]
    if side and side[1] != mover:
        raise LazytreeError(f"the text has {side[1]} to move, but it is {mover}'s turn")
    return setup


def read_moves(text: str, columns: int) -> list[str]:
    if columns > 9:  # a column may have two digits, so only a gap ends one
        return re.findall(r"[^\s,;]+", MOVE_NUMBER.sub(" ", text))
    if scored := WITH_SCORE.fullmatch(text):
        raise LazytreeError(
            f'"{scored[2]}" could be a score or more moves: leave it out, or join it to the moves'
        )
    return re.findall(r"[0-9]|[^\s,;0-9-]+", MOVE_NUMBER.sub(" ", text))


def _labels(width: int) -> tuple[str, str]:
    """The numbers of the columns, whole or by their last digits. Other digits would be moves."""
    numbers = [str(column) for column in range(1, min(width, 100) + 1)]
    return "".join(numbers), "".join(number[-1] for number in numbers)


def _read_diagram(text: str) -> Setup:
    lines = (re.sub(r"[\s|,;]", "", line) for line in re.split(r"[\n/]", text))
    rows = [line for line in lines if line and not re.fullmatch(r"\+[-+]+", line)]
    width = next((len(row) for row in rows if not row.startswith("1")), 0)
    rows = [row for row in rows if row not in _labels(width)]
    cells, stones = grid(width, len(rows)), {"X": 0, "O": 0}
    for number, row in enumerate(rows, start=1):
        if len(row) != width:
            raise LazytreeError(f"row {number} of the diagram has {len(row)} cells, not {width}")
        for column, mark in enumerate(row.replace("0", "O"), start=1):
            place = f"row {number}, column {column} of the diagram"
            if mark in "._-":
                continue
            if mark not in stones:
                raise LazytreeError(f'{place} is "{mark}", not X, O or .')
            if any(below[column - 1 :].startswith((".", "_", "-")) for below in rows[number:]):
                raise LazytreeError(f"{place} has a stone above an empty cell")
            stones[mark] |= cells.cell(column, len(rows) - number)
    if stones["X"].bit_count() - stones["O"].bit_count() not in (0, 1):
        raise LazytreeError("the diagram cannot arise: X starts, and turns alternate")
    return Setup(width, len(rows), stones["X"], stones["O"], [])
