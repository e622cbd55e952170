"""A position as Samuel's parameters see it, with what the active side's steps would lead to."""

from typing import NamedTuple

from games.checkers.bitboard import ALL, TOP_ROW, attacked, jumping_off, neighbours, turned
from games.checkers.board import Board
from lazytree import MAX, MIN, Turn


class View(NamedTuple):
    """The `active` side is to move, and the `passive` side has just moved.

    The board is turned, if need be, so that the passive side starts on 1 to 12 and goes down.
    The active side could step to the squares of `steps`. On those of `denied` it could then be
    taken for nothing, and on those of `exchanges` it could be taken but would take back.
    """

    active: int
    passive: int
    kings: int
    empty: int
    steps: int
    denied: int
    exchanges: int
    board: Board
    side: Turn


def view(board: Board, side: Turn | None = None) -> View:
    """With this `side` as the active one, or else the side to move."""
    if (side := side or board.turn) is MIN:
        active, passive, kings = board.white, board.black, board.kings
    else:
        active, passive = turned(board.black), turned(board.white)
        kings = board.kings and turned(board.kings)
    empty = ALL ^ active ^ passive
    steps = neighbours(active & kings, active) & empty
    guarded = attacked(active & kings, active, empty)
    denied = _exposed(active, passive, kings, steps, ~guarded)
    exchanges = _exposed(active, passive, kings, steps, guarded) & ~denied
    return View(active, passive, kings, empty, steps, denied, exchanges, board, side)


def _exposed(active: int, passive: int, kings: int, steps: int, landings: int) -> int:
    """The steps after which a passive piece could jump the stepper, onto one of the `landings`."""
    empty = ALL ^ active ^ passive
    # A landing must be empty now, or be the square that the stepper leaves.
    below, above = (empty | active) & landings, (empty | active & kings) & landings
    return attacked(passive, 0, below) & steps | attacked(0, passive & kings, above) & steps


def threats(seen: View) -> int:
    """The steps after which the stepper could jump."""
    royal = _royal_steps(seen)
    left, right, back_left, back_right = jumping_off(seen.passive, seen.empty)
    return seen.steps & (left | right) | royal & (back_left | back_right)


def forks(seen: View) -> int:
    """The safe steps after which the stepper could jump either of two pieces in one row.

    It must come behind them, since in front one of them could jump to the square that it left.
    """
    _, _, back_left, back_right = jumping_off(seen.passive, seen.empty)
    return _royal_steps(seen) & back_left & back_right & ~seen.denied & ~seen.exchanges


def _royal_steps(seen: View) -> int:
    """Those that a king makes, or that make one."""
    kings = seen.active & seen.kings
    return seen.steps & (neighbours(kings, kings) | TOP_ROW)


def views(board: Board) -> tuple[View, View]:
    """With Black as the passive side, and with White."""
    return view(board, MIN), view(board, MAX)
