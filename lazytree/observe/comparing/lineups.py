"""The pipelines that `lazytree compare` runs: eager against lazy, and the ladder up to `tuned`."""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any

from attrs import frozen
from toolz import last

from lazytree.game import game_tree
from lazytree.keeping import force, force_children
from lazytree.ordering.hints import History, Killers, TableMoves, update_hints
from lazytree.ordering.static import ByKey
from lazytree.orders import Hint
from lazytree.presets import tuned
from lazytree.protocols import Bounds
from lazytree.search.alphabeta import alphabeta
from lazytree.search.deepening import deepen
from lazytree.search.expectimax import expectimax
from lazytree.search.minimax import minimax
from lazytree.search.scoring import Evaluator
from lazytree.search.star import star1, star2
from lazytree.search.table import transposition_table
from lazytree.stages import prune

Steps = Sequence[Callable[[Any], Any]]

MINIMAX_PATIENCE, DICE_PATIENCE = 5_000_000, 50_000_000
"""Past a tree of so many boards, a search that builds most of it takes too long to wait for."""


@frozen
class Pipeline:
    """A name, and steps to be made afresh from an evaluator, a depth and a limit on eager trees."""

    name: str
    steps: Callable[[Evaluator, int, int], Steps]
    eager: bool = False
    builds_everything: bool = False
    is_minimax: bool = False
    has_table: bool = False
    patience: int | None = None
    is_usual: bool = True  # it runs without being named
    has_its_own_depth: bool = False  # it ignores the one that it is given


def _eager(search: Any, evaluate: Evaluator, depth: int, limit: int) -> Steps:
    return game_tree, prune(depth), force(limit=limit), search(evaluate)


def _lazy(search: Any, evaluate: Evaluator, depth: int, limit: int) -> Steps:
    return game_tree, prune(depth), search(evaluate)


def _half_lazy(search: Any, evaluate: Evaluator, depth: int, limit: int) -> Steps:
    return game_tree, prune(depth), force_children, search(evaluate)


def _tuned(evaluate: Evaluator, depth: int, limit: int) -> Steps:
    return [tuned(evaluate, depth=depth)]


def _partly_tuned(parts: Collection[str], evaluate: Evaluator, depth: int, limit: int) -> Steps:
    orders = {
        "history": History(),
        "killers": Killers(),
        "priority": ByKey(),
        "table-moves": TableMoves(),
    }
    order = [each for name, each in orders.items() if name in parts]
    hints = [each for each in order if isinstance(each, Hint)]
    table = [transposition_table()] if "table" in parts else []
    search = alphabeta(evaluate, [update_hints(*hints), *table])
    if "deepening" in parts:
        return game_tree(order=order), deepen(search, depth, step=2), list, last
    return game_tree(order=order), prune(depth), search


PLAIN = Pipeline("lazy-alphabeta", partial(_lazy, alphabeta))
TUNED = Pipeline("tuned", _tuned, has_table=True)

_whole = partial(Pipeline, builds_everything=True)

PIPELINES = (
    _whole("eager-minimax", partial(_eager, minimax), eager=True, is_minimax=True),
    _whole("eager-alphabeta", partial(_eager, alphabeta), eager=True),
    Pipeline("half-lazy-alphabeta", partial(_half_lazy, alphabeta), is_usual=False),
    _whole("lazy-minimax", partial(_lazy, minimax), is_minimax=True, patience=MINIMAX_PATIENCE),
    PLAIN,
    TUNED,
)

DELAYS = "eager", "half-lazy", "lazy"
"""Each of these has one more of the delays of an `itree`."""


def with_chance(bounds: Bounds | None) -> tuple[Pipeline, ...]:
    """The pipelines for a game with dice. Star1 and Star2 need the bounds of its values."""

    def starred(star: Any, evaluate: Evaluator, depth: int, limit: int) -> Steps:
        return game_tree, prune(depth), expectimax(evaluate, [star(*bounds or ())])

    slow = partial(Pipeline, patience=DICE_PATIENCE)
    return (
        _whole("eager-expectimax", partial(_eager, expectimax), eager=True),
        slow("half-lazy-expectimax", partial(_half_lazy, expectimax), is_usual=False),
        slow("lazy-expectimax", partial(_lazy, expectimax)),
        *(slow(star.__name__, partial(starred, star)) for star in (star1, star2) if bounds),
    )


NAMES = [each.name for each in (*PIPELINES, *with_chance((0, 0)))]

_RUNGS = ("history", "killers", "priority", "table", "deepening", "table-moves")

LADDER = (
    PLAIN,
    *(
        Pipeline(name, partial(_partly_tuned, _RUNGS[:n]), has_table="table" in _RUNGS[:n])
        for n, name in enumerate(_RUNGS, start=1)
    ),
    TUNED,  # its last part is `pvs`
)
