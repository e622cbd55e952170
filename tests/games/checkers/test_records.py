import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from more_itertools import ilen

from games.checkers import Board, samuel_terms
from games.checkers.records import read_games, write_games
from lazytree import LazytreeError
from lazytree.arena import at_random, tournament
from lazytree.learn import book_learning
from lazytree.records import GameRecord, RejectedGame
from tests.benchmarks.acf import converted

MOVES = ("11-15", "22-18", "15x22", "25x18")
GAME = '[Event "Club"]\n[Black "Ann"]\n[White "Bob"]\n1. 11-15 22-18\n2. 15x22 25x18 1-0\n'


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "games.pdn").write_bytes(text.encode(encoding))
        return list(read_games(tmp_path / "games.pdn"))

    return read


def rejections(games):
    return {each.number: each.reason for each in games if isinstance(each, RejectedGame)}


def test_all_of_tinsleys_games_replay_but_the_541st(data):
    games = list(read_games(data / "checkers" / "tinsley.pdn"))
    ((number, reason),) = rejections(games).items()
    assert (len(games), number) == (724, 541)
    assert reason.startswith('move 123: "32-28" is not legal')


def test_the_open_checkers_archive_replays(data):
    games = list(read_games(data / "checkers" / "oca-sample.pdn"))
    assert (len(games), rejections(games)) == (43, {})


def test_the_problems_open_but_one_that_has_an_uncrowned_man(data):
    games = list(read_games(data / "checkers" / "beginner.pdn"))
    assert len(games) == 58
    assert rejections(games) == {10: "bad FEN: White's man on 1 would be crowned: write K1"}


def test_the_games_that_the_weights_came_from_replay(data, read):
    games = read("".join(list(converted(data / "checkers" / "ACF.txt"))[::30]))
    assert ilen(each for each in games if isinstance(each, GameRecord)) == len(games) == 313


def test_a_game_has_its_players_its_tags_and_its_result(read):
    (game,) = read(GAME)
    assert (game.players, game.tags, game.moves) == (("Ann", "Bob"), {"Event": "Club"}, MOVES)
    assert (game.points, game.reason, game.forfeiter) == (1, "resigned", None)


@pytest.mark.parametrize(
    ("result", "points"), [("2-0", 1), ("1-1", 0.5), ("0.5-0.5", 0.5), ("0-1", 0), ("*", None)]
)
def test_the_result_may_stand_in_its_tag_alone(read, result, points):
    assert read(f'[Result "{result}"]\n1. 11-15\n')[0].points == points


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + GAME.replace("\n", "\r\n"),
        "My best games\n\n" + GAME.replace("\n", "\n\n"),
        GAME.replace("[Black", "[BLACK").replace("x", "X"),
        GAME.replace("x", "-"),
        GAME.replace("x", ":").replace("-", "\N{NON-BREAKING HYPHEN}"),
        GAME.replace(" 22-18", "\n1... 22-18 ; the Single Corner"),
        GAME.replace("22-18", "22-18 {see\n[1] Lees' guide\n}"),
        GAME.replace('"Club"]', '"Club"] of the town').replace("[Black", "[Red"),
        GAME.replace("1-0", "1-0 Black wins\n-----\n2026-12-26"),
        GAME.replace("22-18", "22-18! {or 23-19,\nthe Old Faithful} (1... 23-19 (1... 21-17))"),
        GAME.replace("22-18", "22-18 (23-19; or so)"),
        GAME.replace("1. ", '[GameType "21,B,8,8,N1,0"] 1.'),
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(read, text):
    assert read(text) == read(GAME)


