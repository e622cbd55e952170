"""Estimates of an Othello position for Black, from a count of discs to learned patterns."""

from functools import cache
from pathlib import Path

from games.othello.board import Board
from games.othello.features import classic_features, pattern_features
from lazytree.evaluators import Linear
from lazytree.search import off_the_clock

CLASSIC = Linear(
    classic_features, {"mobility": 5, "frontier": -3, "corners": 30, "x_squares": -25, "stable": 5}
)
SAFE_DISCS = 8


def weighted_discs(board: Board) -> int:
    """A corner counts 4, any other edge square 2, and the rest 1.

    >>> weighted_discs(Board.parse("f5"))
    3
    """
    return board.grid.weight_lead(board.black, board.white)


def disc_count(board: Board) -> int:
    """Every disc counts 1.

    >>> disc_count(Board.parse("f5f6e6"))
    3
    """
    return board.black.bit_count() - board.white.bit_count()


def mobility(board: Board) -> int:
    """Every square that a side could play counts 1, whoever is to move.

    >>> mobility(Board.parse("f5f6"))
    -1
    """
    black, white, playable = board.black, board.white, board.grid.playable
    return playable(black, white).bit_count() - playable(white, black).bit_count()


def classic(board: Board) -> float:
    """What players are taught: keep your moves, stay off the frontier, and win the corners.

    >>> classic(Board.parse("d3c3b3b2b1"))
    -49
    """
    return CLASSIC(board)


def patterns(board: Board) -> float:
    """The final margin to expect, by weights that were fitted to tournament games and self-play.

    The weights prize having few discs, and know nothing of a wipe-out just past the horizon. So a
    lead shrinks in step with the leader's discs, once those are too few to be safe.

    >>> patterns(Board.parse("d3c3b3b2b1")) < -10 < patterns(Board())  # b1 gives up a corner
    True
    """
    margin = shipped_patterns()(board)
    leader, other = (board.black, board.white) if margin > 0 else (board.white, board.black)
    discs, safe = leader.bit_count(), min(SAFE_DISCS, other.bit_count() / 2)
    return margin if discs >= safe else margin * discs / safe


@cache
@off_the_clock()
def shipped_patterns() -> Linear:
    return Linear.load(Path(__file__).with_name("patterns.json.gz"), pattern_features)


def takes_corner(board: Board, move: str) -> bool:
    """Whether the move takes a corner, which makes it noisy for `quiescence`.

    >>> takes_corner(Board(), "a1"), takes_corner(Board(), "d3")
    (True, False)
    """
    return bool(board.grid.bit.get(move, 0) & board.grid.corners)
