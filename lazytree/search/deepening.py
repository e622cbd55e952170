"""Iterative deepening, as a lazy stream of results."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any, NamedTuple

from attrs import Factory, define, evolve

from lazytree.errors import BudgetError, PipelineError, TooDeepError, require_count
from lazytree.game import MAX, GameTree, Horizon, M, N, State, Watch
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

DEEPEST = 150
"""The greatest depth at which a search with three layers fits on Python's default stack."""


@stage(Fact.DEEPENS)
def deepen(
    tree: Tree[N],
    search: Callable[[Tree[N]], Result[M]],
    /,
    depth: int | None = None,
    *,
    step: int = 1,
    horizon: Horizon = prune,
    unfinished: bool = False,
) -> Iterator[Result[M]]:
    """Search under `horizon(1)`, `horizon(2)` and so on, `step` plies at a time, up to `depth`.

    The stream ends early once a search is `solved`, the tree ends, or a `budget` runs out. It is
    never empty: if no search finishes, it has one result of depth 0, with the game's first move.

    With `unfinished`, a search that the budget stops gives one more result, if it has shown that
    another move is better than the last result's. That value is only a bound at the new depth.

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

    def cutting(plies: int) -> Watch:
        if tree.value.cut_by and left is not None and horizon is prune:
            return partial(shorten, plies=max(left - plies, 0))  # it keeps the tree's kind of cut
        return horizon(plies)

    def unsearched() -> Result[M]:
        result = _run(search, leaf(tree.value))
        return evolve(result, line=first_move(tree.value.state), depth=0, solved=result.decided)

    def results() -> Iterator[Result[M]]:
        result: Result[M] | None = None
        root_bounds = _RootBounds(tree.value.state)
        try:
            for plies in range(last, 0, -step)[::-1] or [0]:  # counted back, so as to end at `last`
                cut = (iteration := Iteration(plies)).cut(tree, cutting(plies))
                with watching(iteration), watching(root_bounds) if unfinished else nullcontext():
                    deeper = iteration.concluded(_run(search, cut))
                if result and iteration.reached <= (result.depth or 0):  # the tree ends there
                    return
                yield (result := deeper)
                if iteration.is_final:
                    return
        except BudgetError:
            if result is None:
                yield unsearched()
            elif better := root_bounds.better_than(result):
                yield better
        except TooDeepError:  # the stack acts as a budget, unless a depth was asked for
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
    # With no depth, it should go on until its budget ends, but the cut would silently stop it.
    if depth is None and (cuts := [each for each in history(tree) if Fact.CUTS in each.facts]):
        raise PipelineError(
            f"deepen cannot follow {cuts[0].name}: "
            "it cuts the tree itself; write deepen(search, depth, horizon=...)"
        )


def _run(search: Callable[[Tree[N]], Result[M]], tree: Tree[N]) -> Result[M]:
    if callable(search) and isinstance(result := search(tree), Result):
        return result
    raise PipelineError(f"{as_written(search)} is not a search: write deepen(alphabeta(evaluate))")


# Knowing when to stop


@define(eq=False)
class Iteration(Observer):
    """One search of iterative deepening, which finds out whether a deeper one could differ.

    The search may be any function, so this learns by watching which nodes of the tree it reads.
    """

    depth: int
    is_final: bool = False  # set by `concluded` if no deeper search is worth making
    _state: State | None = None
    _history: History = ()
    _full_width_plies: int = 0  # the plies in which every move is known to be kept
    _expands_all: bool = False  # the search is known to ask every node for its children
    _is_cut_again: bool = False  # some stage between this tree and the search may cut it
    _has_an_estimated_score: bool = False  # an estimate reached the root through the layers
    _met_the_horizon: bool = False  # an unfinished game was a leaf with no depth left
    _neared_the_horizon: bool = False  # a node with no depth left was built
    _met_an_early_leaf: bool = False  # an unfinished game was a leaf with some depth left
    # The deepest levels with a node, with an unfinished game, and with a node that has a child.
    _deepest: int = 0
    _deepest_open: int = -1
    _deepest_read: int = -1

    def cut(self, tree: GameTree, cutting: Callable[[GameTree], Any]) -> Any:
        """Apply `cutting`, and return a tree that records which nodes the search reads."""
        tree = with_history(tree, history(tree) or (unchanged(),))  # to see whether a cut loses it
        self._state = tree.value.state
        if not isinstance(made := cutting(tree), Tree):  # it is a search with a depth of its own
            self._met_the_horizon = True
            return made
        self._history = history(cut := iteration(self)(made))
        self._full_width_plies = _full_width_plies(steps_between(history(tree), cut) or ())
        return cut

    def on_step(self, step: Part, subject: Any, run: Run) -> object:
        if Fact.SEARCHES not in step.facts:
            return run(step, subject)
        between = steps_between(self._history, subject)
        self._is_cut_again = between is None or not all(map(_keeps_all, between))
        if (layers := layers_of(step)) is not None:
            self._expands_all = not self._is_cut_again
            if not all(Fact.EXACT in each.facts or Fact.GUESSES in each.facts for each in layers):
                step = step.changed(layers=_tracking_estimates(layers, self._note_an_estimate))
        return run(step, subject)

    def _note_an_estimate(self) -> None:
        self._has_an_estimated_score = True

    def concluded(self, result: Result[M]) -> Result[M]:
        """The result, with the depth that was reached, and whether it is `solved`."""
        state = self._state
        # The line of a game with dice stops at the first roll, short of any end.
        is_exact = (result.decided or has_chance(state)) and not self._used_an_estimate
        is_won = state is not None and is_won_for_good(state, result, self._full_width_plies)
        has_guessed = result.solved is False or any(Fact.GUESSES in s.facts for s in self._history)
        # A reduced search may have stopped short, but seldom by more than half of the depth.
        is_deep_enough = self.depth >= 2 * (self._deepest if is_exact else len(result.line))
        self.is_final = (is_exact or is_won) and (is_deep_enough or not has_guessed)
        return evolve(result, depth=self.reached, solved=(is_exact or is_won) and not has_guessed)

    @property
    def reached(self) -> int:
        """The depth that the search really reached, which is less if the tree ended first."""
        return self._deepest if self._ended_early else self.depth

    @property
    def _ended_early(self) -> bool:
        """Whether another cut came first. A user's own search may simply have stopped reading."""
        is_short = self._deepest < self.depth and not self._neared_the_horizon
        is_cut = self._met_an_early_leaf or (self._is_cut_again and self._left_some_unread)
        return is_short and is_cut and not self._met_the_horizon

    @property
    def _used_an_estimate(self) -> bool:
        met_one = self._met_the_horizon or self._met_an_early_leaf
        return met_one or self._left_some_unread or self._has_an_estimated_score

    @property
    def _left_some_unread(self) -> bool:
        return self._deepest_open > self._deepest_read and not self._expands_all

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
    """Watch the tree. As a stage, it shows observers the tree that a user's own search gets."""
    return notes.watched(tree, 0)


