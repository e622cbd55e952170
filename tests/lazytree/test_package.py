"""What the packages load, and which names the games take from them."""

import ast
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def loaded_by(program):
    program = f"import sys\ntry:\n    {program}\nfinally:\n    print('', *sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", program], text=True).split())


def test_games_and_examples_import_only_public_names():
    """import-linter keeps them to the public packages, but cannot see a name within one."""
    for path in [*(ROOT / "games").rglob("*.py"), *(ROOT / "docs").rglob("*.py")]:
        for each in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(each, ast.ImportFrom) and each.module.startswith("lazytree"):
                public = import_module(each.module).__all__
                assert {alias.name for alias in each.names} <= set(public), path


def test_importing_the_library_loads_nothing_heavy():
    loaded = loaded_by("import lazytree")
    assert "lazytree" in loaded
    assert not {"click", "rich", "matplotlib", "numpy", "games"} & loaded
    assert not {"lazytree.checks", "lazytree.observe", "lazytree.storage"} & loaded


def test_the_catalogue_and_marking_load_nothing_of_the_command_line():
    loaded = loaded_by("import lazytree.catalogue, lazytree.marking")
    assert not {"click", "rich", "lazytree.cli", "numpy", "games"} & loaded


def test_the_help_loads_no_command():
    loaded = loaded_by("from lazytree.cli.main import main; main(['--help'])")
    assert "compare" in loaded  # a word of the help itself
    assert not {"rich", "lazytree.cli.commands", "lazytree.arena"} & loaded


def test_evaluating_patterns_loads_no_extra():
    loaded = loaded_by("from games.othello import Board, patterns; patterns(Board())")
    assert not {"numba", "numpy", "scipy", "lazytree.arena"} & loaded


@pytest.mark.parametrize("package", ["lazytree", "lazytree.evaluators", "lazytree.learn"])
def test_no_name_is_made_up(package):
    assert not hasattr(import_module(package), "alpha_beta")


def test_the_top_level_fits_one_screen():
    assert len((ROOT / "lazytree" / "__init__.py").read_text(encoding="utf-8").splitlines()) <= 40
