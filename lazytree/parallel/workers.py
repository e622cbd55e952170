"""Worker processes, and mapping a function over a stream on any executor."""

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
from multiprocessing.context import SpawnContext
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar

from lazytree.errors import LazytreeError, require_count

# --- Local worker processes that are replaced when they die, and never outlive their parent.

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


# --- Mapping a function over a stream on any executor, in bounded memory, though workers die.

U = TypeVar("U")

AHEAD = 256
TRIES = 3


def completed(
    function: Callable[[T], U],
    items: Iterable[T],
    executor: Executor | None,
    if_fatal: Callable[[T], U] | None = None,
) -> Generator[U]:
    """`function` of each item, in the order that they finish. With no executor, here and in turn.

    The items and the results must be plain data. An item whose worker dies is tried again, and
    if that keeps happening, `if_fatal` may give a result in its place.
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
                "a worker died, and this executor cannot replace it: lazytree.arena.Processes can"
            ) from None
        running[future] = item, tries + 1
        future.add_done_callback(finished.put)

    try:
        while True:
            for item in islice(waiting, AHEAD - len(running)):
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


def _lost_its_worker(future: Future[Any]) -> bool:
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
