from itertools import count, islice
from random import Random

import pytest
from more_itertools import flatten

from games.backgammon import PASS, Board, Roll, rule_of_thumb, whole_turns
from games.backgammon.sides import PLACES, at_least, counts, opposite, pip_count
from lazytree import CHANCE, MAX, MIN, LazytreeError, depth_first, game_tree, pipe
from tests.toys import random_game

START = "4HPwATDgc/ABMA"


def choices(number):
    games = (random_game(Board(), Random(seed)) for seed in count())
    return islice((board for board in flatten(games) if board.dice), number)


def plays(white, black, dice):
    return {str(move) for move in Board.of(white, black, dice=dice).moves()}


def test_the_start_has_the_published_numbers_of_plays():
    board = Board.parse(START)
    numbers = {str(roll): len(board.play(roll).moves()) for roll in board.moves()}
    published = {"2-1": 15, "3-1": 16, "6-5": 7, "1-1": 42, "2-2": 75, "6-6": 11}
    assert published.items() <= numbers.items()
    assert (len(numbers), sum(numbers.values()), Board().position_id) == (21, 447, START)


def test_the_plays_are_those_of_gnu_backgammon_in_10_000_positions():
    gnubg = pytest.importorskip("gnubg_nn")
    for board in choices(10_000):
        theirs = gnubg.board_from_position_id(board.position_id)
        results = map(gnubg.board_from_position_key, gnubg.moves(theirs, *board.dice))
        wanted = {(bytes(mover), bytes(other)) for other, mover in results}
        ours = [board.play(move) for move in board.moves() if move != PASS]
        assert wanted == {(counts(each.theirs)[1:], counts(each.mine)[1:]) for each in ours}, board
        assert len(ours) == len(wanted)


def test_every_play_and_position_reads_back_from_its_text():
    for board in islice(choices(1500), 0, None, 10):
        assert eval(repr(board)) == board
        assert [board.parse_move(str(move)) for move in board.moves()[:20]] == [*board.moves()[:20]]


def test_the_bit_tricks_agree_with_plain_lists():
    for board in choices(200):
        plain = list(counts(board.mine))
        assert list(counts(at_least(2, board.mine))) == [n >= 2 for n in plain]
        assert list(counts(opposite(board.mine))) == plain[::-1]
        assert pip_count(board.mine) == sum(n * plain[n] for n in range(PLACES))


def test_the_first_roll_is_no_double_and_its_higher_die_starts():
    assert all(roll.first != roll.second for roll in Board().moves())
    assert [Board.parse(roll).turn for roll in ("3-1", "1-3")] == [MAX, MIN]
    later = Board.parse("31 8/5 6/5")
    assert later.turn is CHANCE
    assert (later.probability(Roll(4, 4)), later.probability(Roll(4, 2))) == (1 / 36, 2 / 36)


def test_the_bar_enters_first_and_a_closed_board_passes():
    assert plays({25: 2, 13: 1}, {6: 2}, (6, 1)) == {"bar/24"}
    assert plays({25: 1, 13: 1}, dict.fromkeys(range(1, 7), 2), (6, 1)) == {PASS}


def test_both_dice_are_played_if_they_can_be_and_else_the_higher():
    assert plays({24: 1}, {12: 2}, (6, 5)) == {"24/18"}
    assert plays({24: 1}, {12: 2, 7: 2}, (6, 5)) == {"24/19"}
    # 24/23 would leave the 6 unplayable.
    assert plays({24: 1, 8: 1}, {7: 2, 8: 2, 23: 2}, (6, 1)) == {"8/1"}


def test_bearing_off_needs_all_home_and_a_high_die_takes_the_rearmost():
    assert plays({7: 1, 1: 1}, {1: 1}, (6, 1)) == {"7/off"}
    assert plays({4: 1, 2: 2}, {1: 1}, (6, 5)) == {"4/off 2/off"}
    assert plays({6: 2, 1: 1}, {1: 1}, (5, 5)) == {"6/off(2)"}


@pytest.mark.parametrize(
    ("loser", "points"), [({6: 14}, 1), ({18: 15}, 2), ({19: 1, 6: 14}, 3), ({25: 1, 6: 14}, 3)]
)
def test_a_win_a_gammon_and_a_backgammon(loser, points):
    won = Board.of({1: 1}, loser, dice=(2, 1))
    lost = Board.of(loser, {1: 1}, MIN, (2, 1))
    assert [each.play(*each.moves()).outcome() for each in (won, lost)] == [points, -points]


