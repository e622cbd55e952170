"""A position as text and as a diagram. White's home is at the bottom right."""

from collections.abc import Iterator, Sequence

from games.backgammon.moves import Roll
from games.backgammon.sides import BAR, OFF
from lazytree import MIN, Diagram, Turn

Counts = Sequence[int]
Stack = tuple[str, int]
"""A side's mark, and a number of its checkers."""

HEIGHT = 5
TOP = (*range(13, 19), BAR, *range(19, 25), OFF)
BOTTOM = (*range(12, 6, -1), BAR, *range(6, 0, -1), OFF)
"""The place that each column shows, in White's numbering."""


def text(white: Counts, black: Counts, mover: Turn | None) -> str:
    """Draw the board as text. The points are numbered from the mover's side, as its plays are."""

    def line(cells: Sequence[str], wall: str = "|") -> str:
        left, bar, right = cells[:6], cells[6:7], cells[7:13]
        parts = ("".join(f"{cell:>2} " for cell in part) for part in (left, bar, right))
        return f"{wall}{wall.join(parts)}{wall}"

    top, bottom = _halves(white, black)
    rows = [line(row) for row in [*_rows(top), [""] * len(TOP), *_rows(bottom)[::-1]]]
    rows[0] += f" X Black: {_summary(black)}"
    rows[-1] += f" O White: {_summary(white)}"
    above, below = (line(_numbers(each, mover), wall=" ").rstrip() for each in (TOP, BOTTOM))
    return "\n".join([above, *rows, below])


def diagram(white: Counts, black: Counts, mover: Turn | None, dice: Roll | None) -> Diagram:
    top, bottom = _halves(white, black)
    blank = [""] * len(TOP)
    middle = [*blank[:9], *map(str, dice), *blank[11:]] if dice else blank
    cells = [_numbers(TOP, mover), *_rows(top), middle, *_rows(bottom)[::-1]]
    cells.append(_numbers(BOTTOM, mover))
    marks = [blank, *_rows(top, False), blank, *_rows(bottom, False)[::-1], blank]
    labels = [
        (x, y, cell) for y, row in enumerate(cells) for x, cell in enumerate(row) if cell.isdigit()
    ]
    # In a diagram X is MAX's piece, whatever its colour.
    rows = ("".join({"O": "X", "X": "O"}.get(mark, " ") for mark in row) for row in marks)
    return Diagram(rows, look="points", labels=tuple(labels))


def _halves(white: Counts, black: Counts) -> Iterator[list[Stack]]:
    """A side's bar is beside the points where it enters, and its tray beside its home."""
    for places, bar, tray in (
        (TOP, ("O", white[BAR]), ("X", black[OFF])),
        (BOTTOM, ("X", black[BAR]), ("O", white[OFF])),
    ):
        points = {n: ("O", white[n]) if white[n] else ("X", black[BAR - n]) for n in places}
        yield list((points | {BAR: bar, OFF: tray}).values())


def _rows(stacks: Sequence[Stack], counted: bool = True) -> list[list[str]]:
    """The rows from the edge inward. A tall stack shows its size in place of its last checker."""

    def cell(mark: str, number: int, height: int) -> str:
        return str(number) if counted and height == HEIGHT < number else mark * (number >= height)

    return [[cell(*stack, height) for stack in stacks] for height in range(1, HEIGHT + 1)]


def _numbers(places: Sequence[int], mover: Turn | None) -> list[str]:
    return ["" if n in (BAR, OFF) else str(BAR - n if mover is MIN else n) for n in places]


def _summary(side: Counts) -> str:
    pips = sum(place * number for place, number in enumerate(side))
    return f"{pips} pips" + f", {side[OFF]} off" * (side[OFF] > 0)
