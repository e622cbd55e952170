import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from random import Random
from statistics import fmean

import pytest

from games import othello
from lazytree import (
    MAX,
    MIN,
    LazytreeError,
    alphabeta,
    game_tree,
    minimax,
    prune,
    random_tree,
    tuned,
)
from lazytree.catalogue import Experiment, read_games
from lazytree.observe import compare, summarise
from lazytree.parallel import Processes
from lazytree.watching import observers
from tests.strangers import built_now, by_hand


@dataclass(frozen=True)
class Coins:
    left: int = 14
    turn: object = MAX

    def moves(self):
        yield from (n for n in (1, 2, 3) if n <= self.left)

    def play(self, move):
        return Coins(self.left - move, MIN if self.turn is MAX else MAX)

    def outcome(self):
        return None if self.left else -self.turn.sign


def few(coins):
    return coins.left * 7 % 5 / 10


def plain(evaluate, depth):
    return game_tree, prune(depth), alphabeta(evaluate)


def column(rows, name):
    return [row[name] for row in rows]


def test_a_summary_has_the_means_of_its_rows():
    experiment = Experiment("othello", delays=True, depth=[2, 3], plies=10, trials=6)
    rows, summary = experiment.rows(), experiment.summary()

    def mean(name, pipeline, depth):
        return fmean(r[name] for r in rows if (r["pipeline"], r["depth"]) == (pipeline, depth))

    *_, eager, half, lazy = summary
    assert (len(summary), lazy["trials"], lazy["depth"]) == (6, 6, 3)
    for row in eager, half, lazy:
        assert row["built_low"] < row["built_mean"] < row["built_high"]
        assert row["built_mean"] == pytest.approx(mean("built", row["pipeline"], 3))
        assert row["evaluated_mean"] == pytest.approx(mean("evaluated", row["pipeline"], 3))
        assert row["saving"] == pytest.approx(eager["built_mean"] / row["built_mean"])
        assert row["growth"] == pytest.approx(row["built_mean"] / mean("built", row["pipeline"], 2))
        size = sum(row["branching"] ** ply for ply in range(4))
        assert size == pytest.approx(row["built_mean"], rel=0.001)
    assert eager["gain"] is None
    assert half["gain"] * lazy["gain"] == pytest.approx(lazy["saving"])


def test_rows_are_paired_by_their_positions_in_whatever_order_they_come():
    rows = Experiment("connect4", pipelines=["lazy", "tuned"], depth=3, trials=8).rows()
    shuffled = Random(0).sample(rows, len(rows))
    found = [
        next(row for row in summarise(each, "lazy-alphabeta") if row["pipeline"] == "tuned")
        for each in (rows, shuffled)
    ]
    assert found[0]["saving_low"] == pytest.approx(found[1]["saving_low"])
    assert found[0]["saving_low"] < found[0]["saving"] < found[0]["saving_high"]


def test_trials_that_are_too_large_to_run_stay_in_the_mean():
    settings = {"pipelines": ["eager", "lazy"], "depth": 3, "plies": 10, "trials": 12}
    exact, _ = Experiment("othello", **settings).summary()
    eager, lazy = Experiment("othello", limit=round(exact["built_mean"]), **settings).summary()
    assert eager["built_mean"] == pytest.approx(exact["built_mean"], rel=0.05)
    assert (eager["trials"], eager["evaluated_mean"]) == (12, None)
    assert column([exact, eager, lazy], "built_is_estimate") == [False, True, False]
    assert column([exact, lazy], "saving_is_estimate") == [False, True]


def test_a_users_game_evaluator_and_searches_count_as_ours_do_here_and_on_workers():
    pipelines = {
        "ours": "lazy",
        "steps": plain,
        "search": lambda tree, evaluate: by_hand(evaluate, tree),
        "whole": lambda state, depth: alphabeta(few)(prune(depth)(game_tree(state))),
    }
    starts = [Coins(n) for n in range(8, 14)]
    experiment = Experiment(Coins(), pipelines=pipelines, evaluator=few, depth=4, positions=starts)
    rows = experiment.rows()
    expected = [compare(each, {"": plain(few, 4)})[0]["built"] for each in starts]
    assert column(rows, "built") == [built for built in expected for _ in pipelines]
    with Processes(2) as executor:
        assert experiment.rows(executor) == rows


