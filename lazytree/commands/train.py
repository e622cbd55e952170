"""Learn: Learn an evaluator."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
from attrs import evolve
from toolz import valfilter

from lazytree.catalogue.games import WEIGHTS, Game
from lazytree.cli.options import (
    FILES,
    Command,
    executor_for,
    executor_options,
    json_option,
    open_game_argument,
    read_depth,
    read_limit,
    read_number,
    seed_option,
)
from lazytree.cli.output import counting, print_json, print_table
from lazytree.cli.saving import claim, force_option, load_own_output, plot_option, plotter
from lazytree.commands.train_methods import METHODS, read_request
from lazytree.errors import LazytreeError
from lazytree.evaluators.linear import Linear, format_of
from lazytree.game import State
from lazytree.learn.rote import Memory
from lazytree.learn.runs import Checkpoints, TrainingRun
from lazytree.parts import as_written
from lazytree.storage.formats import MEMORY_FILE, Stored
from lazytree.wording import one_line, plural

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from lazytree.evaluators.network import Network

MAX_WEIGHTS_SHOWN, MIN_TEST_SIZE = 40, 5


def _number(name: str, help: str, most: int = 10**9, **more: Any) -> Callable[[Command], Command]:
    metavar = "SHARE" if most == 1 else "X"
    return click.option(
        name, type=lambda text: read_number("it", text, most), metavar=metavar, help=help, **more
    )


def _count(name: str, help: str) -> Callable[[Command], Command]:
    return click.option(name, type=read_limit, metavar="N", help=help)


def _read_layers(text: str) -> list[int]:
    sizes = re.split(r"\s*[,x ]\s*", text.strip())
    return [] if sizes == ["0"] else [read_limit(size) for size in sizes]


@click.command(epilog=FILES)
@open_game_argument
@click.argument("files", metavar="[FILE]...", type=Path, nargs=-1)
@click.option(
    "--output", type=Path, required=True, metavar="FILE", help="The .json or .json.gz to write."
)
@click.option(
    "--features", metavar="NAME", help="One of the game's feature sets, or file.py:function."
)
@click.option(
    "--method",
    type=click.Choice([*METHODS, "generalization"], case_sensitive=False),
    metavar="NAME",
    help="Learn from results (by least squares), scores (of example moves), moves (that masters "
    "chose) or td (temporal differences), which all need the learn extra; or by Samuel's book, "
    "generalisation or rote. The default is results, or td without a FILE; for checkers, it is "
    "book or generalisation.",
)
@click.option(
    "--hidden", type=_read_layers, metavar="N[,N]", help="A network's layer sizes; 0 for none."
)
@click.option("--teacher", metavar="NAME", help="For scores: an evaluator that scores the moves.")
@click.option("--rival", metavar="PLAYER", help="For td: the opponent in the learning curve.")
@_count("--self-play", "Games against itself (default 2,000 for td, 1,200 for generalisation).")
@click.option(
    "--depth", type=read_depth, metavar="N", help="Search depth (default 1, or 2 for Samuel's)."
)
@click.option("--plies", type=read_depth, metavar="N", help="The longest random opening.")
@_number("--explore", "The share of later moves that are random (default 0.1).", most=1)
@_number("--trace", "The lambda of TD(lambda) (default 0.8).", most=1)
@_number("--rate", "For td: the learning rate.", most=1)
@_number("--shrink", "The L2 penalty, which draws the weights toward zero.")
@_number("--unit", "Round the weights to multiples of this.")
@_count("--max-plies", "For generalisation: the plies after which a game is judged (default 60).")
@_count("--active", "For generalisation: the number of terms in use (default 16).")
@click.option(
    "--patience",
    type=read_depth,
    metavar="N",
    help="For generalisation: the losses before a reset (default 3); 0 for no resets.",
)
@click.option("--evaluator", metavar="NAME", help="For rote: the evaluator to search with.")
@_count("--rounds", "For rote: the number of openings to practise (default 10).")
@_count(
    "--passes",
    "Passes through rote's rounds (default 5), or a network's examples (default 20 or more).",
)
@_count("--size", "For rote: the most positions to remember (default 200,000).")
@_count("--lifespan", "For rote: the greatest age of a remembered position (default 2,000).")
@_number("--hold-out", "The share of the games that is kept for testing.", most=1, default="0.1")
@click.option("--no-exact", is_flag=True, help="Do not let the game's solver label the endings.")
@seed_option(default=0, help="The seed for self-play and for choosing the held-out games.")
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
    **options: object,
) -> None:
    """Learn an evaluator's weights, or a memory, from games or self-play, and test it.

    After an interruption, the same command resumes.
    """
    given = valfilter(lambda each: each is not None, options | {"plot_path": plot_path})
    request = read_request(game, files, given)
    method = request.settings["method"]
    if not output.name.lower().endswith(WEIGHTS):
        raise click.UsageError(f"--output must end in {' or '.join(WEIGHTS)}")
    start = game.position(None)
    replaces = claim(output, force, lambda path: _stamp_in(path, method, start), files)
    save_plot = plotter(plot_path, plot, force)
    checkpoints = Checkpoints(output.with_name(f"{output.name}.checkpoints"), replaces, force)
    with executor_for(jobs, scheduler) as executor:
        run = TrainingRun(start, checkpoints, executor, counting)
        trained = METHODS[method].train(request, run)
    notes = {**trained.notes, "credit": credit, "stamp": checkpoints.stamp}
    if isinstance(trained, Memory):
        evolve(trained, notes=notes).save(output)
        summary: dict[str, object] = {"positions": len(trained)}
    else:
        evolve(trained, notes=notes).save(output, start)
        summary = {"features": as_written(trained.features)}
    checkpoints.remove()
    if as_json:
        print_json(summary | notes)
    else:
        _print_report(trained, notes)
        click.echo(f"\nsaved {output}")
    if plot_path and "curve" not in notes:
        raise LazytreeError("no game was held out, so there is no curve to plot")
    save_plot(method, notes.get("curve"), f"{game.name}: {METHODS[method].title}")


def _stamp_in(path: Path, method: str, start: State) -> str:
    """The stamp of the finished training in a file, which must be of this kind and game."""
    match load_own_output(path, MEMORY_FILE if method == "rote" else format_of(path), start):
        case {"notes": {"stamp": str(stamp)}}:
            return stamp
    return "unknown"


# The report


def _print_report(trained: Linear | Network | Memory, notes: Stored) -> None:
    if isinstance(trained, Memory):
        click.echo(
            f"{notes['evaluator']} under {notes['horizon']}, against itself without memory, "
            f"on {plural(notes['rounds'], 'opening')}\n"
        )
        _print_numbers(notes["curve"])
        return
    games, own_games = notes.get("games"), notes.get("self_play")
    unit = "position" if "table" in notes else "game"
    sources = [plural(games, unit)] if games else []
    sources += [f"{plural(own_games, 'game')} of self-play"] if own_games else []
    title = METHODS[notes["method"]].title
    click.echo(f"{as_written(trained.features)} by {title}, from {' and '.join(sources)}\n")
    if isinstance(trained, Linear):
        _print_weights(trained)
    else:
        sizes = "-".join(map(str, trained.sizes))
        click.echo(f"A network of {sizes} units, with {trained.weights.size:,} weights.\n")
    if notes["method"] == "td" and "curve" in notes:
        _print_numbers(notes["curve"], headings=["games", "score against the rival"])
        click.echo()
    if notes["method"] == "generalisation":
        click.echo(
            f"Beta took Alpha's weights {plural(notes['takeovers'], 'time')}, "
            f"and Alpha was reset {plural(notes['resets'], 'time')}.\n"
            "In a short trial against the fixed terms alone, "
            f"Beta scores {notes['curve'][-1]['score']:.0%}."
        )
    else:
        _print_test(notes, unit)


def _print_weights(trained: Linear) -> None:
    weights = trained.weights
    named = weights if isinstance(weights, dict) else dict(enumerate(weights))
    if len(named) <= MAX_WEIGHTS_SHOWN and not any(isinstance(w, list) for w in named.values()):
        rows = [[one_line(name, 40), f"{each * trained.unit:.3g}"] for name, each in named.items()]
        print_table(["feature", "weight"], [rows], right={"weight"})
        click.echo()


def _print_test(notes: Stored, unit: str) -> None:
    held_out = plural(notes["held_out"], f"held-out {unit}")
    if agreement := notes.get("agreement"):
        click.echo(
            f"In {held_out}, it rates {agreement['share']:.1%} of "
            f"{plural(agreement['choices'], 'move')} best. "
            f"Chance would give {agreement['chance']:.1%}."
        )
        if "fixed_agreement" in notes:
            click.echo(f"The fixed terms alone would give {notes['fixed_agreement']:.1%}.")
    elif errors := notes.get("errors"):
        click.echo(f"Its error in {held_out}; the baseline is that of guessing the mean:\n")
        _print_numbers(errors)
        if notes["held_out"] < MIN_TEST_SIZE:
            click.echo("\nThat is too few to judge by: give more, or raise --hold-out.")
    else:
        click.echo(f"No {unit} was held out, so it is untested: give more, or raise --hold-out.")


def _print_numbers(records: list[dict[str, float]], headings: list[str] | None = None) -> None:
    """A table with a row for each record, and by default its keys as the headings."""
    formats = {"stage": "", "games": ",", "positions": ",", "score": ".1%"}
    rows = [[format(n, formats.get(key, ".2f")) for key, n in each.items()] for each in records]
    headings = headings or list(records[0])
    print_table(headings, [rows], right=headings)


# The chart

Curve = list[Stored]

BLUE, ORANGE, GREY = "#005a8d", "#d55e00", "#777777"
MAX_TERMS_DRAWN = 8


def plot(method: str, curve: Curve, title: str) -> Figure:
    """Draw a learning curve: what was measured, against the number of games learned from."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import MaxNLocator

    panels = PANELS[method]
    figure = Figure(figsize=(1 + 5.5 * len(panels), 4.5), layout="constrained")
    figure.suptitle(title, fontsize="x-large", parse_math=False)
    grid = figure.subplots(1, len(panels), squeeze=False)
    for axes, draw in zip(grid.flat, panels, strict=True):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        draw(axes, curve)
        axes.set(xlabel="games learned from", axisbelow=True)
        axes.grid(alpha=0.3)
        axes.spines[["top", "right"]].set_visible(False)
    return figure


