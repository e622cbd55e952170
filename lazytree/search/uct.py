"""One simulation of UCT: descend, add a node, estimate it, and back the estimate up."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from itertools import pairwise
from math import inf, log, sqrt
from numbers import Real
from random import Random
from typing import Any

from attrs import define

from lazytree.errors import LazytreeError
from lazytree.game import CHANCE
from lazytree.node import Node
from lazytree.search.branches import Branch
from lazytree.search.proofs import SIDES, Solver
from lazytree.search.result import nobody_chooses
from lazytree.states.naming import has_an_equality, place
from lazytree.states.odds import chance_of, odds_fault, require_odds
from lazytree.wording import one_line

Priors = Callable[[Any], Mapping[Any, float]]
"""From a state to a weight for each of its moves. A move that is left out has none."""

PATIENCE = 100


@define
class Uct:
    """The settings of one search, and the `room` that it has left for nodes."""

    estimate: Callable[[Node[Any]], float]
    exploration: float
    priors: Priors | None
    solver: Solver
    random: Random
    room: int
    _seen: tuple[int, float, float] = (0, 0, 0)  # the estimates' number, sum, and sum of squares
    _origin: float = 0  # the first estimate, from which those sums are measured
    _bonus: float = 1
    _idle: int = 0  # the latest simulations that ended in a proof, and so told nothing new

    def simulate(self, root: Branch) -> None:
        path = self._descent(root)
        tip = path[-1]
        self._idle = 0 if tip.proof is None or not tip.visits else self._idle + 1
        value = self.estimate(tip.tree.value) if tip.proof is None else tip.proof
        for branch in path:
            branch.visits += 1
            branch.total += value
        for child, parent in pairwise(reversed(path)):
            if child.proof is not None:
                self.solver.prove(parent)
        self._rescale(value)

    def regrow(self, root: Branch, old: Branch) -> None:
        """Give `root` the statistics of an earlier search, level by level.

        That one's stages are spent, and may have differed, so nodes and proofs are made anew.
        """
        pairs = [(root, old)]
        root.visits, root.total = old.visits, old.total
        for branch, old in pairs:
            known = {_identity(each): each for each in old.children}
            for _ in range(len(old.children) + old.is_whole):
                if (child := self._grow(branch)) and (was := known.get(_identity(child))):
                    child.visits, child.total = was.visits, was.total
                    pairs.append((child, was))
        for branch, _ in reversed(pairs):
            self.solver.prove(branch)

    def _descent(self, root: Branch) -> list[Branch]:
        """Down to a node that is new, or proved, or has no child to go on with."""
        path = [tip := root]
        while tip.proof is None and (tip.visits or tip is root) and (child := self._next(tip)):
            path.append(tip := child)
        return path

    def _next(self, branch: Branch) -> Branch | None:
        """The child to go on with. Without priors, a player tries each move once first."""
        turn = branch.tree.value.state.turn
        while not branch.is_whole and (child := self._grow(branch)):
            if turn in SIDES and not self.priors:
                return child
        if not branch.children:
            return None
        if turn is CHANCE:
            return self._drawn(branch) if branch.is_whole else None
        if turn not in SIDES:
            raise nobody_chooses(branch.tree.value)
        return self._most_promising(branch, SIDES[turn])

    def _most_promising(self, branch: Branch, side: int) -> Branch | None:
        """The greatest mean plus a bonus for doubt: √(ln N / n), or with priors P √N / (1 + n)."""
        visits = branch.visits or 1
        bonus = self._bonus * (sqrt(visits) if self.priors else sqrt(log(visits)))
        best, most = None, -inf
        for child in branch.children:  # `max` would make a call for each child
            if child.proof is not None:  # the other moves get a turn, or no proof would be finished
                promise = side * child.proof if self._idle < PATIENCE else -inf
            elif self.priors:
                mean = child.value if child.visits else branch.value
                promise = side * mean + bonus * child.prior / (1 + child.visits)
            elif child.visits:
                promise = side * child.total / child.visits + bonus / sqrt(child.visits)
            else:
                promise = inf
            if promise > most or best is None:
                best, most = child, promise
        return best

    def _drawn(self, branch: Branch) -> Branch:
        return self.random.choices(branch.children, [each.prior for each in branch.children])[0]

    def _grow(self, branch: Branch) -> Branch | None:
        if branch.is_whole or not self.room:
            return None
        if child := branch.grow():
            self.room -= 1
        if branch.children and (branch.is_whole or not self.room):
            self._weigh(branch)
            self.solver.prove(branch)
        return child

    def _weigh(self, branch: Branch) -> None:
        """Once a node has all the children that it will get."""
        node, moves = branch.tree.value, [each.tree.value.move for each in branch.children]
        if node.state.turn is not CHANCE:
            weights = _shares(self.priors(node.state), moves, node) if self.priors else []
        elif branch.is_whole:
            require_odds(node, weights := [chance_of(node, move) for move in moves])
        else:
            branch.is_whole = not odds_fault(weights := [chance_of(node, move) for move in moves])
        for child, weight in zip(branch.children, weights, strict=False):
            child.prior = weight

    def _rescale(self, value: float) -> None:
        """The bonus is in standard deviations of the estimates, so that it suits any scale."""
        number, total, squares = self._seen
        self._origin = self._origin if number else value
        value -= self._origin
        self._seen = number, total, squares = number + 1, total + value, squares + value * value
        variance = squares / number - (total / number) ** 2
        self._bonus = self.exploration * (sqrt(variance) if variance > 0 else 1)


def _identity(branch: Branch) -> object:
    """Among its siblings. Moves may print alike, and states without an `==` are never equal."""
    node = branch.tree.value
    return str(node.move), node.state if has_an_equality(node.state) else None


def _shares(priors: object, moves: list[Any], node: Node[Any]) -> list[float]:
    """If no move has a weight, they are all alike."""
    weights: list[Any]
    weights = [priors.get(move, 0) for move in moves] if isinstance(priors, Mapping) else [None]
    if not all(isinstance(each, Real) and 0 <= float(each) < inf for each in weights):
        raise LazytreeError(
            f"the priors are {one_line(repr(priors), 80)} at {place(node)}: "
            "give a dict from moves to weights, none negative"
        )
    total = sum(weights)
    return [weight / total if total else 1 / len(moves) for weight in weights]
