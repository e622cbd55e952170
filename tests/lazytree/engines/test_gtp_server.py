from contextlib import nullcontext
from typing import NamedTuple

import pytest
from hypothesis import given
from hypothesis import strategies as st

from games.othello import Board, Board4, weighted_discs
from lazytree import MAX, alphabeta, game_tree, pipe, prune
from lazytree.arena import at_random, player
from lazytree.engines import GameClock, Thinker
from lazytree.engines.gtp import GtpServer

PLAIN = [game_tree, prune(3), alphabeta(weighted_discs)]
NEEDED = [
    "protocol_version",
    "name",
    "version",
    "known_command",
    "list_commands",
    "quit",
    "boardsize",
    "clear_board",
    "komi",
    "play",
    "genmove",
    "undo",
    "time_settings",
    "time_left",
    "final_score",
    "showboard",
]


def replies(*lines, start=None, thinking=PLAIN):
    said = []
    GtpServer(start or Board(), Thinker(thinking, seconds=60), said.append).serve(lines)
    assert all(reply.endswith("\n") and "\n\n" not in reply for reply in said)
    return [reply.strip() for reply in said]


@pytest.mark.parametrize(
    ("module", "name", "title"),
    [
        ("games.othello.board", "Board4", "Othello"),
        ("mine", "ReversiState", "Othello"),
        ("amazons", "Board", "Amazons"),
        ("mine", "GoBoard", "Go"),
    ],
)
def test_quarry_is_told_which_game_it_is(module, name, title):
    start = type(name, (Board4,), {"__module__": module})()
    asked = "known_command list_games", "list_games", f"set_game {title}", "set_game Hex"
    assert replies(*asked, start=start) == ["= true", f"= {title}", "=", "? unsupported game"]


def alternately(moves):
    return [f"play {'bw'[ply % 2]} {move}" for ply, move in enumerate(moves.split())]


def test_it_knows_the_commands_that_a_controller_needs():
    assert set(NEEDED) <= set(replies("list_commands")[0].split())
    lines = "known_command play", "known_command serve", "12 protocol_version", "serve", "3"
    assert replies(*lines) == [
        "= true",
        "= false",
        "=12 2",
        "? unknown command",
        "?3 unknown command",
    ]


def test_comments_blank_lines_and_control_characters_get_no_reply_and_quit_ends_it():
    assert replies("# hello", " \t", "na\x00me\t# who\r", "quit", "name") == ["= lazytree", "="]


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        ("play black a1", "illegal move"),
        ("play white f4", "illegal move"),
        ("play black pass", "illegal move"),
        ("play green f5", "syntax error"),
        ("play black", "syntax error"),
        ("genmove white", "illegal move: it is Black's turn"),
        ("boardsize 19", "unacceptable size"),
        ("boardsize x", "syntax error"),
        ("komi nan", "syntax error"),
        ("time_left b -1 0", "syntax error"),
        ("undo", "cannot undo"),
        ("final_score", "cannot score"),
    ],
)
def test_a_refusal_has_the_protocols_words_and_changes_nothing(line, reply):
    assert replies(line, "showboard") == [f"? {reply}", *replies("showboard")]


def test_genmove_plays_the_pipelines_move_and_undo_takes_it_back():
    move = pipe(Board.parse("f5"), *PLAIN).move
    _, answer, after, _, before = replies(
        "play B F5", "genmove white", "showboard", "undo", "showboard"
    )
    assert answer == f"= {move.upper()}"
    assert (after, before) == (f"= \n{Board.parse(f'f5 {move}')}", f"= \n{Board.parse('f5')}")


@pytest.mark.parametrize("passing", [["play black pass"], ["genmove b"], []])
def test_a_pass_may_be_sent_asked_for_or_left_out(passing):
    said = replies(*alternately("f5 f6 d3 g5 h5 h4 f7 h6"), *passing, "play white c5", "showboard")
    assert said[-1] == f"= \n{Board.parse('f5f6d3g5h5h4f7h6c5')}"
    assert set(said[:-1]) <= {"=", "= pass"}


def test_a_finished_game_has_a_score_less_the_komi_and_only_passes():
    lines = (
        "final_score",
        "genmove w",
        "play b pass",
        "komi +64.5",
        "final_score",
        "clear_board",
        "undo",
    )
    said = replies(*alternately("f5 f4 c3 c6 c5 d6 f3 c4 c7"), *lines)
    assert said[9:] == ["= B+64", "= pass", "=", "=", "= W+0.5", "=", "? cannot undo"]


def test_a_player_that_raises_is_a_refusal():
    said = replies("boardsize 4", "genmove b", "name", start=Board4(), thinking=lambda board: 1 / 0)
    assert (said[0], "ZeroDivisionError" in said[1], said[2]) == ("=", True, "= lazytree")


@pytest.mark.parametrize(
    ("lines", "least", "most"),
    [
        ([], 60, 60),
        (["time_settings 0 1 0"], 60, 60),
        (["time_settings 300 0 0"], 10, 30),
        (["time_settings 300 0 0", "time_left black 6 0"], 0.01, 0.3),
        (["time_settings 300 0 0", "time_left white 6 0"], 10, 30),
        (["time_settings 300 0 0", "time_left black 6 0", "clear_board"], 10, 30),
        (["time_settings 0 20 10"], 1.5, 1.99),
        (["time_settings 0 20 10", "time_left b 3 3"], 0.7, 0.99),
    ],
)
def test_the_clock_decides_a_moves_time(lines, least, most):
    allowed = []

    @player
    def noting(board, seat):
        allowed.append(seat.seconds)
        return seat.ask(at_random(), board)

    replies(*lines, "genmove black", thinking=noting())
    assert least <= allowed[0] <= most


@given(st.floats(4, 3600), st.floats(0, 30))
def test_a_side_that_takes_every_share_and_a_little_more_never_runs_out(seconds, increment):
    clock, board = GameClock(seconds, increment), Board()
    while board.outcome() is None:
        if board.turn is Board().turn:
            taken = clock.share(board) + 0.05
            assert taken < clock.left
            clock = clock.after(taken)
        board = board.play(board.moves()[0])
    assert increment or clock.left < max(seconds / 4, 4)


def test_a_vertex_keeps_its_case_where_the_capital_is_another_move():
    class Cases(NamedTuple):
        chosen: str = ""
        turn = MAX

        def moves(self):
            return [] if self.chosen else ["A1", "a1"]

        def play(self, move):
            return Cases(move)

        def outcome(self):
            return {"A1": -1, "a1": 1}.get(self.chosen)

    said = replies("genmove b", "final_score", start=Cases(), thinking=[game_tree, alphabeta()])
    assert said == ["= a1", "= B+1"]


def test_a_player_keeps_nothing_from_one_game_to_the_next():
    lengths = []

    @player
    def keeper(board, seat):
        (kept := seat.locker.keep("notes", lambda: nullcontext([]))).append(board)
        lengths.append(len(kept))
        return board.moves()[0]

    replies("genmove b", "genmove w", "clear_board", "genmove b", thinking=keeper())
    assert lengths == [1, 2, 1]
