import io
import json
import shutil
from pathlib import Path

import pytest

from games.checkers import Board, polynomial

SAMPLES = Path(__file__).parents[2] / "samples"
MATCH = "match tictactoe random alphabeta:depth=1,blunder=0.3 --games 40 --output games.jsonl"
TRAININGS = {
    "book": "games.jsonl --features mine.py:cells",
    "generalisation": "--self-play 20 --active 4 --features mine.py:cells",
    "rote": "--rounds 3 --passes 2 --plies 2 --evaluator mine.py:middle",
}


@pytest.fixture(params=TRAININGS)
def training(request, run, mine):
    if request.param == "book":
        run(MATCH)
    return f"train tictactoe --method {request.param} {TRAININGS[request.param]} --output"


def test_an_interrupted_training_resumes_to_the_same_file(run, training):
    assert run(f"{training} whole.json").code == 0
    Path("stop").touch()
    assert (run(f"{training} w.json").code, Path("w.json").exists()) == (130, False)
    Path("stop").unlink()
    assert "seed is 0 there and 1 here" in run(f"{training} w.json --seed 1").error
    assert run(f"{training} w.json").code == 0
    assert Path("w.json").read_bytes() == Path("whole.json").read_bytes()


def test_each_method_plots_its_learning_curve(run, training):
    pytest.importorskip("matplotlib")
    curve = run(f"{training} w.json --plot curve.svg --json").json["curve"]
    assert curve[0]["games"] == 0 < curve[-1]["games"]
    assert "games learned from" in Path("curve.svg").read_text()


def test_workers_do_not_change_what_is_learned_from_a_book(run, mine):
    run(MATCH)
    command = f"train tictactoe --method book {TRAININGS['book']} --json --output"
    assert run(f"{command} shared.json --jobs 2").json == run(f"{command} alone.json").json
    assert Path("shared.json").read_bytes() == Path("alone.json").read_bytes()


def test_checkers_learns_from_a_book_by_default_and_plays_with_the_weights(run, data):
    games = str(data / "checkers" / "oca-sample.pdn")
    report = run("train checkers --output w.json --json", games).json
    assert (report["method"], report["games"] + report["held_out"]) == ("book", 43)
    assert report["agreement"]["share"] > report["agreement"]["chance"]
    assert run("match checkers samuel:evaluator=w.json,depth=1 random --games 2").code == 0


def test_a_drill_reports_the_match_that_its_memory_then_plays(run):
    drill = "train tictactoe --method rote --depth 1 --rounds 8 --plies 2 --output m.json --json"
    first, *_, last = run(drill).json["curve"]
    match = "match tictactoe rote:memory=m.json,depth=1 rote:depth=1 --games 16 --plies 2 --json"
    assert first["score"] == 0.5 < last["score"] == run(match).json["score"]
    assert last["depth with memory"] > last["depth without memory"] == 1


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--method book", "--method book needs a FILE of games"),
        ("games.pdn --method generalisation", "takes no FILE"),
        ("--method rote --active 3", "--active"),
        ("--passes 3", "--passes"),
        ("games.pdn --hold-out 0 --plot curve.png", "--plot needs a --hold-out"),
    ],
)
def test_options_that_do_not_fit_the_method_are_refused(run, options, cause):
    assert cause in run(f"train checkers --output w.json {options}").error


def test_weights_for_another_game_are_refused_by_name(run):
    shutil.copy(SAMPLES / "weights-v1-othello.json", "w.json")
    error = run("match checkers samuel:evaluator=w.json random").error
    assert all(word in error for word in ("w.json", "games.othello", "games.checkers"))


@pytest.mark.parametrize(
    ("change", "name"), [({"features": "my_terms"}, "my_terms"), ({"weights": {"LUCK": 1}}, "LUCK")]
)
def test_weights_for_other_features_are_refused_by_name(run, change, name):
    polynomial.save("w.json")
    Path("w.json").write_text(json.dumps(json.loads(Path("w.json").read_text()) | change))
    error = run("search checkers --evaluator w.json").error
    assert all(word in error for word in ("w.json", name))


def test_a_memory_for_another_game_is_refused_by_name(run):
    shutil.copy(SAMPLES / "memory-v1-checkers.json", "m.json")
    assert "games.checkers" in run("match nim rote:memory=m.json random").error


def test_the_terms_of_an_explanation_add_up_to_the_score(run):
    found = run("explain checkers --json --position", position := "11-15 23-19 8-11").json
    assert len(found["terms"]) == 39
    assert sum(term["value"] * term["weight"] for term in found["terms"]) == pytest.approx(
        found["score"]
    )
    assert found["score"] == polynomial(Board.parse(position)) != 0


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("explain tictactoe", "open_lines has no terms to show"),
        ("explain checkers --position W:W29:B22,25", "the game is over"),
        ("table nim --pieces 2", "nim lists no endings"),
        ("table checkers --pieces 4", "from 2 to 3 pieces"),
        ("match nim samuel random", "samuel"),
        ("match checkers random random --output games.pdn", "name a .jsonl file"),
        ("play checkers --output games.pdn", "name a .jsonl file"),
    ],
)
def test_what_a_game_lacks_gets_a_message(run, command, cause):
    assert cause in run(command).error


def test_a_training_too_short_to_learn_says_so(run):
    command = "train checkers --self-play 1 --max-plies 4 --depth 1 --output w.json"
    assert "nothing was learned" in run(command).err


def test_with_a_table_samuel_sees_the_end_of_an_ending(run):
    run("table checkers --pieces 2 --output two.json")
    analyse = "analyse checkers 14x23 --position B:WK18,K29:BK14 --json --player"
    (blind,), (sure,) = (
        run(analyse, player).json["moves"] for player in ("samuel", "samuel:table=two.json")
    )
    assert (blind["seen"]["decided"], sure["seen"]["decided"]) == (False, True)


def test_a_human_whose_jump_fits_two_routes_is_shown_both(run, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("10x26\n10-19-26\nquit\n"))
    out = run("play checkers human random --position B:W14,15,22,23:B10").out
    assert '"10x26" fits 10x17x26 and 10x19x26' in out
    assert "Moves: 10x19x26" in out
