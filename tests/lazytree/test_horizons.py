from functools import partial, reduce

import pytest
from hypothesis import given
from hypothesis import strategies as st

from docs import kalah
from games import nim, othello
from lazytree import (
    MAX,
    MIN,
    Counts,
    LazytreeError,
    alphabeta,
    count_built,
    count_visited,
    depth_first,
    game_tree,
    minimax,
    pipe,
    prune,
    tuned,
)
from lazytree.horizons import horizon, only_move, prune_unless, quiescence
from lazytree.ordering import ByKey
from lazytree.search import STAND_PAT, deepen
from tests.toys import Countdown, Toy, estimate, graphs, moves_of, toy, worth


def odd(state, move):
    return move % 2


def is_one(state):
    return state.number == 1


def textbook_quiescence(game, depth, limit, ply=0):
    """The usual recursion, with the horizon inside the search."""
    here = worth(game, ply, ply)
    if not game.options or ply == depth + limit:
        return here
    is_free = ply >= depth and not is_one(game)
    moves = [move for move in game.moves() if not is_free or odd(game, move)]
    values = [textbook_quiescence(game.play(move), depth, limit, ply + 1) for move in moves]
    return (max if game.turn is MAX else min)(values + [here] * is_free)


@given(graphs, st.integers(0, 3), st.integers(0, 3))
def test_quiescence_agrees_with_the_textbook_recursion(game, depth, limit):
    quiet = horizon(depth, beyond=quiescence(odd, forced=is_one, max_plies=limit))
    result = pipe(game, game_tree, quiet, alphabeta(estimate))
    end = game
    for move in result.line:
        end = end.play(move)
    ply = len(result.line)
    assert worth(end, ply, ply) == textbook_quiescence(game, depth, limit)
    assert result.value == end.number


def test_quiescence_sees_the_recapture_that_a_fixed_depth_misses():
    grab = Toy(MIN, (toy(MAX, 0), Toy(MAX, (toy(MIN, 0),), number=-2)), number=3)
    game = Toy(MAX, (Toy(MIN, (toy(MAX, 0),), number=1), grab))
    assert pipe(game, game_tree, prune(1), alphabeta(estimate)).move == 1
    quiet = pipe(game, game_tree, horizon(1, beyond=quiescence(odd)), alphabeta(estimate))
    assert (quiet.move, quiet.value) == (0, 1)


def test_standing_pat_is_a_leaf_that_is_neither_built_nor_in_the_line():
    game, counts = Toy(MAX, (toy(MIN, 0), toy(MIN, 0)), number=2), Counts()
    tree = pipe(game, game_tree(order=ByKey(odd)), count_built(counts), quiescence(odd))
    result = pipe(tree, count_visited(counts), minimax(estimate))
    assert (result.value, result.line) == (2, ())
    assert (counts.built, counts.visited, counts.evaluated) == (2, 3, 2)
    pat = next(tree.children())
    assert (pat.value.move, pat.value.state, pat.value.ply, moves_of(pat)) == (
        STAND_PAT,
        game,
        0,
        [],
    )


def test_there_is_no_standing_pat_where_a_reply_is_forced():
    tree = pipe(Toy(MAX, toy(MAX, 5, 6, 7).options, 1), game_tree, quiescence(odd, forced=is_one))
    assert moves_of(tree) == [0, 1, 2]


def test_with_the_noisy_moves_first_no_quiet_board_is_built():
    def work(order):
        counts = Counts()
        board = othello.Board.parse("f5f6e6f4g7")
        quiet = horizon(2, beyond=quiescence(othello.takes_corner))
        nodes = pipe(board, game_tree(order=order), count_built(counts), quiet, depth_first)
        return sum(node.move is not STAND_PAT for node in nodes), counts.built

    (needed, built_in_order), (needed_too, built) = work(ByKey(othello.takes_corner)), work(())
    assert needed == needed_too == built_in_order < built


@given(graphs, st.integers(0, 4))
def test_a_plain_horizon_is_prune_with_the_depth_left(game, depth):
    nodes, pruned = (
        pipe(game, game_tree, cut(depth), depth_first, list) for cut in (horizon, prune)
    )
    assert nodes == pruned
    assert [node.depth_left for node in nodes + pruned] == [depth - each.ply for each in nodes] * 2


def test_a_forced_move_costs_no_depth():
    game = toy(MAX, toy(MIN, toy(MAX, toy(MIN, 1, 2), toy(MIN, 3, 4))), -1)
    assert pipe(game, game_tree, prune(3), alphabeta(estimate)).value == 0
    extended = pipe(game, game_tree, horizon(3, extend=only_move), alphabeta(estimate))
    assert (extended.value, extended.line) == (3, (0, 0, 1, 0))


@pytest.mark.parametrize("extend", [only_move, lambda node: node.move == othello.PASS])
def test_a_pass_costs_no_depth(extend):
    tree = game_tree(othello.Board.parse("f5f6d3g5h5h4f7"))
    for cut, plies in (horizon(2), 2), (horizon(2, extend=extend), 3):
        (after_h6,) = (child for child in cut(tree).children() if child.value.move == "h6")
        assert moves_of(after_h6) == [othello.PASS]
        assert max(node.ply for node in depth_first(after_h6)) == plies


def test_endless_extensions_and_endless_noise_are_cut_off():
    endless = horizon(3, extend=only_move, beyond=quiescence(odd))
    nodes = pipe(Countdown(5001), game_tree, endless, depth_first)
    assert max(node.ply for node in nodes) == 2 * 3 + 16


def test_deepening_takes_any_horizon():
    search = deepen(alphabeta(lambda state: 0), horizon=partial(horizon, extend=only_move))
    assert [len(result.line) for result in pipe(Countdown(7), game_tree, search)] == [2, 4, 6, 7]


@given(graphs, st.integers(0, 4))
def test_prune_unless_agrees_with_the_textbook_recursion(game, limit):
    def textbook(state, ply):
        if not state.options or ply == limit or is_one(state):
            return worth(state, ply, ply)
        values = (textbook(state.play(move), ply + 1) for move in state.moves())
        return (max if state.turn is MAX else min)(values)

    cut = prune_unless(lambda node: not is_one(node.state), max_plies=limit)
    line = pipe(game, game_tree, cut, alphabeta(estimate)).line
    end = reduce(lambda state, move: state.play(move), line, game)
    assert worth(end, len(line), len(line)) == textbook(game, 0)


def test_a_free_move_costs_no_depth_but_a_line_is_at_most_twice_as_long():
    def depths(free):
        tree = pipe(
            nim.Board((9,)), game_tree(order=lambda node, moves: moves[-1:]), horizon(2, free=free)
        )
        return [node.depth_left for node in depth_first(tree)]

    assert depths(lambda board, move: board.heaps == (8,)) == [2, 1, 1, 0]
    assert depths(lambda board, move: True) == [2, 2, 2, 1, 0]


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_tuned_has_the_minimax_value_under_free_moves(depth):
    start, turns = (
        kalah.Board.parse("3 3 3 0 / 3 3 3 0 / S"),
        partial(horizon, free=kalah.goes_again),
    )
    plain = pipe(start, game_tree, turns(depth), minimax(kalah.stores))
    assert tuned(kalah.stores, depth=depth, horizon=turns)(start).value == plain.value


def test_a_test_of_moves_is_sent_to_its_place():
    with pytest.raises(LazytreeError, match="goes in free="):
        pipe(kalah.Board(), game_tree, horizon(2, extend=kalah.goes_again))
