"""The arguments and options that several commands share."""

import re
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager
from functools import wraps
from pathlib import Path
from typing import ParamSpec, TypeVar

import click
import cloudpickle
from click.core import ParameterSource
from toolz import compose

from lazytree.catalogue import Game, loading
from lazytree.catalogue.game_files import playable_games
from lazytree.catalogue.games import load_game, load_open_game
from lazytree.catalogue.loading import prints_diverted, users_files
from lazytree.cli.output import warn
from lazytree.errors import LazytreeError, require_extra
from lazytree.parallel import Processes
from lazytree.records import GameRecord
from lazytree.wording import plural

Command = Callable[..., None]
Option = Callable[[Command], Command]

P = ParamSpec("P")
T = TypeVar("T")

USUAL_DEPTH = "6, or 3 for chess and backgammon, or less in a very wide game"


def _as_option_type(read: Callable[P, T]) -> Callable[P, T]:
    """Make `read` raise click's own error, so that the message names the option."""

    @wraps(read)
    def checked(*args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return read(*args, **kwargs)
        except LazytreeError as error:
            raise click.BadParameter(str(error)) from None

    return checked


read_depth = _as_option_type(loading.read_depth)
read_limit = _as_option_type(loading.read_limit)
read_number = _as_option_type(loading.read_number)
read_seconds = _as_option_type(loading.read_seconds)


def read_depths(text: str) -> range:
    ends = re.split(r"(?<=[0-9]) *(?:-|–|:|\.\.) *(?=[0-9])", text, maxsplit=1)
    if "," in text:
        raise click.BadParameter(f'write one depth, or a range such as 2-4, not "{text}"')
    first, last = read_depth(ends[0]), read_depth(ends[-1])
    if first > last:
        raise click.BadParameter(f'"{text}" runs backwards; write {last}-{first}')
    return range(first, last + 1)


def read_bounds(text: str) -> tuple[float, float]:
    number = r"([-+]?[0-9]{1,15}(?:\.[0-9]+)?)"
    pair = rf"[\s(\[]*{number}(?:\s*(?:[,;:]|\.\.|to)\s*|\s+){number}[\s)\]]*"
    if found := re.fullmatch(pair, text.replace("\N{MINUS SIGN}", "-")):
        low, high = (float(each) if "." in each else int(each) for each in found.groups())
        if low <= high:
            return low, high
    raise click.BadParameter(f'bounds are two numbers, the lower first, as in -1,1, not "{text}"')


game_argument = click.argument("game", callback=lambda ctx, param, name: load_game(name))
open_game_argument = click.argument("game", callback=lambda ctx, param, name: load_open_game(name))
position_option = click.option(
    "--position", metavar="TEXT", help="A position in the game's notation, or the moves so far."
)
evaluator_option = click.option(
    "--evaluator",
    metavar="NAME",
    help="A name from `lazytree games`, a file from `lazytree train`, or file.py:function.",
)
bounds_option = click.option(
    "--bounds",
    type=read_bounds,
    metavar="LOW,HIGH",
    help="The range of all values, for star1 and star2. The default is the game's own.",
)
plies_option = click.option(
    "--plies", type=read_depth, metavar="N", help="Open with N random moves."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")
csv_option = click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")


def depth_option(help: str, required: bool = False) -> Option:
    return click.option("--depth", type=read_depth, metavar="N", required=required, help=help)


def seed_option(help: str, default: int | None = None) -> Option:
    return click.option("--seed", type=int, metavar="S", default=default, help=help)


def count_option(name: str, help: str, default: str | None = None) -> Option:
    return click.option(name, type=read_limit, metavar="N", default=default, help=help)


def seconds_option(name: str, help: str, default: str | None = None) -> Option:
    return click.option(name, type=read_seconds, metavar="S", default=default, help=help)


def file_option(*names: str, help: str) -> Option:
    return click.option(*names, type=Path, metavar="FILE", help=help)


def refuse_options(subject: str, *names: str) -> None:
    """Refuse any of the named options that was given, since it does not apply to `subject`."""
    context = click.get_current_context()
    for option in context.command.params:
        source = context.get_parameter_source(option.name or "")
        if option.name in names and source is ParameterSource.COMMANDLINE:
            raise click.UsageError(f"{option.opts[0]} does not go with {subject}")


def require_one_form(as_json: bool, as_csv: bool) -> None:
    if as_json and as_csv:
        raise click.UsageError("--json and --csv both print the table; choose one")


# Where the work runs

_SECONDS_TO_CONNECT = 10

executor_options: Option = compose(
    click.option("--jobs", type=click.IntRange(1, 256), metavar="N", help="Use N processes."),
    click.option(
        "--scheduler", metavar="ADDRESS", help="Use this Dask cluster. Needs the dask extra."
    ),
)


@contextmanager
def executor_for(jobs: int | None, scheduler: str | None) -> Iterator[Executor | None]:
    """Give the `workers`, and meanwhile send what a user's code prints to standard error."""
    with prints_diverted(), workers(jobs, scheduler) as executor:
        yield executor


@contextmanager
def workers(jobs: int | None, scheduler: str | None) -> Iterator[Executor | None]:
    """Give the executor for `--jobs` or `--scheduler`, or None to work in this process."""
    if jobs and scheduler:
        raise click.UsageError("--jobs and --scheduler both say where to work; choose one")
    if scheduler:
        with _cluster(scheduler) as executor, _users_files_pickled():
            yield executor
    elif jobs and jobs > 1:
        with Processes(jobs) as executor:
            yield executor
    else:
        yield None


@contextmanager
def _cluster(address: str) -> Iterator[Executor]:
    require_extra("--scheduler", "dask", "distributed")
    from distributed import Client

    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise LazytreeError(f"cannot reach a Dask scheduler at {address}: {error}") from None
    with client:
        if not client.nthreads():
            warn(f"waiting for {address} to get a worker")
        yield client.get_executor(pure=False)


@contextmanager
def _users_files_pickled() -> Iterator[None]:
    """Send the code of the user's files with each task, since a remote worker cannot import it."""
    with ExitStack() as cleanup:
        for file in users_files():
            if file.__name__.isidentifier():  # the others were registered when they were loaded
                cloudpickle.register_pickle_by_value(file)
                cleanup.callback(cloudpickle.unregister_pickle_by_value, file)
        yield


# Files of games

_MAX_WARNINGS = 10

FILES = (
    "A FILE is from `play`, `match`, `tournament` or `depths`, has a transcript on each line or "
    "in a column of a spreadsheet, or is in one of the game's own formats: WTHOR, PGN, GGF or OBF "
    "for Othello, PDN for checkers, and PGN or EPD for chess."
)


def good_games(game: Game, position: str | None, files: Iterable[Path]) -> Iterator[GameRecord]:
    """Yield the games in `files` that replay, and warn of the others."""
    good = bad = 0
    for each in (each for path in files for each in playable_games(path, game, position)):
        if isinstance(each, GameRecord):
            good += 1
            yield each
        elif (bad := bad + 1) <= _MAX_WARNINGS:
            warn(each)
    if not good or good < bad:  # a few lines of another format may parse as games by accident
        raise LazytreeError(
            f"{', '.join(map(str, files))}: {good:,} of {plural(good + bad, 'entry', 'entries')} "
            f"read as games of {game.name}; `lazytree records` says what is wrong with the others"
        )
    if bad:
        warn(f"left out {plural(bad, 'game')} of {good + bad:,}")
