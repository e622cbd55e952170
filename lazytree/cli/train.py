"""`lazytree train`."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from attrs import evolve
from toolz import keyfilter, valfilter

from lazytree.arena import GameRecord
from lazytree.cli.executors import executor_for, executor_options
from lazytree.cli.game_files import FILES, good_games
from lazytree.cli.loading import WEIGHTS, Game, load_function
from lazytree.cli.options import (
    Command,
    json_option,
    open_game_argument,
    read_depth,
    read_limit,
    read_number,
    refuse_options,
)
from lazytree.cli.output import print_json
from lazytree.cli.plotting import plot_option, plotter
from lazytree.cli.progress import counting
from lazytree.cli.specs import plain_search
from lazytree.cli.train_report import METHODS, fields, print_training
from lazytree.errors import LazytreeError, require_count, require_extra
from lazytree.files import require_writable
from lazytree.learn.checkpoints import Checkpoints
from lazytree.learn.job import Job
from lazytree.learn.memory import FILE as MEMORY_FILE
from lazytree.linear import Features
from lazytree.parts import as_written
from lazytree.weights import format_of

SPARRING = "depth", "plies", "explore", "trace"
WEIGHING, WORKERS = {"features", "hold_out", "exact"}, ("jobs", "scheduler")
NETWORK = {"hidden", "passes"}
OPTIONS = {
    "results": {*WEIGHING, *WORKERS, *SPARRING, "self_play", "shrink", "unit", *NETWORK},
    "scores": {
        "features",
        "hold_out",
        *WORKERS,
        *SPARRING[:-1],
        "self_play",
        "teacher",
        "shrink",
        "unit",
        *NETWORK,
    },
    "moves": {*WEIGHING, "shrink", "unit"},
    "td": {*WEIGHING, *SPARRING, "self_play", "rate", "hidden", "rival", "plot_path", *WORKERS},
    "book": {"features", "hold_out", *WORKERS, "plot_path"},
    "generalisation": {
        "features",
        "self_play",
        "depth",
        "plies",
        "length",
        "active",
        "patience",
        "plot_path",
    },
    "rote": {"evaluator", "depth", "plies", "openings", "passes", "size", "lifespan", "plot_path"},
}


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
    type=click.Choice([*OPTIONS, "generalization"], case_sensitive=False),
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
@_count("--length", "Generalisation: the plies after which a game is judged, 60.")
@_count("--active", "Generalisation: the terms in use, 16.")
@click.option(
    "--patience",
    type=read_depth,
    metavar="N",
    help="Generalisation: the losses before a reset, 3; 0 for no resets.",
)
@click.option("--evaluator", metavar="NAME", help="Rote: the one that searches.")
@_count("--openings", "Rote: how many it drills, 10.")
@_count("--passes", "Through rote's openings, 5, or a network's examples, 20 or more.")
@_count("--size", "Rote: the most positions kept, 200,000.")
@_count("--lifespan", "Rote: the greatest age of one, 2,000.")
@_number("--hold-out", 1, default="0.1", help="Of the games that only test.")
@click.option("--exact/--no-exact", default=True, help="Let the game's solver label the endings.")
@click.option(
    "--seed", type=int, metavar="S", default=0, help="For self-play and the held-out games."
)
@click.option("--credit", metavar="TEXT", help="Whose games these are, to keep with the weights.")
@plot_option
@executor_options
@json_option
def train(
    game: Game,
    files: tuple[Path, ...],
    output: Path,
    credit: str | None,
    plot_path: Path | None,
    jobs: int | None,
    scheduler: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Learn an evaluator's weights, or a memory, from games or self-play, and test it.

    After an interruption, the same command resumes.
    """
    given = valfilter(lambda setting: setting is not None, options)
    method = given["method"] = _method(game, given.get("method"), files)
    _require_sense(method, files, given)
    given = keyfilter(OPTIONS[method].__contains__, game.extra("TRAINING") or {}) | given
    _require_network_sense(method, given)
    if plot_path and method == "td":
        given.setdefault("rival", f"{plain_search(game)}:depth=1")
    if plot_path and method == "book" and not given["hold_out"]:
        raise click.UsageError("the curve is from held-out games, so --plot needs a --hold-out")
    _require_room(output, method)
    save_plot = plotter(plot_path, "lazytree.learn.courses.plot")
    checkpoints = Checkpoints(output.with_name(f"{output.name}.checkpoints"))
    with executor_for(jobs, scheduler) as executor:
        trained = _trained(game, files, Job(checkpoints, executor, counting), given)
    trained = evolve(trained, notes={**trained.notes, "credit": credit})
    trained.save(output)
    checkpoints.remove()
    if as_json:
        print_json(fields(trained))
    else:
        print_training(trained, output)
    if plot_path and "curve" not in trained.notes:
        raise LazytreeError("no game was held out, so there is no curve to plot")
    save_plot(method, trained.notes.get("curve"), f"{game.name}: {METHODS[method]}")


