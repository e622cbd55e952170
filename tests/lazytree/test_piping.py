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

OWN_GAME = """\
from collections.abc import Iterator
from enum import Enum
from typing import assert_type
from attrs import frozen
from games.othello import weighted_discs
from lazytree import *
from lazytree.endgames import *
from lazytree.horizons import *
from lazytree.ordering import *
from lazytree.search import *

class Stride(Enum):
    SHORT = 1
    LONG = 2

@frozen
class Race:
    left: int = 9
    turn: Turn = MAX
    def moves(self) -> Iterator[Stride]:
        return (step for step in Stride if step.value <= self.left)
    def play(self, move: Stride) -> "Race":
        return Race(self.left - move.value, self.turn.rival)
    def outcome(self) -> int | None:
        return None if self.left else -self.turn.sign

def parity(race: Race) -> float:
    return race.left % 3

@stage
def near_the_end(tree: Tree[Node[Race, Stride]], left: int) -> Tree[Node[Race, Stride]]:
    return pipe(tree, keep_if(lambda node: node.state.left <= left))

@layer
def noting_races(step: Step) -> Step:
    def noted(search: Search, tree: Tree[Node[Race]], alpha: Score, beta: Score) -> Found:
        print(tree.value.state.left)
        return step(search, tree, alpha, beta)
    return noted

race = Race()
tree = pipe(race, game_tree, prune(3), near_the_end(8), order_children(parity), horizon(2))
assert_type(tree.value.state, Race)
assert_type(next(tree.children()).value.move, Stride)
assert_type(pipe(tree, leaves, next).state, Race)
result = pipe(race, game_tree, prune(3), alphabeta(parity, noting_races()))
assert_type(result.value, float)
assert_type(result.line, tuple[Stride, ...])
assert_type(race.play(result.move), Race)
assert_type(pipe(race, game_tree, prune(3), minimax()).move, Stride)
assert_type(pipe(race, game_tree, prune(3), expectimax(parity)).move, Stride)
assert_type(pipe(race, game_tree, mcts(), next).move, Stride)
assert_type(pipe(race, game_tree, proof_number()).move, Stride)
assert_type(pipe(race, game_tree, deepen(alphabeta(parity), 3), next), Result[Stride])
assert_type(pipe(race, game_tree, endgame_leaves(retrograde(race)), alphabeta()).move, Stride)
assert_type(tuned(parity, depth=3)(race).move, Stride)
assert_type(replay(race, "Stride.LONG"), Race)
result.move.upper()  # wrong
tree.value.state.cells  # wrong
race.play(result.value)  # wrong
pipe(race, game_tree, prune(3), alphabeta(weighted_discs))  # wrong
pipe(race, game_tree, mcts(weighted_discs))  # wrong
pipe(race, game_tree, keep_best(weighted_discs, 2))  # wrong
pipe(race, game_tree, maximise)  # wrong
"""


@pytest.mark.parametrize("program", [PROGRAM, OWN_GAME], ids=["our game", "a user's game"])
def test_mypy_follows_a_right_pipeline_and_rejects_a_wrong_one(program):
    pytest.importorskip("mypy")
    command, root = [sys.executable, "-m", "mypy", "-c", program], Path(__file__).parents[2]
    report = subprocess.run(command, cwd=root, capture_output=True, text=True).stdout
    rejected = {int(line.split(":")[1]) for line in report.splitlines() if ": error:" in line}
    lines = enumerate(program.splitlines(), start=1)
    assert rejected == {number for number, line in lines if line.endswith("# wrong")}, report
