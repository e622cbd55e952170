"""A search's result in words."""

import click

from lazytree.cli.output import print_table
from lazytree.game import CHANCE, MAX, State
from lazytree.search.result import Result
from lazytree.states.notation import player_name
from lazytree.states.outcomes import known_draw_value, winner
from lazytree.wording import format_value, plural


def print_result(
    state: State, result: Result, built: int, evaluator: str | None, with_ranking: bool
) -> None:
    """The position, and below it the result."""
    inexact = f"estimated by {evaluator}" if evaluator else "on average"
    if result.simulations is not None and not evaluator:
        inexact = "the mean of the playouts"
    if result.simulations is not None and result.solved:
        inexact = "on average"
    meaning = ending(state, result) if result.decided else inexact
    click.echo(f"{state}\n")
    click.echo(f"value  {format_value(result.value)} for {player_name(state, MAX)} ({meaning})")
    is_a_roll = state.turn is CHANCE and state.outcome() is None
    no_move = "none: the dice come first, so add a roll to --position" if is_a_roll else "none"
    click.echo(f"move   {result.move if result.line else no_move}")
    click.echo(f"line   {_line(result) or 'none'}")
    if result.depth is not None:
        click.echo(f"depth  {result.depth}{_depth_note(result)}")
    click.echo(f"built  {plural(built, 'board')}")
    if result.simulations is not None:
        click.echo(f"ran    {plural(result.simulations, 'simulation')}{_depth_note(result)}")
    if with_ranking and result.ranking:
        click.echo()
        rows = [_ranked_row(state, each) for each in result.ranking]
        visits = ["simulations"] * (result.simulations is not None)
        print_table(["move", "value", *visits, "line"], [rows], right={"value", *visits})


def _ranked_row(state: State, result: Result) -> list[str]:
    meaning = f" ({ending(state, result)})" if result.decided else ""
    visits = [] if result.simulations is None else [f"{result.simulations:,}"]
    return [str(result.move), format_value(result.value), *visits, _line(result) + meaning]


def _line(result: Result) -> str:
    return " ".join(map(str, result.line))


def ending(state: State, result: Result) -> str:
    if (draw := known_draw_value(state)) is None:
        return "the line ends the game"
    if (side := winner(result.value, draw)) is None:
        return "the line ends in a draw"
    return f"{player_name(state, side)} wins"


def _depth_note(result: Result) -> str:
    if result.depth == 0 and result.line:
        return " (no search finished, so this is only the first legal move)"
    return " (solved)" if result.solved else ""
