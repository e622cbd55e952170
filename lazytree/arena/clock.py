"""A time limit on any call, even one that never looks at the clock."""

from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from contextvars import copy_context
from threading import Thread, get_ident
from typing import TypeVar

from lazytree.clock import now
from lazytree.platforms import has_threads

T = TypeVar("T")


class OutOfTimeError(Exception):
    pass


def within(seconds: float | None, work: Callable[[], T]) -> T:
    """The result of `work()`, or `OutOfTimeError`. An alarm would need Unix and the main thread."""
    if seconds is None:
        return work()
    return _in_a_thread(seconds, work) if has_threads() else _judged_afterwards(seconds, work)


def _judged_afterwards(seconds: float, work: Callable[[], T]) -> T:
    deadline = now() + seconds
    result = work()
    if now() > deadline:
        raise OutOfTimeError
    return result


def _in_a_thread(seconds: float, work: Callable[[], T]) -> T:
    answer: Future[T] = Future()

    def run() -> None:
        try:
            answer.set_result(work())
        except BaseException as error:
            answer.set_exception(error)

    thread = Thread(target=copy_context().run, args=[run], daemon=True)
    deadline = now() + seconds
    thread.start()
    try:
        while thread.is_alive() and (left := deadline - now()) > 0:
            thread.join(min(left, 0.1))  # on Windows, Ctrl-C waits for a join to end
        if not answer.done() or now() > deadline:
            raise OutOfTimeError
        return answer.result()
    finally:
        if not answer.done():
            _stop(thread)


def _stop(thread: Thread) -> None:
    """End the thread at its next line of Python, or it would slow every later game."""
    from ctypes import c_ulong, py_object, pythonapi

    pythonapi.PyThreadState_SetAsyncExc(c_ulong(thread.ident or 0), py_object(SystemExit))
    # If it is blocked, Python 3.11 keeps a flag raised that hangs any profiled or traced call.
    # Taking such an exception here lowers the flag, and the thread raises it again as it wakes.
    with suppress(OutOfTimeError):
        pythonapi.PyThreadState_SetAsyncExc(c_ulong(get_ident()), py_object(OutOfTimeError))
        has_threads()  # any call of a Python function takes it
