"""`lazytree analyse`."""

import os.path
from pathlib import Path

import click
from more_itertools import first

from lazytree import arena
from lazytree.arena.analysis import SOLVING_NODES
from lazytree.catalogue import Game
from lazytree.catalogue.game_files import playable_games, transcribed
from lazytree.catalogue.loading import prints_diverted
from lazytree.cli.entrants import read_player
from lazytree.cli.game_files import FILES
from lazytree.cli.options import (
    USUAL_DEPTH,
    depth_option,
    evaluator_option,
    json_option,
    open_game_argument,
    read_limit,
    refuse_options,
)
from lazytree.cli.output import print_json
from lazytree.cli.progress import reporting
from lazytree.cli.reports import analyse as analyse_report
from lazytree.errors import LazytreeError
from lazytree.records.record import GameRecord
from lazytree.wording import one_line


@click.command(epilog=FILES)
@open_game_argument
@click.argument("source", metavar="FILE|MOVES")
@click.option("--number", type=read_limit, metavar="N", default="1", help="Which game of FILE.")
@click.option("--position", metavar="TEXT", help="Where the moves start, if not at the start.")
@depth_option(help=f"The judge's depth: one more than the player's, and at least {USUAL_DEPTH}.")
@click.option(
    "--nodes",
    type=read_limit,
    metavar="N",
    help=f"The most boards for solving one position: {SOLVING_NODES:,}, or a tenth with dice.",
)
@evaluator_option
@click.option("--player", metavar="PLAYER", help="Who says what was seen, if the game does not.")
@json_option
def analyse(
    game: Game,
    source: str,
    number: int,
    position: str | None,
    depth: int | None,
    nodes: int | None,
    evaluator: str | None,
    player: str | None,
    as_json: bool,
) -> None:
    """Judge a game move by move, and find where it was lost."""
    record = _chosen(game, position, source, number)
    evaluate, solver = game.at_its_strongest().evaluator(evaluator), game.offer("SOLVER")
    seer = read_player(game, player).player if player else None
    start = game.position(None)
    with prints_diverted(), reporting("analysing"):
        analysis = arena.analyse(
            start,
            record,
            evaluate,
            depth=depth,
            min_depth=game.depth,
            nodes=nodes,
            player=seer,
            solver=solver,
            horizon=game.horizon,
        )
    if as_json:
        print_json(analyse_report.fields(record, analysis))
    else:
        analyse_report.print_analysis(start, record, analysis, game.name_of(evaluate))


def _chosen(game: Game, position: str | None, source: str, number: int) -> GameRecord:
    if not os.path.exists(source):  # noqa: PTH110 (Path's own raises if the text is long)
        refuse_options("moves, but with a file", "number")
        try:
            return transcribed(game, position, source)
        except LazytreeError as error:
            raise LazytreeError(
                f'"{one_line(source, 40)}" is no file, and as moves it fails at {error}'
            ) from None
    games = playable_games(Path(source), game, position)
    chosen = first((each for each in games if each.number == number), None)
    if isinstance(chosen, GameRecord):
        return chosen
    raise LazytreeError(str(chosen or f"{source} has no game {number} of {game.name}"))
