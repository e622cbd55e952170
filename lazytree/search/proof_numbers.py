"""Proof-number search, which proves who wins by expanding the tree where a proof is nearest."""

from __future__ import annotations

from collections.abc import Container
from itertools import islice
from math import inf
from numbers import Real
from operator import itemgetter

from attrs import Factory, define, evolve
from more_itertools import ilen

from lazytree.errors import LazytreeError, LimitError, require_count
from lazytree.game import MAX, MIN, GameTree, M, State, Turn
from lazytree.node import Node
from lazytree.parts import Fact, has_met
from lazytree.search.result import STAND_PAT, Found, Result, conclude, is_the_end, no_player_error
from lazytree.search.scoring import HIGHEST, LOWEST, Score, estimated, score, zero
from lazytree.states.naming import place
from lazytree.states.outcomes import draw_value
from lazytree.steps import stage
from lazytree.tree import Tree

_WIN, _DRAW = 1, 0

_MAX_COUNTED = 100
"""A new node's moves are counted no further than this, since they may be endless."""


@stage(Fact.SEARCHES)
def proof_number(
    tree: Tree[Node[State, M]], *, size: int = 100_000, draw: float | None = None
) -> Result[M]:
    """Prove a win, a loss or a draw. It raises `LimitError` if it needs more than `size` nodes.

    Law: a `solved` value is above, below or equal to `draw` just as the game's own value is. The
    winner can force that value, but may have a larger win or a shorter line.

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
    if draw is None:  # test an assumed draw value against the outcomes that were met
        draw_value(state, met=prover.outcomes)
    is_a_guess = prover.missed_a_move or has_met(tree, Fact.DROPS) or has_met(tree, Fact.GUESSES)
    return evolve(result, solved=False) if is_a_guess else result


@define(eq=False)
class _ProofNode:
    """A node in memory. Once it is solved, it keeps the line that was `found` and no children."""

    tree: GameTree
    turn: Turn
    needs: dict[Turn, float]
    """The proof and disproof numbers: how many more leaves each side must solve to succeed."""
    children: list[_ProofNode] = Factory(list)
    found: Found | None = None

    def most_proving(self) -> _ProofNode:
        return min(self.children, key=lambda child: child.needs[self.turn])

    def update_numbers(self) -> bool:
        """Recompute the numbers from the children's, and return whether they have changed.

        The player to move needs only one child to succeed, and the opponent needs them all.
        """
        mover, rival, before = self.turn, self.turn.rival, self.needs
        self.needs = {
            mover: min([child.needs[mover] for child in self.children]),
            rival: sum([child.needs[rival] for child in self.children]),
        }
        return self.needs != before

    def collapse(self) -> int:
        """Keep the best solved line, free all the nodes below, and return how many there were."""
        choose = max if self.turn is MAX else min
        best, path = choose((it.found for it in self.children if it.found), key=itemgetter(0))
        freed = list(self.children)
        for each in freed:
            freed += each.children
        self.found, self.children = (best, (self.tree.value, *path)), []
        return len(freed)


@define(eq=False)
class _Prover:
    """Proves whether a `side` can force a `goal`, and records what its proofs rest on."""

    tree: GameTree
    size: int
    draw: float
    side: Turn = MAX
    goal: int = _WIN
    outcomes: set[float] = Factory(set)
    met_the_horizon: bool = False
    missed_a_move: bool = False

    def verdict(self, mover: Turn) -> Result:
        for side in mover, mover.rival:
            if self.reaches_goal(found := self.prove(side, _WIN)):
                return evolve(conclude(found), solved=True)
        if self.met_the_horizon:  # a win may lie past it, unless each side can force a draw
            for side in mover, mover.rival:
                if not self.reaches_goal(drawn := self.prove(side, _DRAW)):
                    return Result(self.draw, conclude(found).line[:1], solved=False)
                found = drawn if side is mover else found
        return evolve(conclude(found), solved=True)

    def prove(self, side: Turn, goal: int) -> Found:
        """Run one search, and return the line of best play within its proof or its disproof."""
        self.side, self.goal = side, goal
        node = root = self.new_node(self.tree, above=())
        path, room = {root.tree.value.state: root}, self.size - 1
        while root.found is None:
            while node.children:
                node = node.most_proving()
                path[node.tree.value.state] = node
            room -= self.expand(node, path, room)
            # Where the numbers stay the same, the most-proving leaf is still below this node.
            while node.found or node.update_numbers():
                if node.children and 0 in node.needs.values():
                    room += node.collapse()
                if node is root:
                    break
                path.popitem()
                node = next(reversed(path.values()))
        return root.found

    def expand(self, node: _ProofNode, path: Container[State], room: int) -> int:
        """Build the node's children until one wins for the player to move, and return how many."""
        children = node.children
        for tree in node.tree.children():
            if len(children) == room:
                raise LimitError(
                    f"proof_number has no proof within its size of {self.size:,} nodes: "
                    "raise the size, prune the tree, or give a later position"
                )
            children.append(self.new_node(tree, path))
            if children[-1].needs[node.turn] == 0:
                return len(children)
        if not children:
            leaf = self.solved_node(node.tree, self.score_of_unknown())
            node.needs, node.found = leaf.needs, leaf.found
        elif _count_moves(node.tree.value, len(children) + 1) != len(children):
            self.missed_a_move = True
        return len(children)

    def new_node(self, tree: GameTree, above: Container[State]) -> _ProofNode:
        """Make a node. The opponent needs a leaf for each move, so forcing lines come first."""
        node = tree.value
        if node.state.outcome() is not None:
            return self.solved_node(tree, self.score_of_end(node))
        if (turn := node.state.turn) not in (MAX, MIN):
            raise no_player_error(node)
        if node.state in above:  # no forced win needs a repetition, and endless play is a draw
            reached = self.score_of_unknown() if node.move is STAND_PAT else estimated(self.draw)
            return self.solved_node(tree, reached)
        return _ProofNode(tree, turn, {turn: 1, turn.rival: _count_moves(node, _MAX_COUNTED)})

    def solved_node(self, tree: GameTree, reached: Score) -> _ProofNode:
        found = reached, (tree.value,)
        winner = self.side if self.reaches_goal(found) else self.side.rival
        return _ProofNode(tree, winner, {winner: 0, winner.rival: inf}, found=found)

    def reaches_goal(self, found: Found) -> bool:
        (won, _, _), _ = found
        return won * self.side.sign >= self.goal

    def score_of_end(self, end: Node[State]) -> Score:
        if not is_the_end(end.state):  # it is an endgame table's expected value
            return self.score_of_unknown()
        _, outcome, _ = reached = score(end, zero, draw_of=lambda _: self.draw)
        self.outcomes.add(outcome)
        return reached

    def score_of_unknown(self) -> Score:
        """An unfinished leaf counts against the side that has something to prove."""
        self.met_the_horizon = True
        return LOWEST if self.side is MAX else HIGHEST


def _count_moves(node: Node[State], most: int) -> int:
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
