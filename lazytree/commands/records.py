"""Learn: Replay and convert files of games."""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from attrs import Factory, define
from more_itertools import consume, first, peekable

from lazytree.catalogue import Game, read_games
from lazytree.cli.options import FILES, file_option, game_argument, json_option
from lazytree.cli.output import counting, print_json
from lazytree.cli.saving import claim, force_option
from lazytree.errors import LazytreeError
from lazytree.game import MAX, MIN
from lazytree.protocols import is_for_one
from lazytree.records import GameRecord, RejectedGame, convert
from lazytree.states.notation import player_name
from lazytree.states.outcomes import known_draw_value
from lazytree.wording import one_line, plural

_MAX_SHOWN = 20


@click.command(epilog=FILES)
@game_argument
@click.argument("files", metavar="FILE...", type=Path, nargs=-1, required=True)
@click.option("--position", metavar="TEXT", help="Where transcripts start, if not at the start.")
@file_option(
    "--output",
    help="Convert the games to .pgn for chess, .pdn for checkers, or Othello's .pgn, .ggf, .txt.",
)
@force_option
@json_option
def records(
    game: Game,
    files: tuple[Path, ...],
    position: str | None,
    output: Path | None,
    force: bool,
    as_json: bool,
) -> None:
    """Replay the games in each FILE, and say which do not replay, and why."""
    if output and not game.offer("RECORDS"):
        raise LazytreeError(f"{game.name} has no formats of its own to convert to")
    claim(output, force, partial(_require_nothing_lost, game, position, files), files)
    summary = _Summary()
    with counting("games", None) as counted:
        games = peekable(counted(summary.read(game, position, files)))
        if games and output:  # if no game replays, an existing file is kept
            summary.lost = convert(output, game.position(), games, game.offer("RECORDS"))
        consume(games)
    if as_json:
        print_json(summary.fields())
    else:
        _print(summary, game, output)
    if not summary.points:
        raise LazytreeError(f"no game of {game.name} replays")


@define
class _Summary:
    """Counts the games by MAX's points, and keeps those that do not replay."""

    points: Counter[float | None] = Factory(Counter)
    rejected: list[RejectedGame] = Factory(list)
    lost: Counter[str] | None = (
        None  # for each thing that the output cannot hold, the games that had it
    )

    def read(
        self, game: Game, position: str | None, files: tuple[Path, ...]
    ) -> Iterator[GameRecord]:
        for each in (each for path in files for each in read_games(path, game, position)):
            if isinstance(each, RejectedGame):
                self.rejected.append(each)
            else:
                self.points[each.points] += 1
                yield each

    def fields(self) -> dict[str, object]:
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


def _require_nothing_lost(
    game: Game, position: str | None, files: tuple[Path, ...], output: Path
) -> None:
    """Allow a file to be overwritten only if the new file would have every one of its lines."""
    lost = LazytreeError(f"{output} holds what this conversion would not write: name another file")
    if not isinstance(first(read_games(output, game, position), None), GameRecord):
        raise lost
    with TemporaryDirectory() as folder:
        games = _Summary().read(game, position, files)
        game.offer("RECORDS").write_games(
            draft := Path(folder, output.name), games, game.position()
        )
        if Counter(output.read_bytes().splitlines()) - Counter(draft.read_bytes().splitlines()):
            raise lost


def _print(summary: _Summary, game: Game, output: Path | None) -> None:
    start, points, rejected = game.position(), summary.points, summary.rejected
    losses = "lost" if is_for_one(start) else f"by {player_name(start, MIN)}"
    endings = (
        f"{points[1]:,} won by {player_name(start, MAX)}, "
        f"{points[0]:,} {losses}, "
        f"{points[0.5]:,} drawn, {points[None]:,} unfinished"
    )
    if known_draw_value(start) is None:
        endings = f"{points.total() - points[None]:,} finished, {points[None]:,} unfinished"
    click.echo(f"replayed  {plural(points.total(), 'game')}{f': {endings}' if points else ''}")
    click.echo(f"rejected  {len(rejected):,}")
    for each in rejected[:_MAX_SHOWN]:
        click.echo(f"  {one_line(each, 500)}")
    if len(rejected) > _MAX_SHOWN:
        click.echo(f"  and {len(rejected) - _MAX_SHOWN:,} more, which --json lists")
    if output and points:
        click.echo(f"saved     {output}")
    for thing, count in (summary.lost or {}).items():
        click.echo(f"lost      {one_line(thing)}, in {plural(count, 'game')}")
