"""Playing any one game of a tournament, on any machine."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from contextlib import closing
from functools import cached_property, partial
from itertools import islice
from typing import NamedTuple

from attrs import evolve, frozen

from lazytree.arena.openings import extended
from lazytree.arena.players import Player, require_player
from lazytree.arena.playing import play
from lazytree.copying import Copy
from lazytree.errors import LazytreeError, require_amount, require_count
from lazytree.game import State
from lazytree.parallel.mapping import completed
from lazytree.parts import described
from lazytree.protocols import is_for_one
from lazytree.records.record import POINTS, GameRecord, Opening
from lazytree.states.notation import replay
from lazytree.states.outcomes import draw_value
from lazytree.storage.versioned import checksum
from lazytree.validation import naming_fault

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
