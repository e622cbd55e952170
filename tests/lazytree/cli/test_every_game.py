"""Every game goes through every command, which either works or says in a line why it cannot."""

import json
import os
import re
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import pytest
from toolz import concat

from lazytree.catalogue.games import installed
from lazytree.cli.main import command_names

KALAH = f"{Path(__file__).parents[3] / 'docs' / 'kalah.py'}:Board"
EXTRAS = {"chess": "chess", "openspiel:tic_tac_toe": "pyspiel", "train": "scipy", "matrix": "scipy"}

SEARCHING = {"compare", "search", "table", "trace", "explain", "depths", "analyse", "book"}
HIDDEN = SEARCHING | {"train", "engine"}


class Game(NamedTuple):
    """An `ending` that is quickly solved, with its `value` by hand, and what does not apply."""

    ending: str
    value: float
    refused: set = frozenset()
    weighed: str = "mine.py:weighed"


WIPEOUT = "{}/XO{} X"  # Black's one move flips the last white disc, and takes every square
GAMES = {
    "akq": Game("", 1 / 18, HIDDEN),
    "backgammon": Game("AQAABAAAAAAAAA White 2-1", 1),
    "checkers": Game("B:W18:B14", 1, weighed="polynomial"),
    "chess": Game("7k/8/8/8/8/8/1q6/K7 w", 0, weighed="shannon"),
    "connect4": Game("3x3", 0, {"matrix"}),
    "kuhn": Game("", -1 / 18, HIDDEN),
    "leduc": Game("", -0.0856, HIDDEN | {"matrix"}),
    "nim": Game("1 2", 1),
    "othello": Game(WIPEOUT.format("/".join(["-" * 8] * 7), "-" * 6), 64),
    "othello4": Game(WIPEOUT.format("/".join(["-" * 4] * 3), "-" * 2), 16),
    "othello6": Game(WIPEOUT.format("/".join(["-" * 6] * 5), "-" * 4), 36),
    "pig": Game("to 2:", 5 / 7, {"matrix"}),
    "tictactoe": Game("XX./OO./XO.", 1),
    "wumpus": Game("", 0, HIDDEN | {"solve", "matrix", "match", "tournament"}),
    "openspiel:tic_tac_toe": Game("x(0,0) o(1,0) x(0,1) o(1,1) x(2,0) o(2,1)", 1),
    KALAH: Game("0 1 0 / 1 0 0 / S", 0),
}

MINE = """
from lazytree.evaluators import Linear

def features(state):
    return {"turn": state.turn.sign, "one": 1}

weighed = Linear(features, {"turn": 0.5})
"""
SHORT = "--games 2 --max-plies 4 --plies 0"
SAVED = "--output games.jsonl"

# What to run, and what the JSON must then satisfy.
COMMANDS = {
    "games": ("", lambda out, game: len(out) == len(installed("games"))),
    "check": ("--trials 20", lambda out, game: out["passed"]),
    "perft": ("--depth 1", lambda out, game: out["nodes"] > 0),
    "compare": (
        "--depth 2 --no-memory",
        lambda out, game: (
            [row["value"] for row in out] == pytest.approx([out[0]["value"]] * len(out))
        ),
    ),
    "search": ("--depth 1", lambda out, game: out["depth"] == 1),
    "solve": ("ENDING", lambda out, game: out["value"] == pytest.approx(game.value, abs=1e-3)),
    "table": ("ENDING", lambda out, game: out["value"] == pytest.approx(game.value)),
    "matrix": ("ENDING", lambda out, game: out["value"] == pytest.approx(game.value)),
    "trace": ("--depth 1 --html t.html --svg t.svg", lambda out, game: out["built"] > 1),
    "explain": ("WEIGHED", lambda out, game: out["terms"]),
    "play": ("--seed 1", lambda out, game: out["players"][0] == "human"),
    "match": (f"random random {SHORT}", lambda out, game: out["games"] == 2),
    "tournament": (f"random random random {SHORT}", lambda out, game: len(out["players"]) == 3),
    "depths": (f"--depth 0-1 {SHORT}", lambda out, game: len(out["cells"]) == 4),
    "analyse": ("games.jsonl --depth 1 --nodes 10", lambda out, game: out["moves"]),
    "records": ("games.jsonl", lambda out, game: out["games"] > 0 and not out["rejected"]),
    "book": ("games.jsonl", lambda out, game: out["positions"] > 0),
    "train": (
        "games.jsonl --method results --features mine.py:features "
        "--hold-out 0 --no-exact --output w.json",
        lambda out, game: out["games"] == 2,
    ),
    "engine": ("random", None),
}

# The usual 1,000 iterations take seconds in so large a game.
SHORTER = {("leduc", "solve"): "--iterations 250", ("leduc", "play"): "equilibrium:iterations=10"}


def test_no_game_and_no_command_is_left_out():
    assert set(installed("games")) <= set(GAMES)
    without_a_game = {"papers", "exercises", "playground"}
    assert {*COMMANDS, *without_a_game} == set(command_names())


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("name", GAMES, ids=lambda name: Path(name).name)
def test_a_command_works_on_a_game_or_says_why_not(run, typing, name, command):
    for package in filter(None, map(EXTRAS.get, (name, command))):
        pytest.importorskip(package)
    game, (options, holds) = GAMES[name], COMMANDS[command]
    options += f" {SHORTER.get((name, command), '')}"
    Path("mine.py").write_text(MINE)
    if "games.jsonl" in options:
        keep_some_games(typing, name, whole=command == "train")
    words = [*([] if command == "games" else [name]), *concat(spelled(options, game))]
    if command in game.refused:
        assert not re.search(r"\w+Error|\.py, line", run(command, *words).error)
    elif command == "engine":
        assert re.search(r"(?m)^(= |id name )lazytree", as_an_engine(run, *words))
    else:
        code, out, err = typing(command, "quit", words=[*words, "--json"])
        assert code == 0, err
        assert holds(json.loads(out), game)


def spelled(options, game):
    ending = ["--position", game.ending] if game.ending else []
    special = {"ENDING": ending, "WEIGHED": ["--evaluator", game.weighed]}
    return (special.get(word, [word]) for word in options.split())


def keep_some_games(typing, name, whole):
    if name == "wumpus":  # it has no second side for a match
        words = ["play", name, "explorer"]
    else:
        words = ["match", name, "random", "random", *("--games 2" if whole else SHORT).split()]
    assert typing("", words=[*words, *SAVED.split()]).code == 0


def as_an_engine(run, *words):
    """An engine talks over the file descriptors themselves, and not over `sys.stdin`."""
    Path("requests").write_text("uci\n" if "chess" in words else "name\n")
    with redirected(0, "requests", "r"), redirected(1, "replies", "w"):
        assert run("engine", *words).code == 0
    return Path("replies").read_text()


@contextmanager
def redirected(descriptor, name, mode):
    usual = os.dup(descriptor)
    with Path(name).open(mode) as file:
        os.dup2(file.fileno(), descriptor)
    try:
        yield
    finally:
        os.dup2(usual, descriptor)
        os.close(usual)