@pytest.mark.parametrize(
    "text",
    [
        "11-15 22-18 15x22 25x18\n9-13\n",
        "1. 11-15 22-18\n2. 15x22 25x18\n1. 9-13\n",
        "# two games\n11-15 22-18\n15x22 25x18 *\n9-13 *\n",
    ],
)
def test_games_need_no_tags(read, text):
    assert [game.moves for game in read(text)] == [MOVES, ("9-13",)]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (GAME.replace("15x22", "9-13"), 'move 3: "9-13" is not legal for Black; legal: 15x22'),
        (GAME.replace("\n2. 15x22 25x18 ", "\n1522 2518\n"), 'move 3: "1522" is not legal'),
        ('[Event "?"]\n1. c3-d4 f6-g5\n1-0\n', 'move 1: "c3-d4" is not legal'),
        (GAME.replace("1-0", "1-0 9-13 0-1"), "the result 1-0 is followed by more"),
        ('[GameType "20"]\n' + GAME, "its GameType is 20, and English draughts is 21"),
        ('[Result "0-1"]\n' + GAME, "its Result is 0-1, but its moves end in 1-0"),
        ('[FEN "B:W14,15,22,23:B10"]\n1. 10x26 *\n', "fits 10x17x26 and 10x19x26"),
        ('[FEN "B:W40:B1"]\n*\n', "bad FEN: '40' is not a square"),
    ],
)
def test_a_bad_game_is_rejected_with_its_reason_and_spoils_no_other(read, text, reason):
    first, bad, last = read(GAME + text + GAME)
    assert (first.moves, last.moves, bad.number) == (MOVES, MOVES, 2)
    assert reason in bad.reason


def test_an_old_game_may_run_past_the_draw_and_survives_a_copy(read, tmp_path):
    (game,) = read('[FEN "B:WK32:BK1"]\n' + "1-5 32-28 5-1 28-32 " * 25 + "1/2-1/2")
    write_games(tmp_path / "copy.pdn", [game])
    (copy,) = read_games(tmp_path / "copy.pdn")
    assert (len(game.moves), game.points) == (100, 0.5)
    assert (copy.opening, copy.moves, copy.points) == (game.opening, game.moves, game.points)


def test_a_win_that_is_recorded_as_the_clock_runs_out_stays_a_win(read):
    assert read('[FEN "B:WK32:BK1"]\n' + "1-5 32-28 5-1 28-32 " * 20 + "1-0")[0].points == 1


def test_a_learner_names_a_rejected_game_that_it_is_given(read):
    with pytest.raises(LazytreeError, match=r"do not replay, such as .*game 1, line 1: move 1"):
        book_learning(Board(), read("9-18"), samuel_terms)


@settings(max_examples=10)
@given(st.integers(0, 2**32), st.sampled_from(["B:W21-32:B1-12", "W:WK5,21-24:B9-12,K30"]))
def test_games_come_back_from_a_file(tmp_path_factory, seed, fen):
    path, start = tmp_path_factory.mktemp("pdn") / "games.pdn", Board.parse(fen)
    players = {'Ann "A" [1]': at_random(), "Bob \\ {B}": at_random()}
    games = list(tournament(start, players, games=2, seed=seed))
    write_games(path, games, start)
    for game, copy in zip(games, read_games(path), strict=True):
        assert (copy.players, copy.points) == (game.players, game.points)
        assert copy.replayed(Board())[-1][:2] == game.replayed(start)[-1][:2]


def test_only_pdn_is_written(tmp_path):
    with pytest.raises(LazytreeError, match=r"its name must end in \.pdn"):
        write_games(tmp_path / "games.ggf", [])


def test_comments_variations_and_stars_survive_a_copy(read, tmp_path):
    text = '[Event "a"]\n1. 11-15 {best} 22-18! (23-19 8-11) ; the Single Corner\n2. 15x22* # so\n*'
    write_games(path := tmp_path / "copy.pdn", read(text.replace("; ", ";\N{NO-BREAK SPACE}")))
    assert path.read_text().endswith(
        "1. 11-15 {best} 1... 22-18! (23-19 8-11) {the Single Corner} 2. 15x22 $7 {so} *\n\n"
    )
