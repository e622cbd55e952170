import gc
import pickle
from functools import cache
from itertools import islice
from random import Random
from statistics import fmean

import pytest
from attrs import frozen
from hypothesis import given, settings
from toolz import last

from games import connect4, nim, pig, tictactoe
from lazytree import (
    MAX,
    MIN,
    Counts,
    LazytreeError,
    count_built,
    from_nested,
    game_tree,
    keep_first,
    mcts,
    pipe,
    prune,
)
from lazytree.arena import at_random, match, monte_carlo, play, uct
from lazytree.observe import compare, draw
from lazytree.search import Subtree, budget, playouts
from lazytree.search.mcts import _MctsNode
from tests.toys import Countdown, expectation, random_game, toy_games, typed_trees


def searched(state, **settings):
    return pipe(state, game_tree, mcts(**settings), last)


@cache
def winner(state):
    """1, 0 or -1, by brute force."""
    if (outcome := state.outcome()) is not None:
        return (outcome > 0) - (outcome < 0)
    return (max if state.turn is MAX else min)(winner(state.play(m)) for m in state.moves())


@frozen
class Greedy:
    """Nim, but whoever takes exactly two stones moves again."""

    heaps: tuple
    turn: object = MAX
    last_mover: object = None

    def moves(self):
        return list(nim.Board(self.heaps).moves())

    def play(self, move):
        other = MIN if self.turn is MAX else MAX
        heaps = nim.Board(self.heaps).play(move).heaps
        return Greedy(heaps, self.turn if move.stones == 2 else other, self.turn)

    def outcome(self):
        return None if any(self.heaps) else 1 if self.last_mover is MAX else -1


@pytest.mark.parametrize(
    "start", [tictactoe.Board(), nim.Board((1, 2, 4)), Greedy((2, 3, 3))], ids=repr
)
def test_it_finds_a_best_move_for_either_side_and_every_seed(start):
    for seed in range(12):
        for state in list(random_game(start, Random(seed)))[:-1]:
            result = searched(state, simulations=1500, seed=seed)
            assert winner(state.play(result.move)) == winner(state), (state, seed)


@given(toy_games)
def test_what_it_proves_is_true(toy):
    result = searched(toy, simulations=2000)
    if result.solved:
        assert (result.value > 0) - (result.value < 0) == winner(toy)
        assert not toy.options or winner(toy.play(result.move)) == winner(toy)


@settings(max_examples=60)
@given(typed_trees)
def test_a_proof_through_chance_is_the_expected_value(text):
    tree = from_nested(text)
    result = last(mcts(simulations=1000)(tree))
    assert not result.solved or result.value == expectation(tree.value.state)


def test_it_samples_dice_by_their_odds():
    text = "MAX(CHANCE(9/10: 0, 1/10: [[9]]), CHANCE(9/10: 2, 1/10: [[0]]))"
    result = pipe(text, from_nested, prune(2), mcts(simulations=3000), last)
    assert (result.move, result.solved) == (1, False)
    assert result.value == pytest.approx(1.8, abs=0.06)


def test_a_proof_ends_the_stream_with_a_line_to_the_end():
    result = searched(tictactoe.Board.parse("XX./OO./..."))
    assert (result.value, result.line, result.decided, result.solved) == (1, (2,), True, True)
    lost = searched(nim.Board((2, 2)))
    assert (lost.value, lost.solved) == (-1, True)
    over = searched(tictactoe.Board.parse("XXX/OO./..."))
    assert (over.value, over.line, over.decided) == (1, (), True)


def test_the_stream_is_lazy_and_builds_one_board_for_each_simulation():
    counts = Counts()
    stream = pipe(connect4.Board(), game_tree, count_built(counts), mcts(step=10))
    assert counts.built == 1
    assert [each.simulations for each in islice(stream, 3)] == [10, 20, 30]
    assert counts.built == 31


def test_a_seed_decides_everything():
    search = mcts(simulations=150, seed=7)
    once, again = (list(search(game_tree(connect4.Board()))) for _ in range(2))
    assert once == again == list(pickle.loads(pickle.dumps(search))(game_tree(connect4.Board())))
    assert once[-1] != searched(connect4.Board(), simulations=150, seed=8)


def test_it_never_holds_more_nodes_than_its_size():
    def branches():
        return sum(type(each) is _MctsNode for each in gc.get_objects())

    gc.collect()
    before, kept = branches(), Subtree()
    for state in connect4.Board(), pig.Board(goal=20):
        assert searched(state, simulations=400, size=50, kept=kept).simulations == 400
        gc.collect()
        assert len(kept) == branches() - before == 50


