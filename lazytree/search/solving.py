"""When a result is final, so that no deeper search could change it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from lazytree.game import Node, State
from lazytree.parts import name_of
from lazytree.pipeline.composition import descended, lineage
from lazytree.protocols import sooner_is_better, stated_draw
from lazytree.search.result import Result
from lazytree.states.notation import after
from lazytree.states.outcomes import winner
from lazytree.tree import Tree

GameTree = Tree[Node[Any]]


def noting_estimates(tree: GameTree) -> tuple[GameTree, Callable[[], bool]]:
    """The same tree, and a test of whether its reader has met a leaf where the game goes on."""
    met_one = False

    def watched(tree: GameTree) -> GameTree:
        def children() -> Iterator[GameTree]:
            nonlocal met_one
            child = None
            for child in tree.children():
                yield child if met_one else watched(child)
            if child is None and tree.value.state.outcome() is None:
                met_one = True

        return Tree(tree.value, children)

    return descended(watched(tree), *lineage(tree), "deepen"), lambda: met_one


def whole_plies(cutting: Any) -> int:
    """For how many plies a stage is known to keep every move."""
    return cutting.setting("depth") if name_of(cutting) in ("prune", "horizon") else 0


def is_won_for_good(state: State, result: Result, plies: int) -> bool:
    """A win is not final, since a later one may be larger, unless the game rules that out.

    Past the `plies` in which every move was searched, a shorter one may hide.
    """

    def ends_in_a_win(line: tuple[Any, ...]) -> bool:
        # Not `decided`: a line may stop at an endgame table, whose win can lie past the horizon.
        outcome = after(state, line).outcome()
        return outcome is not None and winner(outcome, stated_draw(state)) is not None

    if not sooner_is_better(state) or not result.decided:
        return False
    lines = (each.line for each in result.ranking or [result])
    return all(len(line) <= plies and ends_in_a_win(line) for line in lines)
