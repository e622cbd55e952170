import re
import subprocess
import sys
from threading import Event

import pytest
from more_itertools import one

from games.othello import Board, pure_endgame, weighted_discs
from games.othello.nboard_server import NBoardServer
from games.othello.playing import engine
from lazytree import alphabeta, game_tree, pipe, prune
from lazytree.arena import at_random, player
from lazytree.engines import Thinker
from lazytree.search import BestMoves

PLAIN = [game_tree, prune(4), alphabeta(weighted_discs)]
BEFORE_A_PASS = "B[f5]W[f6]B[d3]W[g5]B[h5]W[h4]B[f7]W[h6]"
LATE = "-OXXXXXX OOOOXX-X OOOOOOXX OXXXXXOX OXXOOOXX OXOXXXXX OOOOXXXX OXXXXXX-"


def replies(*lines, thinking=PLAIN):
    said = []
    NBoardServer(Board(), Thinker(thinking, seconds=60), said.append).serve(lines)
    return [line for line in said if not line.startswith("status")]


def game(fields):
    return f"set game (;GM[Othello]PC[NBoard]TY[8]{fields};)"


def test_it_names_itself_pongs_and_learns_and_is_silent_otherwise():
    lines = "nboard 2", "set depth 3", "set contempt 0", game(""), "move F5/1.0/2", "dance", "learn"
    assert replies(*lines, "", "PING 7") == ["set myname lazytree", "learned", "pong 7"]


def test_go_gives_the_movers_value_within_the_depth_and_plays_nothing():
    best = pipe(Board.parse("f5"), game_tree, prune(3), alphabeta(weighted_discs))
    answers = replies("set depth 3", "move f5", "go", "go")
    assert [each.rpartition("/")[0] for each in answers] == [
        f"=== {best.move.upper()}/{-best.value:.2f}"
    ] * 2


@pytest.mark.parametrize(
    "line",
    [
        "move a1",
        "move",
        "set depth x",
        "set game (;GM[Othello]B[a1];)",
        "set game",
        "hint x",
        game("TY[4]"),
    ],
)
def test_a_malformed_command_changes_nothing(line, capsys):
    assert replies("move f5", line, "hint 9") == replies("move f5", "hint 9")
    assert "ignored" in capsys.readouterr().err


def test_hints_rank_the_best_moves_again_at_each_depth():
    board = Board.parse("f5d6")
    lines = [line.split() for line in replies("set depth 3", game("B[f5]W[d6]"), "hint 2")]
    assert [(line[0], *line[3:]) for line in lines] == [
        ("search", "0", depth) for depth in "112233"
    ]
    ranking = pipe(
        board, game_tree, prune(3), alphabeta(weighted_discs, driver=BestMoves(2))
    ).ranking
    assert [(line[1], float(line[2])) for line in lines[-2:]] == [
        ("".join(each.line).upper(), each.value) for each in ranking
    ]


def test_an_exact_solve_says_100_percent_for_either_side():
    swapped = LATE.translate(str.maketrans("XO", "OX"))
    for position in f"{LATE} *", f"{swapped} O":
        lines = replies(game(f"BO[8 {position}]"), "hint 2", thinking=engine())
        assert [re.sub(r"(?<=search ..)\S*", "", line) for line in lines] == [
            "search G2 6.00 0 100%",
            "search A1 -4.00 0 100%",
        ]


def test_a_pass_is_pa_and_may_be_sent_or_left_out():
    assert replies(game(BEFORE_A_PASS), "go")[0].startswith("=== PA/")
    told, implied = ("move PA", "move c5"), ("move c5",)
    assert (
        replies(game(BEFORE_A_PASS), *told, "hint 1")
        == replies(game(BEFORE_A_PASS), *implied, "hint 1")
        != []
    )


def test_a_ping_stops_a_search_that_is_under_way():
    said, is_searching = [], Event()

    def lines():
        yield "hint 1"
        is_searching.wait(60)
        yield "ping 1"

    def say(line):
        said.append(line)
        if line.startswith("search"):
            is_searching.set()

    endless = [game_tree, prune(60), alphabeta(weighted_discs)]
    NBoardServer(Board(), Thinker(endless, seconds=600), say).serve(lines())
    assert (said[-1], is_searching.is_set()) == ("pong 1", True)


def test_quit_stops_a_search():
    endless = [game_tree, prune(60), alphabeta(weighted_discs)]
    assert replies("go", "quit", "learn", thinking=endless)[-1].startswith("=== ")


def test_the_gui_is_told_why_a_player_gives_no_move():
    said = []
    NBoardServer(Board(), Thinker(lambda board: "a1", seconds=1), said.append).serve(["go"])
    assert one(said).startswith("status the player made the illegal move 'a1'")


def test_go_answers_even_if_its_search_cannot_finish_a_depth():
    answer, pong = replies("go", "ping 1", thinking=pure_endgame())
    assert (answer[4:6].lower() in Board().moves(), pong) == (True, "pong 1")


def test_a_move_gets_a_share_of_what_is_left_on_the_movers_clock():
    allowed = []

    @player
    def noting(board, seat):
        allowed.append(seat.seconds)
        return seat.ask(at_random(), board)

    times = ["TI[5:00]", "TI[5:00//2:00]B[f5//4:50]W[d6//1]", "TI[5:00]B[f5//1]W[d6//290]", "TI[0]"]
    replies(*(line for each in times for line in (game(each), "go")), thinking=noting())
    fresh, short, unhurried, unclocked = allowed
    assert (300 / 30 < fresh < 300 / 10, short < 1, unhurried > 10, unclocked) == (
        True,
        True,
        True,
        60,
    )


def test_analyze_values_each_position_for_black():
    lines = replies("set depth 1", game("B[f5]"), "analyze")
    assert lines == ["analysis 1 0.00", "analysis 0 3.00"]
    wipe_out = game("B[f5]W[f4]B[c3]W[c6]B[c5]W[d6]B[f3]W[c4]B[c7]")
    lines = replies("set depth 1", wipe_out, "analyze")
    assert lines[:2] == ["analysis 9 64.00", "analysis 8 64.00"]


def test_the_greeting_is_answered_while_the_player_warms_up(tmp_path):
    (tmp_path / "slow.py").write_text(
        "import threading\nfrom lazytree.arena import at_random, warm_up\n"
        "warm_up(threading.Event().wait)\nplayer = at_random()\n"
    )
    command = [sys.executable, "-m", "lazytree", "engine", "othello", f"{tmp_path}/slow.py:player"]
    said = subprocess.check_output(command, input="nboard 2\nping 1\n", text=True, timeout=60)
    assert said == "set myname lazytree\npong 1\n"


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("\ufeffnboard 2\r\nset depth 2\r\ngo\r\n", r"set myname lazytree\n=== \w\d/.*\n"),
        ("1 name\nquit\nname\n", "=1 lazytree\n\n= \n\n"),
    ],
)
def test_the_command_tells_the_protocol_by_the_first_line(tmp_path, typed, answer):
    noisy = "def noisy(board):\n    print('thinking')\n    return 0\n"
    (tmp_path / "mine.py").write_text(noisy)
    command = [
        sys.executable,
        "-m",
        "lazytree",
        "engine",
        "othello",
        "tuned:evaluator=mine.py:noisy",
    ]
    done = subprocess.run(
        command, input=typed.encode(), capture_output=True, cwd=tmp_path, check=True
    )
    assert re.fullmatch(answer, done.stdout.decode())
