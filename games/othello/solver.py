"""The compiled solver as parts of a pipeline: a stage that makes exact leaves, and a layer."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cache, cached_property
from importlib import import_module
from importlib.util import find_spec
from threading import Thread
from types import ModuleType
from typing import TYPE_CHECKING

from attrs import define, field, frozen

from games.othello.board import Board
from lazytree import MAX, LazytreeError, Node, State, Tree, stage
from lazytree.endgames import endgame_leaves
from lazytree.errors import BudgetError, require_count, require_extra
from lazytree.search import Found, Score, Search, Step, layer, off_the_clock

if TYPE_CHECKING:
    from games.othello.compiled import Kernel

MARGINS = range(-64, 65, 2)
LABELLED_EMPTIES = 14


def has_solver() -> bool:
    """Whether the "solver" extra is installed."""
    return find_spec("numba") is not None


@stage
def exact_leaves(tree: Tree[Node[Board]], empties: int = 12) -> Tree[Node[State]]:
    """Make a finished leaf of each position below the root with at most `empties` empty squares.

    >>> from lazytree import game_tree, minimax, pipe, prune
    >>> board = Board.parse("--XXXXX--OOOXX-O-OOOXXOX-OXOXOXXOXXXOXXX--XOXOXX-XXXOOO--OOOOO-- X")
    >>> pipe(board, game_tree, exact_leaves(13), prune(1), minimax())
    Result(value=18, line=('g8',), decided=True)
    """
    if not isinstance(root := tree.value.state, Board):
        raise LazytreeError(f"exact_leaves is for Othello, not for {root!r}")
    return endgame_leaves(Solver(empties))(tree)


def late_outcome(board: Board) -> int | None:
    """The outcome under best play if the position is quick to solve, for labelling examples."""
    ending = Solver(LABELLED_EMPTIES).get(board)
    return ending.outcome if ending else board.outcome()


@define(slots=False, eq=False)
class Solver:
    """Answers like an endgame table, for every 8×8 position with at most `empties` empty squares.

    It counts the `positions` that it visits, and past a `limit` of them raises `BudgetError`.
    """

    empties: int
    limit: int | None = None
    _visited: int = field(default=0, init=False, repr=False)

    def __attrs_post_init__(self) -> None:
        require_count("empties", self.empties)
        require_extra("the compiled solver", "solver", "numba")

    def get(self, board: Board) -> LazyVerdict | None:
        is_ours = board.grid is Board.grid and board.empties <= self.empties
        return LazyVerdict(self, board) if is_ours and board.outcome() is None else None

    @property
    def positions(self) -> int:
        return self._visited

    def between(self, board: Board, low: int, high: int) -> int:
        """The outcome if it lies between `low` and `high`, and otherwise a bound on it."""
        if board.turn is MAX:
            return self._kernel.between(board.black, board.white, low, high, self._count)
        return -self._kernel.between(board.white, board.black, -high, -low, self._count)

    def line(self, board: Board, outcome: int) -> Iterator[tuple[str, Board]]:
        """Each move and position of a line of best play, given the exact `outcome`."""
        while board.outcome() is None:
            move = next(
                each
                for each in self._hash_move_first(board)
                if self._achieves(board, each, outcome)
            )
            yield move, (board := board.play(move))

    def order_key(self, board: Board, move: str) -> int:
        """A key that puts the moves in the compiled search's own order."""
        if board.grid is not Board.grid:
            return board.priority(move)
        return -self._kernel.move_cost(*board.play(move).sides)

    def _count(self, visited: int) -> None:
        self._visited += visited
        if self.limit is not None and self.positions > self.limit:
            raise BudgetError(f"the solver's budget ran out after {self.positions:,} positions")

    def _hash_move_first(self, board: Board) -> list[str]:
        hash_move = self._kernel.hash_move(*board.sides)
        return sorted(board.moves(), key=lambda move: board.grid.bit.get(move) != hash_move)

    def _achieves(self, board: Board, move: str, outcome: int) -> bool:
        if board.turn is MAX:
            return self.between(board.play(move), outcome - 2, outcome) >= outcome
        return self.between(board.play(move), outcome, outcome + 2) <= outcome

    @cached_property
    def _kernel(self) -> Kernel:
        kernel: Kernel = compiled().Kernel(self.empties)
        return kernel


@cache
@off_the_clock()
def compiled() -> ModuleType:
    """Import the compiled code, which takes half a second, and compiles it if that was never done.

    A thread does the work, since LLVM's callbacks would swallow a Ctrl-C that came in this one.
    """
    importing = Thread(target=import_module, args=["games.othello.compiled"], daemon=True)
    importing.start()
    importing.join()
    return import_module("games.othello.compiled")


@frozen(slots=False, eq=False)
class LazyVerdict:
    """The verdict on a position, which is solved only when its `outcome` is read."""

    solver: Solver
    board: Board

    @cached_property
    def outcome(self) -> int:
        return self.solver.between(self.board, -66, 66)

    @property
    def distance(self) -> int:
        return self.board.empties


@layer
def windowed_leaves(step: Step) -> Step:
    """Solve an exact leaf only within alpha and beta, and follow a best one to the game's end."""

    def windowed(search: Search, tree: Tree[Node[State]], alpha: Score, beta: Score) -> Found:
        node = tree.value
        if not isinstance(ending := getattr(node.state, "verdict", None), LazyVerdict):
            return step(search, tree, alpha, beta)

        def scored(margin: int) -> Score:
            sign = (margin > 0) - (margin < 0)
            return sign, margin, -sign * node.ply

        low = MARGINS.start + 2 * (bisect_right(MARGINS, alpha, key=scored) - 1)
        high = MARGINS.start + 2 * bisect_left(MARGINS, beta, key=scored)
        margin = ending.solver.between(ending.board, low, high)
        if not low < margin < high:
            return scored(margin), (node,)
        rest = [(node.move, ending.board), *ending.solver.line(ending.board, margin)]
        plies = enumerate(rest, start=node.ply - ending.distance)
        return scored(margin), tuple(Node(board, move, ply) for ply, (move, board) in plies)

    return windowed
