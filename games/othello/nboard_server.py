"""The engine's side of the NBoard protocol, version 2."""

import re
import sys
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import accumulate
from queue import SimpleQueue
from threading import Thread
from time import monotonic
from typing import ClassVar

from attrs import Factory, define, evolve

from games.othello.board import Board
from games.othello.notation import PASS
from games.othello.records import ggf
from lazytree import MAX, LazytreeError, Result, State, Turn
from lazytree.arena import Position
from lazytree.engines import GameClock, Request, Server
from lazytree.errors import ForfeitError
from lazytree.records import on_one_line

SECONDS_FOR_HINTS = 0.1, 60
COMMAND = re.compile(r"(set \w+|\w+) ?(.*)", re.DOTALL)


@define
class NBoardServer(Server[Board]):
    """An NBoard engine. A thread reads ahead, so that `ping` and `quit` can stop a search."""

    commands: ClassVar = (
        *("nboard", "set depth", "set game", "move", "go"),
        *("hint", "ping", "learn", "analyze"),
    )

    _moves: list[ggf.Move] = Factory(list)
    _tags: dict[str, str] = Factory(dict)
    _depth: int | None = None
    _stops_read: int = 0
    _stops_obeyed: int = 0

    def read(self, lines: Iterable[str]) -> Iterator[tuple[str, str]]:
        waiting: SimpleQueue[tuple[str, str] | None] = SimpleQueue()
        tidy = (" ".join(line.split()) for line in lines)

        def read_ahead() -> None:
            try:
                for found in filter(None, map(COMMAND.match, tidy)):
                    self._stops_read += found[1].lower() in ("ping", "quit")
                    waiting.put((found[1].lower(), found[2]))
            finally:
                waiting.put(None)

        Thread(target=read_ahead, daemon=True).start()
        return iter(waiting.get, None)

    def refuse(self, name: str, error: LazytreeError) -> None:
        if isinstance(error, ForfeitError):  # otherwise the GUI would wait with nothing to show
            self.say(f"status the player {on_one_line(error.reason)}")
        else:  # the protocol has no way to refuse
            print(f"lazytree: ignored {name}: {error}", file=sys.stderr)

    def nboard(self, version: str) -> None:
        self.say("set myname lazytree")

    def learn(self, argument: str) -> None:
        self.say("learned")

    def set_depth(self, depth: str) -> None:
        self._depth = max(_count(depth), 1)

    def set_game(self, game: str) -> None:
        start, moves, tags = ggf.parse(game)
        if type(start) is not type(self.start):
            raise LazytreeError(f"this engine plays on the board of size {self.start.grid.size}")
        if len(moves) < len(self._moves):  # a new game has no command of its own
            self.thinker.locker.close()
        self.start, self._moves, self._tags = start, moves, tags

    def move(self, written: str) -> None:
        board = self._boards()[-1]
        is_pass = ggf.read_move(board.turn, written).name == PASS
        passes = [] if is_pass or board.moves() != (PASS,) else [ggf.Move(board.turn, PASS, 0)]
        board = board.play(PASS) if passes else board
        board.play((move := ggf.read_move(board.turn, written)).name)
        self._moves += [*passes, move]

    def go(self, argument: str) -> None:
        began, board = monotonic(), self._boards()[-1]
        if board.outcome() is not None:
            self.say("=== PA")
            return
        clock = self._clock(board)
        seconds = clock.share(board) if clock else self.thinker.seconds
        _, move, result = self._think(board, Request(seconds))
        value = "" if result is None else _value(result, board.turn)
        self.say(f"=== {_line([move])}/{value}/{monotonic() - began:.2f}")

    def hint(self, count: str) -> None:
        board, best, reported = self._boards()[-1], _count(count), []

        def report(result: Result) -> None:
            if result not in reported:  # the second search repeats the depths of the first
                reported.append(result)
                depth = "100%" if result.solved else result.depth or len(result.line)
                for each in result.ranking or [result]:
                    self.say(f"search {_line(each.line)} {_value(each, board.turn)} 0 {depth}")

        if best and board.outcome() is None:
            self.say("status thinking")
            # A long solve has nothing to say until it ends, so a brief search goes first.
            for seconds in SECONDS_FOR_HINTS:
                self._think(board, Request(seconds, best=best, report=report))
                if reported and reported[-1].solved:
                    break
        self.say("status")

    def ping(self, number: str) -> None:
        self._stops_obeyed += 1
        self.say(f"pong {number}".strip())

    def analyze(self, argument: str) -> None:
        for made, board in reversed(list(enumerate(self._boards()))):
            if self._is_stopped():
                return
            if (outcome := board.outcome()) is not None:
                result: Result | None = Result(outcome, ())
            else:
                result = self._think(board, Request(self.thinker.seconds), made).result
            if result:  # the GUI plots this value unchanged, so it is from Black's side
                self.say(f"analysis {made} {_value(result, MAX)}")

    def _is_stopped(self) -> bool:
        return self._stops_read > self._stops_obeyed

    def _think(self, board: Board, request: Request, made: int | None = None) -> Position[State]:
        request = evolve(request, depth=self._depth, is_stopped=self._is_stopped)
        return self.thinker.move(board, [move.name for move in self._moves[:made]], request)

    def _boards(self) -> list[Board]:
        return list(accumulate((each.name for each in self._moves), Board.play, initial=self.start))

    def _clock(self, board: Board) -> GameClock | None:
        """The mover's clock. GGF gives `time/increment/extension`, and the time of each move."""
        written = self._tags.get("TB" if board.turn is MAX else "TW") or self._tags.get("TI", "")
        parts = f"{written}/".split("/")
        main, increment, *_ = (ggf.read_time(part.split(",")[0]) for part in parts)
        taken = (move.seconds for move in self._moves if move.turn is board.turn)
        return reduce(GameClock.after, taken, GameClock(main, increment or 0)) if main else None


def _count(text: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", text):
        raise LazytreeError(f'"{text[:20]}" is not a whole number')
    return int(text)


def _line(moves: Iterable[str]) -> str:
    return "".join("PA" if move == PASS else move.upper() for move in moves)


def _value(result: Result, side: Turn) -> str:
    return f"{result.value * side.sign:z.2f}"


PROTOCOLS = {"nboard": NBoardServer}
