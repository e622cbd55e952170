"""Hunting through a game for the shortest list of moves that leads to a fault."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from itertools import takewhile
from math import inf
from random import Random
from typing import Any, NamedTuple

from more_itertools import first

from lazytree.checks.faults import Broken, Fault
from lazytree.errors import CheckError
from lazytree.wording import one_line, plural

Line = tuple[str, ...]
"""Moves, by their names."""

Following = Mapping[str, Callable[[], Any]]
"""By each move's name, a way to make the position that follows it."""

NEAREST = 2_000
LONGEST_GAME = 300
MOVES_A_PLAYOUT = 600
"""A game that offers more moves than this in a playout, as chess does, gets fewer playouts."""

SHORTENED = 3
"""Shortening can get stuck, so this many of the faulty playouts are shortened."""


class Finding(NamedTuple):
    line: Line
    position: Any
    fault: Fault


class Explorer:
    """Applies `inspect(position, line)`, which raises `Broken` at a fault, all over a game.

    Once a playout meets a fault, it looks at up to `patience` positions for a nearer one.
    """

    def __init__(
        self,
        start: Any,
        inspect: Callable[[Any, Line], Following],
        show: Callable[[Any], str],
        patience: int = 5_000,
    ) -> None:
        self._start, self._inspect, self._show, self._patience = start, inspect, show, patience
        self._waiting: deque[tuple[Line, Callable[[], Any]]] = deque([((), lambda: start)])
        self._expanded: set[Any] = set()
        self._moves_met = 0
        self.positions: set[Any] = set()

    def try_the_nearest(self) -> None:
        if found := self._breadth_first(NEAREST, within=LONGEST_GAME):
            raise self.error(found, is_shortest=True)

    def try_playouts(self, playouts: int, seed: int) -> None:
        random, enough = Random(seed), self._moves_met + playouts * MOVES_A_PLAYOUT
        affordable = takewhile(lambda _: self._moves_met < enough, range(playouts))
        games = (self._walk(lambda _, names: random.choice(names)) for _ in affordable)
        if findings := sorted(filter(None, games), key=_length):
            found = min(map(self._shortened, findings[:SHORTENED]), key=_length)
            nearer = self._breadth_first(self._patience, within=_length(found) - 1)
            is_shortest = nearer is not None or self._cleared >= _length(found) - 1
            raise self.error(nearer or found, is_shortest)

    @property
    def _cleared(self) -> float:
        """Every line up to this length is known to be sound."""
        return len(self._waiting[0][0]) - 1 if self._waiting else inf

    def _breadth_first(self, most: int, within: int) -> Finding | None:
        """Go on from where the last call stopped."""
        for _ in range(most):
            if self._cleared >= within:
                break
            line, make = self._waiting.popleft()
            if isinstance(reached := self._reach(make, line), Finding):
                return reached
            position, following = reached
            # A queue this long outlasts the patience, so nothing more in it would be reached.
            if position not in self._expanded and len(self._waiting) <= NEAREST + self._patience:
                self._expanded.add(position)
                self._waiting.extend(((*line, name), each) for name, each in following.items())
        return None

    def _shortened(self, found: Finding) -> Finding:
        """Drop runs of moves for as long as the rest still leads to a fault."""
        while shorter := first(filter(None, map(self._replayed, _abridged(found.line))), None):
            found = shorter
        return found

    def _replayed(self, moves: Line) -> Finding | None:
        return self._walk(lambda line, _: first(moves[len(line) :], None))

    def _walk(self, choose: Callable[[Line, list[str]], str | None]) -> Finding | None:
        line: Line = ()
        reached = self._reach(lambda: self._start, line)
        while not isinstance(reached, Finding):
            _, following = reached
            name = choose(line, list(following)) if following else None
            if name is None or name not in following or len(line) >= LONGEST_GAME:
                return None
            reached = self._reach(following[name], line := (*line, name))
        return reached

    def _reach(self, make: Callable[[], Any], line: Line) -> tuple[Any, Following] | Finding:
        position = None
        try:
            following = self._inspect(position := make(), line)
        except Broken as broken:
            return Finding(line, position, broken.args[0])
        self.positions.add(position)
        self._moves_met += len(following)
        return position, following

    def error(self, found: Finding, is_shortest: bool) -> CheckError:
        line, position, fault = found
        claim = "the shortest way there" if is_shortest else "the shortest way found"
        way = f"After {plural(len(line), 'move')}, {claim}: {written(line)}"
        board = [] if position is None else [self._show(position)]
        return fault.error([way if line else "At the start:", *board], example=line)


def written(line: Line) -> str:
    return " ".join(map(one_line, line))


def _abridged(line: Line) -> Iterator[Line]:
    """The line without one run of its moves, the longest runs first."""
    for size in 32, 16, 8, 4, 2, 1:
        yield from (line[:at] + line[at + size :] for at in range(0, len(line) - size + 1, size))


def _length(found: Finding) -> int:
    return len(found.line)
