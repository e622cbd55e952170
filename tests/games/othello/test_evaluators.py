from collections import Counter
from itertools import product
from pathlib import Path

import pytest
from hypothesis import given, settings

import games.othello
from games.othello import (
    Board,
    Board4,
    Board6,
    classic,
    classic_features,
    pattern_features,
    patterns,
    weighted_discs,
)
from games.othello.evaluators import shipped_patterns
from games.othello.features import SHAPES
from lazytree import MAX, MIN, LazytreeError, depth_first, game_tree, tuned
from lazytree.arena import match
from tests.games.othello import plain
from tests.games.othello.positions import boards, played

TURNS = [
    lambda x, y, flip=flip: flip[2](7 - x if flip[0] else x, 7 - y if flip[1] else y)
    for flip in product((0, 1), (0, 1), (lambda x, y: (x, y), lambda x, y: (y, x)))
]


def contents(board):
    """Each pattern's shape and cells as the mover sees them, square by square."""
    cells = plain.cells_of(board)
    own = "X" if board.turn is MAX else "O"
    found = {}
    for shape, turn in product(SHAPES, TURNS):
        squares = [turn("abcdefgh".index(name[0]), int(name[1]) - 1) for name in shape.split()]
        reading = "".join(
            "-" if cells[at] == "-" else "+" if cells[at] == own else "o" for at in squares
        )
        place = shape, frozenset(squares)
        found[place] = min(reading, found.get(place, reading))
    return Counter((shape, reading) for (shape, _), reading in found.items())


@given(boards(1, 60), boards(1, 60))
def test_two_positions_share_an_entry_for_each_pattern_that_is_filled_alike(one, other):
    entries = [Counter(pattern_features(board).indices[:-1]) for board in (one, other)]
    assert (entries[0] & entries[1]).total() == (contents(one) & contents(other)).total()
    assert sorted(entries[0].values()) == sorted(contents(one).values())


@given(boards(1, 60))
def test_estimates_are_the_same_in_a_mirror_and_opposite_with_the_colours_swapped(board):
    swapped = Board(board.white, board.black, MIN if board.turn is MAX else MAX)
    images = zip(board.grid.images(board.black), board.grid.images(board.white), strict=True)
    mirrored = [Board(black, white, board.turn) for black, white in images]
    for evaluate in classic, patterns:
        assert {evaluate(each) for each in mirrored} == {-evaluate(swapped)}


@given(boards(0, 60))
def test_frontier_corners_and_x_squares_match_a_count_square_by_square(board):
    cells, found = plain.cells_of(board), classic_features(board)
    x_squares = {(1, 1): (0, 0), (6, 1): (7, 0), (1, 6): (0, 7), (6, 6): (7, 7)}

    def is_frontier(at):
        return any(
            cells.get((at[0] + x, at[1] + y)) == "-" for x, y in product((-1, 0, 1), repeat=2)
        )

    assert found["frontier"] == plain.balance(cells, is_frontier)
    assert found["corners"] == plain.balance(cells, lambda at: at in x_squares.values())
    assert found["x_squares"] == plain.balance(
        cells, lambda at: cells.get(x_squares.get(at)) == "-"
    )
    assert found["mobility"] == len(plain.successors(cells, "X")) - len(
        plain.successors(cells, "O")
    )


@settings(max_examples=40)
@given(boards(3, 6))
def test_no_game_flips_a_stable_disc(board):
    blacks = board.grid.stable(board.black, board.white)
    whites = board.grid.stable(board.white, board.black)
    for node in depth_first(game_tree(board)):
        assert (node.state.black & blacks, node.state.white & whites) == (blacks, whites)


def test_stability_spreads_from_a_corner_and_fills_a_full_board():
    board = Board4.parse("XXXO/XX-O/X-OX/---- X")
    assert board.grid.names(board.grid.stable(board.black, board.white)) == (
        *("a1", "b1", "c1", "a2", "b2", "a3"),
    )
    full = played(1, 0)
    assert full.grid.stable(full.black, full.white) == full.black


def test_the_patterns_refuse_a_small_board_and_name_the_evaluator_that_takes_one():
    with pytest.raises(LazytreeError, match="use the evaluator classic"):
        patterns(Board6())
    assert classic(Board6()) == 0


def test_a_lead_counts_for_less_only_if_the_leader_is_near_a_wipe_out():
    rows = "-------- -------- --OOOO-- -OOOOOO- -OOXOOO- --OOOO-- -------- --------"
    lone, even = Board.parse(f"{rows} X"), played(1, 30)
    assert patterns(lone) == shipped_patterns()(lone) / 8 > 0
    assert patterns(even) == shipped_patterns()(even)


def test_the_shipped_weights_are_small_and_credit_their_games():
    assert (Path(games.othello.__file__).parent / "patterns.json.gz").stat().st_size < 2_000_000
    assert "WTHOR" in shipped_patterns().notes["credit"]


def test_the_manual_has_the_held_out_error_of_the_shipped_weights():
    manual = (Path(games.othello.__file__).parents[2] / "docs/games/othello.md").read_text(
        encoding="utf-8"
    )
    rows = [
        f"| {each['mean']:.1f} | {each['rms']:.1f} |" for each in shipped_patterns().notes["errors"]
    ]
    assert (len(rows), [row for row in rows if row not in manual]) == (12, [])


@pytest.mark.parametrize(("better", "worse"), [(classic, weighted_discs), (patterns, classic)])
def test_each_rung_of_the_ladder_beats_the_one_below(better, worse):
    tally = match(Board(), tuned(better, depth=1), tuned(worse, depth=1), games=40)
    assert tally.score_interval[0] > 0.5
