import json
import shutil
import sys
from pathlib import Path

import pytest

from lazytree.cli.main import main

pytest.importorskip("scipy")

SAMPLES = Path(__file__).parents[2] / "samples"


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    path = tmp_path_factory.mktemp("played") / "games.jsonl"
    match = "match tictactoe random alphabeta:depth=1,blunder=0.3 --games 600 --output"
    main([*match.split(), str(path)])
    return path


@pytest.fixture
def games(played, mine):
    shutil.copy(played, "games.jsonl")
    return "train tictactoe games.jsonl --features mine.py:cells"


@pytest.fixture
def few_games(run, mine, monkeypatch):
    """Pieces of 20 games, so that a short training has several."""
    monkeypatch.setattr("lazytree.learn.training.GAMES_PER_PIECE", 20)
    run("match tictactoe random alphabeta:depth=1,blunder=0.3 --games 50 --output games.jsonl")
    return "train tictactoe games.jsonl --features mine.py:cells"


def test_least_squares_beats_the_baseline_on_held_out_games_and_prizes_the_middle(run, games):
    report = run(f"{games} --output w.json --hold-out 0.3 --credit me --json").json
    stored, (error,) = json.loads(Path("w.json").read_text()), report["errors"]
    assert (report["games"] + report["held_out"], stored["notes"]["credit"]) == (600, "me")
    assert error["rms"] < error["baseline"]
    assert max(stored["weights"], key=stored["weights"].get) == "4"
    assert not Path("w.json.checkpoints").exists()


def test_the_choice_of_moves_beats_chance(run, games):
    agreement = run(f"{games} --method moves --hold-out 0.3 --output w.json --json").json[
        "agreement"
    ]
    assert agreement["share"] > agreement["chance"]


@pytest.mark.parametrize("method", ["results --self-play 30", "td --self-play 50"])
def test_an_interrupted_training_resumes_to_the_same_file(run, few_games, method):
    command = f"{few_games} --method {method} --output"
    assert run(f"{command} whole.json").code == 0
    Path("stop").touch()
    assert (run(f"{command} w.json").code, Path("w.json").exists()) == (130, False)
    Path("stop").unlink()
    assert "seed is 0 there and 1 here" in run(f"{command} w.json --seed 1").error
    kept = {path: path.stat().st_mtime_ns for path in Path("w.json.checkpoints").iterdir()}
    assert (len(kept) > 1, run(f"{command} w.json").code) == (True, 0)
    assert Path("w.json").read_bytes() == Path("whole.json").read_bytes()


@pytest.mark.parametrize("version", [1, 2])
def test_checkpoints_of_every_version_still_resume(run, version):
    shutil.copytree(SAMPLES / f"checkpoints-v{version}-othello4", "w.json.checkpoints")
    command = "train othello4 --method results --self-play 8 --output w.json"
    assert "self_play is 8 there and 9 here" in run(command.replace("8", "9")).error
    assert run(command).code == 0
    weights = json.loads(Path("w.json").read_text())["weights"]
    assert weights["mobility"] == pytest.approx(0.466, abs=0.001)


def test_workers_change_nothing_and_the_seed_does(run, few_games):
    for name, options in {"a": "", "b": "--jobs 2", "c": "--seed 1"}.items():
        assert run(f"{few_games} --self-play 20 {options} --output {name}.json").code == 0
    assert Path("a.json").read_text() == Path("b.json").read_text() != Path("c.json").read_text()


def test_weights_for_a_games_own_features_are_an_evaluator_for_that_game_alone(run):
    assert "held-out games" in run("train othello6 --self-play 60 --output w.json.gz").out
    tally = run(
        "match othello6 alphabeta:depth=1,evaluator=w.json.gz random --games 40 --json"
    ).json
    assert tally["score_low"] > 0.5
    assert "is for games.othello.board.Board6" in run("search othello --evaluator w.json.gz").error


def test_weights_load_no_code(run, mine):
    run("train tictactoe --features mine.py:cells --self-play 1 --output w.json")
    assert 'write Linear.load("w.json", cells)' in run("search tictactoe --evaluator w.json").error


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train nim --output w.json", "nim has no features of its own"),
        ("train othello --features x --output w.json", "pattern_features or classic_features"),
        ("train othello --method moves --output w.json", "needs a FILE"),
        ("train othello missing --output w.json", "cannot read missing"),
        ("train othello --output w.txt", "must end in .json"),
        ("train othello --output no/w.json", "cannot write"),
        ("train othello --jobs 2 --output w.json", "--jobs does not go with a linear evaluator"),
        ("train othello4 --depth 0 --output w.json", "depth must be"),
        ("train othello4 --rate nan --output w.json", "rate"),
        ("train othello4 --output mine.json", "is not a lazytree weights file"),
    ],
)
def test_bad_input_is_refused_before_any_work(run, command, message):
    Path("mine.json").write_text("{}")
    assert message in run(command).error
    assert [path.name for path in Path().iterdir()] == ["mine.json"]


def test_without_scipy_the_extra_is_named(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "scipy", None)
    for name in [each for each in sys.modules if each.startswith("lazytree.learn")]:
        monkeypatch.delitem(sys.modules, name)
    assert '"learn" extra' in run("train othello --output w.json").error
