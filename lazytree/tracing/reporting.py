"""The trees and the layers that report a search's events. They decide nothing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

from lazytree.game import MAX, MIN
from lazytree.node import Node
from lazytree.parts import Fact, keeps_every_move
from lazytree.search.layers import Layer, Search, Step, at_each_leaf, layer
from lazytree.search.result import STAND_PAT, Found
from lazytree.search.scoring import Score
from lazytree.states.notation import require_distinct_names
from lazytree.tracing.counting import is_finished
from lazytree.tracing.events import (
    Bound,
    Bounds,
    Build,
    Cut,
    Enter,
    Evaluate,
    Event,
    Hit,
    Return,
    Visit,
)
from lazytree.tree import Tree
from lazytree.watching import noting, twin

Emit = Callable[[Event], object]
Moves = tuple[Any, ...]
MovesOf = Callable[[Tree[Node[Any]]], Iterator[Any]]
RankOf = Callable[[Any], Score | None]

MOST_MOVES = 100_000
"""A node with more moves than this is taken to have infinitely many."""


def report_builds(tree: Tree[Any], emit: Emit) -> Tree[Any]:
    """Report what `count_built` counts, from the same place."""

    def reported(path: Moves, tree: Tree[Any]) -> Tree[Any]:
        emit(Build(path, tree.value))
        return noting(tree, lambda: (reported((*path, m), child) for m, child in branches(tree)))

    return reported((), tree)


def report_visits(tree: Tree[Any], emit: Emit, rank: RankOf, *, returns: bool) -> Tree[Any]:
    """Report what `count_visited` counts. If it `returns`, a node does so once it is read out."""

    def reported(path: Moves, tree: Tree[Any]) -> Tree[Any]:
        emit(Visit(path, tree.value))
        known = False  # whether it is a leaf: a search may ask twice

        def children() -> Iterator[Tree[Any]]:
            nonlocal known
            for move, child in branches(tree):
                known = True
                yield reported((*path, move), child)
            if not known:
                known = True
                emit(Evaluate(path, tree.value, rank(tree.value)))
            if returns:
                emit(Return(path, tree.value, None))

        return noting(tree, children)

    return reported((), tree)


class Call:
    """A search of one node that has not yet returned."""

    def __init__(self, path: Moves, node: Node[Any]) -> None:
        self.path, self.node, self.reached_the_loop = path, node, False
        self.is_guessed = False  # it has come to a layer that guesses, and gone no further
        self.visits: dict[int, Event] = {}  # by the ids of their nodes
        self.searched: set[str] = set()
        self.probed: set[int] = set()

    def path_to(self, node: Node[Any]) -> Moves:
        """Of a node that this call searches: a child, or in a probe of Star2 a grandchild."""
        if visit := self.visits.get(id(node)):
            return visit.path
        is_itself = node.state is self.node.state and node.ply == self.node.ply
        return self.path if is_itself and node.move is not STAND_PAT else (*self.path, node.move)


def report_windows(
    tree: Tree[Node[Any]], layers: list[Layer], emit: Emit, rank: RankOf
) -> tuple[Tree[Node[Any]], list[Layer]]:
    """The tree and the layers with which alpha-beta's loop reports all that it does."""
    stack = [Call((), tree.value)]
    told: object = None  # the state of the leaf at hand, which the search may score again

    def noted(event: Event) -> None:
        nonlocal told
        told = event.node.state if isinstance(event, Evaluate) else None
        stack[-1].visits[id(event.node)] = event
        emit(event)

    def scored(node: Node[Any], score: Score) -> None:
        nonlocal told
        if node.state is not told:  # a layer has made it a leaf
            told = node.state
            is_early = node.depth_left != 0 and not is_finished(node)
            emit(Evaluate(stack[-1].path, node, rank(node), is_early))

    reporting = emit, stack, move_lister(tree)
    around = [report_loop(*reporting)]
    for each in layers:
        guesses = Fact.GUESSES in each.facts
        around += [_mark(stack, False), each, _mark(stack, True)] if guesses else [each]
    around += [report_calls(*reporting), at_each_leaf(scored)]
    return report_visits(tree, noted, rank, returns=False), around


