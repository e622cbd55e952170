"""The tree wrappers and the layers that report a search's events without changing the search."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, TypeVar

from attrs import Factory, define

from lazytree.game import MAX, MIN, GameTree, State
from lazytree.node import Node
from lazytree.parts import Fact, keeps_every_move
from lazytree.search.layers import Layer, Search, Step, at_each_leaf, layer
from lazytree.search.result import STAND_PAT, Found
from lazytree.search.scoring import Score
from lazytree.states.notation import require_distinct_names
from lazytree.tracing import events
from lazytree.tracing.counting import is_finished
from lazytree.tracing.events import Bounds, Event, Moves
from lazytree.tree import Tree
from lazytree.watching import twin, with_side_effects

T = TypeVar("T")

Emit = Callable[[Event], object]
MovesOf = Callable[[Tree[Any]], Iterator[object]]
_LeafScore = Callable[[object], Score | None]

MOST_MOVES = 100_000
"""A node with more moves than this is treated as having infinitely many."""


def report_builds(tree: Tree[T], emit: Emit, path: Moves = ()) -> Tree[T]:
    """Report each node that `count_built` would count."""
    emit(events.Build(path, tree.value))
    return with_side_effects(
        tree, lambda: (report_builds(child, emit, (*path, move)) for move, child in branches(tree))
    )


def report_visits(
    tree: Tree[T], emit: Emit, rank: _LeafScore, path: Moves = (), *, returns: bool
) -> Tree[T]:
    """Report each node that `count_visited` would count.

    With `returns`, also report a return from each node whose children have all been read.
    """
    emit(events.Visit(path, tree.value))
    is_known = False  # whether we know if it is a leaf, since a search may ask twice

    def children() -> Iterator[Tree[T]]:
        nonlocal is_known
        for move, child in branches(tree):
            is_known = True
            yield report_visits(child, emit, rank, (*path, move), returns=returns)
        if not is_known:
            is_known = True
            emit(events.Evaluate(path, tree.value, rank(tree.value)))
        if returns:
            emit(events.Return(path, tree.value, None))

    return with_side_effects(tree, children)


def report_windows(
    tree: GameTree, layers: list[Layer], emit: Emit, rank: _LeafScore
) -> tuple[GameTree, list[Layer]]:
    """The tree and the layers with which alpha-beta reports everything that it does."""
    stack = [_Call((), tree.value)]
    evaluated: object = None  # the state of the latest leaf, which the search may score again

    def on_event(event: Event) -> None:
        nonlocal evaluated
        evaluated = event.node.state if isinstance(event, events.Evaluate) else None
        stack[-1].visits[id(event.node)] = event
        emit(event)

    def on_leaf(node: Node[State], score: Score) -> None:
        nonlocal evaluated
        if node.state is not evaluated:  # a layer has made it a leaf
            evaluated = node.state
            is_early = node.depth_left != 0 and not is_finished(node)
            emit(events.Evaluate(stack[-1].path, node, rank(node), is_early))

    reporting = emit, stack, move_lister(tree)
    around = [_report_loop(*reporting)]
    for each in layers:
        guesses = Fact.GUESSES in each.facts
        around += [_mark(stack, False), each, _mark(stack, True)] if guesses else [each]
    around += [_report_calls(*reporting), at_each_leaf(on_leaf)]
    return report_visits(tree, on_event, rank, returns=False), around


@define(eq=False)
class _Call:
    """A search of one node that has not yet returned."""

    path: Moves
    node: Node[State]
    reached_the_loop: bool = False
    is_guessed: bool = False  # it has reached a layer that guesses, and gone no further
    visits: dict[int, Event] = Factory(dict)  # by the ids of their nodes
    searched: set[str] = Factory(set)
    probed: set[int] = Factory(set)

    def path_to(self, node: Node[State]) -> Moves:
        """The path to a node that this call searches: a child, or for Star2 a grandchild."""
        if visit := self.visits.get(id(node)):
            return visit.path
        is_itself = node.state is self.node.state and node.ply == self.node.ply
        return self.path if is_itself and node.move is not STAND_PAT else (*self.path, node.move)

    def report_cut(self, emit: Emit, window: Bounds, moves: Iterator[object]) -> None:
        if skipped := tuple(move for move in moves if str(move) not in self.searched):
            emit(events.Cut(self.path, self.node, window, skipped))


@layer(Fact.EXACT)
def _report_calls(step: Step, emit: Emit, stack: list[_Call], moves_of: MovesOf) -> Step:
    """The outermost layer. It sees each node's window and score, as the node's parent does."""

    def reported(search: Search, tree: GameTree, alpha: Score, beta: Score) -> Found:
        node, caller = tree.value, stack[-1]
        if len(stack) > 1 and id(node) in stack[-2].probed:  # it was reported as a probe
            stack[-2].probed.remove(id(node))
            return step(search, tree, alpha, beta)
        if len(path := caller.path_to(node)) > len(caller.path) + 1:
            caller.probed.add(id(node))
        else:
            caller.searched.add(str(node.move))
        emit(events.Enter(path, node, Bounds(alpha, beta)))
        stack.append(call := _Call(path, node))
        reached, _ = found = step(search, tree, alpha, beta)
        stack.pop()
        if not (call.reached_the_loop or call.visits):
            emit(events.Hit(path, node, reached, call.is_guessed))
        elif not (call.reached_the_loop or alpha < reached < beta):  # a layer cut a chance node
            window = Bounds(alpha, reached) if reached <= alpha else Bounds(reached, beta)
            call.report_cut(emit, window, moves_of(tree))
        emit(events.Return(path, node, reached))
        return found

    return reported


@layer(Fact.EXACT)
def _mark(step: Step, stack: list[_Call], is_guessed: bool) -> Step:
    """One goes on each side of a layer that guesses, to tell whether that layer answered."""

    def marked(search: Search, tree: GameTree, alpha: Score, beta: Score) -> Found:
        stack[-1].is_guessed = is_guessed
        return step(search, tree, alpha, beta)

    return marked


@layer(Fact.EXACT)
def _report_loop(step: Step, emit: Emit, stack: list[_Call], moves_of: MovesOf) -> Step:
    """The innermost layer. It sees the score of each child, and where the loop stops."""

    def reported(search: Search, tree: GameTree, alpha: Score, beta: Score) -> Found:
        call, window = stack[-1], Bounds(alpha, beta)
        if cut_of(tree.value) != cut_of(call.node):  # a layer searches this node to another depth
            stack[-1] = _Call(call.path, tree.value)
            found = reported(search, tree, alpha, beta)
            stack[-1] = call
            return found
        call.reached_the_loop, path, node = True, call.path, call.node

        def search_child(child: GameTree, alpha: Score, beta: Score) -> Found:
            nonlocal window
            reached, _ = found = search(child, alpha, beta)
            call.searched.add(str(child.value.move))
            if node.state.turn is MAX and reached > alpha:
                emit(events.Bound(path, node, window := Bounds(reached, beta)))
            if node.state.turn is MIN and reached < beta:
                emit(events.Bound(path, node, window := Bounds(alpha, reached)))
            return found

        found = step(search_child, tree, alpha, beta)
        if window.low >= window.high:
            call.report_cut(emit, window, moves_of(tree))
        return found

    return reported


def branches(tree: Tree[Any]) -> Iterator[tuple[object, Tree[Any]]]:
    """Each move with its child. Outside a game, the move is the child's text, made unique."""
    seen: Counter[str] = Counter()
    named: dict[str, object] = {}
    for child in tree.children():
        if isinstance(child.value, Node):
            move = child.value.move
            require_distinct_names(tree.value.state, [named.setdefault(str(move), move), move])
            yield move, child
        else:
            text = str(child.value)
            yield text + "'" * seen[text], child
            seen[text] += 1


def move_lister(root: Tree[object]) -> MovesOf:
    """A function that lists a node's moves. It asks the rules if it can, which builds no board."""
    if keeps_every_move(root):
        return lambda tree: legal_moves(tree.value)
    return lambda tree: (move for move, _ in islice(branches(twin(tree)), MOST_MOVES))


def cut_of(node: Node[State]) -> object:
    """How the tree is cut below this node."""
    return node.depth_left, node.cut_by


def legal_moves(node: Node[State]) -> Iterator[object]:
    return islice(node.state.moves(), MOST_MOVES)
