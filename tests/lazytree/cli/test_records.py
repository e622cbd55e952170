import itertools
from pathlib import Path

import pytest

from games.othello import Board
from lazytree import replay

WIPEOUT = "f5f4c3c6c5d6f3c4c7"
FFO_1 = "--XXXXX--OOOXX-O-OOOXXOX-OXOXOXXOXXXOXXX--XOXOXX-XXXOOO--OOOOO-- X"


def test_it_counts_the_games_and_lists_the_others_with_their_number_and_move(run):
    Path("g.txt").write_text(f"{WIPEOUT}\n\nf5a1\nf5d6\n")
    reason = 'move 2: "a1" is not legal for White; legal: f4 d6 f6'
    assert run("records othello g.txt --json").json == {
        **{"games": 2, "wins": 1, "draws": 0, "losses": 0, "unfinished": 1},
        "rejected": [{"file": "g.txt", "number": 2, "line": 3, "reason": reason}],
    }
    assert f"g.txt, game 2, line 3: {reason}" in run("records othello g.txt").out


@pytest.mark.parametrize("game", ["othello", "othello6"])
def test_a_match_survives_every_format_in_turn(run, game):
    run(f"match {game} random random --games 6 --output 0.jsonl")
    names = ["0.jsonl", "1.txt", "2.pgn", "3.ggf", "4.pgn", "5.txt"]
    reports = [
        run(f"records {game} {a} --output {b} --json").json for a, b in itertools.pairwise(names)
    ]
    lost = [report.pop("lost") for report in reports]
    assert lost[:4] == [{"names": 6, "round": 6, "length of the opening": 6}, {}, {}, {}]
    assert lost[4] == {"tag Result": 6, "tag TY": 6, "tag RE": 6}
    assert reports == [reports[0]] * 5
    assert (reports[0]["games"], Path("1.txt").read_text()) == (6, Path("5.txt").read_text())


@pytest.mark.parametrize("suffix", ["pgn", "ggf"])
def test_analyse_and_book_take_the_formats(run, suffix):
    Path("g.txt").write_text(f"f5d6\n{WIPEOUT}")
    run(f"records othello g.txt --output g.{suffix}")
    analysis = run(f"analyse othello g.{suffix} --number 2 --depth 1 --nodes 10 --json").json
    assert "".join(each["move"] for each in analysis["moves"]) == WIPEOUT
    assert run(f"book othello g.{suffix} --json").json == run("book othello g.txt --json").json


def test_a_game_on_another_board_replays_but_is_left_out_of_a_book(run):
    Path("g.ggf").write_text("(;GM[Othello]TY[4]B[b1];)" + "(;GM[Othello]B[f5];)" * 2)
    assert run("records othello g.ggf --json").json["games"] == 3
    assert "game 1: it does not start from a position of othello" in run("book othello g.ggf").err


def test_a_game_on_the_usual_board_keeps_its_size_among_smaller_ones(run):
    Path("g.ggf").write_text("(;GM[Othello]B[f5];)" + "(;GM[Othello]TY[4]B[b1];)" * 2)
    run("records othello4 g.ggf --output g.pgn")
    assert run("records othello g.pgn --json").json == run("records othello g.ggf --json").json
    booked = run("book othello4 g.ggf")
    assert (booked.code, "game 1: it does not start from a position of" in booked.err) == (0, True)


def test_nothing_is_written_over_when_no_game_replays_or_the_file_is_being_read(run):
    Path("bad.txt").write_text("a1")
    Path("g.txt").write_text("f5\na1")
    assert "no game of othello replays" in run("records othello bad.txt --output g.txt --force").err
    assert "is being read" in run("records othello g.txt --output g.txt").error
    assert "must end in .pgn, .ggf, .txt" in run("records othello g.txt --output g.wtb").error
    assert "no formats of its own" in run("records nim g.txt --output g.pgn").error
    assert Path("g.txt").read_text() == "f5\na1"


def test_the_shared_files_of_every_format_replay(run, data):
    names = "wthor/WTH_1984.wtb", "pgn/WTHOR-1984.pgn", "ggf/TestGames.ggf", "ffo/fforum-40-59.obf"
    reports = [run("records othello --json", str(data / "othello" / name)).json for name in names]
    assert [(each["games"], each["rejected"]) for each in reports] == [
        (587, []),
        (587, []),
        (12, []),
        (20, []),
    ]


def test_solve_gives_a_whole_line_and_the_strongest_evaluator_is_for_play_and_analyse_alone(run):
    solved = run("solve othello --json --position", FFO_1).json
    assert (solved["value"], replay(Board.parse(FFO_1), solved["line"]).outcome()) == (18, 18)
    assert "patterns" in run("analyse othello f5d6 --depth 1 --nodes 10").out
    assert "weighted_discs" in run("search othello --depth 1").out


def test_a_saved_game_starts_no_program(run):
    run("play othello4 random random --output g.jsonl")
    Path("g.jsonl").write_text(
        Path("g.jsonl").read_text().replace('"random"', '"gtp:command=true"')
    )
    assert "may not load code" in run("play othello4 --resume g.jsonl").error


def test_it_says_what_the_output_cannot_hold_and_in_how_many_games(run):
    Path("g.pgn").write_text(
        '[Black "a [b]"]\n[Site "Paris"]\n1. F5! {best} (1. D3)\n\n'
        '[Result "0-64"]\n[Termination "time forfeit"]\n1. F5?'
    )
    assert run("records othello g.pgn --output copy.pgn --json").json["lost"] == {}
    assert run("records othello g.pgn --output g.ggf").out.splitlines()[2:] == [
        "saved     g.ggf",
        "lost      names, in 1 game",
        "lost      NAGs, in 2 games",
        "lost      variations, in 1 game",
    ]
    once = "names, comments, variations, result, reason, tag Site, tag Result, tag Termination"
    lost = run("records othello g.pgn --output g.txt --json").json["lost"]
    assert lost == dict.fromkeys(once.split(", "), 1) | {"NAGs": 2}


@pytest.mark.parametrize("output", ["g.pgn", "g.ggf"])
def test_a_stopped_match_keeps_its_results_but_not_what_its_searches_saw(run, output):
    run("match othello tuned:depth=1 random --games 2 --plies 0 --max-plies 4 --output g.jsonl")
    assert run(f"records othello g.jsonl --output {output} --json").json["lost"] == {
        "search values": 2
    }
    assert run(f"records othello {output} --json").json["draws"] == 2
