"""Stored work is refused once the code behaves otherwise, and only then."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

GAME = """
from dataclasses import dataclass
from pathlib import Path
from lazytree import CHANCE, MAX, MIN

MOST, LAST_STONE = 3, 1

@dataclass(frozen=True)
class G:
    left: int = 13
    turn: object = MAX

    def moves(self):
        return list(range(1, min(MOST, self.left) + 1))

    def play(self, n):
        return G(self.left - n, self.turn.rival)

    def outcome(self):
        return None if self.left else -LAST_STONE * self.turn.sign

def rests(state):
    if Path("stop").exists() and len(list(Path().glob("*.checkpoints/*"))) > 1:
        raise KeyboardInterrupt
    return {str(state.left % 4): state.turn.sign}

FEATURES = [rests]
"""
NEW_RULES = [("3, 1", "3, -1"), ("3, 1", "2, 1"), ("3, 1", "4, 1")]
TRAIN = "train G.py:G --self-play 600 --output w.json"


@pytest.fixture
def edit(run, monkeypatch):
    """Change a file, and have the next command import everything anew."""
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    Path("G.py").write_text(GAME)

    def edit(name, old, new):
        text = Path(name).read_text()
        assert old in text
        Path(name).write_text(text.replace(old, new))
        for module in "G", "mine", "helper":
            sys.modules.pop(module, None)

    return edit


@pytest.mark.parametrize("change", NEW_RULES)
@pytest.mark.parametrize(
    ("make", "use"),
    [
        ("table G.py:G", "search G.py:G --depth 1 --table out.json"),
        ("book G.py:G --player tuned:depth=13", "book G.py:G --show out.json"),
        ("book G.py:G --player tuned:depth=13", "match G.py:G random,book=out.json random"),
        ("book G.py:G --player tuned:depth=13", None),
        ("train G.py:G --method rote --rounds 1", "match G.py:G rote:memory=out.json random"),
        ("train G.py:G --self-play 20", "search G.py:G --evaluator out.json"),
        ("match G.py:G random random --games 20", None),
    ],
)
def test_work_from_other_rules_is_refused(run, edit, make, use, change):
    make += " --output out.json"
    assert run(make).code == 0
    stored = Path("out.json").read_bytes()
    edit("G.py", "class G:\n", "class G:\n    '''Stones.'''\n")
    assert run(use or make).code == 0
    edit("G.py", *change)
    assert "other rules" in (error := run(use or make).error) or "changed" in error
    assert Path("out.json").read_bytes() == stored
    assert (run(f"{make} --force").code, run(use or make).code) == (0, 0)


@pytest.fixture(scope="module")
def trained_without_a_stop(tmp_path_factory):
    (folder := tmp_path_factory.mktemp("whole")).joinpath("G.py").write_text(GAME)
    subprocess.run([sys.executable, "-m", "lazytree", *TRAIN.split()], cwd=folder, check=True)
    return (folder / "w.json").read_bytes()


@pytest.mark.parametrize("change", [*NEW_RULES, ("left % 4", "left % 5"), ("= 13", "= 14")])
def test_a_training_resumes_only_under_its_own_rules_and_features(
    run, edit, change, trained_without_a_stop
):
    Path("stop").touch()
    assert run(TRAIN).code == 130
    Path("stop").unlink()
    edit("G.py", *change)
    assert "w.json.checkpoints was begun with other" in run(TRAIN).error
    edit("G.py", *change[::-1])
    assert (run(TRAIN).code, Path("w.json").read_bytes()) == (0, trained_without_a_stop)


def test_weights_are_refused_once_their_features_mean_something_else(run, edit):
    assert run("train G.py:G --self-play 40 --output w.json").code == 0
    edit("G.py", "left % 4", "left % 3")
    assert "other code for its features" in run("search G.py:G --evaluator w.json").error


MINE = """
import random
from pathlib import Path
from lazytree import tuned

WEIGHTS = [0] * 5000 + [1]

class Scale:
    def of(self, value):
        return 2 * value

def judge(board):
    import helper
    centre = "O.X".index(board.cells[4]) - 1
    return Scale().of(centre) * WEIGHTS[-1] * helper.SIGN * int(Path("data.txt").read_text())

DEPTH = 1

def bare(board):
    return tuned(judge, depth=DEPTH)(board).move

def deep(board):
    return tuned(judge, depth=DEPTH)(board)

def moody(board):
    return random.choice(board.moves()) if random.random() < 0.2 else board.moves()[0]

def broken(board):
    return 1 / 0
