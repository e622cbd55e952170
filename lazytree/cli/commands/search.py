"""`lazytree search`."""

from typing import Any

import click

from lazytree.catalogue import Game
from lazytree.cli.options import (
    USUAL_DEPTH,
    depth_option,
    evaluator_option,
    open_game_argument,
    read_limit,
    read_seconds,
    refuse_options,
)
from lazytree.cli.searching import run_search, search_options


@click.command()
@open_game_argument
@depth_option(help=f"Stop at this many plies. With no limit given, it is {USUAL_DEPTH}.")
@click.option("--seconds", type=read_seconds, metavar="S", help="Stop after this long.")
@click.option("--nodes", type=read_limit, metavar="N", help="Stop after this many boards.")
@click.option(
    "--simulations",
    type=read_limit,
    metavar="N",
    help="Search by Monte Carlo, and stop after so many.",
)
@evaluator_option
@search_options
def search(
    game: Game,
    depth: int | None,
    seconds: float | None,
    nodes: int | None,
    simulations: int | None,
    evaluator: str | None,
    **options: Any,
) -> None:
    """Find the best move, searching deeper until the first limit."""
    if simulations is not None:
        refuse_options("--simulations", "depth", "jobs", "scheduler")
        limits = {"simulations": simulations, "seconds": seconds, "nodes": nodes}
        run_search(game, game.evaluator(evaluator) if evaluator else None, limits, **options)
        return
    if depth is None and seconds is None and nodes is None:
        depth = game.depth
    if seconds is not None or nodes is not None:
        refuse_options("--seconds or --nodes: the moves must reach one depth", "jobs", "scheduler")
    limits = {"depth": depth, "seconds": seconds, "nodes": nodes}
    run_search(game, game.evaluator(evaluator), limits, **options)