@layer(Fact.EXACT)
def report_calls(step: Step, emit: Emit, stack: list[Call], moves_of: MovesOf) -> Step:
    """The outermost layer. It sees each node's window and answer, as the parent does."""

    def reported(search: Search, tree: Tree[Node[Any]], alpha: Score, beta: Score) -> Found:
        node, caller = tree.value, stack[-1]
        if len(stack) > 1 and id(node) in stack[-2].probed:  # its probe has been told
            stack[-2].probed.remove(id(node))
            return step(search, tree, alpha, beta)
        if len(path := caller.path_to(node)) > len(caller.path) + 1:
            caller.probed.add(id(node))
        else:
            caller.searched.add(str(node.move))
        emit(Enter(path, node, Bounds(alpha, beta)))
        stack.append(call := Call(path, node))
        reached, _ = found = step(search, tree, alpha, beta)
        stack.pop()
        if not (call.reached_the_loop or call.visits):
            emit(Hit(path, node, reached, call.is_guessed))
        elif not (call.reached_the_loop or alpha < reached < beta):  # a layer has cut at chance
            window = Bounds(alpha, reached) if reached <= alpha else Bounds(reached, beta)
            _report_cut(emit, call, window, moves_of(tree))
        emit(Return(path, node, reached))
        return found

    return reported


@layer(Fact.EXACT)
def _mark(step: Step, stack: list[Call], is_guessed: bool) -> Step:
    def marked(search: Search, tree: Tree[Node[Any]], alpha: Score, beta: Score) -> Found:
        stack[-1].is_guessed = is_guessed
        return step(search, tree, alpha, beta)

    return marked


@layer(Fact.EXACT)
def report_loop(step: Step, emit: Emit, stack: list[Call], moves_of: MovesOf) -> Step:
    """The innermost layer. It sees what each child tells the loop, and where the loop stops."""

    def reported(search: Search, tree: Tree[Node[Any]], alpha: Score, beta: Score) -> Found:
        call, window = stack[-1], Bounds(alpha, beta)
        if cut_of(tree.value) != cut_of(call.node):  # a layer's side search of the same node
            stack[-1] = Call(call.path, tree.value)
            found = reported(search, tree, alpha, beta)
            stack[-1] = call
            return found
        call.reached_the_loop, path, node = True, call.path, call.node

        def search_child(child: Tree[Node[Any]], alpha: Score, beta: Score) -> Found:
            nonlocal window
            reached, _ = found = search(child, alpha, beta)
            call.searched.add(str(child.value.move))
            if node.state.turn is MAX and reached > alpha:
                emit(Bound(path, node, window := Bounds(reached, beta)))
            if node.state.turn is MIN and reached < beta:
                emit(Bound(path, node, window := Bounds(alpha, reached)))
            return found

        found = step(search_child, tree, alpha, beta)
        if window.low >= window.high:
            _report_cut(emit, call, window, moves_of(tree))
        return found

    return reported


def _report_cut(emit: Emit, call: Call, window: Bounds, moves: Iterator[Any]) -> None:
    if skipped := tuple(move for move in moves if str(move) not in call.searched):
        emit(Cut(call.path, call.node, window, skipped))


def branches(tree: Tree[Any]) -> Iterator[tuple[Any, Tree[Any]]]:
    """Each child after its move. Outside a game, the move is the child's text, made unique."""
    seen: Counter[str] = Counter()
    named: dict[str, Any] = {}
    for child in tree.children():
        if isinstance(child.value, Node):
            move = child.value.move
            require_distinct_names(tree.value.state, [named.setdefault(str(move), move), move])
            yield move, child
        else:
            text = str(child.value)
            yield text + "'" * seen[text], child
            seen[text] += 1


def move_lister(root: Tree[Any]) -> MovesOf:
    """How to list the moves to a node's children: by the rules if possible, which builds none."""
    if keeps_every_move(root):
        return lambda tree: legal_moves(tree.value)
    return lambda tree: (move for move, _ in islice(branches(twin(tree)), MOST_MOVES))


def cut_of(node: Node[Any]) -> object:
    return node.depth_left, node.cut_by


def legal_moves(node: Node[Any]) -> Iterator[Any]:
    return islice(node.state.moves(), MOST_MOVES)
