from contextlib import suppress
from itertools import product

import pytest

from games.tictactoe import Board
from lazytree import (
    Counts,
    IllegalMoveError,
    LazytreeError,
    alphabeta,
    count_visited,
    game_tree,
    minimax,
    pipe,
    replay,
)


def test_the_whole_tree_has_the_published_size_and_is_a_draw():
    counts = Counts()
    result = pipe(Board(), game_tree, count_visited(counts), minimax())
    assert (counts.visited, counts.evaluated) == (549_946, 255_168)
    assert (result.value, result.decided, len(result.line)) == (0, True, 9)


def test_alphabeta_visits_the_reference_number_of_nodes_when_sooner_wins_count():
    counts = Counts()
    assert pipe(Board(), game_tree, count_visited(counts), alphabeta()).value == 0
    assert counts.visited == 20_866


def test_parse_accepts_exactly_the_5478_positions_that_can_arise():
    reachable, level = set(), {Board()}
    while level:
        reachable |= level
        level = {board.play(move) for board in level for move in board.moves()}
    accepted = set()
    for cells in product("XO.", repeat=9):
        with suppress(LazytreeError):
            accepted.add(Board.parse("".join(cells)))
    assert len(reachable) == 5478
    assert accepted == reachable


@pytest.mark.parametrize(
    "text",
    ["O...X...X", "o--/-x-/--x", "0 . .\r\n. X .\r\n. . X\r\n", "O...X...X O", "4, 0 8", "408"],
)
def test_a_position_reads_as_people_type_it(text):
    assert Board.parse(text) == Board("O...X...X")


def test_moves_replay_after_a_byte_order_mark():
    assert replay(Board(), "\ufeff4 0 8") == Board("O...X...X")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("XO", "neither nine cells"),
        ("X........ X", "cannot arise"),
        ("4 4", 'move 2: "4" is not legal for O; legal: 0 1 2 3 5 6 7 8'),
        ("0 3 1 4 2 5", "move 6: .* the game is over"),
    ],
)
def test_a_bad_position_says_why(text, message):
    with pytest.raises(LazytreeError, match=message):
        Board.parse(text)


@pytest.mark.parametrize("move", [4, -1, 9, "0"])
def test_an_illegal_move_raises(move):
    with pytest.raises(IllegalMoveError):
        Board().play(4).play(move)
