"""Search: Find the exact outcome, or an equilibrium."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from functools import partial
from typing import Unpack

import click
from more_itertools import transpose, unique_everseen
from toolz import groupby, valmap

from lazytree import MAX, MIN, State, game_tree
from lazytree.catalogue import Game, solving
from lazytree.catalogue.solving import (
    BOARDS,
    ITERATIONS,
    METHODS,
    SECONDS,
    equilibrium,
    start_before,
)
from lazytree.cli.options import count_option, game_argument, refuse_options
from lazytree.cli.output import counting, print_json, print_table
from lazytree.cli.terminal import view_text
from lazytree.commands.search import SearchOptions, run_search, search_options
from lazytree.errors import LazytreeError
from lazytree.game import awaits_a_player
from lazytree.hidden import Strategy, expected_payoff, exploitability, information_sets
from lazytree.hidden.extensive import InformationSet
from lazytree.states.notation import player_name
from lazytree.states.secrecy import view_name
from lazytree.wording import one_line, plural

_RARE = 0.005
"""A smaller probability would print as 0%, and is left out."""

_UNREACHED = "·"

_Chart = Callable[[Iterable[Hashable]], Mapping[Hashable, tuple[str, str]]]
"""A function that gives each of one side's views a row and a column, in the order of printing."""


@click.command()
@game_argument
@search_options
@count_option(
    "--limit",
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
@count_option("--iterations", default=f"{ITERATIONS:,}", help="The iterations of cfr or cfr+.")
def solve(
    game: Game, method: str, iterations: int, limit: int | None, **options: Unpack[SearchOptions]
) -> None:
    """Find the exact outcome under best play, or with hidden information an equilibrium.

    It goes to the end of the game, so it suits small games and endgames.
    """
    if not game.is_hidden:
        refuse_options("a game that hides nothing", "method", "iterations")
        run_search(game, partial(solving.solve, game, limit=limit), None, options, is_exact=True)
        return
    refuse_options(
        "a game that hides information", "limit", *options.keys() - {"position", "as_json"}
    )
    if method == "lp":
        refuse_options("--method lp", "iterations")
    state = game.position(options["position"])
    _print_equilibrium(game, state, method, iterations, options["as_json"])


def _print_equilibrium(
    game: Game, state: State, method: str, iterations: int, as_json: bool
) -> None:
    """Solve the whole game, since no player knows `state`. It only selects which view to print."""
    tree = game_tree(start := start_before(state))
    sets = information_sets()(tree)
    shown = sets if state == start else _the_set_of(state, sets)
    with counting(METHODS[method], iterations, hidden=method == "lp") as counted:
        pair = equilibrium(game, start, method=method, iterations=iterations, progress=counted)
    value, exploitable = float(expected_payoff(*pair)(tree)), float(exploitability(*pair)(tree))
    sides = groupby(lambda at: at.turn, shown)
    if as_json:
        mixes = valmap(lambda own: {at.name: pair.of(at.turn)[at.name] for at in own}, sides)
        figures = {"value": value, "exploitability": exploitable, "information_sets": len(sets)}
        how = {"method": method, "iterations": None if method == "lp" else iterations}
        print_json(figures | how | {"strategy": {str(side): mixes[side] for side in mixes}})
        return
    effort = "" if method == "lp" else f"{plural(iterations, 'iteration')} of "
    click.echo(f"{game.name}, {plural(len(sets), 'information set')}, by {effort}{METHODS[method]}")
    for side in filter(sides.__contains__, (MAX, MIN)):
        click.echo()
        title, chart = one_line(player_name(state, side)), game.offer("CHART") or _plain_chart
        _print_chart(title, sides[side], pair.of(side), chart)
    click.echo(f"\nvalue           {value:+z.4f} a game for {one_line(player_name(state, MAX))}")
    click.echo(f"exploitability  {exploitable:z.5f}")
    if len(shown) > 1 and any(at.reach(pair.of(at.turn)) < _RARE for at in shown):
        click.echo(f"{_UNREACHED:16}the player's own earlier moves almost never lead there")


def _the_set_of(state: State, sets: Sequence[InformationSet]) -> list[InformationSet]:
    if not awaits_a_player(state):
        raise LazytreeError("no player is to move in that position: give the start, or a choice")
    return [at for at in sets if (at.turn, at.name) == (state.turn, view_text(state))]


def _print_chart(title: str, sets: Sequence[InformationSet], play: Strategy, chart: _Chart) -> None:
    places = chart(at.view for at in sets)
    matters = (at for at in sets if at.reach(play) >= _RARE or len(sets) == 1)
    cells = dict.fromkeys(places.values(), _UNREACHED)
    cells |= {places[at.view]: _cell(play[at.name]) for at in matters}
    rows, columns = (list(unique_everseen(names)) for names in transpose(cells))
    table = [[one_line(row), *(cells.get((row, each), "") for each in columns)] for row in rows]
    print_table([title, *map(one_line, columns)], [table], right=(), gap=2)


def _cell(mix: Mapping[str, float]) -> str:
    usual = {move: share for move, share in mix.items() if share >= _RARE} or mix
    shares = ", ".join(f"{move} {share:.0%}" for move, share in usual.items())
    return one_line("".join(usual) if len(usual) == 1 else shares)


def _plain_chart(views: Iterable[Hashable]) -> dict[Hashable, tuple[str, str]]:
    return {view: (view_name(view), "plays") for view in views}
