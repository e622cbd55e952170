"""What `match`, `tournament` and `depths` share: their options, and playing their games."""

from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from contextlib import closing
from functools import cached_property
from pathlib import Path

import click
from attrs import Factory, define, frozen
from more_itertools import ilen, side_effect
from toolz import compose

from lazytree.arena import tournament
from lazytree.arena.openings import read_opening, usual_plies
from lazytree.arena.tallies import Headings, Tallies, running_tallies
from lazytree.arena.tournaments import Schedule
from lazytree.catalogue import Game, read_openings
from lazytree.cli.entrants import Entrant
from lazytree.cli.executors import executor_options
from lazytree.cli.options import (
    Command,
    plies_option,
    position_option,
    read_limit,
    read_seconds,
    seed_option,
)
from lazytree.cli.output import warn
from lazytree.cli.outputs import force_option
from lazytree.cli.progress import counting
from lazytree.protocols import has_chance
from lazytree.records import GameRecord
from lazytree.records.record import Opening
from lazytree.states.odds import MAX_PLIES
from lazytree.wording import format_value, plural


def contest_options(games: int) -> Callable[[Command], Command]:
    option = click.option
    options: Callable[[Command], Command] = compose(
        option(
            "--games",
            type=read_limit,
            metavar="N",
            default=str(games),
            help="Games between each two players.",
        ),
        seed_option(default=0, help="For openings and random moves."),
        position_option,
        option("--openings", type=Path, metavar="FILE", help="Moves or a position on each line."),
        plies_option,
        option("--timeout", type=read_seconds, metavar="S", help="A longer move forfeits."),
        option(
            "--max-plies",
            type=read_limit,
            metavar="N",
            default=str(MAX_PLIES),
            help="A longer game is drawn.",
        ),
        option("--output", type=Path, metavar="FILE", help="Keep the games here, and resume."),
        force_option,
        executor_options,
    )
    return options


@define
class Scoreboard:
    """How a contest stands: its tallies, and the first game that each player forfeited."""

    tallies: Tallies = Factory(dict)
    first_forfeits: dict[str, GameRecord] = Factory(dict)
    by_margin: bool = False  # as in poker, where a good player loses many small pots


@frozen(slots=False)
class Contest:
    """The players, and the values of `contest_options`."""

    game: Game
    entrants: Mapping[str, Entrant]
    games: int
    seed: int
    position: str | None
    openings: Path | None
    plies: int | None
    timeout: float | None
    max_plies: int
    output: Path | None
    force: bool
    jobs: int | None
    scheduler: str | None

    def __attrs_post_init__(self) -> None:
        if self.position is not None and self.openings:
            raise click.UsageError("--position and --openings both say where to start; choose one")
        if self.openings and self.game.is_hidden:
            raise click.UsageError("--openings does not go with a game that hides information")
        if self.has_a_human and self.game.is_hidden:
            raise click.UsageError("a human meets a game that hides information by `lazytree play`")
        if self.has_a_human and (self.jobs or self.scheduler or self.timeout is not None):
            raise click.UsageError("a human does not go with --jobs, --scheduler or --timeout")

    def run(
        self, schedule: Schedule, headings: Headings, executor: Executor | None, so_far: Scoreboard
    ) -> None:
        """Play the games, and keep `so_far` up to date, so that Ctrl-C leaves a table."""

        def note(game: GameRecord) -> None:
            if game.forfeiter:
                so_far.first_forfeits.setdefault(game.player(game.forfeiter), game)
            if self.has_a_human:
                click.echo(f"\nGame {game.number}: {_result(game)}", err=True)

        is_varied = self.random_plies or has_chance(self.game.position(None))
        if self.listed and not is_varied and self.rounds > len(self.listed):
            warn(
                f"{plural(self.rounds, 'round')} share {plural(len(self.listed), 'opening')}, "
                "so the intervals speak of those alone; --plies adds random moves"
            )
        records = tournament(
            self.game.position(None),
            {name: entrant.player for name, entrant in self.entrants.items()},
            games=self.games,
            seed=self.seed,
            openings=self.listed,
            plies=self.random_plies,
            timeout=self.timeout,
            max_plies=self.max_plies,
            schedule=schedule,
            executor=executor,
            path=self.output,
            force=self.force,
        )
        total = sum(map(ilen, schedule(list(self.entrants), self.games)))
        with closing(records), counting("games", total, hidden=self.has_a_human) as counted:
            try:
                for tallies in running_tallies(counted(side_effect(note, records)), headings):
                    so_far.tallies = tallies
            except KeyboardInterrupt:
                advice = "the same command resumes" if self.output else "--output lets a run resume"
                warn(f"only the finished rounds count; {advice}")
                raise

    @property
    def rounds(self) -> int:
        return (self.games + 1) // 2

    @property
    def has_a_human(self) -> bool:
        return any(entrant.is_human for entrant in self.entrants.values())

    @cached_property
    def listed(self) -> list[Opening] | None:
        if self.openings:
            return read_openings(self.openings, self.game)
        if self.position or self.plies == 0:
            return [read_opening(self.game.position(None), self.position or "")]
        return None

    @cached_property
    def random_plies(self) -> int:
        if self.plies is not None or self.openings:
            return self.plies or 0
        return usual_plies(self.game.position(self.position))

    def __str__(self) -> str:
        source = self.openings or ("a given position" if self.position else "the start")
        random = f" and {plural(self.random_plies, 'random ply', 'random plies')}"
        opened = f"{source}{random if self.random_plies else ''}"
        return f"{self.game.name}, {plural(self.rounds, 'round')} from {opened}, seed {self.seed}"


def _result(game: GameRecord) -> str:
    if game.draw_value is None and game.outcome is not None:
        return f"{format_value(game.outcome)} for {game.players[0]}"
    return "a draw" if game.points == 0.5 else f"{game.players[not game.points]} won"
