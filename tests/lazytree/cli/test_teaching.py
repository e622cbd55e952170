"""`lazytree trace` and `lazytree check`."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

from lazytree import alphabeta, force, from_nested
from lazytree.catalogue.games import installed
from lazytree.observe import quiz_page
from lazytree.pictures.pages import page_of
from lazytree.tracing.trace import record
from tests.lazytree.checks import students
from tests.toys import expectation, leaves_built

TEXTBOOK = "[[3,12,8],[2,4,6],[14,5,2]]"
BROKEN = "tests.lazytree.checks.broken_games"


def test_each_step_has_its_window_its_interval_and_its_reason(run):
    lines = [
        re.split(r"  +", line.strip()) for line in run(f"trace --tree {TEXTBOOK}").out.splitlines()
    ]
    assert [
        "19",
        "cut",
        "1",
        "(3, 2)",
        "[−∞, 2]",
        "MIN can hold MAX to 2 here, and MAX already has 3, "
        "so the other two moves are never built.",
    ] in lines


def test_json_has_the_result_the_counts_and_every_event(run):
    traced = run(f"trace --json --tree {TEXTBOOK}").json
    assert [traced[name] for name in ("value", "move", "built", "evaluated")] == [3, "0", 11, 7]
    (cut,) = (event for event in traced["events"] if event["kind"] == "cut")
    assert (cut["path"], cut["window"], cut["interval"]) == (["1"], [3, 2], ["-inf", 2])
    assert cut["skipped"] == ["1", "2"]


@pytest.mark.parametrize(
    "game", sorted(installed("games").keys() - {"akq", "kuhn", "leduc", "wumpus"})
)
def test_a_trace_of_any_game_has_the_counts_of_compare(run, game):
    depth = 2 if game in ("chess", "backgammon") else 3  # a third ply has some 10,000 boards
    for row in run(f"compare {game} --depth {depth} --no-memory --json").json:
        traced = run(f"trace {game} --depth {depth} --json --pipeline {row['pipeline']}").json
        assert all(traced[name] == row[name] for name in ("value", "built", "visited", "evaluated"))


@pytest.mark.parametrize(
    ("tree", "value"),
    [
        ("MAX(MAX(1, 9), MIN(4, 6))", 9),
        ("MAX(5, CHANCE(½ MIN(4, −10), ½ MIN(8, 9)))", 5),
        ("-2", -2),
    ],
)
def test_extra_turns_and_dice(run, tree, value):
    assert run("trace --json --tree", tree).json["value"] == value


def test_a_game_with_dice_is_averaged(run):
    assert run(f"trace {BROKEN}:Race --position 4 --depth 1 --json").json["value"] == 0.25


def test_the_table_layer_gives_hits(run):
    out = run("trace --layer table --tree [[[4,9],3],[[4,9],8]]").out
    assert "The table knows this position to be worth exactly 9" in out
    assert "table hit" in out


def test_the_three_files_are_written(run):
    out = run("trace tictactoe --side-by-side --html a.html --svg a.svg --dot a.dot").out
    assert out.split()[-6:] == ["saved", "a.html", "saved", "a.svg", "saved", "a.dot"]
    assert {"eager-alphabeta", "lazy-alphabeta"} <= set(
        ElementTree.parse("a.svg").getroot().itertext()
    )
    assert Path("a.dot").read_text(encoding="utf-8").count("subgraph") == 2
    assert Path("a.html").read_text(encoding="utf-8").startswith("<!doctype html>")


@pytest.mark.parametrize("seed", range(12))
def test_a_quiz_has_a_cut_and_an_answer_that_a_textbook_search_agrees_with(run, seed):
    out = run(f"trace --quiz {seed} --depth {2 + seed % 3}").out
    tree = out.splitlines()[0].removeprefix(f"quiz {seed}: ")
    value, leaves, cuts = re.search(r"Answer\n\n1\. (\d+),.*\n2\. (.*)\n3\. (.*)", out).groups()
    assert int(value) == expectation(from_nested(tree).value.state)
    for strict in False, True:
        assert leaves.split() == [
            *map(str, leaves_built(tree, students.textbook(strict=strict))[1])
        ]
    assert cuts


def test_a_quiz_depends_on_its_seed_alone_and_can_hide_its_answer(run):
    questions = [run(f"trace --unsolved --quiz {seed}").out for seed in (1, 1, 2, -1)]
    assert len({question.partition(":")[2] for question in questions}) == 3
    assert "Answer" not in questions[0]
    assert "┄" not in questions[0]
    assert run("trace --quiz 1").out.startswith(questions[0])


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("trace", "give one of GAME"),
        ("trace othello --quiz 1", "give one of GAME"),
        ("trace --tree [[3,12],[2,x]]", "column 12"),
        ("trace --tree [1] --depth 2", "--depth does not go with --tree"),
        ("trace --quiz 1 --depth 9", "2 to 5 plies"),
        ("trace --quiz 7 --side-by-side --html a.html", "--side-by-side does not go with a quiz"),
        ("trace nim --unsolved --html a.html", "makes a quiz page, so give a --tree"),
        ("trace othello --depth 12 --html a.html", "limit of 20,000 boards"),
        ("trace othello --svg no/folder.svg", "cannot write no/folder.svg"),
        ("trace othello --svg a --dot a", "a file of their own"),
        ("trace othello --pipeline tuned --side-by-side", "no eager form"),
        ("trace othello --pipeline lazy-minimax --layer table", "needs an alphabeta pipeline"),
        (f"trace {BROKEN}:MovesWithoutNames", "Take has no __str__"),
        ("check chequers", 'unknown game "chequers"'),
        ("check missing.py:search", "there is no file"),
        ("check nim --chance", "--chance does not go with a game"),
        ("check lazytree:minimax --position 1", "--position does not go with a search"),
        ("check lazytree:MAX", "is not a class or a function"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_no_file(run, command, words):
    assert words in run(command).error
    assert list(Path().iterdir()) == []


def test_check_passes_a_sound_game_and_its_evaluators(run):
    verdict = run("check tictactoe --json --trials 5").json
    assert verdict["passed"]
    assert "open_lines" in verdict["checked"][1]


def test_check_reports_a_broken_game_and_fails(run):
    code, out, err = run(f"check {BROKEN}:PlaysOnAfterAWin")
    assert (code, err) == (1, "")
    assert "breaks a rule: There are no moves exactly when the game is over." in " ".join(
        out.split()
    )
    assert "After 5 moves" in out


def test_check_reports_a_mutable_start_like_any_other_fault(run):
    assert '"example": []' in run(f"check {BROKEN}:HoldsAList --json").out


def test_check_finds_a_search_in_a_file(run):
    Path("mine.py").write_text("def search(tree):\n    return tree.value.state.outcome() + 1\n")
    code, out, _ = run("check mine.py:search --json")
    assert code == 1
    assert '"example": "[1]"' in out


def test_check_names_the_evaluator_that_fails(run):
    Path("mine.py").write_text(
        "from docs.stones import Stones\ndef vague(state): pass\nEVALUATORS = [vague]\n"
    )
    assert "This is vague. At the start" in run("check mine.py:Stones").out


def test_the_sheet_of_a_quiz_has_its_questions_and_only_the_key_has_answers(run):
    run("trace --quiz 4 --depth 2 --unsolved --svg sheet.svg --title", "<Ann's>")
    run("trace --quiz 4 --depth 2 --svg key.svg")
    sheet, key = (set(ElementTree.parse(f"{n}.svg").getroot().itertext()) for n in ("sheet", "key"))
    assert {"<Ann's>", "2. Which leaves are evaluated, in order?"} <= sheet
    assert {"Answer", "1. 7, by move 1"} <= key - sheet


def test_steps_and_json_go_by_the_names_of_nodes(run):
    tree = "A(B(D=3, 12), C(2, E=4, F=6))"
    out, traced = run("trace --tree", tree).out, run("trace --json --tree", tree).json
    assert "MIN can hold MAX to 2 at C, and MAX already has 3, so E and F are never built." in out
    assert "the best line is B D." in out
    assert re.search(r"evaluate +C\.0 ", out)
    assert (traced["move"], traced["move_name"], traced["line_names"]) == ("0", "B", ["B", "D"])
    (cut,) = (event for event in traced["events"] if event["kind"] == "cut")
    assert (cut["name"], cut["skipped_names"]) == ("C", ["E", "F"])


@pytest.mark.parametrize("what", ["--quiz 7", "--quiz 7 --unsolved", "--tree [1,[0,2]] --unsolved"])
def test_a_quiz_page_is_written_with_no_answer_in_the_terminal(run, what):
    first, *rest = run(f"trace {what} --title Week --html q.html").out.splitlines()
    assert rest == ["", "saved q.html"]
    page = quiz_page(first.partition(": ")[2], title="Week")
    assert Path("q.html").read_text(encoding="utf-8") == page.html()


@pytest.mark.parametrize(("option", "is_a_key"), [("", True), ("--unsolved", False)])
def test_a_picture_beside_a_quiz_page_is_said_to_show_the_answer_if_it_does(run, option, is_a_key):
    out = run(f"trace --quiz 4 --depth 2 {option} --html q.html --svg q.svg").out
    assert out.endswith("saved q.svg, which shows the answer\n") == is_a_key
    assert ("Answer" in ElementTree.parse("q.svg").getroot().itertext()) == is_a_key


@pytest.mark.parametrize("pipeline", ["lazy", "eager"])
def test_a_page_side_by_side_has_both_trees(run, pipeline):
    run(f"trace --tree [1,[0,2]] --pipeline {pipeline} --side-by-side --title T --html p.html")
    lazy, eager = (
        record([1, [0, 2]], [from_nested, *stages, alphabeta()]) for stages in ([], [force])
    )
    both, one = page_of(lazy, "T", eager=eager).html(), page_of(lazy, "T").html()
    assert Path("p.html").read_text(encoding="utf-8") == both != one


def test_typed_numbers_are_not_rounded_in_the_steps_or_the_picture(run):
    out = run("trace --tree [1.0000002,[1.0000001,1/3]]").out
    assert "hold MAX to 1.0000001 here, and MAX already has 1.0000002" in out
    assert "□ 1/3" in out
