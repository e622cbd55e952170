"""An outside engine that speaks the Go Text Protocol, as a player."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from functools import partial
from typing import Any

from attrs import define

from lazytree.arena.players import Seat, checked_by, player
from lazytree.engines.client import conversation
from lazytree.engines.gtp_server import board_size, colour_of
from lazytree.engines.program import Program, ProgramError, located
from lazytree.errors import ForfeitError, LazytreeError, SetupError, require_amount
from lazytree.game import CHANCE, State, Turn
from lazytree.states.notation import PASS, named_move, walk
from lazytree.wording import one_line

PATIENCE = 60


def _check(command: str | Sequence[str], timeout: float = PATIENCE) -> None:
    located(command)
    require_amount("timeout", timeout)


@checked_by(_check)
@player
def gtp(state: State, seat: Seat, command: str | Sequence[str], timeout: float = PATIENCE) -> Any:
    """Play as the program does that `command` starts. It runs for one game.

    It forfeits if it dies, resigns, refuses a move, or takes `timeout` seconds over a reply.
    """
    if list(state.moves()) == [PASS]:
        return PASS  # some engines have passed by themselves, and would refuse the question
    history = _history(state, seat.moves)
    with conversation(state, seat, command, partial(Controller, timeout=timeout)) as engine:
        answer = engine.move(state, history)
    if str(answer).lower() == "resign":
        raise ForfeitError(state.turn, "resigned")
    return answer


class RefusalError(ProgramError):
    pass


Played = tuple[Turn, str]


@define
class Controller:
    """One conversation. It keeps the moves that the engine has been told, or has made."""

    program: Program
    timeout: float
    told: list[Played] | None = None

    def move(self, state: State, history: list[Played]) -> Any:
        """The legal move that the engine names, or else its answer as it stands."""
        if self.told is None or self.told != history[: len(self.told)]:
            if size := board_size(state):
                self.ask(f"boardsize {size}")
            self.ask("clear_board")
            self.told = []
        for turn, move in history[len(self.told) :]:
            # An engine that passes by itself refuses to be told so.
            with suppress(RefusalError) if move == PASS else nullcontext():
                verb = "roll" if turn is CHANCE else f"play {colour_of(state, turn)}"
                self.ask(f"{verb} {move}")
        answer = self.ask(f"genmove {colour_of(state, state.turn)}")
        with suppress(LazytreeError):
            answer = named_move(state, list(state.moves()), answer)
        self.told = [*history, (state.turn, str(answer))]
        return answer

    def ask(self, command: str) -> str:
        """The first line of the reply. Lines that start with neither = nor ? are chatter."""
        replies = self.program.replies(command, self.timeout)
        line = next(line for line in replies if line.startswith(("=", "?")))
        if line.startswith("?"):
            raise RefusalError(f'refused "{command}": {one_line(line[1:], 80)}')
        return line[1:].strip()


def _history(state: State, moves: Sequence[object]) -> list[Played]:
    with suppress(LazytreeError, TypeError):
        steps = list(walk(start := type(state)(), moves))
        if state == (steps[-1][-1] if steps else start):
            return [(before.turn, str(move)) for before, move, _ in steps]
    raise SetupError(
        "GTP has no way to set up a position: give the opening as moves from the start"
    )
