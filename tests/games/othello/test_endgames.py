import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from more_itertools import first

from games import tictactoe
from games.othello import (
    Board,
    Board4,
    Solver,
    endgame,
    exact_leaves,
    fastest_first,
    late_outcome,
    parity,
    patterns,
    pure_endgame,
    weighted_discs,
)
from games.othello.playing import engine
from games.othello.records import read_games, read_problems
from lazytree import (
    MAX,
    Counts,
    LazytreeError,
    alphabeta,
    count_built,
    game_tree,
    minimax,
    pipe,
    prune,
    replay,
    tuned,
)
from lazytree.arena import Seat
from lazytree.errors import BudgetError
from lazytree.parallel import split
from lazytree.search import BestMoves, MTDf
from tests.games.othello import plain
from tests.games.othello.positions import boards, played

numba = pytest.importorskip("numba")

A_PASS_MATTERS = "-OXXXXXX/OOOOXX-X/OOOOOOXX/OXXXXXOX/OXXOOOXX/OXOXXXXX/OOOOXXXX/OXXXXXX- X"


def signed(squares):
    return squares - (squares >> 63 << 64)


@pytest.fixture(scope="module")
def rules():
    from games.othello.compiled import bits

    @numba.njit
    def ask(own, other, square):
        return bits.playable(own, other), bits.stable(own, other), bits.flips(own, other, square)

    return ask


@pytest.fixture
def without_numba(monkeypatch):
    monkeypatch.setitem(sys.modules, "numba", None)


@given(board=boards(1, 60))
def test_the_compiled_rules_are_those_of_the_board(rules, board):
    grid, (own, other) = board.grid, board.sides
    for square in (each for each in range(64) if not (own | other) >> each & 1):
        expected = (
            grid.playable(own, other),
            grid.stable(own, other),
            grid.flips(own, other, 1 << square),
        )
        assert rules(signed(own), signed(other), square) == tuple(map(signed, expected))


@settings(max_examples=60)
@given(boards(0, 6))
def test_the_pure_pipeline_gives_the_minimax_value(board):
    assert pure_endgame()(board).value == pipe(board, game_tree, minimax()).value


@settings(max_examples=150)
@given(boards(0, 10), st.integers(0, 12), st.booleans())
def test_the_compiled_solver_agrees_with_the_pure_pipeline(board, empties, by_mtdf):
    result = endgame(solver=Solver(empties), driver=MTDf() if by_mtdf else None)(board)
    assert result.value == pure_endgame()(board).value == replay(board, result.line).outcome()
    assert result.decided


@settings(max_examples=30)
@given(boards(7, 12))
def test_every_position_on_the_line_has_the_value(board):
    result = endgame(solver=Solver(9))(board)
    for plies in range(len(result.line)):
        assert late_outcome(replay(board, result.line[:plies])) == result.value


@given(boards(1, 13), st.integers(-66, 64), st.integers(1, 20))
def test_a_window_gives_the_value_inside_it_and_a_true_bound_outside(board, low, width):
    value = late_outcome(board)
    value = board.outcome() if value is None else value
    found = Solver(13).between(board, low, high := low + width)
    assert found == value or value <= found <= low or high <= found <= value


@settings(max_examples=30)
@given(boards(2, 8), st.sampled_from([None, 2]))
def test_both_rank_the_moves_alike(board, k):
    rankings = [solve(driver=BestMoves(k))(board).ranking for solve in (endgame, pure_endgame)]
    assert [each.value for each in rankings[0]] == [each.value for each in rankings[1]]


@settings(max_examples=30)
@given(boards(5, 9), st.sampled_from([minimax, alphabeta]))
def test_exact_leaves_let_a_shallow_pipeline_see_the_end(board, search):
    steps = game_tree, exact_leaves(board.empties - 1), prune(2), search(weighted_discs)
    assert pipe(board, *steps).value == pure_endgame()(board).value


def test_exact_leaves_end_the_deepening_and_leave_other_sizes_alone():
    board = played(3, 12)
    result = tuned(weighted_discs, depth=20, nodes=10**6, watch=exact_leaves(10))(board)
    assert (result.value, result.solved, result.depth) == (late_outcome(board), True, 2)
    assert endgame()(Board4()).value == -10


@pytest.mark.parametrize("solve", [pure_endgame, endgame])
def test_a_pass_flips_no_sign(solve):
    ranking = solve(driver=BestMoves())(Board.parse(A_PASS_MATTERS)).ranking
    assert [(each.move, each.value) for each in ranking] == [("g2", 6), ("a1", -4)]


def test_ffo_1_to_19_and_40_have_their_published_scores(data):
    problems = [*read_problems(data / "othello/ffo/fforum-1-19.obf")]
    for problem in problems:
        ranking = endgame(driver=BestMoves())(problem.board).ranking
        assert {each.move: each.value for each in ranking} == problem.scores
    assert pure_endgame()(problems[4].board).value == problems[4].value == 32
    fortieth = endgame()(first(read_problems(data / "othello/ffo/fforum-40-59.obf")).board)
    assert (len(problems), fortieth.line[0], fortieth.value) == (19, "a2", 38)


def test_a_wthor_game_has_its_theoretical_score(data):
    game = first(read_games(data / "othello/wthor/WTH_1985.wtb"))
    ((ply, outcome),) = game.solved.items()
    board = replay(Board(), game.moves[:ply])
    assert (board.empties, endgame()(board).value) == (24, outcome)