def _keeps_all(step: Part) -> bool:
    return Fact.KEEPS_MOVES in step.facts and Fact.CUTS not in step.facts


def _full_width_plies(steps: History) -> int:
    def plies(step: Part) -> int:
        is_whole = Fact.CUTS in step.facts and Fact.DROPS not in step.facts
        return (is_whole and step.setting("depth")) or 0

    return min((plies(step) for step in steps if not _keeps_all(step)), default=0)


def is_won_for_good(state: State, result: Result[object], plies: int) -> bool:
    """Whether the result is a win that no deeper search could improve on.

    That needs a game in which sooner is better, since otherwise a later win may be larger. The win
    must also lie within the `plies` in which every move was searched, or a shorter one could hide
    among the moves that were left out.
    """

    def ends_in_a_win(line: tuple[object, ...]) -> bool:
        # Not `decided`: a line may stop at an endgame table, whose win can lie past the horizon.
        outcome = after(state, line).outcome()
        return outcome is not None and winner(outcome, stated_draw(state)) is not None

    if not sooner_is_better(state) or not result.decided:
        return False
    lines = (each.line for each in result.ranking or [result])
    return all(len(line) <= plies and ends_in_a_win(line) for line in lines)


class _Estimated(tuple[float, float, int]):
    """A score that rests on an estimate.

    A layer may cut a subtree short only to look ahead, or it may answer with what it found there.
    The tree cannot tell which, so an estimate's score is marked, and the mark is backed up.
    """


