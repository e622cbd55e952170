import pickle
from copy import deepcopy
from itertools import product

import pytest
from attrs import astuple, evolve
from attrs.exceptions import FrozenInstanceError
from hypothesis import given
from hypothesis import strategies as st

from games.connect4 import Board, open_lines
from lazytree import MAX, MIN, IllegalMoveError, LazytreeError, tuned
from tests.toys import random_game, randoms

sides = st.integers(1, 11)


def cells_of(board):
    rows = [row.split() for row in str(board).splitlines()[: board.rows]]
    return {(x, y): mark for y, row in enumerate(reversed(rows)) for x, mark in enumerate(row)}


def fours(cells):
    for (x, y), (right, up) in product(cells, [(1, 0), (0, 1), (1, 1), (1, -1)]):
        line = [cells.get((x + n * right, y + n * up)) for n in range(4)]
        if None not in line:
            yield set(line)


@given(sides, sides, randoms)
def test_the_rules_agree_with_a_cell_by_cell_version_on_any_board(columns, rows, random):
    board, cells = Board(columns, rows), dict.fromkeys(product(range(columns), range(rows)), ".")
    for mark in "XO" * 61:
        lines = list(fours(cells))
        winner = 1 if {"X"} in lines else -1 if {"O"} in lines else 0
        free = [] if winner else [x + 1 for x in range(columns) if cells[x, rows - 1] == "."]
        assert (cells_of(board), board.moves(), board.turn is MAX) == (cells, free, mark == "X")
        assert open_lines(board) == sum(("O" not in line) - ("X" not in line) for line in lines)
        if not free:
            assert (board.outcome() > 0) - (board.outcome() < 0) == winner
            return
        assert board.outcome() is None
        move = random.choice(free)
        board = board.play(move)
        cells[move - 1, next(y for y in range(rows) if cells[move - 1, y] == ".")] = mark


@given(sides, sides, randoms)
def test_a_played_board_is_like_one_that_is_constructed_or_copied(columns, rows, random):
    def facts(board):
        return board, type(board), hash(board), board.moves(), board.outcome()

    for board in random_game(Board(columns, rows), random):
        for twin in Board(*astuple(board)), pickle.loads(pickle.dumps(board)), deepcopy(board):
            assert facts(twin) == facts(board)


def test_an_evolved_board_follows_its_new_fields():
    won = Board.parse("1212121")
    assert evolve(won, x=0, o=0, columns=3).moves() == [1, 2, 3]
    assert evolve(won, turn=MAX).play(7).outcome() == 18
    assert evolve(Board().play(7), x=won.x, o=won.o, turn=MIN).moves() == []


def test_a_played_board_cannot_be_changed():
    board = Board().play(4)
    with pytest.raises(FrozenInstanceError):
        board.x = 0
    board.moves().clear()
    assert board.moves() == board.play(4).moves() == [1, 2, 3, 4, 5, 6, 7]


def test_a_win_is_worth_22_less_the_winners_stones():
    assert (Board.parse("1212121").outcome(), Board.parse("12123232").outcome()) == (18, -18)


def test_a_sample_of_the_published_end_games_gets_their_scores(data):
    lines = (data / "connect4" / "Test_L3_R1").read_text().splitlines()
    for moves, score in map(str.split, lines[::4]):
        board = Board.parse(moves)
        assert tuned()(board).value * (1 if board.turn is MAX else -1) == int(score), moves


@pytest.mark.parametrize(("position", "move"), [("", 0), ("", 8), ("111111", 1), ("1212121", 3)])
def test_an_illegal_move_raises(position, move):
    with pytest.raises(IllegalMoveError):
        Board.parse(position).play(move)


@given(sides, sides, randoms)
def test_a_board_reads_its_own_repr_and_picture(columns, rows, random):
    for board in list(random_game(Board(columns, rows), random))[::7]:
        assert eval(repr(board)) == Board.parse(str(board)) == board


@pytest.mark.parametrize(
    "text",
    [
        "4453",
        "4 4 5 3",
        "4, 4, 5, 3\r\n",
        "4-4-5-3",
        "1. 4 4 2. 5 3",
        "7x6: 4453",
        "\ufeffMy game\r\n\r\n7 × 6\r\n44 53\r\nX to move",
        "......./......./......./......./...o.../..oxx..",
        "# a puzzle\n" + "-------\n" * 4 + "---0---\n--0XX--\n1234567",
        "|.|.|.|.|.|.|.|\n" * 4 + "|.|.|.|O|.|.|.|\n|.|.|O|X|X|.|.|\n+-+-+-+-+-+-+-+",
    ],
)
def test_a_position_reads_as_people_write_it(text):
    assert Board.parse(text) == Board().play(4).play(4).play(5).play(3)


def test_a_wide_board_has_columns_of_two_digits():
    assert Board.parse("12x4: 11 1") == Board(12, 4).play(11).play(1)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("448", 'move 3: "8" is not legal for X; legal: 1 2 3 4 5 6 7'),
        ("44a", 'move 3: "A" is not legal'),
        ("1111111", "move 7"),
        ("12121213", "the game is over"),
        ("4453 -1", "could be a score"),
        ("4453 2", "could be a score"),
        ("99x6", "1 to 64 columns and rows"),
        ("0x6", "1 to 64 columns and rows"),
        ("X.../.O..", "row 1, column 1 of the diagram has a stone above an empty cell"),
        ("..../XO.", "row 2 of the diagram has 3 cells, not 4"),
        ("..../XO?.", 'row 2, column 3 of the diagram is "\\?"'),
        ("..../XX..", "turns alternate"),
        ("OOO../XXXXO", "play went on"),
        ("5x2: ..../XO..", "the diagram is 4x2, not 5x2"),
        ("44 O to move", "it is X's turn"),
    ],
)
def test_a_bad_position_names_the_cause(text, cause):
    with pytest.raises(LazytreeError, match=cause):
        Board.parse(text)
