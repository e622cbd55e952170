"""The engine's side of UCI. Searches run in a worker thread, so commands never wait for them."""

import re
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from itertools import dropwhile
from typing import ClassVar

from attrs import Factory, define

from games.chess.board import Board
from games.chess.moves import Move
from games.chess.notation import is_fen
from games.chess.uci_search import Search
from lazytree import LazytreeError
from lazytree.engines import Server
from lazytree.records import on_one_line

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
