"""`lazytree compare`."""

import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

import click
from more_itertools import flatten

from lazytree.arena.openings import extended
from lazytree.catalogue.games import Game, load_open_game
from lazytree.catalogue.pipelines import CHOICES, chosen, lineup_for
from lazytree.cli.charts import plot_option, plotter
from lazytree.cli.options import (
    USUAL_DEPTH,
    bounds_option,
    csv_option,
    evaluator_option,
    json_option,
    limit_option,
    plies_option,
    read_depths,
    read_limit,
    refuse_options,
    require_one_form,
    seed_option,
)
from lazytree.cli.output import CsvSheet, print_json
from lazytree.cli.outputs import force_option
from lazytree.cli.progress import progress
from lazytree.cli.reports.compare import Case, Report, print_reports
from lazytree.errors import LazytreeError
from lazytree.keeping import NODE_LIMIT
from lazytree.observe.comparing.comparison import Comparison
from lazytree.protocols import Bounds, has_chance
from lazytree.records.record import Opening


@click.command()
@click.argument("games", metavar="GAME...", nargs=-1, required=True)
@click.option(
    "--depth",
    "depths",
    type=read_depths,
    metavar="N[-M]",
    help=f"A depth, or a range. The default is {USUAL_DEPTH}.",
)
@click.option(
    "--position",
    "positions",
    metavar="TEXT",
    multiple=True,
    help="A position in the game's notation, or the moves so far. May be repeated.",
)
@plies_option
@click.option(
    "--trials", type=read_limit, metavar="N", default="1", help="How many random openings."
)
@seed_option(default=0, help="Which random openings.")
@evaluator_option
@click.option(
    "--pipeline",
    "names",
    metavar="NAME",
    multiple=True,
    help=f"Run only this one, however long it takes. May be repeated. One of {CHOICES}",
)
@click.option("--ladder", is_flag=True, help="Add the parts of tuned one at a time.")
@bounds_option
@limit_option(NODE_LIMIT, help="The most boards that an eager tree may hold.")
@click.option("--no-memory", is_flag=True, help="Skip the slow second run that measures it.")
@json_option
@csv_option
@plot_option
@force_option
def compare(
    games: tuple[str, ...],
    depths: range | None,
    limit: int,
    no_memory: bool,
    as_json: bool,
    as_csv: bool,
    plot_path: Path | None,
    force: bool,
    **what: Any,
) -> None:
    """Search eagerly and lazily, and show what laziness saves."""
    require_one_form(as_json, as_csv)
    cases: list[Case] = []
    for name in games:
        try:
            cases += _cases(load_open_game(name), **what)
        except LazytreeError as error:
            raise LazytreeError(f"{name}: {error}" if len(games) > 1 else error) from None
    if not any(has_chance(case.state) for case in cases):
        refuse_options("a game without chance", "bounds")
    save_plot = plotter(plot_path, "compare", force)
    reports, sheet = [Report(case, []) for case in cases], CsvSheet()
    try:
        with progress() as reporting:
            for case, rows in ((report.case, report.rows) for report in reports):
                patient = bool(what["names"])
                comparison = Comparison(
                    case.state, case.evaluate, limit, patient, reporting, not no_memory
                )
                for row in comparison.rows(case.pipelines, depths or [case.game.depth]):
                    rows.append(row)
                    # A file gets each depth as it ends, in case the run is killed.
                    if as_csv and len(rows) % len(case.pipelines) == 0 and not sys.stdout.isatty():
                        sheet.extend_to(_records(reports))
    finally:  # after Ctrl-C too, so that no finished row is lost
        if as_csv:
            sheet.extend_to(_records(reports))
        elif as_json and reports[0].rows:
            print_json(_records(reports))
        elif reports[0].rows:
            print_reports([report for report in reports if report.rows])
    save_plot(reports)


def _cases(
    game: Game,
    positions: tuple[str, ...],
    plies: int | None,
    trials: int,
    seed: int,
    evaluator: str | None,
    names: tuple[str, ...],
    ladder: bool,
    bounds: Bounds | None,
) -> Iterator[Case]:
    if ladder and names:
        raise click.UsageError("--ladder and --pipeline both choose the rows; choose one")
    if not plies:
        refuse_options("a comparison without --plies", "trials", "seed")
    start, evaluate = game.position(None), game.evaluator(evaluator)
    if has_chance(start):
        refuse_options("a game with chance", "ladder")
    for position, trial in product(positions or [None], range(1, trials + 1)):
        opening = extended(start, Opening(position), plies or 0, f"{seed} round {trial}")
        state = opening.reached(start)
        yield Case(game, opening, state, evaluate, chosen(lineup_for(state, bounds, ladder), names))


def _records(reports: list[Report]) -> list[dict[str, Any]]:
    return list(flatten(report.records() for report in reports))
