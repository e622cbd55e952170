import subprocess
import sys
from pathlib import Path

import pytest

PROGRAM = """\
from typing import assert_type
from games.othello import Board, weighted_discs as ev
from lazytree import *
from lazytree.horizons import *
from lazytree.ordering import *
from lazytree.search import *

start = Board()
assert_type(pipe(start, game_tree, prune(4), alphabeta(ev)), Result[str])
assert_type(pipe(start, game_tree, prune(4), force, minimax()), Result[str])
assert_type(pipe(start, game_tree, force(limit=9), memoize), Tree[Node[Board, str]])
assert_type(pipe(start, game_tree, count_built(Counts()), fmap(str)), Tree[str])
assert_type(pipe(start, game_tree, keep_if(lambda node: node.ply < 3)), Tree[Node[Board, str]])
hint = History()
search = alphabeta(ev, [pvs(), update_hints(hint), transposition_table()], MTDf())
limited = pipe(start, game_tree(order=[hint]), budget(nodes=9))
assert_type(pipe(limited, deepen(search), next), Result[str])
assert_type(pipe(start, game_tree, horizon(2, extend=only_move), search), Result[str])
assert_type(pipe(start, tuned(ev, depth=4)), Result[str])
alphabeta(ev, [prune(4)])  # wrong
tuned(ev, deep=4)  # wrong
pipe(start, game_tree, alphabeta(ev), prune(4))  # wrong
pipe(start, prune(4), alphabeta(ev))  # wrong
pipe(start, game_tree, fmap(str), alphabeta(ev))  # wrong
prune("4")  # wrong
game_tree(42)  # wrong
"""


def test_mypy_follows_a_right_pipeline_and_rejects_a_wrong_one():
    pytest.importorskip("mypy")
    command, root = [sys.executable, "-m", "mypy", "-c", PROGRAM], Path(__file__).parents[2]
    report = subprocess.run(command, cwd=root, capture_output=True, text=True).stdout
    rejected = {int(line.split(":")[1]) for line in report.splitlines() if ": error:" in line}
    lines = enumerate(PROGRAM.splitlines(), start=1)
    assert rejected == {number for number, line in lines if line.endswith("# wrong")}, report