def test_a_budget_ends_the_stream_even_once_the_tree_is_full():
    start = game_tree(connect4.Board())
    assert pipe(start, budget(nodes=50), mcts(), last).simulations == 49
    assert pipe(start, budget(nodes=12), mcts(size=10, step=10), last).move in range(1, 8)
    assert pipe(start, budget(seconds=0), mcts(), last).move == 1


def test_the_subtree_below_two_moves_is_kept_and_a_stranger_starts_afresh():
    kept, start = Subtree(), connect4.Board()
    first = pipe(start, game_tree, budget(nodes=600), mcts(kept=kept), last)
    later = start.play(first.line[0]).play(first.line[1])
    assert searched(later, simulations=100, kept=kept).simulations > 110
    assert searched(start, simulations=100, kept=kept).simulations == 100


def test_a_proof_is_made_again_and_so_survives_neither_a_budget_nor_other_stages():
    kept, won = Subtree(), tictactoe.Board.parse("0 1")
    assert searched(won, kept=kept).value == 1
    assert not pipe(won, game_tree, budget(nodes=9), mcts(kept=kept), last).solved
    again = searched(won, kept=kept, simulations=1)
    assert (again.value, again.solved, winner(won.play(again.move))) == (1, True, 1)

    drawn = tictactoe.Board.parse("4")
    assert pipe(drawn, game_tree, keep_first(2), mcts(kept=kept), last).value == -1
    assert not searched(drawn, kept=kept, simulations=20).solved


def test_priors_and_dice_still_count_when_the_tree_is_just_full():
    assert searched(tictactoe.Board(), priors=lambda _: {4: 1}, size=10, simulations=50).move == 4
    kept = Subtree()
    for _ in range(2):
        searched(pig.Board(goal=20), evaluate=pig.lead, size=8, simulations=100, kept=kept)
    (rolling,) = kept.root.children
    assert sum(die.visits for die in rolling.children) == rolling.visits - 1 == 199


def test_the_player_keeps_its_subtree_within_a_game():
    game = play(connect4.Board(), uct(simulations=200), at_random())
    counts = [each.result.simulations for each in islice(game, 6) if each.result]
    assert counts[0] == 200 < max(counts)


def test_an_evaluator_a_policy_and_priors_are_plain_functions():
    start = connect4.Board()
    assert searched(start, evaluate=connect4.open_lines, simulations=8).move == 4
    assert searched(start, priors=lambda board: {7: 50, 1: 1}, simulations=30).move == 7
    asked = []
    searched(start, policy=lambda state, _: asked.append(state) or state.moves()[0], simulations=1)
    assert asked[0] == start.play(1)


@pytest.mark.parametrize(
    ("settings", "fault"),
    [
        ({"simulations": 0}, "simulations must be"),
        ({"size": 1}, "size must be"),
        ({"exploration": -1}, "exploration must be"),
        ({"policy": 3}, "not a policy"),
        ({"kept": {}}, "needs a Subtree"),
        ({"evaluate": len, "policy": max}, "not both"),
        ({"priors": lambda board: [1, 2]}, r"priors are \[1, 2\] at ply 0"),
        ({"priors": lambda board: {0: -1, 1: 2}}, "none negative"),
        ({"evaluate": str}, "not a number, at ply 1"),
    ],
)
def test_a_bad_setting_is_named(settings, fault):
    with pytest.raises(LazytreeError, match=fault):
        searched(tictactoe.Board(), **{"simulations": 5} | settings)


def test_it_can_be_compared_with_its_playouts_and_drawn_without(monkeypatch):
    steps, played, play = [game_tree, mcts(simulations=12), list, last], [], tictactoe.Board.play
    monkeypatch.setattr(tictactoe.Board, "play", lambda *args: (played.append(1), play(*args))[1])
    assert compare(tictactoe.Board(), {"mcts": steps})[0]["built"] == len(played) + 1
    assert "13 built" in str(draw(tictactoe.Board(), *steps))


def test_a_playout_builds_only_the_boards_on_its_path():
    played = []

    class Noting(Countdown):
        def moves(self):
            return [1, 1, 1] if self.stones else []

        def play(self, move):
            played.append(move)
            return Noting(self.stones - 1)

    playouts()(Noting(7))
    assert len(played) == 7


def test_playouts_average_to_the_value_of_random_play():
    @cache
    def by_chance(state):
        after = [by_chance(state.play(move)) for move in state.moves()]
        return fmean(after) if after else state.outcome()

    start = tictactoe.Board()
    assert playouts(2000)(start) == pytest.approx(by_chance(start), abs=0.06)
    assert playouts(9)(start) == playouts(9)(start)
    assert playouts()(Countdown()) == 0  # it passes the limit of plies


def test_repeated_simulation_beats_random_play():
    assert match(tictactoe.Board(), monte_carlo(20), at_random(), games=30, plies=0).score > 0.8
