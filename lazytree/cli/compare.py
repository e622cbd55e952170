"""`lazytree compare`."""

from collections.abc import Callable
from pathlib import Path

import click

from lazytree.cli.compare_report import Report
from lazytree.cli.loading import Game
from lazytree.cli.options import (
    evaluator_option,
    game_argument,
    json_option,
    limit_option,
    position_option,
    read_depths,
)
from lazytree.cli.output import print_csv, print_json
from lazytree.cli.progress import progress
from lazytree.errors import LazytreeError
from lazytree.files import require_writable, write_atomically
from lazytree.keeping import NODE_LIMIT
from lazytree.observe.comparison import Comparison, Row
from lazytree.observe.lineups import LADDER, PIPELINES

IMAGE_FORMATS = ("png", "svg", "pdf")


@click.command()
@game_argument
@click.option(
    "--depth", "depths", type=read_depths, metavar="N[-M]", default="6", help="A depth, or a range."
)
@position_option
@evaluator_option
@click.option(
    "--pipeline",
    "names",
    type=click.Choice([pipeline.name for pipeline in PIPELINES], case_sensitive=False),
    multiple=True,
    help="Run only this one, however long it takes. May be repeated.",
)
@click.option("--ladder", is_flag=True, help="Add the parts of tuned one at a time.")
@limit_option(NODE_LIMIT, help="The most boards that an eager tree may hold.")
@json_option
@click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
@click.option(
    "--plot",
    "plot_path",
    type=Path,
    metavar="FILE",
    help="Also draw a chart, as .png, .svg or .pdf. Needs the plot extra.",
)
def compare(
    game: Game,
    depths: range,
    position: str | None,
    evaluator: str | None,
    names: tuple[str, ...],
    ladder: bool,
    limit: int,
    as_json: bool,
    as_csv: bool,
    plot_path: Path | None,
) -> None:
    """Search eagerly and lazily, and show what laziness saves."""
    if as_json and as_csv:
        raise click.UsageError("--json and --csv both print the table; choose one")
    if ladder and names:
        raise click.UsageError("--ladder and --pipeline both choose the rows; choose one")
    state, evaluate = game.position(position), game.evaluator(evaluator)
    save_plot = _plotter(plot_path) if plot_path else None
    title = game.title(position, evaluate)
    lineup = LADDER if ladder else PIPELINES
    pipelines = [pipeline for pipeline in lineup if pipeline.name in names or not names]

    rows: list[Row] = []
    report = Report(rows, lineup)
    try:
        with progress() as watch:
            comparison = Comparison(state, evaluate, limit, patient=bool(names), watch=watch)
            rows.extend(comparison.rows(pipelines, depths))
    finally:  # after Ctrl-C too, so that no finished row is lost
        if rows and as_json:
            print_json(report.records())
        elif rows and as_csv:
            print_csv(report.records())
        elif rows:
            report.print(title, state)
    if save_plot:
        save_plot(rows, {pipeline: report.label(pipeline) for pipeline in pipelines}, title)


def _plotter(path: Path) -> Callable[..., None]:
    """Check all that could stop the chart, before the long work, and return what saves it."""
    image_format = path.suffix.lower().removeprefix(".")
    require_writable(path)
    if image_format not in IMAGE_FORMATS:
        raise LazytreeError(f"cannot draw {path}: its name must end in .png, .svg or .pdf")
    try:
        from lazytree.observe.plot import plot
    except ModuleNotFoundError:
        raise LazytreeError(
            '--plot needs matplotlib, the "plot" extra: in the checkout, pip install ".[plot]"'
        ) from None
    return lambda rows, key, title: write_atomically(path, plot(rows, key, title, image_format))