"""


@pytest.fixture
def players(edit):
    for name, text in {"mine.py": MINE, "helper.py": "SIGN = 1", "data.txt": "1"}.items():
        Path(name).write_text(text)


def interrupted(run, command):
    assert run(command).code == 0
    whole = Path("m.jsonl").read_text()
    Path("m.jsonl").write_text("".join(whole.splitlines(keepends=True)[:-2]))
    return whole


@pytest.mark.parametrize("player", ["alphabeta:depth=1,evaluator=mine.py:judge", "mine.py:bare"])
@pytest.mark.parametrize(
    "change",
    [
        ("mine.py", "+ [1]", "+ [-1]"),
        ("mine.py", "2 * value", "-2 * value"),
        ("helper.py", "1", "-1"),
        ("data.txt", "1", "-1"),
    ],
)
def test_a_match_notices_an_edit_wherever_it_is(run, edit, players, player, change):
    command = f"match tictactoe {player} random --games 8 --output m.jsonl"
    whole = interrupted(run, command)
    edit(*change)
    assert f"{player} has changed since" in run(command).error
    edit(change[0], change[2], change[1])
    edit("mine.py", "def judge(board):", "def judge(board):\n    unused = 1")
    assert (run(command).code, Path("m.jsonl").read_text()) == (0, whole)


@pytest.mark.parametrize(
    ("player", "change"),
    [("deep", ("DEPTH = 1", "DEPTH = 2")), ("broken", ("1 / 0", "board.moves()[0]"))],
)
def test_a_match_notices_another_depth_and_a_mended_player(run, edit, players, player, change):
    interrupted(
        run, command := f"match tictactoe mine.py:{player} random --games 6 --output m.jsonl"
    )
    edit("mine.py", *change)
    assert "has changed since" in run(command).error


def test_a_book_notices_another_search(run, edit, players):
    assert run(command := "book tictactoe --player mine.py:deep --output b.json").code == 0
    edit("data.txt", "1", "-1")
    assert "a search that has changed" in run(command).error


@pytest.mark.parametrize("player", ["mine.py:moody", "tuned:seconds=0.003", "mcts:seconds=0.003"])
def test_players_that_never_repeat_themselves_still_resume(run, players, player):
    interrupted(run, command := f"match tictactoe {player} random --games 6 --output m.jsonl")
    assert run(f"{command} --json").json["games"] == 6


def test_a_change_shows_through_a_players_own_randomness(run, edit, players):
    interrupted(run, command := "match connect4 mine.py:moody random --games 60 --output m.jsonl")
    edit("mine.py", "else board.moves()[0]", "else board.moves()[-1]")
    assert "has changed since" in run(command).error


def test_a_book_notices_a_change_on_its_best_line_that_random_play_never_finds(run, edit):
    edit("G.py", "return None if self.left else", "return None if self.left > 0 else")
    edit("G.py", "list(range(1, min(MOST, self.left) + 1))", "[1, 99] * (self.left > 0)")
    edit("G.py", "self.turn.rival", "MAX")
    edit("G.py", "-LAST_STONE * self.turn.sign", "1 if self.left else 5 * LAST_STONE")
    edit("G.py", "left: int = 13", "draw_value = None\n    left: int = 20")
    assert run("book G.py:G --player tuned:depth=20 --output b.json").code == 0
    edit("G.py", "3, 1", "3, -1")
    assert "other rules" in run("book G.py:G --show b.json").error


def test_a_training_with_other_code_does_not_replace_the_last(run, edit):
    assert run(command := "train G.py:G --self-play 20 --output w.json").code == 0
    edit("G.py", "left % 4", "left % 3")
    assert "holds another training" in run(command).error


def test_a_person_is_not_asked_again(typing):
    command = "match nim human random --position 1 --plies 0 --games 2 --output m.jsonl"
    assert typing(command, "1:1").code == 0
    assert json.loads(typing(f"{command} --json").out)["games"] == 2


@pytest.mark.parametrize(
    ("sample", "command"),
    [
        ("endgames-v1-nim.json", "solve nim --position 1,2 --table {}"),
        ("endgames-v2-nim.json", "solve nim --position 1,2 --table {}"),
        ("book-v1-tictactoe.json", "book tictactoe --show {}"),
        ("book-v2-tictactoe.json", "book tictactoe --show {}"),
        ("games-v1-kuhn.jsonl", "records kuhn {}"),
        ("games-v1-wumpus.jsonl", "records wumpus {}"),
        ("games-v1-tournament.jsonl", "records othello4 {}"),
        ("games-v2-kuhn.jsonl", "records kuhn {}"),
        ("memory-v2-nim.json", "match nim rote:memory={} random --games 2"),
        ("weights-v2-othello4.json", "search othello4 --evaluator {}"),
        ("network-v2-othello4.json", "search othello4 --evaluator {}"),
    ],
)
def test_the_samples_of_every_version_hold_under_todays_rules(run, sample, command):
    shutil.copy(Path(__file__).parents[2] / "samples" / sample, sample)
    assert not run(f"{command.format(sample)} --json").json.get("rejected")


def test_a_checksum_of_bytecode_in_version_1_does_not_stop_a_match(run, players):
    command = "match tictactoe mine.py:bare random --games 4 --output m.jsonl"
    whole = interrupted(run, command)
    old = Path("m.jsonl").read_text().replace('"version":2', '"version":1')
    old = old.replace('1":"bare"', '1":"bare, checksum 0123456789ab","rules":"Board"')
    Path("m.jsonl").write_text(old)
    assert "checksum" in old
    assert (run(command).code, Path("m.jsonl").read_text()) == (0, whole)
