"""Learn: Learn an evaluator."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import click
from attrs import evolve
from toolz import valfilter

from lazytree.catalogue.games import WEIGHTS, Game
from lazytree.catalogue.players import plain_search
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
from lazytree.cli.saving import claim, force_option, own_output, plot_option, plotter
from lazytree.commands.train_methods import METHODS, Brief, training_settings
from lazytree.errors import LazytreeError
from lazytree.evaluators.linear import Linear, format_of
from lazytree.game import State
from lazytree.learn.rote import Memory
from lazytree.learn.runs import Checkpoints, Job
from lazytree.parts import as_written
from lazytree.storage.formats import MEMORY_FILE
from lazytree.wording import one_line, plural

# --- A trained evaluator in words: what it learned from, a few weights, and its error.

MOST_WEIGHTS_SHOWN, FEWEST_TO_JUDGE_BY = 40, 5


def fields(trained: Linear | Memory) -> dict[str, object]:
    if isinstance(trained, Memory):
        return {"positions": len(trained), **trained.notes}
    return {"features": as_written(trained.features), **trained.notes}


def print_training(trained: Linear | Memory, output: Path) -> None:
    if isinstance(trained, Memory):
        _print_drill(trained.notes)
    else:
        _print_evaluator(trained, trained.notes)
    click.echo(f"\nsaved {output}")


def _print_evaluator(trained: Any, notes: Mapping[str, Any]) -> None:
    games, own_games = notes.get("games"), notes.get("self_play")
    sources = [plural(games, _unit(notes))] if games else []
    sources += [f"{plural(own_games, 'game')} of self-play"] if own_games else []
    method, features = METHODS[notes["method"]].title, as_written(trained.features)
    click.echo(f"{features} by {method}, from {' and '.join(sources)}\n")
    if isinstance(trained, Linear):
        _print_weights(trained)
    else:
        sizes = "-".join(map(str, trained.sizes))
        click.echo(f"A network of {sizes} units, with {trained.weights.size:,} weights.\n")
    if notes["method"] == "td" and "curve" in notes:
        rows = [[f"{point['games']:,}", f"{point['score']:.1%}"] for point in notes["curve"]]
        print_table(headings := ["games", "score against the rival"], [rows], right=headings)
        click.echo()
    if notes["method"] == "generalisation":
        _print_duel(notes)
    else:
        _print_test(notes)


def _print_duel(notes: Mapping[str, Any]) -> None:
    click.echo(
        f"Beta took Alpha's weights {plural(notes['takeovers'], 'time')}, "
        f"and Alpha was reset {plural(notes['resets'], 'time')}.\n"
        "In a short trial against the fixed terms alone, "
        f"Beta scores {notes['curve'][-1]['score']:.0%}."
    )


def _print_drill(notes: Mapping[str, Any]) -> None:
    click.echo(
        f"{notes['evaluator']} under {notes['horizon']}, against itself without memory, "
        f"on {plural(notes['rounds'], 'opening')}\n"
    )
    formats = {"games": ",", "positions": ",", "score": ".1%"}
    headings = list(notes["curve"][0])
    rows = [
        [f"{each[key]:{formats.get(key, '.2f')}}" for key in headings] for each in notes["curve"]
    ]
    print_table(headings, [rows], right=headings)


def _print_test(notes: Mapping[str, Any]) -> None:
    held_out = plural(notes["held_out"], f"held-out {_unit(notes)}")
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
        headings = ["stage", "positions", "mean", "rms", "baseline"]
        print_table(headings, [list(map(_row, errors))], right=headings)
        if notes["held_out"] < FEWEST_TO_JUDGE_BY:
            click.echo("\nThat is too few to judge by: give more, or raise --hold-out.")
    else:
        click.echo(
            f"No {_unit(notes)} was held out, so it is untested: give more, or raise --hold-out."
        )


def _unit(notes: Mapping[str, Any]) -> str:
    return "position" if "table" in notes else "game"


def _print_weights(trained: Linear) -> None:
    weights = trained.weights
    named = weights if isinstance(weights, dict) else dict(enumerate(weights))
    if len(named) <= MOST_WEIGHTS_SHOWN and not any(isinstance(w, list) for w in named.values()):
        rows = [[one_line(name, 40), f"{each * trained.unit:.3g}"] for name, each in named.items()]
        print_table(["feature", "weight"], [rows], right={"weight"})
        click.echo()


def _row(error: Mapping[str, float]) -> list[str]:
    sizes = (f"{error[name]:.2f}" for name in ("mean", "rms", "baseline"))
    return [str(error["stage"]), f"{error['positions']:,}", *sizes]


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
