"""What a search to one depth has shown: how deep it got, and whether a deeper one could differ."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from attrs import define, evolve

from lazytree.facts import Fact, History, history, steps_between, with_history
from lazytree.game import State
from lazytree.node import Node
from lazytree.parts import Part
from lazytree.protocols import has_chance, sooner_is_better, stated_draw
from lazytree.search.estimates import telling_of_estimates
from lazytree.search.layers import layers_of
from lazytree.search.result import Result
from lazytree.states.notation import after
from lazytree.states.outcomes import winner
from lazytree.steps import stage, unchanged
from lazytree.tree import Tree
from lazytree.watching import Observer, Run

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
