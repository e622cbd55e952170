"""A position in the terminal, with its legal moves and its last move marked."""

from collections.abc import Iterator
from itertools import islice
from textwrap import fill
from typing import Any

from attrs import frozen
from rich.console import Console
from rich.text import Text

from lazytree.game import MAX, MIN, State
from lazytree.states.diagram import (
    BLACK_CHESSMEN,
    LOOKS,
    SOLID,
    WHITE_CHESSMEN,
    Diagram,
    Look,
    diagram_of,
    never_an_emoji,
)
from lazytree.states.notation import player_name
from lazytree.wording import listed, one_line, printable

Cell = tuple[int, int]

EMPTY = ".- "
KINGS = {Diagram.X_KING: "X", Diagram.O_KING: "O"}
CHESSMEN = dict(zip(WHITE_CHESSMEN + BLACK_CHESSMEN, "KQRBNPkqrbnp", strict=True))
MOST_MARKED = 300
# A picture's slots are holes with discs in them. Here a stone lies on the blue itself.
TERMINAL_LOOKS = LOOKS | {
    "slots": Look(ground="#0b2f7a", lines="#5f87d7", x="#ff5f5f", o="#ffd700")
}
SQUARES = LOOKS["squares"].ground, "#c69c6d"
CHESS_SQUARES = "#c69c6d", "#9a6b3c"  # darker, since White's men stand on both
FAINT = "#7b8794"


def terminal(stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def show_board(console: Console, state: Any, before: State | None = None) -> None:
    """What has no diagram, be it a state or text, is shown by its `str`."""
    diagram = diagram_of(state)
    if diagram is None or diagram.look == "points":
        lines = [Text(printable(line)) for line in str(state).splitlines()]
    elif diagram.look == "stones":
        heaps = (printable(row).replace("X", "● ") for row in diagram.rows)
        lines = [Text.assemble((f"{n:2}  ", "dim"), heap) for n, heap in enumerate(heaps, start=1)]
    else:
        has_colour = console.color_system is not None and not console.no_color
        last = _arrival(diagram_of(before), diagram)
        playable = {} if _has_chessmen(diagram) else _playable(state, diagram)
        lines = list(BoardView(diagram, playable, last, has_colour).lines(state))
    console.print("", *lines, "", sep="\n")


def legal_moves(state: State) -> str:
    names = one_line(listed(state.moves()), 600)
    return fill(f"legal: {names}", 78, subsequent_indent=" " * 7, break_on_hyphens=False)


@frozen
class BoardView:
    diagram: Diagram
    playable: dict[Cell, Any]
    last: Cell | None
    has_colour: bool

    def lines(self, state: State) -> Iterator[Text]:
        files, ranks, (width, _) = self.diagram.files, self.diagram.ranks, self.diagram.size
        if files:
            yield Text("   " + "".join(printable(name).center(3) for name in files), "dim")
        for y, (row, numbers) in enumerate(
            zip(self.diagram.rows, self.diagram.numbering(), strict=False)
        ):
            cells = [self._cell(mark, (x, y)) for x, mark in enumerate(row.ljust(width))]
            beside = Text(f"    {numbers}".rstrip(), "dim")
            yield Text.assemble((f"{printable(ranks[y : y + 1]):>2} ", "dim"), *cells, beside)
        if self.diagram.look != "marks" and not _has_chessmen(self.diagram):
            yield Text.assemble("\n   ", *self._key(state))

    def _key(self, state: State) -> Iterator[Text | str]:
        for side, mark in (MAX, "X"), (MIN, "O"):
            count = f" {''.join(self.diagram.rows).count(mark)}" * (self.diagram.look == "discs")
            yield self._cell(mark, (-1, -1))
            yield f" {one_line(player_name(state, side))}{count}  "

    def _cell(self, mark: str, cell: Cell) -> Text:
        glyph, ink = self._glyph(mark, cell)
        ground = TERMINAL_LOOKS[self.diagram.look].ground
        if self.diagram.look == "squares":
            ground = (CHESS_SQUARES if _has_chessmen(self.diagram) else SQUARES)[sum(cell) % 2]
        style = f"{ink} on {ground}"
        if cell == self.last:
            return Text.assemble((never_an_emoji(f"[{glyph}]"), f"bold {style}"))
        return Text.assemble((never_an_emoji(glyph.center(3)), style))

    def _glyph(self, mark: str, cell: Cell) -> tuple[str, str]:
        look, has_discs = TERMINAL_LOOKS[self.diagram.look], self.diagram.look != "marks"
        if cell in self.playable:
            # With no coordinates to go by, the cell shows what to type.
            name = one_line(self.playable[cell])
            glyph = "*" if self.diagram.files or self.diagram.numbered or len(name) > 3 else name
            return glyph, "#87ffff" if self.diagram.look in ("discs", "slots") else FAINT
        if mark in EMPTY:
            is_unused = self.diagram.numbered and sum(cell) % 2 == 0
            return " " if is_unused else "·", look.lines or FAINT
        if mark in CHESSMEN:
            ink = look.o if mark in WHITE_CHESSMEN else look.x
            return mark.translate(SOLID) if self.has_colour else CHESSMEN[mark], ink
        if mark in KINGS:
            man = KINGS[mark]
            return "♚" if self.has_colour else f"{man}{man}", look.x if man == "X" else look.o
        if mark in "XO":
            return "●" if has_discs and self.has_colour else mark, look.x if mark == "X" else look.o
        return printable(mark), "#111111"


def _playable(state: State, diagram: Diagram) -> dict[Cell, Any]:
    """The cell that each move fills. A game need not say: its diagrams show it."""
    moves = islice(state.moves(), MOST_MARKED)
    arrivals = ((_arrival(diagram, diagram_of(state.play(move))), move) for move in moves)
    return {cell: move for cell, move in arrivals if cell is not None}


def _arrival(before: Diagram | None, after: Diagram | None) -> Cell | None:
    if before is None or after is None:
        return None
    was_empty = {
        (x, y): was in EMPTY
        for y, rows in enumerate(zip(before.rows, after.rows, strict=False))
        for x, (was, now) in enumerate(zip(*rows, strict=False))
        if was != now and now not in EMPTY
    }
    filled = [cell for cell in was_empty if was_empty[cell]] or list(was_empty)  # or taken over
    return filled[0] if len(filled) == 1 else None


def _has_chessmen(diagram: Diagram) -> bool:
    """They need no key, and a square that several of them can reach names no move."""
    return not CHESSMEN.keys().isdisjoint("".join(diagram.rows))
