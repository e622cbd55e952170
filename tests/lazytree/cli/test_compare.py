import csv
import gc
import sys
import tracemalloc
from itertools import count, pairwise
from pathlib import Path
from subprocess import PIPE, Popen

import pytest

from games.othello import Board, weighted_discs
from lazytree.catalogue import load_pipeline
from lazytree.observe.comparison import LADDER

NAMES = ["eager-minimax", "eager-alphabeta", "lazy-minimax", "lazy-alphabeta"]


def column(rows, name):
    return [row[name] for row in rows]


def whole_peak(pipeline):
    gc.collect()
    tracemalloc.start()
    try:
        pipeline(Board())
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def test_only_lazy_alphabeta_saves_both_boards_and_memory(run):
    *rows, _ = run("compare othello --depth 6 --json").json
    assert column(rows, "pipeline") == NAMES
    assert column(rows, "value") == [-2] * 4
    assert column(rows, "built") == [9_913, 9_913, 9_913, 1_458]
    assert column(rows, "saving") == [1, 1, 1, 6.8]
    whole, cut, whole_again, cut_again = column(rows, "evaluated")
    assert 8_200 == whole == whole_again > cut == cut_again
    peaks = column(rows, "peak_bytes")
    assert min(peaks[:2]) > max(peaks[2:]) > 0
    for name, peak in zip(NAMES, peaks, strict=True):
        assert peak == pytest.approx(whole_peak(load_pipeline("othello", name, depth=6)), rel=0.3)


def test_tuned_has_the_last_row_and_builds_the_least(run):
    *others, tuned = run("compare othello --depth 6 --json").json
    assert (tuned["pipeline"], tuned["value"]) == ("tuned", -2)
    assert 0 < tuned["evaluated"] < tuned["built"] < min(column(others, "built"))
    assert tuned["built"] == run("search othello --depth 6 --json").json["built"]


def test_the_ladder_climbs_from_plain_alphabeta_to_tuned_with_one_value(run):
    rows = run("compare connect4 --depth 6 --ladder --json").json
    assert column(rows, "pipeline") == [
        "lazy-alphabeta", "history", "killers", "priority", "table", "deepening", "table-moves",
        "tuned",
    ]  # fmt: skip
    assert len(set(column(rows, "value"))) == 1
    built = column(rows, "built")
    assert built[-1] < built[0]
    assert column(rows, "saving") == [round(built[0] / each, 2) for each in built]
    assert column(rows, "gain") == [None, *(round(a / b, 2) for a, b in pairwise(built))]


def test_the_rung_below_tuned_lacks_only_pvs():
    def written(pipeline):
        steps = pipeline.steps(weighted_discs, 7, 0)
        return [repr(step) for step in (steps[0].steps() if len(steps) == 1 else steps)]

    (tree, search, _, _), (tuned_tree, *_, tuned_search, _, _) = map(written, LADDER[-2:])
    defaults = ", horizon=prune, unfinished=False"
    without_defaults = tuned_search.replace(", None", "").replace(defaults, "")
    assert (tree, search) == (tuned_tree, without_defaults.replace("pvs(), ", ""))


