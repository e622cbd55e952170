"""`lazytree table`."""

from collections import Counter
from pathlib import Path

import click

from lazytree import MAX, MIN, retrograde
from lazytree.cli.loading import Game
from lazytree.cli.options import game_argument, json_option, limit_option, position_option
from lazytree.cli.output import print_json
from lazytree.cli.progress import progress
from lazytree.endgames.retrograde import POSITION_LIMIT
from lazytree.files import require_writable
from lazytree.notation import player_name
from lazytree.wording import format_value, plain_number, plural


@click.command()
@game_argument
@position_option
@click.option("--output", type=Path, metavar="FILE", help="Save it, for --table in a search.")
@limit_option(POSITION_LIMIT, help="The most positions that the table may hold.")
@json_option
def table(game: Game, position: str | None, output: Path | None, limit: int, as_json: bool) -> None:
    """Solve every position of a small game, cycles included."""
    state = game.position(position)
    if output:
        require_writable(output)
    with progress() as watch:
        solved = retrograde(state, limit=limit, watch=watch("finding every position"))
    if output:
        solved.save(output)

    outcome, distance = solved[state]
    winners = Counter(verdict.winner for verdict in solved.verdicts())
    longest = max(verdict.distance or 0 for verdict in solved.verdicts())
    if as_json:
        tally = {"wins": winners[MAX], "draws": winners[None], "losses": winners[MIN]}
        start = {"value": plain_number(outcome), "distance": distance}
        print_json(start | {"positions": len(solved)} | tally | {"longest": longest})
        return
    first, second = player_name(state, MAX), player_name(state, MIN)
    ending = "a draw" if distance is None else f"the game ends in {_plies(distance)}"
    click.echo(f"{state}\n")
    click.echo(f"value      {format_value(outcome)} for {first} ({ending})")
    click.echo(
        f"positions  {len(solved):,}: {winners[MAX]:,} won by {first}, "
        f"{winners[MIN]:,} won by {second}, {winners[None]:,} drawn"
    )
    click.echo(f"longest    a win in {_plies(longest)}" if longest else "longest    none")
    if output:
        click.echo(f"saved      {output}")


def _plies(count: int) -> str:
    return plural(count, "ply", "plies")
