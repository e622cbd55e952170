"""The part of a lazy tree that Monte Carlo search has built, and what it knows of each node."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from math import inf, ulp
from typing import Any, NamedTuple

from attrs import Factory, define

from lazytree.game import CHANCE, MAX, MIN, Node, State, Turn, has_chance
from lazytree.search.expectimax import average
from lazytree.search.result import STAND_PAT, Result, is_the_end
from lazytree.search.scoring import estimated, score
from lazytree.tree import Tree

SIDES = {MAX: 1, MIN: -1}


@define(eq=False)
class Branch:
    """A node, the `total` of the simulations through it, and its value once that is a `proof`."""

    tree: Tree[Node[Any]]
    proof: float | None = None
    visits: int = 0
    total: float = 0
    prior: float = 0
    children: list[Branch] = Factory(list)
    unbuilt: Iterator[Tree[Node[Any]]] | None = None
    is_whole: bool = False  # it has no more children

    @classmethod
    def of(cls, tree: Tree[Node[Any]]) -> Branch:
        is_over = tree.value.state.outcome() is not None
        return cls(tree, score(tree.value)[1] if is_over else None)

    @property
    def value(self) -> float:
        return self.total / (self.visits or 1) if self.proof is None else self.proof

    def grow(self) -> Branch | None:
        """Build one more child, if there is one."""
        self.unbuilt = self.unbuilt or self.tree.children()
        if (tree := next(self.unbuilt, None)) is None:
            self.unbuilt, self.is_whole = None, True
            return None
        self.children.append(child := Branch.of(tree))
        return child

    def __iter__(self) -> Iterator[Branch]:
        """This node and all below it, level by level."""
        waiting = deque([self])
        while waiting:
            yield (branch := waiting.popleft())
            waiting += branch.children


class Solver(NamedTuple):
    """For each side, the payoff from which on it need look for no better move."""

    enough: dict[Turn, float]

    @classmethod
    def of(cls, state: State) -> Solver:
        """The game's `bounds`. Without them any win will do, unless values get averaged."""
        any_win = inf if has_chance(state) else ulp(0)
        low, high = getattr(state, "bounds", (-any_win, any_win))
        return cls({MAX: high, MIN: -low})

    def prove(self, branch: Branch) -> None:
        """A node is proved once one move wins, or once all its children are proved."""
        node = branch.tree.value
        turn, proved = node.state.turn, [each for each in branch.children if each.proof is not None]
        are_all = branch.is_whole and 0 < len(proved) == len(branch.children)
        if turn is CHANCE and are_all:
            rolls = [(each.tree.value.move, estimated(each.value)) for each in proved]
            branch.proof = average(node, rolls)[1]
        elif turn in SIDES and (are_all or any(self._wins(turn, each) for each in proved)):
            branch.proof = (max if turn is MAX else min)(each.value for each in proved)

    def ranked(self, branch: Branch) -> list[Branch]:
        """A player's moves: a proved win first and a proved loss last, and else by their visits."""
        if (turn := branch.tree.value.state.turn) not in SIDES:
            return []
        rival = MIN if turn is MAX else MAX

        def merit(child: Branch) -> tuple[bool, bool, int, float]:
            is_the_proof = branch.proof is not None and child.proof == branch.proof
            return (
                is_the_proof,
                not self._wins(rival, child),
                child.visits,
                SIDES[turn] * child.value,
            )

        return sorted(branch.children, key=merit, reverse=True)

    def result(self, root: Branch) -> Result:
        """The line of the most visited moves, with a `ranking` of those that the root has tried."""
        tried = (each for each in self.ranked(root) if each.visits or each.proof is not None)
        if not (ranking := tuple(map(self._line_from, tried))):
            is_over, is_proved = root.tree.value.state.outcome() is not None, root.proof is not None
            return Result(root.value, (), is_over, solved=is_proved, simulations=root.visits)
        best, is_proved = ranking[0], root.proof is not None
        return Result(best.value, best.line, best.decided, None, is_proved, ranking, root.visits)

    def _line_from(self, first: Branch) -> Result:
        path = [first]
        while (below := self.ranked(path[-1])) and (below[0].visits or below[0].proof is not None):
            path.append(below[0])
        moves = (each.tree.value.move for each in path)
        line, is_proved = (
            tuple(move for move in moves if move is not STAND_PAT),
            first.proof is not None,
        )
        is_over = is_the_end(path[-1].tree.value.state)
        return Result(first.value, line, is_proved and is_over, None, is_proved, (), first.visits)

    def _wins(self, turn: Turn, branch: Branch) -> bool:
        return branch.proof is not None and SIDES[turn] * branch.proof >= self.enough[turn]


class Subtree:
    """What one `mcts` leaves for the next: the part below the next root keeps its statistics.

    Its `len` is the number of nodes held. A copy of it is empty.

    >>> from games.connect4 import Board
    >>> from lazytree import game_tree, mcts, pipe
    >>> search = mcts(simulations=500, kept=Subtree())
    >>> *_, first = pipe(Board(), game_tree, search)
    >>> *_, reply = pipe(Board().play(first.move), game_tree, search)
    >>> reply.simulations == first.ranking[0].simulations + 500
    True
    """

    def __init__(self) -> None:
        self.root: Branch | None = None

    def __len__(self) -> int:
        return sum(1 for _ in self.root or ())

    def __reduce__(self) -> tuple[Any, ...]:
        return Subtree, ()

    def __repr__(self) -> str:
        return "Subtree()"
