"""`lazytree match`."""

from collections.abc import Callable
from typing import Any

import click
from attrs import evolve
from toolz import compose

from lazytree.arena.tallies import by_player
from lazytree.arena.tournaments import round_robin
from lazytree.catalogue import Game
from lazytree.cli.contest import Contest, Scoreboard, contest_options
from lazytree.cli.entrants import PLAYERS, read_players
from lazytree.cli.executors import executor_for
from lazytree.cli.options import Command, csv_option, game_argument, json_option, require_one_form
from lazytree.cli.output import print_csv, print_json
from lazytree.cli.reports import match as match_report
from lazytree.states.outcomes import draw_value

match_options: Callable[[Command], Command] = compose(
    contest_options(games=100), json_option, csv_option
)


@click.command(epilog=PLAYERS)
@game_argument
@click.argument("first", metavar="PLAYER")
@click.argument("second", metavar="PLAYER")
@match_options
def match(game: Game, first: str, second: str, **options: Any) -> None:
    """Play two players against each other, and rate the first."""
    run_matches(
        game, [first, second], match_report.match_fields, match_report.print_match, **options
    )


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
    require_one_form(as_json, as_csv)
    game = evolve(game, opening=options["position"])
    contest = Contest(game, read_players(game, players), **options)
    for_points = draw_value(game.position(None)) is None
    scores = Scoreboard(by_margin=game.is_hidden or for_points)
    try:
        with executor_for(contest.jobs, contest.scheduler) as executor:
            contest.run(round_robin, by_player, executor, scores)
    finally:  # after Ctrl-C too
        names = list(contest.entrants)
        if scores.tallies and as_json:
            print_json(fields(names, scores))
        elif scores.tallies and as_csv:
            print_csv(match_report.rows(names, scores))
        elif scores.tallies:
            click.echo(f"{contest}\n")
            (match_report.print_margins if for_points else show)(names, scores)
            if game.is_hidden and not for_points:
                click.echo("\nWhere stakes vary, judge by the margin, and not by the games won.")
            match_report.print_forfeits(scores)
