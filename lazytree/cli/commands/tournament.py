"""`lazytree tournament`, which is a match between every two players."""

from typing import Any

import click

from lazytree.catalogue import Game
from lazytree.cli.commands.match import match_options, run_matches
from lazytree.cli.entrants import PLAYERS
from lazytree.cli.options import game_argument
from lazytree.cli.reports import match as match_report


@click.command(epilog=PLAYERS)
@game_argument
@click.argument("players", metavar="PLAYER...", nargs=-1)
@match_options
def tournament(game: Game, players: list[str], **options: Any) -> None:
    """Play a match between every two players, and rank them."""
    if len(players) < 2:
        raise click.UsageError("name two or more players, as in: random alphabeta:depth=2")
    run_matches(
        game, players, match_report.tournament_fields, match_report.print_tournament, **options
    )
