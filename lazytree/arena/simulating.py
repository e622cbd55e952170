"""Two players that know only the rules, and learn the rest by playing games out."""

from contextlib import nullcontext
from typing import Any

from toolz import last

from lazytree.arena.players import Seat, checked_by, player
from lazytree.errors import require_amount
from lazytree.game import State, game_tree
from lazytree.search.branches import Subtree
from lazytree.search.expectimax import expectimax
from lazytree.search.limits import budget
from lazytree.search.mcts import mcts
from lazytree.search.playouts import Policy, playouts
from lazytree.search.scoring import Evaluator
from lazytree.stages import prune
from lazytree.states.nested import from_nested

SIMULATIONS = 1000


def _check_monte_carlo(games: int = 1, policy: Policy | None = None) -> None:
    playouts(games, policy=policy)


@checked_by(_check_monte_carlo)
@player
def monte_carlo(state: State, seat: Seat, games: int = 20, policy: Policy | None = None) -> Any:
    """Play each move out `games` times, and choose the best mean.

    >>> from random import Random
    >>> from games.tictactoe import Board
    >>> Seat(Random(0)).ask(monte_carlo(50), Board.parse("XX./OO./...")).move
    2
    """
    evaluate = playouts(games, policy=policy, seed=seat.random.getrandbits(32))
    return seat.ask([game_tree, prune(1), expectimax(evaluate)], state)


def _check_uct(
    evaluate: Evaluator | None = None, seconds: float | None = None, **settings: Any
) -> None:
    require_amount("seconds", seconds or 0)
    mcts(evaluate, **settings)(from_nested(0))


@checked_by(_check_uct)
@player
def uct(
    state: State,
    seat: Seat,
    /,
    evaluate: Evaluator | None = None,
    *,
    seconds: float | None = None,
    **settings: Any,
) -> Any:
    """Search by `mcts` with these settings, and keep the subtree from move to move of a game.

    With no limit of its own or from a GUI, it makes 1,000 simulations.

    >>> from random import Random
    >>> from games.nim import Board
    >>> print(Seat(Random(0)).ask(uct(simulations=500), Board((1, 3))).move)
    2:2
    """
    limits = {"simulations": SIMULATIONS} if seconds is None and seat.seconds is None else {}
    kept = seat.locker.keep((uct, state.turn), lambda: nullcontext(Subtree()))
    usual: dict[str, Any] = limits | {"kept": kept, "seed": seat.random.random()}
    search = mcts(evaluate, **usual | settings)
    return seat.ask([game_tree, budget(seconds=seconds), search, list, last], state)
