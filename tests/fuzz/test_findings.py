"""Inputs that once hung, or raised a foreign exception as they were read or later."""

import json
from pathlib import Path

import click
import pytest

from games import othello
from games.backgammon.gnu_ids import read_match_id, read_position_id
from games.othello.records import ggf
from lazytree import LazytreeError
from lazytree.catalogue.players import load_player
from lazytree.cli.options import read_bounds, read_depth, read_seconds
from lazytree.evaluators import Linear
from lazytree.hidden.matrix_files import parse_lists, read_matrix
from lazytree.learn.runs import Checkpoints
from lazytree.records import GameRecord, TaggedGame
from lazytree.storage import formats
from tests.fuzz.fuzzing import game_named, promptly, saved
from tests.fuzz.strategies import signed
from tests.fuzz.test_files import STORED, samples

HUGE, LONG = 10**400, 200_000


def test_a_separator_that_only_some_of_python_takes_for_a_space_is_one():
    assert (read_depth("4\x1c"), read_seconds("\x1c2\x1cs")) == (4, 2)
    assert ggf.parse("(;B[f5//\x1c2];)")[1][0].seconds == 2


def test_openspiel_takes_it_for_one_too():
    game = game_named("openspiel:tic_tac_toe")
    assert game.position("\x1c") == game.position(None)


@pytest.mark.parametrize(
    ("read", "text", "message"),
    [
        (read_position_id, "4HPÓÓTDgc/ABMA", "14 letters of base 64"),
        (read_match_id, "0cAkAAAAAAAAA", "12 letters of base 64"),
        (read_matrix, "a\0", "no file's name may have"),
        (GameRecord.parse, "{", "Expecting property name"),
        (GameRecord.parse, "{}", "a field is missing"),
    ],
)
def test_a_text_is_refused(read, text, message):
    with pytest.raises(LazytreeError, match=message):
        read(text)


def test_a_fens_counter_must_be_one_that_can_be_printed():
    with pytest.raises(LazytreeError, match="a counter passes 100 digits"):
        game_named("chess").position(f"4k3/8/8/8/8/8/8/4K2R b K - 0 {'9' * 4300}")


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("random:book=\0", "no file's name may have"),
        ("random:book=\ud800", "no file's name may have"),
        ("hold_at:stake={[]}", "stake must be a whole number"),
        (f"hold_at:stake={'9' * 400}+1j", "stake must be a whole number"),
        (f"hold_at:stake={'[-' * 199}", "stake must be a whole number"),
        (f"hold_at:stake={'-' * 9999}1", "limit of 2,000 letters"),
        (f"hold_at:stake=-0x{'f' * 5000}", "limit of 2,000 letters"),
    ],
    ids=lambda text: ascii(text[:24]),
)
def test_a_spec_is_refused(spec, message):
    with pytest.raises(LazytreeError, match=message):
        load_player(game_named("pig"), spec)


def page(*entries):
    results = ["(34762915840,68719476736,MIN)", "another"]
    return {
        "positions": {"(34628173824,68853694464,MAX)": dict(zip(results, entries, strict=False))}
    }


@pytest.mark.parametrize(
    ("kind", "change", "message"),
    [
        (formats.BOOK_FILE, page([float("inf"), 0, 0]), "a position is malformed"),
        (formats.BOOK_FILE, page([HUGE, 0, 0], [0.5, 0, 0]), "a position is malformed"),
        (formats.BOOK_FILE, page([1, 0, HUGE]), "a position is malformed"),
        (formats.TABLE_FILE, {"positions": {"a": [HUGE, 1]}}, "a position is malformed"),
        (formats.MEMORY_FILE, {"positions": {"a": [HUGE, 1, 0]}}, "a position is malformed"),
        (formats.LINEAR_FILE, {"weights": {"a": HUGE, "b": -HUGE}}, "a weight is not a number"),
        (formats.NETWORK_FILE, {"sizes": [4, True], "weights": [0] * 5}, "a weight is wrong"),
        (formats.CHECKPOINT_FILE, {"data": None}, "it has no settings"),
    ],
)
def test_a_stored_value_is_refused(kind, change, message):
    if kind is formats.NETWORK_FILE:
        pytest.importorskip("numpy")
    pattern, read = STORED[kind]
    with pytest.raises(LazytreeError, match=message):
        read(saved(signed(json.loads(samples(pattern)[0]) | change)))


def test_weights_whose_sum_overflows_do_not_fit():
    with pytest.raises(LazytreeError, match="too large"):
        Linear(lambda board: [10], [10**308], unit=0.5)(othello.Board())


def test_a_games_outcome_must_fit_a_float():
    with pytest.raises(LazytreeError, match="is not the value of a game"):
        GameRecord.parse(json.dumps(GameRecord().fields() | {"outcome": HUGE}))


def test_a_piece_of_a_training_that_was_changed_is_refused():
    (checkpoints := Checkpoints(Path())).save("latest", [1, {10: 0.5, 2: (1, 2)}])
    assert checkpoints.load("latest") == [1, {"10": 0.5, "2": [1, 2]}]
    stored = formats.CHECKPOINT_FILE.load(path := Path("latest.piece.gz"))
    path.write_text(json.dumps(stored | {"data": None}))
    with pytest.raises(LazytreeError, match="its checksum does not match"):
        checkpoints.load("latest")


def test_openspiels_parameters_must_be_text():
    pytest.importorskip("pyspiel")
    with pytest.raises(LazytreeError, match="a character that is not text"):
        game_named("openspiel:hex(\udc80)")


@pytest.mark.parametrize(
    ("name", "before", "mark"),
    [("checkers", "", " "), ("chess", "", "["), ("wumpus", "gold 1", " ")],
)
def test_a_long_run_in_a_position_is_refused_promptly(name, before, mark):
    game = game_named(name)
    with promptly(), pytest.raises(LazytreeError):
        game.position(f"{before}{mark * LONG}x")


@pytest.mark.parametrize(
    "read", [parse_lists, read_bounds, lambda text: load_player(game_named("pig"), text)]
)
def test_a_long_gap_is_refused_promptly(read):
    with promptly(), pytest.raises((LazytreeError, click.BadParameter)):
        read(f"1{' ' * LONG}x")


def test_many_open_comments_are_read_promptly():
    with promptly():
        assert TaggedGame(1, {}, {1: "{" * LONG + ";a"}).main_line(";") == {1: "{" * LONG + " "}


def test_a_parameter_that_openspiel_checks_late_is_refused():
    game_named("openspiel:pig")
    with pytest.raises(LazytreeError, match="OpenSpiel refuses it"):
        game_named("openspiel:connect_four(rows=-1)")


@pytest.mark.parametrize(
    "text", ["(" * LONG + ")" * LONG, f"({'{' * LONG})", "$1" * (LONG // 10)], ids=len
)
def test_many_annotations_are_read_promptly(text):
    with promptly():
        assert (
            TaggedGame(1, {}, {1: f"e4 {text}"}).with_annotations_split(";", len).lines[1].strip()
            == "e4"
        )
