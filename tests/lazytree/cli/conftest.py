import io
import json
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from lazytree.cli.main import main

MINE = """
from pathlib import Path

def cells(board):
    if Path("stop").exists() and len(list(Path().glob("*.checkpoints/*"))) > 1:
        raise KeyboardInterrupt
    return {str(at): {"X": 1, "O": -1, ".": 0}[cell] for at, cell in enumerate(board.cells)}

def middle(board):
    return cells(board)["4"]
"""


class Run(NamedTuple):
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert (self.code, self.err) == (0, "")
        return json.loads(self.out, parse_constant=pytest.fail)

    @property
    def error(self):
        assert self.code != 0
        assert self.out == ""
        (line,) = self.err.splitlines()
        return line


@pytest.fixture
def run(capsys, tmp_path, monkeypatch, request):
    """Run the command line in an empty folder, and forget the files that it imports from there."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())

    def run(command, *more):
        code = 0
        try:
            main([*command.split(), *more])
        except SystemExit as stop:
            code = stop.code
        done = Run(code, *capsys.readouterr())
        request.node.add_report_section("call", "stderr", done.err)
        return done

    yield run
    for name, module in list(sys.modules.items()):
        if str(getattr(module, "__file__", "")).startswith(str(tmp_path)):
            del sys.modules[name]


@pytest.fixture
def typing(run, monkeypatch):
    def typing(command, *lines, words=()):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
        return run(command, *words)

    return typing


@pytest.fixture
def mine(run):
    """A user's features for tic-tac-toe, which interrupt a training once a file `stop` exists."""
    Path("mine.py").write_text(MINE)
