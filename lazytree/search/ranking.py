"""A driver that finds the exact scores of several root moves (multi-PV)."""

from operator import itemgetter

from attrs import evolve, frozen

from lazytree.errors import LazytreeError, require_count
from lazytree.game import MAX, GameTree, State
from lazytree.node import Node
from lazytree.search.drivers import Driver
from lazytree.search.layers import Search
from lazytree.search.result import Found, Result, conclude, game_order
from lazytree.search.scoring import HIGHEST, LOWEST, Score, just_above, just_below


@frozen
class BestMoves(Driver):
    """Give the result a `ranking` of the best `n` root moves, or of all, each with its line.

    Equal moves come in the game's order, or are shuffled by `seed`. Every score in the ranking is
    exact, so a bound is never mistaken for a tie.

    >>> from lazytree import alphabeta, from_nested, pipe
    >>> result = pipe([[5, -9], [5, 7], [6, 1]], from_nested, alphabeta(driver=BestMoves(2)))
    >>> [(each.move, each.value) for each in result.ranking]
    [(1, 5), (2, 1)]
    """

    n: int | None = None
    seed: int | None = None

    def __attrs_post_init__(self) -> None:
        if self.n is not None:
            require_count("n", self.n, least=1)
        if not isinstance(self.seed, int | None):
            raise LazytreeError(f"seed must be an int, not {self.seed!r}")

    def drive(self, search: Search, tree: GameTree) -> Result:
        # A search of the root itself bounds every move, and lets the hints put the best one first.
        top, path = best = search(tree, LOWEST, HIGHEST)
        if len(path) == 1:
            return conclude(best)
        contenders = self._in_order(self._contenders(search, tree, top), tree.value)
        ranking = tuple(map(conclude, self._best_of(contenders, tree.value)))
        return evolve(ranking[0], ranking=ranking)

    def _contenders(self, search: Search, tree: GameTree, top: Score) -> list[Found]:
        """The exact result of every move that was at least as good as the n-th best so far."""
        root = tree.value
        exact: list[Found] = []
        for child in tree.children():
            alpha, beta = LOWEST, HIGHEST
            if self.n and len(exact) >= self.n:
                nth, _ = self._best_of(exact, root)[-1]
                alpha, beta = just_below(min(top, nth)), just_above(max(top, nth))
            reached, path = search(child, alpha, beta)
            if alpha < reached < beta:
                exact.append((reached, (root, *path)))
        return exact

    def _in_order(self, results: list[Found], root: Node[State]) -> list[Found]:
        tie_break = game_order(root.state, self.seed)

        def by_first_move(found: Found) -> int:
            _, (_root, child, *_) = found
            return tie_break(child)

        return sorted(results, key=by_first_move)

    def _best_of(self, results: list[Found], root: Node[State]) -> list[Found]:
        return sorted(results, key=itemgetter(0), reverse=root.state.turn is MAX)[: self.n]


class StableBestMoves(BestMoves):
    """Equal moves keep the tree's order, for a player such as Turochamp that breaks ties by it."""

    def _in_order(self, results: list[Found], root: Node[State]) -> list[Found]:
        return results
