"""`lazytree train`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
from attrs import evolve
from toolz import dissoc, keyfilter, valfilter

from lazytree.arena import GameRecord
from lazytree.cli.executors import executor_for, executor_options
from lazytree.cli.game_files import FILES, good_games
from lazytree.cli.loading import WEIGHTS, Game, load_function
from lazytree.cli.options import (
    Command,
    game_argument,
    json_option,
    read_depth,
    read_limit,
    read_number,
    refuse_options,
)
from lazytree.cli.output import print_json, warn
from lazytree.cli.progress import counting
from lazytree.cli.train_report import print_training
from lazytree.errors import LazytreeError
from lazytree.files import require_writable
from lazytree.linear import FILE, Features
from lazytree.parts import as_written

SPARRING = "depth", "plies", "explore", "trace"


def _number(name: str, most: int = 10**9, **settings: Any) -> Callable[[Command], Command]:
    metavar = "SHARE" if most == 1 else "X"
    return click.option(
        name, type=lambda text: read_number("it", text, most), metavar=metavar, **settings
    )


@click.command(epilog=FILES)
@game_argument
@click.argument("files", metavar="[FILE]...", type=Path, nargs=-1)
@click.option("--output", type=Path, required=True, metavar="FILE", help="A .json or .json.gz.")
@click.option("--features", metavar="NAME", help="The game's own, or file.py:function.")
@click.option(
    "--method",
    type=click.Choice(["results", "moves", "td"], case_sensitive=False),
    help="Least squares on results, masters' moves, or temporal differences. "
    "The default is results, or td without a FILE.",
)
@click.option("--self-play", type=read_limit, metavar="N", help="Its own games; for td, 2,000.")
@click.option("--depth", type=read_depth, metavar="N", help="Of the search in self-play: 1.")
@click.option("--plies", type=read_depth, metavar="N", help="The longest random opening there.")
@_number("--explore", 1, help="Of random moves after that: 0.1.")
@_number("--trace", 1, help="TD's lambda: 0.8.")
@_number("--rate", 1, help="Of its error that td corrects at each position.")
@_number("--shrink", help="The pull toward zero.")
@_number("--unit", help="Round the weights to this.")
@_number("--hold-out", 1, default="0.1", help="Of the games that only test.")
@click.option("--exact/--no-exact", default=True, help="Let the game's solver label the endings.")
@click.option(
    "--seed", type=int, metavar="S", default=0, help="For self-play and the held-out games."
)
@click.option("--credit", metavar="TEXT", help="Whose games these are, to keep with the weights.")
@executor_options
@json_option
def train(
    game: Game,
    files: tuple[Path, ...],
    output: Path,
    features: str | None,
    exact: bool,
    credit: str | None,
    jobs: int | None,
    scheduler: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Learn an evaluator's weights from games, and test it on others. Needs the learn extra.

    After an interruption, the same command resumes.
    """
    from lazytree.learn.checkpoints import Checkpoints
    from lazytree.learn.self_play import Sparring
    from lazytree.learn.training import Plan, Training

    given = valfilter(lambda setting: setting is not None, options)
    given.setdefault("method", "results" if files else "td")
    _require_sense(given["method"], files, given.get("self_play"))
    _require_room(output)
    chosen, plan = _features(game, features), Plan(**dissoc(given, *SPARRING))
    labeller = _labeller(game) if exact and plan.method != "moves" else None
    settings = keyfilter(SPARRING.__contains__, given)
    sparring = Sparring.of(game.position(None), **settings, exact=labeller, seed=plan.seed)

    games = _read(game, files)
    checkpoints = Checkpoints(output.with_name(f"{output.name}.checkpoints"))
    with executor_for(jobs, scheduler) as executor:
        trained = Training(chosen, plan, sparring, checkpoints, executor, counting).run(games)
    trained = evolve(trained, notes={**trained.notes, "credit": credit})
    trained.save(output)
    checkpoints.remove()
    if as_json:
        print_json({"features": as_written(chosen), **trained.notes})
    else:
        print_training(trained, output)


def _features(game: Game, name: str | None) -> Features:
    own: dict[str, Features] = {as_written(each): each for each in game.extra("FEATURES") or ()}
    if name and ":" in name:
        return load_function(name)
    if (found := own.get(name or next(iter(own), ""))) is None:
        what = f'unknown features "{name}"' if name else f"{game.name} has no features of its own"
        raise LazytreeError(f"{what}; give --features {' or '.join([*own, 'file.py:function'])}")
    return found


def _require_sense(method: str, files: tuple[Path, ...], self_play: int | None) -> None:
    if not files and (method == "moves" or (method == "results" and not self_play)):
        raise click.UsageError(f"--method {method} needs a FILE of games")
    if method == "td":
        refuse_options("--method td", "shrink", "unit", "jobs", "scheduler")
    else:
        refuse_options(f"--method {method}", "rate")
    if method == "moves":
        refuse_options("--method moves", "self_play", "jobs", "scheduler", *SPARRING)
    elif method == "results" and not self_play:
        refuse_options("a training without --self-play", *SPARRING)


def _require_room(output: Path) -> None:
    if not output.name.lower().endswith(WEIGHTS):
        raise click.UsageError(f"--output must end in {' or '.join(WEIGHTS)}")
    require_writable(output)
    if output.exists():
        FILE.load(output)  # it may replace weights, but no other file


def _labeller(game: Game) -> Any:
    if (exact := game.extra("EXACT")) is not None:
        try:
            exact(game.position(None))
        except LazytreeError as error:
            warn(f"the endings are labelled by the games' results, since {error}")
            return None
    return exact


def _read(game: Game, files: tuple[Path, ...]) -> list[GameRecord]:
    with counting("games read", None) as counted:
        return list(counted(good_games(game, None, files))) if files else []
