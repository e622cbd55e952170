from types import SimpleNamespace

import pytest

from games.nim import Board
from lazytree import records


def test_a_path_may_be_text(tmp_path):
    path = str(tmp_path / "games.txt")
    records.write_each(path, ["1:1", "9:9"], {".txt": str})
    assert list(records.read_lines(path)) == [(1, "1:1\n"), (2, "9:9\n")]
    good, bad = records.read_transcripts(path, Board())
    assert (good.moves, bad.path, bad.line) == (("1:1",), tmp_path / "games.txt", 2)
    records.write_atomically(path, b'[Event "a"]\n')
    assert [game.tags for game in records.read_tagged(path)] == [{"Event": "a"}]


def write_moves(path, games, start):
    records.write_each(path, games, {".txt": lambda game: " ".join(game.moves)})


@pytest.mark.parametrize(
    ("read", "moves", "lost"),
    [
        (records.read_transcripts, [("1:1",), ("2:1",)], {"round": 2}),
        (records.read_transcripts, [(), ("2:1",)], {"whole game": 1}),
        (lambda path, start: [][0], [("1:1",), ("2:1",)], {"whole game": 2}),
    ],
)
def test_a_users_format_need_not_say_what_it_loses(tmp_path, read, moves, lost):
    formats = SimpleNamespace(read_games=read, write_games=write_moves)
    games = (records.GameRecord(moves=each, round=1) for each in moves)
    assert records.convert(tmp_path / "games.txt", Board(), games, formats) == lost
