"""Uniform trees with random leaves, on which the theory of alpha-beta can be tested."""

from __future__ import annotations

from functools import reduce
from hashlib import blake2b

from attrs import field, frozen

from lazytree.errors import IllegalMoveError, LazytreeError, require_count, require_share
from lazytree.game import MAX, MIN, Turn, game_tree
from lazytree.node import Node
from lazytree.tree import Tree


def random_tree(
    branching: int, depth: int, *, seed: int = 0, best_first: float | None = None
) -> Tree[Node[Uniform, int]]:
    """The game tree with `branching` moves everywhere, and random leaves `depth` plies down.

    `best_first` is the chance that a node's best move comes first. At 1, alpha-beta evaluates the
    fewest leaves that it can, and at 0 all of them. Without it, the leaves are independent.

    >>> from lazytree import Counts, alphabeta, count_visited, pipe
    >>> for order in 1, None, 0:
    ...     counts = Counts()
    ...     _ = pipe(random_tree(5, 5, best_first=order), count_visited(counts), alphabeta())
    ...     print(counts.evaluated)
    149
    943
    3125
    """
    return game_tree(Uniform.root(branching, depth, seed=seed, best_first=best_first))


@frozen
class Uniform:
    """A node of a `random_tree`.

    To know its best moves and still be lazy, the tree must be valued from the top down. So each
    node has its `worth` from the start: its minimax value for the mover, as a quantile of the
    values at its ply.
    """

    branching: int
    depth: int
    seed: int
    best_first: float | None
    path: tuple[int, ...]
    worth: float = field(eq=False, repr=False)
    window: tuple[float, float] = field(default=(0, 1), eq=False, repr=False)

    draw_value = None
    bounds = 0, 1

    @classmethod
    def root(
        cls, branching: int, depth: int, *, seed: int = 0, best_first: float | None = None
    ) -> Uniform:
        require_count("branching", branching, least=1)
        require_count("depth", depth)
        if not hasattr(seed, "__index__"):
            raise LazytreeError(f"seed must be a whole number, not {seed!r}")
        if best_first is not None:
            require_share("best_first", best_first)
        return cls(int(branching), int(depth), int(seed), best_first, (), _random(int(seed)))

    @property
    def turn(self) -> Turn:
        return MIN if len(self.path) % 2 else MAX

    @property
    def plies_left(self) -> int:
        return self.depth - len(self.path)

    def moves(self) -> range:
        return range(self.branching if self.plies_left else 0)

    def outcome(self) -> float | None:
        return None if self.plies_left else quantile(self)

    def play(self, move: int) -> Uniform:
        if move not in self.moves():
            raise IllegalMoveError(move, self.moves()[:100])
        b, path = self.branching, (*self.path, int(move))
        best = self.worth ** (1 / b)  # the greatest of b quantiles is below x with chance x ** b
        luck, best_move = _random(self.seed, path), self._best_move()
        if best_move is not None:
            worth, alpha, beta = best if move == best_move else best * luck, 0, 1
        else:  # each move beats the one before, and stays inside the window, so none ever cuts
            alpha, beta = (each ** (1 / b) for each in self.window)
            step = (best - alpha) / b
            alpha += step * move
            worth = best if move == b - 1 else alpha + step * (1 + luck) / 2
        settings = b, self.depth, self.seed, self.best_first
        return Uniform(*settings, path, 1 - worth, (1 - beta, 1 - alpha))

    def _best_move(self) -> int | None:
        """The best move's place, or None for the worst order, in which every move improves."""
        b, luck = self.branching, _random(self.seed, self.path, "order")
        first = 1 / b if self.best_first is None else self.best_first
        if luck < first or b == 1:
            return 0
        if luck < first * b:
            return 1 + int((b - 1) * _random(self.seed, self.path, "place"))
        return None

    def reseeded(self, seed: int) -> Uniform:
        """The node at this place in another tree of this kind."""
        root = self.root(self.branching, self.depth, seed=seed, best_first=self.best_first)
        return reduce(Uniform.play, self.path, root)


def quantile(state: Uniform) -> float:
    """A node's minimax value for MAX, on its own ply's scale.

    A tree that is cut at some depth and scored by this has the leaves of the tree of that depth.
    """
    return state.worth if state.turn is MAX else 1 - state.worth


def _random(*key: object) -> float:
    """A number from 0 to 1 that depends on the key alone, and not on the order of the calls."""
    return int.from_bytes(blake2b(repr(key).encode(), digest_size=6).digest()) / 2**48
