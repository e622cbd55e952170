"""The Go Text Protocol, version 2: a client for outside engines, and a server for GUIs."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext, suppress
from functools import partial
from importlib.metadata import version
from inspect import signature
from time import monotonic
from typing import ClassVar, TypeVar

from attrs import define, evolve, field
from more_itertools import flatten

from lazytree.arena.players import Seat, checked_by, player
from lazytree.engines.client import (
    TIMEOUT,
    Command,
    Program,
    ProgramError,
    conversation,
    require_engine,
)
from lazytree.engines.server import GameClock, Request, Server
from lazytree.errors import ForfeitError, LazytreeError, SetupError
from lazytree.game import CHANCE, MAX, MIN, State, Turn
from lazytree.parts import binding_error
from lazytree.protocols import HasDiagram, has, has_chance
from lazytree.states.naming import game_name
from lazytree.states.notation import PASS, named_move, player_name, replay, walk
from lazytree.states.outcomes import draw_value, random_move
from lazytree.wording import format_value, one_line

IGNORED = re.compile(r"#.*|[\x00-\x08\x0a-\x1f\x7f]")
GENERIC_SUFFIX = re.compile(r"(?i)_?(board|state|game|position|rules)s?[0-9]*$")
VERTEX = re.compile(r"[a-z][0-9]+")

Number = TypeVar("Number", int, float)
Played = tuple[Turn, str]


@checked_by(require_engine)
@player
def gtp(state: State, seat: Seat, command: Command, timeout: float = TIMEOUT) -> object:
    """Play the moves of the GTP engine that `command` starts. It runs for one game.

    It forfeits if it dies, resigns, refuses a move, or takes `timeout` seconds over a reply.
    """
    if list(state.moves()) == [PASS]:
        return PASS  # some engines have passed already, and would refuse to move
    history = _history(state, seat.moves)
    with conversation(state, seat, command, partial(_Controller, timeout=timeout)) as engine:
        answer = engine.move(state, history)
    if str(answer).lower() == "resign":
        raise ForfeitError(state.turn, "resigned")
    return answer


class _RefusalError(ProgramError):
    """The engine answered a command with "?"."""


@define
class _Controller:
    """The client side of one game. It remembers which moves the engine already knows."""

    program: Program
    timeout: float
    told: list[Played] | None = None

    def move(self, state: State, history: list[Played]) -> object:
        """The legal move that the engine names, or its answer as text if that is no legal move."""
        if self.told is None or self.told != history[: len(self.told)]:
            if size := _board_size(state):
                self.ask(f"boardsize {size}")
            self.ask("clear_board")
            self.told = []
        for turn, move in history[len(self.told) :]:
            # An engine that passes by itself refuses to be told so.
            with suppress(_RefusalError) if move == PASS else nullcontext():
                verb = "roll" if turn is CHANCE else f"play {_colour(state, turn)}"
                self.ask(f"{verb} {move}")
        answer = self.ask(f"genmove {_colour(state, state.turn)}")
        with suppress(LazytreeError):
            answer = named_move(state, list(state.moves()), answer)
        self.told = [*history, (state.turn, str(answer))]
        return answer

    def ask(self, command: str) -> str:
        """Send a command, and return the first line of the reply."""
        status, text = self.program.ask(command, "([=?])(.*)", self.timeout).groups()
        if status == "?":
            raise _RefusalError(f'refused "{command}": {one_line(text, 80)}')
        return text.strip()


def _history(state: State, moves: Sequence[object]) -> list[Played]:
    with suppress(LazytreeError, TypeError):
        steps = list(walk(start := type(state)(), moves))
        if state == (steps[-1][-1] if steps else start):
            return [(before.turn, str(move)) for before, move, _ in steps]
    raise SetupError(
        "GTP has no way to set up a position: give the opening as moves from the start"
    )


@define
class GtpServer(Server[State]):
    """A GTP engine for any game of two sides. A command's method returns its reply, or raises.

    >>> from games.othello import Board, weighted_discs
    >>> from lazytree import tuned
    >>> from lazytree.engines import Thinker
    >>> server = GtpServer(Board(), Thinker(tuned(weighted_discs, depth=2), seconds=1), print)
    >>> server.serve(["play black f5", "7 genmove white"])  # doctest: +NORMALIZE_WHITESPACE
    =
    =7 D6
    """

    commands: ClassVar = (
        *("protocol_version", "name", "version", "known_command", "list_commands", "quit"),
        *("boardsize", "clear_board", "komi", "play", "genmove", "reg_genmove", "undo"),
        *("time_settings", "time_left", "final_score", "showboard", "list_games", "set_game"),
    )

    _id: str = field(default="", init=False)  # the number of the current command, if it has one
    _turns: list[list[str]] = field(factory=list, init=False)  # each command's move, and any pass
    _clocks: dict[Turn, GameClock] = field(factory=dict, init=False)
    _full_clock: GameClock | None = field(default=None, init=False)
    _komi: float = field(default=0, init=False)

    def read(self, lines: Iterable[str]) -> Iterator[tuple[str, str]]:
        for words in filter(None, (IGNORED.sub("", line).split() for line in lines)):
            self._id = words.pop(0) if re.fullmatch("[0-9]+", words[0]) else ""
            yield "".join(words[:1]).lower(), " ".join(words[1:])

    def obey(self, name: str, argument: str) -> None:
        if name not in self._commands():
            raise LazytreeError("unknown command")
        if binding_error(signature(command := getattr(self, name)), *argument.split()):
            raise LazytreeError("syntax error")
        self.say(f"={self._id} {command(*argument.split()) or ''}\n")

    def refuse(self, name: str, error: LazytreeError) -> None:
        self.say(f"?{self._id} {one_line(error)}\n")

    def protocol_version(self) -> str:
        return "2"

    def name(self) -> str:
        return "lazytree"

    def version(self) -> str:
        return version("lazytree")

    def known_command(self, name: str) -> str:
        return str(name in self._commands()).lower()

    def list_commands(self) -> str:
        return "\n".join(self._commands())

    def quit(self) -> None:
        """`serve` ends once it has replied."""

    def list_games(self) -> str:
        """An extension of the Quarry GUI, which takes any engine without it for a Go engine."""
        return _game_title(self.start)

    def set_game(self, *words: str) -> None:
        if _title(" ".join(words)) != _game_title(self.start):
            raise LazytreeError("unsupported game")

    def boardsize(self, size: str) -> None:
        if _number(size, int) != _board_size(self.start):
            raise LazytreeError("unacceptable size")
        self.clear_board()

    def clear_board(self) -> None:
        self._turns = []
        self.thinker.locker.close()
        self._reset_clocks()

    def komi(self, points: str) -> None:
        self._komi = _number(re.sub("^[-+]", "", points), float) * (-1 if points[0] == "-" else 1)

    def roll(self, *dice: str) -> str:
        """Our extension for games with dice: play the given roll, or else a random one."""
        state = self._state()
        if state.turn is not CHANCE or state.outcome() is not None:
            raise LazytreeError("no roll is due")
        ((_, move, _),) = walk(state, [" ".join(dice) or random_move(state, self.thinker.random)])
        self._turns.append([str(move)])
        return str(move)

    def play(self, colour: str, move: str, *more: str) -> None:
        turn = self._turn(colour)
        if more and not has_chance(self.start):
            raise LazytreeError("syntax error")
        move = " ".join([move, *more])
        try:
            words = self._passes_before(turn)
            if move.lower() != PASS or self._state().outcome() is None:
                words.append(move)
            self._turns.append([str(played) for _, played, _ in walk(self._state(), words)])
        except LazytreeError:
            raise LazytreeError("illegal move") from None

    def genmove(self, colour: str) -> str:
        began, move = monotonic(), self.reg_genmove(colour)
        self.play(colour, move)
        if clock := self._clocks.get(turn := self._turn(colour)):
            self._clocks[turn] = clock.after(monotonic() - began)
        return move

    def reg_genmove(self, colour: str) -> str:
        moves = [*flatten(self._turns), *self._passes_before(turn := self._turn(colour))]
        if (state := replay(self.start, moves)).outcome() is not None:
            return PASS
        clock = self._clocks.get(turn)
        request = Request(seconds=clock.share(state) if clock else self.thinker.seconds)
        move = str(self.thinker.move(state, moves, request).move)
        is_ambiguous = move.upper() in map(str, state.moves())
        return move.upper() if VERTEX.fullmatch(move) and not is_ambiguous else move

    def undo(self) -> None:
        if not self._turns:
            raise LazytreeError("cannot undo")
        self._turns.pop()

    def time_settings(self, main: str, period: str, moves: str) -> None:
        """The main time is followed by periods of so many moves. Zero moves means no limit."""
        self.thinker.get_ready()  # before the controller starts the clocks
        left, seconds, count = _number(main, float), _number(period, float), _number(moves, int)
        is_unlimited = not count and (seconds or not left)
        clock = GameClock(left, overtime=seconds / (count or 1))
        self._full_clock = None if is_unlimited else clock
        self._reset_clocks()

    def time_left(self, colour: str, seconds: str, moves: str) -> None:
        turn, left, count = self._turn(colour), _number(seconds, float), _number(moves, int)
        usual = self._full_clock or GameClock(0)
        in_overtime = GameClock(0, overtime=min(left / (count or 1), usual.overtime or left))
        self._clocks[turn] = in_overtime if count else evolve(usual, left=left)

    def final_score(self) -> str:
        if (outcome := self._state().outcome()) is None:
            raise LazytreeError("cannot score")
        lead = outcome - (draw_value(self.start) or 0) - self._komi
        winner = _colour(self.start, MAX if lead > 0 else MIN)[0].upper()
        return f"{winner}+{format_value(abs(lead))}" if lead else "0"

    def showboard(self) -> str:
        return "".join(f"\n{line}" for line in str(self._state()).splitlines() if line.strip())

    def _commands(self) -> tuple[str, ...]:
        return (*self.commands, "roll") if has_chance(self.start) else self.commands

    def _turn(self, colour: str) -> Turn:
        for turn in MAX, MIN:
            name = _colour(self.start, turn)
            if colour.lower() in (name, name[0], player_name(self.start, turn).lower()):
                return turn
        raise LazytreeError("syntax error")

    def _reset_clocks(self) -> None:
        self._clocks = dict.fromkeys((MAX, MIN), self._full_clock) if self._full_clock else {}

    def _state(self) -> State:
        return replay(self.start, flatten(self._turns))

    def _passes_before(self, turn: Turn) -> list[str]:
        """Some controllers send no pass, and just name the same colour again."""
        state = self._state()
        if state.turn is turn or state.outcome() is not None:
            return []
        if state.turn is CHANCE:
            raise LazytreeError("the dice come first: send roll")
        if list(state.moves()) == [PASS]:
            return [PASS]
        raise LazytreeError(f"illegal move: it is {player_name(state, state.turn)}'s turn")


def _game_title(state: State) -> str:
    """The game's name: that of its class, or for a class such as `Board`, that of its module.

    >>> from games.othello import Board6
    >>> _game_title(Board6())
    'Othello'
    """
    parts = game_name(state).split(".")
    titles = (_title(GENERIC_SUFFIX.sub("", part)) for part in reversed(parts))
    return next(filter(None, titles), _title(parts[-1]))


def _title(name: str) -> str:
    return "Othello" if re.search("(?i)othello|reversi", name) else name.capitalize()


def _board_size(state: State) -> int | None:
    return len(state.diagram().rows) if has(state, HasDiagram) else None


def _colour(state: State, turn: Turn) -> str:
    """MAX is Black, unless the game calls it White."""
    is_swapped = player_name(state, MAX) == "White"
    return "black" if (turn is MAX) != is_swapped else "white"


def _number(text: str, kind: type[Number]) -> Number:
    if not re.fullmatch(r"[0-9]{1,10}" if kind is int else r"[0-9]{1,10}\.?[0-9]*|\.[0-9]+", text):
        raise LazytreeError("syntax error")
    return kind(text)
