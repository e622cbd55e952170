"""Play: Rate one player against another.

The commands `tournament` and `depths` also use this module to play their games and report on them.
"""

from collections.abc import Callable, Mapping
from concurrent.futures import Executor
from contextlib import closing
from functools import cached_property
from itertools import permutations
from math import inf, isinf
from pathlib import Path
from typing import Any

import click
from attrs import Factory, define, evolve, frozen
from more_itertools import ilen, side_effect
from toolz import compose

from lazytree.arena import Tally, tournament
from lazytree.arena.playing import default_opening_plies, read_opening
from lazytree.arena.ratings import Tallies, TallyKeys, by_player, running_tallies
from lazytree.arena.tournaments import Schedule, round_robin
from lazytree.catalogue import Game, read_openings
from lazytree.cli.options import (
    Option,
    count_option,
    csv_option,
    executor_for,
    executor_options,
    file_option,
    game_argument,
    json_option,
    plies_option,
    position_option,
    require_one_form,
    seconds_option,
    seed_option,
)
from lazytree.cli.output import counting, print_csv, print_json, print_table, warn
from lazytree.cli.saving import force_option
from lazytree.cli.terminal import PLAYERS, Entrant, read_players
from lazytree.protocols import has_chance
from lazytree.records import GameRecord
from lazytree.records.record import Opening
from lazytree.states.outcomes import MAX_PLIES, draw_value
from lazytree.wording import format_value, plain_number, plural, printable

TALLY_HEADINGS = "won", "drawn", "lost", "score", "Elo", "95% interval"


@define
class Scoreboard:
    """How a contest stands: its tallies, and the first game that each player forfeited."""

    tallies: Tallies = Factory(dict)
    first_forfeits: dict[str, GameRecord] = Factory(dict)
    by_margin: bool = False  # whether to rank by mean payoff, as in poker, and not by games won


def contest_options(games: int) -> Option:
    """The options that `match`, `tournament` and `depths` share."""
    options: Option = compose(
        count_option(
            "--games", default=str(games), help="How many games each pair of players plays."
        ),
        seed_option(default=0, help="The seed for openings and random moves."),
        position_option,
        file_option("--openings", help="A file with moves or a position on each line."),
        plies_option,
        seconds_option("--timeout", help="A move that takes longer forfeits the game."),
        count_option(
            "--max-plies", default=str(MAX_PLIES), help="A game that lasts longer is drawn."
        ),
        file_option("--output", help="Save the games here, and resume from those that it has."),
        force_option,
        executor_options,
    )
    return options


match_options: Option = compose(contest_options(games=100), json_option, csv_option)


@click.command(epilog=PLAYERS)
@game_argument
@click.argument("first", metavar="PLAYER")
@click.argument("second", metavar="PLAYER")
@match_options
def match(game: Game, first: str, second: str, **options: Any) -> None:
    """Play two players against each other, and rate the first."""
    run_matches(game, [first, second], _match_fields, _print_match, **options)


