"""A tree knows its depth left, so layers may cut it shorter and `deepen` sees where it ends."""

from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from toolz import last

from games.othello import Board, weighted_discs
from lazytree import (
    Fact,
    Tree,
    alphabeta,
    depth_first,
    fmap,
    game_tree,
    leaf,
    minimax,
    pipe,
    prune,
    stage,
)
from lazytree.checks import check_tree
from lazytree.errors import PipelineError
from lazytree.horizons import horizon, only_move, prune_unless, quiescence
from lazytree.observe import compare, draw, step_through, trace
from lazytree.search import deepen, layer, pvs, score, shorten, transposition_table
from lazytree.tracing.narration import narrate
from tests import strangers
from tests.strangers import by_hand, cut, looking_first
from tests.toys import assert_best_play, estimate, finite_graphs, graphs

search = alphabeta(weighted_discs)
noisy = quiescence(lambda state, move: move == 1, max_plies=2)


@stage(Fact.CUTS)
def by_the_last_move(tree, depth):
    def cut(tree, left):
        if left < 0 or (left <= 1 and tree.value.move == 0):
            return leaf(tree.value)
        return Tree(tree.value, lambda: (cut(child, left - 1) for child in tree.children()))

    return cut(tree, depth)


HORIZONS = {
    "prune": prune,
    "quiet": partial(horizon, beyond=noisy),
    "extended": partial(
        horizon, extend=only_move, free=lambda state, move: move == 2, beyond=noisy
    ),
    "declared": strangers.declared_cut,
    "by the last move": by_the_last_move,
    "unless": lambda depth: prune_unless(lambda node: node.move != 2, max_plies=depth),
}
SHORTER = {
    "prune": lambda tree: prune(1)(tree),
    "shorten": partial(shorten, plies=1),
    "shorten twice": lambda tree: shorten(shorten(tree, 1), 1),
    "declared": strangers.declared_cut(1),
    "horizon": horizon(1),
    "unless": prune_unless(lambda node: node.move != 0, max_plies=9),
    "by hand": partial(cut, 1),
    "by a generator": partial(strangers.cut_by_a_generator, 1),
}


def shape(tree):
    return [(node.state, node.ply, node.move, node.depth_left) for node in depth_first(tree)]


@pytest.mark.parametrize("shorter", SHORTER)
def test_a_shallow_search_first_does_not_poison_the_table(shorter):
    layers = [transposition_table(), looking_first(SHORTER[shorter], ply=1)]
    board = Board.parse("f5d6c3d3c4f4")
    assert pipe(board, game_tree, prune(5), alphabeta(weighted_discs, layers)).value == 4


@settings(max_examples=600)
@given(
    graphs,
    st.integers(0, 5),
    st.sampled_from(list(HORIZONS)),
    st.sampled_from(list(SHORTER)),
    st.sampled_from([None, 0, 1, 2]),
    st.randoms(use_true_random=False),
)
def test_a_table_is_sound_under_any_horizon_and_any_shorter_cut(
    start, depth, kind, shorter, ply, random
):
    if shorter.startswith("by") and kind in ("quiet", "extended", "by the last move"):
        return  # an unmarked leaf at or past such a horizon cannot be told from a true one
    layers = random.sample([transposition_table(), looking_first(SHORTER[shorter], ply), pvs()], 3)
    tree = pipe(start, game_tree, HORIZONS[kind](depth))
    assert alphabeta(estimate, layers)(tree).value == minimax(estimate)(tree).value


@given(
    graphs, st.integers(0, 5), st.integers(0, 6), st.sampled_from(["prune", "quiet", "declared"])
)
def test_a_shortened_tree_is_the_one_that_a_nearer_horizon_gives(start, depth, plies, kind):
    tree, nearer = (HORIZONS[kind](d)(game_tree(start)) for d in (depth, max(depth - plies, 0)))
    assert shape(shorten(tree, plies)) == shape(nearer)


@given(graphs, st.integers(0, 4), st.integers(0, 4))
def test_the_nearer_of_two_cuts_gives_the_depth_left(start, one, other):
    for cutting in prune, strangers.declared_cut:
        nodes = pipe(start, game_tree, cutting(one), fmap(lambda n: n), prune(other), depth_first)
        assert all(node.depth_left == min(one, other) - node.ply for node in nodes)


def test_a_tree_with_no_horizon_cannot_be_shortened():
    with pytest.raises(PipelineError, match="needs a horizon"):
        shorten(game_tree(Board()), 1)


