"""`lazytree solve`."""

import sys
from collections.abc import Callable
from functools import partial
from shlex import quote
from typing import Any

import click

from lazytree import Result, State
from lazytree.arena.clock import OutOfTimeError, within
from lazytree.cli.catalogue import Game
from lazytree.cli.options import (
    game_argument,
    read_limit,
    refuse_options,
)
from lazytree.cli.reports.equilibria import ITERATIONS, METHODS, print_equilibrium
from lazytree.cli.searching import run_search, search_options
from lazytree.endgames.solution import solution
from lazytree.errors import BudgetError, LimitError, TooDeepError

BOARDS = 600_000
"""Boards are counted, so that a position is in reach on every machine or on none."""

SECONDS = 45
"""The last resort, for a game whose boards are slow and for work that builds none."""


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
    """The solution, within the user's `limit`, or else the game's or the usual one."""
    reach = game.offer("REACH")
    usual, advice = reach(state) if reach else (BOARDS, "")
    nodes, seconds = limit or usual, SECONDS if usual and not limit else None
    settings |= {"solver": game.offer("SOLVER"), "nodes": nodes}
    try:
        return within(seconds, lambda: solution(state, partial(spread, nodes=nodes), **settings))
    except BudgetError as error:
        why = f"it is not solved within the limit of {nodes:,} boards" if nodes else str(error)
        remedy = "a larger --limit"
    except OutOfTimeError:
        why = f"it is not solved within {seconds} seconds"
        remedy = "a --limit in boards, which lifts the one on time"
    except TooDeepError:
        why = f"a line passes Python's recursion limit of {sys.getrecursionlimit()} calls"
        remedy = "use `lazytree table` if the game is small and has cycles"
    raise LimitError(
        f"this position is out of reach: {why}. {advice} Give a later --position, or {remedy}. "
        f"For an estimate, run `lazytree search {quote(game.name)} --seconds 10`"
    )
