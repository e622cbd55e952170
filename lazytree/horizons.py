"""Stages that choose how much of a game tree there is: how deep, which moves, which dice."""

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
from lazytree.game import CHANCE, MAX, MIN, Horizon, S, Watch
from lazytree.node import Node, marked, unmarked
from lazytree.parts import Fact, has_met, history, misfit, with_history
from lazytree.protocols import canonical
from lazytree.search.result import STAND_PAT, game_order
from lazytree.search.scoring import Evaluator, ranking
from lazytree.stages import fmap
from lazytree.states.outcomes import Drawn, odds_at
from lazytree.steps import require_nodes, stage
from lazytree.tree import Tree, leaf

__all__ = [  # noqa: RUF022
    "horizon", "only_move", "prune_unless", "quiescence",
    "keep_best", "keep_moves", "drop_symmetric", "sample_chance",
]  # fmt: skip


# --- Keeping only some of each node's children.

Siblings = Iterable[Tree[Node[S]]]


@stage(Fact.DROPS, Fact.LOOKS_AHEAD)
def keep_best(tree: Tree[Node[S]], evaluate: Evaluator, n: int) -> Tree[Node[S]]:
    """Keep each node's `n` most plausible children by `evaluate`, best first.

    >>> from games.tictactoe import Board, open_lines
    >>> from lazytree import game_tree, pipe
    >>> tree = pipe(Board(), game_tree, keep_best(open_lines, 2))
    >>> [child.value.move for child in tree.children()]
    [4, 0]
    """
    require_count("n", n, least=1)

    def plausible(node: Node[S], children: Siblings[S]) -> Siblings[S]:
        # The game's order breaks ties, so that no hint can change which children there are.
        tie_break = game_order(node.state)
        ranked = sorted(children, key=lambda child: tie_break(child.value))
        with ranking(tree.value.state, evaluate) as rank:
            ranked.sort(key=lambda each: rank(each.value, evaluate), reverse=node.state.turn is MAX)
        return ranked[:n]

    return choosing(tree, "keep_best", plausible)


@stage(Fact.DROPS, Fact.LOOKS_AHEAD)
def keep_moves(
    tree: Tree[Node[S]], wanted: Callable[[Any], Iterable[Any]], *, top: int | None = None
) -> Tree[Node[S]]:
    """Keep only the moves in `wanted(state)`, everywhere or in the `top` plies.

    No child is built after the last of them, so an order that puts them first wastes no board.

    >>> from games.tictactoe import Board
    >>> from lazytree import game_tree, pipe
    >>> tree = pipe(Board(), game_tree, keep_moves(lambda board: board.moves()[::4]))
    >>> [child.value.move for child in tree.children()]
    [0, 4, 8]
    """

    def kept(node: Node[S], children: Siblings[S]) -> Siblings[S]:
        return reached_by(wanted(node.state), children)

    return choosing(tree, "keep_moves", kept, top)


def reached_by(moves: Iterable[Any], children: Siblings[S]) -> Siblings[S]:
    """The children of these moves. It asks for none after the last."""
    listed = list(moves)
    return islice((child for child in children if child.value.move in listed), len(listed))


def choosing(
    tree: Tree[Node[S]],
    name: str,
    choose: Callable[[Node[S], Siblings[S]], Siblings[S]],
    top: int | None = None,
) -> Tree[Node[S]]:
    """Let `choose` rearrange or drop children wherever a player moves, in the `top` plies."""
    require_nodes(tree, name)
    require_count("top", top or 0)

    def chosen(tree: Tree[Node[S]], level: int) -> Tree[Node[S]]:
        def children() -> Iterator[Tree[Node[S]]]:
            node, siblings = tree.value, tree.children()
            for child in choose(node, siblings) if node.state.turn in (MAX, MIN) else siblings:
                yield chosen(child, level + 1)

        return tree if level == top else Tree(tree.value, children)

    return chosen(tree, 0)


# --- Uneven horizons: lines that go on where they are forced, or until they are quiet.

_INSTEAD = "write horizon(depth, beyond=quiescence(noisy))"


