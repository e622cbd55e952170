"""The terms of Samuel's scoring polynomial: material, 26 parameters and 12 combinations of them."""

from collections.abc import Callable

from more_itertools import duplicates_everseen

from games.checkers.board import Board
from games.checkers.conditions import Condition, at_least, four_ways, name_of
from games.checkers.parameters import PARAMETERS, Parameter, cntr, deny, mob, mobil, worth
from games.checkers.views import View, views
from lazytree import LazytreeError
from lazytree.evaluators import Terms

Term = Callable[[tuple[View, View]], float]

AT_THE_START = 48

FIXED = {"material": 8}
"""Material's weight is never learned. It is so large that the other terms seldom outweigh a man."""


def lead(board: Board) -> int:
    """Black's material less White's, with no nudge to trade."""
    return worth(board.black, board.kings) - worth(board.white, board.kings)


def material(board: Board) -> float:
    """Black's lead, at 2 for a man and 3 for a king. It nearly doubles as pieces are traded.

    >>> material(Board.parse("B:W21-30:B1-11")), material(Board.parse("B:W21:B1,2"))
    (2.25, 3.75)
    """
    black, white = worth(board.black, board.kings), worth(board.white, board.kings)
    return (black - white) * (2 - (black + white) / AT_THE_START)


def terms_for(*parameters: Parameter) -> Callable[[Board], Terms]:
    """The features that are material, and these parameters or conditions from Black's side.

    >>> dict(terms_for(mob, at_least(7, mob) | at_least(1, deny))(Board.parse("11-15")))
    {'material': 0.0, 'MOB': -2, 'MOB>=7 or DENY>=1': 0}
    """
    if twice := list(duplicates_everseen(map(name_of, parameters))):
        raise LazytreeError(f"two terms are called {twice[0]}: give each function its own name")
    terms: dict[str, Term] = {"material": lambda sides: material(sides[0].board)}
    terms |= {name_of(parameter): _for_black(parameter) for parameter in parameters}

    def features(board: Board) -> Terms:
        return Terms(terms, views(board))

    features.__name__ = f"terms_for({', '.join(map(name_of, parameters))})"
    return features


def _for_black(parameter: Parameter) -> Term:
    """What the parameter counts with Black as the passive side, less its count with White."""
    count = parameter.holds if isinstance(parameter, Condition) else parameter  # one call less
    return lambda sides: count(sides[0]) - count(sides[1])


# Each is true from its median in masters' games.
DENIED, MOBILE = at_least(2, deny), at_least(6, mob)
FREE, CENTRAL = at_least(4, mobil), at_least(4, cntr)
COMBINATIONS = *four_ways(DENIED, MOBILE), *four_ways(FREE, DENIED), *four_ways(FREE, CENTRAL)

_all_terms = terms_for(*PARAMETERS, *COMBINATIONS)


def samuel_terms(board: Board) -> Terms:
    """All 39 by name.

    >>> terms = samuel_terms(Board.parse("11-15"))
    >>> len(terms), terms["CENT"], terms["DENY>=2 and MOB>=6"]
    (39, 0, 0)
    """
    return _all_terms(board)
