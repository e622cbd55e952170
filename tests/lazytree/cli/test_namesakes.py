"""A user's own games.py beside our package. Each run needs a Python that has imported neither."""

import json
import os
import subprocess
import sys

import pytest

THEIRS = """
from dataclasses import dataclass
from lazytree import MAX, MIN

@dataclass(frozen=True)
class MyGame:
    left: int = 4
    turn: object = MAX
    def moves(self): return [take for take in (1, 2) if take <= self.left]
    def play(self, take): return MyGame(self.left - take, MIN if self.turn is MAX else MAX)
    def outcome(self): return None if self.left else -self.turn.sign
"""
FILES = {
    "games.py": THEIRS,
    "click.py": "raise SystemExit('the wrong click')",
    "helper.py": "from games import *",
    "mine.py": "from games import MyGame\ndef first(state): return state.moves()[0]",
    "indirect.py": "from helper import MyGame",
    "ours.py": "from games.nim import Board",
    "both.py": "from games.nim import Board\nfrom games import MyGame",
}
MODULE = sys.executable, "-m", "lazytree"
SCRIPT = sys.executable, "-P", "-c", "from lazytree.cli.main import main; main()"


@pytest.fixture
def launch(tmp_path):
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)

    def launch(*command, **variables):
        return subprocess.run(
            command, cwd=tmp_path, env=os.environ | variables, text=True, capture_output=True
        )

    return launch


@pytest.mark.parametrize(
    ("launcher", "game", "move"),
    [
        (MODULE, "tictactoe --position 0314", "2"),
        (MODULE, "ours.py:Board --position 2", "1:2"),
        (MODULE, "games:MyGame", "1"),
        (MODULE, "mine:MyGame", "1"),
        (MODULE, "indirect.py:MyGame", "1"),
        (SCRIPT, "games.py:MyGame", "1"),
        (SCRIPT, "mine.py:MyGame --jobs 2", "1"),
    ],
)
def test_each_gets_the_games_that_it_means(launch, tmp_path, launcher, game, move):
    if "--jobs" in game:
        (tmp_path / "click.py").unlink()
    done = launch(*launcher, "solve", *game.split(), "--json")
    assert (done.stderr, json.loads(done.stdout)["move"]) == ("", move)


@pytest.mark.parametrize(
    "command",
    [
        (*MODULE, "match", "tictactoe", "mine.py:first", "random"),
        (*SCRIPT, "solve", "both.py:Board"),
        (sys.executable, "-c", "from lazytree.catalogue import load_game; load_game('nim')"),
    ],
)
def test_a_run_that_needs_both_names_the_clash(launch, command):
    assert "games.py has the name of lazytree's package games" in launch(*command).stderr


def test_a_folder_of_their_games_leaves_us_our_names(launch, tmp_path):
    (tmp_path / "games.py").unlink()
    (tmp_path / "games").mkdir()
    (tmp_path / "games" / "nim.py").write_text(THEIRS)
    assert "has the name of lazytree's" in launch(*MODULE, "solve", "ours.py:Board").stderr
    (tmp_path / "games" / "__init__.py").touch()
    assert launch(*MODULE, "solve", "nim", "--position", "2").returncode == 0