@stage(Fact.CUTS, Fact.LOOKS_AHEAD)
def horizon(
    tree: Tree[Node[S]],
    depth: int,
    *,
    extend: Callable[[Node[Any]], object] | None = None,
    free: Callable[[Any, Any], object] | None = None,
    beyond: Callable[[Tree[Node[Any]]], Tree[Node[Any]]] | None = None,
) -> Tree[Node[S]]:
    """Like `prune(depth)`, but uneven. Past the horizon, `depth_left` is negative.

    Each unfinished node that passes `extend(node)` adds a ply to its line, and each move that is
    `free(state, move)`, such as one that earns an extra turn, costs none. A line is still at most
    twice `depth` long. The stage `beyond` shapes what lies past the horizon, in place of a leaf.

    >>> from games.tictactoe import Board
    >>> from lazytree import depth_first, game_tree, pipe
    >>> tree = pipe(Board.parse("XOX/XOO/.X."), game_tree, horizon(1, extend=only_move))
    >>> [(node.ply, node.depth_left) for node in depth_first(tree)]
    [(0, 1), (1, 1), (2, 0), (1, 1), (2, 0)]
    """
    require_nodes(tree, "horizon")
    if extend and misfit(signature(extend), "node"):
        raise PipelineError("extend tests a node alone; a test of a state and a move goes in free=")
    if (extend or free or beyond) and has_met(tree, Fact.CUTS) and _ends_within(tree, depth):
        raise PipelineError(
            "horizon cannot follow a cut that is no deeper: "
            "there is nothing left to extend; cut the tree with horizon alone"
        )
    uncut = tuple(step for step in history(tree) if Fact.CUTS not in step.facts)

    def past_the_horizon(tree: Tree[Node[S]]) -> Tree[Node[S]]:
        shaped = beyond(with_history(tree, uncut)) if beyond else leaf(tree.value)
        if not isinstance(shaped, Tree):
            raise PipelineError("beyond needs a stage with its settings: beyond=quiescence(noisy)")
        return shaped

    def extended(tree: Tree[Node[S]], left: int, spare: int) -> Tree[Node[S]]:
        if spare and extend and tree.value.state.outcome() is None and extend(tree.value):
            left, spare = left + 1, spare - 1
        return cut(tree, left, spare)

    def cut(tree: Tree[Node[S]], left: int, spare: int) -> Tree[Node[S]]:
        if left == 0:
            tree, spare = past_the_horizon(tree), 0

        def children() -> Iterator[Tree[Node[S]]]:
            for child in tree.children():
                if spare and free and free(tree.value.state, child.value.move):
                    yield extended(child, left, spare - 1)
                else:
                    yield extended(child, left - 1, spare)

        return Tree(marked(tree.value, left, cut_by(spare)), children)

    @cache  # a table takes one function for one way of cutting
    def cut_by(spare: int) -> Horizon:
        return lambda left: lambda tree: cut(fmap(unmarked)(tree), left, spare)

    return extended(tree, depth, spare=depth)


def _ends_within(tree: Tree[Node[Any]], depth: int) -> bool:
    return tree.value.depth_left is not None and tree.value.depth_left <= depth


def only_move(node: Node[Any]) -> bool:
    """Whether the player has no choice, as before a pass. A test for `horizon`'s `extend`."""
    return ilen(islice(node.state.moves(), 2)) == 1