@given(boards(5, 40))
def test_fastest_first_counts_the_replies_and_parity_the_quarter(board):
    cells, (own, other) = plain.cells_of(board), "XO" if board.turn is MAX else "OX"
    for move, after in plain.successors(cells, own).items():
        replies = list(plain.successors(after, other))
        corners = [each for each in replies if each in ("a1", "h1", "a8", "h8")]
        quarter = "abcdefgh".index(move[0]) // 4, (int(move[1]) - 1) // 4
        empty = [at for at in cells if cells[at] == "-" and (at[0] // 4, at[1] // 4) == quarter]
        assert fastest_first(board, move) == -len(replies) - len(corners) or board.empties < 5
        assert parity(board, move) == len(empty) % 2


def test_the_endgame_order_builds_fewer_boards_than_tuned():
    ours, general = Counts(), Counts()
    for board in (played(seed, 10) for seed in range(5)):
        pure_endgame(watch=count_built(ours))(board)
        tuned(watch=count_built(general))(board)
    assert ours.built < general.built


@pytest.mark.parametrize("solve", [pure_endgame, endgame])
@pytest.mark.parametrize("limit", [{"nodes": 50}, {"seconds": 0.05}])
def test_a_budget_stops_a_solve_that_is_out_of_reach(solve, limit):
    with pytest.raises(BudgetError):
        solve(**limit)(played(1, 40))


def test_a_limit_stops_the_solver_in_the_middle_of_a_position():
    with pytest.raises(BudgetError):
        (solver := Solver(60, limit=100_000)).between(Board(), -1, 1)
    assert solver.positions < 1_000_000


def test_a_solver_that_was_stopped_again_and_again_gives_the_published_score(data):
    problem = first(read_problems(data / "othello/ffo/fforum-40-59.obf"))
    solver = Solver(20)
    for solver.limit in range(0, 1_000_000, 100_000):
        with pytest.raises(BudgetError):
            solver.between(problem.board, -66, 66)
    solver.limit = None
    assert solver.between(problem.board, -66, 66) == problem.value


def test_threads_may_share_a_solver(data):
    problems = [*read_problems(data / "othello/ffo/fforum-1-19.obf")]
    solver, interval = Solver(16), sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(4) as threads:
            found = list(threads.map(lambda each: solver.get(each.board).outcome, problems))
    finally:
        sys.setswitchinterval(interval)
    assert found == [each.value for each in problems]


STOPPING = """
import signal, threading
from games.othello import *
from lazytree import *
from lazytree.arena import at_random, match

late_outcome(Board.parse("X" * 62 + "O- X"))
endless = [game_tree, exact_leaves(60), minimax()]
signal.signal(signal.SIGINT, signal.default_int_handler)
solves = {"leaves": lambda board: pipe(board, *endless), "endgame": endgame(solver=Solver(60))}
for name, solve in solves.items():
    threading.Timer(0.5, signal.raise_signal, [signal.SIGINT]).start()
    try:
        solve(Board())
    except KeyboardInterrupt:
        print("interrupted", name)
print(match(Board(), endless, at_random(), games=2, timeout=0.3))
for thread in threading.enumerate()[1:]:
    thread.join()
"""


@pytest.fixture(scope="module")
def stopping():
    """It runs in another process, since a solver that cannot be stopped would hang the tests."""
    return subprocess.check_output([sys.executable, "-c", STOPPING], text=True, timeout=120)


@pytest.mark.parametrize("solve", ["leaves", "endgame"])
def test_ctrl_c_stops_the_compiled_solver(stopping, solve):
    assert f"interrupted {solve}" in stopping


def test_a_matchs_timeout_stops_the_compiled_solver(stopping):
    assert "losses=2" in stopping


def test_a_solve_can_be_split_over_workers():
    board = played(2, 14)
    result = split(endgame(), None)(board)
    assert result.value == late_outcome(board) == replay(board, result.line).outcome()


def test_a_second_start_compiles_nothing():
    program = (
        "from games.othello import *; from tests.games.othello.positions import played;"
        "print(endgame()(played(2, 14)).value)"
    )
    value = late_outcome(played(2, 14))
    env = os.environ | {"NUMBA_DEBUG_CACHE": "1"}
    said = subprocess.check_output([sys.executable, "-c", program], env=env, text=True)
    assert ("data loaded" in said, "saved" in said, said.split()[-1]) == (True, False, str(value))


def test_without_numba_the_stage_names_the_extra_and_the_rest_is_pure(without_numba):
    board = played(1, 8)
    with pytest.raises(LazytreeError, match='"solver" extra'):
        pipe(board, game_tree, exact_leaves())
    expected = pipe(board, game_tree, alphabeta()).value
    assert endgame()(board).value == Seat(Random()).ask(engine(), board).value == expected


def test_the_engine_solves_what_is_in_reach_and_estimates_the_rest():
    seat, late, early = Seat(Random()), played(5, 14), played(5, 40)
    solved = seat.ask(engine(depth=7), late)
    assert (solved.value, solved.solved) == (late_outcome(late), True)
    for board in late, early:
        assert seat.ask(engine(depth=3), board) == tuned(patterns, depth=3)(board)
        assert seat.ask(engine(seconds=0), board).move in board.moves()


def test_the_engine_estimates_where_the_solve_runs_out_of_time():
    def impatient(board, steps):
        if any(step.name == "endgame" for step in steps):
            raise BudgetError
        return pipe(board, *steps)

    result = Seat(Random(), impatient).ask(engine(depth=5), played(5, 10))
    assert (result.depth, result.solved) == (5, False)


def test_exact_leaves_refuses_another_game():
    with pytest.raises(LazytreeError, match="is for Othello"):
        pipe(tictactoe.Board(), game_tree, exact_leaves(12))
