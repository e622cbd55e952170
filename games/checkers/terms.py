"""The terms of Samuel's scoring polynomial: material, 26 parameters and 12 combinations of them."""

from __future__ import annotations

from collections.abc import Callable

from attrs import frozen
from more_itertools import duplicates_everseen

from games.checkers.board import Board
from games.checkers.parameters import (
    PARAMETERS,
    Parameter,
    View,
    cntr,
    deny,
    mob,
    mobil,
    view,
    worth,
)
from lazytree import MAX, MIN, LazytreeError
from lazytree.evaluators import Terms

Term = Callable[[tuple[View, View]], float]
"""A function of two views: one with Black as the passive side, and one with White."""

STARTING_MATERIAL = 48

FIXED = {"material": 8}
"""Material's weight is never learned. It is so large that the other terms seldom outweigh a man."""


def samuel_terms(board: Board) -> Terms:
    """All 39 terms of the polynomial, by name.

    >>> terms = samuel_terms(Board.parse("11-15"))
    >>> len(terms), terms["CENT"], terms["DENY>=2 and MOB>=6"]
    (39, 0, 0)
    """
    return _all_terms(board)


def material(board: Board) -> float:
    """Black's lead, at 2 for a man and 3 for a king. It nearly doubles as pieces are traded.

    >>> material(Board.parse("B:W21-30:B1-11")), material(Board.parse("B:W21:B1,2"))
    (2.25, 3.75)
    """
    black, white = worth(board.black, board.kings), worth(board.white, board.kings)
    return (black - white) * (2 - (black + white) / STARTING_MATERIAL)


def lead(board: Board) -> int:
    """Black's material minus White's, with no bonus for trading pieces."""
    return worth(board.black, board.kings) - worth(board.white, board.kings)


def terms_for(*parameters: Parameter) -> Callable[[Board], Terms]:
    """Make a feature function of material and these parameters, each from Black's side.

    >>> dict(terms_for(mob, at_least(7, mob) | at_least(1, deny))(Board.parse("11-15")))
    {'material': 0.0, 'MOB': -2, 'MOB>=7 or DENY>=1': 0}
    """
    if twice := list(duplicates_everseen(map(_name_of, parameters))):
        raise LazytreeError(f"two terms are called {twice[0]}: give each function its own name")
    terms: dict[str, Term] = {"material": lambda sides: material(sides[0].board)}
    terms |= {_name_of(parameter): _for_black(parameter) for parameter in parameters}

    def features(board: Board) -> Terms:
        return Terms(terms, (view(board, MIN), view(board, MAX)))

    features.__name__ = f"terms_for({', '.join(map(_name_of, parameters))})"
    return features


def _for_black(parameter: Parameter) -> Term:
    """The parameter's count with Black as the passive side, minus its count with White."""
    count = parameter.holds if isinstance(parameter, Condition) else parameter  # saves a call
    return lambda sides: count(sides[0]) - count(sides[1])


@frozen(repr=False)
class Condition:
    """A parameter that is 1 or 0. Combine conditions with `&` (and), `|` (or) and `~` (not).

    >>> from games.checkers.parameters import cent, mob
    >>> ~at_least(6, mob) & (at_least(1, cent) | at_least(9, mob))
    not MOB>=6 and (CENT>=1 or MOB>=9)
    """

    name: str
    holds: Callable[[View], bool]

    def __call__(self, seen: View) -> int:
        return int(self.holds(seen))

    def __and__(self, parameter: Parameter) -> Condition:
        other = _as_condition(parameter)
        name, one, two = f"{self._grouped()} and {other._grouped()}", self.holds, other.holds
        return Condition(name, lambda seen: one(seen) and two(seen))

    def __or__(self, parameter: Parameter) -> Condition:
        other = _as_condition(parameter)
        name, one, two = f"{self._grouped()} or {other._grouped()}", self.holds, other.holds
        return Condition(name, lambda seen: one(seen) or two(seen))

    def __invert__(self) -> Condition:
        return Condition(f"not {self._grouped()}", lambda seen: not self.holds(seen))

    def __repr__(self) -> str:
        return self.name

    def _grouped(self) -> str:
        return f"({self})" if " and " in self.name or " or " in self.name else self.name


def at_least(least: float, parameter: Parameter) -> Condition:
    """The condition that a parameter reaches a threshold."""
    return Condition(f"{_name_of(parameter)}>={least}", lambda seen: parameter(seen) >= least)


def four_ways(one: Condition, other: Condition) -> tuple[Condition, ...]:
    """The four combinations of two conditions, of which exactly one holds in any position."""
    return one & other, one & ~other, ~one & other, ~one & ~other


def _name_of(parameter: Parameter) -> str:
    return getattr(parameter, "__name__", "").upper() or repr(parameter)


def _as_condition(parameter: Parameter) -> Condition:
    """A plain parameter holds where it is not 0."""
    if isinstance(parameter, Condition):
        return parameter
    return Condition(_name_of(parameter), lambda seen: parameter(seen) != 0)


# Each threshold is the parameter's median in masters' games.
DENIED, MOBILE = at_least(2, deny), at_least(6, mob)

FREE, CENTRAL = at_least(4, mobil), at_least(4, cntr)
COMBINATIONS = *four_ways(DENIED, MOBILE), *four_ways(FREE, DENIED), *four_ways(FREE, CENTRAL)
_all_terms = terms_for(*PARAMETERS, *COMBINATIONS)
