"""The outcome under best play, by whichever exact method suits the game."""

from collections.abc import Callable
from typing import Any

from attrs import evolve
from toolz import compose_left, identity

from lazytree.endgames.iteration import value_iteration
from lazytree.endgames.leaves import endgame_leaves
from lazytree.errors import TooLargeError
from lazytree.game import State, Watch, has_chance
from lazytree.pipeline.currying import Preset
from lazytree.presets import averaged, tuned
from lazytree.search.drivers import Driver
from lazytree.search.limits import budget
from lazytree.search.result import Result
from lazytree.search.scoring import zero
from lazytree.states.traits import sooner_is_better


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
    if sooner_is_better(state):
        result = spread(tuned(zero, **settings))(state)
        if result.solved:
            return evolve(result, depth=None)
    return spread(tuned(**settings))(state)
