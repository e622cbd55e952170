"""Trees typed as text."""

from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import assume, given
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
    with pytest.raises(LazytreeError, match="column 7"):
        from_nested(f"[open({str(tmp_path / 'made')!r}, 'w')]")
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("text", ["[" * 100_000, "[" + "1," * 200_000 + "]"], ids=["deep", "long"])
def test_too_much_is_refused(text):
    with pytest.raises(LimitError, match="limit of 200"):
        from_nested(text)


def test_the_deepest_tree_allowed_reads_and_prints():
    text = "[" * 200 + "1" + "]" * 200
    assert root(text).typed() == text


@given(st.lists(st.sampled_from([*"[](),: 10./-e%½\n", "MAX", "CHANCE", *'²B="'])).map("".join))
def test_any_text_is_a_tree_or_gets_our_own_error(text):
    with suppress(LazytreeError):
        assert root(text).turn in (MAX, MIN, CHANCE)


def names(text):
    return [node.state.name for node in depth_first(from_nested(text))]


@pytest.mark.parametrize(
    "text",
    [
        "A(B(3, D=12), [2])",
        "A[B[3 D: 12] [2]]",
        "A = MAX(B: MIN(3, D = 12), MIN(2))",
        "MAX A (B min (3 D=12) (2))",
        """"A"('B'(3, “D”=12), [2])""",
    ],
)
def test_names_read_the_same_however_they_are_typed(text):
    assert names(text) == ["A", "B", "", "D", "", ""]
    assert root(text) == root([[3, 12], [2]])
    assert root(text).typed() == "A(B(3, D=12), [2])"


@pytest.mark.parametrize(
    "name", ["B1", "n_2", "B'", "B''", "β", "a_1 & 50%", "node 1", r"\input{x}", "$x^2$", "mid"]
)
def test_a_name_needs_no_quotes(name):
    for text in f"[{name}(3, 4) {name}=5]", f'["{name}"(3, 4) "{name}"=5]':
        assert names(text) == ["", name, "", "", name]


def test_a_name_may_follow_a_probability():
    text = "CHANCE roll(25% B(1), 1/4: D=2, 0.5 E: 3)"
    assert names(text) == ["roll", "B", "", "D", "E"]
    assert root(text) == root("CHANCE(1/4: [1], 1/4: 2, 1/2: 3)")


@given(st.text(min_size=1, max_size=20).map(lambda text: " ".join(text.split())) | st.just("MAX"))
def test_any_name_reads_back_from_its_own_text(name):
    assume(name and name.isprintable())
    quoted = '"' + name.replace('"', '""') + '"'
    for text in f"{quoted}({quoted}=1)", f"{quoted} CHANCE(1/4 {quoted}=1, 3/4 2)":
        assert names(root(text).typed())[:2] == [name, name]
        assert root(root(text).typed()) == root(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[1, MAXX(2, 3)]", "column 5: MAXX looks like a turn: write MAX"),
        ("[1, mni(2, 3)]", "column 5: mni looks like a turn: write MIN"),
        ("CHANGE(2, 3)", "column 1: CHANGE looks like a turn: write CHANCE"),
        ("[3, x, 4]", 'column 5: .* not "x"'),
        ("[3 x 4 B(1 2)]", 'column 4: .* not "x"'),
        ("[3 4x (1 2)]", 'column 4: .* not "4x"'),
        ("[3 inf (1 2)]", 'column 4: .* not "inf"'),
        ("[[1 2]; [3 4]]", 'column 7: .* not ";"'),
        ("[D=, 2]", 'column 4: .* not ","'),
        ("[MIN D=3]", 'column 8: expected "\\(" after MIN'),
        ('["B(1, 2)]', "column 2"),
        ('[""(1)]', "column 2: a name has 1 to 60"),
    ],
)
def test_a_slip_is_not_taken_for_a_name(text, message):
    with pytest.raises(LazytreeError, match=f"^{message}"):
        from_nested(text)


def test_no_two_nodes_go_by_one_label():
    tree = from_nested('[B(D=1, 2), [D=3, "B.1"=4, "1"=5], root=6]')
    assert [node.state.label for node in depth_first(tree)] == [
        *("root", "B", "D (B.0)", "B.1", "1", "D (1.0)", '"B.1"', '"1"', '"root"')
    ]
