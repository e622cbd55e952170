"""Every belief of a small game at once, from its tree and a model of each player."""

from __future__ import annotations

from collections.abc import Mapping
from operator import attrgetter
from typing import Any

from attrs import frozen
from toolz import groupby

from lazytree.errors import LazytreeError
from lazytree.game import MAX, MIN, Turn
from lazytree.hidden.belief import Belief, summed
from lazytree.hidden.extensive import arrivals, whole_game
from lazytree.hidden.strategies import Model, read_model
from lazytree.node import Node
from lazytree.protocols import hides_information
from lazytree.states.secrecy import view_name
from lazytree.steps import stage
from lazytree.tree import Tree


@stage
def beliefs(tree: Tree[Node[Any]], first: Model = None, second: Model = None) -> BeliefTable:
    """For every view, its player's belief, if MAX is taken to play `first` and MIN `second`.

    >>> from games.poker import AKQ
    >>> from lazytree import game_tree, pipe
    >>> believe = pipe(AKQ(), game_tree, beliefs({"A": "bet", "K": "check", "Q": "check"}))
    >>> believe(AKQ.parse("Q K bet")).map(lambda deal: deal.cards[0])
    Belief({'A': 1})
    """
    root = whole_game(tree).root
    ways = [*arrivals(root, MAX, read_model(second)), *arrivals(root, MIN, read_model(first))]
    table = {
        (at.turn, at.name): summed((fork.state, reach) for fork, reach in alike)
        for at, alike in groupby(attrgetter("fork.at"), ways).items()
    }
    return BeliefTable(table, f"beliefs({first!r}, {second!r}) from {tree.value.state!r}")


@frozen(repr=False, eq=False)
class BeliefTable:
    """A function from a state to the belief of its player. It reads only `turn` and `view()`."""

    _table: Mapping[tuple[Turn, str], Belief[Any]]
    _origin: str

    def __call__(self, state: Any) -> Belief[Any]:
        if not hides_information(state):
            return Belief([state])
        view = view_name(state.view())
        if (state.turn, view) not in self._table:
            raise LazytreeError(
                f'no state explains the view "{view}" of {state.turn}: '
                "the game or the model of the rival rules it out"
            )
        return self._table[state.turn, view]

    def __deepcopy__(self, memo: object) -> BeliefTable:
        return self

    def __repr__(self) -> str:
        return self._origin
