"""Solving a game: its outcome under best play, or an equilibrium if it hides information."""

import sys
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from toolz import identity

from lazytree.arena.playing import OutOfTimeError, within
from lazytree.catalogue.games import Game, as_game
from lazytree.endgames.solution import solution
from lazytree.errors import BudgetError, LazytreeError, LimitError, TooDeepError, require_count
from lazytree.game import State, Watch, game_tree
from lazytree.hidden import Pair, cfr, cfr_plus, information_sets, linear_programming
from lazytree.platforms import join_command
from lazytree.protocols import HasRestarted, has
from lazytree.search.drivers import Driver
from lazytree.search.result import Result
from lazytree.tree import depth_first
from lazytree.validation import require_perfect_information

BOARDS = 600_000
"""The default limit. It counts boards, so that every machine solves the same positions."""

SECONDS = 45
"""A second limit, for a game whose boards are slow to build and for work that builds none."""

ITERATIONS = 1000
METHODS = {"cfr+": "CFR+", "cfr": "CFR", "lp": "linear programming"}

Progress = Callable[[Iterable[Any]], Iterable[Any]]
"""A function that passes a stream on, and may show how far it has got."""

Spread = Callable[..., Callable[[State], Result]]
"""A function that wraps a search, so that it runs on several workers."""


def solve(
    game: Game | str,
    position: State | str | None = None,
    *,
    limit: int | None = None,
    driver: Driver | None = None,
    watch: Watch = identity,
    spread: Spread | None = None,
) -> Result:
    """The outcome under best play, by the game's `SOLVER` or else by a method that suits it.

    It raises `LimitError` past `limit` boards. The default is the game's `REACH`, or `BOARDS`.
    Each search runs as `spread(search, nodes=)`, which may share it among workers.

    >>> solve("tictactoe", "X.O/.../...").value
    1
    """
    state = _state(game := as_game(game), position)
    require_perfect_information(state, "solve", "Use equilibrium")
    if limit is not None:
        require_count("limit", limit, least=1)
    reach = game.offer("REACH")
    usual, advice = reach(state) if reach else (BOARDS, "")
    nodes, seconds = limit or usual, SECONDS if usual and not limit else None
    settings = {"solver": game.offer("SOLVER"), "nodes": nodes, "driver": driver, "watch": watch}
    run = partial(spread, nodes=nodes) if spread else identity
    try:
        return within(seconds, lambda: solution(state, run, **settings))
    except BudgetError as error:
        why = f"it is not solved within the limit of {nodes:,} boards" if nodes else str(error)
        remedy = "a larger `limit`"
    except OutOfTimeError:
        why = f"it is not solved within {seconds} seconds"
        remedy = "a `limit` in boards, which lifts the one on time"
    except TooDeepError:
        why = f"a line passes Python's recursion limit of {sys.getrecursionlimit()} calls"
        remedy = "use `lazytree table` if the game is small and has cycles"
    raise LimitError(
        f"this position is out of reach: {why}. {advice} Give a later `position`, or {remedy}. "
        f"For an estimate, run `lazytree search {join_command([game.name])} --seconds 10`"
    )


def equilibrium(
    game: Game | str,
    position: State | str | None = None,
    *,
    method: str = "cfr+",
    iterations: int = ITERATIONS,
    progress: Progress = identity,
) -> Pair:
    """Both sides' strategies for the whole game, by `iterations` of cfr+ or cfr, or by lp.

    No player knows the `position`, so it only gives the game's settings, such as the size of a bet.

    >>> round(equilibrium("akq").first["Q"]["bet"], 2)
    0.33
    """
    if (method := method.lower()) not in METHODS:
        raise LazytreeError(f'unknown method "{method}"; use {", ".join(METHODS)}')
    require_count("iterations", iterations, least=1)
    tree = game_tree(start_before(_state(as_game(game), position)))
    if method == "lp":
        return linear_programming()(tree)
    averages = (cfr if method == "cfr" else cfr_plus)()(tree)
    for _ in progress(range(iterations)):
        pair = next(averages)
    return pair


def start_before(state: State) -> Any:
    """The start of the game that `state` belongs to, with its settings but without its secrets."""
    if has(state, HasRestarted):
        return state.restarted()
    if (start := type(state)()) != state:
        information_sets()(tree := game_tree(start))  # this refuses a game that is too large
        if all(node.state != state for node in depth_first(tree)):
            raise LazytreeError(
                "the position cannot follow the start: a game with settings needs restarted()"
            )
    return start


def _state(game: Game, position: State | str | None) -> State:
    return game.position(position) if isinstance(position, str | None) else position
