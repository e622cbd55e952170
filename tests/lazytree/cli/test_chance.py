"""The commands on games with dice, and on networks."""

import subprocess
import sys
from pathlib import Path

import pytest

from games.backgammon import Board
from lazytree.arena import at_random, match
from lazytree.engines import Thinker, gtp
from lazytree.engines.gtp import GtpServer

ENDING = f"{Board.of({2: 1, 5: 1}, {6: 1}).position_id} 4-1"
# After 5/off, Black fails to bear off from the 6 point with 9 rolls in 36, and then White wins.
WORTH = 2 * 9 / 36 - 1
WITHOUT_NUMPY = """
import sys
sys.modules["numpy"] = None
from lazytree.cli.main import main
main()
"""


@pytest.mark.parametrize(
    "command",
    [
        "perft backgammon --depth 2",
        "explain backgammon",
        "check backgammon --trials 1",
        "search backgammon --simulations 30 --moves",
        "trace backgammon --depth 3 --pipeline star2 --side-by-side --html p.html --svg p.svg",
        "play backgammon engine:depth=3 expectimax:depth=3,draws=2 --seed 1",
        "tournament backgammon mcts:simulations=9 monte_carlo:games=2 random --games 2",
        "depths backgammon --depth 0-1 --games 2",
        "book backgammon --player expectimax:depth=1,slack=0.1 --max-plies 1",
    ],
)
def test_a_command_works_on_backgammon(run, command):
    done = run(f"{command} --json --position", ENDING)
    assert (done.code, done.out[0] in "[{", "forfeits: it" in done.err) == (0, True, False)


def test_every_exact_command_gives_the_worth_of_a_bear_off(run):
    for command in "solve", "table --output t.json", "search --depth 7", "search --table t.json":
        name, _, options = command.partition(" ")
        found = run(f"{name} backgammon {options} --json --position", ENDING).json
        assert (found["value"], found.get("decided", False)) == (pytest.approx(WORTH), False)
    rows = run("compare backgammon --depth 5 --json --position", ENDING).json
    assert [row["pipeline"] for row in rows] == [
        "eager-expectimax",
        "lazy-expectimax",
        "star1",
        "star2",
    ]
    assert [row["value"] for row in rows] == pytest.approx([WORTH] * 4)


def test_a_match_of_backgammon_replays_and_is_analysed_play_by_play(run):
    run("match backgammon expectimax:depth=1 random --games 1 --output m.jsonl")
    assert run("records backgammon m.jsonl --json").json["games"] == 1
    assert (
        run("book backgammon m.jsonl --max-plies 4 --json").json["positions"] == 1
    )  # the winner's
    command = "analyse backgammon m.jsonl --depth 1 --nodes 100 --evaluator rule_of_thumb --json"
    notes = run(command).json["moves"]
    assert [note["number"] for note in notes] == list(range(2, 2 * len(notes) + 1, 2))
    Path("typed.txt").write_text("My games\n31: 8/5 6/5 64: 24/14\n65: 24/13\n")
    assert run("records backgammon typed.txt --json").json["games"] == 2


def test_solve_copes_with_cycles(run):
    Path("bare.py").write_text("from games.pig import Board")  # without Pig's own solver
    for game in "pig", "bare.py:Board":
        assert run(f"solve {game} --json --position", "to 2").json["value"] == pytest.approx(5 / 7)


def test_bounds_come_from_the_game_the_leaves_or_the_user(run, tmp_path):
    tree = ["--tree", "[5, CHANCE(-9, 3, 7, 8)]"]
    assert run("trace --pipeline star1 --json", *tree).json["built"] == 4
    assert run("trace --pipeline star1 --bounds -99,99 --json", *tree).json["built"] == 7
    assert (
        "8 is outside the bounds -9 to 7"
        in run("trace --pipeline star1 --bounds -9,7", tree[0], "CHANCE(8, 1)").error
    )
    assert "the lower first" in run("compare pig --bounds 1,0").error
    assert "does not suit this game" in run("compare pig --pipeline tuned").error
    pytest.importorskip("matplotlib")
    assert run("compare pig --depth 2 --plot p.svg").code == 0


