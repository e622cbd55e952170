"""Matches and tournaments, as lazy streams of game records."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing
from functools import partial
from itertools import chain, combinations, groupby, islice
from os import PathLike
from pathlib import Path
from random import Random
from typing import Any, NamedTuple
from warnings import warn

from attrs import evolve, frozen
from more_itertools import chunked, flatten, side_effect, tail

from lazytree.arena.players import Locker, Player, Seat, at_random, require_player
from lazytree.arena.playing import (
    advance,
    default_opening_plies,
    parse_openings,
    play,
    with_random_moves,
)
from lazytree.arena.ratings import Tally, standings
from lazytree.copying import Copy
from lazytree.errors import ForfeitError, LazytreeError, StaleError, require_amount, require_count
from lazytree.game import CHANCE, MAX, MIN, State
from lazytree.parallel.workers import completed
from lazytree.parts import as_written, described
from lazytree.protocols import is_for_one
from lazytree.records.journal import InOrder, journal, read_records
from lazytree.records.record import POINTS, GameRecord, Opening, Seen
from lazytree.states.notation import Moves, replay
from lazytree.states.outcomes import MAX_PLIES, draw_value
from lazytree.states.samples import Answer, first_change, rounded
from lazytree.storage.formats import checksum
from lazytree.validation import naming_fault, require_state

REPLAYED_GAMES, REPLAYED_FORFEITS = 100, 4
"""Before a stored match is resumed, its players are asked again for the moves of so many games."""

Pairing = tuple[str, str]

Schedule = Callable[[Sequence[str], int], Iterable[Iterable[Pairing]]]
"""`schedule(names, games)` lists the rounds. The games of a round share an opening, and MAX is
the first player of each pairing.
"""


def round_robin(names: Sequence[str], games: int) -> Iterator[list[Pairing]]:
    """The schedule in which every two players meet in each round, once with each colour.

    >>> list(round_robin("AB", games=3))
    [[('A', 'B'), ('B', 'A')], [('A', 'B')]]
    """
    for colours in map(len, chunked(range(games), 2)):
        yield [each for a, b in combinations(names, 2) for each in [(a, b), (b, a)][:colours]]


def match(start: State, player: Player, opponent: Player, **settings: Any) -> Tally:
    """Play `player` against `opponent` on both sides. The settings are those of `tournament`.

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
    """Play `games` games between every two players, and yield the records in order.

    Each round starts from the next of the `openings`, if there are any, followed by `plies` random
    moves. Each game is appended to the file at `path` when it ends. Games that are in the file
    already are not played again, provided that the settings, the rules and a sample of the players'
    moves are unchanged. Any other file is refused, or replaced if `force` is true.

    >>> from games.nim import Board
    >>> from lazytree.arena import at_random
    >>> records = tournament(Board(), {"Ann": at_random(), "Bob": at_random()}, games=2)
    >>> [(each.players, each.opening.moves) for each in records]
    [(('Ann', 'Bob'), ('2:1',)), (('Bob', 'Ann'), ('2:1',))]
    """
    require_state(start)
    require_count("games", games, least=1)
    listed = (Opening(),) if openings is None else parse_openings(start, openings)
    if plies is None:
        plies = default_opening_plies(start) if openings is None else 0
    _require_players(players)
    _require_two_player_game(start)
    require_count("plies", plies)
    require_count("max_plies", max_plies, least=1)
    require_amount("timeout", timeout or 0)
    referee = _Referee(start, players, listed, plies, seed, timeout, max_plies, draw_value(start))
    rounds = enumerate(schedule(list(players), games), start=1)
    pairings = ((round, pairing) for round, listing in rounds for pairing in listing)
    fixtures = (_Fixture(number, *each) for number, each in enumerate(pairings, start=1))

    def records() -> Generator[GameRecord]:
        done = InOrder[GameRecord]()
        # This is lazy, so it skips the games that the file turns out to hold.
        missing = (each for each in fixtures if each.number not in done)
        played = completed(referee, missing, executor, partial(referee.forfeit_crash, executor))

        def in_order(games: Iterable[GameRecord]) -> Iterator[GameRecord]:
            return flatten(done.add(game.number, game) for game in games)

        if path is None:
            yield from in_order(played)
            return
        settings = referee.settings() | {"games": games, "schedule": as_written(schedule)}
        check = partial(_require_same_players, referee)
        with journal(Path(path), start, settings, check, force) as append:
            yield from in_order(chain(read_records(path), side_effect(append, played)))

    return records()


