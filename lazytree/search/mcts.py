"""Monte Carlo tree search, as a lazy stream of results."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import count, islice, takewhile
from random import Random
from typing import Any

from attrs import evolve
from more_itertools import first, ichunked

from lazytree.errors import BudgetError, PipelineError, require_amount, require_count
from lazytree.facts import Fact, has_met
from lazytree.node import Node
from lazytree.parts import require_function
from lazytree.search.branches import Branch, Subtree
from lazytree.search.playouts import Policy, playout, require_policy
from lazytree.search.proofs import Solver
from lazytree.search.result import Result
from lazytree.search.scoring import Evaluator, payoff, require_evaluator
from lazytree.search.uct import Priors, Uct
from lazytree.steps import stage
from lazytree.tree import Tree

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
