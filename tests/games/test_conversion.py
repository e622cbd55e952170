"""Writing games and reading them back keeps them, in every format of every game."""

from importlib import import_module
from typing import Any, NamedTuple

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from lazytree.records import GameRecord

TRICKY = [*'"\\[]{}();%#=“” \u00a0\u200c', ";)", "(;", '"]', "”] [A “", "1. ", "GM["]
TEXTS = st.lists(
    st.sampled_from(TRICKY) | st.characters(exclude_categories=["Cc", "Cs", "Zl", "Zp"]), max_size=6
).map("".join)


class Format(NamedTuple):
    start: Any
    module: Any
    path: Any

    def copied(self, *games):
        self.module.write_games(self.path, games, self.start)
        return list(self.module.read_games(self.path, self.start))

    def held(self, text):
        """GGF cannot quote a bracket."""
        return text.replace("[", "(").replace("]", ")") if self.path.suffix == ".ggf" else text


def format_of(name, folder):
    game = pytest.importorskip(f"games.{name.partition('.')[0]}", exc_type=ImportError)
    return Format(game.Board(), import_module(f"{game.__name__}.records"), folder / name)


@pytest.fixture(scope="module", params=["othello.pgn", "othello.ggf", "chess.pgn", "checkers.pdn"])
def tagged(request, tmp_path_factory):
    return format_of(request.param, tmp_path_factory.mktemp("games"))


@settings(max_examples=60)
@given(first=TEXTS, second=TEXTS, event=TEXTS)
@example(first="a;)" + "b" * 300, second="(;" + "c" * 300, event="  two  spaces ")
@example(first="", second="a”] [A “b", event="\\")
def test_a_name_may_hold_any_character(tagged, first, second, event):
    game = GameRecord(players=(first, second), tags={"Event": event})
    assert [(*copy.players, copy.tags["Event"]) for copy in tagged.copied(game, game)] == [
        tuple(map(tagged.held, [first, second, event]))
    ] * 2


def test_a_line_break_in_a_name_becomes_a_space(tagged):
    (copy,) = tagged.copied(GameRecord(players=("a\r\nb", "c\0d\u2028e")))
    assert copy.players == ("a b", "c d e")


def test_no_name_of_a_tag_spoils_its_game(tagged):
    game = GameRecord(tags={"My tag]": "a", "": "b", "event": "c", "Event": "c"})
    assert [copy.players for copy in tagged.copied(game)] == [game.players]
