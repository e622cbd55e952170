import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lazytree import LazytreeError
from lazytree.records import decoded, is_title, read_lines

ROOT = Path(__file__).parents[2]
NAMES = "Šulskis, Žigmas", "Œuvre “à” l'été – ½–½ €5", "Müller", "é", "Ÿ †"


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("name", NAMES)
def test_no_letter_is_lost_in_any_usual_encoding(tmp_path, name, encoding):
    (path := tmp_path / "names.txt").write_bytes(f"one\r\n\r\n{name}\r\n".encode(encoding))
    assert list(read_lines(path)) == [(1, "one\n"), (3, f"{name}\n")]


@given(st.text(st.characters(codec="utf-8", exclude_characters="\ufeff"), max_size=30))
def test_utf_8_is_never_taken_for_another_encoding(text):
    assert decoded(f"{{{text}}}".encode()) == f"{{{text}}}"


def test_files_of_several_encodings_may_be_joined(tmp_path):
    parts = ("Žigmas\n".encode(each) for each in ("utf-8-sig", "cp1252", "utf-8-sig"))
    (path := tmp_path / "joined.txt").write_bytes(b"".join(parts))
    assert [line for _, line in read_lines(path)] == ["Žigmas\n"] * 3


def test_utf_16_without_its_mark_is_refused_with_the_cause(tmp_path):
    (path := tmp_path / "wide.txt").write_bytes("f5d6\n".encode("utf-16-le"))
    with pytest.raises(LazytreeError, match="has zero bytes: save it as plain text"):
        list(read_lines(path))


def test_one_module_knows_of_byte_order_marks():
    sources = [*(ROOT / "lazytree").rglob("*.py"), *(ROOT / "games").rglob("*.py")]
    knowing = [each for each in sources if re.search(rb"(?i)feff|utf.8.sig", each.read_bytes())]
    assert [each.name for each in knowing] == ["titles.py"]


@pytest.mark.parametrize(
    "line",
    ["My games", "World Championship 2024, round 3", "=====", "Saved on 2024-03-01", "Партии"],
)
def test_a_heading_is_a_title(line):
    assert is_title(line)


@pytest.mark.parametrize(
    "line",
    [
        f"{'.' * 27}01......111{'.' * 26} First",
        "f5z9 Tiger",
        "11-15 23-19 Old Fourteenth",
        "4453123 Ann against Bob",
        "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP the start, cut short",
        "9 9 9 First",
        "OOX-XO/OXXXXO/OXOX-O/XXXXXX/-OOOOO/OXXXXO/White to move",
    ],
)
def test_data_beside_a_word_is_no_title(line):
    assert not is_title(line)


def test_a_zero_byte_at_the_end_of_a_line_does_not_refuse_the_file(tmp_path):
    (path := tmp_path / "padded.epd").write_bytes(b"id BK.01\0\nid BK.02\0\n")
    assert len(list(read_lines(path))) == 2
