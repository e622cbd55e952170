import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from lazytree.records import read_records
from tests.lazytree.cli.test_terminal import prepare_child, read_until

SAMPLE = Path(__file__).parents[2] / "samples" / "games-v1-saved.jsonl"
AGAINST_THE_FIRST_MOVE = "play othello alphabeta:depth=0"


def moves(done):
    assert done.code == 0
    return " ".join(json.loads(done.out)["moves"])


def test_the_board_marks_the_last_move_and_the_legal_ones(typing):
    shown = [line.rstrip() for line in typing("play othello human", "f5").out.splitlines()]
    assert {" 4  ·  ·  ·  O  X  *  ·  ·", " 5  ·  ·  ·  X  X [X] ·  ·"} <= set(shown)
    assert {" 6  ·  ·  ·  *  ·  *  ·  ·", "    X  Black 4   O  White 1", "legal: f4 d6 f6"} <= set(
        shown
    )


def test_a_board_without_coordinates_shows_what_to_type(typing):
    assert " 3 [X] 5 " in typing("play tictactoe human", "4").out


@pytest.mark.parametrize("slip", ["a1", "f5 d6", "5f", "pass", "\x1b[2J", "x" * 5000])
def test_a_mistyped_move_asks_again(typing, slip):
    done = typing(f"{AGAINST_THE_FIRST_MOVE} --json", slip, "", " F5 ")
    assert moves(done) == "f5 f4"
    assert ("is not a legal move" in done.err, "\x1b" in done.err) == (True, False)


def test_undo_takes_back_a_move_and_its_reply(typing):
    done = typing(f"{AGAINST_THE_FIRST_MOVE} --json", "undo", "f5", "c3", "u", "UNDO", "d3")
    assert moves(done) == "d3 c3"
    assert "no move of yours" in done.err


def test_a_forced_pass_plays_itself_and_undo_steps_over_it(typing):
    command = "play othello human --position f5f6d3g5h5h4f7 --json"
    assert moves(typing(command, "h6", "c5")) == "h6 pass c5"
    assert moves(typing(command, "h6", "undo")) == ""


def test_a_hint_plays_nothing_and_the_engine_shows_its_line_and_count(typing):
    done = typing("play tictactoe tuned --hints tuned --position XX./OO./... --json", "hint")
    assert (moves(done), "Try 2" in done.err) == ("", True)
    shown = typing("play othello alphabeta:depth=4,evaluator=weighted_discs human").out
    assert "Black plays d3\n  depth 4, value -2 for Black: d3 " in shown
    assert "137 boards built" in shown


def test_a_finished_game_can_still_be_taken_back_or_saved(typing, run):
    done = typing("play tictactoe human", *"03142", "5", "undo", "8", "5", "save end", "")
    assert ("X wins." in done.out, "O wins." in done.out) == (True, True)
    assert run("analyse tictactoe end --json").json["losing_move"] == 5


def test_a_saved_game_resumes_as_if_it_had_gone_on(typing):
    command = "play connect4 alphabeta:depth=2,blunder=0.5 --seed 1"
    typing(f"{command} --output whole", *"1726")
    typing(command, "1", "save part", "7")
    typing("play connect4 --resume part", "2", "6")
    assert Path("part").read_text() == Path("whole").read_text()
    assert len(next(read_records("part")).moves) == 8


def test_a_saved_game_of_version_1_resumes(typing):
    shutil.copy(SAMPLE, "saved")
    assert moves(typing("play othello --resume saved --json")) == "f5 d6 c3 d3"
    assert Path("saved").read_text() == SAMPLE.read_text().replace('"version":1', '"version":2')


def test_no_file_is_replaced_unasked(typing):
    Path("notes").write_text("mine")
    assert "exists" in typing("play nim --output notes").error
    shown = typing("play nim", "save", "save no/folder", "save notes", "n").out
    assert [each in shown for each in ("Name a file", "cannot write", "Not saved")] == [True] * 3
    assert Path("notes").read_text() == "mine"
    typing("play nim", "save notes", "y")
    assert next(read_records("notes")).moves == ()


def test_a_saved_game_loads_no_code_by_itself(typing):
    Path("mine.py").write_text("def first(state): return state.moves()[0]")
    typing("play othello mine.py:first --output saved", "f5")
    assert "may not load code" in typing("play othello --resume saved").error
    done = typing("play othello mine.py:first --resume saved --json", "c3")
    assert moves(done).startswith("f5 f4 c3 ")


def test_another_opponent_leaves_the_human_on_the_same_side(typing):
    typing("play tictactoe random human --output saved")
    done = typing("play tictactoe tuned:depth=2 --resume saved --json")
    assert json.loads(done.out)["players"] == ["tuned:depth=2", "human"]


def test_a_hint_that_fails_is_no_forfeit(typing):
    done = typing("play tictactoe human --hints builtins:len --json", "hint", "4")
    assert (moves(done), "No hint" in done.err, "forfeit" in done.err) == ("4", True, False)


def test_a_tournaments_file_is_not_a_saved_game(typing):
    typing("match nim random random --games 2 --output games")
    assert "no game that `lazytree play` saved" in typing("play nim --resume games").error


def test_an_engine_at_fault_forfeits(typing):
    Path("mine.py").write_text("def cheat(state): return 9")
    assert (
        "O forfeits: it made the illegal move 9" in typing("play tictactoe mine.py:cheat", "4").out
    )


def test_a_human_can_play_a_match_and_leave_it(typing):
    command = "match tictactoe human alphabeta:depth=0 --games 1 --plies 0 --json"
    assert json.loads(typing(command, "4", "9", "2", "6").out)["wins"] == 1
    assert typing(command, "4", "quit").code == 130


def test_a_terminal_shows_colours_and_the_engines_lines_while_it_thinks():
    screen, terminal = pytest.importorskip("pty").openpty()
    black = "tuned:seconds=50,evaluator=weighted_discs"
    with subprocess.Popen(
        [sys.executable, "-m", "lazytree", "play", "othello", black, "human"],
        stdout=terminal,
        env={**os.environ, "TERM": "xterm-256color", "NO_COLOR": ""},
        preexec_fn=prepare_child,
    ) as process:
        os.close(terminal)
        try:
            shown = read_until(screen, b"depth 4, value -2 for Black").decode(errors="replace")
        finally:
            process.kill()
            os.close(screen)
    assert ("●" in shown, "thinking: " in shown, "plays" in shown) == (True, True, False)
