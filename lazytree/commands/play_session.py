"""A session of play in the terminal: whose turn it is, and what a person may do and see."""

from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from pathlib import Path
from random import Random

from attrs import Factory, define
from more_itertools import locate
from rich.console import Console
from rich.live import Live
from rich.text import Text
from toolz import dissoc

from lazytree import Node, Result
from lazytree.arena import Seat, at_random
from lazytree.arena.players import Locker, Player
from lazytree.arena.playing import Position, advance
from lazytree.cli.output import BoardCounter
from lazytree.cli.terminal import (
    Entrant,
    TypedCommand,
    ask,
    legal_moves_text,
    read_line,
    show_board,
    show_text,
    view_text,
)
from lazytree.commands.search import ending
from lazytree.errors import ForfeitError, LazytreeError
from lazytree.game import CHANCE, MAX, MIN, State, Turn
from lazytree.protocols import HasShownTo, has, hides_information, is_for_one
from lazytree.records import GameRecord
from lazytree.records.journal import write_records
from lazytree.records.record import Opening, Seen
from lazytree.states.notation import PASS, player_name
from lazytree.states.outcomes import draw_value, winner
from lazytree.steps import Pipeline, run
from lazytree.storage.files import expand_user, write_lock
from lazytree.watching import watching
from lazytree.wording import format_exactly, format_value, one_line, plural

_LINES_SHOWN = 6

_COMMANDS = {
    "again": "play another game, once this one is over",
    "hint": "ask for a good move",
    "undo": "take back your last move",
    "save": "keep the game in a file from now on: save FILE",
    "quit": "leave",
    "help": "show this",
}


