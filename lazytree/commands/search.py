"""Search: Find the best move, within a limit."""

from functools import partial
from pathlib import Path
from typing import Protocol, TypedDict, Unpack

import click
from attrs import evolve
from toolz import compose, compose_left, identity, last, pipe

from lazytree import Counts, count_built, game_tree, mcts
from lazytree.catalogue import Game
from lazytree.catalogue.solving import Spread
from lazytree.cli.options import (
    USUAL_DEPTH,
    Option,
    count_option,
    depth_option,
    evaluator_option,
    executor_for,
    executor_options,
    file_option,
    json_option,
    open_game_argument,
    position_option,
    refuse_options,
    seconds_option,
    seed_option,
)
from lazytree.cli.output import print_json, print_table, reporting, result_fields, waiting
from lazytree.endgames import EndgameTable, endgame_leaves
from lazytree.game import CHANCE, MAX, State, Watch
from lazytree.parallel.splitting import Split
from lazytree.presets import preset_for
from lazytree.records.record import Seen
from lazytree.search import BestMoves, budget
from lazytree.search.drivers import Driver
from lazytree.search.limits import now
from lazytree.search.result import Result
from lazytree.search.scoring import Evaluator
from lazytree.states.notation import player_name
from lazytree.states.outcomes import known_draw_value, winner
from lazytree.wording import format_value, plural

search_options: Option = compose(
    position_option,
    click.option("--moves", is_flag=True, help="Score every move exactly, each with its line."),
    count_option("--best", help="Like --moves, for the best N only."),
    seed_option(help="The seed for a choice among equal moves, and for all else that is random."),
    file_option("--table", help="Use a file from `lazytree table`."),
    executor_options,
    json_option,
)


class SearchOptions(TypedDict):
    """The values of `search_options`."""

    position: str | None
    moves: bool
    best: int | None
    seed: int | None
    table: Path | None
    jobs: int | None
    scheduler: str | None
    as_json: bool


@click.command()
@open_game_argument
@depth_option(help=f"Stop at this many plies. With no limit given, it is {USUAL_DEPTH}.")
@seconds_option("--seconds", help="Stop after this long.")
@count_option("--nodes", help="Stop after this many boards.")
@count_option("--simulations", help="Search by Monte Carlo, and stop after N simulations.")
@evaluator_option
@search_options
def search(
    game: Game,
    depth: int | None,
    seconds: float | None,
    nodes: int | None,
    simulations: int | None,
    evaluator: str | None,
    **options: Unpack[SearchOptions],
) -> None:
    """Find the best move, searching deeper until the first limit."""
    if simulations is not None:
        refuse_options("--simulations", "depth", "jobs", "scheduler")
    elif seconds is not None or nodes is not None:
        refuse_options("--seconds or --nodes: the moves must reach one depth", "jobs", "scheduler")
    elif depth is None:
        depth = game.depth
    # Without an evaluator, Monte Carlo search scores a leaf by random playouts.
    evaluate = game.evaluator(evaluator) if evaluator or not simulations else None

    def find(state: State, *, driver: Driver | None, watch: Watch, spread: Spread | None) -> Result:
        if simulations:
            simulate = mcts(evaluate, simulations=simulations, seed=options["seed"] or 0)
            limit = budget(seconds=seconds, nodes=nodes)
            result: Result = last(pipe(state, game_tree, watch, limit, simulate))
            return evolve(result, ranking=result.ranking[: options["best"]])
        limits = {"depth": depth, "seconds": seconds, "nodes": nodes}
        deepening = preset_for(state)(
            evaluate, **limits, driver=driver, horizon=game.horizon, watch=watch
        )
        return (spread(deepening) if spread else deepening)(state)

    run_search(game, find, evaluate, options, is_exact=False)


class SearchFunction(Protocol):
    """A search that takes a driver, a stage to watch its tree, and a way to use workers."""

    def __call__(
        self, state: State, /, *, driver: Driver | None, watch: Watch, spread: Spread | None
    ) -> Result: ...


def run_search(
    game: Game,
    find: SearchFunction,
    evaluate: Evaluator | None,
    options: SearchOptions,
    is_exact: bool,
) -> None:
    """Call `find` on the position, with any workers and endgame table, and print its result."""
    state, counts = game.position(options["position"]), Counts()
    table, best, seed = options["table"], options["best"], options["seed"]
    endgames = endgame_leaves(EndgameTable.load(table)) if table else identity
    ranks = options["moves"] or best is not None
    driver = BestMoves(best if ranks else 1, seed) if ranks or seed is not None else None
    with (
        executor_for(options["jobs"], options["scheduler"]) as executor,
        reporting("solving" if is_exact else "searching"),
        waiting("searching on the workers", hidden=executor is None),
    ):
        spread = partial(Split, executor=executor, counts=counts) if executor else None
        watch = endgames if executor else compose_left(count_built(counts), endgames)
        start = now()
        result = find(state, driver=driver, watch=watch, spread=spread)
        seconds = now() - start

    if not options["as_json"]:
        _print_result(state, result, counts.built, evaluate and game.name_of(evaluate), ranks)
        return
    fields = result_fields(result) | {"built": counts.built, "seconds": round(seconds, 6)}
    if not is_exact:
        fields |= {"depth": Seen.of(result).depth, "solved": result.solved}
    if ranks:
        fields |= {"moves": [result_fields(each) for each in result.ranking]}
    print_json(fields)


def _print_result(
    state: State, result: Result, built: int, evaluator: str | None, with_ranking: bool
) -> None:
    """Print the position, and the result below it."""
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
    """Say how a line that reaches the end of the game ends."""
    if (draw := known_draw_value(state)) is None:
        return "the line ends the game"
    if (side := winner(result.value, draw)) is None:
        return "the line ends in a draw"
    return f"{player_name(state, side)} wins"


def _depth_note(result: Result) -> str:
    if result.depth == 0 and result.line:
        return " (no search finished, so this is only the first legal move)"
    return " (solved)" if result.solved else ""
