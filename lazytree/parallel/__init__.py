"""Work on many cores or machines, through any `concurrent.futures.Executor`."""

from lazytree.parallel.processes import Processes
from lazytree.parallel.splitting import split

__all__ = [
    "Processes", "split",
]  # fmt: skip
