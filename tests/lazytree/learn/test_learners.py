from math import exp

import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st
from more_itertools import nth

from games import nim, tictactoe
from lazytree import LazytreeError, alphabeta, depth_first, game_tree, pipe, prune
from lazytree.arena import at_random, play, tournament
from lazytree.endgames import retrograde
from lazytree.evaluators import Entries, Linear
from lazytree.records import GameRecord, Opening

np = pytest.importorskip("numpy")
pytest.importorskip("scipy")

from lazytree.learn import (  # noqa: E402
    Example,
    agreement,
    examples,
    hold_out,
    least_squares,
    move_choice,
    prediction_errors,
    self_play,
    temporal_differences,
)


def cells(board):
    return [{"X": 1, "O": -1, ".": 0}[cell] for cell in board.cells]


def random_games(start, count, first=None):
    return [
        GameRecord.of(play(start, first or at_random(), first or at_random(), seed=n))
        for n in range(count)
    ]


@settings(max_examples=30)
@given(st.integers(0, 10**6), st.sampled_from([0.001, 1, 30]), st.booleans())
def test_least_squares_gives_the_textbook_solution(seed, shrink, named):
    random = np.random.default_rng(seed)
    rows, values = random.integers(-9, 9, (40, 5)) * [1, 1, 1, 100, 0], random.normal(size=40)
    expected = np.linalg.solve(rows.T @ rows + shrink * np.eye(5), rows.T @ values)

    def features(row):
        return dict(zip("abcde", rows[row], strict=True)) if named else rows[row]

    fitted = least_squares(enumerate(values), features, shrink=shrink)
    assert list(fitted.weights.values() if named else fitted.weights) == pytest.approx(
        expected, abs=1e-7
    )
    assert fitted(3) == pytest.approx(rows[3] @ expected, abs=1e-5)


def test_a_stage_shares_half_of_its_neighbours_examples_and_a_rare_entry_shrinks():
    shown = [Example(Entries([0], 1, stage), value) for stage, value in enumerate([0, 6, 12, 60])]
    weights = least_squares(shown, lambda entries: entries, shrink=0).weights
    assert [each for (each,) in weights] == pytest.approx([2, 6, 22.5, 44])
    shown = [Example(Entries([0], -1), 10)] * 990 + [Example(Entries([2, 2]), 10)]
    fitted = least_squares(shown, lambda entries: entries, shrink=10)
    assert fitted.weights == [pytest.approx([-9.9, 0, 20 / 14])]
    assert fitted(Entries([0, 7], 1, 5)) == pytest.approx(-9.9)


def test_errors_are_by_stage():
    shown = [Example(Entries([0], 1, stage), value) for stage, value in [(1, 5), (1, -2), (0, 1)]]
    by_stage = prediction_errors(shown, Linear(lambda entries: entries, [[1], [1]]))
    assert by_stage == {0: (1, 0, 0, 0), 1: (2, 3.5, pytest.approx(12.5**0.5), 3.5)}


@pytest.mark.parametrize(
    "features",
    [
        lambda n: None,
        lambda n: [float("nan")],
        lambda n: {1: 1},
        lambda n: ["a"],
        lambda n: [1] if n else {"a": 1},
    ],
)
def test_bad_features_are_refused_with_the_position(features):
    with pytest.raises(
        LazytreeError, match=r"<lambda> gave .* at [01]: features are finite numbers"
    ):
        least_squares([Example(0, 1), Example(1, 1)], features)


@pytest.mark.parametrize(
    ("shown", "message"),
    [
        ([], "nothing to learn"),
        ([(Entries([-1]), 0)], "from 0 up"),
        ([(Entries([10**9]), 0)], "at most"),
        ([([1], float("inf"))], "not a finite"),
    ],
)
def test_examples_that_cannot_be_fitted_are_refused(shown, message):
    with pytest.raises(LazytreeError, match=message):
        least_squares(shown, lambda given: given)


