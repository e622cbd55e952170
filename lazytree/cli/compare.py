"""`lazytree compare`."""

from collections.abc import Callable, Sequence
from pathlib import Path

import click

from lazytree.cli import compare_report
from lazytree.cli.files import require_writable, write_atomically
from lazytree.cli.loading import Game, evaluator_name
from lazytree.cli.options import (
    evaluator_option,
    game_argument,
    json_option,
    position_option,
    read_depths,
    read_limit,
)
from lazytree.cli.output import print_csv, print_json
from lazytree.cli.progress import progress
from lazytree.errors import LazytreeError
from lazytree.keeping import NODE_LIMIT
from lazytree.observe.comparison import PIPELINES, Comparison, Row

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
@click.option(
    "--limit",
    type=read_limit,
    metavar="N",
    default=f"{NODE_LIMIT:,}",
    help="The most boards that an eager tree may hold.",
)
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
    limit: int,
    as_json: bool,
    as_csv: bool,
    plot_path: Path | None,
) -> None:
    """Search eagerly and lazily, and show what laziness saves."""
    if as_json and as_csv:
        raise click.UsageError("--json and --csv both print the table; choose one")
    state, evaluate = game.position(position), game.evaluator(evaluator)
    save_plot = _plotter(plot_path) if plot_path else None
    start = "a given position" if position else "the start"
    title = f"{game.name} from {start}, evaluated by {evaluator_name(evaluate)}"
    pipelines = [pipeline for pipeline in PIPELINES if pipeline.name in names or not names]

    rows: list[Row] = []
    try:
        with progress() as watch:
            comparison = Comparison(state, evaluate, limit, patient=bool(names), watch=watch)
            rows.extend(comparison.rows(pipelines, depths))
    finally:  # after Ctrl-C too, so that no finished row is lost
        if rows and as_json:
            print_json(compare_report.records(rows))
        elif rows and as_csv:
            print_csv(compare_report.records(rows))
        elif rows:
            compare_report.print_table(rows, title, state)
    if save_plot:
        save_plot(rows, title)


def _plotter(path: Path) -> Callable[[Sequence[Row], str], None]:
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
    return lambda rows, title: write_atomically(path, plot(rows, title, image_format))
