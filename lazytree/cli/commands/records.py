"""`lazytree records`."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
from attrs import Factory, define
from more_itertools import consume, peekable

from lazytree.cli.catalogue import Game
from lazytree.cli.game_files import FILES, read_games
from lazytree.cli.options import game_argument, json_option
from lazytree.cli.output import print_json
from lazytree.cli.progress import counting
from lazytree.errors import LazytreeError
from lazytree.game import MAX, MIN
from lazytree.records import GameRecord, RejectedGame, convert
from lazytree.states.traits import is_for_one, player_name
from lazytree.storage.files import require_writable
from lazytree.wording import one_line, plural

MOST_SHOWN = 20


@click.command(epilog=FILES)
@game_argument
@click.argument("files", metavar="FILE...", type=Path, nargs=-1, required=True)
@click.option("--position", metavar="TEXT", help="Where transcripts start, if not at the start.")
@click.option(
    "--output",
    type=Path,
    metavar="FILE",
    help="Convert the games to .pgn for chess, .pdn for checkers, or Othello's .pgn, .ggf, .txt.",
)
@json_option
def records(
    game: Game, files: tuple[Path, ...], position: str | None, output: Path | None, as_json: bool
) -> None:
    """Replay the games in each FILE, and say which do not replay, and why."""
    census = Census()
    with counting("games", None) as counted:
        games = peekable(counted(census.taken(game, position, files)))
        if output:
            _require_room(game, output, files)
        if games and output:  # with no game to write, an older file stays
            census.lost = convert(output, game.position(None), games, game.offer("RECORDS"))
        consume(games)
    if as_json:
        print_json(census.fields())
    else:
        _print(census, game, output)
    if not census.points:
        raise LazytreeError(f"no game of {game.name} replays")


@define
class Census:
    """How many games ended with each number of points for MAX, and those that do not replay."""

    points: Counter[float | None] = Factory(Counter)
    rejected: list[RejectedGame] = Factory(list)
    lost: Counter[str] | None = None  # in how many games the output lacks each thing

    def taken(
        self, game: Game, position: str | None, files: tuple[Path, ...]
    ) -> Iterator[GameRecord]:
        for each in (each for path in files for each in read_games(game, position, path)):
            if isinstance(each, RejectedGame):
                self.rejected.append(each)
            else:
                self.points[each.points] += 1
                yield each

    def fields(self) -> dict[str, Any]:
        endings = {"wins": 1, "draws": 0.5, "losses": 0, "unfinished": None}
        return {
            "games": self.points.total(),
            **{name: self.points[points] for name, points in endings.items()},
            "rejected": [
                {"file": str(path), "number": number, "line": line, "reason": reason}
                for path, number, line, reason in self.rejected
            ],
            **({} if self.lost is None else {"lost": self.lost}),
        }


def _require_room(game: Game, output: Path, files: tuple[Path, ...]) -> None:
    if not game.offer("RECORDS"):
        raise LazytreeError(f"{game.name} has no formats of its own to convert to")
    if output.exists() and any(path.exists() and output.samefile(path) for path in files):
        raise LazytreeError(f"{output} is being read, and its rejected games would be lost")
    require_writable(output)


def _print(census: Census, game: Game, output: Path | None) -> None:
    start, points, rejected = game.position(None), census.points, census.rejected
    losses = "lost" if is_for_one(start) else f"by {player_name(start, MIN)}"
    endings = (
        f"{points[1]:,} won by {player_name(start, MAX)}, "
        f"{points[0]:,} {losses}, "
        f"{points[0.5]:,} drawn, {points[None]:,} unfinished"
    )
    click.echo(f"replayed  {plural(points.total(), 'game')}{f': {endings}' if points else ''}")
    click.echo(f"rejected  {len(rejected):,}")
    for each in rejected[:MOST_SHOWN]:
        click.echo(f"  {one_line(each, 500)}")
    if len(rejected) > MOST_SHOWN:
        click.echo(f"  and {len(rejected) - MOST_SHOWN:,} more, which --json lists")
    if output and points:
        click.echo(f"saved     {output}")
    for thing, count in (census.lost or {}).items():
        click.echo(f"lost      {one_line(thing)}, in {plural(count, 'game')}")