def _tracking_estimates(layers: Sequence[Layer], report: Callable[[], object]) -> list[Layer]:
    """Add layers that call `report` when an `_Estimated` score reaches the root."""
    return [_propagate_estimates(), *layers, _report_estimates(report), at_each_leaf(_marked)]


def _marked(node: Node[State], score: Score) -> Score:
    return _Estimated(score) if node.state.outcome() is None else score


@layer(Fact.EXACT, Fact.SKIPS_LEAVES)
def _propagate_estimates(step: Step) -> Step:
    def propagating(search: Search, tree: GameTree, alpha: Score, beta: Score) -> Found:
        has_an_estimate = False

        def noted(child: GameTree, alpha: Score, beta: Score) -> Found:
            nonlocal has_an_estimate
            found = search(child, alpha, beta)
            has_an_estimate |= isinstance(found[0], _Estimated)
            return found

        reached, path = step(noted, tree, alpha, beta)
        return _Estimated(reached) if has_an_estimate else reached, path

    return propagating


@layer(Fact.EXACT, Fact.SKIPS_LEAVES)
def _report_estimates(step: Step, report: Callable[[], object]) -> Step:
    calls = 0

    def reporting(search: Search, tree: GameTree, alpha: Score, beta: Score) -> Found:
        nonlocal calls
        calls += 1
        found = step(search, tree, alpha, beta)
        calls -= 1
        if calls == 0 and isinstance(found[0], _Estimated):
            report()
        return found

    return reporting


# Using an unfinished search


class _Bound(NamedTuple):
    """What one search of a root move found: for the mover, a floor on its value or a ceiling."""

    score: Score
    path: Path
    is_floor: bool
    is_ceiling: bool

    @property
    def move(self) -> object:
        return self.path[1].move


@define(eq=False)
class _RootBounds(Observer):
    """Collects bounds on the moves of `state` from its latest search, if that takes layers."""

    state: State
    _bounds: list[_Bound] = Factory(list)

    def on_step(self, step: Part, subject: Any, run: Run) -> object:
        layers = layers_of(step) if Fact.SEARCHES in step.facts else None
        if layers is not None and subject.value.state is self.state:
            self._bounds = []
            step = step.changed(layers=[*layers, _record_bounds(subject.value, self._bounds)])
        return run(step, subject)

    def better_than(self, result: Result[M]) -> Result[M] | None:
        """The best move so far, if it beats `result`'s at the new depth. A ranking stands."""
        best, worst = (max, min) if self.state.turn is MAX else (min, max)
        floors = [each for each in self._bounds if each.is_floor]
        old = [each for each in self._bounds if each.is_ceiling and each.move == result.move]
        if not floors or not old or result.ranking:
            return None
        new, ceiling = best(floors, key=lambda each: each.score), worst(each.score for each in old)
        if best(ceiling, new.score) == ceiling or new.move == result.move:
            return None
        return evolve(conclude((new.score, new.path)), depth=result.depth, solved=False)


@layer(Fact.EXACT, Fact.SKIPS_LEAVES)
def _record_bounds(step: Step, root: Node[State], bounds: list[_Bound]) -> Step:
    def at_the_root(search: Search, tree: GameTree, alpha: Score, beta: Score) -> Found:
        if tree.value is not root:
            return step(search, tree, alpha, beta)

        def noted(child: GameTree, alpha: Score, beta: Score) -> Found:
            reached, path = found = search(child, alpha, beta)
            is_reduced = (child.value.depth_left or 0) < (root.depth_left or 0) - 1
            if is_a_move(root, child.value) and not is_reduced:
                is_floor, is_ceiling = reached > alpha, reached < beta
                if root.state.turn is not MAX:
                    is_floor, is_ceiling = is_ceiling, is_floor
                bounds.append(_Bound(reached, (root, *path), is_floor, is_ceiling))
            return found

        return step(noted, tree, alpha, beta)

    return at_the_root
