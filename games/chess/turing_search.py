"""Turing and Champernowne's paper machine of 1948: its tree, and its rule of play."""

from collections.abc import Sequence
from typing import Any

import chess
from toolz import identity

from games.chess.board import Board
from games.chess.moves import Move
from games.chess.tactics import is_defended, profit
from games.chess.turing_scoring import WORTH, log_ratio, position_play
from lazytree import alphabeta, game_tree, preset
from lazytree.horizons import horizon, quiescence
from lazytree.ordering import ByKey, order_children

LONGEST_EXCHANGE = 31  # thirty captures and a mate


@preset
def turochamp(evaluate: Any = log_ratio, *, depth: int = 2, watch: Any = identity) -> Sequence[Any]:
    """Play the move of the best value, and among those, the one of the best position-play.

    Of equal moves alpha-beta keeps the first, so ordering the root's children breaks the tie.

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


def until_dead(depth: int = 2) -> Any:
    """The stage that keeps every move for `depth` plies, and after that the considerable ones."""
    return horizon(depth, beyond=quiescence(is_considerable, max_plies=LONGEST_EXCHANGE))


def is_considerable(board: Board, move: Move) -> bool:
    """A position with no such move is dead."""
    rules, bare = board.thawed(), move.bare
    return (
        recaptures(board, bare)
        or takes_the_undefended(rules, bare)
        or takes_with_a_cheaper(rules, bare)
        or rules.gives_checkmate(bare)
    )


def recaptures(board: Board, move: chess.Move) -> bool:
    return board.past is not None and move.to_square == board.past.taken_on


def takes_the_undefended(rules: chess.Board, move: chess.Move) -> bool:
    return rules.is_capture(move) and not is_defended(rules, move)


def takes_with_a_cheaper(rules: chess.Board, move: chess.Move) -> bool:
    return rules.is_capture(move) and profit(rules, move, WORTH) > 0
