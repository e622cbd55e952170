"""The manual's shell sessions and scripts run as printed. Its Python examples run as doctests."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

SESSIONS = [
    example
    for page in PAGES
    for block in re.findall(r"```console\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    for example in re.findall(r"^\$ (.*)\n((?:[^$].*\n|\n)*)", block, re.MULTILINE)
]


def python(*args, cwd):
    env = {**os.environ, "COLUMNS": "100", "PYTHONUTF8": "1"}
    return subprocess.check_output([sys.executable, *args], cwd=cwd, env=env, encoding="utf-8")


def steady_words(output):
    """The words of an output, less what it says of memory and time, and any rule."""
    return re.sub(r'[\d.]+ [kM]B +[\d.]+|"seconds": [\d.e-]+|─+', "", output).split()


@pytest.mark.parametrize(("command", "shown"), SESSIONS, ids=[command for command, _ in SESSIONS])
def test_a_command_prints_what_the_manual_shows(command, shown, tmp_path):
    if "--plot" in command:
        pytest.importorskip("matplotlib")
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    assert steady_words(python("-m", *shlex.split(command), cwd=tmp_path)) == steady_words(shown)


def test_the_hughes_example_runs_as_a_script():
    assert python("docs/hughes.py", cwd=ROOT).startswith("Result(value=-2,")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
