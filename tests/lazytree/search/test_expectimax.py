import pytest
from hypothesis import given

from lazytree import CHANCE, MAX, LazytreeError, alphabeta, expectimax, from_nested, game_tree, pipe
from lazytree.search import pvs, transposition_table
from tests.toys import Toy, expectation, leaves_built, nested_lists, toy, typed_trees


@given(typed_trees)
def test_it_gives_the_expected_value_under_any_layers(text):
    tree = from_nested(text)
    for layers in (), [pvs()], [pvs(), transposition_table()]:
        assert expectimax(layers=layers)(tree).value == expectation(tree.value.state)


@given(nested_lists)
def test_without_dice_it_is_alphabeta(lists):
    assert leaves_built(lists, expectimax()) == leaves_built(lists, alphabeta())


def test_no_cut_passes_through_chance():
    text = "MAX(5, CHANCE(½ MIN(4, −10), ½ MIN(8, 9)))"
    assert leaves_built(text, expectimax()) == (5, [5, 4, -10, 8, 9])


def test_the_line_stops_at_the_dice():
    result = pipe("[1, [CHANCE(2, 5)]]", from_nested, expectimax())
    assert (result.value, result.line, result.decided) == (3.5, (1, 0), False)


class Coin(Toy):
    def probability(self, move):
        return 0.5


def test_a_good_gamble_beats_a_small_sure_win():
    gamble = Coin(CHANCE, toy(MAX, 10, -2).options)
    assert pipe(toy(MAX, 1, gamble), game_tree, expectimax()).value == 4


def test_probabilities_that_do_not_sum_to_one_are_refused_with_their_place():
    with pytest.raises(LazytreeError, match=r"sum to 1\.5, not 1, at ply 1"):
        pipe(toy(MAX, Coin(CHANCE, toy(MAX, 1, 2, 3).options)), game_tree, expectimax())


def test_alphabeta_names_the_search_for_chance():
    with pytest.raises(LazytreeError, match="needs expectimax"):
        pipe("CHANCE(1, 2)", from_nested, alphabeta())
