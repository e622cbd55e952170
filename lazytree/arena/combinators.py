"""The random player, and ways to make another player weaker or more varied."""

from typing import Any

from lazytree.arena.players import Player, Seat, checked_by, player, require_player
from lazytree.errors import PipelineError, require_amount, require_share
from lazytree.game import State
from lazytree.parts import as_written
from lazytree.protocols import stated_draw
from lazytree.search.result import Result
from lazytree.states.odds import random_move
from lazytree.states.outcomes import winner


@player
def at_random(state: Any, seat: Seat) -> Any:
    """Any legal move, each as likely as the next. Dice fall by their `probability`."""
    return random_move(state, seat.random)


def _check_blundering(base: Player, rate: float) -> None:
    require_player(base)
    require_share("rate", rate)


@checked_by(_check_blundering)
@player
def blundering(state: State, seat: Seat, base: Player, rate: float) -> Any:
    """Play at random for a share `rate` of the moves, and otherwise as `base` does."""
    return seat.ask(at_random if seat.random.random() < rate else base, state)


def _check_varied(base: Player, slack: float = 0) -> None:
    require_player(base)
    require_amount("slack", slack)


@checked_by(_check_varied)
@player
def varied(state: State, seat: Seat, base: Player, slack: float = 0) -> Any:
    """Play any move within `slack` of the best. `base` needs the driver `BestMoves()`.

    Slack is for estimates: it gives up no win that the search saw, and walks into no loss.

    >>> from random import Random
    >>> from games.tictactoe import Board, open_lines
    >>> from lazytree import tuned
    >>> from lazytree.search import BestMoves
    >>> loose = varied(tuned(open_lines, depth=1, driver=BestMoves()), slack=1)
    >>> sorted({Seat(Random(seed)).ask(loose, Board()).move for seed in range(30)})
    [0, 2, 4, 6, 8]
    """
    best = seat.ask(base, state)
    if isinstance(best, Result) and (best.depth == 0 or not best.line):
        return best
    if not getattr(best, "ranking", None):
        raise PipelineError(f"{as_written(base)} ranks no moves: give it driver=BestMoves()")
    chosen = seat.random.choice(close_moves(state, best, slack))
    return Result(chosen.value, chosen.line, chosen.decided, best.depth)


def close_moves(state: State, best: Result, slack: float) -> list[Result]:
    """The ranked moves within `slack` of the best. A win or a loss is close only to its like."""

    def ending(each: Result) -> tuple[float, int] | None:
        is_won = each.decided and winner(each.value, stated_draw(state))
        return (each.value, len(each.line)) if is_won else None

    alike = (each for each in best.ranking if ending(each) == ending(best))
    return [each for each in alike if best.value - slack <= each.value <= best.value + slack]
