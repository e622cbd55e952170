import re
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.poker import AKQ, Kuhn, Leduc
from lazytree import LazytreeError, alphabeta, from_nested, game_tree, pipe
from lazytree.errors import LimitError
from lazytree.hidden import (
    Matrix,
    expected_payoff,
    exploitability,
    linear_programming,
    normal_form,
    read_matrix,
)
from tests.lazytree.hidden.small_games import Blind

pytest.importorskip("scipy")

SIXTH = Fraction(1, 6)
matrices = st.integers(1, 4).flatmap(
    lambda width: st.lists(st.tuples(*[st.integers(-4, 4)] * width), min_size=1, max_size=4)
)


@given(matrices, st.sampled_from([1, 1e-9, 1e12]))
def test_neither_side_can_beat_the_other_s_mix_at_any_scale(payoffs, scale):
    value, rows, columns = Matrix([[scale * each for each in row] for row in payoffs]).equilibrium()
    against = [sum(rows[y] * payoffs[y][x] for y in rows) for x in range(len(payoffs[0]))]
    replies = [sum(columns[x] * row[x] for x in columns) for row in payoffs]
    assert [min(against), max(replies)] == pytest.approx([value / scale] * 2, abs=1e-7)
    assert [sum(rows.values()), sum(columns.values())] == pytest.approx([1, 1])


@given(matrices, st.integers(6, 13))
def test_a_forbidden_row_changes_nothing_however_great_its_penalty(payoffs, digits):
    forbidden = [-(10**digits)] * len(payoffs[0])
    value = Matrix([*payoffs, forbidden]).equilibrium().value
    assert value == pytest.approx(Matrix(payoffs).equilibrium().value, abs=1e-5)


def test_payoffs_of_very_different_sizes_are_solved_or_refused():
    assert Matrix([[1e9, 0, 0], [0, 1, 0], [0, 0, 1]]).equilibrium().value == pytest.approx(0.5)
    with pytest.raises(LazytreeError, match="differ too widely"):
        Matrix([[1, -1], [-1, 1], [0, 0], [0, 0], [-1e40, -1e40]]).equilibrium()


@given(matrices)
def test_a_saddle_point_is_a_cell_that_neither_player_would_leave(payoffs):
    cells = product(range(len(payoffs)), range(len(payoffs[0])))
    stable = [
        (y, x)
        for y, x in cells
        if all(row[x] <= payoffs[y][x] <= other for row in payoffs for other in payoffs[y])
    ]
    assert Matrix(payoffs).saddle_points() == stable


@given(matrices)
def test_dropping_dominated_choices_keeps_the_value(payoffs):
    whole = Matrix(payoffs)
    assert whole.undominated().equilibrium().value == pytest.approx(whole.equilibrium().value)


@given(matrices)
def test_a_matrix_played_in_turns_and_unseen_gives_that_matrix_back(payoffs):
    assert pipe(Blind(tuple(payoffs)), game_tree, normal_form()).payoffs == tuple(payoffs)


def test_the_ace_king_queen_game_comes_down_to_the_published_matrix():
    matrix = pipe(AKQ(), game_tree, normal_form()).undominated()
    cells = {
        (*row["Q"], *column["K after bet"]): payoff
        for row, payoffs in zip(matrix.rows, matrix.payoffs, strict=True)
        for column, payoff in zip(matrix.columns, payoffs, strict=True)
    }
    assert cells == {
        ("bet", "call"): -SIXTH,
        ("bet", "fold"): SIXTH,
        ("check", "call"): SIXTH,
        ("check", "fold"): 0,
    }
    assert matrix.saddle_points() == []


@pytest.mark.parametrize("bet", [1, Fraction(1, 2), 1.5, Fraction(1, 10)])
def test_linear_programming_gives_the_published_equilibrium_for_any_bet(bet):
    tree = game_tree(AKQ(bet))
    first, second = linear_programming()(tree)
    found = first["Q"]["bet"], second["K after bet"]["call"], expected_payoff(first, second)(tree)
    wanted = bet / (2 + bet), (2 - bet) / (2 + bet), bet * (2 - bet) / (6 * (2 + bet))
    assert found == pytest.approx(tuple(map(float, wanted)))


def test_kuhn_s_matrix_has_the_published_size_and_value_and_its_mix_is_unexploitable():
    tree = game_tree(Kuhn())
    matrix = normal_form()(tree)
    assert (len(matrix.rows), len(matrix.columns)) == (27, 64)
    assert matrix.equilibrium().value == pytest.approx(-1 / 18)
    assert exploitability(*linear_programming()(tree))(tree) == pytest.approx(0, abs=1e-9)


