from functools import reduce
from operator import xor

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.nim import Board, Take
from lazytree import MAX, MIN, IllegalMoveError, LazytreeError, alphabeta, game_tree, pipe


@given(st.lists(st.integers(0, 3), max_size=3), st.sampled_from([MAX, MIN]))
def test_the_mover_wins_exactly_when_the_heaps_xor_to_something(heaps, turn):
    mover_wins = reduce(xor, heaps, 0) != 0
    value = pipe(Board(tuple(heaps), turn), game_tree, alphabeta()).value
    assert value == (1 if mover_wins == (turn is MAX) else -1)


@pytest.mark.parametrize("text", ["1 4 4", "1,4,4", "(1, 4, 4)", "1 4 4\r\n", "1:2 3:1"])
def test_a_position_reads_as_heaps_or_as_moves(text):
    assert Board.parse(text) == Board((1, 4, 4))


@pytest.mark.parametrize(
    ("text", "message"),
    [("3 -4", '"-4" is not a heap'), ("10000", "0 to 9999"), ("1:3 1:1", 'move 2: "1:1"')],
)
def test_a_bad_position_says_why(text, message):
    with pytest.raises(LazytreeError, match=message):
        Board.parse(text)


@pytest.mark.parametrize("move", [Take(0, 1), Take(4, 1), Take(1, 0), Take(1, 4)])
def test_an_illegal_move_raises(move):
    with pytest.raises(IllegalMoveError):
        Board().play(move)
