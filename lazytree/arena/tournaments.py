"""Matches and tournaments, as lazy streams of game records."""

from __future__ import annotations

from collections.abc import Callable, Generator, Hashable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing
from functools import cached_property, partial
from itertools import chain, combinations, count, islice, product, repeat
from os import PathLike
from pathlib import Path
from random import Random
from typing import Any, NamedTuple
from warnings import warn

from attrs import evolve, frozen
from more_itertools import chunked, flatten, side_effect, split_when, tail

from lazytree.arena.players import Locker, Player, Seat, at_random, require_player
from lazytree.arena.playing import advance, extended, play, read_openings, usual_plies
from lazytree.arena.ratings import Tally, standings
from lazytree.copying import Copy
from lazytree.errors import ForfeitError, LazytreeError, StaleError, require_amount, require_count
from lazytree.game import CHANCE, MAX, MIN, State, Turn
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

# --- Playing any one game of a tournament, on any machine.

Pairing = tuple[str, str]


class Fixture(NamedTuple):
    number: int
    round: int
    players: Pairing

    def __str__(self) -> str:
        return f"game {self.number} ({' against '.join(self.players)})"


@frozen(slots=False)
class Referee:
    state: State
    players: Mapping[str, Player]
    openings: Sequence[Opening]
    plies: int
    seed: int
    timeout: float | None
    max_plies: int

    @cached_property
    def draw_value(self) -> float | None:
        return draw_value(self.state)

    def __call__(self, fixture: Fixture) -> GameRecord:
        record = self.up_to(self.max_plies, fixture)
        if record.outcome is not None:  # players may reach an outcome that random play did not
            draw_value(self.state, met=[record.outcome])
        if record.points is None:
            return evolve(record, points=0.5, reason=f"drawn after {self.max_plies:,} plies")
        return record

    def up_to(self, plies: int, fixture: Fixture) -> GameRecord:
        listed = self.openings[(fixture.round - 1) % len(self.openings)]
        opening = extended(self.state, listed, self.plies, f"{self.seed} round {fixture.round}")
        # Copies, so that no game learns from the ones that happened to share its worker.
        first, second = (Copy(self.players[name]) for name in fixture.players)
        seed = self.seed_of(fixture.number)
        start = opening.reached(self.state)
        game = play(start, first, second, seed=seed, timeout=self.timeout, moves=opening.moves)
        with closing(game):
            heading = fixture._asdict() | {"opening": opening, "draw_value": self.draw_value}
            return GameRecord.of(islice(game, plies + 1), **heading)

    def seed_of(self, number: int) -> str:
        return f"{self.seed} game {number}"

    def blamed(self, executor: Executor | None, fixture: Fixture) -> GameRecord:
        """A game that ends every worker, played a ply further each time to find whose move does."""
        (record,) = completed(partial(self.up_to, 0), [fixture], executor)
        for plies in range(1, self.max_plies + 1):
            (further,) = completed(partial(self.up_to, plies), [fixture], executor, lambda _: None)
            if further is None:
                break
            if (record := further).points is not None:
                return record
        culprit = replay(record.opening.reached(self.state), record.moves).turn
        return evolve(
            record, points=1 - POINTS.get(culprit, 0.5), reason="ended its worker's process"
        )

    def settings(self) -> dict[str, object]:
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

    def __attrs_post_init__(self) -> None:
        names = list(self.players) if isinstance(self.players, Mapping) else []
        if len(names) < 2 or not all(isinstance(name, str) for name in names):
            raise LazytreeError('a tournament needs two or more players by name: {"deep": ...}')
        for name, player in self.players.items():
            require_player(player)
            try:
                Copy(player)
            except TypeError as error:
                raise LazytreeError(f"{name} cannot be copied for each game: {error}") from None
        if is_for_one(self.state):
            raise LazytreeError(
                "a match needs two sides, and this game is for one: "
                "compare the outcomes of lazytree.arena.play over the same seeds"
            )
        if fault := naming_fault(self.state):
            raise LazytreeError(fault)
        draw_value(self.state)
        require_count("plies", self.plies)
        require_count("max_plies", self.max_plies, least=1)
        require_amount("timeout", self.timeout or 0)


