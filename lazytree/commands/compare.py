"""Search: Search eagerly and lazily, and see what laziness saves."""

import gc
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from lazytree.catalogue.experiments import USUAL_TRIALS, Experiment
from lazytree.catalogue.games import load_open_game
from lazytree.catalogue.loading import prints_diverted
from lazytree.catalogue.pipelines import CHOICES
from lazytree.cli.options import (
    bounds_option,
    count_option,
    csv_option,
    evaluator_option,
    executor_options,
    file_option,
    good_games,
    json_option,
    plies_option,
    read_depth,
    read_depths,
    refuse_options,
    require_one_form,
    seed_option,
    workers,
)
from lazytree.cli.output import counting, print_csv, print_json, reporting
from lazytree.cli.saving import force_option, plot_option, plotter
from lazytree.commands.compare_tables import Tables
from lazytree.errors import LazytreeError, UsageError
from lazytree.keeping import NODE_LIMIT
from lazytree.observe.summary import Row, summarise
from lazytree.protocols import has_chance

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_Batch = tuple[Experiment, list[Row]]
"""Rows that are finished together."""


@click.command()
@click.argument("games", metavar="GAME...", nargs=-1, required=True)
@click.option(
    "--depth",
    type=read_depths,
    metavar="N[-M]",
    help="A depth, or a range. The default is 6 at most, and takes a few seconds.",
)
@click.option(
    "--position",
    "positions",
    metavar="TEXT",
    multiple=True,
    help="A position in the game's notation, or the moves so far. May be repeated.",
)
@file_option("--openings", help="A file with moves or a position on each line.")
@file_option("--records", help="Take a position from each game in FILE.")
@click.option(
    "--after",
    type=read_depth,
    metavar="N",
    help="Take the position after N plies. The default is halfway.",
)
@plies_option
@count_option("--trials", help="How many random openings, random trees, or positions of a file.")
@seed_option(help="The seed of the trials.")
@evaluator_option
@click.option(
    "--pipeline",
    "pipelines",
    metavar="NAME",
    multiple=True,
    help=f"Run only this pipeline, however long it takes. May be repeated. One of {CHOICES}",
)
@click.option("--delays", is_flag=True, help="Compare the eager, half-lazy and lazy searches.")
@click.option("--ladder", is_flag=True, help="Add the parts of tuned one at a time.")
@click.option(
    "--summary",
    is_flag=True,
    help=f"Give means with 95% intervals, by default over {USUAL_TRIALS} trials.",
)
@click.option("--theory", is_flag=True, help="Add the leaves at best, on average and at worst.")
@click.option("--by-ply", is_flag=True, help="Give the boards, leaves and cuts of each ply.")
@bounds_option
@count_option(
    "--limit", default=f"{NODE_LIMIT:,}", help="The most boards that an eager tree may hold."
)
@click.option("--no-memory", is_flag=True, help="Do not measure memory.")
@executor_options
@json_option
@csv_option
@plot_option
@force_option
def compare(
    games: tuple[str, ...],
    summary: bool,
    no_memory: bool,
    jobs: int | None,
    scheduler: str | None,
    as_json: bool,
    as_csv: bool,
    plot_path: Path | None,
    force: bool,
    **settings: Any,
) -> None:
    """Search eagerly and lazily, and show what laziness saves.

    A GAME may also be a random tree, such as random_tree:branching=3,depth=5,best_first=0.9.
    """
    require_one_form(as_json, as_csv)
    timed = not (summary or settings["by_ply"])
    settings |= {"timed": timed, "memory": timed and not no_memory}
    settings["positions"] = settings["positions"] or None
    experiments = []
    for name in dict.fromkeys(games):
        try:
            with prints_diverted():
                experiments.append(_experiment(name, summary, settings))
        except LazytreeError as error:
            kind = UsageError if isinstance(error, UsageError) else LazytreeError
            raise kind(f"{name}: {error}" if len(games) > 1 else error) from None
    if not any(has_chance(each.game.position()) for each in experiments):
        refuse_options("a game without chance", "bounds")
    inputs = [path for path in (settings["openings"], settings["records"]) if path]
    save_plot = plotter(plot_path, _plot, force, inputs)

    gc.freeze()  # so that no row's time depends on how much has been imported
    rows: list[Row] = []
    tables = Tables(experiments, summary)
    try:
        with closing(_batches(experiments, summary, jobs, scheduler)) as stream:
            while batch := _next_batch(stream):
                experiment, new_rows = batch
                if as_csv:
                    print_csv(new_rows, header=not rows)
                elif not as_json:
                    tables.add(experiment, new_rows)
                rows += new_rows
    finally:  # after Ctrl-C too, so that no finished row is lost
        if as_json and rows:
            print_json(rows)
        tables.finish()
    save_plot(rows, tables)


def _plot(rows: Sequence[Row], tables: Tables) -> "Figure":
    from lazytree.commands.compare_charts import plot  # which needs matplotlib

    return plot(rows, tables)


def _experiment(name: str, summary: bool, settings: dict[str, Any]) -> Experiment:
    game, path = load_open_game(name), settings["records"]
    settings = settings | {"records": path and good_games(game, None, [path])}
    experiment = Experiment(game, **settings)
    return experiment.for_a_summary() if summary else experiment


def _batches(
    experiments: list[Experiment], summary: bool, jobs: int | None, scheduler: str | None
) -> Generator[_Batch]:
    with workers(jobs, scheduler) as executor:
        for each in experiments:
            if summary:
                yield from _summary(each, executor)
            else:
                yield from ((each, [row]) for row in each.stream(executor, reporting))


def _summary(experiment: Experiment, executor: Executor | None) -> Iterator[_Batch]:
    """Summarise the trials. After Ctrl-C, summarise those that were finished."""
    finished: list[Row] = []
    try:
        with counting(f"trials of {experiment.game.name}", len(experiment.cases)) as counted:
            for rows in counted(map(list, experiment.by_trial(executor))):
                finished += rows
    except KeyboardInterrupt:
        if finished:
            yield experiment, summarise(finished)
        raise
    yield experiment, summarise(finished)


def _next_batch(stream: Iterator[_Batch]) -> _Batch | None:
    """Compute the next rows, and keep whatever a user's code prints meanwhile out of the output."""
    with prints_diverted():
        return next(stream, None)
