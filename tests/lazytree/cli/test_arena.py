import csv
import json
import subprocess
import sys
from operator import sub
from pathlib import Path

import pytest

from games import othello
from lazytree import alphabeta, expectimax, game_tree, prune, tuned
from lazytree.arena import at_random, blundering, play, tournament, varied
from lazytree.commands.depths import depths_of
from lazytree.records import GameRecord, read_records
from lazytree.search import BestMoves
from tests.lazytree.arena.entrants import OWN_FILE, at_depth

PLAYERS = """\
from lazytree import alphabeta, game_tree, prune
from lazytree.arena import player
from games.othello import weighted_discs

steps = [game_tree, prune(2), alphabeta(weighted_discs)]
stage = alphabeta(weighted_discs)

def looking(depth, evaluator=weighted_discs):
    return [game_tree, prune(depth), alphabeta(evaluator)]

@player
def chatty(state, seat):
    print("thinking")
    return seat.random.choices(state.moves())[0]

def broken(state):
    raise RuntimeError("no idea")

def interrupting(state, calls=[]):
    calls.append(state)
    if len(calls) == 30:
        raise KeyboardInterrupt
    return state.moves()[0]
"""
RANKED = [game_tree, prune(2), alphabeta(othello.weighted_discs, driver=BestMoves())]
WON = "f5f4c3c6c5d6f3c4c7"


@pytest.fixture(autouse=True)
def players_file(run):
    Path("mine.py").write_text(PLAYERS)


@pytest.mark.parametrize(
    ("spec", "player"),
    [
        ("random", at_random()),
        ("alphabeta:depth=0", at_depth(0)),
        (" AlphaBeta: Depth = 2 , evaluator=mobility", at_depth(2, othello.mobility)),
        ("minimax:depth=2", at_depth(2)),
        ("expectimax:depth=1", [game_tree, prune(1), expectimax(othello.weighted_discs)]),
        ("tuned:nodes=1,000,depth=3", tuned(othello.weighted_discs, nodes=1000, depth=3)),
        ("alphabeta:depth=1,blunder=0.5", blundering(at_depth(1), 0.5)),
        ("alphabeta:depth=2,slack=2", varied(RANKED, 2)),
        ("mine.py:steps", at_depth(2)),
        ("mine.py:looking:depth=1,evaluator=mobility", at_depth(1, othello.mobility)),
        ("mine.py:chatty", at_random()),
    ],
)
def test_a_spec_plays_as_the_player_that_it_stands_for(run, spec, player):
    done = run("match othello6 --games 2 --seed 3 --output games --json", spec, "random:name=other")
    players = {spec.strip(): player, "other": at_random()}
    expected = list(tournament(othello.Board6(), players, games=2, seed=3))
    assert list(read_records("games")) == expected
    points = [expected[0].points, 1 - expected[1].points]
    table = json.loads(done.out)
    assert [table[key] for key in ("wins", "draws", "losses")] == [*map(points.count, (1, 0.5, 0))]


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("stockfish", 'player "stockfish": write nboard, random, human, alphabeta:depth=4'),
        ("alphabeta:4", "write nboard, random"),
        ("alphabeta:depth=-1", "a depth is a whole number"),
        ("alphabeta:depth=201", "past the limit"),
        ("alphabeta:seconds=1", 'no setting "seconds"; it has evaluator, depth'),
        ("alphabeta:depth=1,depth=2", "depth is set twice"),
        ("tuned:evaluator=luck", 'unknown evaluator "luck"'),
        ("tuned:slack=nan", "slack must be a number"),
        ("random:blunder=2", "blunder must be a number from 0 to 1"),
        ("random:book=mine.py", "not a lazytree opening book"),
        ("human:depth=2", "only setting is name"),
        ("mine.py", "as in mine.py:name"),
        ("mine.py:nobody", 'defines no "nobody"'),
        ("mine.py:stage", "starts from a state"),
        ("mine.py:steps:depth=2", "takes no settings"),
        ("mine.py:looking:width=2", 'has no setting "width"'),
    ],
)
def test_a_bad_spec_is_explained(run, spec, cause):
    assert cause in run("match othello random", spec).error


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("tournament nim random", "two or more"),
        ("match nim random random --games 0", "1 or more"),
        ("match nim random random --jobs 2 --scheduler tcp://127.0.0.1:1", "choose one"),
        ("match nim random human --jobs 2", "a human does not go with"),
        ("match nim random random --position 1:1 --openings mine.py", "choose one"),
        ("match nim random random --openings none.txt", "cannot read none.txt"),
        ("match nim random random --output mine.py", "not a file of lazytree games"),
        ("match nim random random --output no/games", "cannot write"),
        ("depths nim --depth 3", "a range of 2 to 12"),
        ("depths nim --player random", 'no setting "depth"'),
        ("search nim --seconds 1 --jobs 2", "--jobs does not go with --seconds"),
        ("book nim", "give one of"),
        ("book nim mine.py --player tuned", "give one of"),
        ("book nim --player tuned --output mine.py", "not a lazytree opening book"),
        ("book nim --player tuned:blunder=0", "a plain search"),
        ("analyse othello f5 --number 2", "--number does not go with"),
        ("analyse othello f5a1", 'is not a file, and as moves it fails at move 2: "a1"'),
        ("analyse othello f5 --depth 0", "1 or more"),
    ],
)
def test_a_bad_command_is_explained_and_harms_no_file(run, command, cause):
    assert cause in run(command).error
    assert Path("mine.py").read_text() == PLAYERS


