"""What each layer and driver saves, and the traps of a table."""

import gc
from math import inf
from random import Random
from weakref import WeakValueDictionary

import pytest
from attrs import frozen

from games import nim, othello, tictactoe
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
    minimax,
    pipe,
    prune,
)
from lazytree.horizons import horizon, quiescence
from lazytree.search import Aspiration, BestMoves, MTDf, layer, pvs, transposition_table
from tests.toys import Toy, estimate, leaves_built, toy

TABLED = alphabeta(layers=[transposition_table()])


def built(state, *steps):
    counts = Counts()
    pipe(state, game_tree, count_built(counts), *steps)
    return counts.built


def root_windows(lists, driver):
    windows = []

    @layer
    def noting(step):
        def noted(search, tree, alpha, beta):
            if tree.value.ply == 0:
                windows.append((alpha, beta))
            return step(search, tree, alpha, beta)

        return noted

    pipe(lists, from_nested, alphabeta(layers=[transposition_table(), noting()], driver=driver))
    return windows


def test_a_table_saves_boards_and_a_symmetric_one_saves_more():
    mirrored = alphabeta(layers=[transposition_table(symmetric=True)])
    plain, tabled, symmetric = (
        built(tictactoe.Board(), s) for s in (alphabeta(), TABLED, mirrored)
    )
    assert plain == 20_866 > 3 * tabled > 9 * symmetric


def test_pvs_asks_of_a_later_child_only_whether_it_is_better():
    # To see that the second move is not better, the 4 and the 1 are enough: 4 already beats 3.
    lists = [3, [[4, 5, 6], 1]]
    plain, scouted = (leaves_built(lists, alphabeta(layers=layers))[1] for layers in ([], [pvs()]))
    assert (plain, scouted) == ([3, 4, 5, 6, 1], [3, 4, 1])


def test_pvs_searches_a_better_child_again_for_its_value():
    assert leaves_built([3, [[4, 5], 9]], alphabeta(layers=[pvs()]))[1] == [3, 4, 9, 4, 5, 9]


def test_a_bound_is_not_used_as_a_value():
    shared = toy(MAX, 4, 9)
    assert pipe(toy(MAX, toy(MIN, 3, shared), toy(MIN, shared, 8)), game_tree, TABLED).value == 8


def test_one_state_at_two_plies_has_two_entries():
    shared = toy(MAX, toy(MAX, 1))
    assert pipe(toy(MAX, toy(MAX, shared), shared), game_tree, TABLED).line == (1, 0, 0)


def test_a_hit_gets_the_move_that_led_to_it_this_time():
    shared = toy(MAX, 5)
    game = toy(MAX, toy(MIN, shared, 1), toy(MIN, 9, shared))
    assert pipe(game, game_tree, TABLED).line == (1, 1, 0)


def test_states_with_equal_hashes_stay_apart():
    assert hash(toy(MAX, -2)) == hash(toy(MAX, -1))
    assert pipe(toy(MAX, toy(MAX, -2), toy(MAX, -1)), game_tree, TABLED).value == -1


@pytest.mark.parametrize("symmetric", [False, True])
def test_one_state_with_two_depths_left_has_two_entries(symmetric):
    shared = toy(MAX, Toy(MAX, (Toy(MAX, (toy(MAX, 0),), number=9),), number=1))
    uneven = horizon(2, extend=lambda node: (node.ply, node.move) == (1, 1))
    search = alphabeta(estimate, [transposition_table(symmetric=symmetric)])
    assert pipe(toy(MAX, shared, shared), game_tree, uneven, search).value == 9


