import csv
import io
import json
import os
import shutil
import subprocess
import sys
from importlib import import_module
from itertools import count
from pathlib import Path

import pytest

from lazytree import alphabeta, mcts, minimax
from lazytree.checks.signatures import call_of
from lazytree.checks.textbook import minimax_value
from lazytree.course import exercise_named
from lazytree.marking import gradescope, mark
from lazytree.marking.subjects import OUR_SEARCHES, _borrowed_search
from lazytree.search import proof_number
from tests.lazytree.checks import coursework
from tests.lazytree.checks.coursework import edited
from tests.lazytree.checks.shortcuts import mark_in_this_process

DOCS = Path(__file__).parents[3] / "docs"
CLASS = {
    "right": exercise_named("5d").answer,
    "pruning": exercise_named("5d").start,
    "value": "def search(tree):\n    return 7\n",
    "answer": "def search(tree):\n    print('=1+1')\n",
    "crash": "import os\ndef search(tree):\n    os._exit(0)\n",
    "loading": "import sys\nsys.exit(0)\n",
}


@pytest.fixture(autouse=True)
def _class(run):
    for kind, text in CLASS.items():
        Path(f"{kind}.py").write_text(text)


@pytest.fixture
def _here(monkeypatch):
    mark_in_this_process(monkeypatch)


here = pytest.mark.usefixtures("_here")
"""For a test that is not about the worker process."""


@pytest.fixture
def _quick_clock(monkeypatch):
    """The watchdog's clock stands still until a subject makes the file `hanging`."""
    seconds = count()
    monkeypatch.setattr("lazytree.marking.marks.CALL_TIMEOUT", 1)
    monkeypatch.setattr(
        "lazytree.marking.marks.monotonic", lambda: next(seconds) if Path("hanging").exists() else 0
    )


def test_each_submission_gets_its_mark_whatever_the_others_do(run):
    code, out, _ = run("check --name search --trials 5 --csv", *(f"{kind}.py" for kind in CLASS))
    marks = [(row["passed"], row["kind"]) for row in csv.DictReader(io.StringIO(out))]
    assert marks == [("True", ""), *(("False", kind) for kind in list(CLASS)[1:])]
    assert code == 1


def test_a_search_that_never_ends_is_stopped(run):
    Path("stuck.py").write_text("def search(tree):\n    while True:\n        pass\n")
    code, out, _ = run("check stuck.py:search --timeout 1 --json")
    assert (code, json.loads(out)["kind"]) == (1, "timeout")


HANG = "open('hanging', 'w').close()"
LOOPS = {
    "a search": (f"def it(tree):\n    {HANG}\n    while True: pass", "loop.py:it"),
    "an import": (f"{HANG}\nwhile True: pass", "loop.py:it"),
    "C code": (f"import itertools\n{HANG}\nsum(itertools.repeat(0))", "loop.py:it"),
    "an evaluator": (
        f"def it(board):\n    {HANG}\n    while True: pass",
        "nim --evaluator loop.py:it",
    ),
    "a table": (f"{HANG}\nwhile True: pass", "loop.py --name it"),
}


@pytest.mark.usefixtures("_quick_clock")
@pytest.mark.parametrize(("code", "subject"), LOOPS.values(), ids=LOOPS)
def test_an_endless_loop_is_stopped_though_no_timeout_is_given(run, code, subject):
    Path("loop.py").write_text(code)
    done = run(f"check {subject} --json")
    assert (done.code, '"kind": "timeout"' in done.out) == (1, True)


@pytest.mark.usefixtures("_quick_clock")
@pytest.mark.parametrize("subjects", ["nim", "nim tictactoe", "nim --evaluator zero --csv"])
def test_a_model_that_never_loads_is_nobodys_mark(run, subjects):
    Path("loop.py").write_text(f"{HANG}\nwhile True: pass")
    assert "loop.py:it was stuck for 1 s" in run(f"check {subjects} --like loop.py:it").error


SLOW = """
import time
naps = [0.2] * 7

def it(board):
    if naps:
        with open("clock", "a") as clock:
            clock.write("+")
        time.sleep(naps.pop())
    return 0
"""


def test_a_slow_check_is_not_taken_for_a_stuck_one(run, monkeypatch):
    """Each of seven calls puts the watchdog's clock forward by a second."""
    (clock := Path("clock")).touch()
    monkeypatch.setattr("lazytree.marking.marks.CALL_TIMEOUT", 6)
    monkeypatch.setattr("lazytree.marking.marks.monotonic", lambda: clock.stat().st_size)
    Path("slow.py").write_text(SLOW)
    assert run("check nim --evaluator slow.py:it --trials 1 --json").json["passed"]
    assert clock.stat().st_size == 7


