"""What Monte Carlo search can prove, and which move it then plays."""

from __future__ import annotations

from math import inf, nextafter
from typing import NamedTuple

from attrs import evolve

from lazytree.game import CHANCE, MAX, MIN, State, Turn
from lazytree.protocols import bounds_of, has_chance
from lazytree.search.branches import Branch
from lazytree.search.mean import average
from lazytree.search.result import STAND_PAT, Result, first_move, is_the_end
from lazytree.search.scoring import estimated, reported
from lazytree.states.outcomes import known_draw_value

SIDES = {MAX: 1, MIN: -1}


class Solver(NamedTuple):
    """For each side, the payoff from which on it need look for no better move."""

    enough: dict[Turn, float]

    @classmethod
    def of(cls, state: State) -> Solver:
        """The game's `bounds`. Without them any win will do, unless values get averaged."""
        if bounds := bounds_of(state):
            return cls({MAX: bounds[1], MIN: -bounds[0]})
        if has_chance(state) or (draw := known_draw_value(state)) is None:
            return cls({MAX: inf, MIN: inf})
        return cls({MAX: nextafter(draw, inf), MIN: nextafter(-draw, inf)})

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
        """A player's tried moves: a proved win first, a proved loss last, and else by visits."""
        if (turn := branch.tree.value.state.turn) not in SIDES:
            return []

        def merit(child: Branch) -> tuple[bool, bool, int, float]:
            is_the_proof = branch.proof is not None and child.proof == branch.proof
            is_lost = self._wins(turn.rival, child)
            return is_the_proof, not is_lost, child.visits, SIDES[turn] * child.value

        return sorted((each for each in branch.children if each.is_tried), key=merit, reverse=True)

    def result(self, root: Branch) -> Result:
        """The line of the best moves, with a `ranking` of those that the root has tried."""
        state = root.tree.value.state
        ranking = tuple(self._result_of(each) for each in self.ranked(root))
        best = ranking[0] if ranking else evolve(self._result_of(root), line=first_move(state))
        return evolve(best, solved=root.proof is not None, ranking=ranking, simulations=root.visits)

    def _result_of(self, first: Branch) -> Result:
        path = [first]
        while below := self.ranked(path[-1]):
            path.append(below[0])
        moves = (each.tree.value.move for each in path)
        line = tuple(move for move in moves if move is not STAND_PAT)
        is_proved = first.proof is not None
        is_decided = is_proved and is_the_end(path[-1].tree.value.state)
        value = reported(first.value)
        return Result(value, line, is_decided, solved=is_proved, simulations=first.visits)

    def _wins(self, turn: Turn, branch: Branch) -> bool:
        return branch.proof is not None and SIDES[turn] * branch.proof >= self.enough[turn]
