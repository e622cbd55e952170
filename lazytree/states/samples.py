"""Detecting stale stored work, by doing a sample of it again with the present code."""

import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from math import ceil, comb
from numbers import Real
from random import Random
from time import monotonic
from typing import Any, NamedTuple, Self, TypeVar

from attrs import Factory, field, frozen
from more_itertools import ilen, repeatfunc, unique_everseen

from lazytree.errors import LazytreeError, StaleError, UnrepeatableError
from lazytree.game import CHANCE, State
from lazytree.node import Node
from lazytree.protocols import stated_draw, usual_start
from lazytree.states.naming import position_name
from lazytree.states.notation import move_name, walk
from lazytree.states.outcomes import MAX_MOVES, chance_of, random_game
from lazytree.storage.formats import checksum
from lazytree.wording import listed, one_line

PLIES = 1000
_MAX_READINGS = 100
_MIN_ANSWERS, _ENOUGH_ANSWERS, _SECONDS = 10, 100, 2
_SIGNIFICANCE = 1e-5

T = TypeVar("T")

Function = Callable[[Any], object]


class _SampleGame(NamedTuple):
    """Moves from the position named `start`, and a checksum of what the rules said."""

    start: str
    moves: Sequence[str]
    rules: str

    @classmethod
    def of(cls, start: State, moves: Iterable[object]) -> "_SampleGame":
        names = list(map(str, moves))
        return cls(position_name(start), names, _rules_checksum(start, names))


