"""Search: Find the best move, within a limit."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click
from attrs import evolve
from toolz import compose, compose_left, identity, last, pipe

from lazytree import Counts, count_built, game_tree, mcts
from lazytree.catalogue import Game
from lazytree.cli.options import (
    USUAL_DEPTH,
    Command,
    depth_option,
    evaluator_option,
    executor_for,
    executor_options,
    json_option,
    open_game_argument,
    position_option,
    read_limit,
    read_seconds,
    refuse_options,
    seed_option,
)
from lazytree.cli.output import print_json, print_table, reporting, result_fields, waiting
from lazytree.endgames import EndgameTable, endgame_leaves
from lazytree.game import CHANCE, MAX, State, Watch
from lazytree.parallel.splitting import Split
from lazytree.presets import preset_for
from lazytree.records.record import Seen
from lazytree.search import BestMoves, budget
from lazytree.search.limits import now
from lazytree.search.result import Result
from lazytree.search.scoring import Evaluator
from lazytree.states.notation import player_name
from lazytree.states.outcomes import known_draw_value, winner
from lazytree.wording import format_value, plural

# --- A search's result in words.


def print_result(
    state: State, result: Result, built: int, evaluator: str | None, with_ranking: bool
) -> None:
    """The position, and below it the result."""
    inexact = f"estimated by {evaluator}" if evaluator else "on average"
    if result.simulations is not None and not evaluator:
        inexact = "the mean of the playouts"
    if result.simulations is not None and result.solved:
        inexact = "on average"
    meaning = ending(state, result) if result.decided else inexact
    click.echo(f"{state}\n")
    click.echo(f"value  {format_value(result.value)} for {player_name(state, MAX)} ({meaning})")
    is_a_roll = state.turn is CHANCE and state.outcome() is None
    no_move = "none: the dice come first, so add a roll to --position" if is_a_roll else "none"
    click.echo(f"move   {result.move if result.line else no_move}")
    click.echo(f"line   {_line(result) or 'none'}")
    if result.depth is not None:
        click.echo(f"depth  {result.depth}{_depth_note(result)}")
    click.echo(f"built  {plural(built, 'board')}")
    if result.simulations is not None:
        click.echo(f"ran    {plural(result.simulations, 'simulation')}{_depth_note(result)}")
    if with_ranking and result.ranking:
        click.echo()
        rows = [_ranked_row(state, each) for each in result.ranking]
        visits = ["simulations"] * (result.simulations is not None)
        print_table(["move", "value", *visits, "line"], [rows], right={"value", *visits})


def _ranked_row(state: State, result: Result) -> list[str]:
    meaning = f" ({ending(state, result)})" if result.decided else ""
    visits = [] if result.simulations is None else [f"{result.simulations:,}"]
    return [str(result.move), format_value(result.value), *visits, _line(result) + meaning]


def _line(result: Result) -> str:
    return " ".join(map(str, result.line))


def ending(state: State, result: Result) -> str:
    if (draw := known_draw_value(state)) is None:
        return "the line ends the game"
    if (side := winner(result.value, draw)) is None:
        return "the line ends in a draw"
    return f"{player_name(state, side)} wins"


def _depth_note(result: Result) -> str:
    if result.depth == 0 and result.line:
        return " (no search finished, so this is only the first legal move)"
    return " (solved)" if result.solved else ""


# --- What `search` and `solve` share: their options, and running a search on any workers.

search_options: Callable[[Command], Command] = compose(
    position_option,
    click.option("--moves", is_flag=True, help="Score every move exactly, each with its line."),
    click.option("--best", type=read_limit, metavar="N", help="Like --moves, for the best N only."),
    seed_option(help="For a choice among equal moves, and whatever else is random."),
    click.option("--table", type=Path, metavar="FILE", help="Use a file from `lazytree table`."),
    executor_options,
    json_option,
)


def run_search(
    game: Game,
    evaluate: Evaluator | None,
    limits: dict[str, Any],
    *,
    position: str | None,
    moves: bool,
    best: int | None,
    seed: int | None,
    table: Path | None,
    jobs: int | None,
    scheduler: str | None,
    as_json: bool,
    solve: Callable[..., Result] | None = None,
) -> None:
    """Search within the `limits`, or else call `solve`, and print the result."""
    state, counts, ranks = game.position(position), Counts(), moves or best is not None
    endgames = endgame_leaves(EndgameTable.load(table)) if table else identity
    driver = BestMoves(best if ranks else 1, seed) if ranks or seed is not None else None
    spread: Callable[..., Any]
    with executor_for(jobs, scheduler) as executor:
        if executor is None:
            spread, watch = _here, compose_left(count_built(counts), endgames)
        else:
            spread, watch = partial(Split, executor=executor, counts=counts), endgames
        start = now()
        activity = reporting("searching" if limits else "solving")
        with activity, waiting("searching on the workers", hidden=executor is None):
            if "simulations" in limits:
                result = _simulated(state, evaluate, watch, seed, best, **limits)
            elif solve:
                result = solve(state, spread, driver=driver, watch=watch)
            else:
                search = preset_for(state)(
                    evaluate, **limits, driver=driver, horizon=game.horizon, watch=watch
                )
                result = spread(search)(state)
        seconds = now() - start

    if not as_json:
        print_result(state, result, counts.built, evaluate and game.name_of(evaluate), ranks)
        return
    fields = result_fields(result) | {"built": counts.built, "seconds": round(seconds, 6)}
    if limits:
        fields |= {"depth": Seen.of(result).depth, "solved": result.solved}
    if ranks:
        fields |= {"moves": [result_fields(each) for each in result.ranking]}
    print_json(fields)


def _here(search: Any, nodes: int | None = None) -> Any:
    """What stands for `Split` where there are no workers."""
    return search


def _simulated(
    state: State,
    evaluate: Evaluator | None,
    watch: Watch,
    seed: int | None,
    best: int | None,
    simulations: int,
    **limits: Any,
) -> Result:
    search = mcts(evaluate, simulations=simulations, seed=seed or 0)
    result: Result = last(pipe(state, game_tree, watch, budget(**limits), search))
    return evolve(result, ranking=result.ranking[:best])


@click.command()
@open_game_argument
@depth_option(help=f"Stop at this many plies. With no limit given, it is {USUAL_DEPTH}.")
@click.option("--seconds", type=read_seconds, metavar="S", help="Stop after this long.")
@click.option("--nodes", type=read_limit, metavar="N", help="Stop after this many boards.")
@click.option(
    "--simulations",
    type=read_limit,
    metavar="N",
    help="Search by Monte Carlo, and stop after so many.",
)
@evaluator_option
@search_options
def search(
    game: Game,
    depth: int | None,
    seconds: float | None,
    nodes: int | None,
    simulations: int | None,
    evaluator: str | None,
    **options: Any,
) -> None:
    """Find the best move, searching deeper until the first limit."""
    if simulations is not None:
        refuse_options("--simulations", "depth", "jobs", "scheduler")
        limits = {"simulations": simulations, "seconds": seconds, "nodes": nodes}
        run_search(game, game.evaluator(evaluator) if evaluator else None, limits, **options)
        return
    if depth is None and seconds is None and nodes is None:
        depth = game.depth
    if seconds is not None or nodes is not None:
        refuse_options("--seconds or --nodes: the moves must reach one depth", "jobs", "scheduler")
    limits = {"depth": depth, "seconds": seconds, "nodes": nodes}
    run_search(game, game.evaluator(evaluator), limits, **options)
