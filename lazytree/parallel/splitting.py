"""One search on many workers, a root move each."""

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
from lazytree.game import CHANCE, State, Watch
from lazytree.parallel.workers import completed
from lazytree.parts import Fact, Part, history, with_history
from lazytree.search.deepening import DEEPEST, GameTree, is_won_for_good
from lazytree.search.limits import budget
from lazytree.search.result import STAND_PAT, Result
from lazytree.states.notation import require_distinct_names
from lazytree.steps import Pipeline
from lazytree.tracing.counting import Counting, Follower
from lazytree.tree import Tree
from lazytree.watching import Observer, Run, inside, observers, unobserved, watching

# --- What `split` finds out about a pipeline, and how it holds one to some of the root's moves.

Line = tuple[str, ...]


def along(tree: GameTree, lines: Sequence[Line]) -> GameTree:
    """Keep only these lines, in this order, and all that lies past the end of one."""

    def children() -> Iterator[GameTree]:
        below = list(tree.children())
        require_distinct_names(tree.value.state, (child.value.move for child in below))
        named = {str(child.value.move): child for child in below}
        if not (found := [line for line in lines if line[0] in named]):  # it is a shallower tree
            yield from below
            return
        yield from (child for child in below if child.value.move is STAND_PAT)
        for move, *rest in found:
            yield along(named[move], [tuple(rest)]) if rest else named[move]

    return Tree(tree.value, children)


@define
class Steering(Follower):
    """Holds the search of `state` to some `lines`. Its stages still see the whole tree.

    It also puts `watch` straight after `game_tree`, and gives an endless `deepen` a `depth`.
    """

    state: State
    lines: Sequence[Line] = ()
    watch: Watch = identity
    depth: int | None = None
    is_by_hand: bool = False
    _forcing: Part | None = None  # put off, so that it builds only this task's share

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
        return search, self._held(tree)

    def following_by_hand(self, tree: GameTree) -> GameTree:
        return self._held(tree) if self.is_by_hand else tree

    def retract(self) -> None:
        """It has nothing to forget."""

    def _held(self, tree: GameTree) -> GameTree:
        if not self.lines or tree.value.state is not self.state:
            return tree
        share = along(tree, self.lines)
        return inside(self._forcing.apply, share) if self._forcing else share


@define
class Glimpse(Observer):
    """What a run shows of a pipeline."""

    state: State
    stops: bool  # at the first declared search
    has_a_budget: bool = False
    is_endless: bool = False
    searches: int = 0  # that are declared. All those of one `deepen` count as one
    moves: list[str] = Factory(list)
    """Those that the stages leave at the root, in the order that the search would try."""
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
    pass


def _moves(tree: GameTree) -> list[str]:
    return [str(child.value.move) for child in tree.children() if child.value.move is not STAND_PAT]


def glimpse(state: State, pipeline: Pipeline) -> Glimpse:
    """Its `moves` are none if it is not safe to share them out."""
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

    def run(stops: bool, watch: Watch, *errors: type[Exception]) -> Glimpse:
        seen, steering = Glimpse(state, stops), Steering(state, watch=watch)
        with suppress(_SeenEnoughError, *errors), watching(seen), watching(steering):
            Copy(pipeline)(state)
        return seen

    # A search by hand cannot be stopped as it begins, so the first run is of a single ply.
    if (seen := unobserved(run, False, one_ply, Exception)).searches == 1:
        return unobserved(run, True, identity)
    if seen.searches:  # a later one may depend on all that an earlier one found
        return evolve(seen, moves=[])
    # It has dropped no move if it asked each child for its children equally often.
    if all(asked.values()) and all_equal(asked.values()) and len(asked) == ilen(state.moves()):
        seen.moves = list(asked)
    return seen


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
