"""The arena's costs and accuracy: two jobs against one, memory by games, and the Elo interval."""

import argparse
import subprocess
import sys
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

sys.path.insert(0, str(Path(__file__).parents[2]))

from tests.lazytree.arena.simulation import coverage

MIDGAME = "f5d6c3d3c4f4f6f3e6e7d7g6"
REPORT_PEAK = (
    "import sys, resource; from lazytree.cli.main import main; main(sys.argv[1:]); "
    "print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)"
)


def lazytree(command):
    """The seconds of a whole command, start-up included, and its peak resident megabytes."""
    start = perf_counter()
    output = subprocess.check_output([sys.executable, "-c", REPORT_PEAK, *command.split()])
    return perf_counter() - start, int(output.split()[-1]) / 1024


def speed_up(command, rounds):
    pairs = [[lazytree(f"{command} --jobs {jobs}")[0] for jobs in (1, 2)] for _ in range(rounds)]
    ratios = [one / two for one, two in pairs]
    print(
        f"{command}\n  one job takes {median(one for one, _ in pairs):.1f} s, and two are ", end=""
    )
    print(f"{median(ratios):.2f} times as fast ({min(ratios):.2f} to {max(ratios):.2f})")


def memory(games):
    for jobs in 1, 2:
        with TemporaryDirectory() as folder:
            command = f"match othello6 random random --jobs {jobs} --output {folder}/"
            runs = [f"{command}{n} --games {n}" for n in (games, 10 * games, 10 * games)]
            few, many, resumed = (lazytree(each)[1] for each in runs)
        print(
            f"--jobs {jobs}: {games:,} games peak at {few:.1f} MB, ten times as many at "
            f"{many / few:.3f} times that, and reading those back at {resumed / few:.3f}"
        )


def intervals(matches):
    sizes, random = (5, 25, 100), Random(0)
    print(f"coverage in {matches:,} matches of {sizes} pairs")
    for bias, draws in (0, 0), (250, 0.05), (0, 0.6):
        for lead in 0, 200, 600:
            shares = (f"{coverage(random, lead, n, bias, draws, matches):.1%}" for n in sizes)
            print(f"  openings worth up to {bias}, {draws:.0%} drawn, a lead of {lead}:", *shares)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200)
    parser.add_argument("--depth", type=int, default=4)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--matches", type=int, default=2000)
    options = parser.parse_args()
    players = f"alphabeta:depth={options.depth} alphabeta:depth={options.depth - 1}"
    speed_up(f"match othello {players} --games {options.games}", options.rounds)
    speed_up(f"search othello --position {MIDGAME} --depth {2 * options.depth + 2}", options.rounds)
    memory(10 * options.games)
    intervals(options.matches)


if __name__ == "__main__":
    main()
