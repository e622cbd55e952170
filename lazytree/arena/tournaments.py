"""Matches and tournaments, as lazy streams of game records."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from copy import deepcopy
from itertools import chain, combinations, count, islice
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

from attrs import evolve, frozen
from more_itertools import chunked, flatten, side_effect

from lazytree.arena.journal import InOrder, journal, read_records
from lazytree.arena.openings import Opening, read_openings, usual_plies
from lazytree.arena.players import Player, described, require_player
from lazytree.arena.playing import play
from lazytree.arena.records import GameRecord
from lazytree.arena.tallies import Tally, standings
from lazytree.errors import LazytreeError, require_amount, require_count
from lazytree.game import State
from lazytree.notation import Moves
from lazytree.parallel.mapping import completed
from lazytree.parts import as_written
from lazytree.storage import checksum
from lazytree.validation import naming_fault, require_state

MAX_PLIES = 2000

Pairing = tuple[str, str]
Schedule = Callable[[Sequence[str], int], Iterable[Iterable[Pairing]]]
"""`schedule(names, games)` lists the rounds. Each has one opening, and pairings with MAX first."""


def round_robin(names: Sequence[str], games: int) -> Iterator[list[Pairing]]:
    """In each round, every two players meet with both colours.

    >>> list(round_robin("AB", games=3))
    [[('A', 'B'), ('B', 'A')], [('A', 'B')]]
    """
    for colours in map(len, chunked(range(games), 2)):
        yield [each for a, b in combinations(names, 2) for each in [(a, b), (b, a)][:colours]]


def match(state: State, first: Player, second: Player, **settings: Any) -> Tally:
    """How `first` fares against `second`. The settings are `tournament`'s.

    >>> from games.tictactoe import Board
    >>> from lazytree import tuned
    >>> tally = match(Board(), tuned(), tuned(), games=4)
    >>> tally.wins, tally.draws, tally.losses
    (0, 4, 0)
    """
    return standings(tournament(state, {"first": first, "second": second}, **settings))["first"]


def tournament(
    state: State,
    players: Mapping[str, Player],
    *,
    games: int = 100,
    seed: int = 0,
    openings: Iterable[Moves] | None = None,
    plies: int | None = None,
    timeout: float | None = None,
    max_plies: int = MAX_PLIES,
    schedule: Schedule = round_robin,
    executor: Executor | None = None,
    path: str | PathLike[str] | None = None,
    notes: Mapping[str, str] | None = None,
) -> Generator[GameRecord]:
    """Play `games` games between every two players, and give the records in order.

    A round starts from the next of the `openings`, if there are any, and then `plies` random
    moves. Each game is appended to the file at `path` as it ends. The games that the file holds
    already are read and not played, so long as its settings and `notes` are the same.

    >>> from games.nim import Board
    >>> from lazytree.arena import at_random
    >>> records = tournament(Board(), {"Ann": at_random(), "Bob": at_random()}, games=2)
    >>> [(each.players, each.opening.moves) for each in records]
    [(('Ann', 'Bob'), ('2:1',)), (('Bob', 'Ann'), ('2:1',))]
    """
    require_state(state)
    require_count("games", games, least=1)
    listed = (Opening(),) if openings is None else read_openings(state, openings)
    if plies is None:
        plies = usual_plies(state) if openings is None else 0
    referee = Referee(state, players, listed, plies, seed, timeout, max_plies)
    rounds = enumerate(schedule(list(players), games), start=1)
    pairings = ((round, pairing) for round, listing in rounds for pairing in listing)
    fixtures = (Fixture(number, *each) for number, each in zip(count(1), pairings))
    settings = referee.settings() | {"games": games, "schedule": as_written(schedule)}
    return _records(referee, fixtures, executor, path, settings | dict(notes or {}))


class Fixture(NamedTuple):
    number: int
    round: int
    players: Pairing

    def __str__(self) -> str:
        return f"game {self.number} ({' against '.join(self.players)})"


@frozen
class Referee:
    """All that it takes to play any one game of a tournament, on any machine."""

    state: State
    players: Mapping[str, Player]
    openings: Sequence[Opening]
    plies: int
    seed: int
    timeout: float | None
    max_plies: int

    def __call__(self, fixture: Fixture) -> GameRecord:
        listed = self.openings[(fixture.round - 1) % len(self.openings)]
        opening = listed.extended(self.state, self.plies, f"{self.seed} round {fixture.round}")
        # Copies, so that no game learns from the ones that happened to share its worker.
        first, second = (deepcopy(self.players[name]) for name in fixture.players)
        seed = f"{self.seed} game {fixture.number}"
        game = play(opening.reached(self.state), first, second, seed=seed, timeout=self.timeout)
        record = GameRecord.of(
            islice(game, self.max_plies + 1), opening=opening, **fixture._asdict()
        )
        if record.points is None:
            return evolve(record, points=0.5, reason=f"drawn after {self.max_plies:,} plies")
        return record

    def settings(self) -> dict[str, object]:
        entrants: dict[str, object] = {}
        for number, (name, player) in enumerate(self.players.items(), start=1):
            entrants |= {f"player {number}": name, f"pipeline {number}": described(player)}
        listed = f"{len(self.openings)} listed, checksum {checksum(self.openings)[:12]}"
        return entrants | {
            "seed": self.seed,
            "openings": "random" if self.openings == (Opening(),) else listed,
            "plies": self.plies,
            "timeout": self.timeout,
            "max_plies": self.max_plies,
        }

    def __attrs_post_init__(self) -> None:
        names = list(self.players) if isinstance(self.players, Mapping) else []
        if len(names) < 2 or not all(isinstance(name, str) for name in names):
            raise LazytreeError('a tournament needs two or more players by name: {"deep": ...}')
        for name, player in self.players.items():
            require_player(player)
            try:
                deepcopy(player)
            except TypeError as error:
                raise LazytreeError(f"{name} cannot be copied for each game: {error}") from None
        if fault := naming_fault(self.state):
            raise LazytreeError(fault)
        require_count("plies", self.plies)
        require_count("max_plies", self.max_plies, least=1)
        require_amount("timeout", self.timeout or 0)


def _records(
    referee: Referee,
    fixtures: Iterable[Fixture],
    executor: Executor | None,
    path: str | PathLike[str] | None,
    settings: Mapping[str, object],
) -> Generator[GameRecord]:
    order = InOrder()
    played = completed(referee, (each for each in fixtures if each.number not in order), executor)
    if path is None:
        yield from flatten(map(order.add, played))
        return
    with journal(Path(path), referee.state, settings) as append:
        yield from flatten(map(order.add, chain(read_records(path), side_effect(append, played))))
