"""Shannon's two strategies: two pipelines that differ in the stage that cuts the tree."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import chess
from toolz import identity

from games.chess.board import Board, Stage
from games.chess.moves import Move
from games.chess.shannon_scoring import shannon
from games.chess.tactics import is_defended, profit
from lazytree import Node, Tree, alphabeta, game_tree, pipe, preset, prune, stage
from lazytree.errors import require_count
from lazytree.horizons import horizon, keep_moves, quiescence
from lazytree.ordering import ByKey
from lazytree.search import Evaluator

WORTH = {chess.PAWN: 1, chess.KNIGHT: 3, chess.BISHOP: 3, chess.ROOK: 5, chess.QUEEN: 9}
WIDTH = 7

CENTRALITY = [7 - (abs(2 * (at % 8) - 7) + abs(2 * (at // 8) - 7)) // 2 for at in chess.SQUARES]


@preset
def shannon_a(
    evaluate: Evaluator[Board] = shannon, *, depth: int = 3, watch: Stage = identity
) -> Sequence[Callable[..., object]]:
    """Shannon's type A strategy, which searches every move to a fixed depth.

    >>> shannon_a(depth=1)(Board.parse("1. e4 d5 2. Qh5 Nf6")).move  # it sees no reply
    <Move Qxf7+>
    """
    return game_tree(order=ByKey(plausibility)), watch, prune(depth), alphabeta(evaluate)


@preset
def shannon_b(
    evaluate: Evaluator[Board] = shannon,
    *,
    depth: int = 3,
    width: int = WIDTH,
    watch: Stage = identity,
) -> Sequence[Callable[..., object]]:
    """Shannon's type B strategy: only plausible moves, and forcing lines until they are quiet.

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


def until_quiet(depth: int) -> Stage:
    """The stage that keeps every move for `depth` plies, and after that the forcing ones."""
    return horizon(depth, beyond=quiescence(is_forcing, forced=in_check))


def is_forcing(board: Board, move: Move) -> bool:
    """Whether the move promotes to a queen, or captures and loses nothing to a recapture."""
    if not board.priority(move):  # most moves are quiet, and this needs no copy
        return False
    if move.bare.promotion:
        return move.bare.promotion == chess.QUEEN
    rules = board.thawed()
    return profit(rules, move.bare, WORTH) >= 0 or not is_defended(rules, move.bare)


def in_check(board: Board) -> bool:
    """Whether the side to move is in check, in which case quiescence may not stand pat."""
    return board.thawed().is_check()


# Plausible moves. Shannon names the kinds of move, and the details are ours.


class Plausibility(NamedTuple):
    """Moves rank by the first field in which they differ."""

    gain: int
    checks: bool
    is_safe: bool
    escapes: bool
    attacks: bool
    develops: int


def plausibility(board: Board, move: Move) -> Plausibility:
    """Rank captures and checks first, then safe escapes and attacks, then central moves."""
    rules, bare = board.thawed(), move.bare
    side, origin, target = rules.turn, bare.from_square, bare.to_square
    was_threatened, develops = _is_threatened(rules, origin), _development(rules, bare)
    rules.push(bare)
    targets = chess.scan_forward(rules.attacks_mask(target) & rules.occupied_co[not side])
    return Plausibility(
        gain=board.priority(move),
        checks=rules.is_check(),
        is_safe=not _is_threatened(rules, target),
        escapes=was_threatened,
        attacks=any(_is_threatened(rules, square) for square in targets),
        develops=develops,
    )


def plausible_moves(board: Board, width: int) -> list[Move]:
    """The best `width` moves, and any other capture or check. In check, they are all kept.

    >>> plausible_moves(Board.parse("1. e4 d5"), 3)
    [<Move exd5>, <Move Bb5+>, <Move e5>]
    """
    ranked = sorted(
        ((plausibility(board, move), move) for move in board.moves()),
        key=lambda pair: pair[0],
        reverse=True,
    )
    most = len(ranked) if board.thawed().is_check() else width
    return [move for at, (how, move) in enumerate(ranked) if at < most or how.gain or how.checks]


def _is_threatened(rules: chess.Board, square: chess.Square) -> bool:
    """Whether the man there is attacked and undefended, or attacked by a lesser kind of man."""
    side, kind = bool(rules.color_at(square)), rules.piece_type_at(square) or 0
    if not (attackers := rules.attackers_mask(not side, square)):
        return False
    least = min(rules.piece_type_at(each) or 0 for each in chess.scan_forward(attackers))
    return least < kind or not rules.attackers_mask(side, square)


def _development(rules: chess.Board, move: chess.Move) -> int:
    """How many steps the move makes toward the centre. Castling counts as three."""
    return (
        3 if rules.is_castling(move) else CENTRALITY[move.to_square] - CENTRALITY[move.from_square]
    )
