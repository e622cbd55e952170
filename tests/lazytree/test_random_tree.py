import pickle
from itertools import islice
from math import sqrt
from statistics import fmean, stdev

import pytest
from hypothesis import given
from hypothesis import strategies as st
from toolz import last

from lazytree import (
    MAX,
    Counts,
    LazytreeError,
    alphabeta,
    count_visited,
    depth_first,
    expectimax,
    leaves,
    mcts,
    minimax,
    pipe,
    prune,
    random_tree,
    subtree,
    tuned,
)
from lazytree.checks import check_game, check_tree
from lazytree.states.uniform import quantile
from tests.strangers import by_hand

orders = st.none() | st.floats(0, 1)
trees = st.builds(
    random_tree, st.integers(1, 4), st.integers(0, 4), seed=st.integers(), best_first=orders
)


def evaluated(tree):
    pipe(tree, count_visited(counts := Counts()), alphabeta())
    return counts.evaluated


def values(tree):
    return [node.state.outcome() for node in leaves(tree)]


def best_move(tree):
    worths = [minimax()(child).value for child in tree.children()]
    return worths.index((max if tree.value.state.turn is MAX else min)(worths))


@given(st.integers(1, 5), st.integers(0, 5), st.integers())
def test_the_best_order_costs_knuth_and_moores_minimum_and_the_worst_every_leaf(b, d, seed):
    fewest = b ** ((d + 1) // 2) + b ** (d // 2) - 1
    assert evaluated(random_tree(b, d, seed=seed, best_first=1)) == fewest
    assert evaluated(random_tree(b, d, seed=seed, best_first=0)) == b**d


def test_the_minimum_holds_in_trees_far_too_large_to_build():
    assert evaluated(random_tree(5, 5, best_first=1)) == 149
    assert evaluated(random_tree(2, 24, best_first=1)) == 2 * 2**12 - 1
    assert evaluated(random_tree(1000, 2, best_first=1)) == 1999


@pytest.mark.parametrize(("b", "d", "mean"), [(2, 2, 11 / 3), (2, 6, 37.160), (3, 5, 110.487)])
def test_unordered_trees_cost_the_published_mean(b, d, mean):
    counts = [evaluated(random_tree(b, d, seed=seed)) for seed in range(600)]
    assert abs(fmean(counts) - mean) < 3 * stdev(counts) / sqrt(600)


def test_unordered_leaves_are_uniform_uncorrelated_and_all_different():
    rows = [values(random_tree(2, 2, seed=seed)) for seed in range(2000)]
    assert len({each for row in rows for each in row}) == 8000
    for column in zip(*rows, strict=True):
        assert fmean(each < 0.25 for each in column) == pytest.approx(0.25, abs=0.04)
    for other in 1, 2:
        assert fmean(row[0] * row[other] for row in rows) == pytest.approx(0.25, abs=0.02)


@pytest.mark.parametrize(
    ("chance", "share"), [(0, 0), (0.1, 0.1), (None, 1 / 3), (0.8, 0.8), (1, 1)]
)
def test_the_best_move_comes_first_as_often_as_was_asked(chance, share):
    roots = [random_tree(3, 2, seed=seed, best_first=chance) for seed in range(400)]
    for nodes in roots, [child for root in roots for child in root.children()]:
        found = fmean(best_move(each) == 0 for each in nodes)
        assert abs(found - share) <= 3.5 * sqrt(share * (1 - share) / len(nodes))


@given(trees)
def test_a_value_does_not_depend_on_the_order_of_the_visits(tree):
    paths = [node.state.path for node in leaves(tree)]
    backwards = [subtree(path)(tree).value.state.outcome() for path in reversed(paths)]
    assert backwards[::-1] == values(tree)


@given(trees)
def test_every_search_finds_the_minimax_value(tree):
    start, value = tree.value.state, minimax()(tree).value
    found = alphabeta()(tree), expectimax()(tree), by_hand(None, tree), tuned()(start)
    assert [each.value for each in found] == [value] * 4


def test_monte_carlo_search_finds_the_best_move():
    tree = random_tree(3, 3, seed=5)
    assert last(mcts(simulations=500)(tree)).move == best_move(tree)


@given(st.integers(0, 3), st.integers(), orders)
def test_a_tree_that_is_cut_has_the_leaves_of_the_shallower_tree(depth, seed, order):
    cut = prune(depth)(random_tree(3, 50, seed=seed, best_first=order))
    shallow = random_tree(3, depth, seed=seed, best_first=order)
    assert [quantile(node.state) for node in leaves(cut)] == values(shallow)


def test_a_huge_tree_costs_only_what_is_read():
    assert [node.ply for node in islice(depth_first(random_tree(10**12, 10**6)), 4)] == [0, 1, 2, 3]


def test_it_keeps_the_rules_of_a_tree_and_of_a_game_and_can_be_pickled():
    tree = random_tree(3, 4, best_first=0.2)
    assert "121 nodes" in check_tree(tree, like=random_tree(3, 4, best_first=0.2))
    assert "keep every rule" in check_game(tree.value.state)
    state = tree.value.state.play(2)
    assert tuned()(pickle.loads(pickle.dumps(state))) == tuned()(state)


@pytest.mark.parametrize(
    "bad",
    [{"branching": 0}, {"branching": 2.5}, {"depth": -1}, {"seed": None}, {"best_first": 2},
     {"best_first": -0.1}, {"best_first": float("nan")}, {"best_first": "1"}],
    ids=str,
)  # fmt: skip
def test_a_bad_setting_is_named(bad):
    with pytest.raises(LazytreeError, match=next(iter(bad))):
        random_tree(**{"branching": 2, "depth": 2} | bad)