@stage(Fact.CUTS, Fact.KEEPS_MOVES)
def prune_unless(
    tree: Tree[Node[S]], goes_on: Callable[[Node[Any]], object], *, max_plies: int
) -> Tree[Node[S]]:
    """Make a leaf of each node that fails `goes_on`, and of each that is `max_plies` down.

    The test sees only unfinished games. A leaf gets a `depth_left` of 0, and any other node the
    plies that are left, so the test may look at the last move and a table is still sound.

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

    def cut(tree: Tree[Node[S]], left: int) -> Tree[Node[S]]:
        node = tree.value
        if left == 0 or node.state.outcome() is not None or not goes_on(node):
            return leaf(marked(node, 0, cut_by))
        return Tree(
            marked(node, left, cut_by), lambda: (cut(child, left - 1) for child in tree.children())
        )

    return cut(tree, max_plies)


@stage(
    Fact.LOOKS_AHEAD,
    not_after={Fact.CUTS: f"there is nothing left to extend; {_INSTEAD}"},
    not_before=dict.fromkeys([Fact.CUTS, Fact.DEEPENS], f"the quiet moves are gone; {_INSTEAD}"),
)
def quiescence(
    tree: Tree[Node[S]],
    noisy: Callable[[Any, Any], object],
    *,
    forced: Callable[[Any], object] | None = None,
    max_plies: int = 16,
) -> Tree[Node[S]]:
    """Keep only the moves that pass `noisy(state, move)`, for at most `max_plies`.

    The player may also stand pat, which is one more leaf child. Where `forced(state)`, as in check,
    there is no standing pat and every move stays. No child is built after the last noisy one, so
    an order that puts those first builds no quiet board.

    >>> from games.tictactoe import Board
    >>> from lazytree import game_tree, pipe
    >>> tree = pipe(Board(), game_tree, quiescence(lambda board, cell: cell == 4))
    >>> [child.value.move for child in tree.children()]
    [STAND_PAT, 4]
    """
    require_nodes(tree, "quiescence")
    require_count("max_plies", max_plies)

    def options(tree: Tree[Node[S]]) -> Iterator[Tree[Node[S]]]:
        state = tree.value.state
        if state.outcome() is not None:
            return
        if state.turn is CHANCE or (forced and forced(state)):
            yield from tree.children()
        elif loud := peekable(move for move in state.moves() if noisy(state, move)):
            yield leaf(Node(state, STAND_PAT, tree.value.ply))  # it often cuts off the rest
            yield from reached_by(loud, tree.children())

    def quieted(tree: Tree[Node[S]], left: int) -> Tree[Node[S]]:
        if left == 0 or tree.value.move is STAND_PAT:
            return leaf(tree.value)
        return Tree(tree.value, lambda: (quieted(child, left - 1) for child in options(tree)))

    return quieted(tree, max_plies)


# --- Sampling the outcomes of chance, where there are too many to search.


@stage(Fact.LOOKS_AHEAD)
def sample_chance(tree: Tree[Node[S]], draws: int, *, seed: int = 0) -> Tree[Node[S]]:
    """Where chance has more than `draws` outcomes, draw so many, and weigh each by its frequency.

    The nodes of one ply share their luck, so rival moves are judged by the same dice.

    >>> from games.backgammon import Board
    >>> from lazytree import game_tree, pipe
    >>> tree = pipe(Board(), game_tree, sample_chance(3))
    >>> [(str(child.value.move), child.value.move.share) for child in tree.children()]
    [('3-1', Fraction(1, 3)), ('5-6', Fraction(1, 3)), ('6-3', Fraction(1, 3))]
    """
    require_nodes(tree, "sample_chance")
    require_count("draws", draws, least=1)

    def drawn(tree: Tree[Node[S]]) -> Iterator[Tree[Node[S]]]:
        node = tree.value
        if node.state.turn is not CHANCE or len(odds := odds_at(node)) <= draws:
            yield from tree.children()
            return
        left = Counter(
            Random(f"{seed} {node.ply}").choices(list(odds), list(odds.values()), k=draws)
        )
        for child in tree.children():
            below = child.value
            if isinstance(below.move, Drawn):  # by an earlier sample, which stands
                yield child
            elif times := left.pop(below.move, 0):
                move = Drawn(below.move, Fraction(times, draws))
                yield Tree(evolve(below, move=move), child.children)
            if not left:
                return

    def sampled(tree: Tree[Node[S]]) -> Tree[Node[S]]:
        return Tree(tree.value, lambda: (sampled(child) for child in drawn(tree)))

    return sampled(tree)


# --- Mirror images: a game may offer `canonical()`, one state for all that are symmetric.


@stage(Fact.BY_ORDER, Fact.LOOKS_AHEAD)
def drop_symmetric(tree: Tree[Node[S]], *, top: int | None = None) -> Tree[Node[S]]:
    """Drop each child that mirrors an earlier sibling, everywhere or in the `top` plies.

    The value stays if the evaluator and the other stages treat mirror images alike.

    >>> from games.tictactoe import Board
    >>> from lazytree import game_tree, pipe
    >>> [child.value.move for child in pipe(Board(), game_tree, drop_symmetric()).children()]
    [0, 1, 4]
    """

    def likeness(child: Tree[Node[S]]) -> object:
        return canonical(child.value.state), child.value.ply, child.value.depth_left

    def distinct(node: Node[S], children: Siblings[S]) -> Siblings[S]:
        return unique_everseen(children, key=likeness)

    return choosing(tree, "drop_symmetric", distinct, top)
