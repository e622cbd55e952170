"""What the core costs: against a plain recursion, against 0.1.0, and by the depth of its caller.

0.1.0 is taken from git and loaded beside today's code, so that both take turns in one process.
"""

import argparse
import io
import platform
import subprocess
import sys
import tempfile
import zipfile
from collections import defaultdict
from importlib import import_module
from itertools import product
from math import inf
from pathlib import Path
from random import Random
from time import perf_counter
from types import SimpleNamespace

RELEASE = "b89f771"
PACKAGES = "lazytree", "games"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=10)
    parser.add_argument("--depth", type=int, default=5)
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--frames", type=int, default=200, help="the deepest caller")
    options = parser.parse_args()
    print(f"Python {platform.python_version()}, {platform.machine()}, {vars(options)}")

    versions = {"0.1.0": release(), "today": loaded()}
    versions = {name: each for name, each in versions.items() if each}
    speed = import_module("speed")
    openings = [speed.opening(Random(seed)) for seed in range(options.positions)]
    seconds = race(versions, openings, options.depth, options.rounds)
    for name, each in versions.items():
        took = seconds[name]
        print(f"\n{name}")
        print(f"  pipeline over the recursion    {took['pipeline'] / took['recursion']:6.2f}")
        for counted in "compare", "count_built", "both stages":
            print(f"  {counted + ' over uncounted':31}{took[counted] / took['pipeline']:6.2f}")
        slowest = by_callers_depth(each, openings[0], options.frames)
        print(f"  slowest caller over the median {slowest:6.2f}")
    if "0.1.0" in seconds:
        print("\ntoday over 0.1.0")
        for task, took in seconds["today"].items():
            print(f"  {task:31}{took / seconds['0.1.0'][task]:6.2f}")
    print(f"\npeak kB at depth 8 {speed.lazy_peak_bytes() / 1000:.0f}")


def loaded():
    modules = map(import_module, ["lazytree", "lazytree.observe", "games.othello"])
    return SimpleNamespace(**{n: getattr(each, n) for each in modules for n in each.__all__})


def unpack_release(folder):
    """Put its packages in the folder, and say whether git has the commit."""
    command = ["git", "archive", "--format=zip", RELEASE, *PACKAGES]
    archive = subprocess.run(command, capture_output=True, cwd=Path(__file__).parents[2])
    if not archive.returncode:
        zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
    return not archive.returncode


def release():
    """Its names, or None where git does not have the commit."""
    with tempfile.TemporaryDirectory() as folder:
        if not unpack_release(folder):
            return None
        sys.path.insert(0, folder)
        names = loaded()
        sys.path.remove(folder)
    for name in [name for name in sys.modules if name.partition(".")[0] in PACKAGES]:
        del sys.modules[name]
    return names


def tasks(it, board, depth):
    def searched(*stages, depth=depth):
        return it.pipe(board, it.game_tree, *stages, it.alphabeta(it.weighted_discs)).value

    def counted():
        return it.count_built(it.Counts()), it.prune(depth)

    def compared():
        steps = [it.game_tree, it.prune(depth), it.alphabeta(it.weighted_discs)]
        return it.compare(board, {"lazy": steps})[0]["value"]

    def often(search):
        return lambda: [search() for _ in range(50)]

    whole = {
        "recursion": lambda: recursion(it)(board, depth, -inf, inf)[0],
        "pipeline": lambda: searched(it.prune(depth)),
        "compare": compared,
        "count_built": lambda: searched(*counted()),
        "both stages": lambda: searched(*counted(), it.count_visited(it.Counts())),
        "tuned": lambda: it.tuned(it.weighted_discs, depth=depth)(board).value,
    }
    assert len({search() for search in whole.values()}) == 1
    return whole | {
        "one ply": often(lambda: searched(it.prune(1))),
        "two plies": often(lambda: searched(it.prune(2))),
        "four leaves": often(lambda: it.pipe([[3, 12], [2, 4]], it.from_nested, it.alphabeta())),
    }


def recursion(it):
    """Alpha-beta as one would write it by hand: it fails soft, and returns its line."""
    evaluate, maximiser = it.weighted_discs, it.MAX

    def search(board, depth, alpha, beta):
        if not (moves := board.moves() if depth else ()):
            outcome = board.outcome()
            return evaluate(board) if outcome is None else 1000 * outcome, ()
        best, is_max = None, board.turn is maximiser
        for move in moves:
            value, line = search(board.play(move), depth - 1, alpha, beta)
            if best is None or (value > best[0] if is_max else value < best[0]):
                best = value, (move, *line)
                alpha, beta = (max(alpha, value), beta) if is_max else (alpha, min(beta, value))
                if alpha >= beta:
                    break
        return best

    return search


def race(versions, openings, depth, rounds):
    """Seconds by version and task. All take turns on each position, and the best rounds count."""
    seconds = {name: defaultdict(float) for name in versions}
    for moves in openings:
        entries = {name: tasks(it, it.Board.parse(moves), depth) for name, it in versions.items()}
        best = defaultdict(lambda: inf)
        for _, task, name in product(range(rounds), entries["today"], versions):
            best[name, task] = min(best[name, task], timed(entries[name][task]))
        for (name, task), took in best.items():
            seconds[name][task] += took
    return seconds


def by_callers_depth(it, moves, frames):
    """The time of one search from its worst depth of the stack, over that from a usual one."""
    board = it.Board.parse(moves)

    def from_below(frames):
        if frames:
            return from_below(frames - 1)
        return timed(lambda: it.pipe(board, it.game_tree, it.prune(3), it.alphabeta(it.mobility)))

    rounds = [[from_below(each) for each in range(frames)] for _ in range(5)]
    took = sorted(map(min, zip(*rounds, strict=True)))
    return took[-1] / took[len(took) // 2]


def timed(search):
    start = perf_counter()
    search()
    return perf_counter() - start


if __name__ == "__main__":
    main()
