"""`lazytree perft`."""

import click

from lazytree.catalogue import Game
from lazytree.cli.options import depth_option, game_argument, json_option, position_option
from lazytree.cli.output import print_json
from lazytree.cli.progress import progress
from lazytree.observe.comparing import size
from lazytree.protocols import unclocked
from lazytree.wording import plural


@click.command()
@game_argument
@depth_option(required=True, help="The length of a line, in plies.")
@position_option
@json_option
def perft(game: Game, depth: int, position: str | None, as_json: bool) -> None:
    """Count the lines of one length, to check a game's rules."""
    state = unclocked(game.position(position))  # published counts know no draw by rule
    with progress() as reporting, reporting(f"perft, depth {depth}"):
        nodes = size.perft(state, depth)
    if as_json:
        print_json({"nodes": nodes, "depth": depth})
    else:
        click.echo(f"{plural(nodes, 'line')} of length {depth}")
