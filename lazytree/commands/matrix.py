"""Search: Solve a zero-sum matrix game."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import click
from more_itertools import all_equal, flatten

from lazytree import game_tree
from lazytree.catalogue.games import installed, load_game
from lazytree.catalogue.solving import start_before
from lazytree.cli.options import json_option, position_option, refuse_options
from lazytree.cli.output import print_json, print_table
from lazytree.errors import LazytreeError
from lazytree.hidden import Equilibrium, Matrix, Strategy, normal_form, read_matrix
from lazytree.hidden.matrix_files import parse_lists
from lazytree.protocols import hides_information
from lazytree.storage.files import expand_user
from lazytree.wording import format_exactly, format_value, one_line, plain_number, plural

_MAX_SHOWN = 12


@click.command()
@click.argument("subject")
@position_option
@click.option("--undominated", is_flag=True, help="Remove dominated rows and columns.")
@json_option
def matrix(subject: str, position: str | None, undominated: bool, as_json: bool) -> None:
    """Solve a zero-sum matrix game, by linear programming.

    SUBJECT is a file of the row player's payoffs, a matrix such as "[[2, -1], [-1, 1]]", or a small
    game, whose rows and columns are its pure strategies.
    """
    whole = _read(subject, position)
    shown = whole.undominated() if undominated else whole
    named = Matrix(shown.payoffs, rows=_names(shown.rows), columns=_names(shown.columns))
    solved, saddles = named.equilibrium(), named.saddle_points()
    if as_json:
        payoffs = [list(map(plain_number, row)) for row in named.payoffs]
        mixes = {
            "rows": {name: solved.rows.get(name, 0) for name in named.rows},
            "columns": {name: solved.columns.get(name, 0) for name in named.columns},
        }
        print_json({"value": solved.value, **mixes, "saddle_points": saddles, "payoffs": payoffs})
        return
    click.echo(f"{_size(whole)}{f'; {_size(shown)} are undominated' * undominated}\n")
    _print(named, solved)
    click.echo(f"\nvalue         {format_value(round(solved.value, 12))} for the row player")
    click.echo(f"saddle point  {_saddles(saddles)}")


def _read(subject: str, position: str | None) -> Matrix:
    is_a_game = subject.lower() in installed("games") or (":" in subject and "[" not in subject)
    if is_a_game and not Path(subject).is_file():
        state = load_game(subject).position(position)
        if hides_information(state) and state != start_before(state):
            raise LazytreeError("a matrix of a game that hides information begins before the deal")
        return normal_form()(game_tree(state))
    refuse_options("a matrix that is given", "position")
    if subject.lstrip().startswith("["):
        return parse_lists(subject)
    return read_matrix(expand_user(subject))


def _names(choices: Sequence[object]) -> list[str]:
    """Name the rows or columns. A pure strategy is named by the moves that set it apart."""
    if not (plans := [each for each in choices if isinstance(each, Strategy)]):
        return list(map(str, choices))
    views = set(flatten(plans))
    agreed = {view for view in views if all_equal(each.get(view) for each in plans)}

    def name(plan: Strategy) -> str:
        differing = [view for view in plan if view not in agreed]
        return (
            "; ".join(f"{view}: {''.join(plan[view])}" for view in differing or plan) or "no move"
        )

    return list(map(name, plans))


def _print(matrix: Matrix, solved: Equilibrium) -> None:
    """Print the payoffs, with a key for long names. A large matrix shows only what is played."""
    rows, columns = _shown(matrix.rows, solved.rows), _shown(matrix.columns, solved.columns)
    needs_a_key = sum(len(matrix.columns[x]) + 1 for x in columns) > 60
    heads = [f"#{x + 1}" if needs_a_key else one_line(matrix.columns[x]) for x in columns]
    cells = [
        [
            one_line(matrix.rows[y]),
            *(format_exactly(matrix.payoffs[y][x]) for x in columns),
            f"{solved.rows.get(matrix.rows[y], 0):.1%}",
        ]
        for y in rows
    ]
    played = ["played", *(f"{solved.columns.get(matrix.columns[x], 0):.1%}" for x in columns)]
    print_table(["", *heads, "played"], [cells, [played]], right=[*heads, "played"])
    if needs_a_key:
        click.echo("".join(f"\n#{x + 1}  {one_line(matrix.columns[x])}" for x in columns))
    if (len(rows), len(columns)) != (len(matrix.rows), len(matrix.columns)):
        click.echo("\nChoices that are never played are left out; --json has them all.")


def _shown(names: Sequence[str], played: Mapping[str, float]) -> list[int]:
    return [n for n, name in enumerate(names) if len(names) <= _MAX_SHOWN or name in played]


def _size(matrix: Matrix) -> str:
    return f"{plural(len(matrix.rows), 'row')} and {plural(len(matrix.columns), 'column')}"


def _saddles(saddles: Sequence[tuple[str, str]]) -> str:
    if not saddles:
        return "none, so the players must mix"
    (row, column), more = saddles[0], len(saddles) - 1
    return one_line(f'row "{row}", column "{column}"{f", and {more:,} more" * bool(more)}', 400)
