"""A new command and a new game each take one new file, which is tried in a copy of the source."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]

GREET = '''"""Manners: Say hello to a game."""

import click

from lazytree.cli.options import game_argument


@click.command()
@game_argument
def greet(game):
    click.echo(f"Hello, {game.name}!")
'''


@pytest.fixture
def copy(tmp_path):
    """The two packages, with their bytecode so that they need not be compiled again."""
    for package in "lazytree", "games":
        shutil.copytree(ROOT / package, tmp_path / package)
    return tmp_path


def lazytree(folder, *words):
    command, variables = [sys.executable, "-m", "lazytree", *words], {"PYTHONPATH": str(folder)}
    return subprocess.check_output(command, cwd=folder, env=os.environ | variables, text=True)


def test_a_new_module_in_commands_runs_and_its_first_line_is_in_the_help(copy):
    (copy / "lazytree" / "commands" / "greet.py").write_text(GREET)
    assert lazytree(copy, "greet", "nim") == "Hello, nim!\n"
    assert "Manners: greet Say hello to a game." in " ".join(lazytree(copy, "--help").split())


def test_a_new_module_in_games_is_found_by_name_with_no_entry_point(copy):
    source = (ROOT / "docs" / "stones.py").read_text(encoding="utf-8")
    (copy / "games" / "pebbles.py").write_text(f"{source}\nBoard = Stones\n", encoding="utf-8")
    assert lazytree(copy, "perft", "pebbles", "--depth", "2") == "9 lines of length 2\n"
