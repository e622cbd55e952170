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