def _require_players(players: Mapping[str, Player]) -> None:
    names = list(players) if isinstance(players, Mapping) else []
    if len(names) < 2 or not all(isinstance(name, str) for name in names):
        raise LazytreeError('a tournament needs two or more players by name: {"deep": ...}')
    for name, player in players.items():
        require_player(player)
        try:
            Copy(player)
        except TypeError as error:
            raise LazytreeError(f"{name} cannot be copied for each game: {error}") from None


def _require_two_player_game(start: State) -> None:
    if is_for_one(start):
        raise LazytreeError(
            "a match needs two sides, and this game is for one: "
            "compare the outcomes of lazytree.arena.play over the same seeds"
        )
    if fault := naming_fault(start):
        raise LazytreeError(fault)


def _warn_of_a_forfeit(game: GameRecord) -> None:
    if game.forfeiter:  # a tally does not keep the reason
        warn(f"the {game.player(game.forfeiter)} forfeits: it {game.reason}", stacklevel=1)


class _Fixture(NamedTuple):
    """A game that is still to be played."""

    number: int
    round: int
    players: Pairing

    def __str__(self) -> str:
        return f"game {self.number} ({' against '.join(self.players)})"


@frozen
class _Referee:
    """Plays any one game of a tournament. It holds all that a worker process needs for that."""

    state: State
    players: Mapping[str, Player]
    openings: Sequence[Opening]
    plies: int
    seed: int
    timeout: float | None
    max_plies: int
    draw_value: float | None

    def __call__(self, fixture: _Fixture) -> GameRecord:
        record = self.play_up_to(self.max_plies, fixture)
        if record.outcome is not None:  # check it, since random play may never have reached it
            draw_value(self.state, met=[record.outcome])
        if record.points is None:
            return evolve(record, points=0.5, reason=f"drawn after {self.max_plies:,} plies")
        return record

    def play_up_to(self, plies: int, fixture: _Fixture) -> GameRecord:
        listed = self.openings[(fixture.round - 1) % len(self.openings)]
        opening = with_random_moves(
            self.state, listed, self.plies, f"{self.seed} round {fixture.round}"
        )
        # Each game has its own copies, so that nothing is learned from other games on this worker.
        first, second = (Copy(self.players[name]) for name in fixture.players)
        seed = self.seed_of(fixture.number)
        start = opening.reached(self.state)
        game = play(start, first, second, seed=seed, timeout=self.timeout, moves=opening.moves)
        with closing(game):
            heading = fixture._asdict() | {"opening": opening, "draw_value": self.draw_value}
            return GameRecord.of(islice(game, plies + 1), **heading)

    def seed_of(self, number: int) -> str:
        return f"{self.seed} game {number}"

    def forfeit_crash(self, executor: Executor | None, fixture: _Fixture) -> GameRecord:
        """Replay a game that kills its worker, one ply further each time, to see who forfeits."""
        (record,) = completed(partial(self.play_up_to, 0), [fixture], executor)
        for plies in range(1, self.max_plies + 1):
            task = partial(self.play_up_to, plies)
            (further,) = completed(task, [fixture], executor, if_fatal=lambda _: None)
            if further is None:
                break
            if (record := further).points is not None:
                return record
        culprit = replay(record.opening.reached(self.state), record.moves).turn
        return evolve(
            record, points=1 - POINTS.get(culprit, 0.5), reason="ended its worker's process"
        )

    def settings(self) -> dict[str, object]:
        """What a file of games stores, so that only the same match can resume it."""
        entrants: dict[str, object] = {}
        for number, (name, player) in enumerate(self.players.items(), start=1):
            entrants |= {f"player {number}": name, f"pipeline {number}": described(player)}
        listed = f"{len(self.openings)} listed, checksum {checksum(self.openings)[:12]}"
        return entrants | {
            "seed": self.seed,
            "openings": None if self.openings == (Opening(),) else listed,
            "plies": self.plies,
            "timeout": self.timeout,
            "max_plies": self.max_plies,
        }