def test_a_position_takes_the_next_exact_value_and_an_unfinished_game_has_no_other():
    start, table = tictactoe.Board(), retrograde(tictactoe.Board())

    def late(board):
        return table[board].outcome if board.cells.count(".") <= 5 else None

    def values(game, **settings):
        return [each.value for each in examples(start, [game], **settings)]

    blunder = "4 0 8 2 1 3 7"  # drawn until O's 3
    assert (values(blunder), values(blunder, exact=late)) == ([1] * 7, [0] * 6 + [1])
    assert (values("4 0 8 2 1"), values("4 0 8 2 1", exact=late)) == ([], [0] * 5)
    solved = GameRecord(moves=tuple(blunder.split()), outcome=1, solved={2: 0})
    assert values(solved) == [0, 0, 0, 1, 1, 1, 1]


def test_whole_games_are_held_out_and_copies_of_a_game_stay_together():
    games = random_games(tictactoe.Board(), 400)
    copies = [evolve(game, number=2, players=("a", "b")) for game in games]
    learning, testing = hold_out(games + copies, 0.25, seed=3)
    assert not {game.moves for game in learning} & {game.moves for game in testing}
    assert (len(learning) + len(testing), 140 < len(testing) < 260) == (800, True)
    assert hold_out(games, 0.25, seed=3)[1] != hold_out(games, 0.25, seed=4)[1]


def test_move_choice_finds_the_odds_of_a_known_chooser_for_both_sides():
    def middle(board):
        return {"middle": cells(board)[4]}

    start = tictactoe.Board()
    for games in ["4"] * 3 + ["0"], ["0 4"] * 3 + ["0 1"]:
        games = [
            GameRecord(opening=Opening(None, tuple(each.split()[:-1])), moves=(each[-1],))
            for each in games
        ]
        others = 9 - len(games[0].opening.moves) - 1
        weight = move_choice(start, games, middle, shrink=0).weights["middle"]
        assert exp(weight) / (exp(weight) + others) == pytest.approx(3 / 4, abs=1e-3)


def test_move_choice_learns_to_imitate_a_player_on_games_that_it_has_not_seen():
    master = Linear(cells, [3, 1, 4, 2, 9, 5, 8, 6, 7])
    player, start = [game_tree, prune(1), alphabeta(master)], tictactoe.Board()
    games = list(tournament(start, {"a": player, "b": player}, games=200, plies=2))
    learning, testing = hold_out(games, 0.3)
    found = agreement(start, testing, move_choice(start, learning, cells))
    assert (found.share > 0.95, found.chance < 0.3) == (True, True)


def test_temporal_differences_learn_the_true_values_of_a_small_game():
    start, table = nim.Board((2, 3)), retrograde(nim.Board((2, 3)))

    def position(board):
        return {repr(board): 1}

    learned = nth(temporal_differences(start, position, rate=0.2, explore=0.3, plies=2), 60)
    states = {node.state for node in depth_first(game_tree(start)) if node.state.outcome() is None}
    assert max(abs(learned(each) - table[each].outcome) for each in states) < 0.1


def test_temporal_differences_repeat_with_a_seed():
    def learned(seed):
        return nth(temporal_differences(tictactoe.Board(), cells, seed=seed, batch=5), 1).weights

    assert learned(1) == learned(1) != learned(2)


def test_the_targets_of_self_play_run_from_the_searchs_values_to_the_outcome():
    start, evaluate = tictactoe.Board(), tictactoe.open_lines

    def game(**settings):
        return next(self_play(start, evaluate, plies=0, **settings))

    def searched(shown):
        return [pipe(each.state, game_tree, prune(1), alphabeta(evaluate)).value for each in shown]

    end = game(trace=1, explore=0)[-1].state
    assert {each.value for each in game(trace=1, explore=0)} == {
        pipe(end, game_tree, alphabeta()).value
    }
    shown = game(trace=0, explore=0.5)
    assert [each.value for each in shown] == searched(shown)
    shown = game(trace=0.5, explore=0)
    for now, seen, later in zip(shown, searched(shown), shown[1:], strict=False):
        assert now.value == pytest.approx((seen + later.value) / 2, abs=1e-3)
    assert {each.value for each in game(exact=lambda board: 7)} == {7}
