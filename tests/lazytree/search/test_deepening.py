from functools import partial
from itertools import count
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from more_itertools import nth, take

from games import connect4, tictactoe
from games.othello import Board, weighted_discs
from lazytree import (
    MAX,
    MIN,
    Counts,
    LazytreeError,
    alphabeta,
    count_built,
    fmap,
    from_nested,
    game_tree,
    leaf,
    minimax,
    pipe,
    tuned,
)
from lazytree.endgames import endgame_leaves, retrograde
from lazytree.errors import BudgetError, LimitError
from lazytree.horizons import horizon, quiescence
from lazytree.search import BestMoves, budget, deepen, pvs, transposition_table
from tests.toys import (
    Countdown,
    Toy,
    assert_best_play,
    estimate,
    finite_graphs,
    graphs,
    random_game,
    toy,
)

VALUES = [3, 0, 3, -2, 3, -2, 5, -2]  # published, for depths 1 to 8


@pytest.fixture
def clock(monkeypatch):
    """A clock that gains one second whenever it is read."""
    monkeypatch.setattr("lazytree.search.limits.now", count().__next__)


@pytest.mark.parametrize("search", [minimax, alphabeta])
def test_the_stream_is_lazy_and_goes_one_depth_at_a_time(search):
    counts = Counts()
    results = pipe(Board(), game_tree, count_built(counts), deepen(search(weighted_discs)))
    assert counts.built == 1
    assert [(each.depth, each.value) for each in take(4, results)] == list(enumerate(VALUES[:4], 1))
    assert max(counts.built_by_ply) == 4


@pytest.mark.parametrize(
    ("depth", "step", "depths"), [(5, 2, [1, 3, 5]), (4, 3, [1, 4]), (0, 2, [0])]
)
def test_steps_end_at_the_depth_asked_for(depth, step, depths):
    results = pipe(Board(), game_tree, deepen(alphabeta(weighted_discs), depth, step=step))
    assert [each.depth for each in results] == depths


@given(finite_graphs)
def test_it_stops_by_itself_at_the_first_solved_result(game):
    *earlier, final = pipe(game, game_tree, deepen(alphabeta(estimate)))
    assert final.solved
    assert not any(each.solved for each in earlier)
    assert_best_play(final, game, depth=None)


def test_it_goes_on_past_a_win_whose_margin_may_grow():
    results = pipe(toy(MAX, 1, toy(MAX, toy(MAX, 5))), game_tree, deepen(alphabeta(estimate)))
    assert [(each.value, each.decided, each.solved) for each in results] == [
        (1, True, False),
        (1, True, False),
        (5, True, True),
    ]


@pytest.mark.parametrize("driver", [None, BestMoves(2), BestMoves()])
def test_where_sooner_is_better_the_first_win_is_final(driver):
    for seed in range(30):
        board = nth(random_game(tictactoe.Board(), Random(seed)), 3 + seed % 2)
        early = tuned(tictactoe.open_lines, nodes=10**6, driver=driver)(board)
        full = pipe(board, game_tree, alphabeta(driver=driver))
        assert early.solved
        for ours, theirs in zip([early, *early.ranking], [full, *full.ranking], strict=True):
            assert (ours.value, len(ours.line)) == (theirs.value, len(theirs.line))


def test_a_quick_win_in_a_large_game_ends_the_stream():
    result = tuned(connect4.open_lines, nodes=10**6)(connect4.Board.parse("4455"))
    assert (result.value, result.depth, result.solved) == (18, 3, True)


class Quick(Toy):
    sooner_is_better = True


SLOW_WIN = Quick(MAX, (Quick(MAX, (Quick(MAX, (Quick(MAX, number=1),)),)),))
TWO_WINS = Quick(MAX, (SLOW_WIN, Quick(MIN, (Quick(MIN, number=1),))))


def test_a_distant_win_from_an_endgame_table_is_not_taken_as_final():
    result = tuned(estimate, nodes=100, watch=endgame_leaves(retrograde(SLOW_WIN)))(TWO_WINS)
    assert (result.line, result.depth) == ((1, 0), 2)


def test_a_win_past_an_uneven_horizon_is_not_taken_as_final():
    uneven = partial(horizon, beyond=quiescence(lambda state, move: state.turn is MAX))
    results = pipe(TWO_WINS, game_tree, deepen(alphabeta(estimate), horizon=uneven))
    assert [each.line for each in results][:2] == [(0, 0, 0, 0), (1, 0)]


