"""Play: Find where a game was lost."""

import os.path
from collections.abc import Iterator
from itertools import groupby
from operator import attrgetter
from pathlib import Path
from textwrap import fill

import click
from attrs import evolve
from more_itertools import first

from lazytree import MAX, MIN, Result, State, arena
from lazytree.arena.analysis import SOLVING_NODES, Analysis, Note
from lazytree.catalogue import Game
from lazytree.catalogue.game_files import playable_games
from lazytree.catalogue.loading import prints_diverted
from lazytree.cli.options import (
    FILES,
    USUAL_DEPTH,
    count_option,
    depth_option,
    evaluator_option,
    json_option,
    open_game_argument,
    refuse_options,
)
from lazytree.cli.output import print_json, print_table, reporting, result_fields
from lazytree.cli.terminal import read_player
from lazytree.errors import LazytreeError
from lazytree.records.record import GameRecord, Opening, Seen, record_of
from lazytree.states.notation import player_name
from lazytree.wording import format_value, one_line, plain_number, plural

_HEADINGS = ["", "side", "move", "saw", "depth", "judge", "value", "best", "its value", "cost", " "]
_MOMENTS = "losing_move", "first_proof", "first_sight"


@click.command(epilog=FILES)
@open_game_argument
@click.argument("source", metavar="FILE|MOVES")
@count_option("--number", default="1", help="Which game of FILE.")
@click.option("--position", metavar="TEXT", help="Where the moves start, if not at the start.")
@depth_option(
    help="The depth of the analysis. By default it is one more than the player's, "
    f"and at least {USUAL_DEPTH} in most games."
)
@count_option(
    "--nodes",
    help="The most boards to build in solving one position. "
    f"The default is {SOLVING_NODES:,}, or a tenth of that with dice.",
)
@evaluator_option
@click.option(
    "--player", metavar="PLAYER", help="Show what this player sees, if the file has no values."
)
@json_option
def analyse(
    game: Game,
    source: str,
    number: int,
    position: str | None,
    depth: int | None,
    nodes: int | None,
    evaluator: str | None,
    player: str | None,
    as_json: bool,
) -> None:
    """Judge a game move by move, and find where it was lost."""
    record = _read_game(game, position, source, number)
    evaluate, solver = game.at_its_strongest().evaluator(evaluator), game.offer("SOLVER")
    replayer = read_player(game, player).player if player else None
    start = game.position()
    with prints_diverted(), reporting("analysing"):
        analysis = arena.analyse(
            start,
            record,
            evaluate,
            depth=depth,
            min_depth=game.depth,
            nodes=nodes,
            player=replayer,
            solver=solver,
            horizon=game.horizon,
        )
    if as_json:
        print_json(_fields(record, analysis))
    else:
        _print_analysis(start, record, analysis, game.name_of(evaluate))


def _read_game(game: Game, position: str | None, source: str, number: int) -> GameRecord:
    if not os.path.exists(source):  # noqa: PTH110 (Path.exists raises on a long text)
        refuse_options("moves, but with a file", "number")
        try:
            return evolve(record_of(game.position(position), source), opening=Opening(position))
        except LazytreeError as error:
            raise LazytreeError(
                f'"{one_line(source, 40)}" is not a file, and as moves it fails at {error}'
            ) from None
    games = playable_games(Path(source), game, position)
    chosen = first((each for each in games if each.number == number), None)
    if isinstance(chosen, GameRecord):
        return chosen
    raise LazytreeError(str(chosen or f"{source} has no game {number} of {game.name}"))


def _fields(record: GameRecord, analysis: Analysis) -> dict[str, object]:
    def note_fields(note: Note) -> dict[str, object]:
        seen = note.seen
        return {
            "number": note.number,
            "side": str(note.state.turn),
            "move": str(note.move),
            "seen": seen and seen._asdict() | {"value": plain_number(seen.value)},
            "exact": note.exact,
            "depth": note.depth,
            "played": result_fields(note.played),
            "best": result_fields(note.best),
            "cost": note.cost and plain_number(note.cost),
        }

    stored = record.fields()
    heading = {key: stored[key] for key in ("players", "outcome", "reason")}
    moments = {name: getattr(getattr(analysis, name), "number", None) for name in _MOMENTS}
    judged = {"loser": analysis.loser and str(analysis.loser)}
    return heading | judged | moments | {"moves": list(map(note_fields, analysis.notes))}


