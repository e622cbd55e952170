"""Search: Solve every position of a small game."""

from collections import Counter
from pathlib import Path

import click

from lazytree import MAX, MIN, LazytreeError, State
from lazytree.catalogue import Game
from lazytree.cli.options import (
    count_option,
    file_option,
    json_option,
    open_game_argument,
    position_option,
    read_limit,
    refuse_options,
)
from lazytree.cli.output import print_json, reporting
from lazytree.cli.saving import claim, force_option, load_own_output
from lazytree.endgames import EndgameTable, retrograde, value_iteration
from lazytree.endgames.retrograde import POSITION_LIMIT
from lazytree.protocols import has_chance, unclocked
from lazytree.states.notation import player_name
from lazytree.storage.formats import TABLE_FILE
from lazytree.wording import format_value, plain_number, plural


@click.command()
@open_game_argument
@position_option
@click.option(
    "--pieces",
    metavar="N|MEN",
    help="Solve all endings with N pieces, or in chess one such as KQK.",
)
@file_option("--output", help="Save it, for --table in a search.")
@force_option
@count_option(
    "--limit", default=f"{POSITION_LIMIT:,}", help="The most positions that the table may hold."
)
@json_option
def table(
    game: Game,
    position: str | None,
    pieces: str | None,
    output: Path | None,
    force: bool,
    limit: int,
    as_json: bool,
) -> None:
    """Solve every position of a small game or an ending, cycles included."""
    claim(output, force, lambda path: load_own_output(path, TABLE_FILE, game.position()))
    starts = [game.position(position)] if pieces is None else _endings(game, pieces)
    # Captures and promotions lead to positions that are not among the starts.
    limit = limit if pieces is None else max(limit, 3 * len(starts))
    with reporting("finding every position"):
        solve = value_iteration if has_chance(starts[0]) else retrograde
        solved = solve(*starts, limit=limit)
    if output:
        solved.save(output)

    report = _report_means if has_chance(starts[0]) else _report_outcomes
    report(solved, starts[0], pieces, as_json)
    if output and not as_json:
        click.echo(f"saved      {output}")


def _report_means(solved: EndgameTable, state: State, pieces: str | None, as_json: bool) -> None:
    """Report on a game with chance, whose positions have expected values and no winners."""
    mean = solved[unclocked(state)].outcome
    if as_json:
        print_json(({} if pieces else {"value": plain_number(mean)}) | {"positions": len(solved)})
        return
    if pieces is None:
        click.echo(f"{state}\n")
        click.echo(f"value      {format_value(mean)} for {player_name(state, MAX)} (on average)")
    click.echo(f"positions  {len(solved):,}")


def _report_outcomes(solved: EndgameTable, state: State, pieces: str | None, as_json: bool) -> None:
    outcome, distance = solved[unclocked(state)]
    winners = Counter(verdict.winner for verdict in solved.verdicts())
    longest = max(verdict.distance or 0 for verdict in solved.verdicts())
    if as_json:
        tally = {"wins": winners[MAX], "draws": winners[None], "losses": winners[MIN]}
        start = {} if pieces else {"value": plain_number(outcome), "distance": distance}
        print_json(start | {"positions": len(solved)} | tally | {"longest": longest})
        return
    first, second = player_name(state, MAX), player_name(state, MIN)
    are_points = solved[unclocked(state)].draw_value is None
    ending = "a draw" if distance is None else f"the game ends in {_plies(distance)}"
    ending = "in points" if are_points else ending
    if pieces is None:
        click.echo(f"{state}\n")
        click.echo(f"value      {format_value(outcome)} for {first} ({ending})")
    if are_points:
        click.echo(f"positions  {len(solved):,}")
        return
    click.echo(
        f"positions  {len(solved):,}: {winners[MAX]:,} won by {first}, "
        f"{winners[MIN]:,} won by {second}, {winners[None]:,} drawn"
    )
    click.echo(f"longest    a win in {_plies(longest)}" if longest else "longest    none")


def _endings(game: Game, pieces: str) -> list[State]:
    refuse_options("--pieces", "position", "limit")
    if (endings := game.offer("ENDINGS")) is None:
        raise LazytreeError(f"{game.name} lists no endings by their pieces: give a --position")
    return list(endings(read_limit(pieces) if pieces.isdecimal() else pieces))


def _plies(count: int) -> str:
    return plural(count, "ply", "plies")
