"""Files as other programs write them, and as people join and type them."""

from fractions import Fraction
from itertools import permutations
from pathlib import Path

import pytest

from games.othello import Board
from lazytree import LazytreeError
from lazytree.catalogue import load_game, read_games, read_openings
from lazytree.hidden import read_matrix
from lazytree.records import GameRecord

WIPE_OUT = "f5f4c3c6c5d6f3c4c7"
AFTER_F5 = f"{'-' * 27}OX------XXX{'-' * 26} O"
OPENINGS = {"othello": "1. f5 d6", "checkers": "1. 11-15 23-19", "chess": "1. e4 e5"}


@pytest.fixture
def saved(run):
    def saved(text, encoding="utf-8"):
        (path := Path("file.txt")).write_bytes(text.encode(encoding))
        return path

    return saved


@pytest.fixture
def read(saved):
    def read(game, text, **how):
        if game == "chess":
            pytest.importorskip("chess")
        return list(read_games(saved(text, **how), game))

    return read


def moves(games):
    """Those of each game, or None for one that is rejected."""
    return [" ".join(each.moves) if isinstance(each, GameRecord) else None for each in games]


@pytest.mark.parametrize("game", OPENINGS)
class TestTags:
    def test_a_repeated_tag_stays_in_its_game(self, read, game):
        tags = '[Event "?"]\n[Date "2026.01.02"]\n[Date "0.0.0"]\n[Event "?"]\n[Result "1-0"]\n'
        one, two = read(game, f"{tags}\n{OPENINGS[game]} 1-0\n\n" * 2)
        assert moves([one, two]) == [OPENINGS[game][3:]] * 2
        assert (one.tags["Date"], one.tags["Date2"]) == ("2026.01.02", "0.0.0")

    def test_two_results_that_differ_reject_their_game(self, read, game):
        (rejected,) = read(game, f'[Result "1-0"]\n[Result "0-1"]\n{OPENINGS[game]}\n')
        assert "two Result tags that differ" in str(rejected)

    def test_a_game_with_no_moves_does_not_take_the_next_ones(self, read, game):
        text = f'[Event "A"]\n[Black "Ann"]\n\n[Event "B"]\n[Black "Bob"]\n\n{OPENINGS[game]} *\n'
        assert moves(read(game, text)) == ["", OPENINGS[game][3:]]

    @pytest.mark.parametrize("end", [" 1-0", " *", "", " {resigns}"])
    def test_a_tag_may_be_glued_to_the_game_before(self, read, game, end):
        text = "".join(f'[Event "{name}"]\n{OPENINGS[game]}{end}' for name in "AB")
        assert [each.tags["Event"] for each in read(game, text)] == ["A", "B"]

    def test_moves_above_the_first_tag_are_a_game(self, read, game):
        text = f'Club games\n{OPENINGS[game]}\n[Event "A"]\n{OPENINGS[game]} *\n'
        assert moves(read(game, text)) == [OPENINGS[game][3:]] * 2

    def test_windows_1252_keeps_its_letters(self, read, game):
        text = f'[Black "Šulskis, Žigmas"]\n{OPENINGS[game]} *\n'
        assert "Šulskis, Žigmas" in read(game, text, encoding="cp1252")[0].players


@pytest.mark.parametrize(
    ("game", "bad", "good"),
    [
        ("othello", f"{'.' * 27}01......111{'.' * 26} First", "f5d6c3"),
        ("othello", "z5z6 Tiger", "f5d6c3"),
        ("othello", f"{AFTER_F5[5:]} Tiger", f"{AFTER_F5}; d6:+0;"),
        ("othello", "f5d6 Tiger", "(;GM[Othello]B[f5];)"),
        ("checkers", "41-45 53-59 Cross", "11-15 23-19"),
        ("chess", "8/8/8/8/8/8/8 w Study", "7k/8/8/8/8/8/8/KR6 w - - bm Rb2;"),
        ("connect4", "9999999 First", "4453"),
        ("tictactoe", "9 9 9 First", "4 0 8"),
    ],
)
def test_a_line_of_data_is_rejected_with_its_number_and_a_title_is_skipped(read, game, bad, good):
    rejected, replayed = read(game, f"Club games of 2024, round 3\n\n{bad}\n{good}\n")
    assert "line 3" in str(rejected)
    assert isinstance(replayed, GameRecord)


