import gzip
import json
import re
from importlib import import_module
from pathlib import Path

import pytest
from more_itertools import unique_everseen

from lazytree import from_nested
from lazytree.catalogue import load_game
from lazytree.states.naming import game_name
from lazytree.storage.formats import Format

SAMPLES = Path(__file__).parents[1] / "samples"
ROOT = SAMPLES.parents[1]
DECLARING = [
    import_module(".".join(path.relative_to(ROOT).with_suffix("").parts))
    for path in (ROOT / "lazytree").rglob("*.py")
    if re.search(r"\bFormat\(", path.read_text(encoding="utf-8"))
]
FORMATS = list(
    unique_everseen(it for each in DECLARING for it in vars(each).values() if type(it) is Format)
)


def header(path):
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    stored = json.loads(content.splitlines()[0])
    return stored["format"], stored["version"]


def test_every_version_of_every_format_has_a_sample():
    versions = {(each.name, n) for each in FORMATS for n in range(1, each.version + 1)}
    assert {header(path) for path in SAMPLES.rglob("*.*")} == versions


@pytest.mark.parametrize("kind", FORMATS, ids=lambda kind: kind.name)
def test_the_manual_lists_the_format_with_its_version(kind):
    page = (ROOT / "docs" / "limits.md").read_text(encoding="utf-8")
    assert f"| `{kind.name}` | {kind.version} |" in page


RELEASED_NAMES = {
    "akq": "games.poker.variants.AKQ",
    "backgammon": "games.backgammon.board.Board",
    "checkers": "games.checkers.board.Board",
    "chess": "games.chess.board.Board",
    "connect4": "games.connect4.board.Board",
    "kuhn": "games.poker.variants.Kuhn",
    "leduc": "games.poker.variants.Leduc",
    "nim": "games.nim.Board",
    "othello": "games.othello.board.Board",
    "othello4": "games.othello.board.Board4",
    "othello6": "games.othello.board.Board6",
    "pig": "games.pig.board.Board",
    "tictactoe": "games.tictactoe.Board",
    "wumpus": "games.wumpus.board.Board",
}


@pytest.mark.parametrize(("game", "name"), RELEASED_NAMES.items())
def test_a_game_keeps_the_name_under_which_the_release_stored_it(game, name):
    assert game_name(load_game(game).position()) == name


def test_a_written_tree_keeps_the_name_under_which_the_release_stored_it():
    assert game_name(from_nested([1]).value.state) == "lazytree.states.nested.Nested"
