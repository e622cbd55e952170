"""`lazytree exercises`, and `lazytree check` with a rubric."""

import json
from pathlib import Path

import pytest

from lazytree.course import exercise_named, exercises
from tests.lazytree.checks.shortcuts import mark_in_this_process

FIRST, RUBRIC = (
    exercise_named("1a"),
    '''
def test_values(double):
    """It doubles.

    >>> double(2)
    4
    """

def test_text(double):
    assert double("a") == "aa"
''',
)


@pytest.fixture
def _here(monkeypatch):
    mark_in_this_process(monkeypatch)


here = pytest.mark.usefixtures("_here")


def test_exercises_keeps_a_students_work_and_restores_a_deleted_file(run):
    assert run("exercises work").out == f"saved {len(exercises())} exercises in work\n"
    edited, deleted = (Path("work", each.file) for each in exercises()[:2])
    edited.write_text("mine")
    deleted.unlink()
    assert run("exercises work").out.startswith("saved 1 exercise in work, and kept ")
    assert (edited.read_text(), deleted.read_text("utf-8")) == ("mine", exercises()[1].start)
    assert not Path("work/answers").exists()
    run("exercises work --force --answers")
    assert edited.read_text("utf-8") == FIRST.start
    assert Path("work/answers", FIRST.file).read_text("utf-8") == FIRST.answer


def test_exercises_refuses_a_file_for_a_folder(run):
    Path("work").write_text("mine")
    assert "work" in run("exercises work").error
    assert Path("work").read_text() == "mine"


@here
def test_a_folder_stands_for_the_exercises_in_it_and_each_has_its_own_rubric(run):
    Path("work").mkdir()
    Path("work/notes.py").write_text("1 / 0")
    Path("work", FIRST.file).write_text(FIRST.answer, "utf-8")
    assert run("check work").out.startswith(f"{Path('work', FIRST.file)} passes")
    eager = exercise_named("8b").answer.replace("in numbers:", "in list(numbers):")
    Path("work", exercise_named("8b").file).write_text(eager, "utf-8")
    marks = json.loads(run("check work --json").out)
    assert [(each["score"], each.get("kind")) for each in marks] == [(1, None), (0.6, "space")]
    marks = json.loads(run("check work --exercise 1a --json").out)
    assert [Path(each["subject"]).name for each in marks] == [FIRST.file, "notes.py"]


def test_a_renamed_exercise_is_known_by_its_heading(run):
    Path("kayles (1).py").write_text(exercise_named("1d").start, "utf-8")
    mark = json.loads(run("check . --json").out)
    assert mark["kind"] == "to do"
    assert mark["detail"] == "It raised NotImplementedError (kayles (1).py, line 22, in moves)"


@here
def test_a_rubric_with_the_name_of_an_exercise_is_the_markers_own(run):
    Path(FIRST.file).write_text(RUBRIC)
    Path("ada.py").write_text("def double(x): return 2 * x")
    assert run(f"check ada.py --exercise {FIRST.file}").out.startswith("ada.py passes")


@here
def test_an_error_in_an_example_names_no_line_of_the_markers(run):
    Path("rubric.py").write_text(RUBRIC)
    Path("ada.py").write_text("def double(): pass")
    detail = json.loads(run("check ada.py --exercise rubric.py --json").out)["detail"]
    assert detail.endswith("takes 0 positional arguments but 1 was given")


@here
def test_a_class_is_marked_by_the_lecturers_own_rubric(run):
    Path("rubric.py").write_text(RUBRIC)
    Path("class").mkdir()
    files = {
        "ada": "def double(x):\n    print(x)\n    return x + x",
        "bob": "def double(x): return 4",
        "cy": "def double(x): return x",
        "di": "def twice(x): return x + x",
        "ed": "def double(x:",
        "flo": "def double(x): exit()",
    }
    for name, text in files.items():
        Path("class", f"{name}.py").write_text(text)
    marks = json.loads(run("check class --exercise rubric.py --json").out)
    assert [each["score"] for each in marks] == [1, 0.6, 0, 0, 0, 0]
    assert marks[1]["detail"] == 'This fails: assert double("a") == "aa"'
    assert marks[2]["detail"] == "    >>> double(2)\n\nIt gave 2, not 4."
    assert marks[3]["detail"] == 'It defines no "double".'
    assert (marks[4]["kind"], marks[5]["kind"]) == ("loading", "values")


@here
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("a.py --exercise 99z", "--exercise is one of the course's, from 1a to 10c"),
        ("a.py --exercise missing.py", "there is no file missing.py"),
        ("a.py --exercise a.py", "has no function named test_"),
        ("a.py --exercise typo.py", "an example or result of test_values in"),
        ("1a", "give the file of exercise 1a, such as work/ex01a_coins.py"),
        ("work/ex01a_coins", "give the file of exercise 1a"),
        ("a.py:f --exercise 1a", "an exercise is a whole file"),
        ("a.py --exercise 1a --name f", "give no name with --exercise"),
        ("a.py --exercise 1a --no-pruning", "--no-pruning does not go with an exercise"),
    ],
)
def test_the_markers_own_mistake_is_an_error_and_no_mark(run, options, message):
    Path("a.py").write_text("def f(): pass")
    Path("typo.py").write_text(RUBRIC.replace("    4", "    <a number>"))
    assert message in run(f"check {options}").error
