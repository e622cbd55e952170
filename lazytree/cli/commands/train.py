"""`lazytree train`."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from attrs import evolve
from toolz import valfilter

from lazytree.catalogue.games import WEIGHTS, Game
from lazytree.catalogue.players.kinds import plain_search
from lazytree.cli.charts import plot_option, plotter
from lazytree.cli.executors import executor_for, executor_options
from lazytree.cli.game_files import FILES
from lazytree.cli.options import (
    Command,
    json_option,
    open_game_argument,
    read_depth,
    read_limit,
    read_number,
    seed_option,
)
from lazytree.cli.output import print_json
from lazytree.cli.outputs import claim, force_option, own_output
from lazytree.cli.progress import counting
from lazytree.cli.reports.train import fields, print_training
from lazytree.cli.training.brief import Brief
from lazytree.cli.training.methods import METHODS, training_settings
from lazytree.errors import LazytreeError
from lazytree.evaluators.weights import format_of
from lazytree.game import State
from lazytree.learn.courses.checkpoints import Checkpoints
from lazytree.learn.courses.job import Job
from lazytree.storage.formats import MEMORY_FILE


def _number(name: str, most: int = 10**9, **settings: Any) -> Callable[[Command], Command]:
    metavar = "SHARE" if most == 1 else "X"
    return click.option(
        name, type=lambda text: read_number("it", text, most), metavar=metavar, **settings
    )


def _count(name: str, help: str) -> Callable[[Command], Command]:
    return click.option(name, type=read_limit, metavar="N", help=help)


def _read_layers(text: str) -> list[int]:
    sizes = re.split(r"\s*[,x ]\s*", text.strip())
    return [] if sizes == ["0"] else [read_limit(size) for size in sizes]


@click.command(epilog=FILES)
@open_game_argument
@click.argument("files", metavar="[FILE]...", type=Path, nargs=-1)
@click.option("--output", type=Path, required=True, metavar="FILE", help="A .json or .json.gz.")
@click.option("--features", metavar="NAME", help="The game's own, or file.py:function.")
@click.option(
    "--method",
    type=click.Choice([*METHODS, "generalization"], case_sensitive=False),
    metavar="NAME",
    help="results (least squares), scores (of example moves), moves (the masters' likeliest) "
    "or td, which need the learn extra; or Samuel's book, generalisation or rote. The default is "
    "results, or td without a FILE; for checkers, book or generalisation.",
)
@click.option(
    "--hidden", type=_read_layers, metavar="N[,N]", help="A network's layers; 0 for none."
)
@click.option(
    "--teacher", metavar="NAME", help="Scores: an evaluator to give them, in place of a table."
)
@click.option("--rival", metavar="PLAYER", help="Td: whom to play, for the learning curve.")
@_count("--self-play", "Its own games: 2,000 for td, 1,200 for generalisation.")
@click.option("--depth", type=read_depth, metavar="N", help="Of its search: 1, or 2 for Samuel's.")
@click.option("--plies", type=read_depth, metavar="N", help="The longest random opening.")
@_number("--explore", 1, help="Of random moves after that: 0.1.")
@_number("--trace", 1, help="TD's lambda: 0.8.")
@_number("--rate", 1, help="Of its error that td corrects at each position, or a network's step.")
@_number("--shrink", help="The pull toward zero.")
@_number("--unit", help="Round the weights to this.")
@_count("--max-plies", "Generalisation: the plies after which a game is judged, 60.")
@_count("--active", "Generalisation: the terms in use, 16.")
@click.option(
    "--patience",
    type=read_depth,
    metavar="N",
    help="Generalisation: the losses before a reset, 3; 0 for no resets.",
)
@click.option("--evaluator", metavar="NAME", help="Rote: the one that searches.")
@_count("--rounds", "Rote: the openings that it drills, 10.")
@_count("--passes", "Through rote's rounds, 5, or a network's examples, 20 or more.")
@_count("--size", "Rote: the most positions kept, 200,000.")
@_count("--lifespan", "Rote: the greatest age of one, 2,000.")
@_number("--hold-out", 1, default="0.1", help="Of the games that only test.")
@click.option("--no-exact", is_flag=True, help="Do not let the game's solver label the endings.")
@seed_option(default=0, help="For self-play and the held-out games.")
@click.option("--credit", metavar="TEXT", help="Whose games these are, to keep with the weights.")
@plot_option
@force_option
@executor_options
@json_option
def train(
    game: Game,
    files: tuple[Path, ...],
    output: Path,
    credit: str | None,
    plot_path: Path | None,
    force: bool,
    jobs: int | None,
    scheduler: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Learn an evaluator's weights, or a memory, from games or self-play, and test it.

    After an interruption, the same command resumes.
    """
    given = training_settings(game, files, valfilter(lambda each: each is not None, options))
    method = given["method"]
    if plot_path and method == "td":
        given.setdefault("rival", f"{plain_search(game)}:depth=1")
    if plot_path and method == "book" and not given["hold_out"]:
        raise click.UsageError("the curve is from held-out games, so --plot needs a --hold-out")
    if not output.name.lower().endswith(WEIGHTS):
        raise click.UsageError(f"--output must end in {' or '.join(WEIGHTS)}")
    start = game.position(None)
    replaces = claim(output, force, lambda path: _stamp_in(path, method, start), files)
    save_plot = plotter(plot_path, "train", force)
    folder = output.with_name(f"{output.name}.checkpoints")
    checkpoints = Checkpoints(folder, replaces, force)
    with executor_for(jobs, scheduler) as executor:
        trained = METHODS[method].run(
            Brief(game, files, Job(checkpoints, executor, counting), given)
        )
    trained = evolve(trained, notes={**trained.notes, "credit": credit, "stamp": checkpoints.stamp})
    if method == "rote":  # a memory holds its sample already
        trained.save(output)
    else:
        trained.save(output, start)
    checkpoints.remove()
    if as_json:
        print_json(fields(trained))
    else:
        print_training(trained, output)
    if plot_path and "curve" not in trained.notes:
        raise LazytreeError("no game was held out, so there is no curve to plot")
    save_plot(method, trained.notes.get("curve"), f"{game.name}: {METHODS[method].title}")


def _stamp_in(path: Path, method: str, start: State) -> str:
    """Of the finished training in a file, which must be of this kind and this game."""
    match own_output(path, MEMORY_FILE if method == "rote" else format_of(path), start):
        case {"notes": {"stamp": str(stamp)}}:
            return stamp
    return "unknown"
