"""The arguments and options that several commands share."""

import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import click
from click.core import ParameterSource

from lazytree.cli.catalogue import load_game, load_open_game

Command = Callable[..., None]

MAX_DEPTH = 200
USUAL_DEPTH = "6, or 3 for chess and backgammon, or less in a very wide game"


def read_depth(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", digits := text.strip()):
        raise click.BadParameter(f'a depth is a whole number, 0 or more, not "{text}"')
    if int(digits) > MAX_DEPTH:
        raise click.BadParameter(f"{text} is past the limit of {MAX_DEPTH} plies")
    return int(digits)


def read_depths(text: str) -> range:
    ends = re.split(r"(?<=[0-9]) *(?:-|–|:|\.\.) *(?=[0-9])", text, maxsplit=1)
    if "," in text:
        raise click.BadParameter(f'write one depth, or a range such as 2-4, not "{text}"')
    first, last = read_depth(ends[0]), read_depth(ends[-1])
    if first > last:
        raise click.BadParameter(f'"{text}" runs backwards; write {last}-{first}')
    return range(first, last + 1)


def read_limit(text: str) -> int:
    if not re.fullmatch(r"[1-9][0-9]{0,15}([,_ ][0-9]{3}){0,5}", text):
        raise click.BadParameter(f'it must be a whole number, 1 or more, not "{text}"')
    return int(re.sub("[,_ ]", "", text))


def read_seconds(text: str) -> float:
    number = text.strip().removesuffix("s").rstrip()
    if not re.fullmatch(r"([0-9]{1,9}\.?[0-9]*|\.[0-9]+)([eE]-?[0-9])?", number):
        raise click.BadParameter(f'a time is a number of seconds, such as 0.5, not "{text}"')
    return float(number)


def read_number(name: str, text: str, most: int = 10**9) -> float:
    with suppress(ValueError):
        if 0 <= (number := float(text)) <= most:
            return int(number) if text.strip().isdigit() else number
    raise click.BadParameter(f'{name} must be a number from 0 to {most:,}, not "{text}"')


def read_bounds(text: str) -> tuple[float, float]:
    number = r"([-+]?[0-9]{1,15}(?:\.[0-9]+)?)"
    pair = rf"[\s(\[]*{number}(?:\s*(?:[,;:]|\.\.|to)\s*|\s+){number}[\s)\]]*"
    if found := re.fullmatch(pair, text.replace("\N{MINUS SIGN}", "-")):
        low, high = (float(each) if "." in each else int(each) for each in found.groups())
        if low <= high:
            return low, high
    raise click.BadParameter(f'bounds are two numbers, the lower first, as in -1,1, not "{text}"')


def refuse_options(subject: str, *names: str) -> None:
    """Say so if one of these options was given, rather than ignore it."""
    context = click.get_current_context()
    for option in context.command.params:
        source = context.get_parameter_source(option.name or "")
        if option.name in names and source is ParameterSource.COMMANDLINE:
            raise click.UsageError(f"{option.opts[0]} does not go with {subject}")


def require_one_form(as_json: bool, as_csv: bool) -> None:
    if as_json and as_csv:
        raise click.UsageError("--json and --csv both print the table; choose one")


def depth_option(**settings: Any) -> Callable[[Command], Command]:
    return click.option("--depth", type=read_depth, metavar="N", **settings)


def seed_option(**settings: Any) -> Callable[[Command], Command]:
    return click.option("--seed", type=int, metavar="S", **settings)


def limit_option(default: int, **settings: Any) -> Callable[[Command], Command]:
    return click.option("--limit", type=read_limit, metavar="N", default=f"{default:,}", **settings)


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
    help="Of every value, for star1 and star2. The default is the game's own.",
)
plies_option = click.option(
    "--plies", type=read_depth, metavar="N", help="Random moves to open with."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")
csv_option = click.option("--csv", "as_csv", is_flag=True, help="Print CSV.")
