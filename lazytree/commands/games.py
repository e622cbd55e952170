"""Teach and test: List the installed games."""

from typing import TypedDict

import click
from rich.console import Console
from rich.table import Table

from lazytree.catalogue.games import installed, installed_games, load_game
from lazytree.cli.options import json_option
from lazytree.cli.output import print_json


class _Entry(TypedDict):
    name: str
    description: str
    evaluators: list[str]


@click.command()
@json_option
def games(as_json: bool) -> None:
    """List the installed games and their evaluators."""
    listing = [_describe(name) for name in installed_games()]
    if as_json:
        print_json(listing)
        return
    table = Table("game", "description", "evaluators, the default first", box=None, pad_edge=False)
    for game in listing:
        table.add_row(game["name"], game["description"], ", ".join(game["evaluators"]))
    Console(markup=False, emoji=False).print(table)
    for library in installed("libraries"):
        click.echo(f"\n{library}:NAME is a game of that library, which may need an extra.")


def _describe(name: str) -> _Entry:
    try:
        game = load_game(name)
    except Exception as error:  # one broken package must not hide the other games
        return {"name": name, "description": f"does not load: {error}", "evaluators": []}
    summary = (game.board.__doc__ or "").strip().partition("\n")[0]
    return {"name": name, "description": summary, "evaluators": game.evaluators}
