"""`python -m lazytree`."""

import sys
from pathlib import Path

if __name__ == "__main__":
    # Python puts the current folder first, where a student's chess.py would replace the library.
    if Path(sys.path[0]) == Path.cwd() != Path(__file__).parents[1]:
        sys.path.append(sys.path.pop(0))

    from lazytree.cli.main import main

    main()