@pytest.mark.parametrize(
    ("game", "board", "played", "from_the_start"),
    [
        ("othello", f"{AFTER_F5};", "d6C3d3", "f5d6c3d3"),
        ("othello", f"{AFTER_F5} ", "d6 c3", "f5d6c3"),
        ("othello", "8/8/8/3ppp2/3Pp3/8/8/8 w - - 0 1; ", "d6", None),
        ("checkers", "B:W21-32:B1-12; ", "11-15 23-19", "11-15 23-19"),
        ("checkers", "B:W21-32:B1-12 ", "1. 11-15", "11-15"),
        ("chess", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1 ", "1. e4", "e4"),
        ("chess", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - moves ", "g1f3", "Nf3"),
        ("tictactoe", ".../.X./...; ", "0 8", "4 0 8"),
        ("nim", "3 4 5; ", "1:2", None),
    ],
)
def test_moves_after_a_board_are_played(read, saved, game, board, played, from_the_start):
    (record,), rules = read(game, f"{board}{played}\n"), load_game(game)
    position = rules.position(board + played)
    assert position != rules.position(board.removesuffix("moves ").strip("; "))
    if from_the_start:
        assert position == rules.position(from_the_start)
    assert record.moves
    (opening,) = read_openings(saved(board + played), game)
    assert rules.position(f"{opening.position}; {' '.join(opening.moves)}") == position


@pytest.mark.parametrize(
    ("game", "fen", "played"),
    [("checkers", "B:W32:B1", "1-5 32-28"), ("chess", "7k/8/8/8/8/8/8/KR6 w - -", "Rb2 Kg8")],
)
def test_a_fen_with_no_tag_is_for_the_moves_beside_it_or_else_below_it(read, game, fen, played):
    usual = OPENINGS[game][3:]
    games = read(game, f"{usual}\n{fen}; {played}\n{usual}\n{fen}\n1. {played}\n")
    assert moves(games) == [usual, played, usual, played]


@pytest.mark.parametrize(
    ("game", "text"),
    [
        ("checkers", " W : W 27, 19, K 13 : R K30 12 5\r\n"),
        ("nim", "1 4 4\r\n"),
        ("akq", "Bet 0.5, Q A bet call"),
        ("wumpus", "Pits (3,1), (3,3); Gold at (2, 3);\r\nWumpus: 13"),
        ("pig", "to 50: 30+8 - 41"),
    ],
)
def test_a_position_may_be_pasted_with_a_byte_order_mark(game, text):
    rules = load_game(game)
    assert rules.position(f"\ufeff{text}") == rules.board.parse(text) != rules.position()


def test_edaxs_fen_starts_at_the_last_row_and_has_p_for_black(read):
    (game,) = read("othello", '[FEN "8/8/8/3ppp2/3Pp3/8/8/8 w - - 0 1"]\n\n 1. d6 c3 *\n')
    assert (Board.parse(game.opening.position), game.moves) == (Board.parse("f5"), ("d6", "c3"))


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("order", [*permutations(range(3))])
def test_a_spreadsheets_other_columns_are_tags_in_any_order(read, order, separator):
    rows = ("game_id", "winner", "played"), ("101", "1", WIPE_OUT), ("102", "0", "f5d6")
    one, two = read("othello", "\n".join(separator.join(row[at] for at in order) for row in rows))
    assert ("".join(one.moves), one.outcome, two.moves) == (WIPE_OUT, 64, ("f5", "d6"))
    assert (one.tags, two.tags["game_id"]) == ({"game_id": "101", "winner": "1"}, "102")


@pytest.mark.parametrize(
    ("game", "played"), [("chess", "e4 e5"), ("checkers", "11-15 23-19"), ("connect4", "4 4 5")]
)
def test_every_game_reads_a_spreadsheet_and_rejects_a_bad_row(read, game, played):
    games = read(game, f'Club night\nId,Moves,Note\n7,{played},"a, b"\n8,{played} 99,c\n9,lost,')
    assert moves(games) == [played, None, None]
    assert games[0].tags["Note"] == "a, b"
    assert "line 4" in str(games[1])


def test_a_later_move_settles_an_ambiguous_jump(read):
    study = '[FEN "B:W14,15,22,23,32:B10"]\n1. 10x26 {} *\n'
    assert moves(read("checkers", study.format("15-11"))) == ["10x17x26 15-11"]
    assert moves(read("checkers", study.format("14-9"))) == ["10x19x26 14-9"]
    assert "write the whole route" in str(read("checkers", study.format("32-28"))[0])


@pytest.mark.parametrize("null", ["--", "Z0", "0000"])
def test_a_null_move_is_rejected_by_name(read, null):
    (rejected,) = read("chess", f'[Event "Club"]\n1. d4 d5 2. c4 {null} 3. Nc3 *\n')
    assert f'move 4: "{null}" is a null move' in str(rejected)


@pytest.mark.parametrize(("rights", "kept"), [("q -", "- -"), ("Kkq -", "k -"), ("- e6", "- -")])
def test_a_right_that_the_position_rules_out_is_dropped(read, rights, kept):
    (problem,) = read("chess", f"1r2k2r/8/8/8/8/8/8/4K3 w {rights} bm Kd2;\n")
    assert problem.opening.position == f"1r2k2r/8/8/8/8/8/8/4K3 w {kept} 0 1"


@pytest.mark.parametrize(
    "text",
    [
        "Row,1,2\none,2,-3\ntwo,-3,4",
        "Row,1,2\n1,2,-3\n2,-3,4",
        ",1,2\n1,2,-3\n2,-3,4",
        "1,2\none,2,-3\ntwo,-3,4",
        "Left,Right\n1,2,-3\n2,-3,4",
        "Plan,Left,Right\n1,2,-3\n2,-3,4",
        "   0  1\n0  2 -3\n1 -3  4",
        "Row,1.0,2.0\none,2.0,-3.0\ntwo,-3.0,4.0",
        "1.,2,-3\n2.,-3,4",
        "1) 2 -3\n2) -3 4",
    ],
)
def test_numbered_rows_and_columns_are_no_payoffs(saved, text):
    assert [*map(list, read_matrix(saved(text)).payoffs)] == [[2, -3], [-3, 4]]


@pytest.mark.parametrize(
    ("row", "payoffs"),
    [
        ("0,5;1.200", ["1/2", "1200"]),
        ("0,5;1,200", ["1/2", "6/5"]),
        ("0.5;1.200", ["1/2", "6/5"]),
        ("0.5;1,200", ["1/2", "1200"]),
        ("3;1.200,5", ["3", "2401/2"]),
    ],
)
def test_the_other_cells_tell_a_mark_of_thousands(saved, row, payoffs):
    assert list(read_matrix(saved(f"{row}\n900;7")).payoffs[0]) == [*map(Fraction, payoffs)]


@pytest.mark.parametrize(
    ("text", "question"),
    [
        ("1,2,3\n5,-1,0\n0,4,9", "line 1 may hold payoffs, or only number the columns"),
        ("1,5,-1\n2,0,4\n3,7,7", "column 1 may hold payoffs, or only number the rows"),
        ("0,1\n2,-3\n-3,4", "line 1 may hold payoffs, or only number the columns"),
        ("1,2,-3\n2,-3,4", "column 1 may hold payoffs, or only number the rows"),
        ("3;1.200\n900;7", 'line 1, column 2: "1.200" is not a number with one meaning'),
        ('NFG 1 R "Coins" { "Row" "Column" } { 2 2 }\n2 -2 -1 1', "Gambit's format is not read"),
    ],
)
def test_a_matrix_that_is_unclear_gets_a_message(saved, text, question):
    with pytest.raises(LazytreeError, match=question):
        read_matrix(saved(text))


def test_a_name_may_hold_a_line_break(saved):
    matrix = read_matrix(saved('Plan,Left,Right\n"High\nshot",2,-1\nLow,-1,1\n'))
    assert list(matrix.rows) == ["High shot", "Low"]


def test_an_exact_name_wins_over_another_letter_case():
    pytest.importorskip("pyspiel")
    position = load_game("openspiel:banqi").position
    mixed, upper = (position(f"Flip(0,0) Reveal:{each} flip(0,1) Reveal:E") for each in "eE")
    assert mixed.history[1] != upper.history[1] == upper.history[3] == mixed.history[3]


@pytest.mark.parametrize("name", ["Move", "No", "Action", "A/B"])
def test_a_row_may_have_a_name_that_a_corner_might(saved, name):
    assert list(read_matrix(saved(f"{name},1,-1\nStay,-1,1\nFlee,0,0")).rows)[:2] == [name, "Stay"]


@pytest.mark.parametrize(
    "text",
    [
        "Bid,Low,High\n10,0,-1\n20,1,0",
        "Morra game\nRow 1 2\none 2 -3\ntwo -3 4",
        "Colonel Blotto\n0 2 1\n1 0 2\n2 1 0",
        ",Player B,\nFingers,1,2\n1,-2,3\n2,3,-4",
        "Row,3,7\none,2,-3\ntwo,-3,4",
    ],
)
def test_other_ways_to_number_a_matrix_get_a_question(saved, text):
    with pytest.raises(LazytreeError, match="may hold payoffs, or only number"):
        read_matrix(saved(text))


@pytest.mark.parametrize("title", ["Q1", "Game 2x2 v1", ",P2,", "A =", "Exercise 3.2"])
@pytest.mark.parametrize("matrix", [",L,R\nU,1,-1\nD,-1,1", "[[1,-1],[-1,1]]"])
def test_a_matrix_may_have_a_terse_title(saved, title, matrix):
    assert [*map(list, read_matrix(saved(f"{title}\n{matrix}")).payoffs)] == [[1, -1], [-1, 1]]


@pytest.mark.parametrize("game", OPENINGS)
@pytest.mark.parametrize(
    "title", ["Openings v2.1", "Games 1-100", "Puzzle 12/3", "FFO 40 (20)", "ECO A00-E99"]
)
def test_a_title_may_have_numbers(read, game, title):
    assert moves(read(game, f"{title}\n{OPENINGS[game][3:]}\n")) == [OPENINGS[game][3:]]


@pytest.mark.parametrize(
    ("game", "text", "expected"),
    [
        ("othello", "Diagonal opening,f5 f6\nParallel opening,f5 f4", [None, None]),
        ("othello", "Tiger opening: d6 c3\nf5", [None, "f5"]),
        ("connect4", "Ann Bob 4493\n44", [None, "4 4"]),
        ("othello", "id,moves\n#1,f5d6\n# a comment\n#2,f5f6", ["f5 d6", "f5 f6"]),
        ("connect4", "name,opening\nCentre,44\nSide,43", ["4 4", "4 3"]),
        ("connect4", "game,line\n1,445\n2,44", ["4 4 5", "4 4"]),
        ("connect4", "player,elo,sequence\nA,1523,445", ["4 4 5"]),
        ("othello", "opening,continuation\nf5d6,c3d3c4", ["f5 d6 c3 d3 c4"]),
        ("othello", "P1,P2,Moves\nA,B,f5d6", ["f5 d6"]),
        ("chess", "white,moves\nA,\"['e4', 'e5']\"", ["e4 e5"]),
        ("chess", "Name,FEN\nEnding,7k/8/5K2/8/8/8/8/R7 w - - 0 1", [""]),
        ("chess", "Tal,M - Botvinnik,M\n1.e4 e6 {solid, old} 2.d4 1-0", ["e4 e6 d4"]),
        ("chess", '[Result "1-0"]\n{forfeit}\n[Result "1-0"]\n1. e4 1-0', ["", "e4"]),
        ("chess", '[White "A"]\n[Black "B"]\n[White "C"]\n[Black "D"]\n1. e4 *', [None]),
        ("othello", "Games, May\nf5 d6, c3 d3", ["f5 d6 c3 d3"]),
        ("connect4", "id,winner,game\n1,1,4453\n2,2,44", ["4 4 5 3", "4 4"]),
        ("tictactoe", "id, game\n1, 408", ["4 0 8"]),
        ("chess", "eco\tname\tpgn\nC20\tKing Pawn\t1. e4 e5", ["e4 e5"]),
        ("chess", "Name,Line\nKing's Knight,e4 e5 Nf3", ["e4 e5 Nf3"]),
        ("checkers", "Black,White,Result,Game\nA,B,1-0,11-15 23-19", ["11-15 23-19"]),
        ("chess", "Board,White,Black,Moves,PGN\n2,A,B,1,1. e4 e5", ["e4 e5"]),
        ("othello", "Board,Moves,Game\n2,2,f5d6", ["f5 d6"]),
        ("othello", f"{AFTER_F5}; D6:+0; F6:-1;\n{AFTER_F5};\n{AFTER_F5};f4", ["d6", "", "f4"]),
        ("chess", "7k/8/8/8/8/8/8/KR6 w - - 0 1\n1. Rb2 Kg8", ["Rb2 Kg8"]),
        ("chess", '[Event "A"]\n[White "X"]\n\n[White "Y"]\n[Event "B"]\n1. e4 *', ["", "e4"]),
        ("chess", '[Result "1-0"]\n\n{forfeit}\n\n[Site "B"]\n1. e4 *', ["", "e4"]),
    ],
)
def test_each_game_of_an_odd_file_is_read_or_rejected(read, game, text, expected):
    assert moves(read(game, text)) == expected


@pytest.mark.parametrize("after", ["1... d6 2. c3", "moves: d6c3", "(d6 c3)", '"d6c3"'])
def test_moves_after_a_board_may_be_dressed_up(after):
    assert Board.parse(f"{AFTER_F5}; {after}") == Board.parse("f5d6c3")


@pytest.mark.parametrize(
    ("game", "board", "remark"),
    [
        *(("othello", AFTER_F5, each) for each in ("A2 +38", "P1 v P2", "D6 is best", "D6:+0;")),
        *(("chess", "4k3/8/8/8/8/8/8/4K2R w K -", each) for each in ("Rh8 is best", "c4 text;")),
    ],
)
def test_a_remark_after_a_board_is_no_move(game, board, remark):
    pytest.importorskip("chess")
    assert load_game(game).position(f"{board}; {remark}") == load_game(game).position(board)


@pytest.mark.parametrize(
    ("text", "width"),
    [
        ("Payoff matrix\n3 -1\n-2 4", 2),
        ("Payoffs to Row\n1 0 2\n3 1 1\n4 0 0", 3),
        ("Move,Stay\n0,-1\n3,2", 2),
        ("1 -1 3\n2 4 0", 3),
        ("Row,A,B\n+1,3,-1\n2,0,4", 3),
    ],
)
def test_payoffs_are_not_taken_for_names(saved, text, width):
    assert len(read_matrix(saved(text)).columns) == width


def test_a_cell_may_hold_a_whole_game_with_its_tags(read):
    cell = '[White ""A""]\n[Black ""B""]\n[Result ""1-0""]\n\n1. e4 {[%clk 0:03:00]} e5 1-0\n'
    (game,) = read("chess", f'result,white,pgn\nwin,A,"{cell}"\n')
    assert (game.players, game.moves, game.points) == (("A", "B"), ("e4", "e5"), 1)


@pytest.mark.parametrize("after", ["kf7", "♔f7", "F6F7", "1 Kf7", "1) Kf7", "{start} 1. Kf7"])
def test_moves_after_a_fen_may_be_in_any_notation(after):
    pytest.importorskip("chess")
    position, fen = load_game("chess").position, "7k/8/5K2/8/8/8/8/R7 w - - 0 1"
    assert position(f"{fen}; {after}") == position(fen).play("Kf7")


def test_moves_may_follow_a_printed_board():
    assert Board.parse(f"{Board()}\nf5 d6") == Board.parse("f5d6")
