"""`lazytree depths`."""

from pathlib import Path
from typing import Any

import click

from lazytree.arena import tournament
from lazytree.arena.depths import all_against_all, by_depth, depths_of, name_of
from lazytree.catalogue import Game
from lazytree.catalogue.players.kinds import plain_search
from lazytree.cli.charts import plot_option, plotter
from lazytree.cli.contest import Contest, Scoreboard, contest_options
from lazytree.cli.entrants import PLAYERS, read_player
from lazytree.cli.executors import executor_for
from lazytree.cli.options import evaluator_option, json_option, open_game_argument, read_depths
from lazytree.cli.output import print_json
from lazytree.cli.progress import counting
from lazytree.cli.reports.depths import DepthsReport
from lazytree.errors import LazytreeError
from lazytree.game import MAX, MIN
from lazytree.states.notation import player_name
from lazytree.states.outcomes import draw_value
from lazytree.wording import one_line

MOST_DEPTHS = 12


@click.command(epilog=PLAYERS)
@open_game_argument
@click.option("--depth", type=read_depths, metavar="N-M", default="0-4", help="The depths.")
@click.option(
    "--player",
    metavar="PLAYER",
    help="A player, less its depth: alphabeta, or with dice expectimax.",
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
    if not 2 <= len(depth) <= MOST_DEPTHS:
        raise click.UsageError(f"--depth needs a range of 2 to {MOST_DEPTHS} depths, such as 0-4")
    if draw_value(game.position(None)) is None:
        raise LazytreeError(f"nobody loses {game.name}, whose draw_value is None: use `tournament`")
    player = player or plain_search(game)
    spec = f"{player},evaluator={evaluator}" if evaluator else player
    entrants = {name_of(each): read_player(game, f"{spec},depth={each}") for each in depth}
    contest, scores = Contest(game, entrants, **options), Scoreboard()
    save_plot = plotter(plot_path, "depths", contest.force)
    state = game.position(contest.position)
    sides = one_line(player_name(state, MAX)), one_line(player_name(state, MIN))
    is_classic = (game.name.lower(), spec, contest.position) == ("othello", "alphabeta", None)
    report = DepthsReport(depth, sides, {}, scores, is_classic)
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
    save_plot(scores.tallies, depth, sides, title)
