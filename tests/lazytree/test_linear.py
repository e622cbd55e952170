import gzip
import json
from pathlib import Path

import pytest

from games.othello import Board, classic_features
from lazytree import LazytreeError
from lazytree.evaluators import Entries, Linear, Terms

SAMPLES = Path(__file__).parents[1] / "samples"


def same(features):
    return features


@pytest.mark.parametrize("name", ["w.json", "w.json.gz"])
@pytest.mark.parametrize(
    ("weights", "state", "value"),
    [
        ({"a": 2, "b": -1.5}, {"a": 3, "b": 2, "new": 9}, 3),
        ([2, -1.5], [3, 2], 3),
        ([[1, 2], [10, 20]], Entries([0, 1, 1], -1, 1), -50),
    ],
)
def test_each_form_adds_up_and_survives_a_file(tmp_path, name, weights, state, value):
    linear = Linear(same, weights, unit=0.5, notes={"credit": "é"})
    linear.save(tmp_path / name)
    loaded = Linear.load(tmp_path / name, same)
    assert (linear(state), loaded, loaded.notes) == (value / 2, linear, {"credit": "é"})


def test_the_sample_of_version_1_opens():
    linear = Linear.load(SAMPLES / "weights-v1-othello.json", classic_features)
    assert linear.weights == {
        "mobility": 2,
        "frontier": -3,
        "corners": 20,
        "x_squares": -9,
        "stable": 4,
    }
    assert (linear(Board.parse("f5f6")), linear.game) == (-2 * 0.25, "games.othello.board.Board")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 3}, "upgrade lazytree"),
        ({"format": "other"}, "is not a lazytree weights file"),
        ({"weights": [1, "2"]}, "a weight is not a number"),
        ({"weights": [[1], [float("nan")]]}, "a weight is not a number"),
        ({"unit": None}, "a field is missing"),
        ({"features": "os:system"}, "for the features os:system, not for same"),
    ],
)
def test_a_file_that_does_not_fit_is_refused(tmp_path, change, message):
    Linear(same, [1]).save(path := tmp_path / "w.json")
    path.write_text(json.dumps(json.loads(path.read_text()) | change))
    with pytest.raises(LazytreeError, match=message):
        Linear.load(path, same)


def test_a_compressed_file_that_is_cut_short_or_too_large_is_refused(tmp_path, monkeypatch):
    Linear(same, list(range(999))).save(path := tmp_path / "w.json.gz")
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(LazytreeError, match="cut short"):
        Linear.load(path, same)
    monkeypatch.setattr("lazytree.storage.formats.MAX_BYTES", 1000)
    path.write_bytes(gzip.compress(b" " * 100_000))
    with pytest.raises(LazytreeError, match="limit of 1,000 bytes"):
        Linear.load(path, same)


@pytest.mark.parametrize(
    ("weights", "state"), [([1], {"a": 1}), ({"a": 1}, [1]), ([1], None), ([1], [1, 2])]
)
def test_weights_of_another_form_are_an_error(weights, state):
    with pytest.raises(LazytreeError, match="do not fit what same gives"):
        Linear(same, weights)(state)


def test_it_prints_as_written_or_with_a_checksum_of_many_weights():
    assert repr(Linear(same, {"a": 1}, 0.5)) == "Linear(same, {'a': 1}, unit=0.5)"
    assert repr(Linear(same, [[1]])) != repr(Linear(same, [[2]]))


def test_a_term_with_no_weight_is_never_worked_out():
    terms = Terms({"most": max, "slow": pytest.fail}, [3, 4])
    assert Linear(same, {"most": 2})(terms) == 8
    with pytest.raises(LazytreeError, match="it has no least"):
        Linear(same, {"least": 2})(Terms({"most": max}, [3, 4]))
