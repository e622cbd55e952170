import pytest
from hypothesis import given
from hypothesis import strategies as st

from games import checkers
from lazytree import LazytreeError
from lazytree.learn import book_learning
from tests.lazytree.learn.orchard import Orchard, crops

games = st.lists(st.lists(st.sampled_from(Orchard().moves()), max_size=8), max_size=5)


@given(games)
def test_a_weight_is_lower_less_higher_over_their_sum(games):
    moves, expected = [move for game in games for move in game], {}
    for name in Orchard().moves():
        # Planting one rates both other moves lower. Otherwise one other move rates higher.
        lower, higher = 2 * moves.count(name), len(moves) - moves.count(name)
        expected |= {name: (lower - higher) / (lower + higher)} if moves else {}
    assert book_learning(Orchard(), games, crops).weights == expected


def test_a_fixed_weight_is_kept():
    learned = book_learning(Orchard(), [["tree"] * 4], crops, fixed={"fruit": 7})
    assert learned.weights == {"fruit": 7, "tree": 1, "weed": -1, "stone": -1}


def test_a_move_that_loses_a_piece_casts_no_vote_once_jumps_are_played_out():
    def features(board):
        return {"material": checkers.material(board), "moved": int("B14" in board.fen())}

    start, settings = checkers.Board.parse("B:W17,32:B9"), {"fixed": {"material": 8}}
    blind = book_learning(start, ["9-13"], features, **settings)
    wary = book_learning(start, ["9-13"], features, **settings, is_quiet=checkers.is_quiet)
    assert (blind.weights, wary.weights) == ({"material": 8, "moved": -1}, {"material": 8})


def test_terms_must_have_names():
    with pytest.raises(LazytreeError, match="need terms by name"):
        book_learning(Orchard(), [], lambda orchard: [orchard.tree])