@define
class Session:
    """The game in progress as its `positions`, and the `earlier` games of the same session.

    If the game hides information, a person sees only what their side may know, and cannot undo.
    They can play again instead, since one deal says little.
    """

    console: Console
    start: State
    opening: Opening
    positions: list[Position]
    entrants: Mapping[Turn, Entrant]
    adviser: Callable[[], Player]
    settings: Mapping[str, object]
    path: Path | None
    earlier: list[GameRecord]
    forfeit: ForfeitError | None = None
    locker: Locker = Factory(Locker)

    def run(self) -> None:
        """Play until a person quits, or until a game between programs ends."""
        self.console.print(self._seating())
        if self._has_a_human:
            self.console.print(f"Type a move, or one of: {', '.join(self._commands)}.")
        self._show_and_save()
        while self._has_a_human or not self._is_over:
            if self._is_over or self._is_a_humans_choice(self.state):
                if (answer := ask(self.console, self.state, self._commands)) == TypedCommand(
                    "quit"
                ):
                    return
                self._obey(answer)
            else:
                self._move_automatically()

    @property
    def state(self) -> State:
        state: State = self.positions[-1].state
        return state

    def record(self) -> GameRecord:
        def game() -> Iterator[Position]:
            yield from self.positions
            if self.forfeit:
                raise self.forfeit

        players = self.entrants[MAX].name, self.entrants[MIN].name if MIN in self.entrants else ""
        number, draw = len(self.earlier) + 1, draw_value(self.start)
        return GameRecord.of(
            game(), number=number, players=players, opening=self.opening, draw_value=draw
        )

    def fields(self) -> dict[str, object]:
        """The game for JSON. If it has secrets, a person gets only their own moves and view."""
        fields, side = self.record().fields(), self._uninformed_side
        if side is None:
            return fields
        steps = pairwise(self.positions)
        moves = [str(each.move) if was.state.turn is side else None for was, each in steps]
        states = (each.state for each in reversed(self.positions) if each.state.turn is side)
        view = next((view_text(each) for each in states if each.outcome() is None), None)
        opening = {"position": None, "opening": [None] * len(self.opening.moves)}
        return fields | opening | {"moves": moves, "view": view, "reason": self._forfeit_reason()}

    def summary(self) -> str:
        """The moves of the game, or if they hold secrets, the person's total payoff."""
        if self._uninformed_side is None:
            moves = " ".join([*self.opening.moves, *self.record().moves])
            return f"Moves: {one_line(moves, 10_000) or 'none'}"
        gains = list(self._payoffs())
        total = f"{'+' * (sum(gains) > 0)}{format_value(sum(gains))}"
        return f"Your total after {plural(len(gains), 'game')}: {total}" if gains else "No result."

    # Commands and moves

    def _obey(self, answer: object) -> None:
        try:
            match answer:
                case TypedCommand("again") if self._is_over:
                    self._play_again()
                case TypedCommand("hint") if not self._is_over:
                    self._hint()
                case TypedCommand("undo"):
                    self._undo()
                case TypedCommand("save", name):
                    self._save_as(name)
                case _ if isinstance(answer, TypedCommand) or self._is_over:
                    for command, meaning in self._commands.items():
                        self.console.print(f"  {command}  {meaning}")
                case move:
                    self.positions.append(Position(self.state.play(move), move))
                    self._show_and_save()
        except LazytreeError as error:
            self.console.print(one_line(error, 500))

    def _play_again(self) -> None:
        self.earlier.append(self.record())
        self.positions, self.forfeit = self.positions[:1], None
        if not is_for_one(self.start):  # one seat is usually the better, so the players swap
            self.entrants = {MAX: self.entrants[MIN], MIN: self.entrants[MAX]}
        self.console.print(f"\n{self._seating()}")
        self._show_and_save()

    def _hint(self) -> None:
        try:
            self._consult(self.adviser(), "Try")
        except ForfeitError as error:
            raise LazytreeError(f"No hint: the --hints player {error.reason}") from None

    def _undo(self) -> None:
        states = (each.state for each in self.positions[:-1])
        if not (choices := list(locate(states, self._is_a_humans_choice))):
            raise LazytreeError("There is no move of yours to take back.")
        self.positions, self.forfeit = self.positions[: choices[-1] + 1], None
        self._show_and_save()

    def _save_as(self, name: str) -> None:
        path = expand_user(name.strip("\"'")) if name else self.path
        if path is None:
            raise LazytreeError("Name a file, as in: save game.jsonl")
        if path != self.path and path.is_file():
            answer = read_line(self.console, f"{one_line(path)} exists. Replace it? (y/n) ")
            if (answer or "").lower() not in ("y", "yes"):
                raise LazytreeError("Not saved.")
        if not (self.path and path.resolve() == self.path.resolve()):
            self.locker.enter_context(write_lock(path))
        self._write(path)
        self.path = path
        self.console.print(f"Saved in {one_line(path)}, as every later move will be.")

    def _move_automatically(self) -> None:
        """Make a program's move, a move of chance, or a person's forced pass."""
        turn = self.state.turn
        player = (
            at_random() if turn is CHANCE or self._is_human(turn) else self.entrants[turn].player
        )
        chance = "Chance gives" if self._is_hidden else "The dice give"
        announcement = chance if turn is CHANCE else f"{self._name(turn)} plays"
        try:
            self.positions.append(self._consult(player, announcement))
        except ForfeitError as forfeit:
            self.forfeit = forfeit
        self._show_and_save()

    def _consult(self, player: Player, announcement: str) -> Position:
        """Ask a player for a move, and show as much of the move and its search as is public."""
        thinking = _Thinking(self.console)
        moves = (*self.opening.moves, *(each.move for each in self.positions[1:]))
        seat = Seat(self._random(), run if self._is_hidden else thinking.run, moves, self.locker)
        position = advance(self.state, player, seat)
        if self._viewer in (None, self.state.turn):
            self.console.print(one_line(f"{announcement} {position.move}"), style="bold")
        if self._is_hidden:
            return Position(position.state, position.move)
        thinking.report(self.state, position.result)
        return position

    def _random(self) -> Random:
        game = f" game {len(self.earlier) + 1}" if self.earlier else ""
        return Random(f"{self.settings['seed']} {len(self.positions)}{game}")

    # What the terminal shows

    def _show_and_save(self) -> None:
        if self.state.turn is not CHANCE or self._is_over:  # a move of chance follows at once
            self._show_position()
        if self._is_over:
            total = f" {self.summary()}" if self._uninformed_side and self.earlier else ""
            self.console.print(one_line(self._ending() + total, 500), style="bold")
            if self._has_a_human and self._is_hidden:
                self.console.print("Press Enter for another game, or type quit.")
            elif self._has_a_human:
                self.console.print("Press Enter to leave, or type undo, or save FILE.")
        elif self._is_a_humans_choice(self.state):
            self.console.print(legal_moves_text(self.state))
        if self.path:
            self._write(self.path)

    def _write(self, path: Path) -> None:
        games = [*self.earlier, self.record()]
        write_records(path, self.start, self.settings, games, sealed=self._is_hidden)

    def _show_position(self) -> None:
        state, viewer, has_ended = self.state, self._viewer, self.state.outcome() is not None
        if viewer is None:
            before = self.positions[-2].state if len(self.positions) > 1 else None
            show_board(self.console, state, before)
        elif (has_ended or state.turn is viewer) and has(state, HasShownTo):
            show_text(self.console, state.shown_to(viewer))
        elif state.turn is viewer and not has_ended:
            show_text(self.console, view_text(state))

    def _seating(self) -> str:
        sides = (f"{self._name(side)}: {each.name}" for side, each in self.entrants.items())
        return "   ".join(map(one_line, sides))

    def _ending(self) -> str:
        if self.forfeit:
            return f"{self._name(self.forfeit.turn)} forfeits: it {self._forfeit_reason()}"
        outcome, draw = self.state.outcome(), draw_value(self.start)
        assert outcome is not None
        if self._is_hidden and is_for_one(self.start):
            return f"Score: {format_exactly(outcome)}."
        if draw is None:
            return f"Score: {format_value(outcome)} for {self._name(MAX)}."
        if (side := winner(outcome, draw)) is None:
            return "The game is a draw."
        margin = abs(outcome - draw)
        if self._is_hidden:
            return f"{self._name(side)} wins {format_exactly(margin)}."
        return f"{self._name(side)} wins{f' by {format_value(margin)}' if margin > 1 else ''}."

    def _forfeit_reason(self) -> str | None:
        if self.forfeit is None:
            return None
        # An opponent's illegal move, or its error, might reveal its cards.
        return "could not move" if self._uninformed_side else self.forfeit.reason

    def _payoffs(self) -> Iterator[float]:
        """The person's payoff in each finished game, the latest first."""
        sign = 1 if self._uninformed_side is MAX else -1
        for game in reversed([*self.earlier, self.record()]):
            if game.margin is not None:
                yield sign * game.margin
            sign *= 1 if is_for_one(self.start) else -1

    def _name(self, turn: Turn) -> str:
        return player_name(self.start, turn)

    # Who may do and see what

    @property
    def _commands(self) -> Mapping[str, str]:
        commands: dict[str, str] = dissoc(_COMMANDS, "undo" if self._is_hidden else "again")
        return commands

    @property
    def _is_hidden(self) -> bool:
        return hides_information(self.start)

    @property
    def _uninformed_side(self) -> Turn | None:
        """The side of a person from whom the game keeps secrets, if there is one."""
        return next(filter(self._is_human, self.entrants), None) if self._is_hidden else None

    @property
    def _viewer(self) -> Turn | None:
        """The side whose knowledge the terminal shows. With None, it shows everything."""
        return MAX if self._is_hidden and is_for_one(self.start) else self._uninformed_side

    @property
    def _is_over(self) -> bool:
        return self.forfeit is not None or self.state.outcome() is not None

    @property
    def _has_a_human(self) -> bool:
        return any(each.is_human for each in self.entrants.values())

    def _is_human(self, turn: Turn) -> bool:
        return turn in self.entrants and self.entrants[turn].is_human

    def _is_a_humans_choice(self, state: State) -> bool:
        return self._is_human(state.turn) and list(state.moves()) != [PASS]


