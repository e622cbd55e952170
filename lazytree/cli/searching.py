"""What `search` and `solve` share: their options, and running a search on any workers."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click
from attrs import evolve
from toolz import compose, compose_left, identity, last, pipe

from lazytree import Counts, Result, State, count_built, game_tree, mcts
from lazytree.catalogue import Game
from lazytree.cli.executors import executor_for, executor_options
from lazytree.cli.options import (
    Command,
    json_option,
    position_option,
    read_limit,
    seed_option,
)
from lazytree.cli.output import print_json, result_fields
from lazytree.cli.progress import reporting, waiting
from lazytree.cli.reports.search import print_result
from lazytree.clock import now
from lazytree.endgames import EndgameTable, endgame_leaves
from lazytree.game import Watch
from lazytree.parallel.splitting import Split
from lazytree.presets import preset_for
from lazytree.records.record import Seen
from lazytree.search import BestMoves, budget
from lazytree.search.scoring import Evaluator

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
