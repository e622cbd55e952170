import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from random import Random

import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st
from more_itertools import nth

from games import backgammon, nim, pig, tictactoe
from lazytree import CHANCE, MAX, LazytreeError, expectimax, game_tree, prune
from lazytree.arena import at_random, match
from lazytree.endgames import value_iteration
from lazytree.learn import Example, read_scored_moves, scored_moves, self_play
from lazytree.learn.self_play import SelfPlay, opening_plies
from tests.toys import random_game

np = pytest.importorskip("numpy")
pytest.importorskip("scipy")

from lazytree.evaluators import Network, batched  # noqa: E402
from lazytree.evaluators.network import weight_count  # noqa: E402
from lazytree.learn import least_squares, temporal_differences  # noqa: E402
from lazytree.learn.backprop import gradient  # noqa: E402
from lazytree.learn.temporal import new_learner  # noqa: E402

SAMPLE = Path(__file__).parents[2] / "samples" / "network-v1-backgammon.json"


def heaps(board):
    return board.heaps


def cells(board):
    return {f"{at}{mark}": 1 for at, mark in enumerate(board.cells)}


def random_network(sizes, seed=0):
    weights = np.random.default_rng(seed).normal(0, 0.5, weight_count(sizes))
    return Network(heaps, sizes, weights, reach=2)


@settings(max_examples=20)
@given(st.lists(st.integers(1, 5), min_size=1, max_size=4), st.integers(0, 1000))
def test_the_gradient_passes_a_numerical_check(sizes, seed):
    network, random = random_network((*sizes, 1), seed), np.random.default_rng(seed + 1)
    rows, values = random.normal(size=(7, sizes[0])), random.normal(size=7)

    def loss(weights):
        estimates = evolve(network, weights=weights).batch([nim.Board(tuple(row)) for row in rows])
        return np.mean((estimates - values) ** 2) / 2

    def smooth_loss(weights):
        outputs = evolve(network, weights=weights).activations(rows)[-1][:, 0]
        return np.mean((network.reach * outputs - values) ** 2) / 2

    assert smooth_loss(network.weights) == pytest.approx(loss(network.weights), abs=1e-6)
    nudges = np.eye(len(network.weights)) * 1e-6
    numerical = [
        (smooth_loss(network.weights + d) - smooth_loss(network.weights - d)) / 2e-6 for d in nudges
    ]
    assert gradient(network, rows, values) == pytest.approx(numerical, abs=1e-6)


def test_a_network_computes_what_its_weights_say():
    # The hidden units are max(0, a - b) and max(0, b - a), so their sum is |a - b|.
    network = Network(heaps, (2, 2, 1), [1, -1, -1, 1, 0, 0, 0.1, 0.1, 0], reach=2)
    assert (
        network(nim.Board((3, 7))) == network(nim.Board((7, 3))) == pytest.approx(2 * np.tanh(0.4))
    )


def test_hidden_units_learn_what_no_linear_evaluator_can():
    data = [Example(nim.Board((a, b)), a ^ b) for a in (0, 1) for b in (0, 1)] * 64
    network = least_squares(data, heaps, hidden=8)
    assert [network(state) for state, _ in data[:4]] == pytest.approx([0, 1, 1, 0], abs=0.1)


def test_self_play_teaches_a_network_tic_tac_toe():
    stream = temporal_differences(tictactoe.Board(), cells, hidden=24, rate=0.01, explore=0.2)
    player = [game_tree, prune(1), expectimax(nth(stream, 40))]
    assert match(tictactoe.Board(), player, at_random(), games=200, plies=0).score > 0.85


def test_self_play_values_the_positions_before_the_dice():
    start, table = pig.Board(goal=6), value_iteration(pig.Board(goal=6))
    games = self_play(start, lambda board: table[board].outcome, explore=0, trace=0)
    data = [each for game in islice(games, 600) for each in game]
    first_rolls = [value for state, value in data if state == start.play("roll")]
    assert np.mean(first_rolls) == pytest.approx(table[start].outcome, abs=0.05)
    assert {state.turn for state, _ in data} >= {MAX, CHANCE}


def test_games_side_by_side_in_batches_are_those_of_the_ordinary_search():
    start, network = backgammon.Board(), backgammon.network
    games = SelfPlay(start, opening_plies(start), trace=0.5)
    one_by_one = [each for n in (1, 2) for each in games.examples(lambda b: network(b), [n])]
    assert games.examples(network, [1, 2]) == one_by_one


