from itertools import permutations
from statistics import fmean

import pytest
from more_itertools import chunked

from lazytree import LazytreeError, alphabeta, from_nested
from lazytree.observe import compare, theory
from lazytree.observe.summary import effective_branching

PUBLISHED = {
    2: [11 / 3, 719 / 105, 12.044, 21.650, 37.160],
    3: [521 / 70, 19.458, 45.202, 110.487, 248.562],
    4: [12.144, 40.114, 112.738, 340.614, 926.728],
}


@pytest.mark.parametrize("b", PUBLISHED)
def test_the_mean_in_random_order_is_the_published_one(b):
    assert [theory(b, d)["random"] for d in range(2, 7)] == pytest.approx(PUBLISHED[b], rel=5e-5)


def test_the_mean_is_that_of_every_permutation():
    trees = (from_nested([*chunked(each, 2)]) for each in permutations(range(4)))
    mean = fmean(compare(tree, {"": alphabeta()})[0]["evaluated"] for tree in trees)
    assert theory(2, 2) == {"worst": 4, "random": pytest.approx(mean, rel=1e-5), "best": 3}


@pytest.mark.parametrize(("b", "limit"), [(2, 1.618), (3, 2.148), (4, 2.630)])
def test_the_growth_for_each_ply_tends_to_its_known_limit(b, limit):
    assert (theory(b, 36)["random"] / theory(b, 34)["random"]) ** 0.5 == pytest.approx(limit, 0.005)


def test_a_mean_branching_lies_between_its_neighbours():
    for order in "worst", "random", "best":
        assert theory(3, 5)[order] < theory(3.5, 5)[order] < theory(4, 5)[order]
    assert set(theory(1, 9).values()) == set(theory(7, 0).values()) == {1}


def test_numpys_integers_do_not_overflow():
    numpy = pytest.importorskip("numpy")
    assert theory(numpy.int64(40), numpy.int64(14))["worst"] == 40**14


@pytest.mark.parametrize("settings", [(0.5, 2), ("3", 2), (3, -1), (10, 31), (1, 10**9)], ids=str)
def test_settings_with_no_answer_are_refused(settings):
    with pytest.raises(LazytreeError):
        theory(*settings)


def test_the_effective_branching_is_russell_and_norvigs():
    assert round(effective_branching(52 + 1, 5), 2) == 1.92
    for b, depth in (1, 7), (2, 20), (35, 1), (35, 8):
        assert effective_branching(sum(b**ply for ply in range(depth + 1)), depth) == b
