import ast
import subprocess
import sys
from pathlib import Path

import lazytree
from lazytree import arena, engines, formats, hidden, learn

ROOT = Path(__file__).parents[2]


def imports(package):
    for path in (ROOT / package).rglob("*.py"):
        for statement in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(statement, ast.ImportFrom):
                yield from (f"{statement.module}.{alias.name}" for alias in statement.names)
            elif isinstance(statement, ast.Import):
                yield from (alias.name for alias in statement.names)


def test_the_toolkit_imports_no_game():
    assert [name for name in imports("lazytree") if name.startswith("games")] == []


def test_games_import_only_public_names():
    used = {name for name in imports("games") if name.startswith("lazytree")}
    modules = lazytree, arena, engines, formats, hidden, learn
    assert used <= {f"{each.__name__}.{name}" for each in modules for name in each.__all__}


def test_importing_the_library_loads_nothing_heavy():
    program = "import sys, lazytree; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "lazytree" in loaded
    assert not {"click", "rich", "matplotlib", "numpy", "games"} & set(loaded)
    assert not {"lazytree.checks", "lazytree.observe.page"} & set(loaded)


def test_evaluating_patterns_loads_no_extra():
    program = "import sys; from games.othello import *; patterns(Board()); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"numba", "numpy", "scipy", "lazytree.arena"} & set(loaded)


def test_every_public_name_is_there_and_listed_and_no_other_is_made_up():
    assert [name for name in lazytree.__all__ if not hasattr(lazytree, name)] == []
    assert set(lazytree.__all__) <= set(dir(lazytree))
    assert not hasattr(lazytree, "alpha_beta")
