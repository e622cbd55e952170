import json
from random import Random

import pytest
from attrs import frozen

from games import connect4, tictactoe
from lazytree import MAX, MIN, LazytreeError, alphabeta, game_tree, pipe, prune, tuned
from lazytree.observe import compare
from lazytree.search import CutModel, Fit, fit_probcut, probcut
from tests.toys import Toy, estimate, random_game, toy


@frozen
class Drift:
    """Forced moves. For the mover, two plies on, `x` has become `2x + 3` and some noise."""

    x: float
    noise: float
    turn: object
    ply: int = 0

    draw_value = 0

    def moves(self):
        return ["on"]

    def play(self, move):
        later = 2 * self.x + (3 + self.noise) * self.turn.rival.sign if self.ply == 1 else self.x
        return Drift(later, self.noise, self.turn.rival, self.ply + 1)

    def outcome(self):
        return None


def drifting(depth):
    return [game_tree, prune(depth), alphabeta(lambda state: state.x)]


def test_the_fit_finds_the_movers_slope_offset_and_deviation_for_each_stage():
    positions = [
        Drift(x, noise * size, turn)
        for x in range(-20, 20)
        for noise in (-1, 1)
        for size in (0.5, 2)
        for turn in (MAX, MIN)
    ]
    model = fit_probcut(positions, drifting, [(0, 2)], stage=lambda state: abs(state.noise))
    assert [fit[:3] for fit in model.fits] == [(0.5, 0, 2), (2, 0, 2)]
    for fit in model.fits:
        assert fit[3:] == pytest.approx((2, 3, fit.stage), rel=0.01)


@pytest.mark.parametrize("side", [MAX, MIN])
def test_a_cut_needs_the_prediction_to_miss_the_window_by_the_threshold(side):
    def line(first, *later):
        return Toy(side.rival, (line(*later) if later else toy(MAX),), first * side.sign)

    # The second move's 1 predicts 2 × 1 − 3 = −1 for the side at the root, against the first's 5.
    tree = pipe(toy(side, line(5, 5), line(1, 9)), game_tree, prune(2))
    model = CutModel([Fit(0, 0, 1, slope=2, offset=3, deviation=2)])
    found = [alphabeta(estimate, probcut(model, each))(tree).value for each in (2.9, 3.1)]
    assert found == [5 * side.sign, 9 * side.sign]


def test_past_the_deepest_fit_those_of_the_same_parity_serve_with_a_wider_deviation():
    odd, even, cheap = Fit(0, 1, 3, 1, 0, 1), Fit(0, 2, 4, 1, 0, 1), Fit(0, 0, 4, 1, 0, 2)
    model = CutModel([odd, even, cheap])
    assert [model.at(0, depth) for depth in range(1, 5)] == [[], [], [odd], [cheap, even]]
    assert model.at(0, 9) == [Fit(0, 1, 9, 1, 0, 2)]  # four times as far
    assert model.at("another stage", 4) == []


def test_a_horizon_far_past_the_end_of_the_game_adds_no_work():
    model = CutModel([(0, 0, 2, 1, 0, 2), (0, 1, 3, 1, 0, 2)])
    search = alphabeta(tictactoe.open_lines, probcut(model, 1e6))
    cuts = {str(depth): [game_tree, prune(depth), search] for depth in (15, 99)}
    near, far = compare(tictactoe.Board.parse("4 0"), cuts)
    assert near["built"] == far["built"]


def test_a_model_is_plain_data():
    model = CutModel([Fit("late", 1, 3, 0.5, -1, 2)])
    assert CutModel(json.loads(json.dumps(model.fits))) == model


def test_fits_for_another_game_save_boards_in_positions_that_they_have_not_seen():
    random, search = Random(0), lambda depth: tuned(connect4.open_lines, depth=depth)
    games = [list(random_game(connect4.Board(), random)) for _ in range(12)]
    model = fit_probcut((each for game in games for each in game[:8]), search, [(1, 3), (2, 4)])
    layers = {"plain": [], "probcut": [probcut(model)]}
    plain, guessed = compare(
        connect4.Board.parse("44453"),
        {k: [game_tree, prune(6), alphabeta(connect4.open_lines, v)] for k, v in layers.items()},
    )
    assert guessed["built"] < plain["built"]


def test_too_few_positions_or_only_decided_ones_are_refused():
    with pytest.raises(LazytreeError, match="needs 10 positions"):
        fit_probcut([Drift(x, 0, MAX) for x in range(9)], drifting, [(0, 2)])
    won = [tictactoe.Board.parse("XX./OO./..."), tictactoe.Board.parse("XXX/OO./...")] * 20
    with pytest.raises(LazytreeError, match="does not decide"):
        fit_probcut(won, lambda depth: tuned(tictactoe.open_lines, depth=depth), [(1, 3)])


@pytest.mark.parametrize(
    ("search", "pairs", "cause"),
    [
        (drifting, [(2, 2)], "the deep depth must be a whole number, 3 or more"),
        (drifting, (0, 2), r"a list of pairs, as in \[\(2, 4\)\]"),
        (3, [(0, 2)], "a function of a depth"),
        (tuned(estimate), [(0, 2)], "a function of a depth"),
        (lambda depth: [game_tree], [(0, 2)], "must end in a Result"),
    ],
)
def test_a_wrong_setting_is_named(search, pairs, cause):
    with pytest.raises(LazytreeError, match=cause):
        fit_probcut([Drift(0, 0, MAX)], search, pairs)


def test_an_evaluator_in_place_of_the_search_raises_its_own_error():
    with pytest.raises(AttributeError, match="'int' object has no attribute 'x'"):
        fit_probcut([Drift(0, 0, MAX)], lambda state: state.x, [(0, 2)])


@pytest.mark.parametrize("line", [(0, 0, 1), (1, 0, -1), (1, float("nan"), 1), ("1", 0, 1), (1, 0)])
def test_a_model_refuses_a_line_that_predicts_nothing(line):
    with pytest.raises(LazytreeError, match="is not a valid fit: it needs"):
        CutModel([(0, 1, 3, *line)])