def test_without_dask_the_extra_is_named(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert '".[dask]"' in run("match nim random random --scheduler tcp://127.0.0.1:1").error


def test_the_cross_table_adds_up_and_twins_get_names_of_their_own(run):
    table = run("tournament othello4 random random alphabeta:depth=4 --games 10 --json").json
    assert {row["player"] for row in table["players"]} == {
        "random",
        "random #2",
        "alphabeta:depth=4",
    }
    assert [row["score"] for row in table["players"]] == sorted(
        (row["score"] for row in table["players"]), reverse=True
    )
    crossed = {(row["player"], row["opponent"]): row for row in table["pairings"]}
    assert all(row["wins"] == crossed[b, a]["losses"] for (a, b), row in crossed.items())
    for row in table["players"]:
        assert row["wins"] == sum(
            each["wins"] for (a, _), each in crossed.items() if a == row["player"]
        )


def test_a_name_that_looks_like_a_formula_stays_text_in_csv(run):
    rows = csv.DictReader(run("match nim random:name==1+1 random --csv").out.splitlines())
    assert {(row["player"], row["opponent"]) for row in rows} >= {
        ("'=1+1", ""),
        ("random", "'=1+1"),
    }


def test_a_forfeit_is_reported_with_its_reason(run):
    command = "match othello4 random mine.py:broken --games 4"
    table = run(f"{command} --json").json
    assert (table["wins"], table["elo"], table["elo_high"], table["margin"]) == (
        4,
        "inf",
        "inf",
        None,
    )
    reason = "raised RuntimeError: no idea (mine.py, line 17, in broken)"
    assert table["first_forfeits"] == [{"player": "mine.py:broken", "game": 1, "reason": reason}]
    assert f"mine.py:broken forfeited 4 games. In game 1 it {reason}" in run(command).out


def test_ctrl_c_leaves_the_table_of_the_finished_rounds(run):
    done = run("match othello4 random mine.py:interrupting --json")
    assert done.code == 130
    assert 0 < json.loads(done.out)["games"] < 100


def test_a_player_whose_code_has_changed_does_not_resume():
    """Each run is a Python of its own, so nothing that is stored may vary between them."""

    def resumed(source):
        Path("mine.py").write_text(source)
        command = "match mine.py:Stones random mine.py:mine --games 2 --plies 1 --output games"
        python = [sys.executable, "-B", "-m", "lazytree"]
        return subprocess.run([*python, *command.split()], capture_output=True, text=True).stderr

    assert resumed(OWN_FILE) == resumed(f"# a comment\n{OWN_FILE}") == ""
    assert "mine.py:mine has changed" in resumed(OWN_FILE.replace("% 4", "% 3"))
    assert "the rules have changed" in resumed(OWN_FILE.replace("(1, 2, 3)", "(1, 2)"))


def test_an_openings_file_reads_as_people_save_it(run):
    text = 'My openings, 2026\n\n"1. F5 D6";;\n# a comment\nf5, f6  # diagonal\n'
    Path("list").write_text(text, encoding="utf-8-sig", newline="\r\n")
    done = run("match othello random random --openings list --games 6 --output games")
    assert [each.opening.moves[1] for each in read_records("games")][::2] == ["d6", "f6", "d6"]
    assert "3 rounds share 2 openings" in done.err
    Path("list").write_text("f5d6\n\nf5a1\n")
    assert 'list, line 3: move 2: "a1"' in run("match othello random random --openings list").error


def test_an_opening_with_a_name_is_not_taken_for_a_title(run):
    Path("list").write_text("f5d6c3 Tiger\nf5f6\n")
    assert "list, line 1: " in run("match othello random random --openings list").error


def test_two_folders_cannot_lend_each_other_a_neighbour(run):
    for folder in map(Path, ["ann", "bob"]):
        folder.mkdir()
        (folder / "their_helper.py").write_text("def pick(state): return state.moves()[0]")
        (folder / "entry.py").write_text("from their_helper import pick")
    assert "rename one" in run("match tictactoe ann/entry.py:pick bob/entry.py:pick").error


def test_what_a_player_prints_stays_out_of_the_json():
    Path("loud.py").write_text(
        "import os\nprint('loading')\n"
        "def shout(state): print('hm'); os.system('echo hm'); return state.moves()[0]"
    )
    for command in (
        "match tictactoe random loud.py:shout --games 1",
        "match tictactoe random loud.py:shout --games 1 --jobs 2",
        "book tictactoe --player loud.py:shout --max-plies 1",
        "analyse tictactoe 40821 --player loud.py:shout",
    ):
        done = subprocess.run(
            [sys.executable, "-m", "lazytree", *command.split(), "--json"], capture_output=True
        )
        assert (bool(json.loads(done.stdout)), b"hm" in done.stderr) == (True, True)


def test_games_from_a_position_can_be_analysed_without_naming_it_again(run):
    run("match connect4 random random --position 4x3 --games 2 --output games")
    record = list(read_records("games"))[1]
    found = run("analyse connect4 games --number 2 --json").json
    assert [each["move"] for each in found["moves"]] == list(record.moves)
    assert "no game 3" in run("analyse connect4 games --number 3").error
    assert "is for games.connect4" in run("analyse nim games").error


def test_a_programs_games_from_elsewhere_need_their_position(run):
    players = {"a": at_random(), "b": at_random()}
    list(tournament(othello.Board4().play("b1"), players, games=1, path="games"))
    assert "has games from the position" in run("analyse othello4 games").error
    assert run("analyse othello4 games --position b1 --json").json["moves"]


@pytest.mark.parametrize(
    "text",
    [WON, f"A short game\n{WON.upper()}\n", "1. f5 f4\n2. c3 c6\n3. c5 d6\n4. f3 c4\n5. c7\n"],
)
def test_a_transcript_is_analysed_from_a_file_as_from_the_command_line(run, text):
    Path("game").write_text(text)
    found = run("analyse othello game --depth 2 --nodes 99 --json").json
    assert found == run(f"analyse othello {WON} --depth 2 --nodes 99 --json").json
    assert (found["outcome"], found["loser"], found["losing_move"]) == (64, "MIN", 8)


def test_the_passes_that_a_transcript_leaves_out_are_analysed(run):
    found = run("analyse othello f5f6d3g5h5h4f7h6c5 --depth 1 --nodes 9 --json").json
    assert [each["move"] for each in found["moves"]][-3:] == ["h6", "pass", "c5"]


def test_a_book_from_files_skips_a_bad_game_and_serves_a_player(run):
    Path("lines").write_text("f5f6\nf5a1\nc4c3\n")
    done = run("book othello lines --output book")
    assert ("lines, game 2, line 2: move 2" in done.err, "left out 1 game of 3" in done.err) == (
        True,
        True,
    )
    shown = run("book othello --show book --position e6 --json").json
    assert shown == {
        "positions": 2,
        "moves": [{"move": "f6", "share": 1, "games": 2, "value": None}],
    }
    run("match othello random random:book=book --position d3 --plies 0 --games 1 --output games")
    assert next(read_records("games")).moves[0] == "c3"
    assert "the book is for" in run("match nim random random:book=book").error
    assert "is being read" in run("book othello lines --output lines").error


def test_a_file_of_another_format_makes_no_book_of_the_lines_that_happen_to_read(run):
    Path("games").write_text("1. F5 D6\n2. C3 D3\n3. C4 F4\n" * 2)
    done = run("book othello games")
    assert (done.code, "2 of 6 entries read as games" in done.err) == (1, True)


def test_slack_puts_every_good_move_in_a_searched_book(run):
    def moves(search):
        found = run(f"book tictactoe --position 4 --max-plies 1 --json --player {search}").json
        return [each["move"] for each in found["moves"]]

    assert moves("tuned:depth=8,slack=0") == ["0", "2", "6", "8"]
    assert len(moves("tuned:depth=1,slack=5")) == 8


def test_a_book_from_games_and_one_by_search_do_not_replace_each_other(run):
    Path("lines").write_text("f5f6\n")
    run("book othello lines --output games")
    run("book othello --player tuned:depth=1 --max-plies 1 --output search")
    assert "made by search" in run("book othello lines --output search").error
    assert "made from games" in run("book othello --player tuned --output games").error


def test_depths_plays_each_cell_and_adds_up_the_shallower_searchs_games(run):
    found = run("depths othello6 --depth 0-2 --games 8 --output games --json").json
    for single in found["single_games"]:
        black, white = map(at_depth, single["depths"])
        assert single["outcome"] == GameRecord.of(play(othello.Board6(), black, white)).outcome
    records = list(read_records("games"))
    assert (len(found["single_games"]), len(records)) == (9, 36)
    for cell in found["cells"]:
        games = [each for each in records if list(depths_of(each)) == cell["depths"]]
        assert (cell["games"], cell["wins"]) == (4, sum(each.outcome > 0 for each in games))
    upsets = [each for each in records if each.outcome * sub(*depths_of(each)) < 0]
    assert found["shallower"]["wins"] == len(upsets) == sum(gap["wins"] for gap in found["gaps"])


def test_depths_draws_a_heat_map_in_which_names_stay_text(run):
    pytest.importorskip("matplotlib")
    command = "depths othello4 --depth 1-2 --games 2 --plot map.svg --player"
    assert run(command, "mine.py:looking:name=$x^$<b>").code == 0
    picture = Path("map.svg").read_text()
    assert ("Black's depth" in picture, "<b>" in picture) == (True, False)
