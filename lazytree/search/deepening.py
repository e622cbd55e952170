"""Iterative deepening, as a lazy stream of results, and how it knows when to stop."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any, NamedTuple

from attrs import Factory, define, evolve

from lazytree.errors import BudgetError, PipelineError, TooDeepError, require_count
from lazytree.game import MAX, State
from lazytree.node import Node
from lazytree.parts import Fact, History, Part, as_written, history, steps_between, with_history
from lazytree.protocols import has_chance, sooner_is_better, stated_draw
from lazytree.search.layers import Layer, Search, Step, at_each_leaf, layer, layers_of, shorten
from lazytree.search.result import Found, Path, Result, conclude, first_move
from lazytree.search.scoring import Score
from lazytree.search.selective import is_a_move
from lazytree.stages import prune
from lazytree.states.notation import after
from lazytree.states.outcomes import winner
from lazytree.steps import require_searchable, stage, unchanged
from lazytree.tree import Tree, leaf
from lazytree.watching import Observer, Run, watching

# --- Whether an estimate had a part in a search's value, though a layer made the leaf.
#
# A layer may cut a subtree short only to look ahead, or it may answer with what it found there. So
# the score of an estimate is marked, and the mark is carried up with the scores.


class _Estimated(tuple[float, float, int]):
    """A score that rests on an estimate."""


def telling_of_estimates(layers: Sequence[Layer], tell: Callable[[], object]) -> list[Layer]:
    """The layers, among others that call `tell` when such a score reaches the driver."""
    return [_carrying(), *layers, _telling(tell), at_each_leaf(_marked)]


def _marked(node: Node[Any], score: Score) -> Score:
    return _Estimated(score) if node.state.outcome() is None else score


@layer(Fact.EXACT, Fact.SKIPS_LEAVES)
def _carrying(step: Step) -> Step:
    def carried(search: Search, tree: Tree[Node[Any]], alpha: Score, beta: Score) -> Found:
        has_met_one = False

        def noted(child: Tree[Node[Any]], alpha: Score, beta: Score) -> Found:
            nonlocal has_met_one
            found = search(child, alpha, beta)
            has_met_one |= isinstance(found[0], _Estimated)
            return found

        reached, path = step(noted, tree, alpha, beta)
        return _Estimated(reached) if has_met_one else reached, path

    return carried


@layer(Fact.EXACT, Fact.SKIPS_LEAVES)
def _telling(step: Step, tell: Callable[[], object]) -> Step:
    calls = 0

    def told(search: Search, tree: Tree[Node[Any]], alpha: Score, beta: Score) -> Found:
        nonlocal calls
        calls += 1
        found = step(search, tree, alpha, beta)
        calls -= 1
        if calls == 0 and isinstance(found[0], _Estimated):
            tell()
        return found

    return told


# --- What a search to one depth has shown: how deep it got, and whether a deeper one could differ.

GameTree = Tree[Node[Any]]


@define(eq=False)
class Iteration(Observer):
    """One search of a deepening. It learns from the tree, since the search may be any function."""

    depth: int
    is_final: bool = False  # once it is concluded: no deeper search is worth making
    _state: Any = None
    _history: History = ()
    _whole_plies: int = 0  # in which every move is known to be kept
    _is_read_out: bool = False  # the search is known to ask each node that it takes for children
    _is_cut_again: bool = False  # a declared search may have been given less than this tree
    _has_an_estimated_score: bool = False
    _met_the_horizon: bool = False
    _neared_the_horizon: bool = False
    _met_an_early_leaf: bool = False
    # The deepest levels with a node, with an unfinished game, and with a node that has a child.
    _deepest: int = 0
    _deepest_open: int = -1
    _deepest_read: int = -1

    def cut(self, tree: GameTree, cutting: Callable[[GameTree], Any]) -> Any:
        """The tree to search, which notes what the search meets."""
        tree = with_history(tree, history(tree) or (unchanged(),))  # so that its loss would show
        self._state = tree.value.state
        if not isinstance(made := cutting(tree), Tree):  # it is a search with a depth of its own
            self._met_the_horizon = True
            return made
        self._history = history(cut := iteration(self)(made))
        self._whole_plies = _whole_plies(steps_between(history(tree), cut) or ())
        return cut

    def on_step(self, step: Part, subject: Any, run: Run) -> Any:
        if Fact.SEARCHES not in step.facts:
            return run(step, subject)
        between = steps_between(self._history, subject)
        self._is_cut_again = between is None or not all(map(_keeps_all, between))
        if (layers := layers_of(step)) is not None:
            self._is_read_out = not self._is_cut_again
            if not all(Fact.EXACT in each.facts or Fact.GUESSES in each.facts for each in layers):
                step = step.changed(layers=telling_of_estimates(layers, self._note_an_estimate))
        return run(step, subject)

    def _note_an_estimate(self) -> None:
        self._has_an_estimated_score = True

    def concluded(self, result: Result) -> Result:
        """The result, with the depth that was reached, and whether it is `solved`."""
        # The line of a game with dice stops at the first roll, short of any end.
        is_exact = (result.decided or has_chance(self._state)) and not self._used_an_estimate
        is_won = is_won_for_good(self._state, result, self._whole_plies)
        has_guessed = result.solved is False or any(Fact.GUESSES in s.facts for s in self._history)
        # A reduced search may have stopped short, but seldom by more than half of the depth.
        is_ample = self.depth >= 2 * (self._deepest if is_exact else len(result.line))
        self.is_final = (is_exact or is_won) and (is_ample or not has_guessed)
        return evolve(result, depth=self.reached, solved=(is_exact or is_won) and not has_guessed)

    @property
    def reached(self) -> int:
        return self._deepest if self._ended_early else self.depth

    @property
    def _ended_early(self) -> bool:
        """Whether another cut came before this one. A search by hand may just not have read on."""
        is_short = self._deepest < self.depth and not self._neared_the_horizon
        is_cut = self._met_an_early_leaf or (self._is_cut_again and self._left_some_unread)
        return is_short and is_cut and not self._met_the_horizon

    @property
    def _used_an_estimate(self) -> bool:
        met_one = self._met_the_horizon or self._met_an_early_leaf
        return met_one or self._left_some_unread or self._has_an_estimated_score

    @property
    def _left_some_unread(self) -> bool:
        return self._deepest_open > self._deepest_read and not self._is_read_out

    def watched(self, tree: GameTree, level: int) -> GameTree:
        node = tree.value
        self._deepest = max(self._deepest, level)
        self._neared_the_horizon |= node.depth_left == 0
        if level > self._deepest_open and node.state.outcome() is None:
            self._deepest_open = level

        def children() -> Iterator[GameTree]:
            child = None
            for child in tree.children():
                self._deepest_read = max(self._deepest_read, level)
                yield child if self._met_the_horizon else self.watched(child, level + 1)
            if child is None and node.state.outcome() is None:
                is_early = (node.depth_left or 0) > 0
                self._met_an_early_leaf |= is_early
                self._met_the_horizon |= not is_early

        return Tree(node, children)


@stage(Fact.KEEPS_MOVES)
def iteration(tree: GameTree, notes: Iteration) -> GameTree:
    """A stage, so that observers see the very tree that a search by hand is given."""
    return notes.watched(tree, 0)


def _keeps_all(step: Part) -> bool:
    return Fact.KEEPS_MOVES in step.facts and Fact.CUTS not in step.facts


def _whole_plies(steps: History) -> int:
    def plies(step: Part) -> int:
        is_whole = Fact.CUTS in step.facts and Fact.DROPS not in step.facts
        return (is_whole and step.setting("depth")) or 0

    return min((plies(step) for step in steps if not _keeps_all(step)), default=0)


def is_won_for_good(state: State, result: Result, plies: int) -> bool:
    """A win is not final, since a later one may be larger, unless the game rules that out.

    Past the `plies` in which every move was searched, a shorter one may hide.
    """

    def ends_in_a_win(line: tuple[Any, ...]) -> bool:
        # Not `decided`: a line may stop at an endgame table, whose win can lie past the horizon.
        outcome = after(state, line).outcome()
        return outcome is not None and winner(outcome, stated_draw(state)) is not None

    if not sooner_is_better(state) or not result.decided:
        return False
    lines = (each.line for each in result.ranking or [result])
    return all(len(line) <= plies and ends_in_a_win(line) for line in lines)


# --- What a search had shown of the root's moves when its budget ran out.


class Bound(NamedTuple):
    """What one search of a root move found. For the mover, it is worth at least or at most that."""

    score: Score
    path: Path
    is_least: bool
    is_most: bool


@define(eq=False)
class RootMoves(Observer):
    """The bounds from the latest search of `state`, if it is one that takes layers."""

    state: State
    _bounds: list[Bound] = Factory(list)

    def on_step(self, step: Part, subject: Any, run: Run) -> Any:
        layers = layers_of(step) if Fact.SEARCHES in step.facts else None
        if layers is not None and subject.value.state is self.state:
            self._bounds = []
            step = step.changed(layers=[*layers, _noting(subject.value, self._bounds)])
        return run(step, subject)

    def better_than(self, result: Result) -> Result | None:
        """The best move so far, if it beats `result`'s at the new depth. A ranking stays as is."""
        best, worst = (max, min) if self.state.turn is MAX else (min, max)
        floors = [each for each in self._bounds if each.is_least]
        old = [each for each in self._bounds if each.is_most and each.path[1].move == result.move]
        if not floors or not old or result.ranking:
            return None
        new, ceiling = best(floors, key=lambda each: each.score), worst(each.score for each in old)
        if best(ceiling, new.score) == ceiling or new.path[1].move == result.move:
            return None
        return evolve(conclude((new.score, new.path)), depth=result.depth, solved=False)


