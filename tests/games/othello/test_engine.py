import sys
from functools import cache
from random import Random

import pytest
from hypothesis import given

from games.othello import Board, Board6, classic, has_solver, patterns, pure_endgame
from games.othello.midgame import quickest_patterns, shipped_model
from games.othello.playing import engine, midgame
from lazytree import LazytreeError, Node, alphabeta, game_tree, pipe, prune, tuned
from lazytree.arena import Seat, match
from lazytree.errors import BudgetError
from lazytree.observe import compare
from lazytree.search import null_move
from tests.games.othello.positions import boards, played

needs_numba = pytest.mark.skipif(not has_solver(), reason="needs the solver extra")


@given(boards(0, 60))
def test_the_quickest_patterns_are_the_patterns_and_put_their_best_moves_first(board):
    evaluate, order = quickest_patterns()
    assert evaluate(board) == patterns(board)
    moves = list(board.moves())
    by_hand = sorted(moves, key=lambda move: -patterns(board.play(move)) * board.turn.sign)
    assert order.arrange(Node(board), moves) == by_hand


@needs_numba
def test_the_midgame_search_is_the_same_without_numba(monkeypatch):
    boards, search = [played(seed, 35) for seed in range(3)], midgame(depth=6)
    compiled = list(map(search, boards))
    monkeypatch.setitem(sys.modules, "numba", None)
    assert quickest_patterns()[0] is patterns
    assert list(map(search, boards)) == compiled


def test_the_midgame_search_builds_fewer_boards_than_tuned_and_solves_nothing():
    pipelines = {"midgame": midgame(depth=7), "tuned": tuned(patterns, depth=5)}
    guessed, exact = compare(played(0, 36), pipelines)
    assert guessed["built"] < exact["built"]
    assert midgame(depth=20)(played(0, 4)).solved is False


def test_on_the_same_boards_the_midgame_search_beats_tuned():
    assert match(Board(), midgame(nodes=300), tuned(patterns, nodes=300), games=10).score > 0.5


def test_every_stage_has_a_fit_for_every_depth_from_three():
    assert all(shipped_model().at(stage, depth) for stage in range(4) for depth in range(3, 20))


def test_the_midgame_search_is_for_the_standard_board_and_the_engine_for_any():
    with pytest.raises(LazytreeError, match="8×8"):
        midgame(depth=2)(Board6())
    result = Seat(Random()).ask(engine(classic, depth=3, seconds=60), Board6())
    assert result.value == tuned(classic, depth=3)(Board6()).value


def asked(board, solves):
    """The engine's answer if only so many of its solves end in time."""
    left = iter(range(solves))

    def run(board, steps):
        if steps[0].name == "endgame" and next(left, None) is None:
            raise BudgetError
        return pipe(board, *steps)

    return Seat(Random(), run).ask(engine(depth=5, seconds=600), board)


def test_the_engine_keeps_as_much_proof_as_it_had_time_for(monkeypatch):
    # A table that suits these ten empty squares spares each of the 90 engines 100 MB of new pages.
    monkeypatch.setattr("games.othello.playing.COMPILED_EMPTIES", 10)
    rescued, solve = 0, cache(pure_endgame())
    for board in (played(seed, 10) for seed in range(30)):
        if board.outcome() is not None:
            continue
        estimate, verdict, whole = (asked(board, solves) for solves in range(3))
        value = solve(board).value
        assert (whole.value, whole.solved, whole.depth) == (value, True, 10)
        assert estimate.solved is verdict.solved is False
        assert (verdict.value > 0, verdict.value < 0) == (value > 0, value < 0)
        if value * board.turn.sign > 0:
            assert solve(board.play(verdict.move)).value * value > 0
            rescued += solve(board.play(estimate.move)).value * value <= 0
    assert rescued


def test_the_engine_remembers_within_a_game_alone():
    def built(seat):
        (row,) = compare(
            played(0, 40), {"it": lambda board: seat.ask(engine(depth=7, seconds=60), board)}
        )
        return row["built"]

    seat = Seat(Random())
    first, again = built(seat), built(seat)
    seat.locker.close()
    assert again < first == built(seat)


def test_a_null_move_misses_a_win_by_zugzwang():
    board = Board.parse("XXX-O-X-/OXXOOX-O/OOOXXXOO/OOOXXOXO/OOOOXXXO/XOOOXXXO/--OOOXX-/---OXX-- X")
    tree, solve = pipe(board, game_tree, prune(4)), pure_endgame()
    right, wrong = (board.play(alphabeta(patterns, it)(tree).move) for it in ([], null_move()))
    assert solve(right).value > 0 > solve(right.after_null_move()).value
    assert solve(wrong).value < 0
