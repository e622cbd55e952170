"""Shannon's two strategies: two pipelines that differ in the stage that cuts the tree."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from chess import BISHOP, KNIGHT, PAWN, QUEEN, ROOK
from toolz import identity

from games.chess.board import Board
from games.chess.moves import Move
from games.chess.plausible import plausibility, plausible_moves
from games.chess.shannon_scoring import shannon
from games.chess.tactics import is_defended, profit
from lazytree import Node, Tree, alphabeta, game_tree, pipe, preset, prune, stage
from lazytree.errors import require_count
from lazytree.horizons import horizon, keep_moves, quiescence
from lazytree.ordering import ByKey

WORTH = {PAWN: 1, KNIGHT: 3, BISHOP: 3, ROOK: 5, QUEEN: 9}
WIDTH = 7


@preset
def shannon_a(evaluate: Any = shannon, *, depth: int = 3, watch: Any = identity) -> Sequence[Any]:
    """Type A: every move, to a fixed depth.

    >>> shannon_a(depth=1)(Board.parse("1. e4 d5 2. Qh5 Nf6")).move  # it sees no reply
    <Move Qxf7+>
    """
    return game_tree(order=ByKey(plausibility)), watch, prune(depth), alphabeta(evaluate)


@preset
def shannon_b(
    evaluate: Any = shannon, *, depth: int = 3, width: int = WIDTH, watch: Any = identity
) -> Sequence[Any]:
    """Type B: plausible moves only, and forcing lines until they are quiet.

    >>> shannon_b(depth=1)(Board.parse("1. e4 d5 2. Qh5 Nf6")).move
    <Move Bb5+>
    """
    return game_tree(order=ByKey(plausibility)), watch, selective(depth, width), alphabeta(evaluate)


@stage
def selective(tree: Tree[Node[Board]], depth: int, width: int = WIDTH) -> Tree[Node[Board]]:
    """Keep `width` plausible moves for `depth` plies, and then go on `until_quiet`."""
    require_count("depth", depth)
    require_count("width", width, least=1)
    narrow = keep_moves(partial(plausible_moves, width=width), top=depth)
    return pipe(tree, narrow, until_quiet(depth))


def until_quiet(depth: int) -> Any:
    """The stage that keeps every move for `depth` plies, and after that the forcing ones."""
    return horizon(depth, beyond=quiescence(is_forcing, forced=in_check))


def is_forcing(board: Board, move: Move) -> bool:
    """A pawn that queens, or a capture that loses nothing if it is answered."""
    if not board.priority(move):  # most moves are quiet, and this needs no copy
        return False
    if move.bare.promotion:
        return move.bare.promotion == QUEEN
    rules = board.thawed()
    return profit(rules, move.bare, WORTH) >= 0 or not is_defended(rules, move.bare)


def in_check(board: Board) -> bool:
    """Where it holds, there is no standing pat."""
    return board.thawed().is_check()
