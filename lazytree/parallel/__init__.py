"""Work on many cores or machines, through any `concurrent.futures.Executor`."""

from lazytree.parallel.splitting import split
from lazytree.parallel.workers import Processes

__all__ = [
    "Processes", "split",
]  # fmt: skip
