"""In each diagram White, who goes up, is the active side, and Black the passive one."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.checkers import Board, at_least, material, parameters, samuel_terms, terms_for, view
from games.checkers.parameters import cent, deny, mob
from games.checkers.terms import four_ways
from lazytree import MAX, MIN, LazytreeError
from tests.games.checkers import plain

seeds = st.integers(0, 2**32)


def counts(name, diagrams):
    """The parameter in each of the boards side by side. Swapping the colours changes nothing."""
    parameter, rows = getattr(parameters, name), diagrams.strip().splitlines()
    found = []
    for diagram in zip(*(row.split("|") for row in rows), strict=True):
        pieces = plain.from_diagram(" ".join(diagram))
        found.append(parameter(view(plain.as_board(pieces, "W"))))
        assert parameter(view(plain.as_board(plain.reversed_colours(pieces), "B"))) == found[-1]
    return found


def test_adv_is_men_on_rows_5_and_6_less_those_on_rows_3_and_4():
    assert counts("adv", """
          b   .   .   .
        .   .   .   .
          b   .   .   .
        .   .   .   .
          b   b   .   B
        .   .   .   b
          b   .   .   .
        .   .   w   .
    """) == [2]  # fmt: skip


def test_apex_is_lost_to_an_active_man_alone_on_7_or_26_before_there_are_kings():
    assert counts("apex", """
          b   .   .   . |   b   .   .   . |   B   .   .   .
        .   .   .   .   | .   .   b   .   | .   .   .   .
          .   .   .   . |   .   .   .   . |   .   .   .   .
        .   .   .   .   | .   .   .   .   | .   .   .   .
          .   .   .   . |   .   .   .   . |   .   .   .   .
        .   .   .   .   | .   .   .   .   | .   .   .   .
          .   w   .   . |   .   w   .   . |   .   w   .   .
        .   .   .   .   | .   .   .   .   | .   .   .   .
    """) == [-1, 0, 0]  # fmt: skip


def test_back_needs_the_bridge_and_no_active_king():
    assert counts("back", """
          b   .   b   . |   b   b   .   . |   b   .   b   .
        .   .   .   .   | .   .   .   .   | .   .   .   .
          .   .   .   . |   .   .   .   . |   .   .   .   .
        .   .   .   .   | .   .   .   .   | .   .   .   .
          .   w   .   . |   .   w   .   . |   .   W   .   .
        .   .   .   .   | .   .   .   .   | .   .   .   .
          .   .   .   . |   .   .   .   . |   .   .   .   .
        .   .   .   .   | .   .   .   .   | .   .   .   .
    """) == [1, 0, 0]  # fmt: skip


CROWDED_CENTRE = """
      .   .   .   . |   .   .   .   .
    .   .   .   .   | .   .   .   .
      b   b   B   b |   B   B   B   B
    b   b   b   b   | B   B   B   B
      .   .   .   . |   .   B   B   .
    .   w   .   .   | .   B   B   .
      .   .   .   w |   .   .   .   .
    .   .   .   .   | w   .   .   .
"""


def test_cent_counts_passive_men_in_the_centre():
    assert counts("cent", CROWDED_CENTRE) == [3, 0]


def test_kcent_counts_passive_kings_in_the_centre():
    assert counts("kcent", CROWDED_CENTRE) == [1, 8]


def test_cntr_counts_the_centre_squares_that_active_holds_or_can_step_to():
    assert counts("cntr", CROWDED_CENTRE) == [2, 0]  # 22 and 18


def test_corn_needs_a_weak_side_that_is_behind_and_beside_a_double_corner():
    assert counts("corn", """
          .   .   .   . |   .   .   .   . |   .   .   .   .
        .   .   .   .   | .   .   .   .   | .   .   .   .
          .   B   B   . |   .   B   .   . |   .   B   B   .
        .   .   .   .   | .   .   .   .   | .   .   .   .
          .   .   .   . |   .   .   .   . |   .   .   .   .
        .   .   .   W   | .   .   .   W   | .   W   .   .
          .   .   .   . |   .   .   .   . |   .   .   .   .
        .   .   .   .   | .   .   .   .   | .   .   .   .
    """) == [1, 0, 0]  # fmt: skip


def test_cramp_is_a_backed_piece_on_13_against_a_full_single_corner():
    assert counts("cramp", """
          .   .   .   . |   .   .   .   . |   .   .   .   .
        .   .   .   .   | .   .   .   .   | .   .   .   .
          b   .   .   . |   .   .   .   . |   b   .   .   .
        b   .   .   .   | b   .   .   .   | b   .   .   .
          w   .   .   . |   w   .   .   . |   w   .   .   .
        w   w   .   .   | w   w   .   .   | w   w   .   .
          w   .   .   . |   w   .   .   . |   .   .   .   .
        .   .   .   .   | .   .   .   .   | .   .   .   .
    """) == [2, 0, 0]  # fmt: skip


STEPPING_TO_18 = """
      .   .   .   . |   .   .   .   . |   .   .   .   .
    .   .   .   .   | .   .   .   .   | .   .   .   .
      .   .   .   . |   .   .   .   . |   .   .   .   .
    .   .   b   .   | .   .   b   .   | .   .   b   .
      .   .   .   . |   .   .   .   . |   .   .   w   .
    .   w   .   .   | .   w   .   .   | .   w   .   .
      .   .   .   . |   w   .   .   . |   .   .   .   .
    .   .   .   .   | .   .   .   .   | .   .   .   .
