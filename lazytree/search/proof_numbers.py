"""Proof-number search: who wins, found by always growing the tree where an answer is nearest."""

from __future__ import annotations

from collections.abc import Container
from itertools import islice
from math import inf
from numbers import Real
from operator import itemgetter
from typing import Any

from attrs import Factory, define, evolve
from more_itertools import ilen

from lazytree.errors import LazytreeError, LimitError, require_count
from lazytree.game import MAX, MIN, State, Turn
from lazytree.node import Node
from lazytree.parts import Fact, has_met
from lazytree.search.result import STAND_PAT, Found, Result, conclude, is_the_end, nobody_chooses
from lazytree.search.scoring import HIGHEST, LOWEST, Score, estimated, score, zero
from lazytree.states.naming import place
from lazytree.states.outcomes import draw_value
from lazytree.steps import stage
from lazytree.tree import Tree

GameTree = Tree[Node[Any]]

WIN, DRAW = 1, 0

MANY = 100
"""A new node's moves are counted no further than this, since they may be endless."""


@stage(Fact.SEARCHES)
def proof_number(tree: GameTree, *, size: int = 100_000, draw: float | None = None) -> Result:
    """Prove a win, a loss or a draw, best first. To hold more than `size` nodes is a `LimitError`.

    Law: a `solved` value is above, below or equal to `draw` just as the game's own value is.
    The winner can force that value, but may have a larger win or a shorter line.

    An unfinished leaf proves nothing, and a position that repeats one above it is a draw. If
    nothing is proved, the value is `draw`, which is the game's `draw_value` unless it is given.

    >>> from games.tictactoe import Board
    >>> from lazytree import game_tree, pipe
    >>> pipe(Board.parse("XX./OO./..."), game_tree, proof_number())
    Result(value=1, line=(2,), decided=True, solved=True)
    """
    require_count("size", size, least=1)
    state = tree.value.state
    prover = _Prover(tree, size, _read_draw(draw_value(state) if draw is None else draw))
    result = prover.verdict(MIN if state.turn is MIN else MAX)
    if draw is None:  # a game that states none was taken on trust
        draw_value(state, met=prover.outcomes)
    is_a_guess = prover.missed_a_move or has_met(tree, Fact.DROPS) or has_met(tree, Fact.GUESSES)
    return evolve(result, solved=False) if is_a_guess else result


@define(eq=False)
class _Held:
    """A node in memory. Once it is answered, it keeps the line that it `found` and no children."""

    tree: GameTree
    turn: Turn
    needs: dict[Turn, float]
    """Its proof and disproof numbers: how many more leaves each side needs, to have its way."""
    children: list[_Held] = Factory(list)
    found: Found | None = None

    def most_proving(self) -> _Held:
        return min(self.children, key=lambda child: child.needs[self.turn])

    def recount(self) -> bool:
        """The player to move needs any one child, and its rival all. Say whether that is news."""
        mover, rival, before = self.turn, self.turn.rival, self.needs
        self.needs = {
            mover: min([child.needs[mover] for child in self.children]),
            rival: sum([child.needs[rival] for child in self.children]),
        }
        return self.needs != before

    def close(self) -> int:
        """Keep the best answered line, free all that lies below, and say how many nodes that is."""
        choose = max if self.turn is MAX else min
        best, path = choose((it.found for it in self.children if it.found), key=itemgetter(0))
        freed = list(self.children)
        for each in freed:
            freed += each.children
        self.found, self.children = (best, (self.tree.value, *path)), []
        return len(freed)


