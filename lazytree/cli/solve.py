"""`lazytree solve`."""

import click

from lazytree import Counts, alphabeta, count_built, game_tree, pipe
from lazytree.cli.loading import Game
from lazytree.cli.options import game_argument, json_option, position_option
from lazytree.cli.output import print_json, print_result, result_fields
from lazytree.cli.progress import progress


@click.command()
@game_argument
@position_option
@json_option
def solve(game: Game, position: str | None, as_json: bool) -> None:
    """Find the exact outcome under best play.

    It searches to the end of the game, so it suits small games and endgames.
    """
    state, counts = game.position(position), Counts()
    with progress() as watch:
        result = pipe(state, game_tree, count_built(counts), watch("solving"), alphabeta())
    if as_json:
        print_json({**result_fields(result), "built": counts.built})
    else:
        print_result(state, result, counts.built)