"""


def test_mob_counts_the_squares_to_step_to_even_when_a_jump_is_due():
    assert counts("mob", STEPPING_TO_18) == [2, 3, 3]


def test_deny_counts_those_where_the_piece_is_lost_for_nothing():
    assert counts("deny", STEPPING_TO_18) == [1, 0, 1]


def test_mobil_counts_the_others():
    assert counts("mobil", STEPPING_TO_18) == [1, 3, 2]


@pytest.mark.parametrize("name", ["exch", "recap"])
def test_exch_and_recap_count_those_where_the_taker_is_taken(name):
    assert counts(name, STEPPING_TO_18) == [0, 1, 0]


def test_thret_counts_those_from_which_the_piece_could_jump():
    assert counts("thret", """
          .   .   .   . |   .   .   .   .
        .   .   .   .   | .   .   .   .
          .   .   .   . |   .   .   b   .
        .   .   b   .   | .   .   b   .
          .   .   .   . |   .   .   .   .
        .   w   .   w   | .   w   .   w
          .   .   .   . |   .   .   .   .
        .   .   .   .   | .   .   .   .
    """) == [2, 1]  # fmt: skip


DIAGONALS = """
      b   .   .   . |   .   b   b   b
    b   .   .   .   | .   .   .   .
      .   b   .   . |   .   .   .   b
    .   .   .   .   | b   .   .   .
      .   B   .   . |   .   .   .   .
    .   .   .   .   | b   .   .   .
      .   .   .   . |   .   .   .   .
    .   .   .   w   | .   .   .   w
"""


def test_dia_counts_passive_pieces_on_the_double_diagonal():
    assert counts("dia", DIAGONALS) == [4, 0]


def test_diav_gives_less_for_each_diagonal_further_out():
    assert counts("diav", DIAGONALS) == [4 * 1.5, 2 * 1 + 3 * 0.5]


def test_dyke_counts_runs_of_three():
    assert counts("dyke", """
          b   .   .   . |   b   .   .   .
        .   b   .   .   | .   b   .   .
          .   b   .   . |   b   .   .   .
        .   .   b   .   | .   .   .   .
          .   .   .   . |   .   .   .   .
        .   .   .   .   | .   .   .   .
          .   .   .   . |   .   .   .   .
        w   .   .   .   | w   .   .   .
    """) == [2, 0]  # fmt: skip


LOOSE_PIECES = """
      .   .   .   . |   .   .   .   . |   .   .   .   .
    .   .   .   .   | .   .   .   .   | .   .   .   .
      .   .   .   . |   .   b   .   . |   .   .   .   .
    b   .   b   .   | .   .   b   .   | .   .   b   .
      .   .   .   . |   .   .   .   . |   .   w   w   .
    .   .   .   .   | .   .   .   .   | .   .   .   .
      .   B   .   . |   .   .   .   . |   .   .   .   .
    .   .   .   w   | .   .   .   w   | .   .   .   .
"""


def test_expos_counts_pieces_with_both_ends_of_a_diagonal_empty():
    assert counts("expos", LOOSE_PIECES) == [2, 2, 0]


def test_node_counts_pieces_beside_three_empty_squares():
    assert counts("node", LOOSE_PIECES) == [2, 2, 0]


def test_pole_counts_men_that_touch_no_piece():
    assert counts("pole", LOOSE_PIECES) == [2, 0, 0]


def test_fork_is_a_safe_step_behind_two_pieces_of_a_row():
    assert counts("fork", """
          .   .   .   . |   .   .   .   . |   .   .   .   .
        .   W   .   .   | .   W   .   .   | .   .   .   .
          .   .   .   . |   .   .   .   . |   .   .   .   .
        .   b   b   .   | .   b   B   .   | .   b   b   .
          .   .   .   . |   .   .   .   . |   .   .   .   .
        .   .   .   .   | .   .   .   .   | .   w   .   .
          .   .   .   . |   .   .   .   . |   .   .   .   .
        .   .   .   .   | .   .   .   .   | .   .   .   .
    """) == [1, 0, 0]  # fmt: skip


def test_gap_is_one_empty_square_between_two_pieces_or_a_piece_and_the_edge():
    assert counts("gap", """
          .   .   .   . |   .   .   .   .
        .   .   .   .   | .   .   .   .
          .   b   .   . |   .   .   .   .
        .   .   .   .   | .   .   .   .
          .   .   b   . |   b   .   .   .
        .   .   .   .   | .   .   .   .
          .   .   .   . |   .   .   .   .
        .   .   .   w   | .   .   .   w
    """) == [1, 2]  # fmt: skip


BACK_ROWS = """
      b   .   b   . |   .   b   b   . |   .   b   b   . |   .   b   b   .
    .   .   .   .   | .   .   b   .   | .   .   b   .   | .   .   b   .
      .   .   .   . |   .   .   .   . |   .   .   .   . |   .   .   .   .
    .   .   .   .   | .   .   .   .   | .   .   .   .   | B   .   .   .
      .   .   .   . |   .   .   .   . |   .   .   .   . |   .   .   .   .
    .   .   .   .   | .   .   .   .   | .   .   .   .   | .   .   .   .
      .   .   .   . |   .   .   .   . |   .   .   .   . |   .   .   .   .
    w   .   .   .   | w   .   .   .   | W   .   .   .   | w   .   .   .
