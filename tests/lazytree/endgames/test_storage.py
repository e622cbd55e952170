import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest
from attrs import field, frozen

from games import connect4, nim, othello, tictactoe
from lazytree import MAX, LazytreeError
from lazytree.endgames import EndgameTable, retrograde

SAMPLES = Path(__file__).parents[2] / "samples"
NIM = SAMPLES / "endgames-v1-nim.json"

STARTS = {
    "nim": nim.Board((1, 2, 3)),
    "tictactoe": tictactoe.Board.parse("4 1 0 8"),
    "connect4": connect4.Board.parse("4x3: 1 2 2 3 3 4 1"),
    "othello4": othello.Board4.parse("b1 a1 a2 c1 d1 a3"),
}


@pytest.mark.parametrize("name", STARTS)
def test_a_file_of_version_1_still_holds_every_position(name):
    assert EndgameTable.load(SAMPLES / f"endgames-v1-{name}.json") == retrograde(STARTS[name])


def test_a_table_survives_saving_and_pickling(tmp_path):
    table = retrograde(tictactoe.Board())
    table.save(str(tmp_path / "table"))
    assert EndgameTable.load(tmp_path / "table") == table == pickle.loads(pickle.dumps(table))
    assert [path.name for path in tmp_path.iterdir()] == ["table"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_editor_may_lay_the_file_out_anew(tmp_path, encoding):
    text = json.dumps(json.loads(NIM.read_text()), indent=2, sort_keys=True)
    (tmp_path / "table").write_text(f"\n{text}\n\n", encoding=encoding, newline="\r\n")
    assert EndgameTable.load(tmp_path / "table") == EndgameTable.load(NIM)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[: len(data) // 2], "damaged or cut short: .*make it again"),
        (lambda data: data.replace(b"[1,", b"[-1,", 1), "checksum does not match; make it again"),
        (lambda data: data.replace(b"[1,", b'["win",', 1), "a position is malformed"),
        (lambda data: data.replace(b"nim", b"nix"), "checksum"),
        (lambda data: data.replace(b'"positions"', b'"places"'), "malformed"),
        (lambda data: data.replace(b'"version":1', b'"version":3'), "version 3.*upgrade lazytree"),
        (lambda data: data[:99] + b"\xff" + data[99:], "damaged"),
        (lambda data: b"[" * 100_000 + data, "damaged"),
        (lambda data: b"[" + data + b"]", "not a lazytree endgame table"),
        (lambda data: b"", "not a lazytree endgame table; `lazytree table` makes one"),
        (lambda data: b'{"positions": {}}', "not a lazytree endgame table"),
        (lambda data: pickle.dumps(print), "not a lazytree endgame table"),
    ],
)
def test_a_damaged_or_foreign_file_is_refused_with_advice(tmp_path, damage, cause):
    (tmp_path / "bad.json").write_bytes(damage(NIM.read_bytes()))
    with pytest.raises(LazytreeError, match=f"bad.json .*{cause}"):
        EndgameTable.load(tmp_path / "bad.json")


def test_a_missing_or_enormous_file_is_refused(tmp_path):
    with pytest.raises(LazytreeError, match=r"cannot read .*No such file"):
        EndgameTable.load(tmp_path / "table")
    with (tmp_path / "table").open("wb") as file:
        file.truncate(500_000_001)
    with pytest.raises(LazytreeError, match="limit of 500,000,000 bytes"):
        EndgameTable.load(tmp_path / "table")


SCRIPT = """\
import sys
from dataclasses import dataclass
from lazytree import MAX, MIN
from lazytree.endgames import EndgameTable, retrograde

@dataclass(frozen=True)
class Words:
    left: frozenset = frozenset("abcde")
    turn: object = MAX
    def moves(self): return sorted(self.left)
    def play(self, move): return Words(self.left - {move}, MIN if self.turn is MAX else MAX)
    def outcome(self): return None if self.left else 1

if __name__ == "__main__":
    retrograde(Words()).save("words.json")
"""


def test_a_scripts_table_works_in_another_run_where_sets_have_another_order(tmp_path):
    def python(*args, seed):
        env = {**os.environ, "PYTHONHASHSEED": seed}
        return subprocess.check_output([sys.executable, *args], cwd=tmp_path, env=env)

    (tmp_path / "words.py").write_text(SCRIPT)
    python("words.py", seed="1")
    found = python(
        *["-m", "lazytree", "solve", "words.py:Words", "--table", "words.json", "--json"], seed="2"
    )
    assert json.loads(found)["built"] == 6


@frozen
class Wrapped:
    inner: object
    note: str = field(default="", eq=False)
    turn = MAX

    def moves(self):
        return []

    def play(self, move):
        raise NotImplementedError

    def outcome(self):
        return 1


class Blurred:
    def __repr__(self):
        return "Blurred"


def test_a_field_that_equality_ignores_is_no_part_of_a_name():
    assert Wrapped(1, note="b") in retrograde(Wrapped(1, note="a"))


@pytest.mark.parametrize(("kind", "cause"), [(object, "cannot name"), (Blurred, "look alike")])
def test_positions_without_names_of_their_own_are_refused(kind, cause):
    with pytest.raises(LazytreeError, match=cause):
        retrograde(Wrapped(kind()), Wrapped(kind()))
