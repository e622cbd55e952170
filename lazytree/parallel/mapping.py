"""Mapping a function over a stream on any executor, in bounded memory, though workers die."""

import pickle
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import BrokenExecutor, Executor, Future
from functools import lru_cache
from itertools import islice
from queue import SimpleQueue
from typing import Any, TypeVar

from lazytree.errors import LazytreeError

T = TypeVar("T")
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
