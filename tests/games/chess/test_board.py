import pickle
from random import Random

import chess
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.chess import Board, material, shannon, shannon_b, turochamp, until_quiet
from games.chess.records import read_problems
from lazytree import (
    MIN,
    IllegalMoveError,
    LazytreeError,
    alphabeta,
    game_tree,
    minimax,
    pipe,
    prune,
    tuned,
)
from lazytree.observe import compare
from lazytree.ordering import ByKey
from lazytree.search import null_move

KIWIPETE = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1"
THERE_AND_BACK = "Nf3 Nf6 Ng1 Ng8 "


def perft(board, depth):
    moves = board.moves()
    return len(moves) if depth == 1 else sum(perft(board.play(each), depth - 1) for each in moves)


@pytest.mark.parametrize(
    ("fen", "depth", "published"),
    [
        (chess.STARTING_FEN, 4, 197_281),
        (KIWIPETE, 3, 97_862),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", 4, 43_238),
        ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1", 3, 9_467),
        ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ - 1 8", 3, 62_379),
        ("r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - - 0 10", 3, 89_890),
    ],
)
def test_the_standard_perft_positions_match(fen, depth, published):
    assert perft(Board.parse(fen), depth) == published


def test_every_position_of_the_perft_suite_matches(data):
    problems = list(read_problems(data / "chess" / "perft.epd"))
    counts = [perft(each.board.unclocked(), 2) for each in problems]
    assert len(problems) > 120
    assert counts == [int(each.operations["d2"]) for each in problems]


@settings(max_examples=8)
@given(st.integers())
def test_a_random_game_goes_as_on_one_board_of_python_chess(seed):
    board, rules, choose = Board(), chess.Board(), Random(seed).choice
    while not (rules.is_game_over() or rules.is_repetition() or rules.is_fifty_moves()):
        assert board.outcome() is None
        assert [move.bare for move in board.moves()] == list(rules.legal_moves)
        move = choose(board.moves())
        assert board.parse_move(str(move)) == board.parse_move(move.uci()) == move
        assert str(move) == rules.san_and_push(move.bare)
        board = board.play(move)
    assert (board.moves(), board.fen(), board) == ((), rules.fen(), Board.of(rules))
    assert board.outcome() == {"1-0": 1, "0-1": -1}.get(rules.result(), 0)


@pytest.mark.parametrize(
    "search", [turochamp(depth=1), shannon_b(depth=2), tuned(shannon, nodes=99)]
)
def test_searching_never_changes_a_board_that_is_held(search):
    board = Board.parse(KIWIPETE).play("O-O")
    before = pickle.dumps(board)
    str(search(board))
    assert pickle.dumps(board) == before
    assert pickle.loads(before) == board


def test_no_board_of_python_chess_is_shared_with_ours():
    rules = chess.Board()
    board = Board.of(rules)
    rules.push_san("e4")
    board.thawed().push_san("d4")
    assert board.fen() == chess.STARTING_FEN


def test_a_position_is_drawn_on_its_third_coming():
    twice, thrice = Board.parse(THERE_AND_BACK), Board.parse(THERE_AND_BACK * 2)
    assert (twice.outcome(), thrice.outcome(), thrice.moves()) == (None, 0, ())
    assert len({Board(), twice, thrice}) == 3
    assert Board().unclocked() == twice.unclocked() == thrice.unclocked()


def test_two_ways_to_a_position_meet_after_a_pawns_move():
    assert Board.parse("Nf3 Nf6 Nc3 e5") == Board.parse("Nc3 Nf6 Nf3 e5")


def test_the_hundredth_quiet_ply_draws_unless_it_mates():
    board = Board.parse("7k/8/6K1/8/8/8/8/R7 w - - 99 80")
    assert (board.play("Ra7").outcome(), board.play("Ra8").outcome()) == (0, 1)


@pytest.mark.parametrize("clock", [0, 96, 97])
def test_a_table_keeps_the_value_where_draws_are_near(clock):
    board = Board.parse(f"7k/7p/8/8/8/8/8/KN6 w - - {clock} 80")
    for move in ["Nd2", "Kg8", "Nb1", "Kh8"] * (clock == 0):
        board = board.play(move)
    plain = pipe(board, game_tree, prune(4), minimax(material))
    assert tuned(material, depth=4)(board).value == plain.value


def test_the_losing_side_finds_a_draw_by_repetition():
    board = Board.parse("7k/8/8/8/8/8/q7/6K1 w")
    for move in ["Kh1", "Qb2", "Kg1", "Qa2", "Kh1", "Qb2", "Kg1", "Qa2"][:7]:
        board = board.play(move)
    assert board.turn is MIN
    assert str(pipe(board, game_tree, prune(1), alphabeta(lambda _: 1)).move) == "Qa2"


def test_mirror_images_share_a_canonical_form_only_where_the_rules_allow():
    def form(fen):
        return Board.parse(fen).unclocked().canonical()

    assert form("7k/8/8/8/8/8/8/KR6 w") == form("K7/R7/8/8/8/8/8/7k w")
    assert form("7k/8/8/8/8/8/P7/K7 w") == form("k7/8/8/8/8/8/7P/7K w")
    assert form("7k/8/8/8/8/8/P7/K7 w") != form("K7/P7/8/8/8/8/8/7k w")
    assert form("4k3/8/8/8/8/8/8/4K2R w K").fen() == "4k3/8/8/8/8/8/8/4K2R w K - 0 1"


