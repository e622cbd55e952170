"""A sitting at a game that hides information: one side's eyes, no undo, and deal after deal."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, ClassVar

from attrs import define
from toolz import dissoc

from lazytree.arena import Seat
from lazytree.arena.players import Player
from lazytree.arena.playing import Position, advance
from lazytree.cli.terminal.board_view import show_board
from lazytree.cli.terminal.human import Request
from lazytree.cli.terminal.sitting import Sitting
from lazytree.game import CHANCE, MAX, MIN, Turn
from lazytree.protocols import HasShownTo, has, is_for_one
from lazytree.states.outcomes import winner
from lazytree.states.secrecy import view_name
from lazytree.wording import format_exactly, format_value, one_line, plural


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