# Checking that the players of a stored match have not changed


class _StoredMove(NamedTuple):
    game: GameRecord
    ply: int
    state: State
    moves: tuple[object, ...]
    answer: Answer

    @property
    def mover(self) -> str | None:
        return None if self.state.turn is CHANCE else self.game.player(self.state.turn)


def _require_same_players(referee: _Referee, stored: Iterable[GameRecord]) -> None:
    """Refuse to resume from games that these players, or these dice, would not have played."""
    rest = iter(stored)
    games = list(islice(rest, REPLAYED_GAMES))
    games += tail(REPLAYED_FORFEITS, filter(_is_repeatable_forfeit, rest))  # it reads them all
    games.sort(key=_is_repeatable_forfeit, reverse=True)
    stored_moves = [each for game in games for each in _stored_moves(referee.state, game)]
    for name, player in [*referee.players.items(), (None, at_random())]:
        asked = [each for each in stored_moves if each.mover == name]
        again = partial(_asked_again, referee, player, asked)
        if (at := first_change([each.answer for each in asked], again)) is not None:
            raise StaleError(
                f"{name or 'chance'} has changed since the stored games were played: move "
                f"{len(asked[at].moves) + 1} of game {asked[at].game.number} is not what it was. "
                "Undo the change, see that moves() has a fixed order, or name another file"
            )


def _is_repeatable_forfeit(game: GameRecord) -> bool:
    """Whether the forfeit was caused by the player's code, and not by its speed."""
    return (game.reason or "").startswith(("raised", "made the illegal move"))


def _stored_moves(start: State, game: GameRecord) -> list[_StoredMove]:
    """MAX's moves, then MIN's, and then those of chance. A forfeit counts as a move."""
    steps = game.replayed(start)[len(game.opening.moves) :]
    states = [game.opening.reached(start), *(after for _, _, after in steps)]
    moves = (*game.opening.moves, *(move for _, move, _ in steps))
    answers = list(map(_answer, game.moves, game.seen))
    if _is_repeatable_forfeit(game):
        answers.append(Answer(None))
    stored_moves = (
        _StoredMove(game, ply, state, moves[: len(game.opening.moves) + ply], answer)
        for ply, (state, answer) in enumerate(zip(states, answers, strict=False))
    )
    return sorted(stored_moves, key=lambda each: (MAX, MIN, CHANCE).index(each.state.turn))


def _asked_again(referee: _Referee, player: Player, asked: list[_StoredMove]) -> Iterator[Answer]:
    """As in the match, each side of each game has its own copy of the player and its own locker."""
    timeout = referee.timeout and 20 * referee.timeout
    for _, side in groupby(asked, lambda each: (each.game.number, each.state.turn)):
        copy = Copy(player)
        with Locker() as locker:
            for game, ply, state, moves, _ in side:
                random = Random(f"{referee.seed_of(game.number)} {ply}")
                seat = Seat(random, moves=moves, locker=locker, rehearsal=True)
                try:
                    _, move, result = advance(state, copy, seat, timeout)
                except ForfeitError:
                    yield Answer(None)
                else:
                    yield _answer(move, Seen.of(result) if result else None)


def _answer(move: object, seen: Seen | None) -> Answer:
    return Answer(f"{move} {seen and rounded(seen.value)}", seen and seen.depth)
