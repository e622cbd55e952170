import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.othello import PASS, Board, Board4
from lazytree import MIN, LazytreeError

AFTER_F5 = ["--------"] * 3 + ["---OX---", "---XXX--"] + ["--------"] * 3
CELLS = "".join(AFTER_F5)


@pytest.mark.parametrize(
    "text",
    [
        "f5d6c3",
        "F5 D6 C3",
        "1. F5 D6 2. C3",
        "1.f5d62.c3",
        "1) f5 2) d6 3) c3",
        "1 f5 d6\n2 c3",
        "f5, d6, c3,",
        "f5;d6;c3",
        "f5-d6-c3",
        "\ufefff5\r\n\r\nd6\tc3\r\n",
        "Game 12, the Tiger\nf5d6c3",
        '[Event "WOC2019"]\n[Result "36-28"]\n1. F5 D6\n2. C3',
    ],
)
def test_a_transcript_reads_as_people_type_it(text):
    assert Board.parse(text) == Board().play("f5").play("d6").play("c3")


def test_no_moves_is_the_start():
    assert Board.parse(" ") == Board()


@pytest.mark.parametrize("ending", ["c5", "pac5", "PSC5", " Pass c5", "--c5", " 5. -- C5"])
def test_a_pass_may_be_written_or_left_out(ending):
    before = Board.parse("f5f6d3g5h5h4f7h6")
    board = Board.parse("f5f6d3g5h5h4f7h6" + ending)
    assert board == before.play(PASS).play("c5")
    assert (board.black.bit_count(), board.white.bit_count()) == (5, 8)


@pytest.mark.parametrize(
    "text",
    [
        CELLS + " O",
        CELLS + "O",
        CELLS.lower() + " o",
        "/".join(AFTER_F5) + " W",
        " ".join(AFTER_F5) + ", white",
        " ".join(CELLS) + " O to move",
        "\ufeff" + "\r\n\r\n".join(AFTER_F5) + "\r\nWhite to move.\r\n",
        CELLS.translate(str.maketrans("XO-", "*0.")) + " 0",
        CELLS.translate(str.maketrans("XO-", "BW_")) + " w",
        CELLS + " O; F6:+0; D6:+0;",
        "White to move\n" + "\n".join(map(" ".join, AFTER_F5)),
        "FFO 40\n" + CELLS + " 0 to move",
        "".join(f"{n}. {row}\n" for n, row in enumerate(AFTER_F5, start=1)) + "O",
        "Problem 3\n" + "\n".join(AFTER_F5) + "\nO",
        "  A B C D E F G H\n"
        + "".join(f"{n} {' '.join(row)} {n}\n" for n, row in enumerate(AFTER_F5, start=1))
        + "  A B C D E F G H\nO",
        "+--------+\n" + "".join(f"|{row}|\n" for row in AFTER_F5) + "+--------+\nO",
    ],
)
def test_a_diagram_reads_as_people_type_it(text):
    assert Board.parse(text) == Board().play("f5")


def test_a_small_board_reads_its_own_diagrams_and_transcripts():
    board = Board4.parse("-X--/-XX-/-XO-/---- O")
    assert board == Board4.parse("b1")
    assert board.turn is MIN


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("f5pa", 'move 2: "pass" is not legal for White; legal: f4 d6 f6'),
        ("f5 d6 d6", 'move 3: "d6" is not legal for Black; legal: c3 c4 c5 c6 c7'),
        ("f5 z9", 'move 2: "z9" is not legal'),
        ("f5 d6 c", 'move 3: "c" is not a square or a pass'),
        ("f5 d66", 'move 2: "d66" is not a square'),
        ("hello", 'move 1: "hello" is not a square'),
        ("f5f4c3c6c5d6f3c4c7 a1", 'move 10: "a1" is not legal: the game is over'),
        ("f5 d6 33 c4", 'move 3: "33" is not a square'),
        (CELLS, "one mark short: it needs 64 cells, then the side to move"),
        ("\n".join(map(" ".join, AFTER_F5)), "one mark short"),
        (CELLS[1:] + " X", "one mark short"),
        ("Black to move\n" + CELLS + " O", 'says "black to move", but the diagram ends in "O"'),
        (CELLS[2:] + " X", "has 62 cells before the side to move, but the 8×8 board has 64"),
        (CELLS + "- X", "has 65 cells"),
        (CELLS + " Q", 'must be X or O, not "Q"'),
        ("--?" + CELLS[3:] + " X", 'cell 3 of the diagram is "?"'),
        ("/".join(["-" * 9, "-" * 7, *AFTER_F5[2:]]) + " X", "row 1 of the diagram has 9 cells"),
    ],
)
def test_a_bad_position_names_the_cause_and_the_place(text, message):
    with pytest.raises(LazytreeError, match=re.escape(message)):
        Board.parse(text)


@given(st.text() | st.text("XO-./ \n;f5d6pa1|+"))
def test_any_text_gives_a_board_or_our_own_error(text):
    with suppress(LazytreeError):
        assert isinstance(Board.parse(text), Board)


def test_the_ffo_problems_list_only_moves_that_we_find_legal(data):
    files = sorted((data / "othello" / "ffo").glob("*.obf"))
    problems = [line for file in files for line in file.read_text().splitlines() if line.strip()]
    assert len(problems) == 79
    for line in problems:
        listed = set(re.findall(r"([a-h][1-8]):", line.lower()))
        assert listed
        assert listed <= set(Board.parse(line).moves())


def test_the_tournament_games_of_1985_end_with_their_recorded_scores(data):
    text = (data / "othello" / "pgn" / "WTH_1985.pgn").read_text(encoding="latin-1")
    games = re.findall(r'\[Result "(\d+)-(\d+)"\]([^\[]*)', text)
    ends = [(Board.parse(moves).outcome(), int(b) - int(w)) for b, w, moves in games]
    assert sum(ours == recorded for ours, recorded in ends) == 946
    assert sum(ours is None for ours, _ in ends) == 8
