"""`lazytree solve`."""

from typing import Any

import click

from lazytree.cli.catalogue import Game
from lazytree.cli.options import (
    game_argument,
    read_limit,
    refuse_options,
)
from lazytree.cli.reports.equilibria import ITERATIONS, METHODS, print_equilibrium
from lazytree.cli.searching import run_search, search_options


@click.command()
@game_argument
@search_options
@click.option("--limit", type=read_limit, metavar="N", help="The most boards that it may build.")
@click.option(
    "--method",
    type=click.Choice(list(METHODS), case_sensitive=False),
    metavar="NAME",
    default="cfr+",
    help="With hidden information, how to find the equilibrium: cfr+, cfr or lp.",
)
@click.option(
    "--iterations", type=read_limit, metavar="N", default=f"{ITERATIONS:,}", help="Of cfr or cfr+."
)
def solve(game: Game, method: str, iterations: int, limit: int | None, **options: Any) -> None:
    """Find the exact outcome under best play, or with hidden information an equilibrium.

    It goes to the end of the game, so it suits small games and endgames.
    """
    if not game.is_hidden:
        refuse_options("a game that hides nothing", "method", "iterations")
        if limit:
            refuse_options("--limit", "jobs", "scheduler")
        run_search(game, None, {}, limit=limit, **options)
        return
    refuse_options(
        "a game that hides information", "limit", *options.keys() - {"position", "as_json"}
    )
    if method == "lp":
        refuse_options("--method lp", "iterations")
    state = game.position(options["position"])
    print_equilibrium(game, state, method, iterations, options["as_json"])