@given(
    st.recursive(
        st.integers(-5, 5), lambda below: st.lists(below, min_size=1, max_size=3), max_leaves=9
    )
)
def test_where_nothing_is_hidden_there_is_a_saddle_point_at_the_minimax_value(nested):
    matrix = pipe(nested, from_nested, normal_form())
    row, column = matrix.saddle_points()[0]
    value = matrix.payoffs[matrix.rows.index(row)][matrix.columns.index(column)]
    assert value == pipe(nested, from_nested, alphabeta()).value


def test_a_game_with_too_many_pure_strategies_is_refused():
    with pytest.raises(LimitError, match="too large for a matrix"):
        pipe(Leduc(), game_tree, normal_form())


@pytest.mark.parametrize(
    ("payoffs", "message"),
    [
        ([[1, 2], [3]], "row 2 has 1 payoff, but row 1 has 2"),
        ([[1, 2], [3, "4"]], "row 2, column 2: '4' is not a finite number"),
        ([[float("nan")]], "row 1, column 1: nan is not"),
        ([[1], [None]], "row 2, column 1: None is not"),
        ([1, 2], "row 1 must be a list"),
        ([], "a matrix must be a list that is not empty"),
        ("1 2", "a matrix must be a list"),
    ],
)
def test_a_faulty_matrix_is_refused_with_the_place(payoffs, message):
    with pytest.raises(LazytreeError, match=re.escape(message)):
        Matrix(payoffs)


def test_the_names_must_fit_the_matrix_and_differ():
    with pytest.raises(LazytreeError, match="has 1 row, but names for 2"):
        Matrix([[1, 2]], rows="ab")
    with pytest.raises(LazytreeError, match='two columns are named "a"'):
        Matrix([[1, 2]], columns="aa")


@pytest.fixture
def saved(tmp_path):
    def saved(text, encoding="utf-8"):
        (tmp_path / "m.csv").write_bytes(text.encode(encoding))
        return read_matrix(tmp_path / "m.csv")

    return saved


@pytest.mark.parametrize(
    "text",
    [
        "1,-0.5\n0,2",
        "\ufeff1;-0,5;\r\n\r\n0;2;\r\n;;\r\n",
        "Exercise 3 of the sheet\n  1  \N{MINUS SIGN}1/2\n  0   2\n",
        "sep=;\n1;-0.5\n0;2",
        "# payoffs\n1\t-.5\n0\t+2\n",
        "[[1, -0.5],\n [0, 2]]",
        "Payoffs\n[[1, -0.5], [0, 2]]",
        '"1","-0,5"\n"0","2"',
    ],
)
def test_a_matrix_reads_as_people_save_it(saved, text):
    assert saved(text).payoffs == ((1, -0.5), (0, 2))


@pytest.mark.parametrize(
    "text",
    [
        ",left,right\nup,1,2\ndown,3,4",
        "My game, 2024 edition\nA/B;left;right\nup;1;2\ndown;3;4",
        "     left right\nup      1     2\ndown    3     4",
        "| | left | right |\n|---|---|---|\n| up | 1 | 2 |\n| down | 3 | 4 |",
        "\tleft\tright\nup\t1\t2\ndown\t3\t4",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_names_are_read_beside_the_payoffs(saved, text, encoding):
    named = Matrix([[1, 2], [3, 4]], rows=["up", "down"], columns=["left", "right"])
    assert saved(text, encoding) == named


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,2\n\n3", "m.csv: line 3 has 1 payoff, but line 1 has 2"),
        ("1,2\n3,four", 'line 2, column 2: "four" is not a number'),
        ("x,2\n3,4", 'line 1, column 1: "x" is not a number'),
        ("1,,2\n3,4,5", 'line 1, column 2: "" is not a number'),
        (",2,3\n4,5,6\n7,8,9\n,1,1", "line 4, column 1"),
        ("1;1,000\n3;4", '"1,000" is not a number'),
        ("a,2,2\nb,3,4\nTotal,5,6", "line 3 looks like a line of totals"),
        ("O,1,\n3,4,5", 'line 1, column 1: "O" is not a number'),
        ("Exercise 3\n3 4 5", "a title may need a #"),
        ("1,3\n-,-\n3,0", 'line 2, column 1: "-" is not'),
        ("a,b,c\n1,2\n3,0", "line 1 has 3 names, for 2 columns"),
        ("1e999,1", '"1e999" is not a number'),
        ("[[1,2],[]]", 'row 2, column 1: "" is not'),
        ("[[],[1,2]]", 'row 1, column 1: "" is not'),
        ("[[(1,-1),(0,0)]]", 'row 1, column 1: "(1" is not'),
        ("only words", "there are no payoffs"),
        ("", "there are no payoffs"),
        ("1 " * 2_000_000, "letters at most"),
    ],
    ids=lambda text: text[:30],
)
def test_a_faulty_file_is_refused_with_the_place(saved, text, message):
    with pytest.raises(LazytreeError, match=re.escape(message)):
        saved(text)