@pytest.mark.parametrize(
    "text",
    [
        "e4 e5 Nf3",
        "1. e4 e5 2. Nf3 *",
        "1.E4, E5; 2.nf3!? {a comment}",
        "e2e4 E7-E5 Ng1-f3",
        "\ufeff1. e4 1... e5\r\n2. ♘f3",
    ],
)
def test_moves_read_as_people_write_them(text):
    assert Board.parse(text) == Board().play("e4").play("e5").play(chess.Move.from_uci("g1f3"))


def test_a_line_of_epd_keeps_its_counters():
    board = Board.parse('7k/8/6K1/8/8/8/8/R7 w - - bm Ra8#; hmvc 42; fmvn 77; id "a; b";')
    assert board.fen().endswith(" w - - 42 77")


@pytest.mark.parametrize(
    ("fen", "cause"),
    [
        ("4k3/8/8/8/8/8/8/8 w", "a side has no king"),
        ("4k3/8/8/8/8/8/8/3KK3 w", "more than one king"),
        ("P3k3/8/8/8/8/8/8/4K3 w", "the first or the last rank"),
        ("4k3/8/8/8/8/8/8/K3R3 w", "not to move is in check"),
        ("4k3/8/8/8/8/8/4K3 w", "8 rows"),
        ("4k3/8/8/8/8/8/8/4K4 w", "8 columns"),
        ("4k3/8/8/8/8/8/8/4K3 x", "turn"),
        (f"{chess.STARTING_FEN} and so on", '"and so on" follows it'),
    ],
)
def test_an_illegal_fen_names_the_cause(fen, cause):
    with pytest.raises(LazytreeError, match=f"illegal FEN .*{cause}"):
        Board.parse(fen)


def test_an_ambiguous_move_names_its_readings():
    with pytest.raises(LazytreeError, match=r'move 5: "Nd2" is ambiguous: .* Nbd2 or Nfd2'):
        Board.parse("Nf3 e6 d3 e5 Nd2")
    with pytest.raises(LazytreeError, match="a8=B or a8=N or a8=Q"):
        Board.parse("8/P6k/8/8/8/8/8/K7 w").play("a8")


@pytest.mark.parametrize("move", ["e4", "--", "0000", "b8b7", "", Board().moves()[0]], ids=repr)
def test_an_illegal_move_is_refused_with_the_legal_ones(move):
    with pytest.raises(IllegalMoveError, match=r"for Black.*Bb7"):
        Board.parse("e3 b6 Ke2").play(move)


@pytest.mark.parametrize(
    "text",
    [
        "1 e4 e6 2 e5 d5 3 exd6e.p.",
        "1.e4 e6 = 2.e5 += d5 ± 3.exd6 +-",
        '[Event "Club"]\n[FEN "rnbqkbnr/ppp2ppp/4p3/3pP3/8/8/PPPP1PPP/RNBQKBNR w KQkq d6 0 3"]\n'
        "3. exd6 *",
        "rnbqkbnr/ppp2ppp/3Pp3/8/8/8/PPPP1PPP/RNBQKBNR b KQkq - acd 10",
    ],
)
def test_a_game_reads_as_books_and_programs_print_it(text):
    assert Board.parse(text).thawed().board_fen() == "rnbqkbnr/ppp2ppp/3Pp3/8/8/8/PPPP1PPP/RNBQKBNR"


@pytest.mark.parametrize(
    ("text", "move", "ground"),
    [
        ("Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8", "e4", "repetition"),
        ("7k/8/5K2/8/8/8/8/R7 w - - 100 90", "Ra2", "the fifty-move rule"),
        ("7k/8/5K2/8/8/8/8/B7 w", "Bb2", "lack of material"),
    ],
)
def test_a_drawn_game_says_why_and_goes_on_if_nobody_claims(text, move, ground):
    drawn = Board.parse(text)
    with pytest.raises(IllegalMoveError, match=f"drawn by {ground}"):
        drawn.play(move)
    assert str(drawn.unclaimed().parse_move(move)) == move


def test_a_game_of_python_chess_may_have_passed_a_repetition():
    rules = chess.Board()
    for move in [*["Nf3", "Nf6", "Ng1", "Ng8"] * 2, "e4"]:
        rules.push_san(move)
    assert Board.of(rules).fen() == rules.fen()


def test_a_pass_is_python_chesss_null_move_but_not_in_check_or_with_pawns_alone():
    board = Board.parse("e4 Nf6 e5 d5")  # exd6 is legal now, and never again
    rules = board.thawed()
    rules.push(chess.Move.null())
    assert board.after_null_move().fen() == rules.fen()
    assert board.after_null_move().after_null_move().outcome() is None
    assert Board.parse("e4 f6 Qh5+").after_null_move() is None
    assert Board.parse("4k2r/8/8/8/8/8/4P3/4K3 w - - 0 1").after_null_move() is None


def test_a_null_move_saves_boards_and_still_wins_the_piece():
    board = Board.parse("e4 e5 Nf3 Qg5 d3 d6")
    grow, cut = game_tree(order=ByKey()), until_quiet(3)
    searches = {str(each): [grow, cut, alphabeta(material, each)] for each in ([], [null_move()])}
    plain, passing = compare(board, searches)
    assert (plain["value"], str(plain["move"])) == (passing["value"], str(passing["move"]))
    assert passing["built"] < plain["built"]
