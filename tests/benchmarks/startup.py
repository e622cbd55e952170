"""How long lazytree takes to start, against Python alone and against its own dependencies."""

import argparse
import subprocess
import sys
from statistics import median
from time import perf_counter

PYTHON = sys.executable, "-P"  # time what is installed, and not the current folder
TIMED = "import time; start = time.perf_counter(); {}; print(time.perf_counter() - start)"
IMPORTS = "import attrs, more_itertools, toolz", "import lazytree"
COMMANDS = {
    "python -c pass": ["-c", "pass"],
    "lazytree --help": ["-c", "from lazytree.cli.main import main; main(['--help'])"],
}


def importing(statement):
    return float(subprocess.check_output([*PYTHON, "-c", TIMED.format(statement)]))


def running(name):
    start = perf_counter()
    subprocess.check_output([*PYTHON, *COMMANDS[name]])
    return perf_counter() - start


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=31)
    rounds = [
        [*map(importing, IMPORTS), *map(running, COMMANDS)]
        for _ in range(parser.parse_args().rounds)
    ]
    for name, seconds in zip([*IMPORTS, *COMMANDS], zip(*rounds, strict=True), strict=True):
        print(f"{name:36} {1000 * median(seconds):4.0f} ms, and at best {1000 * min(seconds):.0f}")
