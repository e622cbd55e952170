"""One search on many workers, with a task for each move at the root."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, Self

from attrs import Factory, define, evolve, field, frozen
from more_itertools import all_equal, ilen
from toolz import identity

from lazytree.copying import Copy
from lazytree.counts import Counts
from lazytree.errors import BudgetError, PipelineError
from lazytree.game import CHANCE, GameTree, State, Watch
from lazytree.parallel.workers import completed
from lazytree.parts import Fact, Part, history, with_history
from lazytree.search.deepening import DEEPEST, is_won_for_good
from lazytree.search.limits import budget
from lazytree.search.result import STAND_PAT, Result
from lazytree.states.notation import require_distinct_names
from lazytree.steps import Pipeline
from lazytree.tracing.counting import Counting, Follower
from lazytree.tree import Tree
from lazytree.watching import Observer, Run, inside, observers, unobserved, watching

SCOUTING_NODES = 2000  # the budget of the short search that guesses the best move

Line = tuple[str, ...]


def split(pipeline: Pipeline, executor: Executor | None, *, counts: Counts | None = None) -> Split:
    """A search that finds the same value as `pipeline`, with a task for each move at the root.

    The likeliest move is searched first. Each other move is then searched together with that move's
    best line, which gives alpha-beta its bound. A last search of the best lines picks the winner.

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
    """What `split` returns. If `nodes` is given, that budget holds for all the tasks together."""

    pipeline: Pipeline
    executor: Executor | None = field(repr=False)
    counts: Counts = field(repr=False)
    nodes: int | None = field(default=None, repr=False)
    takes_a_budget: bool = field(default=True, repr=False)

    def __call__(self, state: State) -> Result:
        seen = _probe(state, self.pipeline)
        if seen.has_a_budget and not self.takes_a_budget:
            raise PipelineError(
                "split needs a limit of depth: under a budget, the moves would reach "
                "different depths, whose values do not compare"
            )
        restriction = _Restriction(state, is_undeclared=not seen.searches)
        if not seen.is_endless:
            return self._at_one_depth(restriction, seen.moves)
        # Deepen all the moves together, or one might run for ever while another wins at once.
        for depth in range(2, DEEPEST + 1, 2):
            result = self._at_one_depth(evolve(restriction, depth=depth), seen.moves)
            if result.solved or (result.depth or 0) < depth:
                break
        return result

    def _at_one_depth(self, restriction: _Restriction, moves: list[str]) -> Result:
        state, task = restriction.state, partial(_task, self.pipeline, restriction)

        def run_tasks(moves: list[str], rival: Line) -> Iterator[_TaskResult]:
            for done in completed(partial(task, rival), moves, self.executor):
                self._add(done.counts)
                yield done

        def here(lines: Sequence[Line] = (), watch: Watch = identity) -> Result:
            work = Counting()
            try:
                return _search(self.pipeline, evolve(restriction, lines=lines, watch=watch), work)
            finally:
                self._add(work.counts())

        if state.turn is CHANCE or not moves:
            return here()
        likeliest = moves[0]
        with suppress(BudgetError):  # only a search that deepens has an answer by then
            scouted = str(here(watch=budget(nodes=SCOUTING_NODES)).move)
            likeliest = scouted if scouted in moves else likeliest
        (first,) = run_tasks([likeliest], rival=())
        if not first.line:  # the search gives only a value
            return here()
        others = run_tasks([move for move in moves if move != likeliest], first.line)
        by_move = {done.move: done for done in [first, *others]}
        result = here(lines=[by_move[move].line for move in moves if by_move[move].line])
        if result.depth is None:
            return result
        # The lines alone cannot tell whether a deeper search would differ.
        depth = max(done.depth for done in by_move.values())
        is_won = is_won_for_good(state, result, depth) and by_move[str(result.move)].solved
        solved = is_won or all(done.solved for done in by_move.values())
        return evolve(result, depth=depth, solved=solved)

    def _add(self, counts: Counts) -> None:
        self.counts.built_by_ply.update(counts.built_by_ply)
        for observer in observers():
            observer.on_task(counts)
        # A deepening task that runs out of nodes still answers, but its search was too shallow.
        if self.nodes is not None and self.counts.built >= self.nodes:
            raise BudgetError(f"the budget ran out after {self.counts.built:,} nodes")

    def __deepcopy__(self, memo: object) -> Self:
        return self  # an executor cannot be copied, and every task copies the pipeline


class _TaskResult(NamedTuple):
    """What a worker found for one root move. The line is empty if the first move is as good."""

    move: str
    line: Line
    depth: int
    solved: bool
    counts: Counts


def _task(pipeline: Pipeline, restriction: _Restriction, rival: Line, move: str) -> _TaskResult:
    lines = [rival, (move,)] if rival else [(move,)]
    result = _search(pipeline, evolve(restriction, lines=lines), work := Counting())
    found = (each.line for each in result.ranking or [result] if str(each.move) == move)
    line = tuple(str(each) for each in next(found, ()) if each is not STAND_PAT)
    return _TaskResult(move, line, result.depth or 0, bool(result.solved), work.counts())