@frozen
class Sample:
    """Random games that are kept beside stored work, and what some functions gave in them."""

    games: Sequence[_SampleGame] = ()
    readings: Mapping[str, Sequence[str]] = Factory(dict)
    _passed: set[object] = field(factory=set, init=False, eq=False, repr=False)

    @classmethod
    def of(cls, state: State, plies: int = PLIES, **functions: Function | None) -> Self:
        """Take a sample. Its games begin at `state`, and at the game's usual start."""
        starts = _starts(state)
        games = [game for start in starts.values() for game in _games(start, plies // len(starts))]
        positions = _positions(games, starts)
        given = {name: each for name, each in functions.items() if each}
        sample = cls(games, {name: list(_read(given[name], positions)) for name in given})
        sample._passed.update([(type(state),), (type(state), *functions)])
        return sample

    def with_games(self, state: State, lines: Iterable[Iterable[object]]) -> Self:
        """Add lines that the work depends on, and that random play might never find."""
        sample = type(self)([*self.games, *(_SampleGame.of(state, line) for line in lines)])
        sample._passed.update(self._passed)
        return sample

    def change(self, state: State, **functions: Function | None) -> str | None:
        """Say what behaves differently from when the sample was taken, or return None."""
        starts = _starts(state) if self.games else {}
        games = [each for each in self.games if each.start in starts]
        for start, moves, rules in games:
            if _rules_checksum(starts[start], moves) != rules:
                shown = f'the game "{one_line(listed(moves), 80)}" now goes otherwise'
                return f"other rules: {shown if moves else 'its start has changed'}"
        positions = _positions(games, starts) if len(games) == len(self.games) else []
        for name, function in functions.items():
            stored = list(map(Answer, self.readings.get(name, ())))
            if function and len(stored) == len(positions):
                at = first_change(stored, lambda: map(Answer, _read(function, positions)))  # noqa: B023
                if at is not None:
                    return f"other code for its {name}, as {one_line(repr(positions[at]))} shows"
        return None

    def require(self, holder: object, state: State, **functions: Function | None) -> None:
        """Raise `StaleError` if anything has changed. Each class of state is tested only once."""
        if (test := (type(state), *functions)) not in self._passed:
            if change := self.change(state, **functions):
                raise StaleError(f"{holder} was made with {change}, so make it again")
            self._passed.add(test)

    def fields(self) -> object:
        return {"games": self.games, "readings": self.readings} if self.games else None

    @classmethod
    def parse(cls, path: object, stored: object) -> Self:
        match stored:
            case None:
                return cls()
            case {"games": list(games), "readings": dict(readings)} if all(
                map(_is_a_game, games)
            ) and all(isinstance(each, list) for each in readings.values()):
                return cls(list(map(_SampleGame._make, games)), readings)
        raise LazytreeError(f"{path} is damaged: its sample of games is malformed")


def _is_a_game(stored: object) -> bool:
    match stored:
        case [str(), list(), str()]:
            return True
    return False


def _starts(state: State) -> dict[str, State]:
    named: dict[str, State] = {}
    for start in state, *usual_start(state):
        with suppress(LazytreeError):  # training needs no name for a position
            named.setdefault(position_name(start), start)
    return named


def _games(start: State, plies: int) -> Iterator[_SampleGame]:
    random, lines = Random(0), []
    while plies > 0:
        lines.append(line := tuple(islice(_storable(start, random), plies)))
        plies -= len(line) or plies
    for line in unique_everseen(lines):
        yield _SampleGame.of(start, line)


def _storable(state: State, random: Random) -> Iterator[str]:
    """A random game, for as long as its moves have names that read back."""
    with suppress(LazytreeError):
        for move, after in random_game(state, random):
            yield move_name(state, move)
            state = after


def _rules_checksum(start: State, moves: Sequence[str]) -> str:
    """A checksum of each step's turn, number of moves and probability, and of the outcome."""
    said: list[object] = [stated_draw(start) or 0]
    end = start
    with suppress(LazytreeError):
        for before, move, end in walk(start, moves):  # noqa: B007
            odds = chance_of(Node(before), move) if before.turn is CHANCE else 1
            said += before.turn, ilen(islice(before.moves(), MAX_MOVES)), odds
    return checksum(rounded([*said, end.outcome()]))[:12]


def _positions(games: Iterable[_SampleGame], starts: Mapping[str, State]) -> list[State]:
    """Some positions, evenly spaced through the games."""
    met: list[State] = []
    for start, moves, _ in games:
        with suppress(LazytreeError):
            met.extend(before for before, _, _ in walk(starts[start], moves))
    return met[:: ceil(len(met) / _MAX_READINGS) or 1]


def _read(function: Function, positions: Iterable[State]) -> Iterator[str]:
    for position in positions:
        try:
            reading = rounded(function(position))
        except Exception as error:  # the work itself will report it, if it comes to this position
            reading = type(error).__name__
        yield checksum(reading)[:8]


def rounded(value: object) -> str:
    """The value as text, without the last digits of floats, which vary between machines."""
    if isinstance(value, Real):
        return f"{float(value) + 0:.9g}"
    if isinstance(value, Mapping):
        return rounded(sorted(value.items(), key=lambda item: str(item[0])))
    if isinstance(value, Iterable) and not isinstance(value, str):
        return f"({','.join(map(rounded, value))})"
    return str(value)


# Comparing answers that may vary from run to run


class Answer(NamedTuple):
    """What some code `said`, and the `depth` that it reached if it searched, as plain data."""

    said: object
    depth: int | None = None


def first_change(stored: Sequence[Answer], again: Callable[[], Iterable[Answer]]) -> int | None:
    """The index of a stored answer that the code no longer gives, if a few seconds can find one.

    Code that answers at random, or by the clock, differs from itself too. So it is asked several
    times, once while it is slowed, and has changed only if the stored answers are the odd ones out.
    """

    def once_more() -> list[Answer]:
        return list(islice(again(), len(now)))

    try:
        now = list(_for_a_while(again(), _MIN_ANSWERS))
        if not (changed := [at for at, each in enumerate(now) if each != stored[at]]):
            return None
        runs = list(_for_a_while(repeatfunc(once_more, ceil(_ENOUGH_ANSWERS / len(now))), 1))
        pairs = (pair for run in runs for pair in zip(now, run, strict=True))
        if all(one == other for one, other in pairs if one.depth == other.depth):
            for at in changed:  # a clock may change the depth, but not what is found there
                if stored[at].depth == now[at].depth == runs[0][at].depth is not None:
                    return at
        with _slowed():
            runs.append(once_more())
    except UnrepeatableError:
        return None
    unstable = {at for run in runs for at, each in enumerate(run) if each != now[at]}
    odd = [at for at in changed if at not in unstable]
    chance = _p_value(len(odd), len(odd) + len(unstable), others=len(runs) + 1) if odd else 1
    return odd[0] if odd and (not unstable or chance < _SIGNIFICANCE) else None


def _p_value(odd: int, differences: int, others: int) -> float:
    """The chance that a run like the `others` is the odd one out so often (a binomial tail)."""
    ways = sum(comb(differences, n) * others**n for n in range(differences - odd + 1))
    return float(ways / (others + 1) ** differences)


def _for_a_while(items: Iterable[T], fewest: int) -> Iterator[T]:
    deadline = monotonic() + _SECONDS
    for count, item in enumerate(items, start=1):
        yield item
        if count >= fewest and monotonic() > deadline:
            return


@contextmanager
def _slowed() -> Iterator[None]:
    """Make every function call several times slower, so that a clock runs out sooner."""
    profiler, threads_profiler = sys.getprofile(), threading.getprofile()
    sys.setprofile(waste_time := lambda *event: sum(range(50)))
    threading.setprofile(waste_time)
    try:
        yield
    finally:
        sys.setprofile(profiler)
        threading.setprofile(threads_profiler)