def test_a_state_brings_the_evaluator_of_its_package():
    rows = Experiment(othello.Board.parse("f5"), pipelines="lazy", depth=2).rows()
    assert column(rows, "evaluator") == ["weighted_discs"]


def test_a_pipeline_with_its_own_depth_is_run_once_for_each_trial():
    experiment = Experiment(Coins(), pipelines={"fixed": plain(few, 2)}, depth=[3, 4], trials=3)
    assert [(row["depth"], row["trials"]) for row in experiment.summary()] == [(2, 3)]


def test_the_trials_of_a_pipeline_with_a_budget_are_not_sorted_by_the_depth_that_they_reach():
    budgeted = {"brief": tuned(othello.weighted_discs, nodes=200)}
    experiment = Experiment("othello", pipelines=budgeted, plies=20, trials=10)
    assert len(set(column(experiment.rows(), "depth"))) > 1
    assert [(row["depth"], row["trials"]) for row in experiment.summary()] == [(None, 10)]


@pytest.mark.parametrize("start", [Coins(5), othello.Board()], ids=["ends", "goes on"])
def test_the_counts_of_a_timed_minimax_are_those_that_counting_gives(start):
    timed, counted = (
        Experiment(start, depth=range(5), timed=each).rows() for each in (True, False)
    )
    assert [row | {"seconds": None} for row in timed] == counted


def test_the_timed_run_is_watched_by_nothing_that_counts():
    watched = []

    def nosy(state):
        watched.append("Counting" in [type(each).__name__ for each in observers()])
        return minimax(few)(prune(1)(game_tree(state)))

    Experiment(Coins(), pipelines={"nosy": nosy}, timed=True).rows()
    compare(Coins(), {"nosy": nosy}, timed=True)
    assert watched == [True, False, True, False]


def test_the_memory_of_a_users_eager_pipeline_is_scaled_up_as_ours_is():
    def eager(evaluate, depth):
        return game_tree, prune(depth), built_now, alphabeta(evaluate)

    pipelines = {"ours": "eager", "theirs": eager, "lazy": plain}
    rows = Experiment("connect4", pipelines=pipelines, depth=5, memory=True).rows()
    ours, theirs, lazy = column(rows, "peak_bytes")
    assert ours / 2 < theirs < ours * 2
    assert lazy < ours / 50


def test_each_trial_of_a_random_tree_is_a_tree_that_its_seed_gives_again():
    rows = Experiment(random_tree(3, 4, best_first=0.7), pipelines="lazy", trials=5).rows()
    again = (random_tree(3, 4, seed=row["seed"], best_first=0.7) for row in rows)
    assert column(rows, "value") == [alphabeta()(tree).value for tree in again]
    other = Experiment(random_tree(3, 4), pipelines="lazy", trials=5, seed=1).rows()
    assert len({*column(rows, "seed"), *column(other, "seed")}) == 10


def test_the_rows_of_compare_can_be_summarised():
    searches = {"minimax": minimax(), "alphabeta": alphabeta()}
    trees = (random_tree(2, 3, seed=seed, best_first=1) for seed in range(4))
    full, cut = summarise(row for tree in trees for row in compare(tree, searches))
    assert (full["built_mean"], full["branching"], cut["evaluated_mean"]) == (15, 2, 5)
    assert (cut["trials"], cut["saving"]) == (4, 15 / (1 + 2 + 3 + 5))


def test_rows_of_compare_are_split_by_the_depths_that_were_asked_for_and_no_others():
    starts = [Coins(n) for n in (1, 2, 5, 6, 7, 14, 15)]
    searches = {"plain": plain(few, 5), "solver": tuned(few, depth=5)}
    rows = [row for start in starts for row in compare(start, searches)]
    base, solver = summarise(rows)
    assert (solver["depth"], solver["trials"]) == (None, 7)
    assert solver["saving"] == pytest.approx(base["built_mean"] / solver["built_mean"])
    rows = [row for d in (1, 2) for s in starts for row in compare(s, {"plain": plain(few, d)})]
    assert [(row["depth"], row["trials"]) for row in summarise(rows)] == [(1, 7), (2, 7)]


def test_a_partial_keeps_its_own_evaluator_and_depth():
    def whole(state, evaluate, depth):
        return alphabeta(evaluate)(prune(depth)(game_tree(state)))

    mine = {
        "shallow": partial(whole, evaluate=othello.weighted_discs, depth=2),
        "level": partial(whole, evaluate=lambda board: 0, depth=4),
    }
    rows = Experiment("othello", pipelines=mine | {"steps": partial(plain, depth=4)}).rows()
    assert column(rows, "depth") == [2, 4, 4]
    assert column(rows, "built") == [*column(compare(othello.Board(), mine), "built"), 137]