# --- Asking a match's players for their stored moves again, to see whether they have changed.

MOST_GAMES, MOST_FORFEITS = 100, 4
FAULTS = "raised", "made the illegal move"
"""The forfeits that a player's code decides, and not its speed."""


class Question(NamedTuple):
    game: GameRecord
    ply: int
    state: State
    moves: tuple[object, ...]
    stored: Answer


def require_same_players(referee: Referee, stored: Iterable[GameRecord]) -> None:
    """Refuse to go on with games that these players, or these dice, would not have played."""
    games = list(islice(rest := iter(stored), MOST_GAMES))
    games += tail(MOST_FORFEITS, filter(_is_a_fault, rest))  # to the end, so that all are replayed
    games.sort(key=_is_a_fault, reverse=True)
    questions = [each for game in games for each in _questions(referee.state, game)]
    for name, player in [*referee.players.items(), (None, at_random())]:
        asked = [each for each in questions if _mover(each) == name]
        again = partial(_answers, referee, player, asked)
        if (at := first_change([each.stored for each in asked], again)) is not None:
            raise StaleError(
                f"{name or 'chance'} has changed since the stored games were played: move "
                f"{len(asked[at].moves) + 1} of game {asked[at].game.number} is not what it was. "
                "Undo the change, see that moves() has a fixed order, or name another file"
            )


def _is_a_fault(game: GameRecord) -> bool:
    return (game.reason or "").startswith(FAULTS)


def _mover(question: Question) -> str | None:
    turn = question.state.turn
    return None if turn is CHANCE else question.game.player(turn)


def _questions(start: State, game: GameRecord) -> list[Question]:
    """One side's, and then the other's."""
    steps = game.replayed(start)[len(game.opening.moves) :]
    states = [game.opening.reached(start), *(after for _, _, after in steps)]
    moves = (*game.opening.moves, *(move for _, move, _ in steps))
    answers = [*map(_answer, game.moves, game.seen), *[Answer(None)] * _is_a_fault(game)]
    questions = (
        Question(game, ply, state, moves[: len(game.opening.moves) + ply], answer)
        for ply, (state, answer) in enumerate(zip(states, answers, strict=False))
    )
    return sorted(questions, key=lambda each: (MAX, MIN, CHANCE).index(each.state.turn))


def _answers(referee: Referee, player: Player, asked: list[Question]) -> Iterator[Answer]:
    """As in the match, each side of each game has a copy of the player, a locker and a seed."""
    patience = referee.timeout and 20 * referee.timeout
    for side in split_when(
        asked, lambda a, b: a.game is not b.game or a.state.turn != b.state.turn
    ):
        copy = Copy(player)
        with Locker() as locker:
            for game, ply, state, moves, _ in side:
                random = Random(f"{referee.seed_of(game.number)} {ply}")
                seat = Seat(random, moves=moves, locker=locker, rehearsal=True)
                try:
                    _, move, result = advance(state, copy, seat, patience)
                except ForfeitError:
                    yield Answer(None)
                else:
                    yield _answer(move, Seen.of(result) if result else None)


def _answer(move: object, seen: Seen | None) -> Answer:
    return Answer(f"{move} {seen and rounded(seen.value)}", seen and seen.depth)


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


# --- Depth against depth: a schedule for the experiment, and the headings to add it up under.

SHALLOWER = "shallower"


def all_against_all(names: Sequence[str], games: int) -> Iterator[list[tuple[str, str]]]:
    """A round robin in which each player also meets itself."""
    return repeat(list(product(names, names)), (games + 1) // 2)


def name_of(depth: int) -> str:
    return f"depth {depth}"


def depths_of(game: GameRecord) -> tuple[int, ...]:
    return tuple(int(name.split()[-1]) for name in game.players)


def by_depth(game: GameRecord) -> Iterator[tuple[Hashable, Turn]]:
    """MAX's view under the two depths, and the shallower search's under their difference."""
    first, second = depths_of(game)
    yield (first, second), MAX
    if first != second:
        shallower = MAX if first < second else MIN
        yield (SHALLOWER, abs(first - second)), shallower
        yield SHALLOWER, shallower
