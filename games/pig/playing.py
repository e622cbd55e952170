"""Two ways to play Pig, and an estimate of a position for the searches."""

from collections.abc import Sequence
from math import sqrt, tanh
from typing import Any

from toolz import identity

from games.pig.board import HOLD, ROLL, Board
from games.pig.solution import exact
from lazytree import expectimax, game_tree, preset, prune
from lazytree.arena import Seat, checked_by, player
from lazytree.errors import require_count
from lazytree.search import budget


def lead(board: Board) -> float:
    """MAX's lead, with the mover's stake or half a turn, against the length of the race."""
    ahead = board.mine + board.at_stake + 4 * (not board.at_stake) - board.theirs
    left = 2 * board.goal - board.mine - board.at_stake - board.theirs
    return tanh(ahead / (3.5 * sqrt(left))) * board.mover.sign


@checked_by(lambda stake=20: require_count("stake", stake, least=1))
@player
def hold_at(board: Board, seat: Seat, stake: int = 20) -> str:
    """The classic rule of thumb: roll until so much is at stake."""
    return HOLD if board.at_stake >= stake else ROLL


@preset
def optimal(
    *, nodes: int | None = None, watch: Any = identity, driver: Any = None
) -> Sequence[Any]:
    """Best play: one ply, and then the solution.

    >>> optimal()(Board(goal=10, at_stake=8)).move
    'roll'
    """
    return game_tree, watch, budget(nodes=nodes), prune(1), expectimax(exact, driver=driver)