def test_an_error_at_import_is_one_line_with_its_place(run):
    Path("typo.py").write_text("class Odd(Exception):\n    pass\nraise Odd('no')")
    assert run("check typo.py:it").error == "lazytree: Odd: no (typo.py, line 3, in <module>)"


def test_a_file_that_exits_does_not_pass(run):
    assert "loading.py exits as soon as it is imported" in run("check loading.py:search").error


@here
def test_the_markers_own_mistake_is_no_mark(run):
    assert "--position does not go with" in run("check value.py --name search --position 1").error
    for marking in "tictactoe --evaluator zero --csv", "nim tictactoe --like tictactoe":
        assert "9" in run(f"check {marking} --position 99").error


@here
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


@here
def test_no_file_passes_for_a_search_by_holding_something_else(run):
    assert kinds(
        run,
        "--name search --no-pruning",
        tree="from lazytree import from_nested\nsearch = from_nested([1, 2])",
        game="from games.nim import Board as search",
        stub="def search(): pass",
        lax=CLASS["right"].replace("]], alpha", "]] = None, alpha"),
    ) == ["loading", "loading", "loading", "passes"]


@here
def test_a_function_in_place_of_a_tree_spoils_no_other_mark(run):
    model = "from lazytree import leaf\ntree = leaf(1)"
    found = kinds(run, "--name tree --like model.py:tree", model=model, odd="def tree(n): pass")
    assert found == ["passes", "loading"]


@pytest.mark.parametrize("subjects", ["value.py --name tree", "nim --evaluator zero --csv"])
@here
def test_a_missing_model_is_nobodys_mark(run, subjects):
    assert "there is no file modle.py" in run(f"check {subjects} --like modle.py:it").error


def test_the_shared_class_is_marked_as_its_names_say(monkeypatch):
    mark_in_this_process(monkeypatch)
    folder = Path(os.environ.get("LAZYTREE_DATA", "nowhere")).parent / "cases" / "submissions"
    if not folder.is_dir():
        pytest.skip("LAZYTREE_DATA has no class beside it")
    marks = {Path(each["subject"]).stem: each for each in mark(folder, name="search", trials=1)}
    assert {name: (each["score"], each.get("mistake")) for name, each in marks.items()} == {
        "calls_the_library": (0, None),
        "right_negamax": (1, None),
        "right_two_functions": (1, None),
        "right_window_arguments": (1, None),
        "wrong_from_depth_three": (0.2, None),
        "wrong_no_deep_cuts": (0.85, "no deep cuts"),
        "wrong_window_not_swapped": (0, "a window that is not swapped"),
    }


BORROWERS = {
    "renamed": "from lazytree import alphabeta as mine\nsearch = mine()",
    "preset": "import lazytree\ndef search(state): return lazytree.tuned()(state).move",
    "threaded": "import lazytree, concurrent.futures as f\ndef search(tree):\n"
    "    with f.ThreadPoolExecutor() as pool:\n"
    "        return pool.submit(lazytree.alphabeta(), tree).result()",
    "hidden": "from lazytree import *\n@stage(Fact.SEARCHES)\n"
    "def search(tree): return max(minimax.__wrapped__(c).value for c in tree.children())",
}


@here
def test_a_search_that_borrows_ours_scores_nothing_however_it_does_so(run):
    honest = CLASS["right"] + "\nfrom lazytree import *\nalphabeta()(from_nested([1]))"
    found = kinds(run, "--name search", **BORROWERS, honest=honest)
    assert found == ["library"] * 4 + ["passes"]


BORROWED = {
    "alphabeta": alphabeta(),
    "minimax": minimax(),
    "mcts": lambda tree: next(mcts()(tree)),
    "proof_number": proof_number(draw=0),
    "model answer": lambda tree: minimax_value(tree.value.state),
    None: coursework.written(coursework.NEGAMAX),  # it calls the check's evaluator, and no search
}


@pytest.mark.parametrize("name", BORROWED)
def test_the_search_that_is_borrowed_is_named(name):
    assert _borrowed_search(call_of(BORROWED[name])) == name