def _draw_agreement(axes: Axes, curve: Curve) -> None:
    _draw_line(axes, curve, "agreement", BLUE, "the weights so far")
    axes.axhline(curve[0]["agreement"], color=ORANGE, linestyle="--", label="the fixed terms alone")
    axes.axhline(curve[0]["chance"], color=GREY, linestyle=":", label="chance")
    axes.set_xscale("symlog", linthresh=3)
    axes.set(xlim=(-0.2, 1.3 * curve[-1]["games"]), ylim=_from_zero(axes))
    axes.set(title="Held-out moves that are rated best")
    axes.xaxis.set_major_formatter("{x:,.0f}")
    axes.yaxis.set_major_formatter("{x:.0%}")
    axes.legend(frameon=False, loc="lower right")


def _draw_score(title: str, axes: Axes, curve: Curve) -> None:
    _draw_line(axes, curve, "score", BLUE)
    axes.axhline(0.5, color=GREY, linestyle=":")
    axes.set(title=title, ylim=(-0.02, 1.02))
    axes.yaxis.set_major_formatter("{x:.0%}")


def _draw_weights(axes: Axes, curve: Curve) -> None:
    final = curve[-1]["weights"]
    for name in sorted(final, key=lambda name: -abs(final[name]))[:MAX_TERMS_DRAWN]:
        weights = [point["weights"].get(name, 0) for point in curve]
        axes.plot([point["games"] for point in curve], weights, label=f" {name}")
    axes.set(title="Alpha's largest weights (0 while in the reserve)")
    key = axes.legend(frameon=False, fontsize="small", loc="center left", bbox_to_anchor=(1, 0.5))
    for text in key.get_texts():
        text.set_parse_math(False)


