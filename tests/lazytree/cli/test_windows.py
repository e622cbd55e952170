"""The rules of Windows, simulated: how a command is quoted, and what an open file forbids."""

import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lazytree import platforms
from lazytree.engines import located
from lazytree.platforms import join_command, split_command

OPEN_FILES = Path("/proc/self/fd")


@pytest.fixture
def quoting(monkeypatch):
    monkeypatch.setattr(platforms, "os", SimpleNamespace(name="nt"))


@pytest.fixture
def sharing(monkeypatch):
    """An open file can be neither replaced, nor moved, nor deleted."""
    if not OPEN_FILES.is_dir():
        pytest.skip("the open files cannot be listed")

    def refusing(act):
        def guarded(*paths, **options):
            held = {os.path.realpath(each) for each in OPEN_FILES.iterdir()}
            if held & set(map(os.path.realpath, paths)):
                raise PermissionError(13, "it is being used by another process")
            return act(*paths, **options)

        return guarded

    for name in "replace", "rename", "unlink", "remove":
        monkeypatch.setattr(os, name, refusing(getattr(os, name)))


def test_the_simulation_refuses_to_replace_an_open_file(run, sharing):
    Path("new").touch()
    with Path("old").open("w"), pytest.raises(PermissionError):
        Path("new").replace("old")


@pytest.mark.parametrize(
    "command",
    [
        "match tictactoe random alphabeta:depth=1 --games",
        "tournament tictactoe random alphabeta:depth=1 alphabeta:depth=2 --games",
        "depths tictactoe --depth 1-2 --games",
    ],
)
def test_a_journal_is_written_resumed_and_replaced(run, sharing, command):
    sizes = []
    for more in "2", "2", "4 --force":
        assert run(f"{command} {more} --output games.jsonl").code == 0
        sizes.append(len(Path("games.jsonl").read_text().splitlines()))
    assert 1 < sizes[0] == sizes[1] < sizes[2]
    assert run("records tictactoe games.jsonl").code == 0


@pytest.mark.parametrize(
    ("command", "words"),
    [
        (r'"C:\Program Files\edax.exe" -nboard', [r"C:\Program Files\edax.exe", "-nboard"]),
        (r"'C:\Program Files\a.exe' x", [r"C:\Program Files\a.exe", "x"]),
        (r'C:\O\'Brien\a.exe --book="D:\My Book"', [r"C:\O\'Brien\a.exe", r"--book=D:\My Book"]),
    ],
)
def test_a_command_loses_its_quotes_and_keeps_its_backslashes(quoting, command, words):
    assert split_command(command) == words


@pytest.mark.parametrize("quote", ['"', ""])
def test_a_program_under_program_files_is_found(quoting, tmp_path, quote):
    (program := tmp_path / "Program Files" / "engine").parent.mkdir()
    program.touch(0o755)
    assert located(f"{quote}{program}{quote} -q") == [str(program), "-q"]


@given(st.lists(st.from_regex(r"[a '&(,^\\]{0,5}[a ]", fullmatch=True)))
def test_a_joined_command_splits_into_its_words(words):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(platforms, "os", SimpleNamespace(name="nt"))
        assert split_command(join_command(words)) == words


def test_the_hint_for_resuming_has_double_quotes_and_works(typing, quoting, sharing):
    hint = typing("play tictactoe human human --output", "4", "quit", words=["my game.jsonl"]).out
    assert 'lazytree play tictactoe --resume "my game.jsonl"' in hint
    assert typing("play tictactoe --resume", "0", "quit", words=["my game.jsonl"]).code == 0
