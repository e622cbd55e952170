"""Faults that game searches are known for, each with the small input that shows it."""

from fractions import Fraction
from math import inf, nan
from weakref import WeakSet

import pytest

from games import nim, othello, tictactoe
from lazytree import (
    CHANCE,
    MAX,
    MIN,
    LazytreeError,
    Result,
    alphabeta,
    fmap,
    force,
    from_nested,
    game_tree,
    memoize,
    minimax,
    pipe,
    prune,
    replay,
)
from lazytree.errors import LimitError
from lazytree.ordering import History, update_hints
from lazytree.search import transposition_table
from tests.toys import Countdown, toy


def layered(evaluate=None):
    return alphabeta(evaluate, [update_hints(History()), transposition_table()])


pytestmark = pytest.mark.parametrize("search", [minimax, alphabeta, layered])


def test_the_turn_is_not_inferred_from_depth(search):
    assert pipe(toy(MAX, toy(MAX, 1, 9), toy(MIN, 4, 6)), game_tree, search()).value == 9


def test_a_pass_flips_no_sign_and_keeps_the_line_whole(search):
    rows = "-OXXXXXX/OOOOXX-X/OOOOOOXX/OXXXXXOX/OXXOOOXX/OXOXXXXX/OOOOXXXX/OXXXXXX-"
    board = othello.Board.parse(f"{rows} X")
    best, other = (pipe(b, game_tree, search()) for b in (board, board.play("a1")))
    assert (best.move, best.value, other.value) == ("g2", 6, -4)
    assert othello.PASS in best.line + other.line
    assert replay(board, best.line).outcome() == 6


def test_a_lost_position_gives_the_slowest_loss(search):
    result = pipe(tictactoe.Board.parse(".....O.XX"), game_tree, search())
    assert (result.move, result.value, result.decided) == (6, 1, True)


def test_a_won_game_is_not_put_off(search):
    assert pipe(tictactoe.Board.parse(".....XOOX"), game_tree, search()).line == (2,)


def test_a_bound_at_the_root_is_not_taken_for_a_tie(search):
    assert pipe([[5, 7], [5, -9]], from_nested, search()).move == 0
    assert pipe([[5, -9], [5, 7]], from_nested, search()).move == 1


def test_an_interrupted_search_does_not_poison_the_next(search):
    interruptions = [KeyboardInterrupt]

    def interrupt_once(node):
        if node.state.outcome() == 4 and interruptions:
            raise interruptions.pop()
        return node

    tree, run = pipe([[3, 4], [8, 9]], from_nested, fmap(interrupt_once), memoize), search()
    with pytest.raises(KeyboardInterrupt):
        run(tree)
    assert run(tree).value == 8


def test_a_game_too_deep_for_the_stack_names_the_limit(search):
    with pytest.raises(LimitError, match=r"too deep.*recursion limit of 1000"):
        pipe(Countdown(5001), game_tree, search())


def test_the_stated_200_plies_are_within_reach(search):
    assert pipe(Countdown(200), game_tree, force, search()) == Result(-1, (1,) * 200, decided=True)


def test_nan_at_a_leaf_names_the_position(search):
    with pytest.raises(LazytreeError, match=r"nan.*node 1\.1"):
        pipe([[1, 2], [5, nan]], from_nested, search())


@pytest.mark.parametrize("estimate", [nan, None, "3", (1, 2), 1j])
def test_an_estimate_that_is_no_number_names_the_position(search, estimate):
    with pytest.raises(LazytreeError, match=r"evaluator gave .* ply 2, position .*stones=7"):
        pipe(Countdown(9), game_tree, prune(2), search(lambda state: estimate))


@pytest.mark.parametrize("estimate", [inf, -inf, Fraction(1, 3), 10**400])
def test_any_real_estimate_will_do(search, estimate):
    result = pipe(Countdown(9), game_tree, prune(2), search(lambda state: estimate))
    assert result == Result(estimate, (1, 1), decided=False)


@pytest.mark.parametrize(
    ("raised", "seen"), [(TypeError, TypeError), (StopIteration, (StopIteration, RuntimeError))]
)
def test_an_error_inside_an_evaluator_reaches_the_caller(search, raised, seen):
    def evaluate(state):
        raise raised

    with pytest.raises(seen):
        pipe(Countdown(9), game_tree, prune(2), search(evaluate))


def test_an_unfinished_leaf_needs_an_evaluator(search):
    with pytest.raises(LazytreeError, match="needs an evaluator"):
        pipe(Countdown(9), game_tree, prune(2), search())


def test_the_narrowest_win_outranks_an_infinite_estimate(search):
    game = toy(MAX, toy(MIN, 0), 0.001)
    assert pipe(game, game_tree, prune(1), search(lambda state: inf)).move == 1


@pytest.mark.parametrize(("depth", "value"), [(0, 3), (1, 0), (2, 3), (3, -2)])
def test_the_value_is_for_max_when_min_is_to_move(search, depth, value):
    # The four openings are mirror images, so one ply in the published values shift by one.
    board = othello.Board.parse("f5")
    assert pipe(board, game_tree, prune(depth), search(othello.weighted_discs)).value == value


def test_a_finished_game_has_a_value_and_no_move(search):
    result = pipe(Countdown(0), game_tree, search())
    assert (result.value, result.move, result.line, result.decided) == (-1, None, (), True)


def test_chance_is_refused_and_not_taken_for_an_opponent(search):
    game = toy(MAX, 5, toy(CHANCE, toy(MIN, 4, -10), toy(MIN, 8, 9)))
    with pytest.raises(LazytreeError, match="turn is CHANCE at ply 1"):
        pipe(game, game_tree, search())


def test_a_turn_that_is_no_side_is_refused(search):
    with pytest.raises(LazytreeError, match=r"turn is 'X'.*must be MAX or MIN"):
        pipe(toy("X", 1, 2), game_tree, search())


def test_a_lazy_search_lets_go_of_the_siblings_that_it_has_scored(search):
    alive, most = WeakSet(), []

    def evaluate(board):
        alive.add(board)
        most.append(len(alive))
        return 0

    pipe(nim.Board((50, 50)), game_tree, prune(1), search(evaluate))
    assert len(most) == 100
    assert max(most) <= 3  # the best so far, the last, and this one


def test_an_evaluator_that_recurses_for_ever_is_not_blamed_on_the_tree(search):
    def evaluate(state):
        return evaluate(state)

    with pytest.raises(RecursionError):
        pipe(Countdown(9), game_tree, prune(1), search(evaluate))


def test_a_line_replays_whatever_its_moves_are(search):
    board = nim.Board((1, 2))
    assert replay(board, pipe(board, game_tree, search()).line).outcome() == 1
