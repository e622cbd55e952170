"""A recursive function's reports, as a lazy stream."""

from collections.abc import Callable, Iterator
from contextvars import copy_context
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar

T = TypeVar("T")


def streamed(run: Callable[[Callable[[T], None]], object]) -> Iterator[T]:
    """Each item that `run(emit)` emits. `run` waits in `emit` until the next one is asked for.

    Python cannot yield from deep in a recursion, so `run` has a thread, which takes turns with
    the reader. `more_itertools.callback_iter` would let it run ahead without bound.

    >>> list(streamed(lambda emit: [emit(letter) for letter in "ab"]))
    ['a', 'b']
    """
    sent: SimpleQueue[Any] = SimpleQueue()
    wanted: SimpleQueue[bool] = SimpleQueue()

    def emit(item: T) -> None:
        sent.put(item)
        if not wanted.get():
            wanted.put(False)  # in case `run` swallows this, and emits again
            raise GeneratorExit

    def work() -> None:
        try:
            run(emit)
            sent.put(None)
        except BaseException as error:
            sent.put(error)

    Thread(target=copy_context().run, args=[work], daemon=True).start()
    try:
        while (item := sent.get()) is not None:
            if isinstance(item, BaseException):
                raise item
            yield item
            wanted.put(True)
    finally:
        wanted.put(False)
