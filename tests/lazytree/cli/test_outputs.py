"""What a command may write over, and who may write at once."""

import json
import stat
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from lazytree.records import write_atomically
from lazytree.storage.files import write_lock

SMALL_CHART = "--depth 1 --pipeline lazy --summary --plies 0 --plot"
WRITERS = {
    "table nim --output": ".json",
    "book nim --player tuned:depth=1 --max-plies 1 --output": ".json",
    "book othello4 games.txt --output": ".json",
    "train othello4 --method rote --rounds 1 --passes 1 --output": ".json",
    "train othello4 --self-play 4 --output": ".json",
    "match nim random random --games 2 --output": ".jsonl",
    "tournament nim random random --games 2 --output": ".jsonl",
    "depths nim --depth 0-1 --games 2 --output": ".jsonl",
    "play nim random random --output": ".jsonl",
    "records othello4 games.txt --output": ".ggf",
    "trace nim --svg": ".svg",
    "trace nim --html": ".html",
    "trace nim --dot": ".dot",
    f"compare nim {SMALL_CHART}": ".png",
    f"compare nim --no-memory {SMALL_CHART}": ".pdf",
    f"compare tictactoe {SMALL_CHART}": ".svg",
}
writers = pytest.mark.parametrize("command", WRITERS)


@pytest.fixture(autouse=True)
def games(run):
    Path("games.txt").write_text("b1 a1\nb1 c1\n")


@writers
def test_a_file_of_another_kind_is_replaced_only_by_force(run, command):
    assert run("match tictactoe random random --games 2 --output theirs.jsonl").code == 0
    path = Path(f"out{WRITERS[command]}")
    for precious in Path("theirs.jsonl").read_bytes(), b"def years_of_work(): ...\n":
        path.write_bytes(precious)
        assert "--force replaces it" in run(f"{command} {path}").error
        assert path.read_bytes() == precious
    assert run(f"{command} {path} --force").code == 0
    assert path.read_bytes() != precious
    assert {each.name for each in Path().iterdir()} == {"games.txt", "theirs.jsonl", path.name}


@pytest.mark.parametrize("command", [each for each in WRITERS if not each.startswith("play")])
def test_a_command_may_be_run_again(run, command):
    assert [run(f"{command} out{WRITERS[command]}").code for _ in range(2)] == [0, 0]


@writers
def test_a_second_writer_is_refused(run, command):
    with write_lock(path := Path(f"out{WRITERS[command]}")):
        assert f"another run is writing {path}" in run(f"{command} {path} --force").error
    assert not path.exists()


@pytest.mark.parametrize("command", ["table G.py:G --output G.py", "trace G.py:G --svg G.py"])
def test_a_games_source_is_never_its_output(run, command):
    Path("G.py").write_text(source := "from games.nim import Board as G\n")
    assert "G.py is being read" in run(command).error
    assert Path("G.py").read_text() == source


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("table nim", "table tictactoe"),
        ("book othello4 games.txt", "book othello moves.txt"),
        ("train othello4 --self-play 4", "train othello6 --self-play 4"),
        ("train othello4 --self-play 4", "train othello4 --self-play 4 --seed 1"),
        ("match nim random random --games 2", "match nim random random --games 2 --seed 1"),
    ],
)
def test_another_games_work_and_other_training_are_kept(run, earlier, later):
    Path("moves.txt").write_text("f5 d6\n")
    assert run(f"{earlier} --output out.json").code == 0
    kept = Path("out.json").read_bytes()
    assert "--force replaces it" in run(f"{later} --output out.json").error
    assert Path("out.json").read_bytes() == kept
    assert not Path("out.json.checkpoints").exists()


def test_a_conversion_may_add_games_but_lose_none(run):
    Path("more.txt").write_text("b1 a3\n")
    assert run("records othello4 games.txt --output all.pgn").code == 0
    assert run("records othello4 games.txt more.txt --output all.pgn").code == 0
    assert "would not write" in run("records othello4 more.txt --output all.pgn").error
    assert run("records othello4 all.pgn --json").json["games"] == 3


