"""Play: Rank several players."""

from typing import Any

import click

from lazytree.catalogue import Game
from lazytree.cli.options import game_argument
from lazytree.cli.terminal import PLAYERS
from lazytree.commands.match import match_options, print_tournament, run_matches, tournament_fields


@click.command(epilog=PLAYERS)
@game_argument
@click.argument("players", metavar="PLAYER...", nargs=-1)
@match_options
def tournament(game: Game, players: list[str], **options: Any) -> None:
    """Play a match between every two players, and rank them."""
    if len(players) < 2:
        raise click.UsageError("name two or more players, as in: random alphabeta:depth=2")
    run_matches(game, players, tournament_fields, print_tournament, **options)
