import csv
import sys
from pathlib import Path
from subprocess import PIPE, Popen

import pytest

from games.othello import Board
from lazytree.catalogue import Experiment, installed_games, load_game

TREE = "random_tree:branching=3,depth=5"


def column(rows, name):
    return [row[name] for row in rows]


def test_a_summary_is_that_of_python_with_workers_or_without(run):
    command = "compare othello nim --summary --depth 2-3 --plies 2 --trials 4"
    settings = {"depth": [2, 3], "plies": 2, "trials": 4}
    rows = [row for game in ("othello", "nim") for row in Experiment(game, **settings).summary()]
    assert run(command, "--json").json == run(command, "--json", "--jobs", "2").json == rows
    written = list(csv.DictReader(run(command, "--csv").out.splitlines()))
    assert [float(row["built_high"]) for row in written] == column(rows, "built_high")


@pytest.mark.parametrize(
    ("options", "trials"),
    [("", 20), ("--plies 2", 20), ("--plies 0", 1), ("--position f5 --position f5d6", 2)],
)
def test_a_summary_makes_its_own_trials_unless_it_is_given_positions(run, options, trials):
    (row,) = run(f"compare othello --summary --pipeline lazy --depth 1 --json {options}").json
    assert (row["trials"], row["built_low"] is None) == (trials, trials == 1)
    if not options:
        assert Experiment("othello", pipelines="lazy", depth=1).summary() == [row]


def test_a_title_has_the_random_plies_that_were_played(run):
    assert "up to 8 random plies" in run("compare tictactoe --summary --plies 20").out


