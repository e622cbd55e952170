"""Teach and test: Count the lines of one length."""

import click

from lazytree import observe
from lazytree.catalogue import Game
from lazytree.catalogue.loading import prints_diverted
from lazytree.cli.options import (
    count_option,
    depth_option,
    game_argument,
    json_option,
    position_option,
    refuse_options,
    seed_option,
)
from lazytree.cli.output import print_json, reporting, waiting
from lazytree.wording import plural, rough_count

_UNSURE = "A few lines decide this, and the count may be greater still: give more --trials."


@click.command()
@game_argument
@depth_option(required=True, help="The length of a line, in plies.")
@position_option
@click.option(
    "--estimate", is_flag=True, help="Estimate the count from random lines, as Knuth did."
)
@count_option("--trials", help="How many random lines. The default takes a few seconds.")
@seed_option(default=0, help="The seed of the random lines.")
@json_option
def perft(
    game: Game,
    depth: int,
    position: str | None,
    estimate: bool,
    trials: int | None,
    seed: int,
    as_json: bool,
) -> None:
    """Count the lines of one length, to check a game's rules, or estimate them."""
    state = game.position(position)
    if estimate:
        with prints_diverted(), waiting("following random lines"):
            nodes, low, high = observe.estimate_perft(state, depth, trials=trials, seed=seed)
        fields = {"nodes": nodes, "depth": depth, "low": low, "high": high}
        middle, *ends = (rough_count(int(each or 0)) for each in (nodes, low, high))
        text = (
            f"about {middle} line{'s' * (nodes != 1)} of length {depth} (95%: {' to '.join(ends)})"
        )
        if (high or 0) > 10 * (low or 0):
            text += f"\n{_UNSURE}"
    else:
        refuse_options("a count, but with --estimate", "trials", "seed")
        with prints_diverted(), reporting(f"perft, depth {depth}"):
            fields = {"nodes": (lines := observe.perft(state, depth)), "depth": depth}
        text = f"{plural(lines, 'line')} of length {depth}"
    if as_json:
        print_json(fields)
    else:
        click.echo(text)
