import json
import shutil
import threading
from collections import Counter
from itertools import islice
from pathlib import Path

import pytest
from attrs import frozen
from more_itertools import chunked

from games import connect4, nim, othello, tictactoe
from lazytree import MAX, LazytreeError, tuned
from lazytree.arena import at_random, blundering, match, standings, tournament
from lazytree.records import read_records
from tests.lazytree.arena.entrants import at_depth, cheats, first_move, mixed_field, raises

SAMPLE = Path(__file__).parents[2] / "samples" / "games-v1-tournament.jsonl"
PLAYERS = {"deep": at_depth(2), "random": at_random()}


def games(path=None, state=othello.Board4(), players=PLAYERS, **settings):  # noqa: B008
    return list(tournament(state, players, **{"games": 6, "path": path} | settings))


def test_every_two_players_have_each_opening_with_both_colours():
    records = games(state=othello.Board6(), players=mixed_field(), games=4)
    assert [each.number for each in records] == list(range(1, 25))
    for one, other in chunked(records, 2):
        assert (one.opening, one.players) == (other.opening, other.players[::-1])
    assert set(Counter(each.players for each in records).values()) == {2}
    assert len({each.opening for each in records}) == 2


@pytest.mark.parametrize("state", [othello.Board6(), connect4.Board(5, 4), nim.Board()], ids=type)
def test_a_record_replays_to_its_outcome(state):
    for record in games(state=state, players={"a": at_random(), "b": at_random()}):
        outcome = record.replayed(state)[-1][-1].outcome()
        assert (record.outcome, record.points) == (outcome, ((outcome > 0) + (outcome >= 0)) / 2)


def test_the_seed_settles_the_games_and_more_games_begin_alike():
    assert games(seed=1) == games(seed=1, games=9)[:6] != games(seed=2)


def test_perfect_play_never_loses_from_a_balanced_opening():
    tally = match(tictactoe.Board(), tuned(), at_random(), games=21)
    assert (tally.games, tally.losses) == (21, 0)
    assert tally.wins > tally.draws


def test_a_random_opening_never_ends_the_game():
    assert all(each.moves for each in games(state=nim.Board((1, 1)), players=PLAIN, plies=9))


PLAIN = {"a": first_move, "b": first_move}


def test_listed_openings_come_in_turn_as_moves_or_as_positions():
    diagram = "----/-OX-/XXX-/---- O"
    records = games(openings=["B1A1", ["a2"], diagram], games=8)
    assert [each.opening for each in records[::2]] == [
        (None, ("b1", "a1")),
        (None, ("a2",)),
        (diagram, ()),
        (None, ("b1", "a1")),
    ]
    assert len(games(openings=["b1"], plies=2)[0].opening.moves) == 3


def test_the_xot_openings_all_read(data):
    lines = (data / "othello" / "xot" / "xot-small.txt").read_text().split()
    records = games(state=othello.Board(), players=PLAIN, openings=lines, games=4)
    assert ["".join(each.opening.moves) for each in records[::2]] == lines[:2]


def test_forfeits_are_recorded_and_the_tournament_goes_on():
    records = games(players={"good": first_move, "raises": raises, "cheats": cheats}, games=4)
    table = standings(records)
    assert (table["good"].wins, table["good"].forfeits, table["good"].margin) == (8, 0, None)
    assert table["raises"].forfeits == table["cheats"].forfeits == 6
    reasons = {(each.player(each.forfeiter), each.reason.split()[0]) for each in records}
    assert reasons == {("raises", "raised"), ("cheats", "made")}


@frozen
class Treadmill:
    turn = MAX

    def moves(self):
        return ["on"]

    def play(self, move):
        return self

    def outcome(self):
        return None


def test_a_game_without_end_is_drawn_at_the_limit():
    (record,) = games(state=Treadmill(), players=PLAIN, games=1, max_plies=30)
    assert (len(record.moves), record.points, record.reason) == (30, 0.5, "drawn after 30 plies")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"games": 0}, "games must be"),
        ({"plies": -1}, "plies must be"),
        ({"timeout": -1}, "timeout must be"),
        ({"players": [first_move, first_move]}, "players by name"),
        ({"players": {"alone": first_move}}, "two or more"),
        ({"openings": ["b1", "b1 b1"]}, 'opening 2: move 2: "b1" is not legal'),
        ({"openings": "b1"}, "must be a list"),
        ({"openings": ["XXXX/XXXX/XXXX/XXXX X"]}, "the game is over"),
    ],
)
def test_bad_settings_are_refused(settings, cause):
    with pytest.raises(LazytreeError, match=cause):
        games(**settings)


def test_a_player_that_cannot_be_copied_fails_before_any_game():
    with pytest.raises(LazytreeError, match="b cannot be copied for each game"):
        tournament(nim.Board(), PLAIN | {"b": [threading.Lock().__eq__, tuned(threading.Lock())]})


def test_each_game_is_in_the_file_before_it_is_handed_on(tmp_path):
    for record in tournament(othello.Board4(), PLAYERS, games=3, path=tmp_path / "games"):
        assert list(read_records(tmp_path / "games"))[-1] == record


def test_a_file_cut_anywhere_resumes_to_the_same_bytes(tmp_path):
    path = tmp_path / "games"
    expected, whole = games(path, games=3), path.read_bytes()
    breaks = [at + side for at, byte in enumerate(whole) if byte == 10 for side in (-1, 0, 1)]
    for length in {*range(0, len(whole), 13), *breaks}:
        path.write_bytes(whole[:length])
        assert (games(path, games=3), path.read_bytes()) == (expected, whole), length


