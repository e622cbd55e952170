import csv
import io
import json
from pathlib import Path

import pytest

TUTORIAL = Path(__file__).parents[3] / "docs" / "tutorial"
CLASS = {
    "right": (TUTORIAL / "answers" / "alphabeta.py").read_text(encoding="utf-8"),
    "pruning": (TUTORIAL / "exercises" / "alphabeta.py").read_text(encoding="utf-8"),
    "value": "def search(tree):\n    return 7\n",
    "answer": "def search(tree):\n    print('=1+1')\n",
    "crash": "import os\ndef search(tree):\n    os._exit(0)\n",
    "loading": "import sys\nsys.exit(0)\n",
}


@pytest.fixture(autouse=True)
def _class(run):
    for kind, text in CLASS.items():
        Path(f"{kind}.py").write_text(text)


def test_each_submission_gets_its_mark_whatever_the_others_do(run):
    code, out, _ = run("check --name search --trials 5 --csv", *(f"{kind}.py" for kind in CLASS))
    marks = [(row["passed"], row["kind"]) for row in csv.DictReader(io.StringIO(out))]
    assert marks == [("True", ""), *(("False", kind) for kind in list(CLASS)[1:])]
    assert code == 1


def test_a_search_that_never_ends_is_stopped(run):
    Path("stuck.py").write_text("def search(tree):\n    while True:\n        pass\n")
    code, out, _ = run("check stuck.py:search --timeout 1 --json")
    assert (code, json.loads(out)["kind"]) == (1, "timeout")


LOOPS = {
    "a search": ("def it(tree):\n    while True: pass", "loop.py:it"),
    "an import": ("while True: pass", "loop.py:it"),
    "C code": ("import itertools\nsum(itertools.repeat(0))", "loop.py:it"),
    "an evaluator": ("def it(board):\n    while True: pass", "nim --evaluator loop.py:it"),
    "a table": ("while True: pass", "loop.py --name it"),
}


@pytest.mark.parametrize(("code", "subject"), LOOPS.values(), ids=LOOPS)
def test_an_endless_loop_is_stopped_though_no_timeout_is_given(run, monkeypatch, code, subject):
    monkeypatch.setattr("lazytree.marking.watchdog.STUCK", 2)
    Path("loop.py").write_text(code)
    done = run(f"check {subject} --json")
    assert (done.code, '"kind": "timeout"' in done.out) == (1, True)


@pytest.mark.parametrize("subjects", ["nim", "nim tictactoe", "nim --evaluator zero --csv"])
def test_a_model_that_never_loads_is_nobodys_mark(run, monkeypatch, subjects):
    monkeypatch.setattr("lazytree.marking.watchdog.STUCK", 1)
    Path("loop.py").write_text("while True: pass")
    assert "loop.py:it was stuck for 1 s" in run(f"check {subjects} --like loop.py:it").error


def test_a_slow_check_is_not_taken_for_a_stuck_one(run, monkeypatch):
    monkeypatch.setattr("lazytree.marking.watchdog.STUCK", 6)
    Path("slow.py").write_text(
        "import time\nnaps = [1] * 7\n"
        "def it(board):\n    if naps: time.sleep(naps.pop())\n    return 0"
    )
    assert run("check nim --evaluator slow.py:it --json").json["passed"]


def test_an_error_at_import_is_one_line_with_its_place(run):
    Path("typo.py").write_text("class Odd(Exception):\n    pass\nraise Odd('no')")
    assert run("check typo.py:it").error == "lazytree: Odd: no (typo.py, line 3, in <module>)"


def test_a_file_that_exits_does_not_pass(run):
    assert "loading.py exits as soon as it is imported" in run("check loading.py:search").error


def test_the_markers_own_mistake_is_no_mark(run):
    assert "--position does not go with" in run("check value.py --name search --position 1").error
    for marking in "tictactoe --evaluator zero --csv", "nim tictactoe --like tictactoe":
        assert "9" in run(f"check {marking} --position 99").error


def test_evaluators_are_marked_against_a_model(run):
    options = "--evaluator open_lines --evaluator zero --like open_lines --trials 1 --json"
    marks = json.loads(run(f"check tictactoe {options}").out)
    assert [(each["subject"], each["passed"]) for each in marks] == [
        ("open_lines", True),
        ("zero", False),
    ]


def test_a_students_search_can_be_traced_on_its_example(run):
    built = {
        name: run(f"trace --tree [1,[0,1]] --pipeline {name}.py:search --json").json["built"]
        for name in ("right", "pruning")
    }
    assert built == {"right": 4, "pruning": 5}


def kinds(run, options, **files):
    for name, text in files.items():
        Path(f"{name}.py").write_text(text)
    out = run(f"check {options} --trials 2 --json", *(f"{name}.py" for name in files)).out
    return [each.get("kind", "passes") for each in json.loads(out)]


def test_no_file_passes_for_a_search_by_holding_something_else(run):
    assert kinds(
        run,
        "--name search --no-pruning",
        tree="from lazytree import from_nested\nsearch = from_nested([1, 2])",
        game="from games.nim import Board as search",
        stub="def search(): pass",
        lax="from lazytree import minimax\ndef search(tree=None): return minimax()(tree)",
    ) == ["loading", "loading", "loading", "passes"]


def test_a_function_in_place_of_a_tree_spoils_no_other_mark(run):
    model = "from lazytree import leaf\ntree = leaf(1)"
    found = kinds(run, "--name tree --like model.py:tree", model=model, odd="def tree(n): pass")
    assert found == ["passes", "loading"]


@pytest.mark.parametrize("subjects", ["value.py --name tree", "nim --evaluator zero --csv"])
def test_a_missing_model_is_nobodys_mark(run, subjects):
    assert "there is no file modle.py" in run(f"check {subjects} --like modle.py:it").error
