"""Local worker processes that are replaced when they die, and never outlive their parent."""

from __future__ import annotations

import os
import signal
import sys
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from concurrent.futures import ThreadPoolExecutor as Threads
from contextlib import suppress
from functools import partial
from multiprocessing import active_children
from multiprocessing.context import SpawnContext
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar

from lazytree.errors import require_count

T = TypeVar("T")


class Processes(Executor):
    """An executor with `jobs` processes. One that dies fails its own task and no other.

    Each starts a fresh Python, so a script needs its `if __name__ == "__main__"`. Leaving the
    `with` block ends them at once.
    """

    def __init__(self, jobs: int) -> None:
        require_count("jobs", jobs, least=1)
        self._name = f"lazytree-{id(self)}"
        context: Any = SpawnContext()
        context.Process = partial(context.Process, name=self._name)
        lifeline, self._our_end = context.Pipe(duplex=False)
        # A death breaks a whole pool, so each worker has its own, and a thread to feed it.
        self._new_pool = partial(ProcessPoolExecutor, 1, context, _prepare, (lifeline,))
        self._feeders = Threads(jobs)
        self._idle: SimpleQueue[Executor] = SimpleQueue()
        for _ in range(jobs):
            self._idle.put(self._new_pool())

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        return self._feeders.submit(self._run, partial(fn, *args, **kwargs))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._feeders.shutdown(wait=False, cancel_futures=cancel_futures)
        if cancel_futures:
            self._our_end.close()
            # A worker that loops in C code holds the GIL, and never sees that its line is cut.
            for worker in (each for each in active_children() if each.name == self._name):
                worker.kill()
        self._feeders.shutdown(wait)
        while not self._idle.empty():
            self._idle.get().shutdown(wait)

    def __exit__(self, *exception: object) -> None:
        self.shutdown(cancel_futures=True)

    def _run(self, task: Callable[[], T]) -> T:
        pool = self._idle.get()
        try:
            return pool.submit(task).result()
        except BrokenExecutor:
            pool.shutdown()
            pool = self._new_pool()
            raise
        finally:
            self._idle.put(pool)


def _prepare(lifeline: Any) -> None:
    def exit_when_it_is_cut() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's business
    os.dup2(2, 1)  # and so is what standard output holds
    sys.stdout = sys.stderr
    Thread(target=exit_when_it_is_cut, daemon=True).start()