@pytest.mark.parametrize("module", OUR_SEARCHES)
def test_each_search_that_may_not_be_borrowed_is_where_the_marker_looks(module):
    assert import_module(module)


@here
def test_a_borrowed_search_is_only_flagged_on_its_own_and_may_be_allowed(run):
    assert kinds(run, "--name search --allow-library", renamed=BORROWERS["renamed"]) == ["passes"]
    code, out, _ = run("check renamed.py:search --trials 1")
    assert (code, "Flagged: It hands the search to lazytree's own alphabeta." in out) == (0, True)


@here
def test_gradescope_gets_a_test_for_each_group_and_their_sum(run):
    out = run("check pruning.py:search --trials 1 --gradescope results.json --points 20 --json").out
    results = json.loads(Path("results.json").read_text())
    tests = {each["name"]: each for each in results["tests"]}
    assert results == gradescope(json.loads(out), points=20)
    assert (results["score"], sum(each["max_score"] for each in tests.values())) == (13, 20)
    assert (tests["deep cuts"]["score"], tests["deep cuts"]["status"]) == (0, "failed")
    assert "The smallest tree found: [1, [[[0, 1]]]]" in tests["deep cuts"]["output"]


@here
def test_gradescope_is_told_of_a_missing_file_and_no_other_file_is_replaced(run):
    Path("results.json").write_text('{"tests": []}')
    assert run("check absent.py:search --gradescope results.json").code == 1
    (test,) = json.loads(Path("results.json").read_text())["tests"]
    assert (test["score"], test["max_score"], "no file" in test["output"]) == (0, 100, True)
    assert "is not Gradescope's" in run("check right.py:search --gradescope right.py").error
    assert Path("right.py").read_text() == CLASS["right"]


@here
def test_an_agents_method_is_marked_and_the_assumption_is_shown(run):
    method = "class Agent:\n    def act(self, board): return search(board)"
    Path("agent.py").write_text(f"{edited(coursework.ACTION)}\n{method}")
    code, out, _ = run("check agent.py --name Agent.act --trials 1")
    assert code == 0
    assert 'taken to be "state -> move". To state another, give --signature.' in out


@here
def test_an_adapter_is_one_of_ours_or_the_markers_own(run):
    assert kinds(run, "--name search --adapter Berkeley", a=edited(coursework.AGENT)) == ["passes"]
    Path("ours.py").write_text("def adapt(theirs): return lambda tree: theirs([tree])")
    boxed = CLASS["right"] + "\ndef boxed(box): return search(*box)"
    assert kinds(run, "--name boxed --adapter ours.py:adapt", b=boxed) == ["passes"]
    assert "--adapter is berkeley, mit" in run("check a.py --name search --adapter yale").error


@here
def test_a_stage_is_marked_as_one_only_where_the_marker_asks(run):
    eager, lazy = exercise_named("3b").start, exercise_named("3b").answer
    assert kinds(run, "--name only --stage", eager=eager, lazy=lazy) == ["laziness", "passes"]
    assert kinds(run, "--name search", same="def search(tree): return tree") == ["move"]
    assert "It scores 0.65" in run("check eager.py:only --like lazy.py:only --trials 1").out


def test_a_search_in_its_own_form_can_be_traced(run):
    Path("own.py").write_text(edited(coursework.FLAG))
    traced = run("trace --tree [1,[0,1]] --pipeline own.py:search --json").json
    assert (traced["value"], traced["built"]) == (1, 4)


@pytest.mark.skipif(not shutil.which("bash"), reason="the autograder is a shell script")
def test_the_manuals_autograder_runs_in_gradescopes_folders():
    for folder in "submission", "results", "venv":
        Path(folder).mkdir()
    Path("venv/bin").symlink_to(Path(sys.executable).parent)
    Path("submission/alphabeta.py").write_text(CLASS["pruning"])
    subprocess.run(["bash", DOCS / "autograder" / "run_autograder"], check=True)
    assert json.loads(Path("results/results.json").read_text())["score"] == 13


def test_a_submission_prints_nothing_as_it_loads_or_runs():
    noisy = "print('noise'); print('noise', file=sys.stderr)"
    Path("loud.py").write_text(f"import sys\n{noisy}\ndef search(tree):\n    {noisy}; return 0")
    command = [sys.executable, "-m", "lazytree", "check", "loud.py:search", "--trials", "1"]
    done = subprocess.run(command, capture_output=True)
    assert b"It gave 0" in done.stdout
    assert b"noise" not in done.stdout + done.stderr
