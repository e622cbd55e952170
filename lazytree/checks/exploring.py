"""Hunting through a game for the shortest list of moves that leads to a fault."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from random import Random
from typing import Any, NamedTuple

from more_itertools import first, iterate

from lazytree.checks.faults import Broken, Fault
from lazytree.errors import CheckError
from lazytree.wording import one_line, plural

Line = tuple[str, ...]
"""Moves, by their names."""

Inspect = Callable[[Any, Line], Mapping[str, Any]]
"""From a position and the way to it, to the next positions by name; or it raises `Broken`."""

NEAREST = 2_000
"""How many positions are tried breadth first, before the playouts."""
PATIENCE = 30_000
"""How many more, to find a fault that is nearer than one that a playout met."""
LONGEST_GAME = 300


class Finding(NamedTuple):
    line: Line
    position: Any
    fault: Fault


def explore(
    start: Any, inspect: Inspect, playouts: int, seed: int, show: Callable[[Any], str]
) -> int:
    """Inspect the nearest positions, then random games. Count them, or raise `CheckError`."""
    explorer = _Explorer(start, inspect)
    if found := explorer.breadth_first(NEAREST):
        raise _error(found, show, is_shortest=True)
    random = Random(seed)
    games = (explorer.playout(random) for _ in range(playouts))
    if findings := [each for each in games if each]:
        found = min(map(explorer.shortened, sorted(findings, key=_length)[:5]), key=_length)
        nearer = explorer.breadth_first(PATIENCE, within=len(found.line) - 1)
        is_shortest = nearer is not None or explorer.cleared >= len(found.line) - 1
        raise _error(nearer or found, show, is_shortest)
    return len(explorer.positions)


class _Explorer:
    def __init__(self, start: Any, inspect: Inspect) -> None:
        self._start, self._inspect = start, inspect
        self._waiting: deque[tuple[Line, Any]] = deque([((), start)])
        self._expanded: set[Any] = set()
        self.positions: set[Any] = set()

    @property
    def cleared(self) -> float:
        """Every line up to this length is known to be sound."""
        return len(self._waiting[0][0]) - 1 if self._waiting else float("inf")

    def breadth_first(self, most: int, within: int = LONGEST_GAME) -> Finding | None:
        """Go on from where the last call stopped."""
        for _ in range(most):
            if self.cleared >= within:
                break
            line, position = self._waiting.popleft()
            if isinstance(following := self._following(position, line), Finding):
                return following
            if position not in self._expanded:
                self._expanded.add(position)
                self._waiting.extend(((*line, name), each) for name, each in following.items())
        return None

    def playout(self, random: Random) -> Finding | None:
        return self._walk(lambda line, names: random.choice(names) if names else None)

    def shortened(self, found: Finding) -> Finding:
        """Drop runs of moves for as long as the rest still leads to a fault."""
        while shorter := first(filter(None, map(self._replayed, _abridged(found.line))), None):
            found = shorter
        return found

    def _replayed(self, moves: Line) -> Finding | None:
        def choose(line: Line, names: list[str]) -> str | None:
            return first((name for name in moves[len(line) :][:1] if name in names), None)

        return self._walk(choose)

    def _walk(self, choose: Callable[[Line, list[str]], str | None]) -> Finding | None:
        line: Line = ()
        position = self._start
        while not isinstance(following := self._following(position, line), Finding):
            if len(line) >= LONGEST_GAME or (name := choose(line, list(following))) is None:
                return None
            line, position = (*line, name), following[name]
        return following

    def _following(self, position: Any, line: Line) -> Mapping[str, Any] | Finding:
        try:
            following = self._inspect(position, line)
        except Broken as broken:
            return Finding(line, position, broken.args[0])
        self.positions.add(position)
        return following


def _abridged(line: Line) -> Iterator[Line]:
    """The line without one run of its moves, the longest runs first."""
    halves = iterate(lambda size: size // 2, len(line))
    for size in sorted({1, 2, *(next(halves) for _ in range(8))} - {0}, reverse=True):
        yield from (line[:at] + line[at + size :] for at in range(0, len(line) - size + 1, size))


def _length(found: Finding) -> int:
    return len(found.line)


def _error(found: Finding, show: Callable[[Any], str], is_shortest: bool) -> CheckError:
    line, position, (rule, evidence) = found
    claim = "the shortest way there" if is_shortest else "the shortest way found"
    way = (
        f"After {plural(len(line), 'move')}, {claim}: {written(line)}" if line else "At the start:"
    )
    return CheckError(rule, f"{way}\n\n{show(position)}\n\n{evidence}", example=line)


def written(line: Line) -> str:
    return " ".join(map(one_line, line))