def run_matches(
    game: Game,
    players: list[str],
    fields: Callable[[list[str], Scoreboard], object],
    show: Callable[[list[str], Scoreboard], None],
    *,
    as_json: bool,
    as_csv: bool,
    **options: Any,
) -> None:
    """Play a round robin, and report on it by `fields` as JSON, or by `show` as text."""
    require_one_form(as_json, as_csv)
    game = evolve(game, opening=options["position"])
    contest = Contest(game, read_players(game, players), **options)
    for_points = draw_value(game.position()) is None
    scores = Scoreboard(by_margin=game.is_hidden or for_points)
    try:
        with executor_for(contest.jobs, contest.scheduler) as executor:
            contest.run(round_robin, by_player, executor, scores)
    finally:  # after Ctrl-C too
        names = list(contest.entrants)
        if scores.tallies and as_json:
            print_json(fields(names, scores))
        elif scores.tallies and as_csv:
            print_csv(tally_rows(names, scores))
        elif scores.tallies:
            click.echo(f"{contest}\n")
            (_print_margins if for_points else show)(names, scores)
            if game.is_hidden and not for_points:
                click.echo("\nWhere stakes vary, judge by the margin, and not by the games won.")
            print_forfeits(scores)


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
            raise click.UsageError("a human plays a game that hides information by `lazytree play`")
        if self.has_a_human and (self.jobs or self.scheduler or self.timeout is not None):
            raise click.UsageError("a human does not go with --jobs, --scheduler or --timeout")

    def run(
        self, schedule: Schedule, headings: TallyKeys, executor: Executor | None, so_far: Scoreboard
    ) -> None:
        """Play the games, and keep `so_far` up to date, so that Ctrl-C leaves a table."""

        def note(game: GameRecord) -> None:
            if game.forfeiter:
                so_far.first_forfeits.setdefault(game.player(game.forfeiter), game)
            if self.has_a_human:
                click.echo(f"\nGame {game.number}: {_result(game)}", err=True)

        is_varied = self.random_plies or has_chance(self.game.position())
        if self.listed and not is_varied and self.rounds > len(self.listed):
            warn(
                f"{plural(self.rounds, 'round')} share {plural(len(self.listed), 'opening')}, "
                "so the intervals hold only for those; --plies adds random moves"
            )
        records = tournament(
            self.game.position(),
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
            return [read_opening(self.game.position(), self.position or "")]
        return None

    @cached_property
    def random_plies(self) -> int:
        if self.plies is not None or self.openings:
            return self.plies or 0
        return default_opening_plies(self.game.position(self.position))

    def __str__(self) -> str:
        source = self.openings or ("a given position" if self.position else "the start")
        random = f" and {plural(self.random_plies, 'random ply', 'random plies')}"
        opened = f"{source}{random if self.random_plies else ''}"
        return f"{self.game.name}, {plural(self.rounds, 'round')} from {opened}, seed {self.seed}"


def _result(game: GameRecord) -> str:
    if game.draw_value is None and game.outcome is not None:
        return f"{format_value(game.outcome)} for {game.players[0]}"
    return "a draw" if game.points == 0.5 else f"{game.players[not game.points]} won"


# Tallies as JSON and as text


def _match_fields(names: list[str], scores: Scoreboard) -> dict[str, object]:
    return _row(scores, *names) | forfeit_fields(scores)


def tally_rows(names: list[str], scores: Scoreboard) -> list[dict[str, object]]:
    """A row for each player against all the others, the best first, and then one for each pair."""
    ranked = ranking(names, scores)
    pairings = [*((name, None) for name in ranked), *permutations(ranked, 2)]
    return [_row(scores, name, opponent) for name, opponent in pairings]


def _row(scores: Scoreboard, name: str, opponent: str | None) -> dict[str, object]:
    tally = scores.tallies[name if opponent is None else (name, opponent)]
    error = {"margin_error": tally.margin_error} if scores.by_margin else {}
    return {"player": name, "opponent": opponent} | tally_fields(tally) | error


def tally_fields(tally: Tally) -> dict[str, object]:
    counts = {
        name: getattr(tally, name) for name in ("games", "wins", "draws", "losses", "forfeits")
    }
    names = "score", "score_low", "score_high", "elo", "elo_low", "elo_high", "margin"
    figures = tally.score, *tally.score_interval, tally.elo, *tally.elo_interval, tally.margin
    rounded = (each and plain_number(round(each, 4)) for each in figures)
    return counts | dict(zip(names, rounded, strict=True))


def forfeit_fields(scores: Scoreboard) -> dict[str, object]:
    firsts = scores.first_forfeits.items()
    listed = [{"player": name, "game": game.number, "reason": game.reason} for name, game in firsts]
    return {"first_forfeits": listed}


def _print_match(names: list[str], scores: Scoreboard) -> None:
    tally = scores.tallies[names[0]]
    low, high = tally.score_interval
    click.echo(f"{names[0]} against {names[1]}")
    click.echo(
        f"games   {tally.games:,}: {tally.wins:,} won, {tally.draws:,} drawn, {tally.losses:,} lost"
    )
    click.echo(f"score   {tally.score:.1%} (95% interval {low:.1%} to {high:.1%})")
    click.echo(f"Elo     {_signed(tally.elo)} (95% interval {_elo_range(tally)})")
    click.echo(f"margin  {margin_text(tally, scores)}")


def _print_margins(names: list[str], scores: Scoreboard) -> None:
    """Print the table for a game that is played for points, and has no winner."""
    tallies = ((name, scores.tallies[name]) for name in ranking(names, scores))
    table = [[name, f"{tally.games:,}", margin_text(tally, scores)] for name, tally in tallies]
    print_table(["player", "games", "margin"], [table], right={"games", "margin"})
    click.echo("\nThe margin is the mean outcome from the player's side, with a 95% interval.")


def print_forfeits(scores: Scoreboard) -> None:
    for name, game in scores.first_forfeits.items():
        tally = scores.tallies.get(name)
        how_many = plural(tally.forfeits, "game") if tally else "games"
        reason = printable(game.reason or "")
        click.echo(f"\n{name} forfeited {how_many}. In game {game.number} it {reason}")


def ranking(names: list[str], scores: Scoreboard) -> list[str]:
    def merit(name: str) -> float:
        tally = scores.tallies[name]
        if not scores.by_margin:
            return tally.score
        return -inf if tally.margin is None else tally.margin

    return sorted(names, key=merit, reverse=True)


def tally_cells(tally: Tally) -> list[str]:
    counts = (f"{count:,}" for count in (tally.wins, tally.draws, tally.losses))
    return [*counts, f"{tally.score:.1%}", _signed(tally.elo), _elo_range(tally)]


def margin_text(tally: Tally, scores: Scoreboard) -> str:
    error = tally.margin_error if scores.by_margin else None
    margin = "none" if tally.margin is None else f"{tally.margin:+z.2f}"
    return margin if error is None else f"{margin} ± {error:.2f}"


def _elo_range(tally: Tally) -> str:
    return " to ".join(map(_signed, tally.elo_interval))


def _signed(elo: float) -> str:
    return f"{elo:+}".replace("inf", "∞") if isinf(elo) else f"{round(elo):+}"