def test_standing_pat_does_not_take_its_parents_entry():
    @layer
    def first_child_afterwards(step):
        def again(search, tree, alpha, beta):
            found = step(search, tree, alpha, beta)
            if tree.value.move is None:
                scores.extend([found[0][1], search(next(tree.children()), alpha, beta)[0][1]])
            return found

        return again

    scores, game = [], Toy(MAX, (Toy(MIN, (toy(MAX, 0),), number=3),), number=1)
    search = alphabeta(estimate, [transposition_table(), first_child_afterwards()])
    pipe(game, game_tree, quiescence(lambda state, move: True, max_plies=1), search)
    assert scores == [3, 1]


@frozen
class Shuffle:
    """Step along a ring. A repeated place is a draw, so the places seen are part of the state."""

    place: int = 0
    seen: frozenset = frozenset()
    turn: object = MAX

    def moves(self):
        return [1, 2, 4] if self.outcome() is None else []

    def play(self, move):
        return Shuffle((self.place + move) % 9, self.seen | {self.place}, self.other())

    def other(self):
        return MIN if self.turn is MAX else MAX

    def outcome(self):
        return 0 if self.place in self.seen else {7: 1, 8: -1}.get(self.place)


@pytest.mark.parametrize("place", range(7))
def test_a_draw_by_repetition_is_not_reused_on_another_path(place):
    tree = game_tree(Shuffle(place))
    assert TABLED(tree) == minimax()(tree)


@pytest.mark.parametrize("size", [100, 400])
def test_a_table_fills_up_to_its_size_and_holds_nothing_afterwards(size):
    alive, most = WeakValueDictionary(), []

    def noted(node):
        alive[id(node.state)] = node.state
        most.append(len(alive))
        return node

    gc.disable()
    try:
        search = alphabeta(othello.weighted_discs, [transposition_table(size)])
        pipe(othello.Board(), game_tree, prune(8), fmap(noted), search)
        assert size <= max(most) < 2 * size  # exact entries and open nodes hold their lines too
        assert len(alive) <= 1
    finally:
        gc.enable()


def test_aspiration_searches_again_only_after_a_miss():
    lists, driver = [[3, 12], [2, 4]], Aspiration(1, guess=9)
    assert root_windows(lists, driver) == [((0, 8, -1), (0, 10, 1)), ((-inf, 0, 0), (0, 3, 1))]
    assert root_windows(lists, driver) == [((0, 2, -1), (0, 4, 1))]


def test_mtdf_uses_null_windows_then_one_for_the_line_and_starts_from_its_last_value():
    lists, driver = [[3, 12, 8], [2, 4, 6], [14, 5, 2]], MTDf(guess=20)
    *closing_in, for_the_line = root_windows(lists, driver)
    assert closing_in[0][1] == (0, 20, 0)
    assert all(beta == (sign, value, tempo + 1) for (sign, value, tempo), beta in closing_in)
    below, three, above = (0, 3, -1), (0, 3, 0), (0, 3, 1)
    assert for_the_line == (below, above)
    assert root_windows(lists, driver) == [(below, three), (three, above), (below, above)]


def test_mtdf_takes_a_users_layer_for_a_table():
    @layer
    def memory(step):
        return step

    assert pipe([[3, 12], [2, 4]], from_nested, alphabeta(None, memory(), MTDf())).value == 3


@pytest.mark.parametrize("driver", [Aspiration(1), MTDf()], ids=repr)
@pytest.mark.parametrize("extreme", [float("inf"), -float("inf"), 10**400])
def test_a_driver_survives_an_extreme_guess(driver, extreme):
    search = alphabeta(lambda board: extreme, [transposition_table()], driver)
    for _ in range(2):
        assert pipe(nim.Board(), game_tree, prune(2), search).value == extreme


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Aspiration(-1), "width must be a finite number"),
        (lambda: BestMoves(seed=Random(1)), "seed must be an int"),
        (lambda: MTDf(float("nan")), "guess must be a number"),
        (lambda: alphabeta(from_nested([1]), layers=transposition_table(0)), "size must be"),
    ],
)
def test_a_bad_setting_is_named(make, cause):
    with pytest.raises(LazytreeError, match=cause):
        make()
