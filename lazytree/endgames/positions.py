"""Every position of a small game, as a graph."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

from attrs import define
from more_itertools import ilen

from lazytree.errors import LazytreeError, PipelineError, TooLargeError, require_count
from lazytree.facts import Fact, has_met
from lazytree.game import State, Turn, Watch, game_tree
from lazytree.node import Node
from lazytree.protocols import canonical, unclocked
from lazytree.search.result import nobody_chooses
from lazytree.states.naming import place, require_one_position
from lazytree.tree import Tree
from lazytree.validation import require_open

POSITION_LIMIT = 250_000
MOVES_A_POSITION = 20
SCREENED = 1000
"""Among so many positions, states that are equal are also looked at more closely."""


@define(eq=False)
class Position:
    node: Node[Any]
    children: Sequence["Position"] = ()


def every_position(
    starts: Sequence[State], limit: int, watch: Watch, turns: Iterable[Turn] = tuple(Turn)
) -> dict[State, Position]:
    """All that can follow the `starts`, by their canonical forms. Only these `turns` may move."""
    _require_starts(starts, limit)
    positions: dict[State, Position] = {}
    waiting: list[tuple[Position, Tree[Node[Any]]]] = []
    moves_left = limit * MOVES_A_POSITION

    def meet(tree: Tree[Node[Any]]) -> Position:
        nonlocal moves_left
        form = canonical(tree.value.state)
        if (position := positions.get(form)) is None:
            position = positions[form] = Position(tree.value)
            waiting.append((position, tree))
            moves_left -= ilen(islice(form.moves(), moves_left + 1))
            if len(positions) > limit or moves_left < 0:
                raise _too_large(limit, by_moves=moves_left < 0)
        elif len(positions) < SCREENED:
            require_one_position(form, canonical(position.node.state))
        return position

    for start in starts:
        if has_met(root := watch(game_tree(unclocked(start))), Fact.GUESSES):
            raise PipelineError("a table holds only what is proved, so no stage of it may guess")
        meet(root)
    while waiting:
        position, tree = waiting.pop()
        position.children = [meet(child) for child in tree.children()]
        if position.children and tree.value.state.turn not in turns:
            raise nobody_chooses(tree.value, "value_iteration")
        if not position.children and tree.value.state.outcome() is None:
            raise LazytreeError(f"a table needs the whole game, which stops at {place(tree.value)}")
    return positions


def _require_starts(starts: Sequence[State], limit: int) -> None:
    require_count("limit", limit, least=1)
    if not starts or any(isinstance(start, Tree) for start in starts):
        raise LazytreeError("a table is made from positions, not a tree: write retrograde(Board())")
    if len({type(start) for start in starts}) > 1:
        raise LazytreeError("a table is for one game, but its starts are of several classes")
    require_open(starts[0], "a table")


def _too_large(limit: int, by_moves: bool) -> TooLargeError:
    passed = f"{limit * MOVES_A_POSITION:,} moves, for a limit of " if by_moves else "the limit of "
    return TooLargeError(
        f"the game is too large for a table: it passes {passed}{limit:,} positions. "
        "Start from a later position, raise the limit, or solve it by search"
    )
