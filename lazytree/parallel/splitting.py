"""One search on many workers, a root move each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from copy import deepcopy
from functools import partial
from typing import Any, NamedTuple, Self

from attrs import evolve, field, frozen
from toolz import compose_left, identity, pipe

from lazytree.counts import Counts, count_built
from lazytree.errors import BudgetError, PipelineError
from lazytree.game import CHANCE, State, Watch
from lazytree.parallel.inspecting import deepens_without_end, down_to, is_a_limit, root_moves
from lazytree.parallel.mapping import completed
from lazytree.pipeline.instrumenting import flattened, instrumented
from lazytree.search.deepening import DEEPEST
from lazytree.search.limits import budget
from lazytree.search.result import Result
from lazytree.search.solving import GameTree, is_won_for_good
from lazytree.states.notation import require_distinct_names
from lazytree.steps import stage
from lazytree.tree import Tree

Line = tuple[str, ...]

SCOUTING_NODES = 2000


def split(pipeline: Any, executor: Executor | None, *, counts: Counts | None = None) -> Split:
    """A search of a state that finds `pipeline`'s value, with a task for each root move.

    The likeliest move is searched first. Every other is then searched beside that move's line
    alone, which gives alpha-beta its bound. A last search, of the best lines, picks the winner.

    >>> from concurrent.futures import ThreadPoolExecutor
    >>> from games.othello import Board, weighted_discs
    >>> from lazytree import tuned
    >>> with ThreadPoolExecutor() as executor:
    ...     split(tuned(weighted_discs, depth=4), executor)(Board()).value
    -2
    """
    if any(map(is_a_limit, flattened(pipeline))):
        raise PipelineError(
            "split needs a limit of depth: under a budget, the moves would reach "
            "different depths, whose values do not compare"
        )
    return Split(pipeline, executor, counts or Counts())


@frozen
class Split:
    pipeline: Any
    executor: Executor | None = field(repr=False)
    counts: Counts = field(repr=False)
    nodes: int | None = field(default=None, repr=False)
    """The pipeline's budget, if it has one. It then holds for all the tasks together."""

    def __call__(self, state: State) -> Result:
        if not any(map(deepens_without_end, flattened(self.pipeline))):
            return self._at_one_depth(state, self.pipeline)
        # A depth at a time, or a dull move might go on for ever while another wins at once.
        for depth in range(2, DEEPEST + 1, 2):
            if (result := self._at_one_depth(state, down_to(depth, self.pipeline))).solved:
                break
        return result

    def _at_one_depth(self, state: State, pipeline: Any) -> Result:
        def shared_out(moves: list[str], rival: Line) -> Iterator[Share]:
            for share in completed(partial(_share, state, pipeline, rival), moves, self.executor):
                self.counts.built_by_ply.update(share.built_by_ply)
                self._require_budget()
                yield share

        def here(watch: Watch) -> Result:
            result = _search(state, pipeline, self.counts, watch)
            self._require_budget()
            return result

        if state.turn is CHANCE or not (moves := root_moves(state, pipeline)):
            return here(identity)
        likeliest = moves[0]
        with suppress(BudgetError):  # only a search that deepens has an answer by then
            scouted = str(here(budget(nodes=SCOUTING_NODES)).move)
            likeliest = scouted if scouted in moves else likeliest
        (first,) = shared_out([likeliest], rival=())
        others = shared_out([move for move in moves if move != likeliest], first.line)
        shares = {share.move: share for share in [first, *others]}
        result = here(along([shares[move].line for move in moves if shares[move].line]))
        if result.depth is None:
            return result
        # The lines alone cannot tell whether a deeper search would differ.
        depth = max(share.depth for share in shares.values())
        is_won = is_won_for_good(state, result, depth) and shares[str(result.move)].solved
        solved = is_won or all(share.solved for share in shares.values())
        return evolve(result, depth=depth, solved=solved)

    def _require_budget(self) -> None:
        """A task that deepens and runs out has an answer, but from too shallow a search."""
        if self.nodes is not None and self.counts.built >= self.nodes:
            raise BudgetError(f"the budget ran out after {self.counts.built:,} nodes")

    def __deepcopy__(self, memo: object) -> Self:
        return self  # an executor cannot be copied, and every task copies the pipeline


class Share(NamedTuple):
    """What a worker found of one root move. It has no line if the rival's is as good."""

    move: str
    line: Line
    depth: int
    solved: bool
    built_by_ply: Counter[int]


@stage
def along(tree: GameTree, lines: Sequence[Line]) -> GameTree:
    """Keep only these lines, in this order, and all that lies past the end of one."""

    def followed(tree: GameTree, line: Line) -> GameTree:
        return among(tree, [line]) if line else tree

    def among(tree: GameTree, lines: Sequence[Line]) -> GameTree:
        def children() -> Iterator[GameTree]:
            below = list(tree.children())
            require_distinct_names(tree.value.state, (child.value.move for child in below))
            named = {str(child.value.move): child for child in below}
            return (followed(named[line[0]], line[1:]) for line in lines)

        return Tree(tree.value, children)

    return among(tree, lines)


def _share(state: State, pipeline: Any, rival: Line, move: str) -> Share:
    counts = Counts()
    result = _search(state, pipeline, counts, along([rival, (move,)] if rival else [(move,)]))
    lines = (each.line for each in result.ranking or [result] if str(each.move) == move)
    line = tuple(map(str, next(lines, ())))
    return Share(move, line, result.depth or 0, bool(result.solved), counts.built_by_ply)


def _search(state: State, pipeline: Any, counts: Counts, watch: Watch) -> Result:
    steps = instrumented(deepcopy(pipeline), compose_left(count_built(counts), watch), identity)
    if not isinstance(result := pipe(state, *steps), Result):
        raise PipelineError(f"split needs a pipeline that ends in a Result, not in {result!r}")
    return result
