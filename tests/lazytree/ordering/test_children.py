from hypothesis import given
from hypothesis import strategies as st

from games import tictactoe
from lazytree import CHANCE, MAX, MIN, Counts, count_built, game_tree, minimax, pipe, prune
from lazytree.horizons import drop_symmetric, keep_best, keep_moves
from lazytree.ordering import ByKey, order_children
from tests.toys import estimate, graphs, moves_of, toy, worth


@given(graphs, st.integers(0, 3))
def test_children_come_best_first_for_whoever_moves(game, lookahead):
    tree = pipe(game, game_tree, order_children(estimate, lookahead=lookahead))
    worths = [worth(child.value.state, 1 + lookahead, ply=1) for child in tree.children()]
    assert worths == sorted(worths, reverse=game.turn is MAX)
    assert sorted(moves_of(tree)) == list(game.moves())


def test_ordering_children_builds_every_sibling_but_only_in_the_top_plies():
    counts = Counts()
    ordered = order_children(tictactoe.open_lines, top=1)
    centre = next(pipe(tictactoe.Board(), game_tree, count_built(counts), ordered).children())
    next(centre.children())
    assert dict(counts.built_by_ply) == {0: 1, 1: 9, 2: 1}


def test_type_b_can_miss_the_best_move():
    tree = pipe(toy(MAX, 1, toy(MIN, 9)), game_tree, prune(2))
    assert pipe(tree, minimax(estimate)).value == 9
    assert pipe(tree, keep_best(estimate, 1), minimax(estimate)).value == 1


@given(graphs, st.integers(1, 3))
def test_type_b_keeps_the_k_most_plausible_whatever_the_order_of_moves(game, k):
    plausible = sorted(
        game.moves(), key=lambda m: worth(game.play(m), 1, 1), reverse=game.turn is MAX
    )
    for order in (), ByKey(lambda state, move: move):
        assert moves_of(pipe(game, game_tree(order=order), keep_best(estimate, k))) == plausible[:k]


@given(st.sets(st.integers(0, 8)))
def test_kept_moves_come_in_the_trees_order_and_no_board_is_built_after_the_last(wanted):
    counts = Counts()
    tree = pipe(tictactoe.Board(), game_tree, count_built(counts), keep_moves(lambda _: wanted))
    assert moves_of(tree) == sorted(wanted)
    assert counts.built == 1 + len(range(max(wanted, default=-1) + 1))


def test_moves_may_be_kept_in_the_top_plies_only():
    [centre] = pipe(tictactoe.Board(), game_tree, keep_moves(lambda _: [4], top=1)).children()
    assert moves_of(centre) == [0, 1, 2, 3, 5, 6, 7, 8]


def test_nobody_chooses_among_the_outcomes_of_chance():
    tree = game_tree(toy(CHANCE, 1, 1, 2))
    first_move = keep_moves(lambda _: [0])
    for choice in keep_best(estimate, 1), first_move, order_children(estimate), drop_symmetric():
        assert moves_of(choice(tree)) == [0, 1, 2]