def test_threads_write_their_own_files(tmp_path):
    def write(number):
        write_atomically(
            tmp_path / f"{number % 8}.out", (b"%d" % (number % 8) for _ in range(9999))
        )

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(write, range(64)))
    written = {path.name: path.read_bytes() for path in tmp_path.glob("*") if path.stem != "games"}
    assert written == {f"{number}.out": b"%d" % number * 9999 for number in range(8)}


def test_a_private_file_stays_private(tmp_path):
    (path := tmp_path / "mine").touch(mode=0o600)
    write_atomically(path, b"new")
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def match_lines(run, seed=0):
    assert (
        run(f"match othello4 random random --games 4 --seed {seed} --output {seed}.json").code == 0
    )
    return Path(f"{seed}.json").read_text().splitlines(keepends=True)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda game: {"moves": ["banana", *game["moves"][1:]]}, '"banana" is not legal'),
        (lambda game: {"points": 1 - game["points"] if game["outcome"] else 1}, "do not fit"),
        (lambda game: {"outcome": 99}, "its outcome is 99"),
        (lambda game: {"moves": game["moves"][:2], "seen": [None] * 2}, "do not lead to"),
        (lambda game: {"seen": 3}, "malformed"),
    ],
)
def test_our_own_games_are_replayed(run, change, cause):
    header, first, *rest = match_lines(run)
    game = json.loads(first)
    Path("0.json").write_text("".join([header, json.dumps(game | change(game)) + "\n", *rest]))
    report = run("records othello4 0.json --output out.pgn --json").json
    assert (report["games"], [each["line"] for each in report["rejected"]]) == (3, [2])
    assert cause in report["rejected"][0]["reason"]
    assert "banana" not in Path("out.pgn").read_text()
    assert cause in run("match othello4 random random --games 4 --output 0.json").error


def test_records_tells_of_a_last_line_that_is_cut_short_and_of_a_line_above_the_header(run):
    text = "".join(match_lines(run))
    Path("0.json").write_text(text[:-20])
    assert "line 5: the last line is cut short" in run("records othello4 0.json").out
    Path("0.json").write_text(f"# mine\n{text}")
    assert "its first line is not a header" in run("records othello4 0.json").error


@pytest.mark.parametrize("header", [True, False])
def test_joined_matches_keep_every_game(run, header):
    joined = "".join([*match_lines(run), *match_lines(run, 1)[not header :]])
    Path("both.json").write_text(joined)
    assert run("records othello4 both.json --json").json["games"] == 8
    assert (
        run("analyse othello4 both.json --number 7").out
        == run("analyse othello4 1.json --number 3").out
    )
    assert "another run's" in run("match othello4 random random --games 4 --output both.json").error
    assert Path("both.json").read_text() == joined


def test_a_player_is_shown_no_card_but_their_own(typing):
    done = typing("play kuhn --json --output hand.jsonl", "quit", words=["--position", "K Q"])
    shown = json.loads(done.out)
    assert "K" in shown["view"]
    assert "Q" not in done.out + done.err
    assert '"Q"' not in Path("hand.jsonl").read_text()
    assert json.loads(typing("play kuhn --resume hand.jsonl --json", "quit").out) == shown


@pytest.mark.parametrize("game", ["kuhn", "leduc random", "wumpus"])
def test_no_deal_is_in_the_json_or_plain_in_the_file(typing, game):
    from lazytree.records import read_records

    shown = json.loads(typing(f"play {game} --seed 1 --json --output hand.jsonl", "quit").out)
    (hand,) = read_records("hand.jsonl")
    assert shown["moves"] == [None] * len(hand.moves) != []
    assert not any(json.dumps(move) in Path("hand.jsonl").read_text() for move in hand.moves)