class _Thinking(BoardCounter):
    """Shows a search's best lines and its count of boards while it chooses one move."""

    def __init__(self, console: Console) -> None:
        super().__init__(lambda _: self._redraw())
        self._console = console
        self._lines: list[str] = []

    def run(self, state: State, steps: Pipeline) -> object:
        """Run a pipeline for a `Seat`, and watch it."""
        self._state = state
        self._live = Live(console=self._console, transient=True, auto_refresh=False)
        try:
            with watching(self):
                return run(state, steps)
        finally:
            self._live.stop()

    def report(self, state: State, result: Result | None) -> None:
        if result is not None:
            self._console.print(f"  {_describe(state, result)}", style="dim")
        if self.built:
            self._console.print(f"  {self._work()}", style="dim")

    def on_result(self, root: Node[State], result: object) -> None:
        if isinstance(result, Result) and root.state is self._state and result.simulations is None:
            self._lines.append(_describe(root.state, result))
            self._redraw()

    def _redraw(self) -> None:
        if self._console.is_terminal:  # in a file or a pipe, it would leave blank lines
            self._live.start()  # not sooner, since a user's player may be reading the keyboard
            lines = [*self._lines[-_LINES_SHOWN:], f"thinking: {self._work()}"]
            self._live.update(Text("\n".join(lines), "dim", no_wrap=True), refresh=True)

    def _work(self) -> str:
        return f"{plural(self.built, 'board')} built in {self.seconds:.1f} s"


def _describe(state: State, result: Result) -> str:
    value = f"{format_value(result.value)} for {player_name(state, MAX)}"
    meaning = f" ({ending(state, result)})" if result.decided else ""
    line = " ".join(map(str, result.line))
    text = f"depth {Seen.of(result).depth}, value {value}{meaning}: {line}"
    return one_line(text.rstrip(": "))
