"""numba's cache, tried on a copy of the package of which only one small function is compiled."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import games.othello

pytest.importorskip("numba")

OUTER = """
from numba import int64
from games.othello.compiled.inner import answer
from games.othello.compiled.lanes import cached

@cached(int64())
def outer():
    return answer()
"""
INNER = "from games.othello.compiled.lanes import inlined\n@inlined\ndef answer():\n    return {}\n"


@pytest.fixture
def compiled(tmp_path):
    (folder := tmp_path / "games" / "othello" / "compiled").mkdir(parents=True)
    (tmp_path / "games" / "__init__.py").touch()
    shutil.copy(Path(games.othello.__file__).parent / "compiled" / "lanes.py", folder)
    (folder / "outer.py").write_text(OUTER)
    (folder / "inner.py").write_text(INNER.format(1))
    return folder


def answer_and_hits(folder, **variables):
    code = "from games.othello.compiled.outer import *; print(outer(), len(outer.stats.cache_hits))"
    environment = {name: text for name, text in os.environ.items() if "NUMBA" not in name}
    command = [sys.executable, "-B", "-c", code]
    return subprocess.check_output(
        command, cwd=folder.parents[2], env=environment | variables, text=True
    ).split()


def test_the_cache_serves_until_a_function_in_another_file_changes(compiled):
    assert [answer_and_hits(compiled) for _ in range(2)] == [["1", "0"], ["1", "1"]]
    (compiled / "inner.py").write_text(INNER.format(2))
    assert answer_and_hits(compiled) == ["2", "0"]


def test_it_compiles_where_no_cache_can_be_written(compiled):
    (in_the_way := compiled / "__pycache__").touch()  # a file stops even the superuser
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME"], str(in_the_way))
    assert answer_and_hits(compiled, **nowhere) == ["1", "0"]
