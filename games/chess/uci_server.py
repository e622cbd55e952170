"""The engine's side of UCI. Searches run in a worker thread, so commands never wait for them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import reduce
from importlib.metadata import version
from itertools import dropwhile, pairwise
from threading import Event
from time import monotonic
from typing import ClassVar

from attrs import Factory, define
from toolz import compose_left, identity

from games.chess.board import Board
from games.chess.moves import Move
from games.chess.notation import is_fen
from lazytree import MAX, Counts, LazytreeError, Result, count_built
from lazytree.engines import GameClock, Request, Server, Thinker
from lazytree.horizons import keep_moves
from lazytree.records import on_one_line

# One `go` command: the limits that it sets, and the `info` lines that answer it.

FOREVER = 1e9
KNOWN_WIN = 20_000
"""The score in centipawns of a win from an endgame table, whose line does not reach the mate."""


@define
class Search:
    """One search. `words` follow `go`, and `lines` is the number of best lines to report.

    `lag` is the time that a move takes to reach the GUI, in seconds.
    """

    board: Board
    moves: Sequence[Move]
    words: Sequence[str]
    say: Callable[[str], object]
    lines: int
    lag: float
    stopped: Event = Factory(Event)
    may_answer: Event = Factory(Event)
    _began: float = Factory(monotonic)
    _counts: Counts = Factory(Counts)

    def __attrs_post_init__(self) -> None:
        if not {"infinite", "ponder"} & set(self.words):
            self.may_answer.set()

    def stop(self) -> None:
        self.stopped.set()
        self.may_answer.set()

    def best_move(self, thinker: Thinker) -> Move:
        listed = {*dropwhile(lambda word: word != "searchmoves", self.words)}
        only = [move for move in self.board.moves() if move.uci() in listed]
        narrowed = keep_moves(lambda board: only, top=1) if only else identity
        mate, clock = self._number("mate"), self._clock()
        request = Request(
            seconds=self._seconds(usual=thinker.seconds),
            depth=self._number("depth") or (mate and 2 * mate - 1) or None,
            nodes=self._number("nodes"),
            best=self.lines if self.lines > 1 else None,
            is_stopped=self.stopped.is_set,
            report=self._report,
            watch=compose_left(count_built(self._counts), narrowed),
            fallback_seconds=min(Request.FALLBACK_SECONDS, clock.left / 50)
            if clock
            else Request.FALLBACK_SECONDS,
        )
        move: Move = thinker.move(self.board, self.moves, request).move
        return only[0] if only and move not in only else move

    def _number(self, name: str) -> int | None:
        """The number after `name`. A clock that has run out may be negative."""
        given = dict(pairwise(self.words)).get(name, "")
        return max(int(given), 0) if re.fullmatch(r"-?[0-9]{1,15}", given) else None

    def _clock(self) -> GameClock | None:
        side = "w" if self.board.turn is MAX else "b"
        if (left := self._number(f"{side}time")) is None:
            return None
        increment, moves = self._number(f"{side}inc") or 0, self._number("movestogo")
        return GameClock(left / 1000, increment / 1000, moves=moves, lag=self.lag)

    def _seconds(self, usual: float) -> float:
        clock, movetime = self._clock(), self._number("movetime")
        limits = [clock.share(self.board)] if clock else []
        limits += [] if movetime is None else [max(movetime / 1000 - self.lag, 0)]
        is_limited = "infinite" in self.words or any(map(self._number, ("depth", "nodes", "mate")))
        return min(limits, default=FOREVER if is_limited else usual)

    def _report(self, result: Result) -> None:
        if not result.line:
            return
        work = f"nodes {self._counts.built} time {round(1000 * (monotonic() - self._began))}"
        for rank, each in enumerate(result.ranking[: self.lines] or [result], start=1):
            self.say(
                f"info depth {result.depth or len(result.line)} multipv {rank} "
                f"score {_score(self.board, each)} {work} pv {' '.join(map(Move.uci, each.line))}"
            )


def _score(board: Board, result: Result) -> str:
    """The value from the mover's side, in moves to mate or hundredths of the evaluator's unit.

    >>> _score(Board().play("e4"), Result(0.25, ()))
    'cp -25'
    """
    value = result.value * board.turn.sign
    if not (result.decided and value):
        return f"cp {round(max(-KNOWN_WIN, min(100 * value, KNOWN_WIN)))}"
    if reduce(Board.play, result.line, board).outcome() is None:
        return f"cp {round(value * KNOWN_WIN)}"
    return f"mate {round(value) * ((len(result.line) + 1) // 2)}"


# The server

NO_MOVE = "0000"
OPTIONS = {"MultiPV": (1, 1, 256), "Move Overhead": (30, 0, 5000)}  # the default and the range
POSITION = re.compile(r"(?:startpos|fen (.+?))(?: moves\b(.*))?", re.IGNORECASE)
SETTING = re.compile(r"name (.+?)(?: value (.*))?", re.IGNORECASE)


@define
class UciServer(Server[Board]):
    """A UCI engine. As the protocol asks, it ignores the words before the first known command.

    >>> from games.chess import shannon_a
    >>> from lazytree.engines import Thinker
    >>> server = UciServer(Board(), Thinker(shannon_a(depth=1), seconds=1), print)
    >>> server.serve(["position startpos moves f2f3 e7e5 g2g4", "go"])  # doctest: +ELLIPSIS
    info depth 1 multipv 1 score mate 1 nodes 31 time ... pv d8h4
    bestmove d8h4
    """

    commands: ClassVar = (
        *("uci", "isready", "setoption", "ucinewgame", "position"),
        *("go", "stop", "ponderhit", "quit"),
    )

    _board: Board | None = Factory(lambda self: self.start, takes_self=True)
    _moves: list[Move] = Factory(list)
    _options: dict[str, int] = Factory(lambda: {name: each[0] for name, each in OPTIONS.items()})
    _searches: list[Search] = Factory(list)
    _worker: ThreadPoolExecutor = Factory(lambda: ThreadPoolExecutor(1))

    def serve(self, lines: Iterable[str]) -> None:
        """When the input ends, let any limited search finish, so that a script can be piped in."""
        try:
            super().serve(lines)
            for search in self._searches:
                if not search.may_answer.is_set():
                    search.stop()
            self._worker.shutdown()
        finally:
            self.stop("")
            self._worker.shutdown()

    def read(self, lines: Iterable[str]) -> Iterator[tuple[str, str]]:
        for line in lines:
            words = dropwhile(lambda word: word.lower() not in self.commands, line.split())
            yield next(words, "").lower(), " ".join(words)

    def refuse(self, name: str, error: LazytreeError) -> None:
        self.say(f"info string ignored {name}: {on_one_line(str(error))}")

    def uci(self, argument: str) -> None:
        self.say(f"id name lazytree {version('lazytree')}")
        self.say("id author the lazytree authors")
        for name, (default, least, most) in OPTIONS.items():
            self.say(f"option name {name} type spin default {default} min {least} max {most}")
        self.say("uciok")

    def isready(self, argument: str) -> None:
        self.say("readyok")

    def setoption(self, setting: str) -> None:
        given, value = parts.groups("") if (parts := SETTING.fullmatch(setting)) else (setting, "")
        if not (name := next((name for name in OPTIONS if name.lower() == given.lower()), None)):
            raise LazytreeError(f'there is no option "{given[:40]}"')
        _, least, most = OPTIONS[name]
        if not (re.fullmatch("[0-9]{1,9}", value) and least <= int(value) <= most):
            raise LazytreeError(f"{name} must be a whole number from {least} to {most}")
        self._options[name] = int(value)

    def ucinewgame(self, argument: str) -> None:
        self._board, self._moves = self.start, []
        self._worker.submit(self.thinker.locker.close)  # once any search has ended

    def position(self, text: str) -> None:
        self._board, self._moves = None, []  # after a bad one, `go` must not play in the old one
        if not (parts := POSITION.fullmatch(text)) or not is_fen(parts[1] or self.start.fen()):
            raise LazytreeError(
                'write "startpos" or "fen" and a FEN, and then "moves" and any moves'
            )
        root = Board.parse(parts[1]) if parts[1] else self.start
        board = root.unclaimed()
        for word in (parts[2] or "").split():
            self._moves.append(board.parse_move(word))
            board = board.play(self._moves[-1]).unclaimed()
        self._board = board

    def go(self, limits: str) -> None:
        lines, lag = self._options["MultiPV"], self._options["Move Overhead"] / 1000
        board, words = self._board or self.start, limits.lower().split()
        self._searches.append(search := Search(board, self._moves, words, self.say, lines, lag))
        self._worker.submit(self._answer, search, has_a_position=self._board is not None)

    def stop(self, argument: str) -> None:
        while self._searches:
            self._searches.pop().stop()

    quit = stop

    def ponderhit(self, argument: str) -> None:
        for search in self._searches:
            search.may_answer.set()

    def _answer(self, search: Search, has_a_position: bool) -> None:
        """Search, and send a `bestmove` whatever happens, or the GUI would wait for ever."""
        move = NO_MOVE
        try:
            if not has_a_position:
                self.say("info string there is no position to search")
            elif (outcome := search.board.outcome()) is not None:
                self.say(f"info depth 0 score {'mate' if outcome else 'cp'} 0")
            else:
                move = search.best_move(self.thinker).uci()
        except Exception as error:
            self.say(f"info string {on_one_line(str(error))}")
        search.may_answer.wait()
        self.say(f"bestmove {move}")
