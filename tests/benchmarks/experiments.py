"""What `compare` costs by default, and how often its intervals hold the truth."""

import argparse
import subprocess
import sys
from math import sqrt
from random import Random
from statistics import fmean, median, stdev
from time import perf_counter

from games.othello import Board
from lazytree.catalogue import Experiment, installed_games, load_game
from lazytree.observe.size import _mean, _widths
from lazytree.observe.summary import mean, ratio

STUDENT = {5: 2.776, 10: 2.262, 30: 2.045, 100: 1.984}
POPULATIONS = {
    "othello, 20 plies in": ("othello", 20, 3),
    "othello, 50 plies in": ("othello", 50, 4),
    "connect4": ("connect4", 12, 4),
    "checkers": ("checkers", 20, 4),
    "nim": ("nim", 3, 5),
}


def seconds(*words):
    began = perf_counter()
    subprocess.check_output([sys.executable, "-P", "-m", "lazytree", "compare", *words])
    return perf_counter() - began


def defaults(options):
    for name in options.games or installed_games():
        if not load_game(name).is_hidden:
            pairs = [(seconds(name), seconds(name, "--no-memory")) for _ in range(options.rounds)]
            (depth,) = Experiment(name, timed=True).comparison.depths
            usual, times = median(a for a, _ in pairs), median(a / b for a, b in pairs)
            print(f"{name:11} depth {depth}, {usual:.1f} s, {times:.2f} times --no-memory")


def holds(estimate, truth):
    return estimate.low <= truth <= estimate.high


def plainly_holds(sample, truth):
    error = STUDENT.get(len(sample), 1.96) * stdev(sample) / sqrt(len(sample))
    return abs(fmean(sample) - truth) <= error


def coverage(options):
    print("for 5, 10, 30 and 100 trials: the mean, Student's interval for it, and the saving")
    for title, (game, plies, depth) in POPULATIONS.items():
        settings = {"plies": plies, "depth": depth, "trials": options.positions}
        rows = Experiment(game, pipelines=["eager", "lazy"], **settings).rows()
        counts = [(row["whole"], row["built"]) for row in rows[1::2]]
        (whole, lazy), random = map(fmean, zip(*counts, strict=True)), Random(0)

        def judged(trials, counts=counts, whole=whole, lazy=lazy, random=random):
            a, b = zip(*random.choices(counts, k=trials), strict=True)
            return holds(mean(b), lazy), plainly_holds(b, lazy), holds(ratio(a, b), whole / lazy)

        found = ([*zip(*(judged(n) for _ in range(options.samples)), strict=True)] for n in STUDENT)
        cells = (" ".join(f"{fmean(each):.1%}" for each in three) for three in found)
        print(f"{title:21}", *cells, sep=" | ")


def knuth(options):
    random = Random(0)
    lines = [[*_widths(Board(), 58, random)] for _ in range(options.lines)]
    for depth in 11, 30, 58:
        products = [float(line[depth]) if len(line) > depth else 0 for line in lines]
        truth, trials = fmean(products), 100_000 // depth
        samples = [random.choices(products, k=trials) for _ in range(options.samples // 4)]
        ours = fmean(holds(_mean([*map(int, each)]), truth) for each in samples)
        plain = fmean(plainly_holds(each, truth) for each in samples)
        print(f"depth {depth}: {truth:.3g} lines; held by {ours:.1%}, and plainly {plain:.1%}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parts = {each.__name__: each for each in (defaults, coverage, knuth)}
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--games", nargs="+")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--positions", type=int, default=1000)
    parser.add_argument("--samples", type=int, default=2000)
    parser.add_argument("--lines", type=int, default=200_000)
    options = parser.parse_args()
    for name in options.parts:
        parts[name](options)
