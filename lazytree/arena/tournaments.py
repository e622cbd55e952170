"""Matches and tournaments, as lazy streams of game records."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from functools import partial
from itertools import chain, combinations, count
from os import PathLike
from pathlib import Path
from typing import Any
from warnings import warn

from more_itertools import chunked, flatten, side_effect

from lazytree.arena.openings import read_openings, usual_plies
from lazytree.arena.players import Player
from lazytree.arena.referee import Fixture, Pairing, Referee
from lazytree.arena.rehearsal import require_same_players
from lazytree.arena.tallies import Tally, standings
from lazytree.errors import require_count
from lazytree.game import State
from lazytree.parallel.mapping import completed
from lazytree.parts import as_written
from lazytree.records.journal import InOrder, journal, read_records
from lazytree.records.record import GameRecord, Opening
from lazytree.states.notation import Moves
from lazytree.states.odds import MAX_PLIES
from lazytree.validation import require_state

Schedule = Callable[[Sequence[str], int], Iterable[Iterable[Pairing]]]
"""`schedule(names, games)` lists the rounds. Each has one opening, and pairings with MAX first."""


def round_robin(names: Sequence[str], games: int) -> Iterator[list[Pairing]]:
    """In each round, every two players meet with both colours.

    >>> list(round_robin("AB", games=3))
    [[('A', 'B'), ('B', 'A')], [('A', 'B')]]
    """
    for colours in map(len, chunked(range(games), 2)):
        yield [each for a, b in combinations(names, 2) for each in [(a, b), (b, a)][:colours]]


def match(start: State, player: Player, opponent: Player, **settings: Any) -> Tally:
    """How `player` fares, with both colours. The settings are `tournament`'s.

    >>> from games.tictactoe import Board
    >>> from lazytree import tuned
    >>> tally = match(Board(), tuned(), tuned(), games=4)
    >>> tally.wins, tally.draws, tally.losses
    (0, 4, 0)
    """
    records = tournament(start, {"player": player, "opponent": opponent}, **settings)
    return standings(side_effect(_warn_of_a_forfeit, records))["player"]


def tournament(
    start: State,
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
    force: bool = False,
) -> Generator[GameRecord]:
    """Play `games` games between every two players, and give the records in order.

    A round starts from the next of the `openings`, if there are any, and then `plies` random
    moves. Each game is appended to the file at `path` as it ends. The games that the file holds
    already are read and not played, so long as the settings, the rules and a sample of the
    players' moves are the same. Any other file is refused, or with `force` replaced.

    >>> from games.nim import Board
    >>> from lazytree.arena import at_random
    >>> records = tournament(Board(), {"Ann": at_random(), "Bob": at_random()}, games=2)
    >>> [(each.players, each.opening.moves) for each in records]
    [(('Ann', 'Bob'), ('2:1',)), (('Bob', 'Ann'), ('2:1',))]
    """
    require_state(start)
    require_count("games", games, least=1)
    listed = (Opening(),) if openings is None else read_openings(start, openings)
    if plies is None:
        plies = usual_plies(start) if openings is None else 0
    referee = Referee(start, players, listed, plies, seed, timeout, max_plies)
    rounds = enumerate(schedule(list(players), games), start=1)
    pairings = ((round, pairing) for round, listing in rounds for pairing in listing)
    fixtures = (Fixture(number, *each) for number, each in zip(count(1), pairings))
    settings = {"games": games, "schedule": as_written(schedule)}
    return _records(referee, fixtures, executor, path, force, settings)


def _warn_of_a_forfeit(game: GameRecord) -> None:
    if game.forfeiter:  # a tally has no room for the reason
        warn(f"the {game.player(game.forfeiter)} forfeits: it {game.reason}", stacklevel=1)


def _records(
    referee: Referee,
    fixtures: Iterable[Fixture],
    executor: Executor | None,
    path: str | PathLike[str] | None,
    force: bool,
    settings: Mapping[str, object],
) -> Generator[GameRecord]:
    order = InOrder[GameRecord]()

    def in_order(games: Iterable[GameRecord]) -> Iterator[GameRecord]:
        return flatten(order.add(game.number, game) for game in games)

    missing = (each for each in fixtures if each.number not in order)  # lazy: the file comes first
    played = completed(referee, missing, executor, if_fatal=partial(referee.blamed, executor))
    if path is None:
        yield from in_order(played)
        return
    settings, rehearse = {**referee.settings(), **settings}, partial(require_same_players, referee)
    with journal(Path(path), referee.state, settings, rehearse, force) as append:
        yield from in_order(chain(read_records(path), side_effect(append, played)))
