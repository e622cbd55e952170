"""Trees typed as text."""

from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lazytree import CHANCE, MAX, MIN, LazytreeError, depth_first, from_nested
from lazytree.errors import LimitError
from tests.toys import nested_lists, typed_trees


def root(written):
    return from_nested(written).value.state


def turns(text):
    return [node.state.turn for node in depth_first(from_nested(text)) if node.state.moves()]


@pytest.mark.parametrize(
    "text",
    [
        "[[3,-1.5],[2]]",
        " [ [ 3 , -1.5 ] , [ 2 ] ] ",
        "[\r\n\t[3, -1.5],\r\n\r\n\t[2],\r\n]\r\n",
        "((3, -1.5), (2,),)",
        "((3 -1.5) (2))",
        "[(+3, −1.50), [2.]]",
        "\ufeff[[3,\N{NO-BREAK SPACE}–15e-1], [2]]",
        "max(Min(3, -3/2), MIN [2])",
    ],
)
def test_a_tree_reads_the_same_however_it_is_typed(text):
    assert root(text) == root([[3, -1.5], [2]])


@given(nested_lists)
def test_python_lists_read_as_they_print(lists):
    assert root(repr(lists)) == root(lists)


@given(typed_trees)
def test_a_tree_reads_back_from_its_own_text(text):
    assert root(root(text).typed()) == root(text)


def test_an_unnamed_node_belongs_to_the_other_player_and_dice_take_no_turn():
    assert turns("[MAX([1])]") == [MAX, MAX, MIN]
    assert turns("MIN([CHANCE([1])])") == [MIN, MAX, CHANCE, MIN]
    assert turns("CHANCE([[1]])") == [CHANCE, MAX, MIN]


@pytest.mark.parametrize(
    "text",
    [
        "CHANCE(1/4: 3, 3/4: [7])",
        "CHANCE(¼ 3, ¾ [7])",
        "CHANCE(0.25 3, .75 MAX(7))",
        "chance(25%: 3, 75% : (7),)",
    ],
)
def test_probabilities_are_exact_however_they_are_typed(text):
    assert root(text).odds == (Fraction(1, 4), Fraction(3, 4))
    assert root(text) == root("CHANCE(1/4: 3, 3/4: [7])")


@pytest.mark.parametrize("text", ["CHANCE(0.5, 0.25, 7)", "CHANCE(1 2 3)"])
def test_outcomes_without_probabilities_are_equally_likely(text):
    assert root(text).odds == (Fraction(1, 3),) * 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "column 1: expected a number or a subtree, not the end"),
        ("[[3,12],[2,x]]", 'column 12: .* not "x"'),
        ("[[3,12],[2,4]", 'column 14: expected "]" to close the "\\[" at column 1,'),
        ("[[3,12),[2]]", 'column 7: expected "]" to close the "\\[" at column 2,'),
        ("[1,2]]", 'column 6: the tree has ended, but "]" follows'),
        ("[1,,2]", 'column 4: .* not ","'),
        ("[1,[]]", "column 4: these brackets are empty"),
        ("[1,\r\n [2, 3;4]]", 'line 2, column 6: .* not "3;4"'),
        ("[1,000]", 'column 4: .* not "000"'),
        ("[1, nan]", 'column 5: .* not "nan"'),
        ("[1, 1/0]", 'column 5: .* not "1/0"'),
        ("[1½]", "column 2"),
        ("[1, MAX 2]", 'column 9: expected "\\(" after MAX'),
        ("[0.5: 2]", 'column 5: .* not ":"'),
        ("[CHANCE(0.5: 1, 0.4: 2)]", "column 2: the probabilities sum to 0.9, not 1"),
        ("CHANCE(-1: 1, 2: 2)", "column 8: a probability lies between 0 and 1"),
        ("CHANCE(0.5: 1, 2)", "column 1: give every outcome a probability"),
    ],
)
def test_a_malformed_tree_gets_the_column_of_its_fault(text, message):
    with pytest.raises(LazytreeError, match=f"^{message}"):
        from_nested(text)


def test_text_is_never_run(tmp_path):
    with pytest.raises(LazytreeError, match="column 2"):
        from_nested(f"[open({str(tmp_path / 'made')!r}, 'w')]")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("text", ["[" * 100_000, "[" + "1," * 200_000 + "]"], ids=["deep", "long"])
def test_too_much_is_refused(text):
    with pytest.raises(LimitError, match="limit of 200"):
        from_nested(text)


def test_the_deepest_tree_allowed_reads_and_prints():
    text = "[" * 200 + "1" + "]" * 200
    assert root(text).typed() == text


@given(st.lists(st.sampled_from([*"[](),: 10./-e%½\n", "MAX", "CHANCE", "²"])).map("".join))
def test_any_text_is_a_tree_or_gets_our_own_error(text):
    with suppress(LazytreeError):
        assert root(text).turn in (MAX, MIN, CHANCE)