def test_a_win_before_an_uneven_horizon_is_final():
    board = connect4.Board.parse("4455")
    uneven = partial(horizon, beyond=quiescence(lambda state, move: False))
    results = pipe(board, game_tree, deepen(alphabeta(connect4.open_lines), 5, horizon=uneven))
    assert [(each.depth, each.solved) for each in results][-1] == (3, True)


def test_a_search_that_stops_short_by_itself_is_not_solved():
    def stay(tree):
        return alphabeta(estimate)(leaf(tree.value))

    assert not any(each.solved for each in pipe(TWO_WINS, game_tree, deepen(stay, 3)))


def test_tic_tac_toe_is_solved_at_nine_plies():
    result = tuned(tictactoe.open_lines, seconds=1000)(tictactoe.Board())
    assert (result.value, result.depth, result.solved) == (0, 9, True)


def test_the_stated_150_plies_are_within_reach_and_end_the_stream():
    assert tuned()(Countdown(150)).value == -1
    result = tuned(nodes=10**6)(Countdown(5001))
    assert (result.depth, result.solved) == (150, False)


def test_a_full_stack_ends_the_stream_unless_a_depth_was_asked_for():
    search = alphabeta(lambda state: 0, [pvs()] + [transposition_table()] * 20)
    *_, result = pipe(Countdown(), game_tree, deepen(search))
    assert 20 < result.depth == len(result.line) < 150
    with pytest.raises(LimitError, match="too deep"):
        pipe(Countdown(), game_tree, deepen(search, 150), list)


def test_a_full_stack_at_the_first_depth_is_an_error():
    endless = partial(horizon, beyond=fmap(lambda node: node))
    with pytest.raises(LimitError, match="too deep"):
        pipe(Countdown(), game_tree, deepen(alphabeta(lambda state: 0), horizon=endless), list)


@given(graphs, st.integers(1, 200))
def test_a_node_budget_is_kept_and_gives_the_last_finished_result(game, nodes):
    counts = Counts()
    result = tuned(estimate, nodes=nodes, depth=6, watch=count_built(counts))(game)
    assert counts.built <= nodes
    assert result.move in game.moves()
    if result.depth:
        assert_best_play(result, game, result.depth)


@pytest.mark.usefixtures("clock")
def test_more_time_goes_deeper_and_every_result_is_a_finished_one():
    results = [tuned(weighted_discs, seconds=ticks)(Board()) for ticks in (20, 200, 2000)]
    assert 0 < results[0].depth < results[1].depth < results[2].depth
    assert [each.value for each in results] == [VALUES[each.depth - 1] for each in results]


@pytest.mark.usefixtures("clock")
def test_no_board_is_built_after_the_deadline():
    counts = Counts()
    tuned(weighted_discs, seconds=500, watch=count_built(counts))(Board())
    assert 0 < counts.built <= 500


@pytest.mark.parametrize("limit", [{"seconds": 0}, {"nodes": 0}, {"nodes": 3}])
def test_no_time_still_gives_a_legal_move(limit):
    result = tuned(weighted_discs, **limit)(Board())
    assert (result.move, result.depth, result.solved) == ("d3", 0, False)


def test_no_time_claims_no_ending_even_if_the_first_move_ends_the_game():
    result = tuned(estimate, nodes=0)(Toy(MAX, toy(MAX, -5, 9).options, number=2))
    assert (result.value, result.line, result.decided) == (2, (0,), False)


def test_no_time_in_a_finished_game_gives_its_outcome():
    result = tuned(seconds=0)(Countdown(0))
    assert (result.value, result.move) == (-1, None)


def test_a_budget_stops_any_search_and_starts_anew_for_each_tree():
    limited = budget(nodes=10)
    with pytest.raises(BudgetError, match="after 10 nodes"):
        pipe(tictactoe.Board(), game_tree, limited, minimax())
    assert pipe([[3, 4], [8, 9]], from_nested, limited, minimax()).value == 8


@pytest.mark.parametrize("error", [TypeError, IndexError, LimitError])
def test_an_evaluators_error_is_not_taken_for_the_end_of_the_stream(error):
    def evaluate(state):
        if state.stones < 7:
            raise error("mine")
        return 0

    with pytest.raises(error, match="mine") as raised:
        tuned(evaluate, seconds=1000)(Countdown(9))
    assert raised.value.__context__ is None


@pytest.mark.parametrize(
    "limit",
    [{"seconds": -1}, {"seconds": float("nan")}, {"seconds": "1"}, {"nodes": 1.5}, {"depth": -1}],
)
def test_a_bad_limit_is_named(limit):
    with pytest.raises(LazytreeError, match=f"{next(iter(limit))} must be"):
        tuned(weighted_discs, **limit)(Board())