def test_a_hit_sends_the_blot_to_the_bar_and_is_named_even_on_the_way():
    board = Board.of({13: 2}, {18: 1, 1: 1}, dice=(6, 2))
    assert set(map(str, board.moves())) == {"13/7*/5", "13/5", "13/11 13/7*"}
    assert board.play(board.parse_move("13/7*/5")).black[25] == 1
    assert board.play(board.parse_move("13/5")).black[25] == 0


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("6/5, 8/5", "8/5 6/5"),
        ("24/21 21/20", "24/20"),
        ("24/23/20", "24/20"),
        (" 8/5  6/5 ", "8/5 6/5"),
    ],
)
def test_a_play_is_read_as_people_write_it(text, name):
    assert str(Board.parse("31").parse_move(text)) == name


def test_stars_counts_and_other_names_for_the_bar_are_optional():
    board = Board.of({25: 2}, {3: 1}, dice=(3, 3))
    for text in "bar/22*(2) 22/19(2)", "BAR/22/19(2)", "25/22 b/22 22/19 22/19", "bar/19(2)":
        assert board.parse_move(text) == board.parse_move("bar/22*/19 bar/19")


@pytest.mark.parametrize("text", ["65 24/19/13", "61 13/20 20/7 8/7", "31 8/1/5 6/5", "31 8/4 6/6"])
def test_a_stop_that_the_dice_cannot_make_is_refused(text):
    with pytest.raises(LazytreeError, match="move 2"):
        Board.parse(text)


def test_a_play_that_could_hit_on_either_way_is_ambiguous():
    with pytest.raises(LazytreeError, match=r"could be .*13/7\*/5"):
        Board.of({13: 1}, {18: 1, 14: 1}, dice=(6, 2)).parse_move("13/5")


def test_a_transcript_may_have_numbers_colons_and_no_word_for_a_pass():
    assert Board.parse("1) 31: 8/5 6/5  64: 24/14\n2) 1-2") == Board.parse(
        "3-1 6/5 8/5 4-6 24/14 21"
    )


@pytest.mark.parametrize(
    "text",
    [
        "sGfwATDgc/ABMA black 6-4",
        "sGfwATDgc/ABMA  Black to play 46",
        "GNUBG ID: sGfwATDgc/ABMA:MAETAAAAAAAA",
        "Position ID: sGfwATDgc/ABMA Match ID: MAETAAAAAAAA",
    ],
)
def test_a_position_id_takes_its_mover_and_dice_from_words_or_a_match_id(text):
    assert Board.parse(text) == Board.parse("31 8/5 6/5 64")


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("4HPwATDgc/ADMA", "White has too many checkers: the 2 on .* make 16"),
        ("4HPwATDgc/ABM", "14 letters"),
        ("AAAAAAAAAAAAAA", "no checker left"),
        (f"{START} 7-1", '"7-1" after the position ID'),
        ("33", 'move 1: "33" is not legal'),
        ("31 8/4 6/5", 'move 2: "8/4 6/5" is not legal for White with 3-1; legal: 24/23 24/21, '),
    ],
)
def test_a_bad_position_is_refused_with_its_place(text, fault):
    with pytest.raises(LazytreeError, match=fault):
        Board.parse(text)


@pytest.mark.parametrize(
    ("white", "black", "fault"),
    [
        ({6: 2}, {6: 9, 25: 7}, "Black has too many checkers: the 7 on the bar make 16"),
        ({6: 2}, {19: 1}, "White's 6 point, which is Black's 19"),
        ({26: 1}, {1: 1}, "no place 26"),
        ({6: -1}, {1: 1}, "White's checkers on its 6 point must be"),
    ],
)
def test_a_position_that_cannot_be_set_up_is_refused_with_its_place(white, black, fault):
    with pytest.raises(LazytreeError, match=fault):
        Board.of(white, black)


def test_the_rule_of_thumb_treats_the_sides_alike_and_keeps_to_the_bounds():
    for board in choices(300):
        swapped = Board(board.mine, board.theirs, MIN if board.mover is MAX else MAX)
        assert rule_of_thumb(board) == pytest.approx(-rule_of_thumb(swapped))
        assert abs(rule_of_thumb(board)) <= 3


@pytest.mark.parametrize(("text", "depth", "plies"), [("65", 2, 1), ("65", 1, 1), ("", 1, 0)])
def test_a_horizon_of_whole_turns_never_ends_in_a_roll(text, depth, plies):
    tree = pipe(Board.parse(text), game_tree, whole_turns(depth))
    assert max(node.ply for node in depth_first(tree)) == plies