"""


def test_guard_needs_the_bridge_or_the_triangle_and_no_active_king():
    assert counts("guard", BACK_ROWS) == [1, 1, 0, 1]


def test_oreo_needs_the_triangle_and_no_passive_king():
    assert counts("oreo", BACK_ROWS) == [0, 1, 1, 0]


def test_hole_is_an_empty_square_among_three_passive_pieces():
    assert counts("hole", """
          .   .   .   . |   .   .   .   .
        .   .   .   .   | .   .   .   .
          .   b   b   . |   .   b   b   .
        .   .   .   .   | .   .   .   .
          .   b   .   . |   .   w   .   .
        .   .   .   .   | .   .   .   .
          .   .   .   . |   .   .   .   .
        w   .   .   .   | .   .   .   .
    """) == [1, 0]  # fmt: skip


def test_move_is_the_opposition_in_a_level_ending():
    assert counts("move", """
          .   .   .   . |   .   .   .   . |   .   .   .   .
        .   .   .   .   | .   .   .   .   | .   .   .   .
          .   b   .   . |   .   b   .   . |   .   B   .   .
        .   .   .   .   | .   .   .   .   | .   .   .   .
          .   .   .   . |   .   .   .   . |   .   .   .   .
        .   w   .   .   | .   .   .   .   | .   w   .   .
          .   .   .   . |   .   w   .   . |   .   .   .   .
        .   .   .   .   | .   .   .   .   | .   .   .   .
    """) == [1, 0, 0]  # fmt: skip


@settings(max_examples=25)
@given(seeds)
def test_the_parameters_match_square_by_square_versions(seed):
    for board in plain.random_game(seed):
        pieces = plain.from_board(board)
        for side, seen in (MIN, pieces), (MAX, plain.reversed_colours(pieces)):
            expected = plain.parameters(seen)
            found = {name: getattr(parameters, name)(view(board, side)) for name in expected}
            assert found == expected, board


@settings(max_examples=10)
@given(seeds)
def test_swapping_the_colours_negates_every_term(seed):
    for board in list(plain.random_game(seed))[:-1]:
        pieces = plain.reversed_colours(plain.from_board(board))
        swapped = samuel_terms(plain.as_board(pieces, "W" if board.turn is MAX else "B"))
        assert dict(swapped) == {name: -value for name, value in samuel_terms(board).items()}


def test_there_are_26_parameters_12_combinations_and_material():
    names = list(samuel_terms(Board()))
    assert (names[0], len(names), sum(" and " in name for name in names)) == ("material", 39, 12)


def test_two_kings_are_worth_three_men():
    assert material(Board.parse("B:W21,22,23:BK1,K2")) == 0
    assert material(Board.parse("B:W21:BK1")) > 0 > material(Board.parse("B:W21,22:BK1"))


def test_the_side_that_is_ahead_gains_by_a_trade_but_not_by_a_gift():
    leads = [material(Board.parse(f"B:W21-{20 + n}:B1-{n + 1}")) for n in range(1, 12)]
    assert leads == sorted(set(leads), reverse=True)
    assert max(leads) < material(Board.parse("B:W21-30:B1-12"))


@settings(max_examples=10)
@given(seeds)
def test_conditions_join_as_truth_values_do(seed):
    one, other = at_least(5, mob), at_least(2, deny)
    for seen in map(view, plain.random_game(seed)):
        a, b = mob(seen) >= 5, deny(seen) >= 2
        assert [each(seen) for each in (one & other, one | other, ~one)] == [a & b, a | b, not a]
        assert ((one & cent)(seen), repr(one & cent)) == (a and cent(seen) > 0, "MOB>=5 and CENT")
        assert sum(each(seen) for each in four_ways(one, other)) == 1


def test_two_terms_cannot_share_a_name():
    with pytest.raises(LazytreeError, match="two terms are called <LAMBDA>"):
        terms_for(lambda seen: 1, lambda seen: 2)


def test_a_term_is_blacks_count_less_whites():
    def men(seen):
        return seen.passive.bit_count()

    terms = terms_for(men, cent, ~at_least(2, cent))(Board.parse("B:W22,32:B1,10,11"))
    assert list(terms.items())[1:] == [("MEN", 1), ("CENT", 1), ("not CENT>=2", -1)]
