"""An NBoard engine that chatters, as `mock_engine.py FILE ANSWER...`. FILE gets what it is told."""

import sys
from pathlib import Path

if __name__ == "__main__":
    log, *answers = sys.argv[1:]
    print("=== Mock 1.0 ===\n=== a1", flush=True)
    for line in sys.stdin:
        with Path(log).open("a") as file:
            file.write(line)
        if line.startswith("ping"):
            print(line.replace("i", "o"), end="", flush=True)
        elif line == "go\n" and not answers:
            sys.exit("cannot open data/eval.dat")
        elif line == "go\n":
            print("status thinking\nnodestats 9 0.1\n=========\n=== out of book ===")
            print(answers.pop(0), flush=True)
