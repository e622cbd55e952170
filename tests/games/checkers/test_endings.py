from functools import cache
from math import comb, inf

import pytest
from attrs import evolve

from games.checkers import Board, endings, material
from lazytree import MAX, LazytreeError, alphabeta, game_tree, pipe, prune
from lazytree.endgames import EndgameTable, endgame_leaves, retrograde


@pytest.fixture(scope="module")
def table():
    return retrograde(*endings(2))


@pytest.mark.parametrize(("pieces", "published"), [(2, 6972), (3, 261_224)])
def test_there_are_as_many_endings_as_in_chinooks_databases(pieces, published):
    """Chinook's counts have Black to move, and take in the boards of one colour."""
    one_colour = sum(comb(28, men) * comb(32 - men, pieces - men) for men in range(pieces + 1))
    assert sum(board.turn is MAX for board in endings(pieces)) + 2 * one_colour == published


def test_the_table_agrees_with_brute_force(table):
    @cache
    def forced(board, plies):
        if (outcome := board.outcome()) is not None or plies == 0:
            return outcome or 0
        values = (forced(board.play(move), plies - 1) for move in board.moves())
        return (max if board.turn is MAX else min)(values)

    for board in list(endings(2))[::7]:
        distance = next((plies for plies in range(16) if forced(board, plies)), None)
        assert table[board] == (forced(board, 15), distance)


def test_a_win_that_the_clock_would_cut_short_is_not_claimed(table):
    board = next(each for each in endings(2) if table[each] == (1, 5))
    assert table.get(evolve(board, clock=75)) == (1, 5)
    assert table.get(evolve(board, clock=76)) is None
    assert board.plies_to_draw == inf


def test_a_saved_table_decides_a_search_of_a_larger_ending(table, tmp_path):
    table.save(tmp_path / "two.json")
    leaves = endgame_leaves(EndgameTable.load(tmp_path / "two.json"))
    board = Board.parse("B:WK18,K29:BK14")  # the jump leaves one king each
    result = pipe(board, game_tree, prune(1), leaves, alphabeta(material))
    assert (result.decided, result.value) == (True, table[board.play("14x23")].outcome)


@pytest.mark.parametrize("pieces", [1, 4, 2.5])
def test_too_few_or_too_many_pieces_are_refused_at_once(pieces):
    with pytest.raises(LazytreeError, match="from 2 to 3 pieces"):
        endings(pieces)
