"""Two ways to play Pig, and an estimate of a position for the searches."""

from collections.abc import Callable, Sequence
from math import sqrt, tanh

from toolz import identity

from games.pig.board import HOLD, ROLL, Board
from games.pig.solution import exact
from lazytree import Node, Tree, expectimax, game_tree, preset, prune
from lazytree.arena import Seat, checked_by, player
from lazytree.errors import require_count
from lazytree.search import Driver, budget

Stage = Callable[[Tree[Node[Board]]], Tree[Node[Board]]]


def lead(board: Board) -> float:
    """MAX's lead, counting the mover's stake or half a turn, scaled by the length of the race."""
    ahead = board.mine + board.at_stake + 4 * (not board.at_stake) - board.theirs
    left = 2 * board.goal - board.mine - board.at_stake - board.theirs
    return tanh(ahead / (3.5 * sqrt(left))) * board.mover.sign


@checked_by(lambda stake=20: require_count("stake", stake, least=1))
@player
def hold_at(board: Board, seat: Seat, stake: int = 20) -> str:
    """The classic rule of thumb: roll until `stake` points are at stake, and then hold."""
    return HOLD if board.at_stake >= stake else ROLL


@preset
def optimal(
    *, nodes: int | None = None, watch: Stage = identity, driver: Driver | None = None
) -> Sequence[Callable[..., object]]:
    """Play perfectly, by looking one ply ahead and reading the solution there.

    >>> optimal()(Board(goal=10, at_stake=8)).move
    'roll'
    """
    return game_tree, watch, budget(nodes=nodes), prune(1), expectimax(exact, driver=driver)
