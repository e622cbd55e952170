"""Learn: Make an opening book."""

from functools import partial
from pathlib import Path

import click

from lazytree import CHANCE, State
from lazytree.arena import Book, Player, book_from_games, book_from_search, varied
from lazytree.arena.players import SeatedPlayer
from lazytree.catalogue import Game
from lazytree.catalogue.players import is_human, parse_spec
from lazytree.cli.options import (
    FILES,
    count_option,
    executor_for,
    executor_options,
    file_option,
    good_games,
    json_option,
    open_game_argument,
    position_option,
    refuse_options,
)
from lazytree.cli.output import counting, print_json, print_table
from lazytree.cli.saving import claim, force_option, load_own_output
from lazytree.cli.terminal import read_player
from lazytree.errors import LazytreeError
from lazytree.storage.formats import BOOK_FILE
from lazytree.wording import format_value, one_line, plain_number, plural


@click.command(epilog=FILES)
@open_game_argument
@click.argument("files", metavar="[FILE]...", type=Path, nargs=-1)
@click.option(
    "--player",
    metavar="PLAYER",
    help="Build it by searching with this player, such as tuned:depth=6.",
)
@file_option("--show", help="Look up --position in this book, and make none.")
@position_option
@count_option("--max-plies", help="The book's depth. The default is 12, or 4 with --player.")
@count_option("--min-games", default="1", help="Drop moves that were played in fewer games.")
@file_option("--output", help="Save it, for a player's book= setting.")
@force_option
@executor_options
@json_option
def book(
    game: Game,
    files: tuple[Path, ...],
    player: str | None,
    show: Path | None,
    position: str | None,
    max_plies: int | None,
    min_games: int,
    output: Path | None,
    force: bool,
    jobs: int | None,
    scheduler: str | None,
    as_json: bool,
) -> None:
    """Make an opening book from the games in each FILE, or by search."""
    if [bool(files), bool(player), bool(show)].count(True) != 1:
        raise click.UsageError("give one of: files of games, --player PLAYER, or --show FILE")
    state, length = game.position(position), {"max_plies": max_plies} if max_plies else {}
    if show:
        refuse_options("--show", "max_plies", "min_games", "output", "force", "jobs", "scheduler")
        (made := Book.load(show)).require_game(game.position(), show)
    elif player:
        refuse_options("--player", "min_games")
        ranker, slack = _read_search(game, player)
        with executor_for(jobs, scheduler) as executor, counting("positions", None) as counted:
            made = book_from_search(
                state,
                ranker,
                slack=slack,
                executor=executor,
                path=output,
                progress=counted,
                force=force,
                **length,
            )
    else:
        refuse_options("files of games", "jobs", "scheduler")
        claim(output, force, partial(_require_a_book_of_games, state), files)
        with counting("games", None) as counted:
            games = counted(good_games(game, position, files))
            made = book_from_games(game.position(), games, min_games=min_games, **length)
    if not made:
        raise LazytreeError(
            "the book is empty: it needs more games or --max-plies, or less --min-games"
        )
    if files and output:
        made.save(output)
    _report(made, state, output, as_json)


def _read_search(game: Game, spec: str) -> tuple[Player, float]:
    """Read the search that ranks the moves, and how far below the best a book move may score."""
    found = read_player(game, spec).player
    if is_human(spec) or {"book", "blunder"} & set(parse_spec(spec)[1]):
        raise LazytreeError("a book needs a plain search, such as tuned:depth=6,slack=1")
    if isinstance(found, SeatedPlayer) and found.function is varied and len(found.args) == 2:
        return found.args
    return found, 0


def _require_a_book_of_games(start: State, path: Path) -> None:
    load_own_output(path, BOOK_FILE, start)
    if Book.load(path).settings.get("from") != "games":
        raise LazytreeError(f"{path} is a book made by search: name another file")


def _report(made: Book, state: State, output: Path | None, as_json: bool) -> None:
    moves = made.moves(state)
    if as_json:
        listed = [
            each._asdict()
            | {"move": str(each.move), "value": each.value and plain_number(each.value)}
            for each in moves
        ]
        print_json({"positions": len(made), "moves": listed})
        return
    click.echo(f"{plural(len(made), 'position')}{f', saved in {output}' if output else ''}\n")
    rows = [
        [
            one_line(move),
            f"{share:.1%}",
            f"{games:,}",
            "" if value is None else format_value(round(value, 2)),
        ]
        for move, share, games, value in moves
    ]
    if rows:
        print_table(["move", "share", "games", "value"], [rows], right={"share", "games", "value"})
    elif state.turn is CHANCE:
        click.echo("The dice come first here: to see the book's moves, --show it after a roll.")
    else:
        click.echo("The book has no move in this position.")
