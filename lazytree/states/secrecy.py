"""Observations: what a player is shown of a game that hides information."""

from collections.abc import Hashable
from typing import Any, NoReturn

from attrs import frozen

from lazytree.errors import HiddenError
from lazytree.game import Turn
from lazytree.states.naming import position_name


@frozen
class Observation:
    """All that a player is given of such a state: its turn, its moves and its view."""

    turn: Turn
    _moves: tuple[object, ...]
    _view: Hashable

    def moves(self) -> tuple[object, ...]:
        return self._moves

    def view(self) -> Hashable:
        return self._view

    def outcome(self) -> None:
        return None

    def play(self, move: object) -> NoReturn:
        raise HiddenError(
            f'a player cannot try "{move}": what follows depends on what this game hides. '
            "Choose by view(), or search sampled states with lazytree.hidden.sampling"
        )

    def __str__(self) -> str:
        return view_name(self._view)


def observation_of(state: Any) -> Observation:
    """The observation of the player to move."""
    return Observation(state.turn, tuple(state.moves()), state.view())


def view_name(view: Hashable) -> str:
    """A view's own `__str__`, or else its fields, in an order that never varies.

    >>> view_name("K after bet"), view_name(("K", frozenset({2, 1})))
    ('K after bet', "('K',{1,2})")
    """
    return position_name(view) if type(view).__str__ is object.__str__ else str(view)
