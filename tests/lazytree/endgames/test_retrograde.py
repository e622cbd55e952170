from functools import reduce
from itertools import product
from operator import xor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games import connect4, nim, othello, tictactoe
from lazytree import (
    CHANCE,
    MAX,
    MIN,
    Counts,
    LazytreeError,
    alphabeta,
    count_built,
    game_tree,
    pipe,
    prune,
    tuned,
)
from lazytree.endgames import endgame_leaves, retrograde
from lazytree.errors import LimitError
from tests.toys import Countdown, Spot, finite_graphs, graphs, toy, worth


def by_value_iteration(graph):
    """(outcome, distance) of each position, as the limit of ever deeper minimax."""

    def rank(verdict):
        outcome, distance = verdict
        return outcome, 0 if outcome == 0 else -distance if outcome > 0 else distance

    def backed_up(turn, number, edges):
        if not edges:
            return (number, 0) if number else (0, None)
        choose = max if turn is MAX else min
        outcome, distance = choose((verdicts[index] for index, _ in edges), key=rank)
        return (outcome, distance + 1) if outcome else (0, None)

    verdicts = [(0, None)] * len(graph)
    for _ in range(len(graph) ** 2):
        verdicts = [backed_up(*position) for position in graph]
    return verdicts


@settings(max_examples=400)
@given(graphs)
def test_every_position_of_a_game_with_cycles_gets_its_outcome_and_distance(game):
    spots = [Spot(game.graph, index, mirrored=True) for index in range(len(game.graph))]
    table = retrograde(*spots)
    assert [table[spot] for spot in spots] == by_value_iteration(game.graph)


def test_nims_table_agrees_with_the_xor_rule():
    table = retrograde(*(nim.Board((1, 3, 5, 7), turn) for turn in (MAX, MIN)))
    for heaps in product(range(2), range(4), range(6), range(8)):
        mover_wins = reduce(xor, heaps) != 0
        verdicts = [table.get(nim.Board(heaps, turn)) for turn in (MAX, MIN)]
        assert [each.winner for each in verdicts] == ([MAX, MIN] if mover_wins else [MIN, MAX])


def test_tic_tac_toe_has_765_positions_up_to_symmetry_and_is_drawn():
    table = retrograde(tictactoe.Board())
    assert (len(table), table[tictactoe.Board()]) == (765, (0, None))


def test_a_margin_is_kept():
    assert retrograde(othello.Board4())[othello.Board4()].outcome == -10


def test_a_game_too_deep_to_search_is_no_trouble():
    assert retrograde(Countdown(5001))[Countdown(5001)] == (1, 5001)


def test_a_position_outside_the_table_is_unknown():
    table = retrograde(nim.Board((1, 2)))
    assert nim.Board((0, 2), MIN) in table
    assert (nim.Board((9,)) in table, table.get(nim.Board((9,)))) == (False, None)
    with pytest.raises(KeyError):
        table[nim.Board((9,))]


@settings(max_examples=200)
@given(finite_graphs, st.integers(0, 13))
def test_known_leaves_change_neither_the_value_nor_the_distance(game, index):
    table = retrograde(Spot(game.graph, index % len(game.graph)))
    result = tuned(watch=endgame_leaves(table))(game)
    best, end = worth(game, None), game
    assert result.line
    for ply, move in enumerate(result.line, start=1):
        end = end.play(move)
        assert worth(end, None, ply) == best
    assert result.value == (table[end].outcome if end.options else end.number)


@given(graphs)
def test_playing_by_the_table_wins_in_the_stated_number_of_plies(game):
    table = retrograde(game)
    outcome, distance = table[game]
    for _ in range(distance or 20):
        if game.options:
            game = game.play(pipe(game, game_tree, endgame_leaves(table), alphabeta()).move)
    assert (game.outcome() or 0) == outcome


def test_a_table_sees_past_the_horizon():
    board, counts = nim.Board((4, 5, 6)), Counts()
    known = endgame_leaves(retrograde(*map(board.play, board.moves())))
    result = pipe(board, game_tree, count_built(counts), prune(1), known, alphabeta())
    assert (result.value, result.decided, counts.built) == (1, True, 16)
    assert reduce(xor, board.play(result.move).heaps) == 0


def test_a_game_past_the_limit_is_refused_with_advice():
    assert len(retrograde(tictactoe.Board(), limit=765)) == 765
    with pytest.raises(LimitError, match=r"limit of 764 positions. Start from a later position"):
        retrograde(tictactoe.Board(), limit=764)


def test_few_positions_with_very_many_moves_are_refused_too():
    with pytest.raises(LimitError, match="passes 100,000 moves"):
        retrograde(nim.Board((2000,)), limit=5000)


def test_a_table_of_another_game_is_refused():
    known = endgame_leaves(retrograde(nim.Board()))
    with pytest.raises(LazytreeError, match=r"for games.nim.Board, not games.connect4"):
        pipe(connect4.Board(), game_tree, known)


@pytest.mark.parametrize(
    ("starts", "cause"),
    [
        ([], r"write retrograde\(Board\(\)\)"),
        ([game_tree(nim.Board())], "not a tree"),
        ([nim.Board(), tictactoe.Board()], "one game"),
        ([toy(MAX, toy(CHANCE, 1, 2))], "turn is CHANCE at ply 1"),
    ],
)
def test_what_cannot_have_a_table_is_named(starts, cause):
    with pytest.raises(LazytreeError, match=cause):
        retrograde(*starts)


def test_a_pruned_tree_cannot_pass_for_the_whole_game():
    with pytest.raises(LazytreeError, match="whole game"):
        retrograde(tictactoe.Board(), watch=prune(2))
