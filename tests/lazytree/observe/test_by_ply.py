from collections import Counter
from functools import partial
from math import inf

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.othello import Board, weighted_discs
from lazytree import (
    MAX,
    Result,
    alphabeta,
    force,
    force_children,
    game_tree,
    keep_first,
    minimax,
    prune,
    random_tree,
    tuned,
)
from lazytree.observe import compare, trace
from lazytree.search import null_move, pvs
from tests.strangers import by_hand, cut, to_its_own_depth

MIDGAME = Board.parse("f5d6c3d3c4f4")
search = alphabeta(weighted_discs)


def by_ply(start, *steps):
    rows = compare(start, {"mine": steps}, by_ply=True)
    return {name: [row[name] for row in rows] for name in rows[0]}


def over_lists(state, depth, evaluate, tally, ply=0, alpha=-inf, beta=inf):
    """Alpha-beta as most people write it, with no tree: all the children first, in a list."""
    children = [state.play(move) for move in state.moves()] if depth else []
    tally["built", ply + 1] += len(children)
    if not children:
        tally["evaluated", ply] += 1
        return evaluate(state)
    for searched, child in enumerate(children, start=1):
        value = over_lists(child, depth - 1, evaluate, tally, ply + 1, alpha, beta)
        alpha, beta = (max(alpha, value), beta) if state.turn is MAX else (alpha, min(beta, value))
        if alpha >= beta:
            tally["cuts", ply] += searched < len(children)
            tally["first_move_cuts", ply] += searched == 1 < len(children)
            break
    return alpha if state.turn is MAX else beta


def assert_as_over_lists(found, state, depth, evaluate):
    over_lists(state, depth, evaluate, tally := Counter({("built", 0): 1}))
    for name in "built", "evaluated", "cuts", "first_move_cuts":
        assert found[name] == [tally[name, ply] for ply in range(depth + 1)], name


@given(st.integers(1, 4), st.integers(0, 4), st.integers())
def test_half_lazy_counts_are_those_of_a_search_over_lists(b, depth, seed):
    tree = random_tree(b, depth, seed=seed)
    found = by_ply(tree, force_children, alphabeta())
    assert_as_over_lists(found, tree.value.state, depth, lambda state: state.outcome())


def test_they_are_in_othello_too():
    found = by_ply(MIDGAME, game_tree, prune(4), force_children, search)
    assert_as_over_lists(found, MIDGAME, 4, weighted_discs)


def listing_first(tree, alpha=-inf, beta=inf):
    """It looks whether there is a child, and then lists them all."""
    state = tree.value.state
    if next(tree.children(), None) is None:
        return weighted_discs(state)
    for child in list(tree.children()):
        value = listing_first(child, alpha, beta)
        alpha, beta = (max(alpha, value), beta) if state.turn is MAX else (alpha, min(beta, value))
        if alpha >= beta:
            break
    return alpha if state.turn is MAX else beta


@pytest.mark.parametrize(
    "steps",
    [
        [prune(4), force, search],
        [partial(cut, 4), search],
        [prune(4), partial(by_hand, weighted_discs)],
        [prune(4), lambda tree: Result(listing_first(tree), ())],
    ],
)
def test_the_cuts_are_the_same_however_the_search_is_written(steps):
    ours, theirs = by_ply(MIDGAME, game_tree, prune(4), search), by_ply(MIDGAME, game_tree, *steps)
    for name in "evaluated", "cuts", "first_move_cuts":
        assert theirs[name] == ours[name]


@pytest.mark.parametrize("stages", [[prune(4)], [keep_first(3), prune(5)]])
def test_the_cuts_are_those_of_the_trace(stages):
    events = trace(MIDGAME, game_tree, *stages, search)
    cuts = Counter(len(event.path) for event in events if event.kind == "cut")
    found = by_ply(MIDGAME, game_tree, *stages, search)
    assert found["cuts"] == [cuts[ply] for ply in found["ply"]]


@pytest.mark.parametrize(
    "steps",
    [
        [tuned(weighted_discs, depth=5)],
        [game_tree, prune(5), alphabeta(weighted_discs, [pvs(), null_move()])],
    ],
)
def test_the_plies_add_up_to_the_totals(steps):
    found, (row,) = by_ply(MIDGAME, *steps), compare(MIDGAME, {"": steps})
    for name in "built", "visited", "evaluated":
        assert sum(found[name]) == row[name]


def test_in_the_best_order_the_first_move_causes_every_cut_and_minimax_has_none():
    best = by_ply(random_tree(3, 4, best_first=1), alphabeta())
    assert (best["cuts"], best["first_move_share"]) == ([0, 2, 2, 8, 0], [None, 1, 1, 1, None])
    assert by_ply(random_tree(3, 4), minimax())["cuts"] == [0] * 5


def test_cuts_are_unknown_where_the_leaves_are():
    found = by_ply(MIDGAME, game_tree, partial(to_its_own_depth, weighted_discs, 2))
    assert (found["built"][0], set(found["cuts"])) == (1, {None})
