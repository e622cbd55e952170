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
from more_itertools import first, ichunked

from lazytree.errors import BudgetError, LazytreeError, PipelineError, require_amount, require_count
from lazytree.game import CHANCE, MAX, MIN, State, Turn
from lazytree.node import Node
from lazytree.parts import Fact, has_met, require_function
from lazytree.protocols import bounds_of, has_chance
from lazytree.search.expectimax import average
from lazytree.search.playouts import Policy, playout, require_policy
from lazytree.search.result import STAND_PAT, Result, first_move, is_the_end, nobody_chooses
from lazytree.search.scoring import Evaluator, estimated, payoff, reported, require_evaluator, score
from lazytree.states.naming import has_an_equality, place
from lazytree.states.outcomes import chance_of, known_draw_value, odds_fault, require_odds
from lazytree.steps import stage
from lazytree.tree import Tree
from lazytree.wording import one_line

# --- The part of a lazy tree that Monte Carlo search has built, and what it knows of each node.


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

    @property
    def is_tried(self) -> bool:
        return self.visits > 0 or self.proof is not None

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


# --- What Monte Carlo search can prove, and which move it then plays.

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


# --- One simulation of UCT: descend, add a node, estimate it, and back the estimate up.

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


# --- Monte Carlo tree search, as a lazy stream of results.

SIZE = 100_000


@stage(Fact.SEARCHES)
def mcts(
    tree: Tree[Node[Any]],
    evaluate: Evaluator | None = None,
    *,
    simulations: int | None = None,
    step: int = 100,
    exploration: float = 1.4,
    policy: Policy | None = None,
    priors: Priors | None = None,
    size: int = SIZE,
    kept: Subtree | None = None,
    seed: object = 0,
) -> Iterator[Result]:
    """Give a result after every `step` simulations, until there are enough or the root is `solved`.

    A new node is worth `evaluate`, or else one playout by `policy`. The search holds at most
    `size` nodes. A `budget` on the tree ends the stream too, which is never empty.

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
    random, root = Random(f"{seed}"), Branch.of(tree)

    def estimate(node: Node[Any]) -> float:
        if evaluate:
            return payoff(node, evaluate)[1]
        return playout(node.state, random, policy, node.ply)

    search = Uct(estimate, exploration, priors, Solver.of(tree.value.state), random, size - 1)

    def results() -> Iterator[Result]:
        numbers = takewhile(lambda _: root.proof is None, islice(count(), simulations))
        told = None
        with suppress(BudgetError):
            if kept is not None:
                _take_over(kept, root, search)
            for some in ichunked(numbers, step):
                room = search.room
                for _ in some:
                    search.simulate(root)
                told = root.visits
                yield search.solver.result(root)
                if search.room == room:
                    next(tree.children(), None)  # a budget speaks only when it is asked for a node
        if told != root.visits:
            yield search.solver.result(root)

    return map(_unproved, results()) if has_met(tree, Fact.GUESSES) else results()


def _unproved(result: Result) -> Result:
    return evolve(result, solved=False, ranking=tuple(map(_unproved, result.ranking)))


def _take_over(kept: Subtree, root: Branch, search: Uct) -> None:
    state = root.tree.value.state
    old = first((each for each in kept.root or () if each.tree.value.state == state), None)
    if old:
        search.regrow(root, old)
    kept.root = root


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
