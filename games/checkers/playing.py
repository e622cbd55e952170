"""Samuel's player: his rules for how far to look and his polynomial, under ordinary alpha-beta."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from attrs import evolve
from toolz import identity

from games.checkers.board import Board
from games.checkers.moves import is_jump
from games.checkers.parameters import view
from games.checkers.terms import lead, samuel_terms
from lazytree import Node, Tree, alphabeta, game_tree, preset, stage
from lazytree.errors import require_count
from lazytree.evaluators import Linear
from lazytree.horizons import prune_unless
from lazytree.search import Evaluator

Stage = Callable[[Tree[Node[Board]]], Tree[Node[Board]]]

WEIGHTS = Path(__file__).with_name("polynomial.json")

TWO_KINGS = 6


polynomial = evolve(Linear.load(WEIGHTS, samuel_terms), name="polynomial")


@preset
def samuel(
    evaluate: Evaluator[Board] = polynomial, *, depth: int = 3, watch: Stage = identity
) -> Sequence[Callable[..., object]]:
    """Search as Samuel's program did. `watch` is a further stage, such as an endgame table's.

    >>> samuel()(Board.parse("W:W8,19,24:B10,12,28")).line[:3]  # one man for two
    ('19-16', '12x19', '24x15x6')
    """
    return game_tree, watch, look_ahead(depth), alphabeta(evaluate)


@stage
def look_ahead(tree: Tree[Node[Board]], depth: int = 3) -> Tree[Node[Board]]:
    """Look three plies ahead, and up to twenty where pieces are being taken.

    A different `depth` moves all of Samuel's limits by the same number of plies.

    >>> from lazytree import depth_first, game_tree, pipe
    >>> max(node.ply for node in pipe(Board(), game_tree, look_ahead(), depth_first))
    12
    """
    require_count("depth", depth)
    shift = tree.value.ply + depth - 3  # plies count from the root, even in a subtree
    return prune_unless(partial(_looks_further, shift), max_plies=depth + 17)(tree)


def is_quiet(board: Board) -> bool:
    """Whether a static score can be trusted here, which it cannot while a jump is pending."""
    return not board.must_jump


def _looks_further(shift: int, node: Node[Board]) -> bool:
    board, ply = node.state, node.ply - shift
    if ply < 3:
        return True
    if ply == 3:
        return board.must_jump or is_jump(node.move) or _can_offer_an_exchange(board)
    if ply == 4:
        return board.must_jump or _can_offer_an_exchange(board)
    if ply < 11:
        return board.must_jump
    return board.must_jump and abs(lead(board)) <= TWO_KINGS


def _can_offer_an_exchange(board: Board) -> bool:
    return view(board).exchanges != 0
