"""Play: Play a game in the terminal."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import click
from attrs import evolve

from lazytree import MAX, MIN, Result, State, Turn
from lazytree.arena import Player
from lazytree.arena.playing import Position, read_opening
from lazytree.catalogue import Game
from lazytree.catalogue.loading import prints_diverted
from lazytree.catalogue.players import is_human, runs_a_file, usual_opponent
from lazytree.cli.options import (
    file_option,
    game_argument,
    json_option,
    position_option,
    refuse_options,
    seed_option,
)
from lazytree.cli.output import print_json
from lazytree.cli.saving import claim, force_option
from lazytree.cli.terminal import PLAYERS, Entrant, read_player, terminal
from lazytree.commands.play_session import Session
from lazytree.errors import LazytreeError
from lazytree.platforms import join_command
from lazytree.protocols import is_for_one
from lazytree.records import GameRecord
from lazytree.records.journal import read_settings, require_games_path, verified_records
from lazytree.states.outcomes import draw_value
from lazytree.wording import one_line


@click.command(epilog=PLAYERS)
@game_argument
@click.argument("players", metavar="[[PLAYER] PLAYER]", nargs=-1)
@position_option
@file_option("--output", help="Save the game here after every move.")
@force_option
@file_option("--resume", help="Go on with a saved game.")
@click.option("--hints", metavar="PLAYER", help="Who gives the hints, if not the usual opponent.")
@seed_option(help="The seed for random moves. The default varies.")
@json_option
def play(
    game: Game,
    players: tuple[str, ...],
    position: str | None,
    output: Path | None,
    force: bool,
    resume: Path | None,
    hints: str | None,
    seed: int | None,
    as_json: bool,
) -> None:
    """Play a game in the terminal.

    You move first, against engine:seconds=1 or the one PLAYER that you name. Name two to choose
    both sides, as in: lazytree play othello alphabeta:depth=3 human

    Where a game hides information, you see only what you may, and poker's opponent is equilibrium.
    """
    game, start = game.at_its_strongest(), game.position()
    seats = 1 if is_for_one(start) else 2
    if len(players) > 2:
        raise click.UsageError("a game has two players; `lazytree tournament` takes more")
    if len(players) > seats:
        raise click.UsageError(f"{game.name} has one player")
    draw_value(start)  # an error must show now, and not when the game is over
    if path := output or resume:
        require_games_path(path)
        is_resumed = resume is not None and path.resolve() == resume.resolve()
        claim(path, force or is_resumed, _refuse_to_replace)
    if resume:
        refuse_options("--resume", "position")
        (*earlier, record), settings = _load_session(resume, start, seats, trusted=bool(players))
    else:
        earlier, record = [], GameRecord(opening=read_opening(start, position or []))
        usual = ["human", usual_opponent(game)][:seats]
        settings = {"players": usual, "seed": Random().randrange(10**6)}
    settings |= {"players": _seating(players, settings["players"])}
    settings |= {"seed": seed} if seed is not None else {}

    game = evolve(game, opening=record.opening.position)
    entrants = _entrants(game, settings["players"], games_played=len(earlier))
    console = terminal(stderr=as_json)
    session = Session(
        console,
        start,
        record.opening,
        _positions(start, record),
        entrants,
        _adviser(game, hints),
        settings,
        path,
        earlier,
    )
    try:
        with prints_diverted() if as_json else nullcontext(), session.locker:
            session.run()
    finally:  # after Ctrl-C too
        console.print(f"\n{_farewell(game, session, settings['players'])}")
        if as_json:
            print_json(session.fields())


def _refuse_to_replace(path: Path) -> None:
    raise LazytreeError(f"{path} exists: go on with it by --resume, or name another file")


def _entrants(game: Game, players: list[str], games_played: int) -> dict[Turn, Entrant]:
    if game.is_hidden and sum(map(is_human, players)) > 1:
        raise click.UsageError("two people at one terminal would see each other's secrets")
    seated = players[::-1] if games_played % 2 else players  # they change seats after each game
    sides = zip((MAX, MIN), seated, strict=False)
    return {side: read_player(game, spec) for side, spec in sides}


def _adviser(game: Game, spec: str | None) -> Callable[[], Player]:
    """Choose who gives hints. The default is made on demand, as it may have to solve the game."""
    if spec is None:
        return cache(lambda: read_player(game, usual_opponent(game)).player)
    if (named := read_player(game, spec)).is_human:
        raise click.UsageError("--hints needs an engine, such as tuned:depth=4")
    return lambda: named.player


def _seating(named: tuple[str, ...], before: list[str]) -> list[str]:
    """Choose the specs of both sides. A single spec replaces the human's opponent."""
    if len(named) in (0, len(before)):
        return list(named) or before
    humans = [spec for spec in before if is_human(spec)]
    if not humans:
        raise click.UsageError(f"the saved game is between {' and '.join(before)}: name both sides")
    return [humans[0], *named] if before[0] == humans[0] else [*named, humans[0]]


def _load_session(
    path: Path, start: State, seats: int, trusted: bool
) -> tuple[list[GameRecord], dict[str, Any]]:
    """Read the games and the settings of a saved session."""
    match settings := read_settings(path, start):
        case {"players": [str()] | [str(), str()] as players, "seed": int()} if (
            len(players) == seats
        ):
            if not trusted and any(map(runs_a_file, players)):
                raise LazytreeError(
                    f"{path} was played by {one_line(' and '.join(players))}, and a saved game "
                    "may not load code: name the players on the command line"
                )
            if records := list(verified_records(path, start)):
                return records, settings
    raise LazytreeError(f"{path} holds no game that `lazytree play` saved")


def _positions(start: State, record: GameRecord) -> list[Position]:
    """Replay a saved game, with the value and the depth that each search reported."""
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


def _farewell(game: Game, session: Session, players: list[str]) -> str:
    if session.path is None:
        return session.summary()
    if session.record().points is None or game.is_hidden:
        again = players if any(map(runs_a_file, players)) else []
        arguments = [game.name, *again, "--resume", str(session.path)]
        return f"To go on: lazytree play {join_command(arguments)}"
    return f"To look back: lazytree analyse {join_command([game.name, str(session.path)])}"
