"""One game in the terminal: whose turn it is, and what a person may do in theirs."""

from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from random import Random
from typing import Any, ClassVar

from attrs import Factory, define
from rich.console import Console

from lazytree.arena import Seat, at_random
from lazytree.arena.players import Locker, Player
from lazytree.arena.playing import Position, advance
from lazytree.cli.entrants import Entrant
from lazytree.cli.terminal.board_view import legal_moves, show_board
from lazytree.cli.terminal.human import Request, ask, read_line
from lazytree.cli.terminal.thinking import Thinking
from lazytree.errors import ForfeitError, LazytreeError
from lazytree.game import CHANCE, MAX, MIN, State, Turn
from lazytree.protocols import hides_information
from lazytree.records import GameRecord
from lazytree.records.journal import write_records
from lazytree.records.record import Opening
from lazytree.states.notation import PASS, player_name
from lazytree.states.outcomes import draw_value, winner
from lazytree.storage.files import at_home, only_writer
from lazytree.wording import format_value, one_line


@define
class Sitting:
    console: Console
    start: State
    opening: Opening
    positions: list[Position]
    entrants: Mapping[Turn, Entrant]
    adviser: Callable[[], Player]
    settings: Mapping[str, Any]
    path: Path | None
    earlier: list[GameRecord]
    forfeit: ForfeitError | None = None
    locker: Locker = Factory(Locker)

    commands: ClassVar[Mapping[str, str]] = {
        "hint": "ask for a good move",
        "undo": "take back your last move",
        "save": "keep the game in a file from now on: save FILE",
        "quit": "leave",
        "help": "show this",
    }
    parting: ClassVar[str] = "Press Enter to leave, or type undo, or save FILE."

    def run(self) -> None:
        """Play until a person quits, or a game between engines ends."""
        has_a_human = any(map(self._is_human, self.entrants))
        self._changed()
        while has_a_human or not self._is_over():
            if self._is_over() or self._is_a_choice(self.state):
                if (answer := ask(self.console, self.state, self.commands)) == Request("quit"):
                    return
                self._obey(answer)
            else:
                self._let_move()

    @property
    def state(self) -> Any:
        return self.positions[-1].state

    @property
    def draw_value(self) -> float | None:
        return draw_value(self.start)

    def record(self) -> GameRecord:
        def game() -> Iterator[Position]:
            yield from self.positions
            if self.forfeit:
                raise self.forfeit

        players = self.entrants[MAX].name, self.entrants[MIN].name if MIN in self.entrants else ""
        number = len(self.earlier) + 1
        return GameRecord.of(
            game(), number=number, players=players, opening=self.opening, draw_value=self.draw_value
        )

    def report(self) -> dict[str, Any]:
        """The game as plain data, for whoever played it."""
        return self.record().fields()

    def seating(self) -> str:
        sides = (f"{self._name(side)}: {each.name}" for side, each in self.entrants.items())
        return "   ".join(map(one_line, sides))

    def summary(self) -> str:
        moves = " ".join([*self.opening.moves, *self.record().moves])
        return f"Moves: {one_line(moves, 10_000) or 'none'}"

    def _obey(self, answer: Any) -> None:
        try:
            match answer:
                case Request("hint") if not self._is_over():
                    self._hint()
                case Request("undo"):
                    self._undo()
                case Request("save", name):
                    self._save_as(name)
                case _ if isinstance(answer, Request) or self._is_over():
                    for command, meaning in self.commands.items():
                        self.console.print(f"  {command}  {meaning}")
                case move:
                    self._moved(Position(self.state.play(move), move))
        except LazytreeError as error:
            self.console.print(one_line(error, 500))

    def _hint(self) -> None:
        try:
            self._consult(self.adviser(), "Try")
        except ForfeitError as error:
            raise LazytreeError(f"No hint: the --hints player {error.reason}") from None

    def _let_move(self) -> None:
        turn = self.state.turn
        is_nobodys_choice = turn is CHANCE or self._is_human(turn)
        player = at_random() if is_nobodys_choice else self.entrants[turn].player
        try:
            announcement = "The dice give" if turn is CHANCE else f"{self._name(turn)} plays"
            position = self._consult(player, announcement)
        except ForfeitError as forfeit:
            self.forfeit = forfeit
            self._changed()
        else:
            self._moved(position)

    def _consult(self, player: Player, announcement: str) -> Position:
        thinking = Thinking(self.console)
        moves = (*self.opening.moves, *(each.move for each in self.positions[1:]))
        seat = Seat(self._random(), thinking.run, moves, self.locker)
        position = advance(self.state, player, seat)
        self.console.print(one_line(f"{announcement} {position.move}"), style="bold")
        thinking.report(self.state, position.result)
        return position

    def _random(self) -> Random:
        game = f" game {len(self.earlier) + 1}" if self.earlier else ""
        return Random(f"{self.settings['seed']} {len(self.positions)}{game}")

    def _moved(self, position: Position) -> None:
        self.positions.append(position)
        self._changed()

    def _undo(self) -> None:
        choices = [i for i, each in enumerate(self.positions[:-1]) if self._is_a_choice(each.state)]
        if not choices:
            raise LazytreeError("There is no move of yours to take back.")
        self.positions, self.forfeit = self.positions[: choices[-1] + 1], None
        self._changed()

    def _save_as(self, name: str) -> None:
        path = at_home(name.strip("\"'")) if name else self.path
        if path is None:
            raise LazytreeError("Name a file, as in: save game.jsonl")
        if path != self.path and path.is_file():
            answer = read_line(self.console, f"{one_line(path)} exists. Replace it? (y/n) ")
            if (answer or "").lower() not in ("y", "yes"):
                raise LazytreeError("Not saved.")
        if not (self.path and path.resolve() == self.path.resolve()):
            self.locker.enter_context(only_writer(path))
        self._write(path)
        self.path = path
        self.console.print(f"Saved in {one_line(path)}, as every later move will be.")

    def _changed(self) -> None:
        if self.state.turn is not CHANCE or self._is_over():  # the dice follow at once
            self._show()
        if self._is_over():
            self.console.print(one_line(self._ending(), 500), style="bold")
            if any(map(self._is_human, self.entrants)):
                self.console.print(self.parting)
        elif self._is_a_choice(self.state):
            self.console.print(legal_moves(self.state))
        if self.path:
            self._write(self.path)

    def _show(self) -> None:
        before = self.positions[-2].state if len(self.positions) > 1 else None
        show_board(self.console, self.state, before)

    def _write(self, path: Path) -> None:
        games = [*self.earlier, self.record()]
        write_records(path, self.start, self.settings, games, sealed=hides_information(self.start))

    def _ending(self) -> str:
        if self.forfeit:
            return f"{self._name(self.forfeit.turn)} forfeits: it {self.forfeit.reason}"
        outcome, draw = self.state.outcome(), self.draw_value
        if draw is None:
            return f"Score: {format_value(outcome)} for {self._name(MAX)}."
        if (side := winner(outcome, draw)) is None:
            return "The game is a draw."
        margin = abs(outcome - draw)
        return f"{self._name(side)} wins{f' by {format_value(margin)}' if margin > 1 else ''}."

    def _is_over(self) -> bool:
        return self.forfeit is not None or self.state.outcome() is not None

    def _is_a_choice(self, state: State) -> bool:
        return self._is_human(state.turn) and list(state.moves()) != [PASS]

    def _is_human(self, turn: Turn) -> bool:
        return turn in self.entrants and self.entrants[turn].is_human

    def _name(self, turn: Turn) -> str:
        return player_name(self.start, turn)
