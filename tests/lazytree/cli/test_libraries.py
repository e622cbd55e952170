"""The commands on games whose rules are another library's."""

import subprocess
import sys
from pathlib import Path

import pytest

from games.chess import Board
from lazytree.cli.terminal import show_board, terminal
from lazytree.records import read_records

SAMPLES = Path(__file__).parents[2] / "samples"
ENDING = "7k/8/5K2/8/8/8/8/R7 w"
WITHOUT_EXTRAS = """
import sys
sys.modules["chess"] = sys.modules["pyspiel"] = None
from lazytree.cli.main import main
main()
"""


@pytest.mark.parametrize(
    "command",
    [
        "compare chess --depth 2",
        "search chess --best 2",
        "solve chess",
        "explain chess",
        "trace chess --html page.html",
        "match chess turochamp shannon_b:width=3,depth=2,evaluator=material --games 2 --plies 0",
        "tournament chess random shannon_a:depth=1 tuned:depth=1 --games 1 --max-plies 10",
        "depths chess --depth 0-1 --games 2 --max-plies 10",
        "book chess --player tuned:depth=1 --max-plies 1",
    ],
)
def test_a_command_works_on_chess(run, command):
    assert run(f"{command} --json --position", ENDING).json


def test_perft_counts_on_where_a_rule_would_draw(run):
    assert run("perft chess --depth 2 --json --position", "7k/8/8/8/8/8/8/K7 w").json["nodes"] == 9


def test_a_match_of_chess_becomes_pgn_a_book_an_analysis_and_weights(run):
    run("match chess random shannon_a:depth=1 --games 2 --max-plies 12 --output m.jsonl")
    assert run("records chess m.jsonl --output m.pgn --json").json["games"] == 2
    assert run("book chess m.pgn --max-plies 2 --json").json["positions"] == 2
    assert len(run("analyse chess m.pgn --depth 1 --nodes 10 --json").json["moves"]) > 10
    assert run("train chess m.pgn --method book --output w.json").code == 0
    assert run("explain chess --evaluator w.json --json").json["score"] == 0


def test_a_stored_book_of_chess_opens_and_knows_a_transposition(run):
    book = str(SAMPLES / "book-v1-chess.json")
    found = run("book chess --json --position", "Nf3 d5 d4", "--show", book).json
    assert [each["move"] for each in found["moves"]] == ["Nf6"]


@pytest.mark.parametrize(
    ("spec", "fault"),
    [
        ("uci", "uci needs a setting command"),
        ("turochamp:width=3", "it has evaluator, depth, table, book"),
        ("shannon_b:width=0", "1 or more"),
    ],
)
def test_a_bad_spec_of_a_games_own_player_says_what_is_wrong(run, spec, fault):
    assert fault in run(f"match chess {spec} random").error


def test_a_terminal_without_colour_has_letters_and_marks_a_capture(capsys):
    before = Board.parse("e4 d5")
    show_board(terminal(), before.play("exd5"), before)
    rows = [" ".join(row.split()) for row in capsys.readouterr().out.splitlines()]
    assert {"8 r n b q k b n r", "5 · · · [P] · · · ·"} <= set(rows)


def test_chess_has_no_gtp(run):
    assert "chess has uci" in run("engine chess --protocol gtp").error


def test_openspiels_games_go_by_name(run):
    assert run("perft openspiel:othello --depth 4 --json").json["nodes"] == 244
    assert run("check openspiel:nim(pile_sizes=1;2) --json").json["passed"]
    assert "● chance" in run("trace openspiel:pig --depth 2").out
    played = run("match openspiel:pig(winscore=9) expectimax:depth=2 random --games 4 --json").json
    assert played["wins"] + played["draws"] + played["losses"] == 4


def test_without_the_extras_the_message_names_them_and_other_games_work():
    def run(command):
        program = [sys.executable, "-c", WITHOUT_EXTRAS, *command.split()]
        done = subprocess.run(program, capture_output=True, text=True)
        return " ".join((done.stdout + done.stderr).split())

    assert run("search chess").endswith('pip install ".[chess]"')
    assert run("search openspiel:hex").endswith('pip install ".[openspiel]"')
    assert run("perft othello --depth 2") == "12 lines of length 2"
    assert "tictactoe" in run("games")


def test_a_wrapper_is_judged_by_the_game_that_it_makes(run):
    assert run("solve openspiel:misere(game=tic_tac_toe()) --json").json["value"] == 0
    assert "hides information" in run("solve openspiel:misere(game=kuhn_poker())").error


def test_commands_average_a_game_with_chance(run):
    # Two moves are allowed. Half of the rolls are a 2, and stopping then wins. All else draws.
    pig = "openspiel:pig(winscore=2,diceoutcomes=2,horizon=2)"
    solved = run(f"solve {pig} --json").json
    assert solved["move"] == "roll"
    assert solved["value"] == run(f"search {pig} --depth 12 --json").json["value"] == 0.5
    assert "on average" in run(f"solve {pig}").out
    assert "forfeit" not in run(f"match {pig} engine:depth=4 random --games 2").out
    assert "must be expectimax, mcts or engine" in run(f"match {pig} tuned random").error
    assert run(f"compare {pig} --depth 12 --pipeline star2 --json").json[0]["value"] == 0.5


def test_each_game_of_a_pgn_file_is_an_opening(run):
    games = f'[Event "A"]\n\n1. e4\ne5 *\n\n[Event "B"]\n[FEN "{ENDING}"]\n\n1. Ra2 *\n'
    Path("two.pgn").write_text(games)
    match = "match chess random random --games 4 --max-plies 2 --openings two.pgn"
    run(f"{match} --output games.jsonl")
    openings = [each.opening for each in read_records("games.jsonl")][::2]
    assert openings == [(None, ("e4", "e5")), (f"{ENDING} - - 0 1", ("Ra2",))]

    Path("two.pgn").write_text('[Event "A"]\n1. f3 e5 2. g4 Qh4# 0-1')
    assert "game 1 is over" in run(match).error
    Path("two.pgn").write_text('1:1\n[Event "A"]')
    assert "line 2: tags" in run("match nim random random --openings two.pgn").error
