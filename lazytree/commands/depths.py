"""Play: Play depth against depth."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from itertools import product, repeat
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING, Any

import click
from attrs import frozen
from rich.color import Color, blend_rgb
from rich.color_triplet import ColorTriplet
from rich.style import Style
from rich.text import Text

from lazytree.arena import tournament
from lazytree.arena.tournaments import Pairing
from lazytree.catalogue import Game
from lazytree.catalogue.players import plain_search
from lazytree.cli.options import (
    evaluator_option,
    executor_for,
    json_option,
    open_game_argument,
    read_depths,
)
from lazytree.cli.output import counting, print_json, print_table
from lazytree.cli.saving import plot_option, plotter
from lazytree.cli.terminal import PLAYERS, read_player
from lazytree.commands.match import (
    TALLY_HEADINGS,
    Contest,
    Scoreboard,
    contest_options,
    forfeit_fields,
    print_forfeits,
    tally_cells,
    tally_fields,
)
from lazytree.errors import LazytreeError
from lazytree.game import MAX, MIN, Turn
from lazytree.records import GameRecord
from lazytree.states.notation import player_name
from lazytree.states.outcomes import draw_value
from lazytree.wording import format_value, one_line, plural

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MAX_DEPTHS = 12
SHALLOWER = "shallower"

# The winners that a classic ML Othello program reported, by Black's depth and White's.
_CLASSIC_WINNERS = {
    (1, 0): "B", (0, 1): "W", (1, 1): "B", (2, 0): "W", (0, 2): "W", (2, 1): "B", (1, 2): "W",
    (3, 1): "W", (3, 0): "B", (1, 3): "B", (4, 2): "B", (2, 4): "B", (4, 4): "B",
}  # fmt: skip

_RED = ColorTriplet(230, 105, 85)
_WHITE = ColorTriplet(247, 247, 247)
_BLUE = ColorTriplet(85, 155, 215)


@click.command(epilog=PLAYERS)
@open_game_argument
@click.option("--depth", type=read_depths, metavar="N-M", default="0-4", help="The depths.")
@click.option(
    "--player",
    metavar="PLAYER",
    help="A player without its depth. The default is alphabeta, or with dice expectimax.",
)
@evaluator_option
@contest_options(games=400)
@json_option
@plot_option
def depths(
    game: Game,
    depth: range,
    player: str | None,
    evaluator: str | None,
    as_json: bool,
    plot_path: Path | None,
    **options: Any,
) -> None:
    """Play depth against depth, and see how often the deeper search loses."""
    if not 2 <= len(depth) <= _MAX_DEPTHS:
        raise click.UsageError(f"--depth needs a range of 2 to {_MAX_DEPTHS} depths, such as 0-4")
    if draw_value(game.position()) is None:
        raise LazytreeError(f"nobody loses {game.name}, whose draw_value is None: use `tournament`")
    player = player or plain_search(game)
    spec = f"{player},evaluator={evaluator}" if evaluator else player
    entrants = {name_of(each): read_player(game, f"{spec},depth={each}") for each in depth}
    contest, scores = Contest(game, entrants, **options), Scoreboard()
    save_plot = plotter(plot_path, plot, contest.force)
    state = game.position(contest.position)
    sides = one_line(player_name(state, MAX)), one_line(player_name(state, MIN))
    is_classic = (game.name.lower(), spec, contest.position) == ("othello", "alphabeta", None)
    report = _Report(depth, sides, {}, scores, is_classic)
    title = one_line(f"{spec} at {contest}", 400)
    try:
        with executor_for(contest.jobs, contest.scheduler) as executor:
            contest.run(all_against_all, by_depth, executor, scores)
            singles = tournament(
                state,
                {name: entrant.player for name, entrant in entrants.items()},
                games=1,
                plies=0,
                seed=contest.seed,
                timeout=contest.timeout,
                max_plies=contest.max_plies,
                schedule=all_against_all,
                executor=executor,
            )
            with counting("single games", len(depth) ** 2) as counted:
                report.singles.update({depths_of(each): each for each in counted(singles)})
    finally:  # after Ctrl-C too
        if scores.tallies and as_json:
            print_json(report.fields())
        elif scores.tallies:
            click.echo(title)
            report.print()
    save_plot(report, title)


@frozen
class _Report:
    depths: range
    sides: tuple[str, str]
    singles: dict[tuple[int, ...], GameRecord]
    scores: Scoreboard
    is_classic: bool

    def fields(self) -> dict[str, object]:
        tallies = self.scores.tallies
        return {
            "single_games": [
                {"depths": pair}
                | {key: game.fields()[key] for key in ("points", "outcome", "reason", "moves")}
                for pair, game in self.singles.items()
            ],
            "cells": [
                {"depths": pair} | tally_fields(tallies[pair])
                for pair in product(self.depths, repeat=2)
            ],
            "gaps": [{"gap": gap} | tally_fields(tallies[SHALLOWER, gap]) for gap in self._gaps()],
            "shallower": tally_fields(tallies[SHALLOWER]),
        } | forfeit_fields(self.scores)

    def print(self) -> None:
        tallies = self.scores.tallies
        if self.singles:
            click.echo("\nSingle games, with no opening: the winner and its margin.")
            classic = "; in brackets is the classic winner" if self.is_classic else ""
            click.echo(f"* marks a win of the shallower search{classic}.\n")
            self._print_grid(self._single)
        openings = plural(tallies[self.depths[0], self.depths[0]].games, "opening")
        click.echo(f"\n{self.sides[0]}'s score in percent over {openings}, with 95% intervals.\n")
        self._print_grid(self._heat)
        click.echo("\nThe shallower search, with both colours.\n")
        by_gap = [[str(gap), *tally_cells(tallies[SHALLOWER, gap])] for gap in self._gaps()]
        headings = ["plies less", *TALLY_HEADINGS]
        print_table(headings, [[*by_gap, ["any", *tally_cells(tallies[SHALLOWER])]]], headings)
        print_forfeits(self.scores)

    def _print_grid(self, cell: Callable[[int, int], Text | str]) -> None:
        first, second = self.sides
        headings = ["", *(f"{first} {depth}" for depth in self.depths)]
        rows = [
            [f"{second} {down} ", *(cell(across, down) for across in self.depths)]
            for down in self.depths
        ]
        print_table(headings, [rows], right=())

    def _single(self, first: int, second: int) -> str:
        game = self.singles[first, second]
        if game.points == 0.5:
            result = "draw"
        else:
            margin = " by forfeit" if game.margin is None else f"+{format_value(abs(game.margin))}"
            initials = [side[:1] for side in self.sides]
            names = self.sides if initials[0] == initials[1] else initials
            is_upset = first < second if game.points else second < first
            result = f"{names[not game.points]}{margin}{'*' * is_upset}"
        classic = _CLASSIC_WINNERS.get((first, second)) if self.is_classic else None
        return f"{result} ({classic}) " if classic else f"{result} "

    def _heat(self, first: int, second: int) -> Text:
        tally = self.scores.tallies[first, second]
        score, low, high = (round(100 * each) for each in (tally.score, *tally.score_interval))
        colour = blend_rgb(_WHITE, _BLUE if score > 50 else _RED, abs(score - 50) / 50)
        style = Style(color="#000000", bgcolor=Color.from_triplet(colour))
        return Text.assemble((f"{score:3} {f'({low}–{high})':9}", style))

    def _gaps(self) -> range:
        return range(1, len(self.depths))


def plot(report: _Report, title: str) -> "Figure":
    """Draw a heat map of MAX's score for each pair of depths, with its interval."""
    from matplotlib.figure import Figure
    from matplotlib.ticker import PercentFormatter

    table, depths, (first, second) = report.scores.tallies, report.depths, report.sides
    side = 1.9 + 0.85 * max(4, len(depths))
    figure = Figure(figsize=(side + 1.2, side), layout="constrained")
    figure.suptitle(fill(title, 64), parse_math=False)
    axes = figure.subplots()
    scores = [[table[across, down].score for across in depths] for down in depths]
    image = axes.imshow(scores, cmap="RdBu", vmin=0, vmax=1)
    for y, down in enumerate(depths):
        for x, across in enumerate(depths):
            tally = table[across, down]
            low, high = tally.score_interval
            ink = "white" if abs(tally.score - 0.5) > 0.3 else "black"
            axes.text(x, y, f"{tally.score:.0%}", color=ink, ha="center", size="large")
            axes.text(x, y + 0.22, f"{100 * low:.0f}–{high:.0%}", color=ink, ha="center", size=8)
    axes.set_xticks(range(len(depths)), map(str, depths))
    axes.set_yticks(range(len(depths)), map(str, depths))
    axes.set_xlabel(f"{first}'s depth", parse_math=False)
    axes.set_ylabel(f"{second}'s depth", parse_math=False)
    scale = figure.colorbar(image, format=PercentFormatter(1), shrink=0.8)
    scale.set_label(f"{first}'s score, and below it the 95% interval", parse_math=False)
    return figure


# The schedule and its tallies


def all_against_all(names: Sequence[str], games: int) -> Iterator[list[Pairing]]:
    """A round robin in which each player also meets itself. Files of games store its name."""
    return repeat(list(product(names, names)), (games + 1) // 2)


def name_of(depth: int) -> str:
    return f"depth {depth}"


def depths_of(game: GameRecord) -> tuple[int, ...]:
    return tuple(int(name.split()[-1]) for name in game.players)


def by_depth(game: GameRecord) -> Iterator[tuple[Hashable, Turn]]:
    """Tally MAX under the pair of depths, and the shallower player under their difference."""
    first, second = depths_of(game)
    yield (first, second), MAX
    if first != second:
        shallower = MAX if first < second else MIN
        yield (SHALLOWER, abs(first - second)), shallower
        yield SHALLOWER, shallower
