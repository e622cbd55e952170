"""Intervals are judged by how often they hold a truth that is known."""

from functools import cache
from math import exp, sqrt
from random import Random
from statistics import fmean, stdev
from typing import NamedTuple

import pytest

from games import connect4, nim, othello, tictactoe
from lazytree import MAX, LazytreeError, random_tree
from lazytree.catalogue import Experiment
from lazytree.observe import estimate_perft, perft
from lazytree.observe.summary import STUDENT, mean, ratio


def holds(estimate, truth):
    return estimate.low <= truth <= estimate.high


@pytest.mark.parametrize(("freedom", "t"), [(1, 12.706), (2, 4.303), (4, 2.776), (29, 2.045)])
def test_students_percentile_is_that_of_the_tables(freedom, t):
    assert sum(c / freedom**power for power, c in enumerate(STUDENT)) == pytest.approx(t, 0.004)


@pytest.mark.parametrize("trials", [5, 20, 60])
def test_the_intervals_cover_real_counts_95_times_in_100(trials):
    population, random = real_counts(), Random(0)
    whole, lazy = map(fmean, zip(*population, strict=True))
    samples = [[*zip(*random.choices(population, k=trials), strict=True)] for _ in range(1500)]
    assert 0.93 < fmean(holds(mean(b), lazy) for _, b in samples) < 0.98
    assert 0.93 < fmean(holds(ratio(a, b), whole / lazy) for a, b in samples) < 0.98


@cache
def real_counts():
    rows = Experiment("othello", pipelines="lazy", depth=3, plies=16, trials=200).rows()
    return [(row["whole"], row["built"]) for row in rows]


def test_a_long_tail_is_covered_where_students_interval_fails():
    random, truth = Random(0), exp(1 / 2)
    samples = [[random.lognormvariate(0, 1) for _ in range(20)] for _ in range(3000)]
    assert fmean(abs(fmean(s) - truth) < 2.093 * stdev(s) / sqrt(20) for s in samples) < 0.89
    assert fmean(holds(mean(s), truth) for s in samples) > 0.91


def test_what_a_trial_does_to_both_counts_does_not_widen_their_ratio():
    sizes = [10, 400, 35, 9000, 120]
    assert ratio([3 * each for each in sizes], sizes) == (3, 3, 3)
    assert mean([7]) == (7, None, None)


def test_othello_at_depth_11_is_estimated_within_a_tenth():
    found = estimate_perft(othello.Board(), 11)
    assert 0.9 < found.low / 212_258_800 < 1 < found.high / 212_258_800 < 1.1


class Rich(NamedTuple):
    """Wealth gives moves, and move 0 halves it. So a few lines hold nearly all the tree."""

    wealth: int = 2
    turn = MAX

    def moves(self):
        return range(self.wealth)

    @cache  # noqa: B019  # there are only eight states, and the tests play a million moves
    def play(self, move):
        return Rich(min(self.wealth + 1, 9) if move % 2 else max(2, self.wealth // 2))

    def outcome(self):
        return None


@cache
def lines(state, depth):
    return sum(lines(state.play(move), depth - 1) for move in state.moves()) if depth else 1


@pytest.mark.parametrize(("state", "depth"), [(Rich(), 20), (nim.Board(), 9)])
def test_the_interval_of_an_estimate_holds_the_true_count(state, depth):
    found = [estimate_perft(state, depth, trials=500, seed=seed) for seed in range(100)]
    assert fmean(holds(each, lines(state, depth)) for each in found) >= 0.9


def test_lines_that_all_agree_are_not_taken_for_proof():
    found = estimate_perft(connect4.Board(), 7, trials=500)
    assert found.value == 7**7
    assert holds(found, 823_536)


def test_a_count_too_large_for_a_float_is_still_estimated():
    assert estimate_perft(random_tree(1000, 150), 150, trials=5).value == 1000**150


def test_an_estimate_needs_a_line_that_is_long_enough():
    assert perft(tictactoe.Board.parse("XO./.X./O.."), 6) == 0
    with pytest.raises(LazytreeError, match=r"lasts 10 plies.*the longest had 9"):
        estimate_perft(tictactoe.Board(), 10, trials=100)