@pytest.mark.parametrize("step", [1, 2, 3])
@pytest.mark.parametrize(
    "steps",
    [
        lambda deepening: [partial(cut, 2), deepening(search)],
        lambda deepening: [partial(strangers.cut_by_a_generator, 2), deepening(search)],
        lambda deepening: [strangers.bare_cut(2), deepening(partial(by_hand, weighted_discs))],
        lambda deepening: [strangers.declared_cut(2), deepening(search)],
        lambda deepening: [prune(2), deepening(search)],
        lambda deepening: [deepening(lambda tree: search(cut(2, tree)))],
    ],
)
def test_deepen_ends_at_the_depth_where_its_tree_does(steps, step):
    results = pipe(Board(), game_tree, *steps(lambda it: deepen(it, 6, step=step)), list)
    depths = [result.depth for result in results]
    assert (depths[-1], results[-1].value, results[-1].solved) == (2, 0, False)
    assert depths == sorted(set(depths))


@given(finite_graphs, st.integers(1, 3))
def test_a_search_that_stops_at_its_own_depth_is_solved_only_when_it_is_right(start, depth):
    own = partial(strangers.to_its_own_depth, estimate, depth)
    if (result := pipe(start, game_tree, deepen(own, 20), last)).solved:
        assert_best_play(result, start, None)


@given(finite_graphs)
def test_a_layer_that_looks_first_does_not_keep_a_search_from_being_solved(start):
    result = pipe(start, game_tree, deepen(alphabeta(estimate, looking_first()), 20), last)
    assert result.solved
    assert_best_play(result, start, None)


@given(finite_graphs)
def test_nothing_that_rests_on_a_guess_is_solved(start):
    guessing = layer(Fact.GUESSES)(lambda step: step)()
    selective = stage(Fact.GUESSES)(lambda tree: tree)()
    for steps in (
        [deepen(lambda tree: alphabeta(estimate, guessing)(tree), 15)],
        [selective, deepen(partial(by_hand, estimate), 15)],
    ):
        assert not any(result.solved for result in pipe(start, game_tree, *steps))


@given(graphs, st.integers(1, 4), st.sampled_from(["prune", "shorten", "by hand"]))
def test_a_side_search_is_counted_and_told_and_misleads_no_interval(start, depth, shorter):
    calls = []

    def noted(state):
        calls.append(state)
        return estimate(state)

    def truth(path):
        tree = prune(depth)(game_tree(start))
        for move in path:
            tree = next(child for child in tree.children() if child.value.move == move)
        return true_score(tree)

    def true_score(tree):
        choose = max if str(tree.value.state.turn) == "MAX" else min
        return choose(map(true_score, tree.children()), default=None) or score(tree.value, estimate)

    layers = [transposition_table(), looking_first(SHORTER[shorter])]
    steps = [game_tree, prune(depth), alphabeta(noted, layers)]
    (row,) = compare(start, {"": steps})
    assert row["evaluated"] >= len(set(map(id, calls)))
    for moment in narrate(trace(start, *steps)):
        assert moment.known.low <= truth(moment.event.path) <= moment.known.high
    assert moment.known.low == moment.known.high
    assert f"{row['evaluated']} evaluated" in str(draw(start, *steps))
    assert step_through(start, *steps).html()


def test_a_search_that_reads_only_the_depth_left_is_deepened_all_the_way():
    def over_states(tree):
        return strangers.over_states(weighted_discs, tree.value.depth_left, tree.value.state)

    results = pipe(Board(), game_tree, deepen(over_states, 4))
    assert [(each.depth, each.value) for each in results] == [(1, 3), (2, 0), (3, 3), (4, -2)]


@settings(max_examples=300)
@given(finite_graphs, st.sampled_from(["prune", "shorten", "by hand"]), st.booleans())
def test_a_layer_that_answers_from_a_shorter_tree_gives_no_false_proof(start, shorter, tabled):
    @layer
    def reducing(step):
        def reduced(search, tree, alpha, beta):
            is_reduced = tree.value.ply == 1 and tree.value.move == 1
            return step(search, SHORTER[shorter](tree) if is_reduced else tree, alpha, beta)

        return reduced

    searching = alphabeta(estimate, [reducing(), *[transposition_table()] * tabled])
    if (result := pipe(start, game_tree, deepen(searching, 20), last)).solved:
        assert_best_play(result, start, None)


def test_a_cut_that_hides_its_depth_is_refused():
    hiding = stage(Fact.CUTS)(lambda tree, plies: cut(plies, tree))
    with pytest.raises(PipelineError, match="name its number of plies depth"):
        hiding(2)(game_tree(Board()))


def test_a_cut_by_hand_passes_for_prune_in_a_check():
    tree = game_tree(Board())
    assert "agree with the model" in check_tree(cut(2, tree), like=prune(2)(tree))
