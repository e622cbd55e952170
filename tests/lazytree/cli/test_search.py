import sys
from pathlib import Path

import pytest

from games.othello import Board
from games.othello.endgames import reach

OPENINGS = {"d3", "c4", "f5", "e6"}


@pytest.mark.parametrize("limit", ["--seconds 0", "--seconds 0.05s", "--nodes 1", "--nodes 1,000"])
def test_any_limit_gives_a_legal_move_from_a_finished_depth(run, limit):
    found = run(f"search othello {limit} --json").json
    assert found["move"] in OPENINGS
    assert len(found["line"]) == max(1, found["depth"])


def test_the_first_limit_ends_the_search(run):
    assert run("search othello --seconds 1000 --depth 3 --json").json["depth"] == 3
    assert run("search othello --nodes 500 --depth 30 --json").json["built"] == 500


def test_a_move_from_no_search_says_so(run):
    assert "only the first legal move" in run("search othello --seconds 0").out


def test_a_solved_game_does_not_use_up_the_time(run):
    found = run("search tictactoe --seconds 1000 --json").json
    assert (found["value"], found["depth"], found["solved"]) == (0, 9, True)


def test_solve_finds_a_quick_win_in_a_large_game(run):
    found = run("solve connect4 --position 4455 --json").json
    assert (found["value"], len(found["line"])) == (18, 3)


def test_solve_gives_connect_fours_published_scores(run, data):
    for line in (data / "connect4" / "Test_L3_R1").read_text().splitlines()[1::50]:
        moves, score = line.split()
        value = run(f"solve connect4 --position {moves} --json").json["value"]
        assert value == int(score) * (-1) ** len(moves)


def test_moves_scores_every_move_best_first(run):
    rows = "-OXXXXXX/OOOOXX-X/OOOOOOXX/OXXXXXOX/OXXOOOXX/OXOXXXXX/OOOOXXXX/OXXXXXX- X"
    for command in "search", "solve":
        found = run(f"{command} othello --moves --json --position", rows).json
        assert [(each["move"], each["value"]) for each in found["moves"]] == [("g2", 6), ("a1", -4)]
        assert found["moves"][0]["line"] == found["line"]


def test_best_keeps_the_first_k(run):
    found = run("search tictactoe --depth 2 --best 3 --json").json["moves"]
    assert [(each["move"], each["value"]) for each in found] == [("4", 1), ("0", -1), ("2", -1)]


def test_a_seed_picks_among_equal_moves_and_repeats(run):
    def moves():
        return [run(f"search othello --depth 2 --seed {n} --json").json["move"] for n in range(20)]

    assert set(moves()) == OPENINGS
    assert moves() == moves()


def test_a_table_is_made_saved_and_used(run):
    made = run("table tictactoe --output all.json --json").json
    assert (made["value"], made["distance"], made["positions"]) == (0, None, 765)
    assert made["wins"] + made["draws"] + made["losses"] == 765
    for command in "solve", "search":
        found = run(f"{command} tictactoe --position 41 --table all.json --json").json
        assert (found["value"], found["decided"], found["built"]) == (1, True, 8)


def test_a_refused_table_leaves_the_old_file(run):
    Path("table.json").write_text("old")
    assert "raise the limit" in run("table othello --limit 1000 --output table.json --force").error
    assert "not a lazytree endgame table" in run("solve nim --table table.json").error
    assert Path("table.json").read_text() == "old"


def test_a_table_for_another_game_is_refused(run):
    assert run("table nim --output nim.json").code == 0
    assert "the table is for games.nim.Board" in run("solve tictactoe --table nim.json").error


def test_a_place_that_cannot_be_written_is_refused_before_the_work(run):
    assert "cannot write missing/all.json" in run("table othello --output missing/all.json").error


@pytest.mark.parametrize("game", ["connect4", "othello6", "pig --position to50:", "nim --jobs 2"])
def test_solve_gives_up_at_its_limit(run, game):
    assert "not solved within the limit of 2 boards" in run(f"solve {game} --limit 2").error


@pytest.mark.parametrize("jobs", ["", "--jobs 2"])
@pytest.mark.parametrize("game", ["othello", "othello6", "connect4", "checkers", "backgammon"])
def test_solve_says_how_to_go_on_where_the_start_is_out_of_reach(run, monkeypatch, game, jobs):
    monkeypatch.setattr("lazytree.catalogue.solving.BOARDS", 3000)
    said = run(f"solve {game} {jobs}").error
    assert f"limit of {10_000 if 'othello' in game else 3000:,} boards" in said
    assert all(each in said for each in ("--position", "--limit", f"search {game} --seconds"))


def test_without_numba_solve_names_the_extra_that_reaches_further(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "numba", None)
    assert 'up to 16, or 26 with the "solver" extra' in run("solve othello").error


def test_a_position_in_the_games_own_reach_has_no_limit(run, monkeypatch, data):
    pytest.importorskip("numba")
    monkeypatch.setattr("lazytree.catalogue.solving.BOARDS", 1)
    monkeypatch.setattr("lazytree.catalogue.solving.SECONDS", 0)
    problems = (data / "othello/ffo/fforum-40-59.obf").read_text().splitlines()
    assert run("solve othello --json --position", problems[0]).json["value"] == 38
    assert {reach(Board.parse(each))[0] for each in problems[:10]} == {None}


@pytest.mark.parametrize("jobs", ["", "--jobs 2"])
def test_the_limit_holds_for_the_whole_solve(run, jobs):
    command = f"solve tictactoe {jobs} --json"
    built = run(command).json["built"]
    assert run(f"{command} --limit {built + 1}").json["value"] == 0
    assert "out of reach" in run(f"{command} --limit {built // 2}").error


def test_a_slow_game_is_stopped_by_the_clock_unless_a_limit_is_given(run, monkeypatch):
    monkeypatch.setattr("lazytree.catalogue.solving.SECONDS", 0)
    assert "not solved within 0 seconds" in run("solve connect4").error
    assert run("solve tictactoe --limit 100,000 --json").json["value"] == 0


def test_an_estimate_from_a_games_own_solver_is_no_solution(run):
    Path("own.py").write_text(
        "from games.connect4 import Board\nfrom lazytree import tuned as SOLVER"
    )
    assert "out of reach" in run("solve own.py:Board --limit 100").error


def test_a_very_wide_game_is_searched_less_deeply(run):
    Path("wide.py").write_text(
        "from games import nim\ndef Board():\n    return nim.Board((300,) * 5)"
    )
    assert run("search wide.py:Board --json").json["depth"] == 2
