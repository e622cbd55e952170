from math import inf, sqrt
from random import Random
from statistics import fmean, pstdev

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lazytree.arena import Tally, standings
from lazytree.records import GameRecord
from tests.lazytree.arena.simulation import coverage, records, round_tally


def tally(pairs):
    return standings(records(pairs))["A"]


@pytest.mark.parametrize(
    ("wins", "games", "expected"),
    [
        (81, 263, (0.2553, 0.3662)),
        (15, 148, (0.0624, 0.1605)),
        (0, 20, (0, 0.1611)),
        (1, 29, (0.0061, 0.1718)),
    ],
)
def test_lone_games_without_draws_give_wilsons_interval(wins, games, expected):
    """The figures are SciPy's, from `binomtest(wins, games).proportion_ci(method="wilson")`."""
    lone = [(1,)] * wins + [(0,)] * (games - wins)
    assert tally(lone).score_interval == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize(("score", "elo"), [(0.5, 0), (0.64, 100), (0.76, 200), (0.24, -200)])
def test_elo_follows_the_logistic_scale(score, elo):
    won = round(100 * score)
    assert tally([(1,)] * won + [(0,)] * (100 - won)).elo == pytest.approx(elo, abs=0.3)


@pytest.mark.parametrize(
    ("lead", "pairs", "bias", "draws"),
    [(0, 50, 0, 0), (100, 25, 250, 0.1), (-300, 50, 600, 0.05), (50, 100, 0, 0.6)],
)
def test_the_interval_covers_a_known_strength_19_times_in_20(lead, pairs, bias, draws):
    # Three standard errors of 600 matches are 2.7%.
    assert 0.923 < coverage(Random(0), lead, pairs, bias, draws, matches=600) < 0.977


def test_the_standings_are_the_sum_of_the_rounds_as_the_simulation_assumes():
    pairs = [(1, 0.5), (0, 0), (1, 0.5), (1, 1)]
    assert tally(pairs) == sum(map(round_tally, pairs), Tally())


def test_a_clean_sweep_has_one_finite_end_that_grows_with_the_games():
    few, many, lost = tally([(1, 1)] * 5), tally([(1, 1)] * 500), tally([(0, 0)] * 5)
    assert few.elo == few.elo_interval[1] == inf == -lost.elo == -lost.elo_interval[0]
    assert 0 < few.elo_interval[0] < many.elo_interval[0] < inf
    assert lost.elo_interval[1] == pytest.approx(-few.elo_interval[0])


def test_a_match_of_draws_is_not_taken_for_certainty():
    low, high = tally([(0.5, 0.5)] * 10).elo_interval
    assert low == pytest.approx(-high)
    assert 50 < high < inf


def test_games_without_a_round_are_observations_of_their_own():
    loose = standings(GameRecord(points=points) for points in [1, 1, 0] * 20)["MAX"]
    assert loose.score_interval == tally([(1,), (1,), (0,)] * 20).score_interval


def test_the_pair_is_the_unit():
    """The same wins and losses say less when each opening's two games go the same way."""
    sweeps, splits = tally([(1, 1), (0, 0)] * 50), tally([(1, 0)] * 100)
    assert (sweeps.wins, sweeps.losses) == (splits.wins, splits.losses)
    assert sweeps.elo_interval[1] > 3 * splits.elo_interval[1]


def test_in_a_long_match_it_is_the_usual_two_standard_errors():
    random = Random(0)
    pairs = [tuple(random.choices([0, 0.5, 1], [3, 2, 5], k=2)) for _ in range(5000)]
    scores = list(map(fmean, pairs))
    error = 1.96 * pstdev(scores) / sqrt(len(scores))
    expected = fmean(scores) - error, fmean(scores) + error
    assert tally(pairs).score_interval == pytest.approx(expected, abs=error / 30)


@given(st.lists(st.tuples(*[st.sampled_from([0, 0.5, 1])] * 2), min_size=1, max_size=30))
def test_a_better_result_never_lowers_the_interval(pairs):
    worse, better = tally(pairs), tally([(1, pairs[0][1]), *pairs[1:]])
    assert worse.score_interval[0] <= worse.score <= worse.score_interval[1]
    assert worse.score_interval[0] <= better.score_interval[0] + 1e-9
    assert worse.score_interval[1] <= better.score_interval[1] + 1e-9


def test_a_margin_is_from_the_players_side_and_leaves_forfeits_out():
    games = [
        GameRecord(players=("A", "B"), points=1, outcome=10),
        GameRecord(players=("B", "A"), points=1, outcome=4),
        GameRecord(round=2, players=("A", "B"), points=0, reason="raised"),
        GameRecord(round=2, players=("B", "A")),
    ]
    a, b = standings(games)["A"], standings(games)["B"]
    assert (a.margin, b.margin, a.forfeits, b.forfeits) == (3, -3, 1, 0)
    assert (a.wins, a.draws, a.losses) == (1, 0, 2)
