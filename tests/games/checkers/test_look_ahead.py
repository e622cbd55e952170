from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.checkers import Board, look_ahead, material, polynomial, samuel
from lazytree import (
    MAX,
    LazytreeError,
    Node,
    Tree,
    alphabeta,
    depth_first,
    game_tree,
    minimax,
    paths,
    pipe,
    prune,
    tuned,
)
from tests.games.checkers import plain

CALM, EXCHANGE = Board.parse("B:W32:B1"), Board.parse("W:W22,25:B15")
JUMP, JUMP_TWO_KINGS_AHEAD = Board.parse("B:W14:B9"), Board.parse("B:W14:B9,K1,K2")
JUMP_FAR_AHEAD = Board.parse("B:W14:BK9,K1,K2")


def plies_looked_beyond(board, last_move, depth=3):
    def looks_further(ply):
        tree = Tree(Node(board, last_move, ply), prune(1)(game_tree(board)).children)
        for above in reversed(range(ply)):  # a line of jumps leads there
            tree = Tree(Node(JUMP, "18-14", above), [tree].__iter__)
        return len(next(paths(look_ahead(depth)(tree)))) > ply + 1

    return list(filter(looks_further, range(20)))


@pytest.mark.parametrize(
    ("board", "last_move", "end"),
    [
        (CALM, "27-32", 3),
        (CALM, "23x32", 4),
        (EXCHANGE, "11-15", 5),
        (JUMP_FAR_AHEAD, "18-14", 11),
        (JUMP_TWO_KINGS_AHEAD, "18-14", 20),
        (JUMP, "18-14", 20),
    ],
)
def test_each_of_samuels_rules_holds_up_to_its_ply(board, last_move, end):
    assert plies_looked_beyond(board, last_move) == list(range(end))


def test_another_depth_moves_the_rules():
    assert plies_looked_beyond(EXCHANGE, "11-15", depth=1) == [0, 1, 2]


def test_even_endless_jumps_stop_at_twenty_plies():
    def endless(ply):
        return Tree(Node(JUMP, "18x9", ply), lambda: iter([endless(ply + 1)]))

    assert max(node.ply for node in pipe(endless(0), look_ahead(), depth_first)) == 20


@settings(max_examples=10)
@given(st.integers(0, 2**32))
def test_every_search_gives_minimaxs_value_under_it(seed):
    for board in islice(plain.random_game(seed), 20, 50, 15):
        value = pipe(board, game_tree, look_ahead(2), minimax(material)).value
        assert pipe(board, game_tree, look_ahead(2), alphabeta(material)).value == value
        assert samuel(material, depth=2)(board).value == value
        assert tuned(material, depth=2, horizon=look_ahead)(board).value == value


def test_it_sees_through_an_exchange_that_a_fixed_depth_takes_for_a_gain():
    board = Board.parse("11-15 22-18")
    assert (board.turn, tuned(material, depth=1)(board).value > 0) == (MAX, True)
    assert samuel(material, depth=1)(board).value == 0


def test_the_preset_prints_as_it_is_written_and_has_trained_weights():
    assert (polynomial.notes["method"], len(polynomial.weights)) == ("book", 39)
    assert repr(samuel(depth=2)) == "samuel(depth=2)"


def test_a_depth_must_be_a_count():
    with pytest.raises(LazytreeError, match="depth must be a whole number, 0 or more, not -1"):
        samuel(depth=-1)(Board())
