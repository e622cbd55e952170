"""What the packages load, and which names the games take from them."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


def loaded_by(program):
    program = f"import sys\ntry:\n    {program}\nfinally:\n    print('', *sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", program], text=True).split())


def test_games_and_examples_import_only_public_names():
    table = (ROOT / "docs" / "reference" / "README.md").read_text(encoding="utf-8")
    for path in [*(ROOT / "games").rglob("*.py"), *(ROOT / "docs").rglob("*.py")]:
        for each in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(each, ast.Import):
                assert not [it.name for it in each.names if it.name.startswith("lazytree.")], path
            if isinstance(each, ast.ImportFrom) and each.module.startswith("lazytree"):
                assert f"| [`{each.module}`]" in table, path
                public = import_module(each.module).__all__
                assert {alias.name for alias in each.names} <= set(public), path


def test_importing_the_library_loads_nothing_heavy():
    loaded = loaded_by("import lazytree")
    assert "lazytree" in loaded
    assert not {"click", "rich", "matplotlib", "numpy", "games"} & loaded
    assert (
        not {
            "lazytree.checks",
            "lazytree.tracing",
            "lazytree.pictures",
            "lazytree.observe",
            "lazytree.storage",
        }
        & loaded
    )


def test_the_catalogue_and_marking_load_nothing_of_the_command_line():
    loaded = loaded_by("import lazytree.catalogue, lazytree.marking")
    assert not {"click", "rich", "lazytree.cli", "numpy", "games"} & loaded


def test_the_help_loads_no_command():
    loaded = loaded_by("from lazytree.cli.main import main; main(['--help'])")
    assert "compare" in loaded  # a word of the help itself
    assert not {"rich", "lazytree.commands", "lazytree.arena"} & loaded


def test_evaluating_patterns_loads_no_extra():
    loaded = loaded_by("from games.othello import Board, patterns; patterns(Board())")
    assert not {"numba", "numpy", "scipy", "lazytree.arena"} & loaded


@pytest.mark.parametrize("package", ["lazytree", "lazytree.evaluators", "lazytree.learn"])
def test_no_name_is_made_up(package):
    assert not hasattr(import_module(package), "alpha_beta")


def test_the_top_level_fits_one_screen():
    assert len((ROOT / "lazytree" / "__init__.py").read_text(encoding="utf-8").splitlines()) <= 40


def test_there_is_no_circle_of_imports():
    """Imports inside functions, and those for types alone, count too."""
    graph = pytest.importorskip("grimp").build_graph("lazytree", "games", cache_dir=None)
    imports = {each: graph.find_modules_directly_imported_by(each) for each in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(graph.modules)


@pytest.mark.parametrize(
    ("file", "names"),
    [
        ("search/principal_variation.py", ["pvs", "_scout"]),
        ("search/drivers.py", ["Aspiration", "MTDf"]),
        ("ordering.py", ["Killers", "_promoted"]),
    ],
)
def test_our_own_parts_need_only_public_names(file, names):
    module = ast.parse((ROOT / "lazytree" / file).read_text(encoding="utf-8"))
    packages = ["lazytree", "lazytree.search", "lazytree.ordering", "lazytree.errors"]
    public = {name for package in packages for name in import_module(package).__all__}
    is_ours = {
        alias.name
        for each in module.body
        if isinstance(each, ast.ImportFrom) and each.module.startswith("lazytree")
        for alias in each.names
    } | {each.name for each in module.body if hasattr(each, "name")}
    parts = [each for each in module.body if getattr(each, "name", None) in names]
    used = {each.id for part in parts for each in ast.walk(part) if isinstance(each, ast.Name)}
    assert len(parts) == len(names)
    assert used & is_ours <= public | {*names}
