"""One search on many workers, a root move each."""

from __future__ import annotations

from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, Self

from attrs import evolve, field, frozen

from lazytree.copying import Copy
from lazytree.counts import Counts
from lazytree.errors import BudgetError, PipelineError
from lazytree.game import CHANCE, State
from lazytree.observe.counting import Counting
from lazytree.parallel.mapping import completed
from lazytree.parallel.steering import Line, Steering, glimpse
from lazytree.search.deepening import DEEPEST
from lazytree.search.limits import budget
from lazytree.search.result import STAND_PAT, Result
from lazytree.search.solving import is_won_for_good
from lazytree.steps import Pipeline
from lazytree.watching import observers, unobserved, watching

SCOUTING_NODES = 2000


def split(pipeline: Pipeline, executor: Executor | None, *, counts: Counts | None = None) -> Split:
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
    return Split(pipeline, executor, counts or Counts(), takes_a_budget=False)


@frozen
class Split:
    pipeline: Pipeline
    executor: Executor | None = field(repr=False)
    counts: Counts = field(repr=False)
    nodes: int | None = field(default=None, repr=False)
    """The pipeline's budget, if it has one. It then holds for all the tasks together."""
    takes_a_budget: bool = field(default=True, repr=False)

    def __call__(self, state: State) -> Result:
        seen = glimpse(state, self.pipeline)
        if seen.has_a_budget and not self.takes_a_budget:
            raise PipelineError(
                "split needs a limit of depth: under a budget, the moves would reach "
                "different depths, whose values do not compare"
            )
        steering = Steering(state, is_by_hand=not seen.searches)
        if not seen.is_endless:
            return self._at_one_depth(steering, seen.moves)
        # A depth at a time, or a dull move might go on for ever while another wins at once.
        for depth in range(2, DEEPEST + 1, 2):
            result = self._at_one_depth(evolve(steering, depth=depth), seen.moves)
            if result.solved or (result.depth or 0) < depth:
                break
        return result

    def _at_one_depth(self, steering: Steering, moves: list[str]) -> Result:
        state, task = steering.state, partial(_share, self.pipeline, steering)

        def shared_out(moves: list[str], rival: Line) -> Iterator[Share]:
            for share in completed(partial(task, rival), moves, self.executor):
                self._add(share.counts)
                yield share

        def here(**settings: Any) -> Result:
            try:
                return _search(self.pipeline, evolve(steering, **settings), work := Counting())
            finally:
                self._add(work.counts())

        if state.turn is CHANCE or not moves:
            return here()
        likeliest = moves[0]
        with suppress(BudgetError):  # only a search that deepens has an answer by then
            scouted = str(here(watch=budget(nodes=SCOUTING_NODES)).move)
            likeliest = scouted if scouted in moves else likeliest
        (first,) = shared_out([likeliest], rival=())
        if not first.line:  # the search gives only a value
            return here()
        others = shared_out([move for move in moves if move != likeliest], first.line)
        shares = {share.move: share for share in [first, *others]}
        result = here(lines=[shares[move].line for move in moves if shares[move].line])
        if result.depth is None:
            return result
        # The lines alone cannot tell whether a deeper search would differ.
        depth = max(share.depth for share in shares.values())
        is_won = is_won_for_good(state, result, depth) and shares[str(result.move)].solved
        solved = is_won or all(share.solved for share in shares.values())
        return evolve(result, depth=depth, solved=solved)

    def _add(self, counts: Counts) -> None:
        self.counts.built_by_ply.update(counts.built_by_ply)
        for observer in observers():
            observer.on_task(counts)
        # A task that deepens and runs out has an answer, but from too shallow a search.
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
    counts: Counts


def _share(pipeline: Pipeline, steering: Steering, rival: Line, move: str) -> Share:
    lines = [rival, (move,)] if rival else [(move,)]
    result = _search(pipeline, evolve(steering, lines=lines), work := Counting())
    found = (each.line for each in result.ranking or [result] if str(each.move) == move)
    line = tuple(str(each) for each in next(found, ()) if each is not STAND_PAT)
    return Share(move, line, result.depth or 0, bool(result.solved), work.counts())


def _search(pipeline: Pipeline, steering: Steering, work: Counting) -> Result:
    # The counting must come between the lines and the search, whichever way that is met.
    outer, inner = (work, steering) if steering.is_by_hand else (steering, work)

    def run() -> Any:
        with watching(outer), watching(inner):
            return Copy(pipeline)(steering.state)

    # The caller's observers are told by `on_task`, so that it is all one where a task runs.
    if not isinstance(result := unobserved(run), Result):
        raise PipelineError(f"split needs a pipeline that ends in a Result, not in {result!r}")
    return result
