from functools import partial
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from toolz import last, pipe

from games import connect4, nim, othello
from lazytree import (
    Counts,
    alphabeta,
    count_built,
    expectimax,
    force,
    from_nested,
    game_tree,
    keep_first,
    minimax,
    prune,
    tuned,
)
from lazytree.arena import match
from lazytree.endgames import endgame_leaves, retrograde
from lazytree.errors import PipelineError
from lazytree.horizons import drop_symmetric, horizon, keep_best, quiescence
from lazytree.parallel import split, splitting
from lazytree.search import BestMoves, MTDf, deepen
from lazytree.steps import steps_of
from tests.toys import (
    assert_best_play,
    estimate,
    expectation,
    finite_graphs,
    graphs,
    random_game,
    toy_games,
    typed_trees,
)

EXACT = {
    "minimax": lambda depth: [game_tree, prune(depth), minimax(estimate)],
    "alphabeta": lambda depth: [game_tree, prune(depth), alphabeta(estimate)],
    "eager": lambda depth: [game_tree, prune(depth), force, alphabeta(estimate)],
    "mirrors": lambda depth: [game_tree, drop_symmetric(), prune(depth), alphabeta(estimate)],
}
NOISY = quiescence(lambda state, move: move == 1, max_plies=3)
SHAPED = {
    "tuned": lambda depth: tuned(estimate, depth=depth),
    "mtdf": lambda depth: tuned(estimate, depth=depth, driver=MTDf()),
    "tuned mirrors": lambda depth: tuned(estimate, depth=depth, watch=drop_symmetric()),
    "type B": lambda depth: [game_tree, keep_best(estimate, 2), prune(depth), alphabeta(estimate)],
    "first two": lambda depth: [game_tree, keep_first(2), prune(depth), alphabeta(estimate)],
    "quiet": lambda depth: [game_tree, horizon(depth - 1, beyond=NOISY), alphabeta(estimate)],
    "deeper and quiet": lambda depth: [
        game_tree,
        deepen(alphabeta(estimate), depth, horizon=partial(horizon, beyond=NOISY)),
        last,
    ],
}


@pytest.fixture(autouse=True, scope="module", params=[1, 12], ids="scout {}".format)
def short_sighted_scout(request):
    """Or the scout would search these small trees to the end, and always pick the best move."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(splitting, "SCOUTING_NODES", request.param)
        yield


@settings(max_examples=150)
@given(graphs | toy_games, st.integers(0, 5), st.sampled_from(list(EXACT)))
def test_a_split_search_gives_best_play_and_the_very_line_of_the_whole_one(state, depth, name):
    result = split(EXACT[name](depth), None)(state)
    assert_best_play(result, state, depth)
    assert result == pipe(state, *EXACT[name](depth))


@settings(max_examples=300)
@given(graphs | toy_games, st.integers(1, 5), st.sampled_from(list(SHAPED)))
def test_splitting_keeps_the_value_under_any_stages(state, depth, name):
    whole, result = (
        pipe(state, *steps_of(SHAPED[name](depth))),
        split(SHAPED[name](depth), None)(state),
    )
    assert (result.value, result.decided) == (whole.value, whole.decided)


@given(finite_graphs, st.integers(1, 6))
def test_a_split_search_is_solved_only_when_it_is_right(state, depth):
    result = split(tuned(estimate, depth=depth), None)(state)
    if result.solved:
        assert_best_play(result, state, None)
    assert_best_play(split(tuned(estimate), None)(state), state, None)


@given(graphs, st.sampled_from([None, 1, 2]), st.sampled_from([None, 3]))
def test_a_ranking_survives_splitting(state, k, seed):
    def ranking(result):
        return [(each.move, each.value) for each in result.ranking]

    search = tuned(estimate, depth=3, driver=BestMoves(k, seed))
    assert ranking(split(search, None)(state)) == ranking(search(state))


@given(typed_trees)
def test_chance_is_averaged_as_ever(text):
    state = from_nested(text).value.state
    assert split([game_tree, expectimax()], None)(state).value == pytest.approx(expectation(state))


def test_the_quickest_win_in_a_table_is_still_preferred():
    steps = [game_tree, endgame_leaves(retrograde(nim.Board())), alphabeta()]
    for state in random_game(nim.Board(), Random(1)):
        assert split(steps, None)(state) == pipe(state, *steps)


def test_a_quick_win_is_found_though_other_moves_would_take_for_ever():
    result = split(tuned(connect4.open_lines), None)(connect4.Board.parse("3344"))
    assert (result.value, result.solved) == (18, True)


def test_the_first_moves_line_gives_the_others_their_bound():
    state, steps = othello.Board.parse("f5d6c3d3c4f4"), [prune(5), alphabeta(othello.mobility)]
    shared, apart = Counts(), Counts()
    split([game_tree, *steps], None, counts=shared)(state)
    for move in state.moves():
        pipe(state.play(move), game_tree, count_built(apart), prune(4), steps[1])
    assert shared.built < 0.8 * apart.built


def test_a_split_search_is_a_player():
    assert match(nim.Board((1, 2)), split(tuned(), None), tuned(), games=2, plies=0).wins == 1


@pytest.mark.parametrize("limit", [{"nodes": 100}, {"seconds": 1}])
def test_a_budget_is_refused(limit):
    with pytest.raises(PipelineError, match="limit of depth"):
        split(tuned(estimate, **limit), None)(nim.Board())
