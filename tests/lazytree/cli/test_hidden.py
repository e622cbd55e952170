import re
import shutil
from pathlib import Path
from statistics import fmean, stdev

import pytest
from more_itertools import chunked

from lazytree.records import read_records

SMALL_GAMES = Path(__file__).parents[1] / "hidden" / "small_games.py"
SAMPLES = Path(__file__).parents[2] / "samples"


@pytest.fixture
def blind(run):
    shutil.copy(SMALL_GAMES, "mine.py")
    return "mine.py:Blind"


@pytest.mark.parametrize("method", ["cfr", "CFR+", "lp"])
def test_solve_finds_one_queen_in_three_by_every_method(run, method):
    solved = run(f"solve akq --method {method} --json").json
    assert solved["value"] == pytest.approx(1 / 18, abs=0.001)
    assert solved["strategy"]["MAX"]["Q"]["bet"] == pytest.approx(1 / 3, abs=0.02)
    assert solved["strategy"]["MIN"]["K after bet"]["call"] == pytest.approx(1 / 3, abs=0.02)


def test_solve_takes_the_bet_from_the_position_but_never_the_cards(run):
    first, second = (
        run("solve akq --json --position", f"bet=1/2 {card} K bet").json for card in "QA"
    )
    assert first == second
    assert first["strategy"]["MIN"]["K after bet"]["call"] == pytest.approx(0.6, abs=0.01)


def test_leduc_s_chart_has_a_row_for_each_line_of_action(run):
    lines = run("solve leduc --iterations 20").out.splitlines()
    assert sum(line.startswith(("to open", "check", "bet")) for line in lines) == 288 / 3


def test_a_game_of_one_s_own_is_solved_and_charted(run, blind):
    assert "0 40%, 1 60%" in run(f"solve {blind}").out


@pytest.mark.parametrize(
    "command",
    [
        *("search kuhn", "compare kuhn", "trace kuhn", "explain kuhn", "table kuhn --output t"),
        *("analyse kuhn game", "book kuhn", "depths kuhn", "train kuhn", "engine kuhn"),
        *("play kuhn expectimax", "match kuhn random mcts", "play wumpus tuned"),
        "play kuhn --hints alphabeta",
    ],
)
def test_a_search_of_the_true_tree_is_refused_with_the_reason(run, command):
    assert re.search("would cheat: this game hides information", run(command).error)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("solve kuhn --moves", "--moves does not go with a game that hides"),
        ("solve nim --iterations 5", "does not go with a game that hides nothing"),
        ("solve kuhn --position Q", "no player is to move"),
        ("solve wumpus", "too large"),
        ("solve leduc --method lp", "CFR solves it"),
        ("play kuhn human human", "each other's secrets"),
        ("play wumpus explorer random", "wumpus has one player"),
        ("play nim equilibrium", "nim hides nothing"),
        ("play kuhn sampling:model=me", "random or equilibrium"),
        ("match kuhn human random", "by `lazytree play`"),
        ("match wumpus explorer random", "this game is for one"),
        ("matrix [[1,2],[3]]", "row 2 has 1 payoff, but row 1 has 2"),
        ("matrix [[1,2],[3,x]]", 'row 2, column 2: "x" is not a number'),
        ("matrix nowhere.csv", "cannot read nowhere.csv"),
        ("matrix akq --position Q,K", "before the deal"),
    ],
)
def test_bad_input_gets_one_line(run, command, message):
    assert message in run(command).error


@pytest.mark.parametrize("typed", [["check", "fold"], ["bet"], ["hint"], ["undo", "quit"]])
def test_a_person_sees_the_same_whatever_the_other_card_until_a_showdown(typing, typed):
    Path("bots.py").write_text("def bully(s): return 'bet' if 'bet' in s.moves() else 'fold'")
    king, ace = (
        typing(f"play kuhn bots.py:bully --seed 1 --position Q,{card}", *typed) for card in "KA"
    )
    assert king == ace
    assert (king.code, "First Q   Second ?" in king.out) == (0, True)


def test_the_deal_is_not_announced_and_a_showdown_shows_both_cards(typing):
    shown = typing("play akq --seed 0", "check").out
    assert len(re.findall(r"\b[AKQ]\b", shown.partition("First>")[0])) == 1
    assert re.search(r"First [AKQ]   Second [AKQ]", shown)


