"""The stage that lets a search use an endgame table, or a solver."""

from __future__ import annotations

from typing import Any, NoReturn, Protocol

from attrs import evolve, frozen

from lazytree.endgames.table import EndgameTable
from lazytree.errors import IllegalMoveError, PipelineError
from lazytree.facts import Fact
from lazytree.game import State, Turn
from lazytree.node import Node
from lazytree.protocols import has_chance, stated_draw
from lazytree.steps import require_nodes, stage
from lazytree.tree import Tree, leaf


class Ending(Protocol):
    """A `Verdict`, or one that is worked out only when it is read."""

    @property
    def outcome(self) -> float: ...
    @property
    def distance(self) -> int | None: ...


class Oracle(Protocol):
    """An `EndgameTable`, or a solver that answers like one."""

    def get(self, state: Any, /) -> Ending | None: ...


@stage(Fact.KEEPS_MOVES)
def endgame_leaves(tree: Tree[Node[Any]], table: Oracle) -> Tree[Node[Any]]:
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
        table.get(tree.value.state)  # so that its test of the rules spreads from the root

    def expanded(tree: Tree[Node[Any]]) -> Tree[Node[Any]]:
        return Tree(tree.value, lambda: (looked_up(child) for child in tree.children()))

    def looked_up(tree: Tree[Node[Any]]) -> Tree[Node[Any]]:
        node = tree.value
        if isinstance(node.state, Known) or (verdict := table.get(node.state)) is None:
            return expanded(tree)
        if node.state.outcome() is not None:  # a game that is over needs no second opinion
            return tree
        end = node.ply + (verdict.distance or 0)
        return leaf(evolve(node, state=Known(node.state, verdict), ply=end))

    return expanded(tree)


@frozen
class Known:
    """A position whose end is known, and which therefore counts as over."""

    position: State
    verdict: Ending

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
