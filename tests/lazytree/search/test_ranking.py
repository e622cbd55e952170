from hypothesis import given, settings
from hypothesis import strategies as st

from games import othello, tictactoe
from lazytree import MAX, Counts, alphabeta, count_built, from_nested, game_tree, pipe, prune, tuned
from lazytree.search import BestMoves
from tests.toys import assert_best_play, estimate, graphs, toy, worth


def plain(depth, driver):
    return lambda game: pipe(game, game_tree, prune(depth), alphabeta(estimate, driver=driver))


def preset(depth, driver):
    return tuned(estimate, depth=depth, driver=driver)


@settings(max_examples=300)
@given(
    graphs, st.integers(1, 5), st.sampled_from([None, 1, 2, 9]), st.sampled_from([plain, preset])
)
def test_the_best_k_are_exact_and_in_order_each_with_its_line(game, depth, k, search):
    result = search(depth, BestMoves(k))(game)
    expected = sorted(
        game.moves(), key=lambda move: worth(game.play(move), depth, 1), reverse=game.turn is MAX
    )
    assert [each.move for each in result.ranking] == expected[:k]
    assert (result.value, result.line) == (result.ranking[0].value, result.ranking[0].line)
    for each in result.ranking:
        assert_best_play(each, game.play(each.move), depth, ply=1)


@settings(max_examples=30)
@given(graphs, st.integers(1, 3))
def test_seeds_choose_every_truly_equal_move_and_no_other(game, depth):
    best = {move for move in game.moves() if worth(game.play(move), depth, 1) == worth(game, depth)}
    chosen = [plain(depth, BestMoves(1, seed))(game).move for seed in range(40)]
    assert set(chosen) == best
    assert chosen[:5] == [preset(depth, BestMoves(1, seed))(game).move for seed in range(5)]


def test_a_bound_at_the_root_is_not_taken_for_a_tie():
    searches = (alphabeta(driver=BestMoves(1, seed)) for seed in range(40))
    assert {pipe([[5, 7], [5, -9]], from_nested, search).move for search in searches} == {0}


def test_a_slower_win_is_no_tie():
    searches = (alphabeta(driver=BestMoves(1, seed)) for seed in range(40))
    assert {pipe(toy(MAX, toy(MAX, 1), 1), game_tree, search).move for search in searches} == {1}


def test_two_plies_of_open_lines_give_the_textbook_scores():
    result = tuned(tictactoe.open_lines, depth=2, driver=BestMoves())(tictactoe.Board())
    by_cell = sorted(result.ranking, key=lambda each: each.move)
    assert [each.value for each in by_cell] == [-1, -2, -1, -2, 1, -2, -1, -2, -1]


def test_fewer_moves_cost_fewer_boards():
    def built(k):
        counts, board = Counts(), othello.Board.parse("f5d6c3d3c4f4f6")
        tuned(othello.weighted_discs, depth=5, driver=BestMoves(k), watch=count_built(counts))(
            board
        )
        return counts.built

    assert built(1) < built(3) < built(None)


def test_a_finished_game_has_no_ranking():
    assert pipe(3, from_nested, alphabeta(driver=BestMoves())).ranking == ()
