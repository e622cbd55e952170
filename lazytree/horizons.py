"""Stages that choose how much of a game tree to search: how deep, which moves and which dice."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from functools import cache
from inspect import signature
from itertools import islice
from random import Random
from typing import Any

from attrs import evolve
from more_itertools import ilen, peekable, unique_everseen

from lazytree.errors import PipelineError, require_count
from lazytree.game import CHANCE, MAX, MIN, GameTree, Horizon, M, N, S, State, Watch
from lazytree.node import Node, marked, unmarked
from lazytree.parts import Fact, binding_error, has_met, history, with_history
from lazytree.protocols import canonical
from lazytree.search.result import STAND_PAT, game_order
from lazytree.search.scoring import Evaluator, leaf_scoring
from lazytree.stages import fmap
from lazytree.states.outcomes import Drawn, odds_at
from lazytree.steps import require_nodes, stage
from lazytree.tree import Tree, leaf

__all__ = [  # noqa: RUF022
    "horizon", "only_move", "prune_unless", "quiescence",
    "keep_best", "keep_moves", "drop_symmetric", "sample_chance",
]  # fmt: skip


# How deep


@stage(Fact.CUTS, Fact.LOOKS_AHEAD)
def horizon(
    tree: Tree[Node[S, M]],
    depth: int,
    *,
    extend: Callable[[Node[Any]], object] | None = None,
    free: Callable[[Any, Any], object] | None = None,
    beyond: Watch | None = None,
) -> Tree[Node[S, M]]:
    """Like `prune(depth)`, but with search extensions, so that some lines are longer than others.

    Each unfinished node that passes `extend(node)` adds a ply to its line. Each move that is
    `free(state, move)`, such as one that earns an extra turn, costs no ply. A line is still at most
    twice `depth` long.

    The stage `beyond` shapes the tree below each node that would otherwise be a leaf. There,
    `depth_left` is negative.

    >>> from games.tictactoe import Board
    >>> from lazytree import depth_first, game_tree, pipe
    >>> tree = pipe(Board.parse("XOX/XOO/.X."), game_tree, horizon(1, extend=only_move))
    >>> [(node.ply, node.depth_left) for node in depth_first(tree)]
    [(0, 1), (1, 1), (2, 0), (1, 1), (2, 0)]
    """
    require_nodes(tree, "horizon")
    if extend and binding_error(signature(extend), "node"):
        raise PipelineError("extend tests a node alone; a test of a state and a move goes in free=")
    if (extend or free or beyond) and has_met(tree, Fact.CUTS) and _ends_within(tree, depth):
        raise PipelineError(
            "horizon cannot follow a cut that is no deeper: "
            "there is nothing left to extend; cut the tree with horizon alone"
        )
    uncut = tuple(step for step in history(tree) if Fact.CUTS not in step.facts)

    def past_the_horizon(tree: Tree[Node[S, M]]) -> Tree[Node[S, M]]:
        shaped = beyond(with_history(tree, uncut)) if beyond else leaf(tree.value)
        if not isinstance(shaped, Tree):
            raise PipelineError("beyond needs a stage with its settings: beyond=quiescence(noisy)")
        return shaped

    def extended(tree: Tree[Node[S, M]], left: int, spare: int) -> Tree[Node[S, M]]:
        if spare and extend and tree.value.state.outcome() is None and extend(tree.value):
            left, spare = left + 1, spare - 1
        return cut(tree, left, spare)

    def cut(tree: Tree[Node[S, M]], left: int, spare: int) -> Tree[Node[S, M]]:
        if left == 0:
            tree, spare = past_the_horizon(tree), 0

        def children() -> Iterator[Tree[Node[S, M]]]:
            for child in tree.children():
                if spare and free and free(tree.value.state, child.value.move):
                    yield extended(child, left, spare - 1)
                else:
                    yield extended(child, left - 1, spare)

        return Tree(marked(tree.value, left, cut_by(spare)), children)

    @cache  # a table compares these functions, so equal cuts must share one
    def cut_by(spare: int) -> Horizon:
        return lambda left: lambda tree: cut(fmap(unmarked)(tree), left, spare)

    return extended(tree, depth, spare=depth)


def _ends_within(tree: GameTree, depth: int) -> bool:
    return tree.value.depth_left is not None and tree.value.depth_left <= depth


def only_move(node: Node[State]) -> bool:
    """Whether the player has no choice, as before a pass. It is a test for `horizon(extend=)`."""
    return ilen(islice(node.state.moves(), 2)) == 1


@stage(Fact.CUTS, Fact.KEEPS_MOVES)
def prune_unless(
    tree: Tree[Node[S, M]], goes_on: Callable[[Node[Any]], object], *, max_plies: int
) -> Tree[Node[S, M]]:
    """Make a leaf of each node that fails `goes_on`, and of each that is `max_plies` down.

    The test sees only unfinished games. A leaf gets a `depth_left` of 0, and any other node gets
    the plies that are left. So a transposition table stays sound even if the test looks at the last
    move.

    >>> from games.tictactoe import Board
    >>> from lazytree import depth_first, game_tree, pipe
    >>> tree = pipe(Board(), game_tree, prune_unless(lambda node: node.move != 4, max_plies=2))
    >>> [len(list(child.children())) for child in tree.children()]
    [8, 8, 8, 8, 0, 8, 8, 8, 8]
    """
    require_nodes(tree, "prune_unless")
    require_count("max_plies", max_plies)

    def cut_by(left: int) -> Watch:
        return lambda tree: cut(fmap(unmarked)(tree), left)

    def cut(tree: Tree[N], left: int) -> Tree[N]:
        node = tree.value
        if left == 0 or node.state.outcome() is not None or not goes_on(node):
            return leaf(marked(node, 0, cut_by))
        return Tree(
            marked(node, left, cut_by), lambda: (cut(child, left - 1) for child in tree.children())
        )

    return cut(tree, max_plies)


_ADVICE = "write horizon(depth, beyond=quiescence(noisy))"


@stage(
    Fact.LOOKS_AHEAD,
    not_after={Fact.CUTS: f"there is nothing left to extend; {_ADVICE}"},
    not_before=dict.fromkeys([Fact.CUTS, Fact.DEEPENS], f"the quiet moves are gone; {_ADVICE}"),
)
def quiescence(
    tree: Tree[Node[S, M]],
    noisy: Callable[[Any, Any], object],
    *,
    forced: Callable[[Any], object] | None = None,
    max_plies: int = 16,
) -> Tree[Node[S, M]]:
    """Quiescence search: keep only the moves that pass `noisy(state, move)`, for `max_plies`.

    The player may also stand pat, which means to accept the position as it is. That is one more
    child, and a leaf. Where `forced(state)` holds, as in check, the player cannot stand pat and
    every move is kept. No child is built after the last noisy one, so an order that puts the noisy
    moves first builds no quiet board.

    >>> from games.tictactoe import Board
    >>> from lazytree import game_tree, pipe
    >>> tree = pipe(Board(), game_tree, quiescence(lambda board, cell: cell == 4))
    >>> [child.value.move for child in tree.children()]
    [STAND_PAT, 4]
    """
    require_nodes(tree, "quiescence")
    require_count("max_plies", max_plies)

    def options(tree: Tree[Node[S, M]]) -> Iterator[Tree[Node[S, M]]]:
        state = tree.value.state
        if state.outcome() is not None:
            return
        if state.turn is CHANCE or (forced and forced(state)):
            yield from tree.children()
        elif noisy_moves := peekable(move for move in state.moves() if noisy(state, move)):
            stand_pat: Node[S, Any] = Node(state, STAND_PAT, tree.value.ply)
            yield leaf(stand_pat)  # it comes first, since it often causes a cutoff
            yield from _reached_by(noisy_moves, tree.children())

    def quieted(tree: Tree[Node[S, M]], left: int) -> Tree[Node[S, M]]:
        if left == 0 or tree.value.move is STAND_PAT:
            return leaf(tree.value)
        return Tree(tree.value, lambda: (quieted(child, left - 1) for child in options(tree)))

    return quieted(tree, max_plies)


# Which moves


@stage(Fact.DROPS, Fact.LOOKS_AHEAD)
def keep_best(tree: Tree[Node[S, M]], evaluate: Evaluator[S], n: int) -> Tree[Node[S, M]]:
    """Keep each node's `n` best children by `evaluate`, best first.

    >>> from games.tictactoe import Board, open_lines
    >>> from lazytree import game_tree, pipe
    >>> tree = pipe(Board(), game_tree, keep_best(open_lines, 2))
    >>> [child.value.move for child in tree.children()]
    [4, 0]
    """
    require_count("n", n, least=1)

    def best(node: N, children: Iterable[Tree[N]]) -> Iterable[Tree[N]]:
        # The game's order breaks ties, so that no hint can change which children there are.
        tie_break = game_order(node.state)
        ranked = sorted(children, key=lambda child: tie_break(child.value))
        with leaf_scoring(tree.value.state, evaluate) as rank:
            ranked.sort(key=lambda each: rank(each.value, evaluate), reverse=node.state.turn is MAX)
        return ranked[:n]

    return choose_children(tree, "keep_best", best)


@stage(Fact.DROPS, Fact.LOOKS_AHEAD)
def keep_moves(
    tree: Tree[Node[S, M]], wanted: Callable[[Any], Iterable[object]], *, top: int | None = None
) -> Tree[Node[S, M]]:
    """Keep only the moves in `wanted(state)`, everywhere or in the `top` plies.

    No child is built after the last of them, so an order that puts them first wastes no board.

    >>> from games.tictactoe import Board
    >>> from lazytree import game_tree, pipe
    >>> tree = pipe(Board(), game_tree, keep_moves(lambda board: board.moves()[::4]))
    >>> [child.value.move for child in tree.children()]
    [0, 4, 8]
    """

    def kept(node: N, children: Iterable[Tree[N]]) -> Iterable[Tree[N]]:
        return _reached_by(wanted(node.state), children)

    return choose_children(tree, "keep_moves", kept, top)


@stage(Fact.BY_ORDER, Fact.LOOKS_AHEAD)
def drop_symmetric(tree: Tree[Node[S, M]], *, top: int | None = None) -> Tree[Node[S, M]]:
    """Drop each child that mirrors an earlier sibling, everywhere or in the `top` plies.

    Mirror images are the states with the same `canonical()`. The value does not change if the
    evaluator and the other stages treat them alike.

    >>> from games.tictactoe import Board
    >>> from lazytree import game_tree, pipe
    >>> [child.value.move for child in pipe(Board(), game_tree, drop_symmetric()).children()]
    [0, 1, 4]
    """

    def mirror_key(child: Tree[N]) -> object:
        return canonical(child.value.state), child.value.ply, child.value.depth_left

    def distinct(node: N, children: Iterable[Tree[N]]) -> Iterable[Tree[N]]:
        return unique_everseen(children, key=mirror_key)

    return choose_children(tree, "drop_symmetric", distinct, top)


def choose_children(
    tree: Tree[N],
    name: str,
    choose: Callable[[N, Iterable[Tree[N]]], Iterable[Tree[N]]],
    top: int | None = None,
) -> Tree[N]:
    """Let `choose` rearrange or drop children wherever a player moves, in the `top` plies."""
    require_nodes(tree, name)
    require_count("top", top or 0)

    def chosen(tree: Tree[N], level: int) -> Tree[N]:
        def children() -> Iterator[Tree[N]]:
            node, siblings = tree.value, tree.children()
            for child in choose(node, siblings) if node.state.turn in (MAX, MIN) else siblings:
                yield chosen(child, level + 1)

        return tree if level == top else Tree(tree.value, children)

    return chosen(tree, 0)


def _reached_by(moves: Iterable[object], children: Iterable[Tree[N]]) -> Iterable[Tree[N]]:
    """The children that these moves lead to. No child after the last of them is built."""
    listed = list(moves)
    return islice((child for child in children if child.value.move in listed), len(listed))


# Which dice


@stage(Fact.LOOKS_AHEAD)
def sample_chance(tree: Tree[Node[S, M]], draws: int, *, seed: int = 0) -> Tree[Node[S, M]]:
    """Where chance has more than `draws` outcomes, sample that many, weighted by frequency.

    All the nodes of one ply use the same random numbers, so rival moves are judged by the same
    dice.

    >>> from games.backgammon import Board
    >>> from lazytree import game_tree, pipe
    >>> tree = pipe(Board(), game_tree, sample_chance(3))
    >>> [(str(child.value.move), child.value.move.share) for child in tree.children()]
    [('3-1', Fraction(1, 3)), ('5-6', Fraction(1, 3)), ('6-3', Fraction(1, 3))]
    """
    require_nodes(tree, "sample_chance")
    require_count("draws", draws, least=1)

    def drawn(tree: Tree[N]) -> Iterator[Tree[N]]:
        node = tree.value
        if node.state.turn is not CHANCE or len(odds := odds_at(node)) <= draws:
            yield from tree.children()
            return
        left = Counter(
            Random(f"{seed} {node.ply}").choices(list(odds), list(odds.values()), k=draws)
        )
        for child in tree.children():
            below = child.value
            if isinstance(below.move, Drawn):  # an earlier `sample_chance` has drawn it
                yield child
            elif times := left.pop(below.move, 0):
                move = Drawn(below.move, Fraction(times, draws))
                yield Tree(evolve(below, move=move), child.children)
            if not left:
                return

    def sampled(tree: Tree[N]) -> Tree[N]:
        return Tree(tree.value, lambda: (sampled(child) for child in drawn(tree)))

    return sampled(tree)
