"""One session of play in the terminal: whose turn it is, and what a person may do in theirs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from random import Random
from time import monotonic
from typing import Any, ClassVar

from attrs import Factory, define, field
from rich.console import Console
from rich.live import Live
from rich.text import Text
from toolz import dissoc

from lazytree import Node, Result
from lazytree.arena import Seat, at_random
from lazytree.arena.players import Locker, Player
from lazytree.arena.playing import Position, advance
from lazytree.cli.output import SECONDS_BETWEEN_UPDATES
from lazytree.cli.terminal import Entrant, Request, ask, legal_moves, read_line, show_board
from lazytree.commands.search import ending
from lazytree.errors import ForfeitError, LazytreeError
from lazytree.game import CHANCE, MAX, MIN, State, Turn
from lazytree.protocols import HasShownTo, has, hides_information, is_for_one
from lazytree.records import GameRecord
from lazytree.records.journal import write_records
from lazytree.records.record import Opening, Seen
from lazytree.states.notation import PASS, player_name
from lazytree.states.outcomes import draw_value, winner
from lazytree.states.secrecy import view_name
from lazytree.steps import run
from lazytree.storage.files import at_home, only_writer
from lazytree.watching import Observer, watching
from lazytree.wording import format_exactly, format_value, one_line, plural

# --- Running a player's pipeline while the terminal shows its lines and its count.

LINES_SHOWN = 6


@define
class Thinking(Observer):
    """A `Seat`'s `run` that is watched. It serves one move."""

    console: Console
    built: int = 0
    seconds: float = 0
    _lines: list[str] = field(factory=list)
    _live: Live | None = None
    _state: Any = None
    _start: float = 0
    _drawn: float = 0

    def run(self, state: State, steps: Sequence[Any]) -> Any:
        self._state, self._start, self._drawn = state, monotonic(), monotonic()
        try:
            with watching(self):
                return run(state, steps)
        finally:
            self.seconds = monotonic() - self._start
            if self._live:
                self._live.stop()
                self._live = None

    def on_board(self, node: Node[Any]) -> None:
        self.built += 1
        if monotonic() > self._drawn + SECONDS_BETWEEN_UPDATES:
            self._draw()

    def on_result(self, root: Node[Any], result: Any) -> None:
        if isinstance(result, Result) and root.state is self._state and result.simulations is None:
            self._lines.append(verdict(root.state, result))
            self._draw()

    def _draw(self) -> None:
        self._drawn = monotonic()
        self.seconds = self._drawn - self._start
        if not self.console.is_terminal:  # on a file or a pipe it would leave blank lines
            return
        if self._live is None:  # only now, since a person at the keyboard is a player too
            self._live = Live(console=self.console, transient=True, auto_refresh=False)
            self._live.start()
        lines = [*self._lines[-LINES_SHOWN:], f"thinking: {self._work()}"]
        self._live.update(Text("\n".join(lines), "dim", no_wrap=True), refresh=True)

    def report(self, state: State, result: Result | None) -> None:
        if result is not None:
            self.console.print(f"  {verdict(state, result)}", style="dim")
        if self.built:
            self.console.print(f"  {self._work()}", style="dim")

    def _work(self) -> str:
        return f"{plural(self.built, 'board')} built in {self.seconds:.1f} s"


def verdict(state: State, result: Result) -> str:
    value = f"{format_value(result.value)} for {player_name(state, MAX)}"
    meaning = f" ({ending(state, result)})" if result.decided else ""
    line = " ".join(map(str, result.line))
    return one_line(f"depth {Seen.of(result).depth}, value {value}{meaning}: {line}".rstrip(": "))


# --- One game in the terminal: whose turn it is, and what a person may do in theirs.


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


# --- A sitting at a game that hides information: one side's eyes, no undo, and deal after deal.


@define
class HiddenSitting(Sitting):
    commands: ClassVar[Mapping[str, str]] = {
        "again": "play another game, once this one is over",
        **dissoc(Sitting.commands, "undo"),
    }
    parting: ClassVar[str] = "Press Enter for another game, or type quit."

    def summary(self) -> str:
        if self._person is None:
            return super().summary()
        gains = list(self._gains())
        total = f"{'+' * (sum(gains) > 0)}{format_value(sum(gains))}"
        return f"Your total after {plural(len(gains), 'game')}: {total}" if gains else "No result."

    def report(self) -> dict[str, Any]:
        """A person gets their own moves and their `view`. Any other move may be a secret."""
        fields, person = super().report(), self._person
        if person is None:
            return fields
        steps = pairwise(self.positions)
        moves = [str(each.move) if was.state.turn is person else None for was, each in steps]
        turns = (each.state for each in reversed(self.positions) if each.state.turn is person)
        view = next((view_name(each.view()) for each in turns if each.outcome() is None), None)
        opening = {"position": None, "opening": [None] * len(self.opening.moves)}
        return fields | opening | {"moves": moves, "view": view, "reason": self._reason}

    @property
    def _reason(self) -> str | None:
        """A rival's illegal move, or its error, may tell what it holds."""
        if self.forfeit is None:
            return None
        return "could not move" if self._person else self.forfeit.reason

    def _gains(self) -> Iterator[float]:
        """The person's payoff in each finished game, the latest first."""
        sign = 1 if self._person is MAX else -1
        for game in reversed([*self.earlier, self.record()]):
            if game.margin is not None:
                yield sign * game.margin
            sign *= -1 if self._alternates else 1

    def _obey(self, answer: Any) -> None:
        if answer != Request("again") or not self._is_over():
            super()._obey(answer)
            return
        self.earlier.append(self.record())
        self.positions, self.forfeit = self.positions[:1], None
        if self._alternates:  # one seat is usually the better
            self.entrants = {MAX: self.entrants[MIN], MIN: self.entrants[MAX]}
        self.console.print(f"\n{self.seating()}")
        self._changed()

    def _consult(self, player: Player, announcement: str) -> Position:
        """A move may be a secret, and so may a search's thoughts. What is public is in the view."""
        position = advance(self.state, player, Seat(self._random(), locker=self.locker))
        if self._eyes is None or self._eyes is self.state.turn:
            announcement = "Chance gives" if self.state.turn is CHANCE else announcement
            self.console.print(one_line(f"{announcement} {position.move}"), style="bold")
        return Position(position.state, position.move)

    def _show(self) -> None:
        state, eyes, has_ended = self.state, self._eyes, self.state.outcome() is not None
        if eyes is None:
            super()._show()
        elif (has_ended or state.turn is eyes) and has(state, HasShownTo):
            show_board(self.console, state.shown_to(eyes))
        elif state.turn is eyes and not has_ended:
            show_board(self.console, view_name(state.view()))

    def _ending(self) -> str:
        if (outcome := self.state.outcome()) is not None and is_for_one(self.start):
            ending = f"Score: {format_exactly(outcome)}."
        elif outcome is not None and (side := winner(outcome, draw := self.draw_value)):
            ending = f"{self._name(side)} wins {format_exactly(abs(outcome - draw))}."
        elif self.forfeit:
            ending = f"{self._name(self.forfeit.turn)} forfeits: it {self._reason}"
        else:
            ending = super()._ending()
        return f"{ending} {self.summary()}" if self._person and self.earlier else ending

    @property
    def _person(self) -> Turn | None:
        return next(filter(self._is_human, self.entrants), None)

    @property
    def _eyes(self) -> Turn | None:
        """The side whose knowledge is shown. Between two programs, the watcher sees everything."""
        return MAX if is_for_one(self.start) else self._person

    @property
    def _alternates(self) -> bool:
        return not is_for_one(self.start)
