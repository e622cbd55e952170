"""With an extra missing, what needs it is skipped. This covers the doctests of the source too."""

import re
from importlib.util import find_spec

import pytest

EXTRAS = {
    "chess": "chess",
    "dask": "distributed",
    "learn": "scipy",
    "lp": "scipy",
    "openspiel": "pyspiel",
    "plot": "matplotlib",
    "solver": "numba",
}
MISSING = {extra for extra, package in EXTRAS.items() if not find_spec(package)}

NEEDED_BY = {
    "chess": ["games/chess", "tests/games/chess", "tests/lazytree/cli/test_libraries.py"],
    "learn": [
        *("games/backgammon/inputs.py", "games/backgammon/neural.py"),
        "lazytree/evaluators/network.py",
        *(
            f"lazytree/learn/{name}.py"
            for name in ("backprop", "regression", "temporal", "training")
        ),
    ],
    "openspiel": ["games/openspiel.py", "tests/games/test_openspiel.py"],
    "plot": [
        "lazytree/commands/*_charts.py",
        "lazytree/pictures/printing.py",
        "games/pig/policy.py",
    ],
    "solver": ["games/othello/compiled"],
}
collect_ignore_glob = [path for extra in MISSING for path in NEEDED_BY.get(extra, ())]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """Only our own message counts: a bare `import numpy` where none belongs still fails."""
    report = yield
    if report.failed:
        output = report.longreprtext + report.capstdout + report.capstderr
        if wanted := MISSING & set(re.findall(r'the "(\w+)" extra', output)):
            report.outcome = "skipped"
            report.longrepr = str(item.path), 0, f"needs the {min(wanted)} extra"
    return report