@layer(Fact.EXACT, Fact.SKIPS_LEAVES)
def _noting(step: Step, root: Node[Any], bounds: list[Bound]) -> Step:
    def at_the_root(search: Search, tree: Tree[Node[Any]], alpha: Score, beta: Score) -> Found:
        if tree.value is not root:
            return step(search, tree, alpha, beta)

        def noted(child: Tree[Node[Any]], alpha: Score, beta: Score) -> Found:
            reached, path = found = search(child, alpha, beta)
            is_reduced = (child.value.depth_left or 0) < (root.depth_left or 0) - 1
            if is_a_move(root, child.value) and not is_reduced:
                is_least, is_most = reached > alpha, reached < beta
                if root.state.turn is not MAX:
                    is_least, is_most = is_most, is_least
                bounds.append(Bound(reached, (root, *path), is_least, is_most))
            return found

        return step(noted, tree, alpha, beta)

    return at_the_root


# --- Iterative deepening, as a lazy stream of results.

DEEPEST = 150
"""As deep as a search with three layers can go on Python's default stack."""


@stage(Fact.DEEPENS)
def deepen(
    tree: GameTree,
    search: Callable[[GameTree], Result],
    /,
    depth: int | None = None,
    *,
    step: int = 1,
    horizon: Callable[[int], Callable[[GameTree], GameTree]] = prune,
    unfinished: bool = False,
) -> Iterator[Result]:
    """Search under `horizon(1)`, `horizon(2)` and so on, `step` plies at a time, up to `depth`.

    The stream ends early once a search is `solved`, the tree ends, or a `budget` runs out. It is
    never empty: if no search finishes, it has one result of depth 0, with the game's first move.
    With `unfinished`, the search that a budget stops gives one result more, if it has shown that
    another move is better than the last result's. Its value is only a bound on that depth's.

    >>> from games.tictactoe import Board, open_lines
    >>> from lazytree import alphabeta, game_tree, pipe
    >>> for result in pipe(Board(), game_tree, deepen(alphabeta(open_lines), 2)):
    ...     print(result.depth, result.move, result.value)
    1 4 4
    2 4 1
    """
    require_searchable(tree, "deepen")
    _require_settings(tree, depth, step, horizon)
    left = tree.value.depth_left
    last = min(each for each in (DEEPEST if depth is None else depth, left) if each is not None)

    def cutting(reach: int) -> Callable[[GameTree], GameTree]:
        if tree.value.cut_by and left is not None and horizon is prune:  # its own kind stays
            return partial(shorten, plies=max(left - reach, 0))
        return horizon(reach)

    def unsearched() -> Result:
        result = _run(search, leaf(tree.value))
        return evolve(result, line=first_move(tree.value.state), depth=0, solved=result.decided)

    def results() -> Iterator[Result]:
        result: Result | None = None
        root_moves = RootMoves(tree.value.state)
        try:
            for reach in range(last, 0, -step)[::-1] or [0]:  # counted back, so as to end at `last`
                cut = (iteration := Iteration(reach)).cut(tree, cutting(reach))
                with watching(iteration), watching(root_moves) if unfinished else nullcontext():
                    deeper = iteration.concluded(_run(search, cut))
                if result and iteration.reached <= (result.depth or 0):  # the tree ends there
                    return
                yield (result := deeper)
                if iteration.is_final:
                    return
        except BudgetError:
            if result is None:
                yield unsearched()
            elif better := root_moves.better_than(result):
                yield better
        except TooDeepError:  # the stack is one more budget, unless a depth was asked for
            if result is None or depth is not None:
                raise

    return results()


def _require_settings(tree: GameTree, depth: int | None, step: int, horizon: object) -> None:
    require_count("depth", 0 if depth is None else depth)
    require_count("step", step, least=1)
    if isinstance(horizon, Part):
        raise PipelineError(
            f"{horizon} has no depth left to set: give deepen a function of a depth, "
            "as in horizon=partial(horizon, beyond=quiescence(noisy))"
        )
    # With no depth it is meant to go on until its budget ends, and the cut would stop it unseen.
    if depth is None and (cuts := [each for each in history(tree) if Fact.CUTS in each.facts]):
        raise PipelineError(
            f"deepen cannot follow {cuts[0].name}: "
            "it cuts the tree itself; write deepen(search, depth, horizon=...)"
        )


def _run(search: Callable[[GameTree], Result], tree: GameTree) -> Result:
    try:
        if callable(search) and isinstance(result := search(tree), Result):
            return result
    except AttributeError as error:
        if error.obj is not tree:  # an evaluator would take the tree for a state
            raise
    raise PipelineError(f"{as_written(search)} is no search: write deepen(alphabeta(evaluate))")
