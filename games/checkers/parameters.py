"""The 26 parameters of Samuel's 1959 paper, under his names. Each is a function of a `View`."""

from collections.abc import Callable
from typing import NamedTuple

from games.checkers.bitboard import (
    ALL,
    TOP_ROW,
    among_three,
    attacked,
    between,
    flanked,
    jump_origins,
    neighbours,
    runs_of_three,
    span,
    squares,
    turned,
)
from games.checkers.board import Board
from lazytree import MIN, Turn

__all__ = [
    "adv", "apex", "back", "cent", "cntr", "corn", "cramp", "deny", "dia", "diav", "dyke", "exch",
    "expos", "fork", "gap", "guard", "hole", "kcent", "mob", "mobil", "move", "node", "oreo",
    "pole", "recap", "thret",
]  # fmt: skip

CENTRE = squares(10, 11, 14, 15, 18, 19, 22, 23)
BRIDGE, TRIANGLE, APEXES = squares(1, 3), squares(2, 3, 7), squares(7, 26)
DOUBLE_CORNERS = squares(1, 5, 28, 32)
THIRD_AND_FOURTH_ROWS, FIFTH_AND_SIXTH_ROWS = span(9, 16), span(17, 24)
DOUBLE_DIAGONAL = squares(1, 6, 10, 15, 19, 24, 28, 5, 9, 14, 18, 23, 27, 32)
NEXT_DIAGONALS = squares(2, 7, 11, 16, 20, 13, 17, 22, 26, 31)
OUTER_DIAGONALS = squares(3, 8, 12, 21, 25, 30)
BLACKS_SYSTEM = span(1, 4) | span(9, 12) | span(17, 20) | span(25, 28)
CRAMPING, BACKING, CRAMPED = squares(13), squares(9, 14), squares(17, 21, 22, 25)


class View(NamedTuple):
    """A position as the parameters see it: the `active` side moves, and the `passive` one waits.

    The board is turned, if need be, so that the passive side starts on 1 to 12 and goes down. The
    active side could step to the squares of `steps`. On those of `denied` it could then be taken
    for nothing, and on those of `exchanges` it could be taken but would take back.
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


Parameter = Callable[[View], float]


def view(board: Board, side: Turn | None = None) -> View:
    """The `View` in which this `side` is active. By default it is the side to move."""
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


def adv(seen: View) -> int:
    """Advancement: passive men on their rows 5 and 6, minus those on their rows 3 and 4."""
    men = seen.passive & ~seen.kings
    return (men & FIFTH_AND_SIXTH_ROWS).bit_count() - (men & THIRD_AND_FOURTH_ROWS).bit_count()


def apex(seen: View) -> int:
    """−1 if there are no kings, an active man is on 7 or 26, and no passive man is on either."""
    return -bool(not seen.kings and seen.active & APEXES and not seen.passive & APEXES)


def back(seen: View) -> int:
    """Back-row bridge: 1 if the passive side holds its bridge, and the active side has no king."""
    return int(_holds(seen.passive, BRIDGE) and not seen.active & seen.kings)


def cent(seen: View) -> int:
    """Passive men in the centre."""
    return (seen.passive & ~seen.kings & CENTRE).bit_count()


def cntr(seen: View) -> int:
    """Centre squares that the active side holds or can step to."""
    return ((seen.active | seen.steps) & CENTRE).bit_count()


def corn(seen: View) -> int:
    """1 if the active side has material of 6 or less, is behind, and can enter a double corner."""
    own, other = worth(seen.active, seen.kings), worth(seen.passive, seen.kings)
    return int(own <= 6 and own < other and seen.steps & DOUBLE_CORNERS != 0)


def cramp(seen: View) -> int:
    """2 if the passive side holds 13 with 9 or 14, against active pieces on 17, 21, 22 and 25."""
    is_cramping = seen.passive & CRAMPING and seen.passive & BACKING
    return 2 * bool(is_cramping and _holds(seen.active, CRAMPED))


def deny(seen: View) -> int:
    """Denial: squares to which the active side could step, only to be taken with no exchange."""
    return seen.denied.bit_count()


def dia(seen: View) -> int:
    """Passive pieces on the two diagonals that end in the double corners."""
    return (seen.passive & DOUBLE_DIAGONAL).bit_count()


def diav(seen: View) -> float:
    """Passive pieces: 1½ each on DIA's diagonals, 1 on the next ones out, and ½ on those beyond."""
    near, far = seen.passive & NEXT_DIAGONALS, seen.passive & OUTER_DIAGONALS
    return 1.5 * dia(seen) + near.bit_count() + 0.5 * far.bit_count()


