"""`lazytree play`."""

import shlex
from contextlib import nullcontext
from pathlib import Path
from random import Random
from typing import Any

import click
from more_itertools import first

from lazytree import MAX, MIN, Result, State
from lazytree.arena import GameRecord, read_records
from lazytree.arena.journal import read_settings, require_room
from lazytree.arena.openings import read_opening
from lazytree.arena.playing import Position
from lazytree.cli import specs
from lazytree.cli.board_view import terminal
from lazytree.cli.loading import Game
from lazytree.cli.options import game_argument, json_option, position_option, refuse_options
from lazytree.cli.output import print_json, prints_diverted
from lazytree.cli.sitting import COMMANDS, Sitting
from lazytree.errors import LazytreeError
from lazytree.notation import player_name
from lazytree.wording import one_line

ENGINE = "engine:seconds=1"


@click.command(epilog=specs.HELP)
@game_argument
@click.argument("players", metavar="[[PLAYER] PLAYER]", nargs=-1)
@position_option
@click.option("--output", type=Path, metavar="FILE", help="Save the game here after every move.")
@click.option("--resume", type=Path, metavar="FILE", help="Go on with a saved game.")
@click.option("--hints", metavar="PLAYER", default=ENGINE, help="Who gives the hints.")
@click.option("--seed", type=int, metavar="S", help="For random moves. The default varies.")
@json_option
def play(
    game: Game,
    players: tuple[str, ...],
    position: str | None,
    output: Path | None,
    resume: Path | None,
    hints: str,
    seed: int | None,
    as_json: bool,
) -> None:
    """Play a game in the terminal.

    You move first, against engine:seconds=1 or the one PLAYER that you name. Name two to choose
    both sides, as in: lazytree play othello alphabeta:depth=3 human
    """
    if len(players) > 2:
        raise click.UsageError("a game has two players; `lazytree tournament` takes more")
    if output and output != resume and output.exists():
        raise LazytreeError(f"{output} exists: go on with it by --resume, or name another file")
    if path := output or resume:
        require_room(path)
    game, start = game.at_its_strongest(), game.position(None)
    if resume:
        refuse_options("--resume", "position")
        record, settings = _saved(resume, start, trusted=bool(players))
    else:
        record = GameRecord(opening=read_opening(start, position or []))
        settings = {"players": ["human", ENGINE], "seed": Random().randrange(10**6)}
    settings |= {"players": _seated(players, settings["players"])}
    settings |= {"seed": seed} if seed is not None else {}

    entrants = {
        side: specs.read_player(game, spec)
        for side, spec in zip((MAX, MIN), settings["players"], strict=True)
    }
    if (adviser := specs.read_player(game, hints)).is_human:
        raise click.UsageError("--hints needs an engine, such as tuned:depth=4")
    console = terminal(stderr=as_json)
    positions = _positions(start, record)
    sitting = Sitting(
        console,
        start,
        record.opening,
        positions,
        entrants,
        adviser.player,
        settings,
        path,
    )
    sides = (f"{player_name(start, side)}: {each.name}" for side, each in entrants.items())
    console.print("   ".join(map(one_line, sides)))
    if any(each.is_human for each in entrants.values()):
        console.print(f"Type a move, or one of: {', '.join(COMMANDS)}.")
    try:
        with prints_diverted() if as_json else nullcontext(), sitting.locker:
            sitting.run()
    finally:  # after Ctrl-C too
        console.print(f"\n{_farewell(game, sitting)}")
        if as_json:
            print_json(sitting.record().fields())


def _seated(named: tuple[str, ...], before: list[str]) -> list[str]:
    """One name is the human's opponent, on whichever side that was."""
    if len(named) != 1:
        return list(named) or before
    humans = [spec for spec in before if specs.is_human(spec)]
    if not humans:
        raise click.UsageError(f"the saved game is between {' and '.join(before)}: name both sides")
    return [humans[0], *named] if before[0] == humans[0] else [*named, humans[0]]


def _saved(path: Path, start: State, trusted: bool) -> tuple[GameRecord, dict[str, Any]]:
    settings, record = read_settings(path, start), first(read_records(path), None)
    match settings:
        case {"players": [str(), str()] as players, "seed": int()} if record:
            if not trusted and any(map(specs.runs_a_file, players)):
                raise LazytreeError(
                    f"{path} was played by {one_line(' and '.join(players))}, and a saved game "
                    "may not load code: name the players on the command line"
                )
            return record, settings
    raise LazytreeError(f"{path} holds no game that `lazytree play` saved")


def _positions(start: State, record: GameRecord) -> list[Position]:
    steps = record.replayed(start)[len(record.opening.moves) :]
    return [
        Position(record.opening.reached(start)),
        *(
            Position(
                after, move, Result(seen.value, (), seen.decided, seen.depth) if seen else None
            )
            for (_, move, after), seen in zip(steps, record.seen, strict=True)
        ),
    ]


def _farewell(game: Game, sitting: Sitting) -> str:
    record = sitting.record()
    if sitting.path is None:
        return (
            f"Moves: {one_line(' '.join([*record.opening.moves, *record.moves]), 10_000) or 'none'}"
        )
    if record.points is None:
        players = sitting.settings["players"]
        again = players if any(map(specs.runs_a_file, players)) else []
        arguments = [game.name, *again, "--resume", str(sitting.path)]
        return f"To go on: lazytree play {shlex.join(arguments)}"
    return f"To look back: lazytree analyse {shlex.join([game.name, str(sitting.path)])}"
