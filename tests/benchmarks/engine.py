"""The Othello engine against that of 0.1.0, and its depth against `tuned`'s.

0.1.0 is taken from git, and plays from a process of its own.
"""

import argparse
import io
import os
import platform
import subprocess
import sys
import zipfile
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from pathlib import Path
from random import Random
from statistics import fmean
from tempfile import TemporaryDirectory
from time import perf_counter

from games.othello import Board, has_solver, patterns
from games.othello.playing import engine
from games.othello.records import read_games
from lazytree import Result, replay, tuned
from lazytree.arena import Seat, player, standings, tournament

RELEASE = "b89f771"
DATA = Path(os.environ.get("LAZYTREE_DATA", "")) / "othello"

SERVER = """
import gc, sys
from random import Random
from games.othello import Board
from games.othello.playing import engine
from lazytree.arena import Seat

released = engine(seconds=float(sys.argv[1]))
gc.freeze()
print("ready", flush=True)
for line in sys.stdin:
    result = Seat(Random()).ask(released, Board.parse(line))
    gc.collect()
    print(result.move, result.depth, flush=True)
"""
# 0.1.0 makes a table of 100 MB for each solve. Where new pages are slow to come, as in some virtual
# machines, that takes all of its time. So its process frees each table at once, and reuses them.
REUSING_MEMORY = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(2**32)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=0.2, help="for a move of a game")
    parser.add_argument("--openings", type=Path, default=DATA / "xot/xot-small.txt")
    parser.add_argument("--positions", type=int, default=30)
    parser.add_argument("--think", type=float, default=1, help="seconds for each position")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    print(f"Python {platform.python_version()}, {platform.machine()}, numba: {has_solver()}")
    if not DATA.is_dir():
        print("skipped: LAZYTREE_DATA does not name the folder of public files")
        return
    if options.positions:
        depths(midgames(options.positions), options.think)
    with TemporaryDirectory() as folder:
        if options.games and unpack_release(folder):
            against_the_release(folder, options)


def midgames(count, moves=24):
    """From games later than any that the engine was fitted to."""
    games = [each for each in read_games(DATA / "pgn/WTH_2024.pgn") if len(each.moves) > 50]
    return [replay(Board(), each.moves[:moves]) for each in Random(0).sample(games, count)]


def depths(boards, seconds):
    players = engine(seconds=seconds), tuned(patterns, seconds=seconds)
    found = [[Seat(Random()).ask(each, board).depth for each in players] for board in boards]
    ours, exact = map(fmean, zip(*found, strict=True))
    gains = [a - b for a, b in found]
    print(
        f"depth in {seconds} s: engine {ours:.1f}, tuned(patterns) {exact:.1f}, "
        f"{ours - exact:.1f} more, from {min(gains)} to {max(gains)}"
    )


def unpack_release(folder):
    """Put the packages of 0.1.0 in the folder, and say whether git has the commit."""
    command = ["git", "archive", "--format=zip", RELEASE, "lazytree", "games"]
    archive = subprocess.run(command, capture_output=True, cwd=Path(__file__).parents[2])
    if not archive.returncode:
        zipfile.ZipFile(io.BytesIO(archive.stdout)).extractall(folder)
    return not archive.returncode


@cache
def server(folder, seconds):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    command = [sys.executable, "-c", SERVER, str(seconds)]
    process = subprocess.Popen(command, cwd=folder, env=os.environ | REUSING_MEMORY, **pipes)
    assert process.stdout.readline() == "ready\n"
    released(process, midgames(1, moves=46)[0])
    return process


def released(process, board):
    print(repr(board).split("'")[1], file=process.stdin)
    move, depth = process.stdout.readline().split()
    return Result(0, (move,), depth=int(depth))


@player
def timed(board, seat, name, folder, seconds):
    """Each side's times go to a file, since the games are played in other processes."""
    process, ours, began = server(folder, seconds), engine(seconds=seconds), perf_counter()
    result = seat.ask(ours, board) if name == "today" else released(process, board)
    with Path(folder, name + ".times").open("a") as file:
        print(perf_counter() - began, result.depth, file=file)
    return result


def against_the_release(folder, options):
    players = {name: timed(name, folder, options.seconds) for name in ("today", "0.1.0")}
    openings = options.openings.read_text().split()[: (options.games + 1) // 2]
    with ProcessPoolExecutor(options.jobs) as executor:
        settings = {"games": options.games, "openings": openings, "executor": executor}
        games = list(tournament(Board(), players, **settings))
    assert not any(each.forfeiter for each in games)
    tally = standings(games)["today"]
    print(f"against 0.1.0 at {options.seconds} s: {told(tally)}, margin {tally.margin:+.1f}")
    for name in players:
        lines = Path(folder, name + ".times").read_text().splitlines()
        times, reached = zip(*sorted(tuple(map(float, it.split())) for it in lines), strict=True)
        print(
            f"{name}: a move takes {fmean(times):.3f} s, {times[len(times) * 99 // 100]:.3f} at "
            f"the 99th percentile; {reached.count(0)} of {len(times)} moves finish no search"
        )


def told(tally):
    low, high = tally.score_interval
    return (
        f"+{tally.wins} ={tally.draws} -{tally.losses}, {tally.score:.1%} ({low:.1%} to {high:.1%})"
    )


if __name__ == "__main__":
    main()
