"""`lazytree solve`."""

from collections.abc import Callable
from functools import partial
from typing import Any

import click

from lazytree import Result, State
from lazytree.catalogue import Game, solving
from lazytree.catalogue.solving import BOARDS, ITERATIONS, METHODS, SECONDS
from lazytree.cli.options import (
    game_argument,
    read_limit,
    refuse_options,
)
from lazytree.cli.reports.equilibria import print_equilibrium
from lazytree.cli.searching import run_search, search_options


@click.command()
@game_argument
@search_options
@click.option(
    "--limit",
    type=read_limit,
    metavar="N",
    help=f"The most boards that it may build. The default is {BOARDS:,} and {SECONDS} seconds, "
    "or the game's own.",
)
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
        run_search(game, None, {}, solve=partial(_solved, game, limit), **options)
        return
    refuse_options(
        "a game that hides information", "limit", *options.keys() - {"position", "as_json"}
    )
    if method == "lp":
        refuse_options("--method lp", "iterations")
    state = game.position(options["position"])
    print_equilibrium(game, state, method, iterations, options["as_json"])


def _solved(
    game: Game, limit: int | None, state: State, spread: Callable[..., Any], **settings: Any
) -> Result:
    return solving.solve(game, state, limit=limit, spread=spread, **settings)
