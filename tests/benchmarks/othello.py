"""How fast Othello replays WTHOR and solves the FFO suite, and WTHOR's theoretical scores."""

import argparse
import os
import subprocess
import sys
from collections import Counter
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from more_itertools import flatten, take

from games.othello import Board, Solver, endgame, late_outcome, pure_endgame
from games.othello.endgames import COMPILED_EMPTIES
from games.othello.records import read_games, read_problems
from lazytree import Counts, count_built, replay


def timed(work, *arguments):
    start = perf_counter()
    return work(*arguments), perf_counter() - start


def replaying(files):
    def census():
        return Counter(type(each).__name__ for each in flatten(map(read_games, files)))

    kinds, seconds = timed(census)
    print(f"WTHOR: {dict(kinds)} at {kinds.total() / seconds:,.0f} games a second")


def pure(problems):
    times = []
    for number, problem in enumerate(problems, start=1):
        counts = Counts()
        result, seconds = timed(pure_endgame(watch=count_built(counts)), problem.board)
        assert result.value == problem.value
        times.append(seconds)
        print(
            f"pure #{number}: {problem.board.empties} empties, "
            f"{counts.built:,} boards, {seconds:.2f} s"
        )
    print(f"pure: the median is {median(times):.2f} s")


def compiled(problems):
    late_outcome(Board.parse("X" * 62 + "O- X"))  # loads the solver
    total = 0
    for number, problem in enumerate(problems, start=40):
        solver = Solver(COMPILED_EMPTIES)
        result, seconds = timed(endgame(solver=solver), problem.board)
        assert result.value == problem.value == problem.scores[result.move]
        total += seconds
        print(
            f"#{number}: {problem.board.empties} empties, {result.move} {result.value:+}, "
            f"{solver.positions / 1e6:,.1f} million positions in {seconds:.2f} s, "
            f"{solver.positions / seconds / 1e6:.1f} million a second; {total:.1f} s so far"
        )


def starts(problem):
    command = [sys.executable, "-m", "lazytree", "solve", "othello", "--position"]
    command += [repr(problem.board).split("'")[1]]
    with TemporaryDirectory() as cache:
        env = os.environ | {"NUMBA_CACHE_DIR": cache}
        for start in "first", "second":
            _, seconds = timed(
                lambda: subprocess.run(command, env=env, check=True, capture_output=True)
            )
            print(f"lazytree solve on #40, {start} start: {seconds:.2f} s")


def theoretical(files, count):
    games = ((path.name, game) for path in files for game in read_games(path) if game.solved)
    chosen, differing = Random(0).sample(list(games), count), 0
    for name, game in chosen:
        ((ply, recorded),) = game.solved.items()
        board = replay(Board(), game.moves[:ply])
        if (found := endgame()(board)).value != recorded:
            differing += 1
            print(f"{name}, game {game.number}: {recorded} recorded, {found} found at {board!r}")
    print(f"theoretical scores: {count - differing} of {count} agree")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--years", type=int, default=100, help="how many WTHOR files")
    parser.add_argument("--pure", type=int, default=7, help="FFO from #1; #1 to #7 have 14 empties")
    parser.add_argument("--compiled", type=int, default=10, help="FFO from #40")
    parser.add_argument("--starts", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--sample", type=int, default=200, help="games whose score is checked")
    options = parser.parse_args()
    folder = Path(os.environ.get("LAZYTREE_DATA", "")) / "othello"
    if not folder.is_dir():
        print("skipped: LAZYTREE_DATA does not name the folder of public files")
        return
    files = sorted(folder.glob("wthor/*.wtb"))[: options.years]
    hard = list(read_problems(folder / "ffo/fforum-40-59.obf"))
    replaying(files)
    if options.pure:
        pure(take(options.pure, read_problems(folder / "ffo/fforum-1-19.obf")))
    if options.compiled:
        compiled(hard[: options.compiled])
    if options.starts:
        starts(hard[0])
    theoretical(files, options.sample)


if __name__ == "__main__":
    main()