def test_a_secret_move_is_not_announced(typing, blind):
    with Path("mine.py").open("a") as file:
        file.write("Blind.draw_value = None")
    done = typing(f"play {blind} random human", "0")
    assert (done.code, "Score: " in done.out, "plays" in done.out) == (0, True, False)


def test_the_seats_alternate_and_the_total_survives_a_resume(typing):
    Path("bots.py").write_text("def meek(s): return s.moves()[0]")
    command = "play kuhn bots.py:meek"
    first = typing(f"{command} --position A,K --output g.jsonl", "bet", "", "check", "again")
    assert "Your total after 2 games: 0" in first.out
    again = typing(f"{command} --resume g.jsonl", "check", "", "bet")
    assert "Your total after 4 games: +2" in again.out
    assert [game.players.index("human") for game in read_records("g.jsonl")] == [0, 1, 0, 1]


@pytest.mark.parametrize(
    ("game", "total"), [("kuhn", "after 2 games: +1"), ("wumpus", "Score: -3.")]
)
def test_the_stored_sessions_still_resume(typing, game, total):
    shutil.copy(SAMPLES / f"games-v1-{game}.jsonl", "g.jsonl")
    assert total in typing(f"play {game} --resume g.jsonl", "check", "south", "climb").out


@pytest.mark.parametrize("command", ["solve {}", "matrix {}", "match {} equilibrium random"])
def test_settings_that_the_start_lacks_are_not_solved_as_if_they_were_the_usual(
    run, blind, command
):
    with Path("mine.py").open("a") as file:
        file.write("Blind.parse = staticmethod(lambda text: Blind(((int(text), 0), (0, 1))))")
    assert "needs restarted()" in run(f"{command.format(blind)} --position 5").error


def test_the_equilibrium_wins_chips_from_random_play_on_any_number_of_workers(run):
    command = "match kuhn equilibrium random --games 400 --plies 2 --json"
    tally = run(command).json
    assert (tally["margin"] > 0, tally["forfeits"]) == (True, 0)
    assert run(f"{command} --jobs 2").json == tally


def test_a_tournament_ranks_by_margin_with_the_interval_of_its_rounds(run):
    table = run("tournament kuhn random equilibrium --games 200 --output g.jsonl --json").json
    best = table["players"][0]
    gains = [
        game.outcome * (1, -1)[game.players.index(best["player"])]
        for game in read_records("g.jsonl")
    ]
    rounds = [fmean(pair) for pair in chunked(gains, 2)]
    assert 0 < best["margin"] == pytest.approx(fmean(gains))
    assert best["margin_error"] == pytest.approx(1.96 * stdev(rounds) / 10, rel=1e-3)


def test_the_wumpus_world_draws_beliefs_gives_hints_and_shows_the_cave_last(typing):
    shown = typing(
        "play wumpus --position wumpus13,gold21,pits31", "e", "hint", "grab", "w", "climb"
    )
    before, _, after = shown.out.rpartition("Explorer>")
    assert all(words in before for words in ("pit 56%", "glitter", "Try grab"))
    assert ("Score: 996." in after, re.search(r"Wumpus +\|", before)) == (True, None)


def test_the_records_of_a_game_for_one_name_no_second_side(run):
    assert run("play wumpus random --seed 0 --output g.jsonl").code == 0
    assert "0 won by Explorer, 1 lost" in run("records wumpus g.jsonl").out


def test_a_matrix_in_a_file_is_solved_under_its_names(run):
    Path("m.csv").write_text(",call,fold\nbluff,-1/6,1/6\n[b]check,1/6,0\n")
    solved = run("matrix m.csv --json").json
    assert solved["rows"] == pytest.approx({"bluff": 1 / 3, "[b]check": 2 / 3})
    assert (solved["value"], solved["saddle_points"]) == (pytest.approx(1 / 18), [])
    assert "[b]check" in run("matrix m.csv").out


def test_linear_programming_names_its_extra(run, monkeypatch):
    monkeypatch.setattr("lazytree.errors.find_spec", lambda name: None)
    assert 'pip install ".[lp]"' in run("matrix akq").error
    assert run("solve akq --json").json["value"] > 0
