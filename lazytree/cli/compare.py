"""`lazytree compare`."""

from collections.abc import Sequence
from pathlib import Path

import click

from lazytree.cli.compare_report import Report
from lazytree.cli.loading import Game
from lazytree.cli.options import (
    USUAL_DEPTH,
    bounds_option,
    csv_option,
    evaluator_option,
    json_option,
    limit_option,
    open_game_argument,
    position_option,
    read_depths,
    refuse_options,
    require_one_form,
)
from lazytree.cli.output import print_csv, print_json
from lazytree.cli.plotting import plot_option, plotter
from lazytree.cli.progress import progress
from lazytree.game import State, has_chance
from lazytree.keeping import NODE_LIMIT
from lazytree.observe.comparison import Comparison, Row
from lazytree.observe.lineups import LADDER, NAMES, PIPELINES, Bounds, Pipeline, chosen, with_chance


@click.command()
@open_game_argument
@click.option(
    "--depth",
    "depths",
    type=read_depths,
    metavar="N[-M]",
    help=f"A depth, or a range. The default is {USUAL_DEPTH}.",
)
@position_option
@evaluator_option
@click.option(
    "--pipeline",
    "names",
    type=click.Choice(NAMES, case_sensitive=False),
    multiple=True,
    help="Run only this one, however long it takes. May be repeated.",
)
@click.option("--ladder", is_flag=True, help="Add the parts of tuned one at a time.")
@bounds_option
@limit_option(NODE_LIMIT, help="The most boards that an eager tree may hold.")
@json_option
@csv_option
@plot_option
def compare(
    game: Game,
    depths: range | None,
    position: str | None,
    evaluator: str | None,
    names: tuple[str, ...],
    ladder: bool,
    bounds: Bounds | None,
    limit: int,
    as_json: bool,
    as_csv: bool,
    plot_path: Path | None,
) -> None:
    """Search eagerly and lazily, and show what laziness saves."""
    require_one_form(as_json, as_csv)
    if ladder and names:
        raise click.UsageError("--ladder and --pipeline both choose the rows; choose one")
    state, evaluate = game.position(position), game.evaluator(evaluator)
    save_plot = plotter(plot_path, "lazytree.observe.plot")
    title = game.title(position, evaluate)
    lineup = _lineup(state, ladder, bounds)
    pipelines = chosen(lineup, names) if names else lineup

    rows: list[Row] = []
    report = Report(rows, lineup)
    try:
        with progress() as watch:
            comparison = Comparison(state, evaluate, limit, patient=bool(names), watch=watch)
            rows.extend(comparison.rows(pipelines, depths or [game.depth]))
    finally:  # after Ctrl-C too, so that no finished row is lost
        if rows and as_json:
            print_json(report.records())
        elif rows and as_csv:
            print_csv(report.records())
        elif rows:
            report.print(title, state)
    save_plot(rows, {pipeline: report.label(pipeline) for pipeline in pipelines}, title)


def _lineup(state: State, ladder: bool, bounds: Bounds | None) -> Sequence[Pipeline]:
    if has_chance(state):
        refuse_options("a game with chance", "ladder")
        return with_chance(bounds or getattr(state, "bounds", None))
    refuse_options("a game without chance", "bounds")
    return LADDER if ladder else PIPELINES
