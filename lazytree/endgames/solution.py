"""Using exact results, either at the leaves of a search or to solve one position."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NoReturn, Protocol

from attrs import evolve, frozen
from toolz import compose_left, identity

from lazytree.counts import Counts, count_built
from lazytree.endgames.retrograde import value_iteration
from lazytree.endgames.table import EndgameTable
from lazytree.errors import BudgetError, IllegalMoveError, PipelineError, TooLargeError
from lazytree.game import M, N, S, State, Turn, Watch
from lazytree.node import Node
from lazytree.parts import Fact
from lazytree.presets import Preset, averaged, tuned
from lazytree.protocols import has_chance, sooner_is_better, stated_draw
from lazytree.search.drivers import Driver
from lazytree.search.limits import budget
from lazytree.search.result import Result
from lazytree.search.scoring import zero
from lazytree.steps import require_nodes, stage
from lazytree.tree import Tree, leaf


@stage(Fact.KEEPS_MOVES)
def endgame_leaves(tree: Tree[Node[S, M]], table: _TableLike) -> Tree[Node[S, M]]:
    """Make a leaf of each position below the root that the table knows.

    The leaf is a finished game, at the ply where best play would end it, so it ranks as the whole
    subtree would. The root keeps its children, so that there is a move.

    >>> from games.nim import Board
    >>> from lazytree import alphabeta, game_tree, pipe
    >>> from lazytree.endgames import retrograde
    >>> pipe(Board(), game_tree, endgame_leaves(retrograde(Board())), alphabeta())
    Result(value=1, line=(Take(heap=1, stones=2),), decided=True)
    """
    require_nodes(tree, "endgame_leaves")
    if not hasattr(table, "get"):
        raise PipelineError("endgame_leaves needs a table: EndgameTable.load(path) reads a file")
    if isinstance(table, EndgameTable):
        table.require_game(tree.value.state)
        table.get(tree.value.state)  # this starts the table's audit at the root

    def expanded(tree: Tree[N]) -> Tree[N]:
        return Tree(tree.value, lambda: (looked_up(child) for child in tree.children()))

    def looked_up(tree: Tree[N]) -> Tree[N]:
        node = tree.value
        if isinstance(node.state, _KnownEnd) or (verdict := table.get(node.state)) is None:
            return expanded(tree)
        if node.state.outcome() is not None:  # the game is really over
            return tree
        end = node.ply + (verdict.distance or 0)
        return leaf(evolve(node, state=_KnownEnd(node.state, verdict), ply=end))

    return expanded(tree)


class _TableLike(Protocol):
    """An `EndgameTable`, or a solver that answers like one."""

    def get(self, state: Any, /) -> _VerdictLike | None: ...


class _VerdictLike(Protocol):
    """A `Verdict`, or one that is worked out only when it is read."""

    @property
    def outcome(self) -> float: ...
    @property
    def distance(self) -> int | None: ...


@frozen
class _KnownEnd:
    """A position whose end is known, and which therefore counts as over."""

    position: State
    verdict: _VerdictLike

    @property
    def turn(self) -> Turn:
        return self.position.turn

    @property
    def draw_value(self) -> float | None:
        return stated_draw(self.position)

    @property
    def is_a_mean(self) -> bool:
        return has_chance(self.position)

    def moves(self) -> tuple[()]:
        return ()

    def play(self, move: object) -> NoReturn:
        raise IllegalMoveError(move, ())

    def outcome(self) -> float:
        return self.verdict.outcome


def solution(
    state: State,
    spread: Callable[[Preset], Callable[[State], Result]] = identity,
    *,
    solver: Callable[..., Preset] | None = None,
    nodes: int | None = None,
    watch: Watch = identity,
    driver: Driver | None = None,
) -> Result:
    """The outcome under best play, by the game's own `solver` or the exact method that suits it.

    `spread` may share a search out among workers. After `nodes` boards in all, it raises
    `BudgetError`.
    """
    if solver:
        result = spread(solver(nodes=nodes, watch=watch, driver=driver))(state)
        if result.solved is False:  # one that deepens ends its budget with an estimate
            raise BudgetError("the game's solver stopped at an estimate")
        return result
    counts = Counts()

    def limited() -> Watch:
        """The stages for one attempt, which gets the boards that earlier attempts have left."""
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
