import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from games.othello import Board, Board4, weighted_discs
from lazytree import LazytreeError, alphabeta, game_tree, prune, replay
from lazytree.arena import analyse, at_random, book_from_search, play, tournament
from lazytree.engines import gtp
from lazytree.records import GameRecord
from tests.lazytree.engines.clocks import hurry

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it looks processes up in /proc")

MOCK = str(Path(__file__).with_name("mock_engine.py"))


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def soon(test):
    deadline = time.monotonic() + 30
    while not test() and time.monotonic() < deadline:
        time.sleep(0.02)
    return test()


def all_ended(pids):
    listed = pids.read_text().split()
    return listed and soon(lambda: not any(map(is_running, listed)))


def test_our_own_engine_plays_through_gtp_as_it_does_in_the_arena():
    command = [sys.executable, "-m", "lazytree", "engine", "othello4", "--seconds", "60"]
    outside = gtp([*command, "alphabeta:depth=2,evaluator=weighted_discs"])
    inside = [game_tree, prune(2), alphabeta(weighted_discs)]
    games = [
        [each.moves for each in tournament(Board4(), {"a": ours, "b": at_random()}, games=4)]
        for ours in (outside, inside)
    ]
    assert games[0] == games[1]
    assert any("pass" in moves for moves in games[0])


def test_a_book_and_an_analysis_tell_an_outside_engine_the_moves_so_far():
    outside = gtp([sys.executable, "-m", "lazytree", "engine", "othello4", "tuned:depth=1"])
    assert book_from_search(Board4(), outside, max_plies=2).moves(Board4.parse("b1"))
    assert len(analyse(Board4(), "b1a1", weighted_discs, player=outside).notes) == 2


@pytest.mark.skipif(not shutil.which("gtp-rhino", path="/usr/games"), reason="GRhino is missing")
def test_grhino_which_refuses_passes_plays_whole_games():
    players = {"rhino": gtp("gtp-rhino --level=1 --book=0"), "random": at_random()}
    games = list(tournament(Board(), players, games=6))
    assert [game.reason for game in games] == [None] * 6
    assert any("pass" in game.moves for game in games)


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("hangs", 'gave no reply to "genmove white" in 60 s'),
        ("babbles", 'gave no reply to "genmove white" in 60 s'),
        ("dies", "exited with code 1: out of memory"),
        ("refuses", 'refused "play black f5": no'),
        ("resign", "resigned"),
        ("A1", "made the illegal move 'A1'; legal: ['f4', 'd6', 'f6']"),
    ],
)
def test_a_faulty_engine_forfeits_and_leaves_no_process(tmp_path, monkeypatch, fault, reason):
    if "reply" in reason:
        hurry(monkeypatch, "genmove")
    outside = gtp([sys.executable, "-S", MOCK, fault, tmp_path / "pids"])
    game = GameRecord.of(play(Board.parse("f5"), at_random(), outside, moves=["f5"]))
    assert (game.points, game.reason) == (1, reason)
    assert all_ended(tmp_path / "pids")


def test_the_matchs_own_timeout_ends_the_engine_too(tmp_path):
    outside = gtp([sys.executable, "-S", MOCK, "hangs", tmp_path / "pids"])
    game = GameRecord.of(play(Board(), outside, at_random(), timeout=1.5))
    assert game.reason == "took more than 1.5 s over a move"
    assert all_ended(tmp_path / "pids")


def test_a_killed_match_leaves_no_process(tmp_path):
    spec, pids = f"gtp:command={sys.executable} -S {MOCK} hangs {tmp_path}/pids", tmp_path / "pids"
    with subprocess.Popen(
        [sys.executable, "-m", "lazytree", "match", "othello", spec, "random"]
    ) as ours:
        assert soon(lambda: pids.exists() and pids.read_text())
        ours.send_signal(signal.SIGKILL)
    assert all_ended(pids)


def test_a_position_that_gtp_cannot_set_up_is_an_error_and_no_forfeit():
    with pytest.raises(LazytreeError, match="give the opening as moves from the start"):
        GameRecord.of(play(replay(Board(), "f5 d6"), gtp([sys.executable]), at_random()))


@pytest.mark.parametrize(
    ("command", "message"),
    [("no-such-engine -x", "no program"), ('"', "not a command"), ("", "not a command")],
)
def test_a_command_that_cannot_run_is_refused_at_once(command, message):
    with pytest.raises(LazytreeError, match=message):
        gtp(command)