def test_the_engine_takes_or_casts_the_dice_and_can_be_a_player():
    replies = []
    server = GtpServer(
        Board(), Thinker(at_random(), 1), lambda reply: replies.append(reply.strip())
    )
    server.serve(["genmove white", "roll 31", "roll", "play white 8/5 6/5", "roll", "genmove w"])
    assert replies[:4] == ["? the dice come first: send roll", "= 3-1", "? no roll is due", "="]
    assert replies[5] == "? illegal move: it is Black's turn"
    engine = gtp([sys.executable, "-m", "lazytree", "engine", "backgammon", "random"])
    assert match(Board(), engine, at_random(), games=1, max_plies=12).forfeits == 0


def test_without_numpy_backgammon_plays_and_its_network_names_the_extra():
    def run(command):
        program = [sys.executable, "-c", WITHOUT_NUMPY, *command.split(), "--position", ENDING]
        done = subprocess.run(program, capture_output=True, text=True)
        return done.stdout + done.stderr

    assert "wins" in run("play backgammon engine:depth=1 random")
    assert 'pip install ".[learn]"' in run("search backgammon --evaluator network")


TD = "train tictactoe --features mine.py:cells --hidden 4 --self-play 600 --hold-out 0"


@pytest.mark.usefixtures("mine")
def test_a_network_that_is_killed_in_training_resumes_to_the_same_file(run):
    assert run(f"{TD} --output whole.json").code == 0
    Path("stop").touch()
    assert run(f"{TD} --output resumed.json").code == 130
    assert Path("resumed.json.checkpoints/latest.piece.gz").exists()
    Path("stop").unlink()
    assert "hidden is [4] there and [5] here" in run(f"{TD} --hidden 5 --output resumed.json").error
    assert run(f"{TD} --output resumed.json").code == 0
    assert Path("resumed.json").read_bytes() == Path("whole.json").read_bytes()


@pytest.mark.usefixtures("mine")
def test_a_rival_gives_a_learning_curve(run):
    pytest.importorskip("matplotlib")
    notes = run(f"{TD} --rival random --plot curve.png --output n.json --json").json
    assert [point["games"] for point in notes["curve"]] == [500, 600]
    assert Path("curve.png").exists()


def test_a_teachers_scores_train_a_network_that_any_command_takes(run):
    command = "train backgammon --method scores --teacher rule_of_thumb --features plain_features"
    notes = run(f"{command} --hidden 4 --self-play 6 --hold-out 0.4 --output n.json --json").json
    (error,) = notes["errors"]
    assert error["rms"] < error["baseline"] / 3
    assert run("search backgammon --evaluator n.json --depth 1 --json --position 31").json["move"]
    assert "is for games.backgammon" in run("search pig --evaluator n.json").error


def test_a_table_of_scores_trains_a_linear_evaluator_too(run):
    Path("marks.csv").write_text("position,move,score\n31,8/5 6/5,1\n31,24/20,0\n13,8/5 6/5,1\n")
    command = "train backgammon marks.csv --method scores --features plain_features --hidden 0"
    assert "from 2 positions" in run(f"{command} --hold-out 0 --output w.json").out
    found = run("search backgammon --evaluator w.json --depth 1 --json --position 31").json
    assert (found["move"], found["value"]) == ("8/5 6/5", pytest.approx(1, abs=0.01))


@pytest.mark.usefixtures("mine")
def test_a_training_that_was_refused_does_not_block_the_next(run):
    assert "pass the limit" in run(f"{TD} --hidden 9999,9999 --output n.json").error
    assert run(f"{TD} --self-play 1 --output n.json").code == 0


@pytest.mark.parametrize(
    ("options", "fault"),
    [
        ("--method scores", "needs a FILE of scored moves"),
        ("--hidden 0 --jobs 2", "--jobs does not go with a linear evaluator"),
        ("--hidden many", "whole number"),
        ("--method results --self-play 1 --unit 1", "--unit does not go with a network"),
        ("--teacher zero", "--teacher does not go with --method td"),
    ],
)
def test_options_of_training_that_make_no_sense_are_refused(run, options, fault):
    assert fault in run(f"train backgammon {options} --output n.json").error
