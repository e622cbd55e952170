import pickle
from itertools import pairwise
from random import Random

import pytest
from attrs.exceptions import FrozenInstanceError
from hypothesis import given, settings
from hypothesis import strategies as st

from games.othello import PASS, Board, Board4, Board6, disc_count, mobility, weighted_discs
from lazytree import MAX, MIN, IllegalMoveError, alphabeta, game_tree, pipe
from tests.games.othello import plain
from tests.toys import random_game

SIZES = {Board: 8, Board6: 6, Board4: 4}


@st.composite
def any_board(draw):
    """Any arrangement of discs, crowded or lopsided, whether or not a game could reach it."""
    game, random = draw(st.sampled_from(list(SIZES))), Random(draw(st.integers()))
    weights = [random.random() ** 2 for _ in "XO-"]
    cells = random.choices("XO-", weights, k=SIZES[game] ** 2)
    return game.parse(f"{''.join(cells)} {random.choice('XO')}")


@settings(max_examples=500)
@given(any_board())
def test_the_rules_agree_with_a_square_by_square_version(board):
    cells = plain.cells_of(board)
    own, other = "XO" if board.turn is MAX else "OX"
    expected = plain.successors(cells, own)
    if not expected and plain.successors(cells, other):
        expected = {PASS: cells}
    assert board.moves() == tuple(expected)
    for move in [PASS, *map(plain.name, cells)]:
        if move in expected:
            assert plain.cells_of(board.play(move)) == expected[move]
            assert board.play(move).turn is (MIN if board.turn is MAX else MAX)
        else:
            with pytest.raises(IllegalMoveError):
                board.play(move)
    margin, empty = plain.balance(cells), list(cells.values()).count("-")
    final = margin + empty * ((margin > 0) - (margin < 0))
    assert board.outcome() == (None if expected else final)


@given(any_board())
def test_the_evaluators_agree_with_a_square_by_square_version(board):
    cells, rim = plain.cells_of(board), (0, SIZES[type(board)] - 1)
    assert disc_count(board) == plain.balance(cells)
    assert weighted_discs(board) == plain.balance(cells, lambda xy: 2 ** sum(n in rim for n in xy))
    assert mobility(board) == len(plain.successors(cells, "X")) - len(plain.successors(cells, "O"))


@given(any_board())
def test_a_board_survives_printing_and_pickling(board):
    assert board.parse(str(board)) == eval(repr(board)) == board
    assert {pickle.loads(pickle.dumps(board))} == {board}


def test_random_games_agree_with_openspiel():
    rival = pytest.importorskip("pyspiel").load_game("othello")
    for seed in range(100):
        theirs, random = rival.new_initial_state(), Random(seed)
        for board, after in pairwise(random_game(Board(), random)):
            actions = {theirs.action_to_string(a): a for a in theirs.legal_actions()}
            assert board.moves() == tuple(actions)
            theirs.apply_action(next(a for move, a in actions.items() if board.play(move) == after))
        assert theirs.is_terminal()
        assert theirs.returns()[0] == (after.outcome() > 0) - (after.outcome() < 0)


def test_a_game_that_ends_early_gives_the_winner_the_empty_squares():
    board = Board.parse("f5f4c3c6c5d6f3c4c7")
    assert (board.moves(), board.outcome()) == ((), 64)


def test_white_wins_the_4_by_4_game_by_11_discs_to_3():
    result = pipe(Board4(), game_tree, alphabeta())
    end = Board4.parse(" ".join(result.line))
    assert (result.value, end.black.bit_count(), end.white.bit_count()) == (-10, 3, 11)


@pytest.mark.parametrize("game", SIZES)
def test_a_board_is_immutable(game):
    with pytest.raises(FrozenInstanceError):
        game().turn = MIN


def test_an_illegal_move_error_survives_pickling():
    with pytest.raises(IllegalMoveError) as raised:
        Board().play("a1")
    copy = pickle.loads(pickle.dumps(raised.value))
    assert str(copy) == '"a1" is not legal for Black; legal: d3 c4 f5 e6'