def test_a_random_trees_own_seed_gives_another_sample():
    one, other = (Experiment(random_tree(2, 2, seed=s), pipelines="lazy", trials=5) for s in (1, 2))
    assert len({row["seed"] for row in one.rows() + other.rows()}) == 10


def test_two_runs_of_the_same_trials_are_not_taken_for_twice_as_many():
    settings = {"pipelines": "lazy", "depth": 1, "trials": 3}
    runs = [Experiment(Coins(), evaluator=lambda s, n=n: n, **settings).rows() for n in (0, 1)]
    with pytest.raises(LazytreeError, match="twice"):
        summarise(runs[0] + runs[1])


def test_the_worst_case_in_theory_is_what_minimax_evaluates_however_the_game_ends():
    settings = {"pipelines": "lazy-minimax", "positions": "0 4 8", "theory": True}
    rows = Experiment("tictactoe", depth=range(9), **settings).rows()
    assert column(rows, "theory_worst") == column(rows, "evaluated")
    assert len(set(column(rows[6:], "theory_best"))) == 1


def test_memory_is_not_measured_in_threads_that_share_it():
    with ThreadPoolExecutor(2) as threads:
        rows = Experiment(Coins(), depth=2, trials=2, memory=True).rows(threads)
    assert set(column(rows, "peak_bytes")) == {None}


def test_means_by_ply_count_a_trial_that_ends_sooner_as_nothing():
    starts = [Coins(1), Coins(2)]
    rows = Experiment(Coins(), pipelines="eager", positions=starts, depth=2, by_ply=True).summary()
    assert column(rows, "built_mean") == [1, 1.5, 0.5]


def test_pandas_takes_the_rows_as_they_are_and_gives_them_back():
    pandas = pytest.importorskip("pandas")
    experiment = Experiment("othello", depth=[2, 3], trials=4, limit=200, theory=True)
    rows, summary = experiment.rows(), experiment.summary()
    assert json.loads(json.dumps(summary)) == summary
    numbers = pandas.DataFrame(summary).select_dtypes("number")
    assert {"built_mean", "built_low", "saving", "branching", "theory_best"} <= set(numbers)
    assert summarise(pandas.DataFrame(rows).to_dict("records")) == summary
    with pytest.raises(LazytreeError, match="to_dict"):
        summarise(pandas.DataFrame(rows))


def test_positions_come_from_games_and_a_bad_game_is_not_dropped_in_silence(tmp_path):
    (path := tmp_path / "games.txt").write_text("f5d6c3d3c4f4\nf5f6\nf5a1\nf5f6e6f4\n")
    with pytest.warns(UserWarning, match="line 3"):
        rows = Experiment("othello", pipelines="lazy", depth=1, records=path, after=3).rows()
    assert column(rows, "opening") == ["f5 d6 c3", "f5 f6 e6"]
    games = list(read_games(path, "othello"))[:2]
    rows = Experiment("othello", pipelines="lazy", depth=1, records=games).rows()
    assert column(rows, "opening") == ["f5 d6 c3", "f5"]


@pytest.mark.parametrize(
    ("game", "settings", "cause"),
    [
        ("nim", {"trials": 0}, "trials must be"),
        ("nim", {"depth": []}, "empty range"),
        ("nim", {"depth": range(10**9)}, "limit of 200"),
        ("nim", {"depth": 13, "plies": 0}, "ends within 12 plies"),
        ("nim", {"pipelines": [plain]}, "name your own"),
        ("nim", {"positions": []}, "is empty"),
        ("nim", {"pipelines": {"short": lambda e, d: plain(e, d)}}, r"name them \(evaluate, depth"),
        ("nim", {"openings": []}, "one or more"),
        ("nim", {"records": ["1:1"]}, "a file or its games"),
        (random_tree(2, 3), {"depth": 4}, "ends after 3 plies"),
        (prune(2)(random_tree(2, 3)), {}, "no order or stage"),
        (Coins, {}, r"write Coins\(\)"),
    ],
)
def test_a_bad_setting_gets_its_cause(game, settings, cause):
    with pytest.raises(LazytreeError, match=cause):
        Experiment(game, **settings).summary()
