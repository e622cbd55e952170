"""Writing games and reading them back keeps them, in every format of every game."""

import re
import time
from functools import cache
from importlib import import_module
from itertools import islice
from typing import Any, NamedTuple

import pytest
from attrs import evolve
from hypothesis import example, given, settings
from hypothesis import strategies as st

from lazytree import MAX, MIN
from lazytree.arena import at_random, play, tournament
from lazytree.errors import ForfeitError
from lazytree.records import GameRecord, Opening, convert

TRICKY = [*'"\\[]{}();%#=“” \u00a0\u200c', ";)", "(;", '"]', "”] [A “", "1. ", "GM["]
TEXTS = st.lists(
    st.sampled_from(TRICKY) | st.characters(exclude_categories=["Cc", "Cs", "Zl", "Zp"]), max_size=6
).map("".join)
COMMENTS = TEXTS.map(lambda text: "{" + re.sub("[{}]", "", text) + "}")
MARKS = st.sampled_from(["!?", "$14", "(1. x {a ) b} (1. y $2)\n1... z)", "{a\n1. b 1-0}"])
ANNOTATIONS = st.lists(COMMENTS | MARKS, min_size=1, max_size=3).map(tuple)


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

    def annotations_held(self, annotations):
        """GGF has only comments, and a game is one line."""
        if self.path.suffix != ".ggf":
            return annotations
        comments = {
            ply: tuple(self.held(one).replace("\n", " ") for one in each if one[0] == "{")
            for ply, each in annotations.items()
        }
        return {ply: each for ply, each in comments.items() if each}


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


@st.composite
def games(draw, start):
    """Random play from the start or from a later position, which any ending may cut short."""
    seed, skipped = draw(st.integers(0, 10**6)), draw(st.sampled_from([0, 0, 1, 6]))
    *_, root = islice(play(start, at_random(), seed=seed), skipped + 1)
    position = repr(root.state).split("'")[1] if skipped else None
    opening = Opening(position)
    plies = draw(st.sampled_from([0, 1, 2, 9, 58, 70]))
    game = GameRecord.of(
        islice(play(opening.root(start), at_random(), seed=seed), plies + 1),
        opening=opening,
        round=draw(st.none() | st.integers(1, 999)),
        players=("Ann", "Bob"),
        tags=draw(st.dictionaries(st.sampled_from(["Event", "Site", "Date", "ECO"]), TEXTS)),
    )
    annotations = draw(st.dictionaries(st.integers(0, len(game.moves)), ANNOTATIONS, max_size=4))
    if 0 in annotations:  # only a comment can stand before the first move
        annotations[0] = tuple(each for each in annotations[0] if each[0] == "{") or ("{}",)
    game = evolve(game, annotations=annotations)
    if game.points is None and (points := draw(st.sampled_from([None, 0, 0.5, 1]))) is not None:
        reasons = st.sampled_from(["resigned", "took more than 1 s", "drawn after 9 plies"]) | TEXTS
        return evolve(game, points=points, reason=draw(reasons))
    return game


@settings(max_examples=40)
@given(data=st.data())
def test_writing_and_reading_back_keeps_the_games(tagged, data):
    originals = data.draw(st.lists(games(tagged.start), min_size=1, max_size=3))
    copies = tagged.copied(*originals)
    for game, copy in zip(originals, copies, strict=True):
        assert copy.opening.root(tagged.start) == game.opening.root(tagged.start)
        assert (copy.moves, copy.players, copy.round) == (game.moves, game.players, game.round)
        assert (copy.points, copy.outcome) == (game.points, game.outcome)
        assert copy.reason == (game.reason and tagged.held(game.reason))
        assert all(copy.tags[name] == tagged.held(text) for name, text in game.tags.items())
        assert copy.annotations == tagged.annotations_held(game.annotations)
    assert tagged.copied(*copies) == copies


def resigns(board):
    raise ForfeitError(board.turn, "resigned")


@pytest.mark.parametrize(
    ("player", "termination", "results"),
    [
        (lambda board: "banana", "rules infraction", ["-64.000:r", "+64.000:r"]),
        (lambda board: 1 / 0, "rules infraction", ["-64.000:r", "+64.000:r"]),
        (lambda board: time.sleep(9), "time forfeit", ["-64.000:t", "+64.000:t"]),
        (resigns, "normal", ["-64.000:r", "+64.000:r"]),
        (at_random(), "adjudication", ["+0.000:s", "+0.000:s"]),
    ],
)
def test_the_arenas_endings_are_written_in_the_formats_own_way(
    tagged, player, termination, results
):
    players, timeout = {"a": player, "b": at_random()}, 0.3 * (termination == "time forfeit")
    originals = list(
        tournament(tagged.start, players, games=2, max_plies=3, timeout=timeout or None)
    )
    assert [(copy.points, copy.forfeiter, copy.round) for copy in tagged.copied(*originals)] == (
        [(0.5, None, 1)] * 2 if termination == "adjudication" else [(0, MAX, 1), (1, MIN, 1)]
    )
    text = tagged.path.read_text(encoding="utf-8")
    if tagged.path.suffix == ".ggf":
        assert re.findall(r"RE\[(.*?)]", text) == results
    else:
        assert text.count(f'[Termination "{termination}"]') == 2


@cache
def games_in(module, path):
    return list(module.read_games(path))


@pytest.mark.parametrize(
    ("source", "target", "lost"),
    [
        ("othello/wthor/WTH_1985.wtb", "othello.pgn", {}),
        ("othello/wthor/WTH_1985.wtb", "othello.ggf", {}),
        ("othello/pgn/WTHOR-1984.pgn", "othello.ggf", {}),
        ("othello/ggf/test2.ggf", "othello.pgn", {}),
        ("othello/ggf/TestGames.ggf", "othello.ggf", {}),
        ("othello/ffo/fforum-1-19.obf", "othello.ggf", {}),
        ("checkers/oca-sample.pdn", "checkers.pdn", {}),
        ("chess/bratko-kopec.epd", "chess.pgn", {}),
        (
            "othello/pgn/WTHOR-1984.pgn",
            "othello.txt",
            dict.fromkeys(["names", "tag Event", "tag Date", "tag Result"], 587),
        ),
    ],
)
def test_the_public_files_lose_only_what_a_format_cannot_hold(data, tmp_path, source, target, lost):
    start, module, path = format_of(target, tmp_path)
    assert convert(path, start, games_in(module, data / source), module) == lost