def _trained(game: Game, files: tuple[Path, ...], job: Job, given: dict[str, Any]) -> Any:
    from lazytree.cli import train_samuel

    match given["method"]:
        case "rote":
            return train_samuel.from_drills(game, _read(game, files), job, given)
        case "generalisation":
            return train_samuel.from_duels(game, _features(game, given.get("features")), job, given)
        case "book":
            features = _features(game, given.get("features"))
            return train_samuel.from_books(game, features, _read(game, files), job, given)
    require_extra("training", "learn", "numpy", "scipy")
    from lazytree.cli import train_numerical

    features = _features(game, given.get("features"))
    if given["method"] == "scores" and "teacher" not in given:
        return train_numerical.from_tables(game, features, files, job, given)
    return train_numerical.from_games(game, features, _read(game, files), job, given)


def _method(game: Game, name: str | None, files: tuple[Path, ...]) -> str:
    """A game that fixes some weights was made for Samuel's learners, which keep them."""
    with_files, without = ("book", "generalisation") if game.extra("FIXED") else ("results", "td")
    return name.replace("iz", "is") if name else with_files if files else without


def _features(game: Game, name: str | None) -> Features:
    own: dict[str, Features] = {as_written(each): each for each in game.extra("FEATURES") or ()}
    if name and ":" in name:
        return load_function(name)
    if (found := own.get(name or next(iter(own), ""))) is None:
        what = f'unknown features "{name}"' if name else f"{game.name} has no features of its own"
        raise LazytreeError(f"{what}; give --features {' or '.join([*own, 'file.py:function'])}")
    return found


def _require_sense(method: str, files: tuple[Path, ...], given: dict[str, Any]) -> None:
    self_play = given.get("self_play")
    if not files and (method in ("moves", "book") or (method == "results" and not self_play)):
        raise click.UsageError(f"--method {method} needs a FILE of games")
    if files and method == "generalisation":
        raise click.UsageError("--method generalisation plays its own games, and takes no FILE")
    refuse_options(f"--method {method}", *set().union(*OPTIONS.values()) - OPTIONS[method])
    if method == "results" and not self_play:
        refuse_options("a training without --self-play", *SPARRING)
    if method == "scores" and not (files or (self_play and "teacher" in given)):
        raise click.UsageError(
            "--method scores needs a FILE of scored moves, "
            "or a --teacher with a FILE of games or --self-play"
        )
    if method == "scores" and not (self_play and "teacher" in given):
        refuse_options("scores that come from a FILE alone", "self_play", *SPARRING)
    require_count("depth", given.get("depth", 1), least=1)


def _require_network_sense(method: str, given: dict[str, Any]) -> None:
    if given.get("hidden"):
        refuse_options("a network; --hidden 0 asks for none", "shrink", "unit")
    elif method in ("results", "scores", "td"):
        idle = ["passes", *WORKERS] if method == "td" else ["passes"]
        refuse_options("a linear evaluator; --hidden asks for a network", *idle)


def _require_room(output: Path, method: str) -> None:
    if not output.name.lower().endswith(WEIGHTS):
        raise click.UsageError(f"--output must end in {' or '.join(WEIGHTS)}")
    require_writable(output)
    if output.exists():  # it may replace a file of its own kind, but no other
        (MEMORY_FILE if method == "rote" else format_of(output)).load(output)


def _read(game: Game, files: tuple[Path, ...]) -> list[GameRecord]:
    with counting("games read", None) as counted:
        return list(counted(good_games(game, None, files))) if files else []