def test_workers_do_not_change_the_weights():
    games = SelfPlay(tictactoe.Board(), opening_plies(tictactoe.Board()))
    learner = new_learner(cells, games, [4], None)
    with ThreadPoolExecutor(2) as executor:
        shared = learner.after(games, range(1, 101), executor)
    assert repr(shared.evaluate) == repr(learner.after(games, range(1, 101)).evaluate)


def test_scored_moves_keep_the_played_one_and_draw_the_rest():
    data = list(
        scored_moves(backgammon.Board(), ["31 8/5 6/5"], backgammon.rule_of_thumb, max_moves=4)
    )
    assert data[0].state == backgammon.Board.parse("31 8/5 6/5")
    assert len({state for state, _ in data}) == 4
    assert all(value == backgammon.rule_of_thumb(state) for state, value in data)


@pytest.mark.parametrize(
    "text",
    [
        'position,move,score\n31,"8/5, 6/5",0.5\n13,24/20,-1\n',
        "\ufeffMy marks\r\n\r\nScore;Position;Move;Note\r\n"
        "0,5;3-1;8/5 6/5;best\r\n;;;\r\n−1;1-3;24/20;\r\n",
        "POSITION\tMOVE\tSCORE\n# a comment\n31\t6/5 8/5\t+.5\n13\t24/21/20\t-1",
    ],
)
def test_a_table_of_scores_is_the_movers_and_reads_as_people_save_it(tmp_path, text):
    (path := tmp_path / "marks.csv").write_bytes(text.encode())
    parse = backgammon.Board.parse
    wanted = [(parse("31 8/5 6/5"), 0.5), (parse("13 24/20"), 1)]
    assert list(read_scored_moves(path, backgammon.Board())) == wanted


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        ("31,8/4 6/5,1", "line 2: .* not legal"),
        ("31,8/4,good", 'line 2: the score "good"'),
        ("31,8/4,nan", 'line 2: the score "nan"'),
        (",8/4,1", "line 2: the dice are to move"),
        ("31,8/4", "line 2: it has 2 columns"),
        ("31,8/4,0,5", "line 2: it has 4 columns"),
    ],
)
def test_a_bad_row_of_scores_is_refused_with_its_line(tmp_path, row, fault):
    (path := tmp_path / "marks.csv").write_text(f"position,move,score\n{row}\n")
    with pytest.raises(LazytreeError, match=fault):
        list(read_scored_moves(path, backgammon.Board()))


def test_a_network_survives_its_file_and_a_pickle(tmp_path):
    network = random_network((3, 4, 1))
    network.save(tmp_path / "n.json.gz")
    for copy in Network.load(tmp_path / "n.json.gz", heaps), pickle.loads(pickle.dumps(network)):
        assert (repr(copy), copy(nim.Board())) == (repr(network), network(nim.Board()))
    with pytest.raises(LazytreeError, match="for the features heaps, not for cells"):
        Network.load(tmp_path / "n.json.gz", cells)


def test_a_stored_network_of_version_1_opens():
    stored = json.loads(SAMPLE.read_text())
    network = Network.load(SAMPLE, backgammon.plain_features)
    assert (network.weights.tolist(), list(network.names)) == (stored["weights"], stored["names"])
    assert -3 < network(backgammon.Board.parse("31 8/5 6/5")) < 3


@pytest.mark.parametrize(
    "damage", [{"weights": [1]}, {"sizes": [4, 0, 1]}, {"reach": "3"}, {"sizes": [1]}]
)
def test_a_damaged_network_is_refused(tmp_path, damage):
    (path := tmp_path / "n.json").write_text(json.dumps(json.loads(SAMPLE.read_text()) | damage))
    with pytest.raises(LazytreeError, match="damaged"):
        Network.load(path, backgammon.plain_features)


@pytest.mark.parametrize(
    ("features", "settings", "fault"),
    [
        (lambda board: [float("nan")], {}, "needs finite numbers"),
        (lambda board: [1] * sum(board.heaps), {}, "always as long"),
        (batched(lambda boards: np.ones((len(boards), 2))), {}, "a sign for each"),
        (heaps, {"hidden": [0]}, "each of hidden"),
        (heaps, {"hidden": [9999, 9999]}, "pass the limit"),
        (heaps, {"unit": 1}, "not for a network"),
    ],
)
def test_what_a_network_cannot_learn_from_is_refused(features, settings, fault):
    data = [Example(state, 1) for state in random_game(nim.Board(), Random(0))]
    with pytest.raises(LazytreeError, match=fault):
        least_squares(data, features, **{"hidden": 2} | settings)