def _search(pipeline: Pipeline, restriction: _Restriction, work: Counting) -> Result:
    # Nodes must be counted after the restriction and before the search. An undeclared search
    # meets the two observers in the opposite order from a declared one.
    outer, inner = (work, restriction) if restriction.is_undeclared else (restriction, work)

    def run() -> object:
        with watching(outer), watching(inner):
            return Copy(pipeline)(restriction.state)

    # The caller's observers hear only of `on_task`, so it does not matter where a task runs.
    if not isinstance(result := unobserved(run), Result):
        raise PipelineError(f"split needs a pipeline that ends in a Result, not in {result!r}")
    return result


# Restricting a pipeline to some of the moves


@define
class _Restriction(Follower):
    """Restricts the search of `state` to some `lines`. The stages still see the whole tree.

    It also puts `watch` straight after `game_tree`, and gives a `depth` to a `deepen` with none.
    `is_undeclared` says that the search is a plain function, which no observer is told of.
    """

    state: State
    lines: Sequence[Line] = ()
    watch: Watch = identity
    depth: int | None = None
    is_undeclared: bool = False
    _forcing: Part | None = None  # postponed, so that it builds only this task's lines

    def on_step(self, step: Part, subject: Any, run: Run) -> Any:
        if Fact.DEEPENS in step.facts and step.setting("depth") is None and self.depth:
            step = step.changed(depth=self.depth)
        if Fact.EAGER in step.facts and self.lines:
            self._forcing = step
            return subject

        def watched(step: Part, state: State) -> GameTree:
            return with_history(inside(self.watch, tree := run(step, state)), history(tree))

        return super().on_step(step, subject, watched if subject is self.state else run)

    def following(self, search: Part, tree: GameTree) -> tuple[Part, GameTree]:
        return search, self._restricted(tree)

    def following_undeclared(self, tree: GameTree) -> GameTree:
        return self._restricted(tree) if self.is_undeclared else tree

    def retract(self) -> None:
        """Do nothing, since this observer keeps no reports."""

    def _restricted(self, tree: GameTree) -> GameTree:
        if not self.lines or tree.value.state is not self.state:
            return tree
        narrowed = _only_lines(tree, self.lines)
        return inside(self._forcing.apply, narrowed) if self._forcing else narrowed


def _only_lines(tree: GameTree, lines: Sequence[Line]) -> GameTree:
    """Keep only these lines, in this order, and the whole subtree at the end of each."""

    def children() -> Iterator[GameTree]:
        below = list(tree.children())
        require_distinct_names(tree.value.state, (child.value.move for child in below))
        named = {str(child.value.move): child for child in below}
        if not (found := [line for line in lines if line[0] in named]):  # a shallower search
            yield from below
            return
        yield from (child for child in below if child.value.move is STAND_PAT)
        for move, *rest in found:
            yield _only_lines(named[move], [tuple(rest)]) if rest else named[move]

    return Tree(tree.value, children)


# Finding out what a pipeline does


@define
class _Probe(Observer):
    """Watches a trial run of a pipeline, to learn its limits and its moves at the root."""

    state: State
    stops: bool  # whether to end the run at the first declared search
    has_a_budget: bool = False
    is_endless: bool = False
    searches: int = 0  # the declared ones; all those of one `deepen` count as one
    moves: list[str] = Factory(list)  # in the order in which the search would try them
    _is_deepening: bool = False

    def on_step(self, step: Part, subject: Any, run: Run) -> Any:
        settings = (*step.args, *dict(step.kwargs).values())
        self.has_a_budget |= Fact.LIMITS in step.facts and any(s is not None for s in settings)
        self.is_endless |= Fact.DEEPENS in step.facts and step.setting("depth") is None
        self._is_deepening |= Fact.DEEPENS in step.facts
        if Fact.SEARCHES in step.facts and not subject.value.ply:
            self.searches += 1
            self.moves = inside(_moves, subject) if subject.value.state is self.state else []
            if self.stops or self._is_deepening or self.has_a_budget:
                raise _SeenEnoughError
        return subject if Fact.EAGER in step.facts else run(step, subject)


class _SeenEnoughError(Exception):
    """Ends a trial run early."""


def _moves(tree: GameTree) -> list[str]:
    return [str(child.value.move) for child in tree.children() if child.value.move is not STAND_PAT]


def _probe(state: State, pipeline: Pipeline) -> _Probe:
    """Run the pipeline briefly. The result has no `moves` if it is not safe to split them."""
    asked: Counter[str] = Counter()

    def one_ply(tree: GameTree) -> GameTree:
        def children() -> Iterator[GameTree]:
            for child in tree.children():
                asked[name := str(child.value.move)] += 0
                yield Tree(child.value, partial(noted, name))

        return Tree(tree.value, children)

    def noted(name: str) -> Iterator[GameTree]:
        asked[name] += 1
        return iter(())

    def run(stops: bool, watch: Watch, *errors: type[Exception]) -> _Probe:
        seen, restriction = _Probe(state, stops), _Restriction(state, watch=watch)
        with suppress(_SeenEnoughError, *errors), watching(seen), watching(restriction):
            Copy(pipeline)(state)
        return seen

    # An undeclared search cannot be stopped as it begins, so the first run has only one ply.
    if (seen := unobserved(run, False, one_ply, Exception)).searches == 1:
        return unobserved(run, True, identity)
    if seen.searches:  # a later search may depend on all that an earlier one found
        return evolve(seen, moves=[])
    # An undeclared search has dropped no move if it expanded every child equally often.
    if all(asked.values()) and all_equal(asked.values()) and len(asked) == ilen(state.moves()):
        seen.moves = list(asked)
    return seen