def dyke(seen: View) -> int:
    """Runs of three passive pieces along a diagonal."""
    return runs_of_three(seen.passive)


def exch(seen: View) -> int:
    """Squares to which the active side can step and so force an exchange."""
    return seen.exchanges.bit_count()


def expos(seen: View) -> int:
    """Exposure: passive pieces with an empty square on both sides along a diagonal."""
    return (seen.passive & between(seen.empty, seen.empty)).bit_count()


def fork(seen: View) -> int:
    """Pairs of passive pieces in a row, where the active side could step in safely and take one.

    It must step behind them, since in front one of them could jump to the square that it left.
    """
    _, _, back_left, back_right = jump_origins(seen.passive, seen.empty)
    safe = _king_steps(seen) & ~seen.denied & ~seen.exchanges
    return (safe & back_left & back_right).bit_count()


def gap(seen: View) -> int:
    """Single empty squares on a diagonal between two passive pieces, or one and the edge."""
    return (seen.empty & flanked(seen.passive)).bit_count()


def guard(seen: View) -> int:
    """1 if the passive side holds its bridge or its triangle, and the active side has no king."""
    is_held = _holds(seen.passive, BRIDGE) or _holds(seen.passive, TRIANGLE)
    return int(is_held and not seen.active & seen.kings)


def hole(seen: View) -> int:
    """Empty squares next to three or more passive pieces."""
    return (seen.empty & among_three(seen.passive)).bit_count()


def kcent(seen: View) -> int:
    """Passive kings in the centre."""
    return (seen.passive & seen.kings & CENTRE).bit_count()


def mob(seen: View) -> int:
    """Total mobility: squares to which the active side could step, even if it must jump."""
    return seen.steps.bit_count()


def mobil(seen: View) -> int:
    """Undenied mobility: MOB minus DENY."""
    return (seen.steps ^ seen.denied).bit_count()


def move(seen: View) -> int:
    """1 if the side that is really to move has "the move", in a level ending."""
    own, other = worth(seen.active, seen.kings), worth(seen.passive, seen.kings)
    is_odd = ((seen.board.black | seen.board.white) & BLACKS_SYSTEM).bit_count() % 2 == 1
    return int(seen.side is seen.board.turn and own == other and own + other < 24 and is_odd)


def node(seen: View) -> int:
    """Passive pieces next to three or more empty squares."""
    return (seen.passive & among_three(seen.empty)).bit_count()


def oreo(seen: View) -> int:
    """1 if the passive side holds its triangle of Oreo, and has no king."""
    return int(_holds(seen.passive, TRIANGLE) and not seen.passive & seen.kings)


def pole(seen: View) -> int:
    """Passive men with only empty squares around them."""
    pieces = ALL ^ seen.empty
    return (seen.passive & ~seen.kings & ~neighbours(pieces, pieces)).bit_count()


def recap(seen: View) -> int:
    """Recapture: the same as EXCH. Samuel put it in to see what learning does with a duplicate."""
    return exch(seen)


def thret(seen: View) -> int:
    """Squares to which the active side can step and so threaten a jump."""
    left, right, back_left, back_right = jump_origins(seen.passive, seen.empty)
    return (seen.steps & (left | right) | _king_steps(seen) & (back_left | back_right)).bit_count()


def worth(pieces: int, kings: int) -> int:
    """The material value of the pieces: a man counts 2, and a king 3."""
    return 2 * pieces.bit_count() + (pieces & kings).bit_count()


def _king_steps(seen: View) -> int:
    """The steps that a king makes, or that crown a man."""
    kings = seen.active & seen.kings
    return seen.steps & (neighbours(kings, kings) | TOP_ROW)


def _holds(pieces: int, wanted: int) -> bool:
    return pieces & wanted == wanted


PARAMETERS: tuple[Parameter, ...] = (
    *(adv, apex, back, cent, cntr, corn, cramp, deny, dia, diav, dyke, exch, expos),
    *(fork, gap, guard, hole, kcent, mob, mobil, move, node, oreo, pole, recap, thret),
)
