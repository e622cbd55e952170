"""What `tuned` saves against plain lazy alpha-beta, and whether it keeps its limits."""

import argparse
import json
import os
import platform
import subprocess
import sys
from collections import Counter
from math import inf
from pathlib import Path
from random import Random
from statistics import median
from time import perf_counter

from speed import opening, report

from games import connect4
from games.othello import Board, weighted_discs
from lazytree import MAX, alphabeta, game_tree, pipe, prune, tuned
from lazytree.observe import compare
from lazytree.observe.comparison import LADDER


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=20)
    parser.add_argument("--depth", type=int, default=7)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=60, help="the longest timed search")
    parser.add_argument("--end-games", type=int, default=1000)
    options = parser.parse_args()

    print(f"Python {platform.python_version()}, {platform.machine()}, {vars(options)}")
    openings = [opening(Random(seed)) for seed in range(options.positions)]
    boards = list(map(Board.parse, openings))
    climb_the_ladder(boards, options.depth)
    race(boards, options.depth, options.rounds)
    keep_time(openings, options.seconds)
    solve_end_games(options.end_games)


def climb_the_ladder(boards, depth):
    built, savings = Counter(), []
    for board in boards:
        rows = compare(board, {rung.name: rung.steps(weighted_discs, depth, 0) for rung in LADDER})
        assert len({row["value"] for row in rows}) == 1, f"the values differ on {board!r}"
        built.update({row["pipeline"]: row["built"] for row in rows})
        savings.append(rows[0]["built"] / rows[-1]["built"])
    for name, count in built.items():
        print(f"{name:16}{count:12,} boards{built['lazy-alphabeta'] / count:7.1f} times fewer")
    print(f"by position: {min(savings):.1f} to {max(savings):.1f}, median {median(savings):.1f}")
    report("times fewer boards", built["lazy-alphabeta"] / built["tuned"])


def race(boards, depth, rounds):
    """The two take turns on each position, uncounted, and their best rounds count."""
    searches = {
        "plain": lambda board: pipe(board, game_tree, prune(depth), alphabeta(weighted_discs)),
        "tuned": tuned(weighted_discs, depth=depth),
    }
    seconds = Counter()
    for board in boards:
        best = dict.fromkeys(searches, inf)
        for _ in range(rounds):
            for name, search in searches.items():
                start = perf_counter()
                search(board)
                best[name] = min(best[name], perf_counter() - start)
        seconds.update(best)
    print(f"plain {seconds['plain']:.1f} s, tuned {seconds['tuned']:.1f} s")
    report("times faster", seconds["plain"] / seconds["tuned"])


def keep_time(openings, longest):
    for seconds, runs in (0, 5), (0.1, 10), (0.5, 10), (1, 20), (2, 5), (5, 3):
        if seconds < longest:
            overrun = max(timed_search(moves, seconds)[0] for moves in openings[:runs])
            report(f"ms over {seconds} s, worst", 1000 * overrun)
    (_, idle), (overrun, peak) = (timed_search(openings[0], each) for each in (0, longest))
    report(f"ms over {longest} s", 1000 * overrun)
    report(f"MB grown in {longest} s", (peak - idle) / 1e6)


def timed_search(moves, seconds):
    """The command's overrun in seconds, and its process's peak resident bytes."""
    command = ["search", "othello", "--position", moves, "--seconds", str(seconds), "--json"]
    with subprocess.Popen(
        [sys.executable, "-m", "lazytree", *command], stdout=subprocess.PIPE
    ) as process:
        found = json.load(process.stdout)
        _, _, usage = os.wait4(process.pid, 0)
    return found["seconds"] - seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def solve_end_games(count):
    path = Path(os.environ.get("LAZYTREE_DATA", ""), "connect4", "Test_L3_R1")
    if not path.is_file():
        print("LAZYTREE_DATA does not lead to connect4/Test_L3_R1, so Connect Four is left out")
        return
    lines, right, start = path.read_text().splitlines()[:count], 0, perf_counter()
    for moves, score in map(str.split, lines):
        board = connect4.Board.parse(moves)
        right += tuned()(board).value * (1 if board.turn is MAX else -1) == int(score)
    print(
        f"Connect Four: {right} of {len(lines)} published scores in {perf_counter() - start:.1f} s"
    )
    assert right == len(lines)


if __name__ == "__main__":
    main()
