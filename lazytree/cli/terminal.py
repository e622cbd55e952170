"""A person at the terminal: showing a position, and asking for a move."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from importlib import import_module
from itertools import islice
from operator import length_hint
from textwrap import fill
from typing import Any, NamedTuple

from attrs import frozen
from rich.console import Console
from rich.text import Text

from lazytree.arena import varied
from lazytree.arena.players import Player, SeatedPlayer
from lazytree.catalogue import Game, load_player
from lazytree.catalogue.players import EXAMPLES, blaming, is_human, split
from lazytree.catalogue.solving import METHODS
from lazytree.cli.output import counting
from lazytree.errors import IllegalMoveError, LazytreeError
from lazytree.game import MAX, MIN, State
from lazytree.protocols import HasParseMove, has, hides_information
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
from lazytree.wording import listed, one_line, printable

# --- A position in the terminal, with its legal moves and its last move marked.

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


# --- Asking a person for a move.


class Request(NamedTuple):
    """A command that was typed in place of a move, and the rest of its line."""

    command: str
    argument: str = ""


def ask(console: Console, state: State, commands: Collection[str]) -> Any:
    """A legal move or a `Request`, however many tries it takes. The end of input is `quit`."""
    is_over = state.outcome() is not None
    prompt = "> " if is_over else f"{one_line(player_name(state, state.turn))}> "
    while (typed := read_line(console, prompt)) is not None:
        if len(moves := _moves_in(state, typed)) == 1:
            return moves[0]
        word, _, argument = typed.partition(" ")
        # A first letter will do, but `h` is for `hint` and `?` for `help`.
        named = [name for name in commands if word.lower() in (name, name[0])]
        if named or word == "?":
            return Request(named[0] if named else "help", argument.strip())
        if is_over and not typed:
            return Request("again" if "again" in commands else "quit")
        if typed:
            console.print(f"{_objection(state, typed)}. {_advice(state, commands)}")
    return Request("quit")


def read_line(console: Console, prompt: str) -> str | None:
    try:
        if console.is_terminal and not console.stderr:
            with suppress(ImportError):
                import_module("readline")  # which lets `input` edit the line
            return input(prompt).strip()
        return console.input(prompt, markup=False, emoji=False).strip()
    except EOFError:
        console.print()
        return None


class Human:
    """A person as a player of a match, which allows no hint and no undo."""

    is_a_person = True

    def __init__(self) -> None:
        self._left: State | None = None

    def __call__(self, state: State) -> Any:
        console = terminal(stderr=True)
        show_board(console, state, before=self._left)
        console.print(legal_moves(state))
        while isinstance(answer := ask(console, state, ["quit"]), Request):
            if answer.command == "quit":
                raise KeyboardInterrupt  # any error would forfeit the game
        self._left = state.play(answer)
        return answer

    def __repr__(self) -> str:
        return "human"


def _moves_in(state: State, typed: str) -> list[Any]:
    named = [move for move in state.moves() if str(move) == typed]  # it may have spaces
    require_distinct_names(state, named)
    try:
        if hides_information(state):  # trying a list of moves might tell a secret
            return named or [named_move(state, list(state.moves()), typed)]
        return named or [move for _, move, _ in read_moves(state, typed)]
    except LazytreeError:
        return []


def _objection(state: State, typed: str) -> str:
    """A game that parses its moves may know better, as when a word fits two of them."""
    try:
        with suppress(IllegalMoveError):
            if has(state, HasParseMove):
                state.parse_move(typed)
    except LazytreeError as error:
        return one_line(error, 500)
    return f'"{one_line(typed, 40)}" is not a legal move'


def _advice(state: State, commands: Collection[str]) -> str:
    moves = f"\n{legal_moves(state)}" if state.outcome() is None else ""
    return f"Commands: {', '.join(commands)}.{moves}"


# --- The PLAYERs of a command: each has a name, and may be a person at the terminal.

PLAYERS = (
    f"A PLAYER is {EXAMPLES}. Checkers also has samuel; chess has turochamp, shannon_a, shannon_b "
    "and uci:command=PROGRAM; Pig has hold_at:stake=20 and optimal; poker has equilibrium and "
    "sampling:samples=20; the Wumpus world has explorer. Settings follow commas. "
    "All take name=TEXT, all but a human book=FILE and blunder=0.1, "
    "and some depth=N, nodes=N, evaluator=NAME or slack=2."
)


class Entrant(NamedTuple):
    name: str
    player: Player
    is_human: bool


def read_players(game: Game, specs: Iterable[str]) -> dict[str, Entrant]:
    """The players under names that differ."""
    entrants: dict[str, Entrant] = {}
    for entrant in (read_player(game, spec) for spec in specs):
        names = (entrant.name, *(f"{entrant.name} #{n + 2}" for n in range(len(entrants))))
        entrants[next(name for name in names if name not in entrants)] = entrant
    return entrants


def read_player(game: Game, spec: str) -> Entrant:
    with blaming(spec):
        settings = split(spec)[1]
        name = one_line(settings.pop("name", "") or spec)
        if is_human(spec) and settings:
            raise LazytreeError("a human's only setting is name")
    player = Human() if is_human(spec) else load_player(game, spec, progress=_solving)
    return Entrant(name, player, is_human(spec))


def read_search(game: Game, spec: str) -> tuple[Player, float]:
    """For a book: the search that ranks the moves, and the slack within which it keeps them."""
    found = read_player(game, spec).player
    if is_human(spec) or {"book", "blunder"} & set(split(spec)[1]):
        raise LazytreeError("a book needs a plain search, such as tuned:depth=6,slack=1")
    if isinstance(found, SeatedPlayer) and found.function is varied and len(found.args) == 2:
        return found.args
    return found, 0


def _solving(iterations: Iterable[Any]) -> Iterator[Any]:
    with counting(METHODS["cfr+"], length_hint(iterations)) as counted:
        yield from counted(iterations)
