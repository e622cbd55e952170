"""Play: Rank several players."""

from typing import Any

import click

from lazytree.catalogue import Game
from lazytree.cli.options import game_argument
from lazytree.cli.output import print_table
from lazytree.cli.terminal import PLAYERS
from lazytree.commands.match import (
    TALLY_HEADINGS,
    Scoreboard,
    forfeit_fields,
    margin_text,
    match_options,
    ranking,
    run_matches,
    tally_cells,
    tally_rows,
)


@click.command(epilog=PLAYERS)
@game_argument
@click.argument("players", metavar="PLAYER...", nargs=-1)
@match_options
def tournament(game: Game, players: list[str], **options: Any) -> None:
    """Play a match between every two players, and rank them."""
    if len(players) < 2:
        raise click.UsageError("name two or more players, as in: random alphabeta:depth=2")
    run_matches(game, players, _fields, _print_table, **options)


def _fields(names: list[str], scores: Scoreboard) -> dict[str, object]:
    listed = tally_rows(names, scores)
    tables = {"players": listed[: len(names)], "pairings": listed[len(names) :]}
    return tables | forfeit_fields(scores)


def _print_table(names: list[str], scores: Scoreboard) -> None:
    ranked, tallies = ranking(names, scores), scores.tallies

    def row(rank: int, name: str) -> list[str]:
        tally = tallies[name]
        pairs = ("·" if other == name else f"{tallies[name, other].score:.0%}" for other in ranked)
        return [str(rank), name, *tally_cells(tally), margin_text(tally, scores), *pairs]

    versus = [f"v {rank}" for rank in range(1, len(ranked) + 1)]
    headings = ["", "player", *TALLY_HEADINGS, "margin", *versus]
    table = [row(*each) for each in enumerate(ranked, start=1)]
    print_table(headings, [table], right=set(headings) - {"player"})
    click.echo("\nElo is against the other players taken together; v 1 is the score against row 1.")
