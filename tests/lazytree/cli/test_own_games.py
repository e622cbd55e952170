import csv
import json
import shlex
import sys
from pathlib import Path

import pytest

GAME = """\
from __future__ import annotations
from dataclasses import dataclass
from fractions import Fraction
from lazytree import MAX, MIN

@dataclass(frozen=True)
class Pile:
    left: int = 6
    turn: object = MAX
    def moves(self): return ["=one[red]", "two", "three"][: self.left]
    def play(self, move):
        left = self.left - 1 - self.moves().index(move)
        return type(self)(left, MIN if self.turn is MAX else MAX)
    def outcome(self): return None if self.left else 1 if self.turn is MIN else -1

class Endless(Pile):
    def moves(self): return ["on"]
    def outcome(self): return None

def half(pile): return Fraction(1, 2) if isinstance(pile, Pile) else None
def infinite(pile): return float("inf")
def broken(pile): return 1 / 0
def interrupted(pile):
    if pile.left == 2 and pile.turn is MAX: raise KeyboardInterrupt
    return 0
"""


@pytest.fixture(autouse=True)
def _game_file(run):
    Path("pile.py").write_text(GAME)


def test_a_game_in_a_file_gets_every_command(run):
    assert run("solve pile.py:Pile --json").json["move"] == "two"
    assert run("search pile.py:Pile --depth 6 --json").json["value"] == 1
    assert run("perft pile.py:Pile --depth 2 --json").json["nodes"] == 9
    assert run("compare pile.py:Pile --depth 2 --json").json[0]["built"] == 13


def test_a_game_without_parse_reads_a_list_of_moves(run):
    assert run("solve pile.py:Pile --json --position", "THREE, two").json["line"] == ["=one[red]"]


def test_a_game_and_an_evaluator_from_one_file_share_their_classes(run):
    assert run("search pile.py:Pile --depth 1 --evaluator pile.py:half --json").json["value"] == 0.5


def test_the_first_of_a_modules_evaluators_is_the_default(run):
    Path("more.py").write_text("from pile import *\nEVALUATORS = [half, infinite]")
    assert run("search more.py:Pile --depth 1 --json").json["value"] == 0.5
    assert run("search more.py:Pile --depth 1 --evaluator infinite --json").json["value"] == "inf"


def test_a_file_named_like_a_loaded_module_does_not_replace_it(run):
    Path("json.py").write_text(GAME)
    assert run("solve json.py:Pile --json").json["value"] == 1
    assert sys.modules["json"] is json


def test_another_package_adds_games_and_evaluators_by_entry_points(run, monkeypatch):
    Path("pile-1.dist-info").mkdir()
    Path("pile-1.dist-info/METADATA").write_text("Name: pile\nVersion: 1\n")
    Path("pile-1.dist-info/entry_points.txt").write_text(
        "[lazytree.games]\npile = pile:Pile\nlost = lost:Board\n"
        "[lazytree.evaluators]\nhalf = pile:half\n"
    )
    monkeypatch.syspath_prepend(Path.cwd())
    assert run("search pile --depth 1 --evaluator half --json").json["value"] == 0.5
    listed = {game["name"]: game["description"] for game in run("games --json").json}
    assert "pile" in listed
    assert listed["lost"].startswith("does not load")


def test_a_move_stays_text_in_the_table_and_in_csv(run):
    assert "=one[red]" in run("compare pile.py:Pile --depth 1").out
    rows = csv.DictReader(run("compare pile.py:Pile --depth 1 --csv").out.splitlines())
    assert next(rows)["move"] == "'=one[red]"


def test_a_fault_in_the_users_code_is_one_line_with_its_place(run):
    error = run("search pile.py:Pile --depth 1 --evaluator pile.py:broken").error
    assert error == "lazytree: ZeroDivisionError: division by zero (pile.py, line 22, in broken)"
    Path("typo.py").write_text("\nclass Board")
    assert "typo.py, line 2" in run("solve typo.py:Board").error


def test_an_endless_game_names_the_limit(run):
    assert "recursion limit of 1000" in run("solve pile.py:Endless").error
    refusals = [row["refused"] for row in run("compare pile.py:Endless --depth 200 --json").json]
    assert refusals == [None] * 4 + ["its layers are sure of only 150 plies"]
    assert run("search pile.py:Endless --seconds 60 --json").json["depth"] == 150


def test_an_interrupted_comparison_prints_the_rows_that_it_finished(run):
    code, out, err = run("compare pile.py:Pile --depth 1-5 --evaluator pile.py:interrupted --json")
    assert (code, err.strip()) == (130, "lazytree: interrupted")
    assert [row["depth"] for row in json.loads(out)][:4] == [1] * 4


def test_an_evaluator_with_no_name_goes_by_its_variable(run):
    Path("more.py").write_text(
        "from pile import *\nnine = lambda pile: 9\nEVALUATORS = [half, nine]"
    )
    assert (
        "9 for MAX (estimated by nine)" in run("search more.py:Pile --depth 1 --evaluator nine").out
    )


def test_a_traceback_can_be_asked_for(run, monkeypatch):
    Path("bad.py").write_text("def Board():\n    return 1 / 0\n")
    assert "ZeroDivisionError" in run("search bad.py:Board").error
    monkeypatch.setenv("LAZYTREE_TRACEBACK", "1")
    with pytest.raises(ZeroDivisionError):
        run("search bad.py:Board")


def test_an_evaluator_in_place_of_a_game_is_refused(run):
    assert "needs arguments" in run("perft games.othello:weighted_discs --depth 1").error


def test_a_spec_holds_a_command_with_a_spec_whose_moves_differ_only_in_case(run):
    Path("cases.py").write_text(
        "from typing import NamedTuple\n"
        "from lazytree import MAX, MIN\n"
        "class Game(NamedTuple):\n"
        "    word: str = ''\n"
        "    turn = property(lambda self: MIN if self.word else MAX)\n"
        "    def moves(self): return ['A', 'a'] if len(self.word) < 2 else []\n"
        "    def play(self, move): return Game(self.word + move)\n"
        "    def outcome(self): return {'AA': 0, 'Aa': -1, 'aA': 1, 'aa': 0}.get(self.word)\n"
    )
    command = shlex.join([sys.executable, "-m", "lazytree", "engine", "cases.py:Game"])
    outside = f"gtp:command={command} tuned:depth=2"
    found = run("match cases.py:Game --games 2 --plies 0 --json", outside, "tuned:depth=2").json
    assert found["draws"] == 2


POINTS = """
from tests.lazytree.test_draw_value import Chase, ChaseForPoints, Shifted, earned
"""


def test_the_commands_name_a_winner_only_where_the_game_has_one(run):
    Path("odd.py").write_text(POINTS)
    players = "tuned:depth=4,evaluator=odd.py:earned,name=deep random --games 10"
    assert "draw_value" in run(f"match odd.py:Chase {players}").error
    shown = run(f"match odd.py:ChaseForPoints {players}").out
    assert "Elo" not in shown
    assert shown.index("deep") < shown.index("random ", shown.index("margin"))
    assert "draw_value is None" in run("depths odd.py:ChaseForPoints").error
    assert "Score: " in run("play odd.py:ChaseForPoints random random").out
    assert "(the line ends the game)" in run("solve odd.py:Chase").out
    assert "0.5 for MAX (the line ends in a draw)" in run("solve odd.py:Shifted").out
    assert "0 for MAX (MIN wins)" in run("solve odd.py:Shifted --position 0,4,8,1,6").out
