"""Worker processes, and mapping a function over a stream on any executor, even if workers die."""

from __future__ import annotations

import os
import pickle
import signal
import sys
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from concurrent.futures import ThreadPoolExecutor as Threads
from contextlib import suppress
from functools import lru_cache, partial
from itertools import islice
from multiprocessing import active_children
from multiprocessing.connection import Connection
from multiprocessing.context import SpawnContext
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar

from lazytree.errors import LazytreeError, require_count

MAX_RUNNING = 256  # tasks that are submitted at once, which bounds the memory
TRIES = 3

T = TypeVar("T")
U = TypeVar("U")


class Processes(Executor):
    """An executor with `jobs` processes. One that dies is replaced, and only its own task fails.

    Each is a fresh Python, so a script needs `if __name__ == "__main__"`. The processes end as soon
    as the `with` block does, and never outlive their parent.
    """

    def __init__(self, jobs: int) -> None:
        require_count("jobs", jobs, least=1)
        self._name = f"lazytree-{id(self)}"
        context: Any = SpawnContext()
        context.Process = partial(context.Process, name=self._name)
        parent, self._our_end = context.Pipe(duplex=False)
        # A death breaks a whole pool, so each worker has its own, and a thread to feed it.
        self._new_pool = partial(ProcessPoolExecutor, 1, context, _start_worker, (parent,))
        self._feeders = Threads(jobs)
        self._idle: SimpleQueue[Executor] = SimpleQueue()
        for _ in range(jobs):
            self._idle.put(self._new_pool())

    def submit(self, fn: Callable[..., T], /, *args: object, **kwargs: object) -> Future[T]:
        return self._feeders.submit(self._run, partial(fn, *args, **kwargs))

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._feeders.shutdown(wait=False, cancel_futures=cancel_futures)
        if cancel_futures:
            self._our_end.close()
            # A worker that loops in C code holds the GIL, and never sees the pipe close.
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


def _start_worker(parent: Connection) -> None:
    def exit_with_the_parent() -> None:
        with suppress(EOFError, OSError):
            parent.recv()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent handles Ctrl-C
    os.dup2(2, 1)  # only the parent may write to standard output
    sys.stdout = sys.stderr
    Thread(target=exit_with_the_parent, daemon=True).start()


def completed(
    function: Callable[[T], U],
    items: Iterable[T],
    executor: Executor | None,
    if_fatal: Callable[[T], U] | None = None,
) -> Generator[U]:
    """Yield `function` of each item, in the order that they finish. With no executor, run here.

    The items and the results must be plain data. An item whose worker dies is tried again. If that
    keeps happening, `if_fatal(item)` gives its result, or else an error is raised.
    """
    if executor is None:
        yield from (function(item) for item in items)
        return
    packed, waiting = _packed(function), iter(items)
    running: dict[Future[U], tuple[T, int]] = {}
    finished: SimpleQueue[Future[U]] = SimpleQueue()

    def start(item: T, tries: int) -> None:
        try:
            future = executor.submit(_call, packed, item)
        except BrokenExecutor:
            raise LazytreeError(
                "a worker died, and this executor cannot replace it: "
                "lazytree.parallel.Processes can"
            ) from None
        running[future] = item, tries + 1
        future.add_done_callback(finished.put)

    try:
        while True:
            for item in islice(waiting, MAX_RUNNING - len(running)):
                start(item, tries=0)
            if not running:
                return
            item, tries = running.pop(future := finished.get())
            if not _lost_its_worker(future):
                yield future.result()
            elif tries < TRIES:
                start(item, tries)
            elif if_fatal:
                yield if_fatal(item)
            else:
                raise LazytreeError(f"the worker for {item} died {TRIES} times")
    finally:
        for future in running:
            future.cancel()


def _lost_its_worker(future: Future[U]) -> bool:
    error = future.exception()
    return isinstance(error, BrokenExecutor) or type(error).__name__ == "KilledWorker"  # Dask's


def _packed(function: object) -> bytes:
    import cloudpickle  # unlike pickle, it carries lambdas, and what a notebook has defined

    try:
        return bytes(cloudpickle.dumps(function))
    except (pickle.PickleError, TypeError) as error:
        raise LazytreeError(f"the game or a player cannot be sent to a worker: {error}") from None


def _call(packed: bytes, item: object) -> Any:
    return _unpacked(packed)(item)


@lru_cache(maxsize=1)  # a player may carry a large book
def _unpacked(packed: bytes) -> Any:
    try:
        return pickle.loads(packed)
    except ImportError as error:
        raise LazytreeError(f"a worker cannot load the game or a player: {error}") from None