def test_a_resumed_run_plays_only_what_is_missing(tmp_path, monkeypatch):
    monkeypatch.setattr("lazytree.arena.tournaments.REPLAYED_GAMES", 1)
    path, asked = tmp_path / "games", []

    def noted(state):
        asked.append(state)
        return first_move(state)

    players = {"a": noted, "b": noted}
    expected, (header, *lines) = games(path, players=players), path.read_text().splitlines(True)
    path.write_text("".join([header, *lines[:3:-1], *lines[:2]]))
    asked.clear()
    assert games(path, players=players) == expected
    assert len(asked) == sum(len(expected[at].moves) for at in (0, 2, 3))  # the first in rehearsal
    assert path.read_text() == "".join([header, *lines])


@pytest.mark.parametrize(
    ("settings", "difference"),
    [
        ({"seed": 5}, "seed is 0 there and 5 here"),
        ({"games": 8}, "games is 6 there and 8 here"),
        ({"timeout": 9}, "timeout is null there and 9 here"),
        ({"openings": ["b1"]}, 'openings is null there and "1 listed'),
        ({"players": PLAYERS | {"deep": at_depth(3)}}, r"pipeline 1 .*prune\(2\).*prune\(3\)"),
        ({"players": PLAYERS | {"new": raises}}, 'player 3 is null there and "new" here'),
        ({"state": othello.Board6()}, "is for games.othello.board.Board4, not .*Board6"),
        ({"state": othello.Board4().play("b1")}, "has games from the position"),
    ],
)
def test_other_settings_are_refused_by_name_and_the_file_stays(tmp_path, settings, difference):
    games(path := tmp_path / "games")
    before = path.read_bytes()
    with pytest.raises(LazytreeError, match=difference):
        games(path, **settings)
    assert path.read_bytes() == before


class Picker:
    def __init__(self, index):
        self.index = index

    def __call__(self, state):
        return state.moves()[self.index]


def scaled(factor):
    return tuned(lambda board: factor[0] * othello.mobility(board), depth=1)


def defined(source):
    exec(source, namespace := {"__name__": "__main__"})
    return namespace["choose"]


@pytest.mark.parametrize(
    "make",
    [
        lambda index: lambda state: state.moves()[index],
        lambda index: lambda state, at=index: state.moves()[at],
        lambda index: scaled([index]),
        lambda index: blundering(Picker(index), 0.5),
        lambda index: Picker(index).__call__,
        lambda index: defined(f"def choose(state): return state.moves()[{index}]"),
        lambda index: defined(f"AT = {index}\nchoose = lambda s: (lambda: s.moves()[AT])()"),
    ],
)
def test_players_that_print_alike_are_told_apart_by_their_moves(tmp_path, make):
    def resumed(index):
        return games(tmp_path / "games", players=PLAIN | {"b": make(index)}, games=2)

    assert resumed(0) == resumed(0)
    with pytest.raises(LazytreeError, match="b has changed since"):
        resumed(-1)


def test_a_match_tells_why_a_player_forfeits():
    with pytest.warns(UserWarning, match="the player forfeits: it raised ZeroDivisionError"):
        tally = match(nim.Board(), raises, first_move, games=2)
    assert repr(tally) == "Tally(wins=0, draws=0, losses=2, forfeits=2)"


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: "my notes\n", "not a file of lazytree games"),
        (lambda text: text.replace('"version":2', '"version":3'), "version 3.*upgrade"),
        (lambda text: text.replace('"number":2,', '"number":2'), "line 3 is damaged"),
        (lambda text: text.replace('"round":2,', '"round":"2",'), "line 4 is damaged"),
        (lambda text: text.replace('"seen":[', '"seen":[1,', 1), "line 2 is damaged"),
        (lambda text: text + "[" * 100_000 + "\n", "line 8 is damaged"),
    ],
)
def test_a_damaged_or_foreign_file_is_refused_and_stays(tmp_path, damage, cause):
    games(path := tmp_path / "games")
    path.write_text(damaged := damage(path.read_text()))
    with pytest.raises(LazytreeError, match=cause):
        games(path)
    assert path.read_text() == damaged


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_still_resumes(tmp_path, encoding):
    expected = games(path := tmp_path / "games")
    path.write_text("\n\n".join(path.read_text().splitlines()[:4]), encoding, newline="\r\n")
    assert games(path) == expected == list(read_records(path))


def test_two_runs_cannot_share_a_file(tmp_path):
    pytest.importorskip("fcntl")
    running = tournament(othello.Board4(), PLAYERS, games=6, path=tmp_path / "games")
    begun = list(islice(running, 2))
    with pytest.raises(LazytreeError, match="another run is writing"):
        games(tmp_path / "games")
    assert [*begun, *running] == games(tmp_path / "games")


def test_a_file_of_version_1_opens_whole_and_resumes(tmp_path):
    stored = [json.loads(line) for line in SAMPLE.read_text().splitlines()[1:]]
    assert [json.loads(json.dumps(each.fields())) for each in read_records(SAMPLE)] == stored
    path = Path(shutil.copy(SAMPLE, tmp_path))
    path.write_text("".join(path.read_text().splitlines(True)[:-2]))
    assert games(path, players=PLAYERS | {"cheat": bool}, games=2) == list(read_records(SAMPLE))
