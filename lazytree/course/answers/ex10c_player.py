"""A model answer to exercise 10c."""

from collections.abc import Callable
from typing import Any

from toolz import last

from games.othello import Board, disc_count, mobility
from lazytree import Node, alphabeta, game_tree
from lazytree.search import budget, deepen

# Each corner, with the square that touches it diagonally and the two beside it on the edges.
NEAR = {
    "a1": ("b2", "b1", "a2"),
    "h1": ("g2", "g1", "h2"),
    "a8": ("b7", "b8", "a7"),
    "h8": ("g7", "g8", "h7"),
}
X_SQUARES = [diagonal for diagonal, *_ in NEAR.values()]


def lead_on(*squares: str) -> Callable[[Board], int]:
    mask = sum(Board.grid.bit[square] for square in squares)
    return lambda board: (board.black & mask).bit_count() - (board.white & mask).bit_count()


def region(corner: str) -> Callable[[Board], int]:
    """A corner is worth having, and until someone has it, the squares next to it are a risk."""
    diagonal, *beside = NEAR[corner]
    owner, on_the_diagonal, on_the_edges = lead_on(corner), lead_on(diagonal), lead_on(*beside)

    def worth(board: Board) -> int:
        if lead := owner(board):
            return 10 * lead
        return -6 * on_the_diagonal(board) - 2 * on_the_edges(board)

    return worth


REGIONS = [region(corner) for corner in NEAR]


def evaluate(board: Board) -> int:
    discs = disc_count(board) if board.empties < 8 else 0
    return sum(each(board) for each in REGIONS) + mobility(board) + discs


def promising_first(node: Node[Board], moves: list[str]) -> list[str]:
    return sorted(moves, key=lambda move: (move not in NEAR, move in X_SQUARES))


player: list[Any] = [
    game_tree(order=promising_first),
    budget(nodes=500),
    deepen(alphabeta(evaluate)),
    last,
]
