"""Each exercise fails until it is answered, and its rubric tells right work from nearly right."""

import sys
from itertools import groupby

import pytest
from hypothesis import Phase, settings

from lazytree.course import chapters, exercise_named, exercises
from lazytree.marking.subjects import EXERCISE, mark_here

LEVELS = ["easy", "medium", "hard"]


@pytest.fixture(scope="module", autouse=True)
def _no_shrinking():
    """A rubric asks only whether a student's property test fails, and shrinking is slow."""
    settings.register_profile("marking", settings.default, phases=[Phase.explicit, Phase.generate])
    settings.load_profile("marking")
    yield
    settings.load_profile("seeded")


@pytest.fixture
def marked(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", sys.path.copy())

    def marked(number, text):
        (path := tmp_path / "students_own.py").write_text(text, encoding="utf-8")
        return mark_here(str(path), {"exercise": number}, EXERCISE)

    yield marked
    sys.modules.pop("students_own", None)


def by_number(exercise):
    return exercise.number


def test_each_chapter_runs_from_easy_to_hard():
    levels = {
        chapter: [each.level for each in own]
        for chapter, own in groupby(exercises(), lambda each: each.chapter)
    }
    assert list(levels) == list(chapters())
    for own in levels.values():
        assert (own, set(own)) == (sorted(own, key=LEVELS.index), set(LEVELS))


@pytest.mark.parametrize("exercise", exercises(), ids=by_number)
def test_an_untouched_exercise_scores_nothing_and_offers_no_option_of_check(exercise, marked):
    mark = marked(exercise.number, exercise.start)
    assert mark["score"] == 0
    assert mark["kind"] not in ("loading", "library")
    assert "give " not in mark["detail"]


@pytest.mark.parametrize("exercise", exercises(), ids=by_number)
def test_a_model_answer_gets_full_marks(exercise, marked):
    mark = marked(exercise.number, exercise.answer)
    assert (mark.get("detail"), mark["score"]) == (None, 1)


# An exercise, a piece of its model answer, a slip in place of that, and the test that sees it.
SLIPS = [
    ("1b", "return sorted(moves, key=", "return moves.sort(key=", "results"),
    ("1b", "for move in moves:", "while moves and [move := moves.pop(0)]:", "arguments"),
    ("1c", "if self.left and not takes", "if not takes", "rules"),
    ("1d", "raise IllegalMoveError(move, self.moves())", "return self", "rules"),
    ("2a", "coin <= largest and ", "", "successors"),
    ("2b", "below = list(widths)", "below = list(widths)[:2]", "widest"),
    (
        "2c",
        "ListTree(function(value), list(subtrees))",
        "ListTree(function(value), subtrees)",
        "relabelled",
    ),
    ("2d", ", key=lambda found: found[0]", "", "value and line"),
    ("3b", "return (only(", "return list(only(", "laziness"),
    ("3c", "depth == 0", "depth < 0", "values"),
    ("3d", "islice(tree.children(), width)", "list(tree.children())[:width]", "the same boards"),
    (
        "4a",
        "lambda: sfilter(test, seq.rest())",
        "lambda s=seq.rest(): sfilter(test, s)",
        "laziness",
    ),
    (
        "4b",
        "    return None\n        return smap",
        "    return tree.children() and None\n        return smap",
        "the delay of children",
    ),
    ("4c", "yield seq.head\n        seq =", "seq, head =", "values"),
    (
        "4d",
        "lambda: preorder_of_all(trees.rest())",
        "lambda s=trees.rest(): preorder_of_all(s)",
        "laziness",
    ),
    ("5a", "in numbers:", "in list(numbers):", "laziness"),
    ("5b", "in numbers:", "in list(numbers):", "cuts"),
    ("5c", "any(answers)", "any(list(answers))", "cuts"),
    ("5d", "alpha >= beta", "alpha > beta", "cuts"),
    ("5d", "return best", "return alpha if state.turn is MAX else beta", "failing soft"),
    ("6a", "for function in functions:", "for function in functions[::-1]:", "chain"),
    ("6b", "locate(estimates,", "locate(list(estimates),", "laziness"),
    ("6b", "    runs = ", "    while False: pass\n    runs = ", "composition"),
    ("6c", "result.move", "result.line", "results"),
    ("6c", "in results:", "in list(results):", "laziness"),
    ("6d", "if name not in table:", "if table.get(name) is None:", "sharing"),
    ("6d", "= step(search, board)", "= step(search, name)", "values"),
    (
        "6d",
        "step(search, board)\n            return",
        "step(fix(remembering_step), board)\n            return",
        "open recursion",
    ),
    ("6e", "child: search(", "child: limited_step(search, ", "open recursion"),
    (
        "7b",
        "children == mirrored_subtrees[::-1]",
        "len(children) == len(mirrored_subtrees)",
        "laws",
    ),
    ("7c", "st.integers()", "st.integers(-9, 9)", "bugs"),
    ("8a", "in tree.children()", "in list(tree.children())", "laziness"),
    ("8b", "in numbers:", "in list(numbers):", "space"),
    ("8c", "pending = None", "pending = None if thunk else thunk", "space"),
    ("8d", "in level(depth, tree):", "in list(level(depth, tree)):", "space"),
    ("8d", "in count():", "in range(20):", "space"),
    ("9b", "keep_if(lambda path: path[-1] not in path[:-1]),", "", "fewest moves"),
    ("9c", "next(serial), child", "-next(serial), child", "order"),
    ("10b", " if weight)", ")", "laziness"),
    ("10c", "nodes=500", "nodes=600", "the rival"),
]


@pytest.mark.parametrize(("number", "right", "slip", "test"), SLIPS)
def test_a_slip_is_caught_by_the_test_that_is_about_it(number, right, slip, test, marked):
    answer = exercise_named(number).answer
    assert right in answer
    assert marked(number, answer.replace(right, slip)).get("kind") == test


@pytest.mark.parametrize(("ending", "fault"), [("return None", ""), ("pass", "it never gives up.")])
def test_deepening_may_use_the_readers_that_the_course_teaches_but_must_end(ending, fault, marked):
    text = """
from itertools import count
from lazytree import depth_first, leaves, prune

def shallowest(test, tree):
    size = lambda depth: sum(1 for _ in depth_first(prune(depth)(tree)))
    for depth in count():
        for value in filter(test, leaves(prune(depth)(tree))):
            return value
        if size(depth) == size(depth + 1):
            ENDING
"""
    mark = marked("8d", text.replace("ENDING", ending))
    assert (mark["passed"], mark.get("detail", "").endswith(fault)) == (not fault, True)


@pytest.mark.parametrize(
    ("number", "text"),
    [
        ("3c", "from lazytree import prune\ndef cut(depth, tree): return prune(depth)(tree)"),
        ("3c", "from lazytree.course.answers.ex03c_prune import cut"),
        ("5d", "from lazytree import alphabeta\nsearch = lambda tree: alphabeta()(tree).value"),
        (
            "8d",
            "from lazytree import levels\ndef shallowest(test, tree):\n"
            "    return next((n for level in levels(tree) for n in level if test(n)), None)",
        ),
        ("6a", "from toolz import compose_left as chain"),
        (
            "10c",
            "from games.othello import patterns\nfrom lazytree import *\n"
            "player = [game_tree, prune(2), alphabeta(patterns)]",
        ),
    ],
)
def test_handing_the_work_to_a_library_scores_nothing(number, text, marked):
    mark = marked(number, text)
    assert mark["score"] == 0
    assert "hands the work to" in mark["detail"] or "is imported from" in mark["detail"]
