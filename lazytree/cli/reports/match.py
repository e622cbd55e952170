"""Tallies as plain data, and in words."""

from itertools import permutations
from math import inf, isinf
from typing import Any

import click

from lazytree.arena import Tally
from lazytree.cli.contest import Scoreboard
from lazytree.cli.output import print_table
from lazytree.wording import plain_number, plural, printable


def tally_fields(tally: Tally) -> dict[str, Any]:
    counts = {
        name: getattr(tally, name) for name in ("games", "wins", "draws", "losses", "forfeits")
    }
    names = "score", "score_low", "score_high", "elo", "elo_low", "elo_high", "margin"
    figures = tally.score, *tally.score_interval, tally.elo, *tally.elo_interval, tally.margin
    rounded = (each and plain_number(round(each, 4)) for each in figures)
    return counts | dict(zip(names, rounded, strict=True))


def match_fields(names: list[str], scores: Scoreboard) -> dict[str, Any]:
    return _row(scores, *names) | forfeit_fields(scores)


def tournament_fields(names: list[str], scores: Scoreboard) -> dict[str, Any]:
    listed = rows(names, scores)
    tables = {"players": listed[: len(names)], "pairings": listed[len(names) :]}
    return tables | forfeit_fields(scores)


def forfeit_fields(scores: Scoreboard) -> dict[str, Any]:
    firsts = scores.first_forfeits.items()
    listed = [{"player": name, "game": game.number, "reason": game.reason} for name, game in firsts]
    return {"first_forfeits": listed}


def rows(names: list[str], scores: Scoreboard) -> list[dict[str, Any]]:
    """Each player against the field, the best first, and then against each other player."""
    ranked = _ranked(names, scores)
    pairings = [*((name, None) for name in ranked), *permutations(ranked, 2)]
    return [_row(scores, name, opponent) for name, opponent in pairings]


def print_match(names: list[str], scores: Scoreboard) -> None:
    tally = scores.tallies[names[0]]
    click.echo(f"{names[0]} against {names[1]}")
    click.echo(
        f"games   {tally.games:,}: {tally.wins:,} won, {tally.draws:,} drawn, {tally.losses:,} lost"
    )
    click.echo(f"score   {tally.score:.1%} (95% interval {score_range(tally)})")
    click.echo(f"Elo     {signed(tally.elo)} (95% interval {elo_range(tally)})")
    click.echo(f"margin  {_margin(tally, scores)}")


def print_tournament(names: list[str], scores: Scoreboard) -> None:
    ranked, tallies = _ranked(names, scores), scores.tallies

    def row(rank: int, name: str) -> list[str]:
        crossed = (
            "·" if other == name else f"{tallies[name, other].score:.0%}" for other in ranked
        )
        return [
            str(rank),
            name,
            *tally_cells(tallies[name]),
            _margin(tallies[name], scores),
            *crossed,
        ]

    versus = [f"v {rank}" for rank in range(1, len(ranked) + 1)]
    headings = ["", "player", *TALLY_HEADINGS, "margin", *versus]
    table = [row(*each) for each in enumerate(ranked, start=1)]
    print_table(headings, [table], right=set(headings) - {"player"})
    click.echo("\nElo is against the other players taken together; v 1 is the score against row 1.")


def print_margins(names: list[str], scores: Scoreboard) -> None:
    """For a game of points, which nobody wins."""
    tallies = ((name, scores.tallies[name]) for name in _ranked(names, scores))
    table = [[name, f"{tally.games:,}", _margin(tally, scores)] for name, tally in tallies]
    print_table(["player", "games", "margin"], [table], right={"games", "margin"})
    click.echo("\nThe margin is the mean outcome from the player's side, with a 95% interval.")


TALLY_HEADINGS = "won", "drawn", "lost", "score", "Elo", "95% interval"


def tally_cells(tally: Tally) -> list[str]:
    counts = (f"{count:,}" for count in (tally.wins, tally.draws, tally.losses))
    return [*counts, f"{tally.score:.1%}", signed(tally.elo), elo_range(tally)]


def print_forfeits(scores: Scoreboard) -> None:
    for name, game in scores.first_forfeits.items():
        tally = scores.tallies.get(name)
        how_many = plural(tally.forfeits, "game") if tally else "games"
        reason = printable(game.reason or "")
        click.echo(f"\n{name} forfeited {how_many}. In game {game.number} it {reason}")


def score_range(tally: Tally) -> str:
    return "{:.1%} to {:.1%}".format(*tally.score_interval)


def elo_range(tally: Tally) -> str:
    return " to ".join(map(signed, tally.elo_interval))


def signed(elo: float) -> str:
    return f"{elo:+}".replace("inf", "∞") if isinf(elo) else f"{round(elo):+}"


def _margin(tally: Tally, scores: Scoreboard) -> str:
    error = tally.margin_error if scores.by_margin else None
    margin = "none" if tally.margin is None else f"{tally.margin:+z.2f}"
    return margin if error is None else f"{margin} ± {error:.2f}"


def _row(scores: Scoreboard, name: str, opponent: str | None) -> dict[str, Any]:
    tally = scores.tallies[name if opponent is None else (name, opponent)]
    error = {"margin_error": tally.margin_error} if scores.by_margin else {}
    return {"player": name, "opponent": opponent} | tally_fields(tally) | error


def _ranked(names: list[str], scores: Scoreboard) -> list[str]:
    def merit(name: str) -> float:
        tally = scores.tallies[name]
        if not scores.by_margin:
            return tally.score
        return -inf if tally.margin is None else tally.margin

    return sorted(names, key=merit, reverse=True)
