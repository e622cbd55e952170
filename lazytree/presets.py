"""Whole pipelines, each a short composition of the public parts."""

from collections.abc import Callable, Sequence
from typing import Any

from attrs import evolve
from toolz import compose_left, identity, last

from lazytree.currying import Preset, preset
from lazytree.endgames.iteration import value_iteration
from lazytree.endgames.leaves import endgame_leaves
from lazytree.errors import TooLargeError
from lazytree.game import State, Watch, game_tree, has_chance
from lazytree.limits import budget
from lazytree.ordering.hints import History, Killers, TableMoves, update_hints
from lazytree.ordering.static import ByKey
from lazytree.search.alphabeta import alphabeta
from lazytree.search.deepening import deepen
from lazytree.search.drivers import Driver
from lazytree.search.expectimax import expectimax
from lazytree.search.pvs import pvs
from lazytree.search.result import Result
from lazytree.search.scoring import Evaluator, zero
from lazytree.search.table import transposition_table
from lazytree.stages import prune


@preset
def tuned(
    evaluate: Evaluator | None = None,
    *,
    depth: int | None = None,
    nodes: int | None = None,
    seconds: float | None = None,
    driver: Driver | None = None,
    horizon: Callable[[int], Watch] = prune,
    watch: Watch = identity,
) -> Sequence[Any]:
    """Search a state with every part that pays, until the first limit or the end of the game.

    The value is plain alpha-beta's under `horizon(depth)`, at the depth reached. `watch` is a stage
    for after `game_tree`.

    >>> from games.othello import Board, weighted_discs
    >>> tuned(weighted_discs, depth=8)(Board()).value
    -2
    """
    history, killers, table_moves = hints = History(), Killers(), TableMoves()
    tree = game_tree(order=[history, killers, ByKey(), table_moves])
    layers = pvs(), update_hints(*hints), transposition_table()

    if (evaluate, depth, nodes, seconds) == (None, None, None, None):
        # Without an evaluator, a shallow search learns nothing: go straight to the end.
        return tree, watch, alphabeta(None, layers, driver)

    search = alphabeta(evaluate or zero, layers, driver)
    results = deepen(search, depth, step=_step(nodes, seconds), horizon=horizon)
    # Given a generator, `last` would add a TypeError of its own to every traceback.
    return tree, watch, budget(nodes=nodes, seconds=seconds), results, list, last


@preset
def averaged(
    evaluate: Evaluator | None = None,
    *,
    depth: int | None = None,
    nodes: int | None = None,
    seconds: float | None = None,
    driver: Driver | None = None,
    horizon: Callable[[int], Watch] = prune,
    watch: Watch = identity,
) -> Sequence[Any]:
    """What `tuned` is to a game without dice: `expectimax` with a table, until the first limit.

    >>> from games.pig import Board, lead
    >>> averaged(lead, depth=6)(Board(at_stake=30)).move
    'hold'
    """
    if (evaluate, depth, nodes, seconds) == (None, None, None, None):
        return game_tree, watch, expectimax(None, transposition_table(), driver)
    search = expectimax(evaluate or zero, transposition_table(), driver)
    results = deepen(search, depth, step=_step(nodes, seconds), horizon=horizon)
    return game_tree, watch, budget(nodes=nodes, seconds=seconds), results, list, last


def _step(nodes: int | None, seconds: float | None) -> int:
    """Every second depth is enough to learn the order, but under a budget any may be the last."""
    return 2 if nodes is None and seconds is None else 1


def preset_for(state: State) -> Callable[..., Preset]:
    return averaged if has_chance(state) else tuned


def solution(
    state: State,
    spread: Callable[[Preset], Callable[[State], Result]] = identity,
    *,
    solver: Callable[..., Preset] | None = None,
    nodes: int | None = None,
    watch: Watch = identity,
    driver: Driver | None = None,
) -> Result:
    """The outcome under best play: by a game's own `solver`, or the quicker of `tuned`'s ways."""
    if solver:
        return spread(solver(nodes=nodes, watch=watch, driver=driver))(state)
    settings: dict[str, Any] = {"watch": compose_left(budget(nodes=nodes), watch), "driver": driver}
    if has_chance(state):
        try:  # dice often lead back to a position, and then no search would end
            table = value_iteration(state, watch=settings["watch"])
        except TooLargeError:
            return spread(averaged(**settings))(state)
        return averaged(watch=endgame_leaves(table), driver=driver)(state)
    # Where the first win found is final, deepening finds a quick one without playing games out.
    if getattr(state, "sooner_is_better", False):
        result = spread(tuned(zero, **settings))(state)
        if result.solved:
            return evolve(result, depth=None)
    return spread(tuned(**settings))(state)
