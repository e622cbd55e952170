"""Whole pipelines with settings, each a short composition of the public parts."""

from collections.abc import Callable, Sequence
from typing import Any, ParamSpec

from attrs import frozen
from toolz import identity, last, pipe

from lazytree.errors import PipelineError
from lazytree.game import Horizon, M, Rules, State, Watch, game_tree
from lazytree.ordering import ByKey, History, Killers, TableMoves, update_hints
from lazytree.parts import Part, deferred, require_function
from lazytree.protocols import has_chance
from lazytree.search.alphabeta import alphabeta
from lazytree.search.cache import TABLE_SIZE, Table
from lazytree.search.deepening import deepen
from lazytree.search.drivers import Driver
from lazytree.search.expectimax import expectimax
from lazytree.search.limits import budget
from lazytree.search.principal_variation import pvs
from lazytree.search.result import Result
from lazytree.search.scoring import Evaluator, zero
from lazytree.search.table import transposition_table
from lazytree.stages import prune
from lazytree.tree import Tree
from lazytree.watching import Stateful

Settings = ParamSpec("Settings")


def preset(function: Callable[Settings, Sequence[object]]) -> Callable[Settings, "Preset"]:
    """Let a function that lists a pipeline's steps give a search of a state.

    The steps are made anew for each state, so no search leaves a trace in the next.

    >>> from games.nim import Board
    >>> @preset
    ... def glance(depth):
    ...     return game_tree, prune(depth), alphabeta(lambda state: 0)
    >>> glance(1)(Board((5,))).move
    Take(heap=1, stones=5)
    """
    return deferred(function, Preset, subjects=0)


@frozen(repr=False)
class Preset(Part):
    """A function that lists steps, and its settings, waiting for a state."""

    def __attrs_post_init__(self) -> None:
        if self.args and all(hasattr(self.args[0], member) for member in ("moves", "play")):
            name = self.name
            raise PipelineError(f"{name} takes its settings first: write {name}(...)(state)")

    def steps(self) -> list[Any]:
        advice = "join stages with toolz.compose_left, and use a table as endgame_leaves(table)"
        for step in (steps := list(self.apply())):
            require_function(step, f"a step for {self.name}", advice)
        return steps

    def __call__(self, state: Rules[object, M]) -> Result[M]:
        if isinstance(state, Tree):
            raise PipelineError(f"{self} makes its own tree: give it the state, without game_tree")
        result: Result[M] = pipe(state, *self.steps())
        return result


class SearchMemory(Stateful):
    """The `table` and the hints that `tuned` has `kept` for its next move.

    The table and `table_moves` hold `size` positions each. A copy of it is empty, so each game
    of a match starts afresh.

    >>> from games.othello import Board, weighted_discs
    >>> tuned(weighted_discs, nodes=500, kept=SearchMemory())(Board()).depth
    5
    """

    def __init__(self, size: int = TABLE_SIZE) -> None:
        self._size, self.table = size, Table(size)
        self.history, self.killers, self.table_moves = History(), Killers(), TableMoves(size)

    def __reduce__(self) -> tuple[object, ...]:
        return SearchMemory, (self._size,)

    def __repr__(self) -> str:
        return "SearchMemory()" if self._size == TABLE_SIZE else f"SearchMemory({self._size})"


@preset
def tuned(
    evaluate: Evaluator | None = None,
    *,
    depth: int | None = None,
    nodes: int | None = None,
    seconds: float | None = None,
    driver: Driver | None = None,
    horizon: Horizon = prune,
    watch: Watch = identity,
    kept: SearchMemory | None = None,
    unfinished: bool = False,
) -> Sequence[object]:
    """Alpha-beta with ordering, a table and deepening, until a limit or the end of the game.

    The value is plain alpha-beta's under `horizon(depth)`, at the depth reached. `watch` is a stage
    for after `game_tree`, and `unfinished` is `deepen`'s.

    >>> from games.othello import Board, weighted_discs
    >>> tuned(weighted_discs, depth=8)(Board()).value
    -2
    """
    if not isinstance(kept, SearchMemory | None):
        raise PipelineError(f"kept needs a SearchMemory(), not {kept!r}")
    memory = kept or SearchMemory()
    history, killers, table_moves = hints = memory.history, memory.killers, memory.table_moves
    tree = game_tree(order=[history, killers, ByKey(), table_moves])
    table = transposition_table(kept=kept.table) if kept else transposition_table()
    layers = pvs(), update_hints(*hints), table

    if (evaluate, depth, nodes, seconds) == (None, None, None, None):
        # Without an evaluator, a shallow search learns nothing: go straight to the end.
        return tree, watch, alphabeta(None, layers, driver)

    search = alphabeta(evaluate or zero, layers, driver)
    return tree, watch, *_until_a_limit(search, depth, nodes, seconds, horizon, unfinished)


@preset
def averaged(
    evaluate: Evaluator | None = None,
    *,
    depth: int | None = None,
    nodes: int | None = None,
    seconds: float | None = None,
    driver: Driver | None = None,
    horizon: Horizon = prune,
    watch: Watch = identity,
) -> Sequence[object]:
    """The preset for games with dice: `expectimax` with a table, until the first limit.

    >>> from games.pig import Board, lead
    >>> averaged(lead, depth=6)(Board(at_stake=30)).move
    'hold'
    """
    if (evaluate, depth, nodes, seconds) == (None, None, None, None):
        return game_tree, watch, expectimax(None, transposition_table(), driver)
    search = expectimax(evaluate or zero, transposition_table(), driver)
    return game_tree, watch, *_until_a_limit(search, depth, nodes, seconds, horizon)


def preset_for(state: State) -> Callable[..., Preset]:
    return averaged if has_chance(state) else tuned


def _until_a_limit(
    search: Any,
    depth: int | None,
    nodes: int | None,
    seconds: float | None,
    horizon: Horizon,
    unfinished: bool = False,
) -> Sequence[object]:
    # Every second depth is enough to learn the order, but under a budget any may be the last.
    step = 2 if nodes is None and seconds is None else 1
    results = deepen(search, depth, step=step, horizon=horizon, unfinished=unfinished)
    # Given a generator, `last` would add a TypeError of its own to every traceback.
    return budget(nodes=nodes, seconds=seconds), results, list, last
