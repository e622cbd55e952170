"""`lazytree search`."""

import click

from lazytree import Counts, alphabeta, count_built, game_tree, pipe, prune
from lazytree.cli.loading import Game, evaluator_name
from lazytree.cli.options import (
    depth_option,
    evaluator_option,
    game_argument,
    json_option,
    position_option,
)
from lazytree.cli.output import print_json, print_result, result_fields
from lazytree.cli.progress import progress


@click.command()
@game_argument
@depth_option(default="6", help="How many plies to look ahead.")
@position_option
@evaluator_option
@json_option
def search(
    game: Game, depth: int, position: str | None, evaluator: str | None, as_json: bool
) -> None:
    """Find the best move by lazy alpha-beta to a fixed depth."""
    state, evaluate, counts = game.position(position), game.evaluator(evaluator), Counts()
    with progress() as watch:
        tree = pipe(state, game_tree, count_built(counts), watch(f"searching to depth {depth}"))
        result = pipe(tree, prune(depth), alphabeta(evaluate))
    if as_json:
        print_json({**result_fields(result), "depth": depth, "built": counts.built})
    else:
        estimate = f"estimated by {evaluator_name(evaluate)} at depth {depth}"
        print_result(state, result, counts.built, estimate)
