"""Turing and Champernowne's paper machine of 1948: its tree, and its rule of play."""

from collections.abc import Callable, Sequence

from toolz import identity

from games.chess.board import Board, Stage
from games.chess.moves import Move
from games.chess.tactics import is_defended, profit
from games.chess.turing_scoring import WORTH, log_ratio, position_play
from lazytree import alphabeta, game_tree, preset
from lazytree.horizons import horizon, quiescence
from lazytree.ordering import ByKey, order_children
from lazytree.search import Evaluator

LONGEST_EXCHANGE = 31  # thirty captures and a mate


@preset
def turochamp(
    evaluate: Evaluator[Board] = log_ratio, *, depth: int = 2, watch: Stage = identity
) -> Sequence[Callable[..., object]]:
    """Play the move of the best value, and among those, the one of the best position-play.

    Alpha-beta keeps the first of equal moves, so ordering the root's children breaks the tie.

    >>> turochamp()(Board.parse("1. e4 e5")).move
    <Move Nc3>
    """
    return (
        game_tree(order=ByKey()),
        watch,
        until_dead(depth),
        order_children(position_play, top=1),
        alphabeta(evaluate),
    )


def until_dead(depth: int = 2) -> Stage:
    """The stage that keeps every move for `depth` plies, and after that the considerable ones."""
    return horizon(depth, beyond=quiescence(is_considerable, max_plies=LONGEST_EXCHANGE))


def is_considerable(board: Board, move: Move) -> bool:
    """Whether the move recaptures, takes an undefended or a more valuable man, or mates.

    Turing calls a position with no such move dead.
    """
    rules, bare = board.thawed(), move.bare
    if board.past is not None and bare.to_square == board.past.taken_on:
        return True
    if rules.is_capture(bare) and (not is_defended(rules, bare) or profit(rules, bare, WORTH) > 0):
        return True
    return rules.gives_checkmate(bare)
