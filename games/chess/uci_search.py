"""One `go` command of UCI: the limits that it sets, and the `info` lines that answer it."""

import re
from collections.abc import Callable, Sequence
from functools import reduce
from itertools import dropwhile, pairwise
from threading import Event
from time import monotonic

from attrs import Factory, define
from toolz import compose_left, identity

from games.chess.board import Board
from games.chess.moves import Move
from lazytree import MAX, Counts, Result, count_built
from lazytree.engines import GameClock, Request, Thinker
from lazytree.horizons import keep_moves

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
