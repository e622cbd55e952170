import sys
from itertools import islice
from pathlib import Path

import pytest

from games.othello import Board, Board4, weighted_discs
from games.othello.playing import nboard
from lazytree import LazytreeError, tuned
from lazytree.arena import at_random, play
from lazytree.cli.main import main
from lazytree.errors import ForfeitError
from lazytree.records import read_records
from tests.lazytree.engines.clocks import hurry

MOCK = [sys.executable, "-S", str(Path(__file__).with_name("mock_engine.py"))]
AFTER_F5 = "8 -------- -------- -------- ---O*--- ---***-- -------- -------- -------- O"


@pytest.fixture
def mock(tmp_path):
    return lambda *answers, **more: nboard([*MOCK, "log", *answers], folder=tmp_path, **more)


def first_move(board, engine):
    return next(each.move for each in play(board, engine, engine) if each.move)


@pytest.mark.parametrize("answer", ["=== D6", "=== D6/-1.50/0.2", "=== d6 -1.00 0.0", "===d6//"])
def test_the_engine_is_told_the_depth_and_the_position_and_its_chatter_is_ignored(
    mock, tmp_path, answer
):
    assert first_move(Board.parse("f5"), mock(answer, depth=3)) == "d6"
    assert (tmp_path / "log").read_text().splitlines()[:5] == [
        *("nboard 2", "set depth 3", "ping 1"),
        f"set game (;GM[Othello]TI[14:00]TY[8]BO[{AFTER_F5}];)",
        "go",
    ]


def test_a_forced_pass_is_made_without_asking(mock):
    assert first_move(Board.parse("f5f6d3g5h5h4f7h6"), mock()) == "pass"


def test_our_own_engine_plays_a_whole_game_with_passes_as_it_does_directly():
    start, direct = Board4.parse("b1"), tuned(weighted_discs, depth=2)
    command = [sys.executable, "-m", "lazytree", "engine", "othello4", "--seconds", "60"]
    remote = nboard([*command, "tuned:evaluator=weighted_discs"], depth=2)
    game, expected = (
        [step.move for step in play(start, each, direct)] for each in (remote, direct)
    )
    assert game == expected
    assert "pass" in game


@pytest.mark.parametrize(
    ("answers", "timeout", "reason"),
    [
        (["=== A1/0/0"], 60, "illegal move 'a1'"),
        (["=== PA"], 60, "illegal move 'pass'"),
        ([], 60, "exited with code 1: cannot open data/eval.dat"),
        (["status still thinking"], 30, 'gave no reply to "go" in 30 s'),
    ],
)
def test_a_faulty_engine_forfeits(mock, monkeypatch, answers, timeout, reason):
    if "no reply" in reason:
        hurry(monkeypatch, "go")
    with pytest.raises(ForfeitError, match=reason):
        list(islice(play(Board(), mock(*answers, timeout=timeout), at_random()), 3))


def test_a_match_against_a_dead_engine_says_why_and_keeps_every_game(tmp_path, capsys):
    words = " ".join(f'"{each}"' for each in [*MOCK, tmp_path / "log"])
    journal = tmp_path / "games.jsonl"
    options = "--games", "2", "--output", str(journal)
    main(["match", "othello", f"nboard:command={words},depth=2", "random", *options])
    assert "cannot open data/eval.dat" in " ".join("".join(capsys.readouterr()).split())
    assert len(list(read_records(journal))) == 2


@pytest.mark.parametrize(
    ("settings", "fault"),
    [({"depth": 0}, "depth must be"), ({"folder": "nowhere"}, "there is no folder nowhere")],
)
def test_a_bad_setting_is_refused_before_any_game(settings, fault):
    with pytest.raises(LazytreeError, match=fault):
        nboard(MOCK, **settings)
