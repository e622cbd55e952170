"""Samuel's rules for how far to look, as a horizon."""

from functools import partial

from games.checkers.board import Board
from games.checkers.moves import is_jump
from games.checkers.terms import lead
from games.checkers.views import view
from lazytree import Node, Tree, stage
from lazytree.errors import require_count
from lazytree.horizons import prune_unless

TWO_KINGS = 6


@stage
def look_ahead(tree: Tree[Node[Board]], depth: int = 3) -> Tree[Node[Board]]:
    """Look three plies ahead, and up to twenty where pieces are being taken.

    Another `depth` moves all his limits by the same number of plies.

    >>> from lazytree import depth_first, game_tree, pipe
    >>> max(node.ply for node in pipe(Board(), game_tree, look_ahead(), depth_first))
    12
    """
    require_count("depth", depth)
    more = tree.value.ply + depth - 3  # his limits count from the root, which may be a subtree's
    return prune_unless(partial(_looks_further, more), max_plies=depth + 17)(tree)


def is_quiet(board: Board) -> bool:
    """Whether a static score means anything here: not while a jump is pending."""
    return not board.must_jump


def _looks_further(more: int, node: Node[Board]) -> bool:
    board, ply = node.state, node.ply - more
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