@define(eq=False)
class _Prover:
    """It asks whether a `side` can force a `goal`, and notes what the answers rest on."""

    tree: GameTree
    size: int
    draw: float
    side: Turn = MAX
    goal: int = WIN
    outcomes: set[float] = Factory(set)
    met_the_horizon: bool = False
    missed_a_move: bool = False

    def verdict(self, mover: Turn) -> Result:
        for side in mover, mover.rival:
            if self.is_enough(found := self.ask(side, WIN)):
                return evolve(conclude(found), solved=True)
        if self.met_the_horizon:  # a win may lie past it, unless each side can force a draw
            for side in mover, mover.rival:
                if not self.is_enough(drawn := self.ask(side, DRAW)):
                    return Result(self.draw, conclude(found).line[:1], solved=False)
                found = drawn if side is mover else found
        return evolve(conclude(found), solved=True)

    def ask(self, side: Turn, goal: int) -> Found:
        """One search. It gives the line of best play within its proof, or within its disproof."""
        self.side, self.goal = side, goal
        node = root = self.judged(self.tree, above=())
        path, room = {root.tree.value.state: root}, self.size - 1
        while root.found is None:
            while node.children:
                node = node.most_proving()
                path[node.tree.value.state] = node
            room -= self.expand(node, path, room)
            # Where the numbers stay the same, the most-proving leaf is still below this node.
            while node.found or node.recount():
                if node.children and 0 in node.needs.values():
                    room += node.close()
                if node is root:
                    break
                path.popitem()
                node = next(reversed(path.values()))
        return root.found

    def expand(self, node: _Held, path: Container[State], room: int) -> int:
        """Build its children, up to the first that suits the player to move, and count them."""
        children = node.children
        for tree in node.tree.children():
            if len(children) == room:
                raise LimitError(
                    f"proof_number has no proof within its size of {self.size:,} nodes: "
                    "raise the size, prune the tree, or give a later position"
                )
            children.append(self.judged(tree, path))
            if children[-1].needs[node.turn] == 0:
                return len(children)
        if not children:
            leaf = self.answered(node.tree, self.unknown())
            node.needs, node.found = leaf.needs, leaf.found
        elif _count_moves(node.tree.value, len(children) + 1) != len(children):
            self.missed_a_move = True
        return len(children)

    def judged(self, tree: GameTree, above: Container[State]) -> _Held:
        """A new node. Its rival needs a leaf for each of its moves, so forcing lines come first."""
        node = tree.value
        if node.state.outcome() is not None:
            return self.answered(tree, self.scored(node))
        if (turn := node.state.turn) not in (MAX, MIN):
            raise nobody_chooses(node)
        if node.state in above:  # no forced win needs a repetition, and endless play is a draw
            is_a_move = node.move is not STAND_PAT
            return self.answered(tree, estimated(self.draw) if is_a_move else self.unknown())
        return _Held(tree, turn, {turn: 1, turn.rival: _count_moves(node, MANY)})

    def answered(self, tree: GameTree, reached: Score) -> _Held:
        found = reached, (tree.value,)
        winner = self.side if self.is_enough(found) else self.side.rival
        return _Held(tree, winner, {winner: 0, winner.rival: inf}, found=found)

    def is_enough(self, found: Found) -> bool:
        (won, _, _), _ = found
        return won * self.side.sign >= self.goal

    def scored(self, end: Node[Any]) -> Score:
        if not is_the_end(end.state):  # a table's mean over the dice
            return self.unknown()
        _, outcome, _ = reached = score(end, zero, draw_of=lambda _: self.draw)
        self.outcomes.add(outcome)
        return reached

    def unknown(self) -> Score:
        """An unfinished leaf counts against the side that has something to prove."""
        self.met_the_horizon = True
        return LOWEST if self.side is MAX else HIGHEST


def _count_moves(node: Node[Any], most: int) -> int:
    if not (moves := ilen(islice(node.state.moves(), most))):
        raise LazytreeError(f"there are no moves, yet outcome() is None, at {place(node)}")
    return moves


def _read_draw(draw: float | None) -> float:
    if draw is None:
        raise LazytreeError(
            "proof_number proves who wins, but these outcomes are points: "
            "name the outcome to beat, as in proof_number(draw=0), or use alphabeta"
        )
    if not isinstance(draw, Real) or draw != draw:
        raise LazytreeError(f"draw must be a number, not {draw!r}")
    return draw