def _draw_depths(axes: Axes, curve: Curve) -> None:
    _draw_line(axes, curve, "depth with memory", BLUE, "with memory")
    _draw_line(axes, curve, "depth without memory", ORANGE, "without")
    axes.set(title="Mean effective depth", ylabel="plies", ylim=_from_zero(axes))
    axes.legend(frameon=False, loc="lower right")


def _from_zero(axes: Axes) -> tuple[float, float]:
    return 0, 1.1 * axes.get_ylim()[1]


def _draw_line(axes: Axes, curve: Curve, key: str, colour: str, label: str | None = None) -> None:
    games, values = ([point[each] for point in curve] for each in ("games", key))
    axes.plot(games, values, color=colour, marker="o", label=label)


def _draw_trials(axes: Axes, curve: Curve) -> None:
    _draw_score("Score against the rival", axes, curve)
    axes.set_xscale("log")
    games = [point["games"] for point in curve]
    clear = [each for each in games[:-1] if each < games[-1] / 1.6]  # no labels overlap
    axes.set_xticks(ticks := [*clear, games[-1]], [f"{each:,}" for each in ticks], fontsize="small")
    axes.minorticks_off()


PANELS: dict[str, list[Callable[[Axes, Curve], None]]] = {
    "td": [_draw_trials],
    "book": [_draw_agreement],
    "generalisation": [
        partial(_draw_score, "Beta's score against the fixed terms alone"),
        _draw_weights,
    ],
    "rote": [partial(_draw_score, "Score against the same player without memory"), _draw_depths],
}
