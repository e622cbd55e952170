import sys
from random import Random

import pytest

from docs.hughes import hughes
from lazytree import (
    MAX,
    MIN,
    alphabeta,
    depth_first,
    expectimax,
    from_nested,
    game_tree,
    minimax,
    tuned,
)
from lazytree.checks import check_search
from lazytree.checks.counterexamples import every_tree
from lazytree.errors import CheckError, PipelineError
from tests.lazytree.checks import students
from tests.toys import expectation, leaves_built


def fault(search, **settings):
    with pytest.raises(CheckError) as raised:
        check_search(search, **settings)
    return raised.value


def size(text):
    return len(list(depth_first(from_nested(text))))


@pytest.mark.parametrize(
    "search",
    [
        alphabeta(),
        tuned(),
        students.textbook(),
        students.textbook(strict=True),
        students.textbook(hard=True),
        students.textbook(strict=True, hard=True),
    ],
    ids=["ours", "tuned", "soft", "strict", "hard", "strict and hard"],
)
def test_every_correct_variant_of_alphabeta_passes(search):
    assert "builds no needless child" in check_search(search, trials=75, extra_turns=True)


@pytest.mark.parametrize("search", [minimax, students.sound_table])
def test_a_search_that_is_right_passes_when_it_need_not_prune(search):
    assert check_search(search, pruning=False, trials=150).startswith("right on")


def test_a_search_may_shuffle_its_moves_and_give_its_line():
    random = Random(0)

    def search(tree):
        shuffled = game_tree(
            tree.value.state, order=lambda _, moves: random.sample(moves, len(moves))
        )
        result = alphabeta()(shuffled)
        return result.value, list(result.line)

    assert "builds no needless child" in check_search(search, trials=100)


def test_a_function_of_nothing_is_no_search():
    with pytest.raises(PipelineError, match="takes a tree or a state first"):
        check_search(lambda: 0)


def test_our_expectimax_passes_with_dice():
    assert check_search(expectimax(), chance=True, pruning=False, trials=50).startswith("right on")


# Each size is the least by hand: the fault needs a choice between two leaves, and so on.
# The trees that MAX starts come first, so a fault at a MIN node needs a root above it.
@pytest.mark.parametrize(
    ("search", "nodes"),
    [
        (students.turn_from_depth, 4),
        (students.a_pass_flips_the_sign, 4),
        (students.from_the_movers_side, 2),
        (students.a_hash_used_as_identity, 4),
        (students.a_bound_used_as_a_value, 10),
        (students.cuts_through_chance, 7),
    ],
)
def test_a_wrong_value_comes_with_a_tiny_tree_that_shows_it(search, nodes):
    has_dice = search is students.cuts_through_chance
    error = fault(search, pruning=False, chance=has_dice, extra_turns=not has_dice)
    tree = from_nested(error.example)
    assert size(error.example) <= nodes
    assert f"It gave {search(tree)}, not {expectation(tree.value.state)}." in str(error)
    assert search(tree) != expectation(tree.value.state)


@pytest.mark.parametrize(
    ("search", "example", "words"),
    [
        (students.no_move_when_lost, "[-1]", "It gave no move"),
        (students.a_bound_taken_for_a_tie, "[1, [1, 0]]", "move 1 at the root, which is worth 0"),
        (students.poisoned_by_an_interruption, "[0, 1]", "then it ran again. It gave 0, not 1"),
        (students.swallows_a_type_error, "[1]", "the search swallowed it"),
        (lambda tree: sys.exit(0), "[1]", "It raised SystemExit"),
        (lambda tree: None, "[1]", "It gave None"),
        (lambda tree: tree.kids(), "[1]", "It raised AttributeError: 'Tree' object"),
        (lambda tree: (students.minimax(tree), 7), "[1]", "7 at the root, but the moves are [0]"),
    ],
)
def test_other_faults_are_explained(search, example, words):
    error = fault(search, pruning=False)
    assert error.example == example
    assert words in str(error)


@pytest.mark.parametrize(
    "search",
    [students.lists_its_children, students.looks_one_child_ahead, students.by_the_rules, minimax],
)
def test_a_needless_child_is_named_with_the_reason(search):
    error = fault(search, trials=20)
    assert error.example == "[1, [0, 1]]"
    assert "It built node 1.1, which alpha-beta skips: MIN can hold MAX to 0 here" in str(error)


def test_a_missing_cut_on_one_side_is_caught():
    assert fault(students.cuts_only_for_min, trials=20).example == "[[0, [1, 1]]]"


def test_hughes_misses_a_cut_that_alphabeta_makes():
    tree = fault(hughes(), trials=100).example
    assert size(tree) <= 7
    assert len(leaves_built(tree, hughes())[1]) > len(leaves_built(tree, alphabeta())[1])


def test_every_tiny_tree_is_tried():
    # Narayana's numbers count the shapes of 4 nodes with 1, 2 and 3 leaves as 1, 3 and 1.
    assert len(set(every_tree(4, [MAX, MIN]))) == 1 * 2**3 * 3 + 3 * 2**2 * 3**2 + 1 * 2 * 3**3


def test_a_students_prints_do_not_bury_the_report(capsys):
    fault(lambda tree: print("here"))
    assert capsys.readouterr().out == ""