def test_a_narrow_terminal_gets_whole_lines_and_word_of_what_it_lacks(run, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    _, *lines = run("compare othello --summary --delays --depth 2-3").out.splitlines()
    assert max(map(len, lines)) <= 80
    assert lines[-1].endswith("branching, growth.")
    assert "Widen" not in run("compare othello --depth 2").out


def test_a_pipeline_with_a_budget_is_drawn_level(run, monkeypatch):
    figures, kind = [], pytest.importorskip("matplotlib.figure").Figure
    monkeypatch.setattr(kind, "savefig", lambda figure, *_, **__: figures.append(figure))
    Path("mine.py").write_text("from lazytree import tuned\nbrief = tuned(lambda s: 0, nodes=60)\n")
    words = "--summary --depth 1-2 --pipeline lazy --pipeline mine.py:brief --json --plot a.png"
    *_, row = run(f"compare othello --plies 30 {words}").json
    (line,) = (each for each in figures[0].axes[0].lines if each.get_label() == "mine.py:brief")
    assert (row["depth"], [*line.get_ydata()]) == (None, [row["built_mean"]] * 2)


def test_the_three_orders_meet_their_theory(run):
    trees = f"{TREE},best_first=1 {TREE} {TREE},best_first=0"
    command = f"compare {trees} --summary --theory --pipeline lazy --trials 50 --json"
    best, random, worst = run(command).json
    assert best["evaluated_mean"] == best["theory_best"] == 35
    assert worst["evaluated_mean"] == worst["theory_worst"] == 243
    assert random["evaluated_low"] < random["theory_random"] == 110.487 < random["evaluated_high"]


def test_a_random_tree_is_traced_and_checked_at_its_own_depth(run):
    tree = "Random-Tree: Branching = 5; depth=5, best-first=1.0"
    assert run("trace --json", tree).json["evaluated"] == 149
    assert run("check --json --trials 5", tree).json["passed"]


def test_each_delay_has_its_gain_in_one_table(run):
    rows = run("compare othello --delays --depth 2 --json").json
    assert column(rows, "pipeline") == ["eager-alphabeta", "half-lazy-alphabeta", "lazy-alphabeta"]
    assert (column(rows, "built"), column(rows, "gain")) == ([17, 17, 11], [None, 1, 1.55])
    assert len(run("compare pig --delays --depth 2 --json").json) == 3


def test_a_tree_past_the_limit_is_estimated_and_marked(run):
    command = "compare othello --depth 8 --limit 1000 --pipeline eager --pipeline tuned --no-memory"
    eager, tuned = run(command, "--json").json
    assert (eager["built"], eager["would_build"]) == (None, tuned["whole"])
    assert tuned["whole_is_estimate"]
    assert tuned["whole_low"] < 455_221 < tuned["whole_high"]
    assert tuned["saving"] == pytest.approx(455_221 / tuned["built"], rel=0.1)
    assert f"~{tuned['whole']:,}" in run(command).out


def test_perft_estimates_with_an_interval(run):
    found = run("perft othello --depth 8 --estimate --trials 2000 --json").json
    assert (
        found["low"] < min(390_216, found["nodes"]) <= max(390_216, found["nodes"]) < found["high"]
    )


def test_an_estimate_that_a_few_lines_decide_says_so(run):
    assert "few lines" in run("perft othello --depth 58 --estimate --trials 20").out
    assert "few lines" not in run("perft othello --depth 8 --estimate --trials 200").out


def test_counts_by_ply_show_refusals_too(run):
    command = "compare othello --by-ply --depth 4 --limit 100 --pipeline eager --pipeline lazy"
    refused, *rows = run(command, "--json").json
    assert (refused["ply"], column(rows, "ply")) == (None, [0, 1, 2, 3, 4])
    assert (sum(column(rows, "built")), sum(column(rows, "evaluated"))) == (137, 90)
    assert "refused" in run(command, "--summary").out


def test_positions_come_from_openings_or_from_games(run):
    Path("a.txt").write_text("My openings\n\nF5 D6 C3 D3\r\nf5f6 # short\n")
    command = "compare othello --pipeline lazy --depth 1 --json"
    assert column(run(command, "--openings", "a.txt").json, "opening") == ["f5 d6 c3 d3", "f5 f6"]
    assert column(run(f"{command} --records a.txt --after 2").json, "opening") == ["f5 d6"]
    assert len(run(f"{command} --openings a.txt --trials 1").json) == 1


def test_a_row_is_printed_before_the_next_is_begun(tmp_path):
    (tmp_path / "slow.py").write_text("def waits(state):\n    input()\n")
    words = "compare othello --depth 4 --pipeline lazy --pipeline slow.py:waits"
    command = [sys.executable, "-m", "lazytree", *words.split()]
    with Popen(command, stdin=PIPE, stdout=PIPE, encoding="utf-8", cwd=tmp_path) as process:
        lines = [process.stdout.readline() for _ in range(5)]
        process.kill()
    assert lines[4].split()[:5] == ["4", "lazy-alphabeta", "-2", "d3", "137"]


def test_what_an_evaluator_prints_stays_out_of_the_rows(run):
    Path("mine.py").write_text("def noisy(board):\n    print('hello')\n    return 0\n")
    done = run("compare nim --depth 1 --evaluator mine.py:noisy --csv")
    assert (len(done.out.splitlines()), "hello" in done.err) == (6, True)


def test_ctrl_c_leaves_the_summary_of_the_trials_that_were_finished(run):
    Path("mine.py").write_text(
        "calls = iter(range(2))\n"
        "def tired(board):\n"
        "    if next(calls, None) is None:\n"
        "        raise KeyboardInterrupt\n"
        "    return 0\n"
    )
    done = run("compare othello --summary --depth 0 --pipeline lazy --evaluator mine.py:tired")
    assert (done.code, done.out.startswith("othello, 2 trials")) == (130, True)


@pytest.mark.parametrize("name", installed_games())
def test_a_default_comparison_builds_few_boards_in_every_game(name):
    if not load_game(name).is_hidden:
        (depth,) = Experiment(name, timed=True).comparison.depths
        (row,) = Experiment(
            name, depth=depth, pipelines="eager", limit=25_000, evaluator="zero"
        ).rows()
        assert (depth >= 3, row["refused"]) == (True, None)


def test_a_default_depth_is_lowered_only_for_a_pipeline_that_builds_everything():
    assert Experiment("connect4", timed=True).comparison.depths == [5]
    assert Experiment("connect4", timed=True, pipelines="lazy").comparison.depths == [6]


def test_tracing_the_memory_repeats_only_a_small_part_of_the_work(run, monkeypatch):
    played, play = [], Board.play
    monkeypatch.setattr("lazytree.observe.comparison.TRACING_SHARE", 0)
    monkeypatch.setattr("lazytree.observe.comparison.LEAST_TRACING", 0)
    monkeypatch.setattr(Board, "play", lambda *args: (played.append(1), play(*args))[1])
    run("compare othello --no-memory")
    without = len(played)
    eager, *_, lazy, _ = column(run("compare othello --json").json, "peak_bytes")
    assert len(played) - 2 * without < without / 20
    assert eager > 50 * lazy


@pytest.mark.parametrize(
    "options", ["--summary --theory", "--by-ply --trials 2", "--theory", "--summary --limit 9"]
)
def test_every_kind_of_table_can_be_drawn(run, options):
    pytest.importorskip("matplotlib")
    assert run(f"compare {TREE} --depth 2-3 --plot a.svg {options}").code == 0
    drawn = Path("a.svg").read_text(encoding="utf-8")
    assert ("Knuth–Moore" in drawn) == ("--theory" in options)
    assert ("95% interval" in drawn) == ("--summary" in options)
    assert ("not run" in drawn) == ("--limit" in options)


def test_a_chart_has_the_intervals_as_bands_on_a_log_scale(run, monkeypatch):
    figures, kind = [], pytest.importorskip("matplotlib.figure").Figure
    monkeypatch.setattr(kind, "savefig", lambda figure, *_, **__: figures.append(figure))
    rows = run(f"compare {TREE} --summary --pipeline lazy --depth 3-5 --json --plot a.pdf").json
    (axes,) = figures[0].axes
    heights = set(axes.collections[0].get_paths()[0].vertices[:, 1])
    assert heights == {*column(rows, "built_low"), *column(rows, "built_high")}
    assert axes.get_yscale() == "log"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("compare othello --summary --trials 0", "1 or more"),
        ("compare othello --trials 200000", "--trials is past the limit"),
        ("compare othello --trials 3 --plies 0", "all be the same"),
        ("compare othello --after 3", "--after goes with --records"),
        ("compare othello --delays --ladder", "--ladder does not go with --delays"),
        ("compare othello --position f5 --openings a.txt", "--position does not go with"),
        ("compare pig --theory", "--theory does not go with a game with chance"),
        ("compare tictactoe --summary --plies 4 --depth 6", "ends within 5 plies"),
        (
            f"compare {TREE},best_first=2",
            'best_first: a probability must be a number from 0 to 1, not "2"',
        ),
        (f"compare {TREE},depth=4", "depth is set twice"),
        (f"compare {TREE} --depth 4-6", "ends after 5 plies, before depth 6"),
        (f"trace {TREE} --depth 6", "ends after 5 plies, before depth 6"),
        ("check random_tree:branching=3", "needs a branching and a depth"),
        (f"perft {TREE} --depth 6 --estimate --trials 9", "the longest had 5"),
        ("perft nim --depth 2 --seed 1", "--estimate"),
    ],
)
def test_a_bad_setting_gets_one_line_with_its_cause(run, command, cause):
    assert cause in run(command).error
