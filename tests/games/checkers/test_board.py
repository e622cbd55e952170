import pickle
from itertools import chain, count, islice

import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from games.checkers import Board
from lazytree import MAX, MIN, IllegalMoveError, LazytreeError, replay
from tests.games.checkers import plain

PERFT = [7, 49, 302, 1469, 7361, 36_768]
seeds = st.integers(0, 2**32)


def lines(board, depth):
    moves = board.moves()
    return len(moves) if depth == 1 else sum(lines(board.play(each), depth - 1) for each in moves)


def test_perft_matches_the_published_figures():
    assert [lines(Board(), depth) for depth in range(1, 7)] == PERFT


@settings(max_examples=25)
@given(seeds)
def test_moves_and_their_effects_match_a_square_by_square_version(seed):
    for board in plain.random_game(seed):
        expected = plain.moves(plain.from_board(board), "b" if board.turn is MAX else "w")
        found = {move: plain.from_board(board.play(move)) for move in board.moves()}
        assert found == (expected if board.clock < 80 else {})
        assert (board.outcome() is None) == bool(found)


def test_moves_agree_with_pydraughts():
    draughts = pytest.importorskip("draughts")
    boards = list(islice(chain.from_iterable(map(plain.random_game, count())), 0, 1500, 5))
    assert sum(board.kings != 0 for board in boards) > 50
    for board in (evolve(each, clock=0) for each in boards if each.moves()):
        theirs = draughts.Board(variant="english", fen=board.fen()).legal_moves()
        ours = (move.replace("x", "-") for move in board.moves())
        assert sorted(ours) == sorted("-".join(map(str, move.steps_move)) for move in theirs)


@pytest.mark.parametrize(
    ("fen", "moves"),
    [
        pytest.param("B:W14:B1,9", ("9x18",), id="a jump is compulsory"),
        pytest.param("B:W6,15,16:B1,12", ("1x10x19", "12x19"), id="the shorter one will do"),
        pytest.param("B:W9:B14", ("14-17", "14-18"), id="a man does not jump back"),
        pytest.param("B:W9:BK14", ("14x5",), id="a king does"),
        pytest.param("B:W26,27:B22", ("22x31",), id="crowning ends the move"),
        pytest.param("B:W26,27:BK22", ("22x31x24",), id="a king goes on"),
        pytest.param(
            "B:W14,15,22,23:BK10", ("10x17x26x19x10", "10x19x26x17x10"), id="and may come home"
        ),
    ],
)
def test_the_rules_of_jumping(fen, moves):
    assert Board.parse(fen).moves() == moves


def test_a_king_that_comes_home_stays_a_king():
    assert Board.parse("B:W14,15,22,23,32:BK10").play("10x17x26x19x10").fen() == "W:W32:BK10"


def test_a_side_that_cannot_move_has_lost():
    assert Board.parse("W:W29:B22,25").outcome() == 1
    assert Board.parse("W:W18:B14").play("18x9").outcome() == -1


def test_forty_moves_each_by_kings_alone_draw_the_game():
    shuffle, start = ["1-5", "32-28", "5-1", "28-32"] * 20, Board.parse("B:WK32:BK1,12")
    assert replay(start, shuffle[:79]).outcome() is None
    assert (replay(start, shuffle).outcome(), replay(start, shuffle).moves()) == (0, ())
    assert replay(start.unclocked(), shuffle).outcome() is None


@pytest.mark.parametrize(
    ("fen", "move"), [("B:WK32:BK1,12:H79", "12-16"), ("B:WK6,K32:BK1:H79", "1x10")]
)
def test_a_mans_move_or_a_jump_restarts_the_clock(fen, move):
    assert Board.parse(fen).play(move).clock == 0


def test_a_block_on_the_last_tick_wins():
    assert Board.parse("B:W29:BK21,22:H79").play("21-25").outcome() == 1


@pytest.mark.parametrize("move", ["9-5", "5-9", "21-17", "9x18", "11-15 ", "", None, ["9-13"]])
def test_an_illegal_move_is_refused_with_the_legal_ones(move):
    with pytest.raises(IllegalMoveError, match="not legal for Black; legal: 9-13 9-14"):
        Board().play(move)


def test_a_step_is_illegal_while_a_jump_is_open():
    with pytest.raises(IllegalMoveError, match=r"legal: 9x18$"):
        Board.parse("B:W14:B1,9").play("1-5")


@settings(max_examples=15)
@given(seeds)
def test_a_board_comes_back_from_its_repr_and_its_pickle(seed):
    for board in plain.random_game(seed):
        assert eval(repr(board)) == pickle.loads(pickle.dumps(board)) == board


@pytest.mark.parametrize(
    "text",
    [
        "W:W27,19,K13:BK30,12,5.",
        "w:bk30,12,5:w27,19,k13",
        '[FEN "W:W27,19,K13:BK30,12,5"]',
        " W : W 27, 19, K 13 : R K30 12 5\r\n",
        "W:W27,19,K13:BK30,12,5:H0:F31",
    ],
)
def test_a_fen_reads_as_people_write_it(text):
    board = Board.parse(text)
    assert (board.fen(), board.turn) == ("W:WK13,19,27:B5,12,K30", MIN)


def test_a_fen_may_have_ranges():
    assert Board.parse("B:W21-32:B1-12") == Board()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("X:W21:B1", "the side to move, B or W, not 'X'"),
        ("B:W21", "one list of pieces for each side"),
        ("B:W21:B1:W22", "one list of pieces for each side"),
        ("B:W33:B1", "'33' is not a square from 1 to 32"),
        ("B:W21:B8-5", "'8-5' is not a square"),
        ("B:W9:B9", "square 9 has two pieces"),
        ("B:W1:B9", "White's man on 1 would be crowned: write K1"),
        ("B:W21:B1-13", "Black has 13 pieces"),
        ("B:W:B1", "White has no piece"),
        ("B:W21:B1:H81", "H counts plies from 0 to 80"),
        ("B:W21:B1" + "," * 1000, "passes 1,000 letters"),
    ],
)
def test_a_bad_fen_is_refused_with_its_cause(text, cause):
    with pytest.raises(LazytreeError, match=f"bad FEN: .*{cause}"):
        Board.parse(text)


@pytest.mark.parametrize(
    "text",
    [
        "1. 11-15 22-18 2. 15x22",
        "1.11-15 22-18 2.15-22 *",
        "11–15, 22—18, 15X22",
        "11 - 15; 22 - 18!; 15 × 22 {Single Corner} 1/2-1/2",
        "1) 11x15 1... 22-18 $1 2) 15:22.",
    ],
)
def test_moves_read_as_people_write_them(text):
    assert Board.parse(text) == replay(Board(), ["11-15", "22-18", "15x22"])


def test_a_short_jump_that_fits_two_routes_lists_both():
    board = Board.parse("B:W14,15,22,23:B10")
    with pytest.raises(LazytreeError, match='"10x26" fits 10x17x26 and 10x19x26'):
        board.parse_move("10x26")
    assert board.parse_move("10-19-26") == "10x19x26"


def test_a_transcript_names_its_illegal_move():
    with pytest.raises(LazytreeError, match=r'move 3: "9-13" is not legal for Black; legal: 15x22'):
        Board.parse("11-15 22-18 9-13")


def test_the_picture_numbers_every_square_and_crowns_only_kings():
    men, kings = (Board.parse(fen).diagram().svg() for fen in ("B:W21:B9", "B:WK21:B9"))
    assert all(f">{number}<" in men for number in range(1, 33))
    assert ("#e0a100" in men, "#e0a100" in kings) == (False, True)