def test_the_ladder_can_be_drawn(run):
    pytest.importorskip("matplotlib")
    assert "+ pvs = tuned" in run("compare othello --depth 2-3 --ladder --plot ladder.png").out
    assert Path("ladder.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("depths", ["0-2", "0..2", "0:2", "0 – 2"])
def test_a_range_gives_every_depth_in_order(run, depths):
    rows = run("compare othello --json --depth", depths).json
    assert column(rows, "depth") == [0] * 5 + [1] * 5 + [2] * 5
    assert column(rows, "built")[:-1] == [1] * 5 + [5] * 5 + [17, 17, 17, 11]


def test_csv_holds_the_same_rows(run):
    rows = list(csv.DictReader(run("compare othello --depth 4 --csv").out.splitlines()))
    assert column(rows, "built")[:4] == ["317", "317", "317", "137"]
    assert column(rows, "value") == ["-2"] * 5


def test_an_eager_tree_past_the_limit_is_refused_and_the_lazy_rows_stay(run):
    assert column(run("compare othello --depth 4 --limit 317 --json").json, "refused") == [None] * 5
    rows = run("compare othello --depth 4 --limit 316 --json").json
    assert column(rows, "built")[:4] == [None, None, 317, 137]
    assert column(rows, "refused")[:2] == ["the tree passes the limit of 316 boards"] * 2
    table = run("compare othello --depth 4 --limit 316").out
    assert "eager is refused from depth 4" in table
    assert "2.3×" in table


def test_a_hopeless_eager_tree_is_refused_after_far_fewer_boards_than_the_limit(run, monkeypatch):
    played, play = count(), Board.play
    monkeypatch.setattr(Board, "play", lambda *args: (next(played), play(*args))[1])
    rows = run("compare othello --depth 9-60 --pipeline eager-alphabeta --json").json
    assert set(column(rows, "refused")) == {"the tree passes the limit of 1,000,000 boards"}
    assert next(played) < 250_000


def test_lazy_minimax_is_left_out_where_it_would_never_finish(run):
    rows = run("compare nim --position 60 --depth 60 --limit 1,000 --json").json
    assert "an estimate passes" in rows[2]["refused"]
    assert (rows[3]["value"], rows[3]["move"]) == (1, "1:60")


def test_memory_past_the_traced_boards_is_marked_as_an_estimate(run):
    (row,) = run("compare othello --depth 7 --pipeline eager-alphabeta --json").json
    assert (row["built"], row["peak_is_estimate"]) == (65_005, True)


@pytest.mark.parametrize(
    ("name", "start"), [("chart.PNG", b"\x89PNG"), ("chart.svg", b"<?xml"), ("chart.pdf", b"%PDF")]
)
def test_a_plot_is_written_in_the_format_of_its_name(run, name, start):
    pytest.importorskip("matplotlib")
    assert len(run(f"compare othello --depth 1-3 --limit 20 --json --plot {name}").json) == 15
    assert Path(name).read_bytes().startswith(start)
    assert list(Path().iterdir()) == [Path(name)]


def test_a_plot_without_matplotlib_names_the_extra_and_keeps_the_old_file(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    Path("chart.png").write_text("old")
    assert '"plot" extra' in run("compare othello --plot chart.png").error
    assert Path("chart.png").read_text() == "old"


def test_several_games_and_positions_give_rows_that_say_whose_they_are(run):
    rows = run("compare tictactoe nim --depth 1 --pipeline eager --no-memory --json").json
    assert [(row["game"], row["evaluator"], row["built"], row["peak_bytes"]) for row in rows] == [
        ("tictactoe", "open_lines", 1 + 9, None),
        ("nim", "zero", 1 + 3 + 4 + 5, None),
    ]
    rows = run(
        "compare tictactoe --depth 1 --pipeline lazy --position 4 --position 4,0 --json"
    ).json
    assert [(row["position"], row["built"]) for row in rows] == [("4", 9), ("4,0", 8)]


def test_a_random_opening_can_be_searched_again_by_its_moves(run):
    command = "compare othello --depth 2 --pipeline lazy --no-memory --json"
    rows = run(f"{command} --plies 10 --trials 3").json
    assert len({row["opening"] for row in rows}) == 3
    assert run(command, "--position", rows[1]["opening"]).json[0]["built"] == rows[1]["built"]


def test_a_preset_of_your_own_is_a_row_and_a_player(run):
    Path("mine.py").write_text(
        "from lazytree import *\n"
        "@preset\n"
        "def plain(evaluate, depth):\n"
        "    return game_tree, prune(depth), alphabeta(evaluate)\n"
    )
    (row,) = run("compare othello --depth 4 --pipeline mine.py:plain --json").json
    assert (row["pipeline"], row["built"]) == ("mine.py:plain", 137)
    players = "mine.py:plain:depth=1,evaluator=mobility alphabeta:depth=1,evaluator=mobility"
    tally = run(f"match othello6 {players} --games 4 --json").json
    assert (tally["score"], tally["forfeits"]) == (0.5, 0)


def test_csv_keeps_the_finished_depths_of_a_run_that_is_killed():
    words = ["compare", "othello", "--depth", "1-30", "--pipeline", "lazy", "--no-memory", "--csv"]
    with Popen([sys.executable, "-m", "lazytree", *words], stdout=PIPE, text=True) as process:
        lines = [process.stdout.readline() for _ in range(3)]
        process.kill()
    assert lines[2].startswith("lazy-alphabeta,2,0,d3,11,")


def test_several_games_are_drawn_a_panel_each(run):
    pytest.importorskip("matplotlib")
    assert run("compare nim pig --depth 1-2 --no-memory --plot a.svg").code == 0
    drawn = Path("a.svg").read_text(encoding="utf-8")
    assert all(f"<!-- {words} -->" in drawn for words in ("nim", "pig", "tuned", "star2"))


@pytest.mark.parametrize("rest", ["kuhn", "pig --pipeline tuned", "nim --evaluator mobility"])
def test_among_several_games_an_error_names_its_own(run, rest):
    assert f" {rest.split()[0]}: " in f" {run(f'compare othello {rest}').error}"


def test_the_legend_of_a_narrow_chart_stays_inside_it(run, monkeypatch):
    figures = []
    kind = pytest.importorskip("matplotlib.figure").Figure
    monkeypatch.setattr(kind, "savefig", lambda figure, *_, **__: figures.append(figure))
    run("compare nim pig --depth 1 --no-memory --plot chart.png")
    ((legend,),) = (figure.legends for figure in figures)
    assert len(legend.get_texts()) == 9
    assert legend.get_window_extent().width < figures[0].bbox.width


def test_a_function_of_a_state_is_a_row_and_what_cannot_be_counted_is_unknown(run):
    Path("mine.py").write_text(
        "from lazytree import *\n"
        "def whole(board, evaluate, depth):\n"
        "    return alphabeta(evaluate)(prune(depth)(game_tree(board)))\n"
        "def guess(state):\n"
        "    return Result(0, ())\n"
    )
    command = "compare othello --depth 4 --pipeline mine.py:whole --pipeline mine.py:guess"
    rows = run(command, "--json").json
    assert (column(rows, "built"), column(rows, "evaluated")) == ([137, None], [90, None])
    heading, *lines = (
        line for line in run(command).out.splitlines() if "seconds" in line or ".py" in line
    )
    assert "unknown" in lines[1]
    assert {len(line.rstrip()) for line in lines} == {len(heading.rstrip())}


def test_a_pipeline_with_a_depth_of_its_own_is_shown_at_that_depth(run):
    Path("mine.py").write_text(
        "from lazytree import *\nfrom games.othello import weighted_discs\n"
        "steps = [game_tree, prune(4), alphabeta(weighted_discs)]\n"
        "whole = lambda s: pipe(s, *steps)\n"
    )
    (row,) = run("compare othello --pipeline mine.py:steps --json").json
    assert (row["depth"], row["built"]) == (4, 137)
    assert "needs a state, not a Tree" in run("compare othello --pipeline mine.py:whole").error
