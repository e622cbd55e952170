"""A position in the terminal, with its legal moves and its last move marked."""

from collections.abc import Iterator
from itertools import islice
from textwrap import fill
from typing import Any

from rich.console import Console
from rich.text import Text

from lazytree.game import MAX, MIN, State
from lazytree.notation import player_name
from lazytree.observe.pictures.diagram import LOOKS, Diagram, diagram_of
from lazytree.wording import one_line, printable

Cell = tuple[int, int]

EMPTY = ".- "
PLAYABLE = "#ffe066"
MOST_MOVES = 300
DARK_SQUARE = "#c69c6d"


def terminal(stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def show_board(console: Console, state: State, before: State | None = None) -> None:
    console.print()
    diagram = diagram_of(state)
    if diagram is None or diagram.look == "stones":
        console.print("\n".join(map(printable, str(state).splitlines())), "\n")
        return
    has_colour = console.color_system is not None and not console.no_color
    last = _arrival(diagram_of(before), diagram)
    for line in _lines(diagram, _playable(state, diagram), last, has_colour):
        console.print(line)
    if diagram.look == "discs":
        console.print(f"\n   {_disc_counts(state, diagram)}")
    console.print()


def legal_moves(state: State) -> str:
    names = one_line(" ".join(map(str, state.moves())), 600)
    return fill(f"legal: {names}", 78, subsequent_indent=" " * 7, break_on_hyphens=False)


def _lines(
    diagram: Diagram, playable: dict[Cell, Any], last: Cell | None, has_colour: bool
) -> Iterator[Text]:
    look = LOOKS[diagram.look]

    def cell(x: int, y: int, mark: str) -> Text:
        is_dark = diagram.look == "squares" and (x + y) % 2
        ground = DARK_SQUARE if is_dark else look.ground
        if (x, y) in playable:
            # With no coordinates to go by, the cell shows what to type.
            name = one_line(playable[x, y])
            glyph = "*" if diagram.files or len(name) > 3 else name
            ink = "#7b8794" if diagram.look == "marks" else PLAYABLE
        elif mark in EMPTY:
            glyph, ink = "·", look.lines or "#9db7e8"
        else:
            is_disc = has_colour and mark in "XO" and diagram.look != "marks"
            glyph = "●" if is_disc else printable(mark)
            ink = {"X": look.x, "O": look.o}.get(mark, "#111111")
        if (x, y) == last:
            return Text.assemble((f"[{glyph}]", f"bold {ink} on {ground}"))
        return Text.assemble((glyph.center(3), f"{ink} on {ground}"))

    if diagram.files:
        yield Text("   " + "".join(printable(name).center(3) for name in diagram.files), "dim")
    for y, row in enumerate(diagram.rows):
        cells = (cell(x, y, mark) for x, mark in enumerate(row.ljust(diagram.size[0])))
        rank = (f"{printable(diagram.ranks[y : y + 1]):>2} ", "dim")
        yield Text.assemble(rank, *cells)


def _playable(state: State, diagram: Diagram) -> dict[Cell, Any]:
    """The cell that each move fills. A game need not say: its diagrams show it."""
    moves = islice(state.moves(), MOST_MOVES)
    arrivals = ((_arrival(diagram, diagram_of(state.play(move))), move) for move in moves)
    return {cell: move for cell, move in arrivals if cell is not None}


def _arrival(before: Diagram | None, after: Diagram | None) -> Cell | None:
    if before is None or after is None:
        return None
    filled = [
        (x, y)
        for y, rows in enumerate(zip(before.rows, after.rows, strict=False))
        for x, (was, now) in enumerate(zip(*rows, strict=False))
        if was in EMPTY and now not in EMPTY
    ]
    return filled[0] if len(filled) == 1 else None


def _disc_counts(state: State, diagram: Diagram) -> str:
    marks = "".join(diagram.rows)
    sides = zip((MAX, MIN), "XO", strict=True)
    return "   ".join(f"{one_line(player_name(state, s))} {marks.count(mark)}" for s, mark in sides)
