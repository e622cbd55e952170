"""Monte Carlo tree search by UCT, as a lazy stream of results."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from itertools import count, islice, pairwise, takewhile
from math import inf, log, nextafter, sqrt
from numbers import Real
from random import Random
from typing import Any, NamedTuple

from attrs import Factory, define, evolve
from more_itertools import first, ichunked, ilen

from lazytree.errors import BudgetError, LazytreeError, PipelineError, require_amount, require_count
from lazytree.game import CHANCE, MAX, MIN, GameTree, M, S, State, Turn
from lazytree.node import Node
from lazytree.parts import Fact, has_met, require_function
from lazytree.protocols import bounds_of, has_chance
from lazytree.search.expectimax import average
from lazytree.search.playouts import Policy, playout, require_policy
from lazytree.search.result import STAND_PAT, Result, first_move, is_the_end, no_player_error
from lazytree.search.scoring import Evaluator, estimated, payoff, reported, require_evaluator, score
from lazytree.states.naming import has_an_equality, place
from lazytree.states.outcomes import chance_of, known_draw_value, odds_fault, require_odds
from lazytree.steps import stage
from lazytree.tree import Tree
from lazytree.wording import one_line

_Priors = Callable[[Any], Mapping[Any, float]]
"""A function from a state to a weight for each of its moves. A move that is left out gets 0."""

_SIGNS = {MAX: 1, MIN: -1}

_MAX_IDLE = 100
"""After so many simulations in a row that end at a proved node, only unproved moves are tried."""


@stage(Fact.SEARCHES)
def mcts(
    tree: Tree[Node[S, M]],
    evaluate: Evaluator[S] | None = None,
    *,
    simulations: int | None = None,
    step: int = 100,
    exploration: float = 1.4,
    policy: Policy | None = None,
    priors: _Priors | None = None,
    size: int = 100_000,
    kept: Subtree | None = None,
    seed: object = 0,
) -> Iterator[Result[M]]:
    """Give a result after every `step` simulations, until there are enough or the root is `solved`.

    A new node is estimated by `evaluate`, or else by one playout with `policy`. The search holds at
    most `size` nodes. A `budget` on the tree also ends the stream, which is never empty.

    >>> from games.tictactoe import Board
    >>> from lazytree import game_tree, pipe
    >>> *_, last = pipe(Board.parse("4 1"), game_tree, mcts())
    >>> last.value, last.solved
    (1, True)
    """
    _require_settings(evaluate, policy, priors, kept)
    require_count("simulations", 1 if simulations is None else simulations, least=1)
    require_count("step", step, least=1)
    require_count("size", size, least=2)
    require_amount("exploration", exploration)
    random, root = Random(f"{seed}"), _MctsNode.of(tree)

    def estimate(node: Node[State]) -> float:
        if evaluate:
            return payoff(node, evaluate)[1]
        return playout(node.state, random, policy, node.ply)

    search = _Uct(estimate, exploration, priors, _Solver.of(tree.value.state), random, size - 1)

    def results() -> Iterator[Result[M]]:
        numbers = takewhile(lambda _: root.proof is None, islice(count(), simulations))
        reported_visits = None
        with suppress(BudgetError):
            if kept is not None:
                _reuse_subtree(kept, root, search)
            for some in ichunked(numbers, step):
                room = search.room
                for _ in some:
                    search.simulate(root)
                reported_visits = root.visits
                yield search.solver.result(root)
                if search.room == room:
                    next(tree.children(), None)  # a budget is checked only when a node is built
        if reported_visits != root.visits:
            yield search.solver.result(root)

    return map(_unproved, results()) if has_met(tree, Fact.GUESSES) else results()


def _require_settings(evaluate: object, policy: object, priors: object, kept: object) -> None:
    require_evaluator(evaluate)
    require_policy(policy)
    if evaluate and policy:
        raise PipelineError(
            "an evaluator takes the place of playouts: give it or a policy, not both"
        )
    if priors is not None:
        require_function(priors, "a function of priors", "it takes a state, and weighs its moves")
    if not isinstance(kept, Subtree | None):
        raise PipelineError(f"kept needs a Subtree(), not {kept!r}")


def _unproved(result: Result[M]) -> Result[M]:
    return evolve(result, solved=False, ranking=tuple(map(_unproved, result.ranking)))


class Subtree:
    """The tree that one `mcts` leaves for the next, which reuses the statistics below its root.

    Its `len` is the number of nodes that it holds. A copy of it is empty.

    >>> from games.connect4 import Board
    >>> from lazytree import game_tree, mcts, pipe
    >>> search = mcts(simulations=500, kept=Subtree())
    >>> *_, first = pipe(Board(), game_tree, search)
    >>> *_, reply = pipe(Board().play(first.move), game_tree, search)
    >>> reply.simulations == first.ranking[0].simulations + 500
    True
    """

    def __init__(self) -> None:
        self.root: _MctsNode | None = None

    def __len__(self) -> int:
        return ilen(self.root or ())

    def __reduce__(self) -> tuple[object, ...]:
        return Subtree, ()

    def __repr__(self) -> str:
        return "Subtree()"


def _reuse_subtree(kept: Subtree, root: _MctsNode, search: _Uct) -> None:
    state = root.tree.value.state
    old = first((each for each in kept.root or () if each.tree.value.state == state), None)
    if old:
        search.reuse(root, old)
    kept.root = root


@define(eq=False)
class _MctsNode:
    """A node that the search has built, with the number and the `total` value of its simulations.

    Once its exact value is known, that is its `proof`.
    """

    tree: GameTree
    proof: float | None = None
    visits: int = 0
    total: float = 0
    prior: float = 0
    children: list[_MctsNode] = Factory(list)
    unbuilt: Iterator[GameTree] | None = None
    is_expanded: bool = False  # all its children have been built

    @classmethod
    def of(cls, tree: GameTree) -> _MctsNode:
        is_over = tree.value.state.outcome() is not None
        return cls(tree, score(tree.value)[1] if is_over else None)

    @property
    def value(self) -> float:
        return self.total / (self.visits or 1) if self.proof is None else self.proof

    @property
    def is_tried(self) -> bool:
        return self.visits > 0 or self.proof is not None

    def add_child(self) -> _MctsNode | None:
        """Build one more child, if there is one."""
        self.unbuilt = self.unbuilt or self.tree.children()
        if (tree := next(self.unbuilt, None)) is None:
            self.unbuilt, self.is_expanded = None, True
            return None
        self.children.append(child := _MctsNode.of(tree))
        return child

    def __iter__(self) -> Iterator[_MctsNode]:
        """This node and all below it, level by level."""
        waiting = deque([self])
        while waiting:
            yield (each := waiting.popleft())
            waiting += each.children


@define
class _Uct:
    """The UCT algorithm with the settings of one search, and the `room` that is left for nodes."""

    estimate: Callable[[Node[State]], float]
    exploration: float
    priors: _Priors | None
    solver: _Solver
    random: Random
    room: int
    _moments: tuple[int, float, float] = (0, 0, 0)  # the estimates' number, sum, and sum of squares
    _origin: float = 0  # the first estimate, from which those sums are measured
    _exploration_scale: float = 1
    _idle: int = 0  # how many simulations in a row have ended at a proved node

    def simulate(self, root: _MctsNode) -> None:
        """Select a path, add a node at its end, estimate that node, and back the estimate up."""
        path = self._select(root)
        last = path[-1]
        self._idle = 0 if last.proof is None or not last.visits else self._idle + 1
        value = self.estimate(last.tree.value) if last.proof is None else last.proof
        for each in path:
            each.visits += 1
            each.total += value
        for child, parent in pairwise(reversed(path)):
            if child.proof is not None:
                self.solver.prove(parent)
        self._rescale(value)

    def reuse(self, root: _MctsNode, old: _MctsNode) -> None:
        """Give `root` the statistics of an earlier search, level by level.

        That search may have had other stages, and its budget is spent, so the nodes and the proofs
        are made anew.
        """
        pairs = [(root, old)]
        root.visits, root.total = old.visits, old.total
        for parent, old in pairs:
            known = {_identity(each): each for each in old.children}
            for _ in range(len(old.children) + old.is_expanded):
                if (child := self._add_child(parent)) and (was := known.get(_identity(child))):
                    child.visits, child.total = was.visits, was.total
                    pairs.append((child, was))
        for parent, _ in reversed(pairs):
            self.solver.prove(parent)

    def _select(self, root: _MctsNode) -> list[_MctsNode]:
        """The path down to a node that is new, is proved, or has no child to go on with."""
        path = [last := root]
        while last.proof is None and (last.visits or last is root):
            if (child := self._select_child(last)) is None:
                break
            path.append(last := child)
        return path

    def _select_child(self, parent: _MctsNode) -> _MctsNode | None:
        """The child to go on with. Without priors, a player tries each move once first."""
        turn = parent.tree.value.state.turn
        while not parent.is_expanded and (child := self._add_child(parent)):
            if turn in _SIGNS and not self.priors:
                return child
        if not parent.children:
            return None
        if turn is CHANCE:
            odds = [each.prior for each in parent.children]
            return self.random.choices(parent.children, odds)[0] if parent.is_expanded else None
        if turn not in _SIGNS:
            raise no_player_error(parent.tree.value)
        return self._best_child(parent, _SIGNS[turn])

    def _best_child(self, parent: _MctsNode, side: int) -> _MctsNode | None:
        """The greatest mean plus a bonus: √(ln N / n) in UCB1, or P √N / (1 + n) with priors."""
        visits = parent.visits or 1
        bonus = self._exploration_scale * (sqrt(visits) if self.priors else sqrt(log(visits)))
        best, most = None, -inf
        for child in parent.children:  # `max` would make a call for each child
            if child.proof is not None:
                urgency = side * child.proof if self._idle < _MAX_IDLE else -inf
            elif self.priors:
                mean = child.value if child.visits else parent.value
                urgency = side * mean + bonus * child.prior / (1 + child.visits)
            elif child.visits:
                urgency = side * child.total / child.visits + bonus / sqrt(child.visits)
            else:
                urgency = inf
            if urgency > most or best is None:
                best, most = child, urgency
        return best

    def _add_child(self, parent: _MctsNode) -> _MctsNode | None:
        if parent.is_expanded or not self.room:
            return None
        if child := parent.add_child():
            self.room -= 1
        if parent.children and (parent.is_expanded or not self.room):
            self._set_priors(parent)
            self.solver.prove(parent)
        return child

    def _set_priors(self, parent: _MctsNode) -> None:
        """Give the children their priors or probabilities, once no more of them will be built."""
        node, moves = parent.tree.value, [each.tree.value.move for each in parent.children]
        if node.state.turn is not CHANCE:
            weights = _normalised(self.priors(node.state), moves, node) if self.priors else []
        else:
            weights = [chance_of(node, move) for move in moves]
            if parent.is_expanded:
                require_odds(node, weights)
            else:  # there is no room for more children, but these may be all that there are
                parent.is_expanded = not odds_fault(weights)
        for child, weight in zip(parent.children, weights, strict=False):
            child.prior = weight

    def _rescale(self, value: float) -> None:
        """Measure the bonus in standard deviations of the estimates, so that any scale works."""
        number, total, squares = self._moments
        self._origin = self._origin if number else value
        value -= self._origin
        self._moments = number, total, squares = number + 1, total + value, squares + value * value
        variance = squares / number - (total / number) ** 2
        self._exploration_scale = self.exploration * (sqrt(variance) if variance > 0 else 1)


def _identity(child: _MctsNode) -> object:
    """What tells a child from its siblings. Moves may print alike, and states may lack `==`."""
    node = child.tree.value
    return str(node.move), node.state if has_an_equality(node.state) else None


def _normalised(priors: object, moves: list[object], node: Node[State]) -> list[float]:
    """The priors of the moves, scaled to sum to 1. If they are all 0, the moves are equal."""
    if isinstance(priors, Mapping):
        weights = [priors.get(move, 0) for move in moves]
        if all(isinstance(each, Real) and 0 <= float(each) < inf for each in weights):
            total = sum(weights)
            return [weight / total if total else 1 / len(moves) for weight in weights]
    raise LazytreeError(
        f"the priors are {one_line(repr(priors), 80)} at {place(node)}: "
        "give a dict from moves to weights, none negative"
    )


class _Solver(NamedTuple):
    """MCTS-Solver, which backs up exact values and chooses the move to play.

    For each side, `enough` is the payoff at which it need not look for a better move.
    """

    enough: dict[Turn, float]

    @classmethod
    def of(cls, state: State) -> _Solver:
        """The game's `bounds` are enough. Without them any win is, unless values are averaged."""
        if bounds := bounds_of(state):
            return cls({MAX: bounds[1], MIN: -bounds[0]})
        if has_chance(state) or (draw := known_draw_value(state)) is None:
            return cls({MAX: inf, MIN: inf})
        return cls({MAX: nextafter(draw, inf), MIN: nextafter(-draw, inf)})

    def prove(self, parent: _MctsNode) -> None:
        """A node is proved once one move wins, or once all its children are proved."""
        node = parent.tree.value
        turn, proved = node.state.turn, [each for each in parent.children if each.proof is not None]
        are_all_proved = parent.is_expanded and 0 < len(proved) == len(parent.children)
        if turn is CHANCE and are_all_proved:
            rolls = [(each.tree.value.move, estimated(each.value)) for each in proved]
            parent.proof = average(node, rolls)[1]
        elif turn in _SIGNS and (are_all_proved or any(self._wins(turn, each) for each in proved)):
            parent.proof = (max if turn is MAX else min)(each.value for each in proved)

    def ranked(self, parent: _MctsNode) -> list[_MctsNode]:
        """The moves that were tried: a proved win first, a proved loss last, others by visits."""
        if (turn := parent.tree.value.state.turn) not in _SIGNS:
            return []

        def preference(child: _MctsNode) -> tuple[bool, bool, int, float]:
            is_the_proof = parent.proof is not None and child.proof == parent.proof
            is_lost = self._wins(turn.rival, child)
            return is_the_proof, not is_lost, child.visits, _SIGNS[turn] * child.value

        tried = (each for each in parent.children if each.is_tried)
        return sorted(tried, key=preference, reverse=True)

    def result(self, root: _MctsNode) -> Result:
        """The line of the best moves, with a `ranking` of those that the root has tried."""
        state = root.tree.value.state
        ranking = tuple(self._result_of(each) for each in self.ranked(root))
        best = ranking[0] if ranking else evolve(self._result_of(root), line=first_move(state))
        return evolve(best, solved=root.proof is not None, ranking=ranking, simulations=root.visits)

    def _result_of(self, first: _MctsNode) -> Result:
        path = [first]
        while below := self.ranked(path[-1]):
            path.append(below[0])
        moves = (each.tree.value.move for each in path)
        line = tuple(move for move in moves if move is not STAND_PAT)
        is_proved = first.proof is not None
        is_decided = is_proved and is_the_end(path[-1].tree.value.state)
        value = reported(first.value)
        return Result(value, line, is_decided, solved=is_proved, simulations=first.visits)

    def _wins(self, turn: Turn, child: _MctsNode) -> bool:
        return child.proof is not None and _SIGNS[turn] * child.proof >= self.enough[turn]
