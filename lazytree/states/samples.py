"""Whether stored work still holds. No reading of code can tell, so some of it is done again."""

import sys
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from math import ceil, comb
from numbers import Real
from random import Random
from time import monotonic
from typing import Any, NamedTuple, Self

from attrs import Factory, field, frozen
from more_itertools import ilen, repeatfunc, unique_everseen

from lazytree.errors import LazytreeError, StaleError, UnrepeatableError
from lazytree.game import CHANCE, State
from lazytree.protocols import stated_draw, usual_start
from lazytree.states.naming import position_name
from lazytree.states.notation import move_name, walk
from lazytree.states.outcomes import MOST_MOVES, random_game
from lazytree.storage.formats import checksum
from lazytree.wording import listed, one_line

PLIES, READINGS = 1000, 100
FEWEST_ANSWERS, ENOUGH_ANSWERS, SECONDS = 10, 100, 2
FLUKE = 1e-5

Function = Callable[[Any], object]


class Answer(NamedTuple):
    """What some code said, and the `depth` that it reached if it searched. Both are plain data."""

    said: object
    depth: int | None = None


def first_change(stored: Sequence[Answer], again: Callable[[], Iterable[Answer]]) -> int | None:
    """The place of an answer that the code no longer gives, as far as some seconds can show.

    Code that answers at random, or by the clock, differs from itself too. So it is asked several
    times, once while it is slowed, and has changed only if the stored answers are the odd ones out.
    """

    def once_more() -> list[Answer]:
        return list(islice(again(), len(now)))

    try:
        now = list(_for_a_while(again(), FEWEST_ANSWERS))
        if not (changed := [at for at, each in enumerate(now) if each != stored[at]]):
            return None
        runs = list(_for_a_while(repeatfunc(once_more, ceil(ENOUGH_ANSWERS / len(now))), 1))
        pairs = (pair for run in runs for pair in zip(now, run, strict=True))
        if all(one == other for one, other in pairs if one.depth == other.depth):
            for at in changed:  # a clock may change the depth, but not what is found there
                if stored[at].depth == now[at].depth == runs[0][at].depth is not None:
                    return at
        with _slowed():
            runs.append(once_more())
    except UnrepeatableError:
        return None
    wavering = {at for run in runs for at, each in enumerate(run) if each != now[at]}
    odd = [at for at in changed if at not in wavering]
    chance = _chance_of(len(odd), len(odd) + len(wavering), others=len(runs) + 1) if odd else 1
    return odd[0] if odd and (not wavering or chance < FLUKE) else None


def _chance_of(odd: int, differences: int, others: int) -> float:
    """That one run is the odd one out so often, if it is like the `others`: a binomial tail."""
    ways = (comb(differences, n) * others**n for n in range(differences - odd + 1))
    return sum(ways) / (others + 1) ** differences  # type: ignore[no-any-return]


def _for_a_while(items: Iterable[Any], fewest: int) -> Iterator[Any]:
    deadline = monotonic() + SECONDS
    for count, item in enumerate(items, start=1):
        yield item
        if count >= fewest and monotonic() > deadline:
            return


@contextmanager
def _slowed() -> Iterator[None]:
    """Make every call of a function several times dearer, so that a clock runs out sooner."""
    profiler, threads_profiler = sys.getprofile(), threading.getprofile()
    sys.setprofile(dawdle := lambda *event: sum(range(50)))
    threading.setprofile(dawdle)
    try:
        yield
    finally:
        sys.setprofile(profiler)
        threading.setprofile(threads_profiler)


def rounded(value: object) -> str:
    """Its text, less the last digits of each float, which vary from one machine to the next."""
    if isinstance(value, Real):
        return f"{float(value) + 0:.9g}"
    if isinstance(value, Mapping):
        return rounded(sorted(value.items(), key=lambda item: str(item[0])))
    if isinstance(value, Iterable) and not isinstance(value, str):
        return f"({','.join(map(rounded, value))})"
    return str(value)


class SampleGame(NamedTuple):
    """Moves from the position named `start`, and a checksum of what the rules said."""

    start: str
    moves: Sequence[str]
    rules: str

    @classmethod
    def of(cls, start: State, moves: Iterable[object]) -> "SampleGame":
        names = list(map(str, moves))
        return cls(position_name(start), names, _rules(start, names))


@frozen
class Sample:
    """Random games that are kept beside stored work, and what some functions gave in them."""

    games: Sequence[SampleGame] = ()
    readings: Mapping[str, Sequence[str]] = Factory(dict)
    _passed: set[object] = field(factory=set, init=False, eq=False, repr=False)

    @classmethod
    def of(cls, state: State, plies: int = PLIES, **functions: Function | None) -> Self:
        """The games begin at `state`, and at the game's usual start."""
        starts = _starts(state)
        games = [game for start in starts.values() for game in _games(start, plies // len(starts))]
        positions = _positions(games, starts)
        given = {name: each for name, each in functions.items() if each}
        sample = cls(games, {name: list(_read(given[name], positions)) for name in given})
        sample._passed.update([(type(state),), (type(state), *functions)])
        return sample

    def with_games(self, state: State, lines: Iterable[Iterable[object]]) -> Self:
        """With lines that the work rests on, and that random play might never find."""
        sample = type(self)([*self.games, *(SampleGame.of(state, line) for line in lines)])
        sample._passed.update(self._passed)
        return sample

    def change(self, state: State, **functions: Function | None) -> str | None:
        """What behaves otherwise than when the sample was taken, if anything is seen to."""
        starts = _starts(state) if self.games else {}
        games = [each for each in self.games if each.start in starts]
        for start, moves, rules in games:
            if _rules(starts[start], moves) != rules:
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
        """Refuse stale work. It is tested once for each class."""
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
                return cls(list(map(SampleGame._make, games)), readings)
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


def _games(start: State, plies: int) -> Iterator[SampleGame]:
    random, lines = Random(0), []
    while plies > 0:
        lines.append(line := tuple(islice(_storable(start, random), plies)))
        plies -= len(line) or plies
    for line in unique_everseen(lines):
        yield SampleGame.of(start, line)


def _storable(state: State, random: Random) -> Iterator[str]:
    """A random game, for as long as its moves have names that read back."""
    with suppress(LazytreeError):
        for move, after in random_game(state, random):
            yield move_name(state, move)
            state = after


def _rules(start: State, moves: Sequence[str]) -> str:
    """Whose turn it was at each step, among how many moves and at what odds, and how it ended."""
    said: list[object] = [stated_draw(start) or 0]
    end: Any = start
    with suppress(LazytreeError):
        for before, move, end in walk(start, moves):  # noqa: B007
            odds = before.probability(move) if before.turn is CHANCE else 1  # type: ignore[attr-defined]
            said += before.turn, ilen(islice(before.moves(), MOST_MOVES)), odds
    return checksum(rounded([*said, end.outcome()]))[:12]


def _positions(games: Iterable[SampleGame], starts: Mapping[str, State]) -> list[State]:
    """Some from all through the games."""
    met: list[State] = []
    for start, moves, _ in games:
        with suppress(LazytreeError):
            met.extend(before for before, _, _ in walk(starts[start], moves))
    return met[:: ceil(len(met) / READINGS) or 1]


def _read(function: Function, positions: Iterable[State]) -> Iterator[str]:
    for position in positions:
        try:
            reading = rounded(function(position))
        except Exception as error:  # the work itself will report it, if it comes to this position
            reading = type(error).__name__
        yield checksum(reading)[:8]
