"""A person at the terminal: choosing the players, asking for a move, and showing a position."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from importlib import import_module
from itertools import islice
from operator import length_hint
from textwrap import fill
from typing import NamedTuple

from attrs import frozen
from rich.console import Console
from rich.text import Text

from lazytree.arena.players import Player
from lazytree.catalogue import Game, load_player
from lazytree.catalogue.players import EXAMPLES, is_human, naming_the_player, parse_spec
from lazytree.catalogue.solving import METHODS
from lazytree.cli.output import counting
from lazytree.errors import IllegalMoveError, LazytreeError
from lazytree.game import MAX, MIN, State
from lazytree.protocols import HasParseMove, HasView, has, hides_information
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
from lazytree.states.notation import named_move, player_name, read_moves, require_distinct_names
from lazytree.states.secrecy import view_name
from lazytree.wording import listed, one_line, printable

PLAYERS = (
    f"A PLAYER is {EXAMPLES}. Checkers also has samuel; chess has turochamp, shannon_a, shannon_b "
    "and uci:command=PROGRAM; Pig has hold_at:stake=20 and optimal; poker has equilibrium and "
    "sampling:samples=20; the Wumpus world has explorer. Settings follow commas. "
    "Every player takes name=TEXT, and all but a human take book=FILE and blunder=0.1. "
    "Some take depth=N, nodes=N, evaluator=NAME or slack=2."
)


class Entrant(NamedTuple):
    """A player with the name that it has in tables and records."""

    name: str
    player: Player
    is_human: bool


def read_players(game: Game, specs: Iterable[str]) -> dict[str, Entrant]:
    """Read several specs. A name that is taken already gets a number, as in `random #2`."""
    entrants: dict[str, Entrant] = {}
    for entrant in (read_player(game, spec) for spec in specs):
        names = (entrant.name, *(f"{entrant.name} #{n + 2}" for n in range(len(entrants))))
        entrants[next(name for name in names if name not in entrants)] = entrant
    return entrants


def read_player(game: Game, spec: str) -> Entrant:
    with naming_the_player(spec):
        settings = parse_spec(spec)[1]
        name = one_line(settings.pop("name", "") or spec)
        if is_human(spec) and settings:
            raise LazytreeError("a human's only setting is name")
    player = Human() if is_human(spec) else load_player(game, spec, progress=_cfr_progress)
    return Entrant(name, player, is_human(spec))


def _cfr_progress(iterations: Iterable[int]) -> Iterator[int]:
    with counting(METHODS["cfr+"], length_hint(iterations)) as counted:
        yield from counted(iterations)


# Asking for a move


class Human:
    """A person as a player in a match, where there are no hints and no undo."""

    is_a_person = True

    def __init__(self) -> None:
        self._after_last_move: State | None = None

    def __call__(self, state: State) -> object:
        console = terminal(stderr=True)
        show_board(console, state, before=self._after_last_move)
        console.print(legal_moves_text(state))
        while isinstance(answer := ask(console, state, ["quit"]), TypedCommand):
            if answer.command == "quit":
                raise KeyboardInterrupt  # any other exception would forfeit the game
        self._after_last_move = state.play(answer)
        return answer

    def __repr__(self) -> str:
        return "human"


class TypedCommand(NamedTuple):
    """A command that was typed in place of a move, and the rest of its line."""

    command: str
    argument: str = ""


def terminal(stderr: bool = False) -> Console:
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False, soft_wrap=True)


def ask(console: Console, state: State, commands: Collection[str]) -> object:
    """Ask until the answer is a legal move or a `TypedCommand`. The end of input means `quit`."""
    is_over = state.outcome() is not None
    prompt = "> " if is_over else f"{one_line(player_name(state, state.turn))}> "
    while (typed := read_line(console, prompt)) is not None:
        if len(moves := _moves_in(state, typed)) == 1:
            return moves[0]
        word, _, argument = typed.partition(" ")
        # A first letter is enough. Since `h` means `hint`, `?` stands for `help`.
        named = [name for name in commands if word.lower() in (name, name[0])]
        if named or word == "?":
            return TypedCommand(named[0] if named else "help", argument.strip())
        if is_over and not typed:
            return TypedCommand("again" if "again" in commands else "quit")
        if typed:
            console.print(f"{_why_illegal(state, typed)}. Commands: {', '.join(commands)}.")
            if not is_over:
                console.print(legal_moves_text(state))
    return TypedCommand("quit")


def read_line(console: Console, prompt: str) -> str | None:
    try:
        if console.is_terminal and not console.stderr:
            with suppress(ImportError):
                import_module("readline")  # importing it gives `input` line editing
            return input(prompt).strip()
        return console.input(prompt, markup=False, emoji=False).strip()
    except EOFError:
        console.print()
        return None


def legal_moves_text(state: State) -> str:
    names = one_line(listed(state.moves()), 600)
    return fill(f"legal: {names}", 78, subsequent_indent=" " * 7, break_on_hyphens=False)


def _moves_in(state: State, typed: str) -> list[object]:
    named = [move for move in state.moves() if str(move) == typed]  # a name may have spaces
    require_distinct_names(state, named)
    try:
        if hides_information(state):  # playing a list of moves might reveal a secret
            return named or [named_move(state, list(state.moves()), typed)]
        return named or [move for _, move, _ in read_moves(state, typed)]
    except LazytreeError:
        return []


def _why_illegal(state: State, typed: str) -> str:
    """A game that parses its own moves may give a better reason, such as an ambiguous name."""
    try:
        with suppress(IllegalMoveError):
            if has(state, HasParseMove):
                state.parse_move(typed)
    except LazytreeError as error:
        return one_line(error, 500)
    return f'"{one_line(typed, 40)}" is not a legal move'


# Showing a position

_Cell = tuple[int, int]

_EMPTY = ".- "
_KINGS = {Diagram.X_KING: "X", Diagram.O_KING: "O"}
_CHESSMEN = dict(zip(WHITE_CHESSMEN + BLACK_CHESSMEN, "KQRBNPkqrbnp", strict=True))
_MAX_MARKED_MOVES = 300
# In a picture, a disc sits in a white hole. Here it lies on the blue, which must be darker.
_TERMINAL_LOOKS = LOOKS | {
    "slots": Look(ground="#0b2f7a", lines="#5f87d7", x="#ff5f5f", o="#ffd700")
}
_SQUARES = LOOKS["squares"].ground, "#c69c6d"
_CHESS_SQUARES = "#c69c6d", "#9a6b3c"  # darker, so that white pieces show on both
_FAINT = "#7b8794"


def show_board(console: Console, state: State, before: State | None = None) -> None:
    """Show a position with its legal moves marked, and the move that led to it from `before`."""
    diagram = diagram_of(state)
    if diagram is None or diagram.look == "points":
        show_text(console, str(state))
        return
    if diagram.look == "stones":
        heaps = (printable(row).replace("X", "● ") for row in diagram.rows)
        lines = [Text.assemble((f"{n:2}  ", "dim"), heap) for n, heap in enumerate(heaps, start=1)]
    else:
        has_colour = console.color_system is not None and not console.no_color
        last = _filled_cell(diagram_of(before), diagram)
        playable = {} if _has_chessmen(diagram) else _playable(state, diagram)
        lines = list(_BoardView(diagram, playable, last, has_colour).lines(state))
    console.print("", *lines, "", sep="\n")


def show_text(console: Console, text: str) -> None:
    console.print("", *(Text(printable(line)) for line in text.splitlines()), "", sep="\n")


def view_text(state: State) -> str:
    """What the player to move knows, in a game that hides information."""
    assert has(state, HasView)
    return view_name(state.view())


@frozen
class _BoardView:
    diagram: Diagram
    playable: dict[_Cell, object]
    last: _Cell | None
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

    def _cell(self, mark: str, cell: _Cell) -> Text:
        glyph, ink = self._glyph(mark, cell)
        ground = _TERMINAL_LOOKS[self.diagram.look].ground
        if self.diagram.look == "squares":
            ground = (_CHESS_SQUARES if _has_chessmen(self.diagram) else _SQUARES)[sum(cell) % 2]
        style = f"{ink} on {ground}"
        if cell == self.last:
            return Text.assemble((never_an_emoji(f"[{glyph}]"), f"bold {style}"))
        return Text.assemble((never_an_emoji(glyph.center(3)), style))

    def _glyph(self, mark: str, cell: _Cell) -> tuple[str, str]:
        look, has_discs = _TERMINAL_LOOKS[self.diagram.look], self.diagram.look != "marks"
        if cell in self.playable:
            # On a board without coordinates, the cell shows what to type.
            name = one_line(self.playable[cell])
            glyph = "*" if self.diagram.files or self.diagram.numbered or len(name) > 3 else name
            return glyph, "#87ffff" if self.diagram.look in ("discs", "slots") else _FAINT
        if mark in _EMPTY:
            is_unused = self.diagram.numbered and sum(cell) % 2 == 0
            return " " if is_unused else "·", look.lines or _FAINT
        if mark in _CHESSMEN:
            ink = look.o if mark in WHITE_CHESSMEN else look.x
            return mark.translate(SOLID) if self.has_colour else _CHESSMEN[mark], ink
        if mark in _KINGS:
            man = _KINGS[mark]
            return "♚" if self.has_colour else f"{man}{man}", look.x if man == "X" else look.o
        if mark in "XO":
            return "●" if has_discs and self.has_colour else mark, look.x if mark == "X" else look.o
        return printable(mark), "#111111"


def _playable(state: State, diagram: Diagram) -> dict[_Cell, object]:
    """Find the cell that each move fills, by comparing the diagrams before and after it."""
    moves = islice(state.moves(), _MAX_MARKED_MOVES)
    arrivals = ((_filled_cell(diagram, diagram_of(state.play(move))), move) for move in moves)
    return {cell: move for cell, move in arrivals if cell is not None}


def _filled_cell(before: Diagram | None, after: Diagram | None) -> _Cell | None:
    if before is None or after is None:
        return None
    was_empty = {
        (x, y): was in _EMPTY
        for y, rows in enumerate(zip(before.rows, after.rows, strict=False))
        for x, (was, now) in enumerate(zip(*rows, strict=False))
        if was != now and now not in _EMPTY
    }
    filled = [cell for cell in was_empty if was_empty[cell]] or list(was_empty)  # or captured
    return filled[0] if len(filled) == 1 else None


def _has_chessmen(diagram: Diagram) -> bool:
    """A chessboard needs no key, and marks no moves, since several pieces may reach a square."""
    return not _CHESSMEN.keys().isdisjoint("".join(diagram.rows))
