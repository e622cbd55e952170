"""`lazytree search`, and `lazytree solve`, which is a search without limits."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any

import click
from attrs import evolve
from toolz import compose, compose_left, identity, last, pipe

from lazytree import (
    BestMoves,
    Counts,
    EndgameTable,
    Result,
    State,
    budget,
    count_built,
    endgame_leaves,
    game_tree,
    mcts,
)
from lazytree.arena import split
from lazytree.arena.records import Seen
from lazytree.cli.equilibria import ITERATIONS, METHODS, print_equilibrium
from lazytree.cli.executors import executor_for, executor_options
from lazytree.cli.loading import Game, evaluator_name
from lazytree.cli.options import (
    USUAL_DEPTH,
    Command,
    depth_option,
    evaluator_option,
    game_argument,
    json_option,
    open_game_argument,
    position_option,
    read_limit,
    read_seconds,
    refuse_options,
)
from lazytree.cli.output import print_json, result_fields
from lazytree.cli.progress import progress, waiting
from lazytree.cli.search_report import print_result
from lazytree.game import Watch
from lazytree.presets import preset_for, solution
from lazytree.search.scoring import Evaluator

shared_options: Callable[[Command], Command] = compose(
    position_option,
    click.option("--moves", is_flag=True, help="Score every move exactly, each with its line."),
    click.option("--best", type=read_limit, metavar="K", help="Like --moves, for the best K only."),
    click.option(
        "--seed", type=int, metavar="S", help="For a choice among equal moves, or for simulations."
    ),
    click.option("--table", type=Path, metavar="FILE", help="Use a file from `lazytree table`."),
    executor_options,
    json_option,
)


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
@shared_options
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
        _run(game, game.evaluator(evaluator) if evaluator else None, limits, **options)
        return
    if depth is None and seconds is None and nodes is None:
        depth = game.depth
    if seconds is not None or nodes is not None:
        refuse_options("--seconds or --nodes: the moves must reach one depth", "jobs", "scheduler")
    limits = {"depth": depth, "seconds": seconds, "nodes": nodes}
    _run(game, game.evaluator(evaluator), limits, **options)


@click.command()
@game_argument
@shared_options
@click.option(
    "--method",
    type=click.Choice(list(METHODS), case_sensitive=False),
    default="cfr+",
    help="With hidden information: how to find the equilibrium.",
)
@click.option(
    "--iterations", type=read_limit, metavar="N", default=f"{ITERATIONS:,}", help="Of cfr or cfr+."
)
def solve(game: Game, method: str, iterations: int, **options: Any) -> None:
    """Find the exact outcome under best play, or with hidden information an equilibrium.

    It goes to the end of the game, so it suits small games and endgames.
    """
    if not game.is_hidden:
        refuse_options("a game that hides nothing", "method", "iterations")
        _run(game, None, {}, **options)
        return
    refuse_options("a game that hides information", *options.keys() - {"position", "as_json"})
    if method == "lp":
        refuse_options("--method lp", "iterations")
    state = game.position(options["position"])
    print_equilibrium(game, state, method, iterations, options["as_json"])


def _run(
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
) -> None:
    state, counts, ranks = game.position(position), Counts(), moves or best is not None
    endgames = endgame_leaves(EndgameTable.load(table)) if table else identity
    driver = BestMoves(best if ranks else 1, seed) if ranks or seed is not None else None
    with executor_for(jobs, scheduler) as executor, progress() as reporting:
        if executor is None:
            reporter = reporting("searching" if limits else "solving")
            spread, watch = identity, compose_left(count_built(counts), reporter, endgames)
        else:
            spread, watch = partial(split, executor=executor, counts=counts), endgames
        start = perf_counter()
        with waiting("searching on the workers", hidden=executor is None):
            if "simulations" in limits:
                result = _simulated(state, evaluate, watch, seed, best, **limits)
            elif evaluate is None:
                result = solution(
                    state, spread, solver=game.extra("SOLVER"), driver=driver, watch=watch
                )
            else:
                search = preset_for(state)(
                    evaluate, **limits, driver=driver, horizon=game.horizon, watch=watch
                )
                result = spread(search)(state)
        seconds = perf_counter() - start

    if not as_json:
        print_result(state, result, counts.built, evaluate and evaluator_name(evaluate), ranks)
        return
    fields = result_fields(result) | {"built": counts.built, "seconds": round(seconds, 6)}
    if limits:
        fields |= {"depth": Seen.of(result).depth, "solved": result.solved}
    if ranks:
        fields |= {"moves": [result_fields(each) for each in result.ranking]}
    print_json(fields)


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
