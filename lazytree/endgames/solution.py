"""The outcome under best play, by whichever exact method suits the game."""

from collections.abc import Callable

from attrs import evolve
from toolz import compose_left, identity

from lazytree.counts import Counts, count_built
from lazytree.endgames.iteration import value_iteration
from lazytree.endgames.leaves import endgame_leaves
from lazytree.errors import BudgetError, TooLargeError
from lazytree.game import State, Watch
from lazytree.presets import Preset, averaged, tuned
from lazytree.protocols import has_chance, sooner_is_better
from lazytree.search.drivers import Driver
from lazytree.search.limits import budget
from lazytree.search.result import Result
from lazytree.search.scoring import zero


def solution(
    state: State,
    spread: Callable[[Preset], Callable[[State], Result]] = identity,
    *,
    solver: Callable[..., Preset] | None = None,
    nodes: int | None = None,
    watch: Watch = identity,
    driver: Driver | None = None,
) -> Result:
    """The outcome under best play: by a game's own `solver`, or the quicker of `tuned`'s ways.

    Past `nodes` boards in all, it raises `BudgetError`.
    """
    if solver:
        result = spread(solver(nodes=nodes, watch=watch, driver=driver))(state)
        if result.solved is False:  # one that deepens ends its budget with an estimate
            raise BudgetError("the game's solver stopped at an estimate")
        return result
    counts = Counts()

    def limited() -> Watch:
        """An attempt gets the boards that those before it have left."""
        left = nodes and max(nodes - counts.built, 0)
        stages: Watch = compose_left(count_built(counts), budget(nodes=left), watch)
        return stages

    if has_chance(state):
        try:  # dice often lead back to a position, and then no search would end
            table = value_iteration(state, watch=limited())
        except TooLargeError:
            return spread(averaged(watch=limited(), driver=driver))(state)
        return averaged(watch=endgame_leaves(table), driver=driver)(state)
    # Where the first win found is final, deepening finds a quick one without playing games out.
    if sooner_is_better(state):
        result = spread(tuned(zero, watch=limited(), driver=driver))(state)
        if result.solved:
            return evolve(result, depth=None)
    return spread(tuned(watch=limited(), driver=driver))(state)