def _print_analysis(start: State, record: GameRecord, analysis: Analysis, evaluator: str) -> None:
    blamed = analysis.losing_move

    def row(note: Note) -> list[str]:
        better = note.cost != 0
        return [
            str(note.number),
            one_line(player_name(start, note.state.turn)),
            one_line(note.move),
            *([_value(note.seen), str(note.seen.depth)] if note.seen else ["", ""]),
            str(note.depth or "exact"),
            _value(note.played),
            *([one_line(note.best.move), _value(note.best)] if better else ["", ""]),
            format_value(note.cost) if note.cost else "",
            "◀" if note is blamed else "",
        ]

    if record.players != GameRecord().players:
        sides = (f"{player_name(start, side)}: {record.player(side)}" for side in (MAX, MIN))
        click.echo("   ".join(map(one_line, sides)) + "\n")
    sections = [list(map(row, notes)) for _, notes in groupby(analysis.notes, attrgetter("exact"))]
    print_table(_HEADINGS, sections, right=set(_HEADINGS) - {"side", "move", "best"})
    legend = (
        f"Values are for {player_name(start, MAX)}. With ! a value ends the game; the others are "
        f"estimates, the judge's by {evaluator}."
    )
    for paragraph in legend, " ".join(_verdict(start, record, analysis)):
        click.echo(f"\n{fill(one_line(paragraph, 2000), 88)}")


def _verdict(start: State, record: GameRecord, analysis: Analysis) -> Iterator[str]:
    """Say in a few sentences where the game was lost, and why."""
    if analysis.loser is None:
        yield _no_loser(start, record)
        return
    loser = player_name(start, analysis.loser)
    if mistake := analysis.losing_move:
        yield _mistake(loser, mistake)
        yield from _horizon(loser, mistake)
    else:
        yield f"{loser} lost, but the judge finds no move that would have helped."
    if proof := analysis.first_proof:
        yield f"The judge proves the loss from move {proof.number} on."
    if sight := analysis.first_sight:
        yield f"{loser} saw it from move {sight.number} on."


def _mistake(loser: str, note: Note) -> str:
    place, better = f"at move {note.number}, with {note.move}", note.best.move
    if not note.is_lost(note.played):
        return (
            f"{loser} most likely lost {place}: by estimate, {better} keeps {_value(note.best)}. "
            "A greater --nodes proves more."
        )
    if not note.exact:
        return f"{loser} lost {place}: the judge finds no forced loss after {better}."
    instead = "drawn" if note.best.value == note.draw_value else "won"
    return f"{loser} lost {place}: {better} would have {instead}."


def _horizon(loser: str, note: Note) -> Iterator[str]:
    """Say whether the loser's search was too shallow to see the mistake."""
    seen, plies = note.seen, len(note.played.line)
    if seen is None or note.is_lost(seen) or seen.depth >= plies:
        return
    looked = f"{loser} looked {plural(seen.depth, 'ply', 'plies')} ahead"
    if note.is_lost(note.played):
        yield f"The horizon hid the loss: {looked} and saw {_value(seen)},"
        yield f"but {plies} plies on, the outcome is {format_value(note.played.value)}."
    else:
        yield f"The horizon hid the difference: {looked}, and the judge {plies}."


def _no_loser(start: State, record: GameRecord) -> str:
    if record.forfeiter:
        return f"{player_name(start, record.forfeiter)} forfeited: it {record.reason}"
    if record.points is None:
        return "The game is unfinished, so it has no losing move."
    if record.draw_value is None:
        return "The game is played for points, so nobody lost it. Each move has its cost."
    return f"The game was {record.reason or 'a draw'}, so it has no losing move."


def _value(verdict: Result | Seen) -> str:
    return f"{format_value(verdict.value)}{'!' * verdict.decided}"
