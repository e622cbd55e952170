"""Rewrite ACF.txt, whose squares run from 0 and are mirrored, in the standard numbering.

python tests/benchmarks/acf.py ACF.txt > acf.pdn
"""

import re
import sys
from pathlib import Path


def standard(square):
    n = int(square[0])
    return str(4 * (n // 4) + 4 - n % 4)


def converted(path):
    for line in Path(path).read_text().splitlines():
        moves, _, result = line.partition("\t")
        yield f"{re.sub('[0-9]+', standard, moves)} {result}\n"


if __name__ == "__main__":
    sys.stdout.writelines(converted(sys.argv[1]))
