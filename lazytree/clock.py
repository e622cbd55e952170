"""The clock that time limits read. It stands still for one-off work, such as compiling."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from threading import Lock
from time import monotonic

Work = Callable[[], object]

_PUT_OFF: ContextVar[list[Work] | None] = ContextVar("put_off", default=None)
_SETTING = Lock()

_stops = 0
_reading: tuple[float | None, float] = None, 0  # when it was stopped, and the seconds it has lost


def now() -> float:
    """Like `time.monotonic`, less all the time that was spent `off_the_clock`."""
    stopped, lost = _reading
    return (stopped or monotonic()) - lost


@contextmanager
def off_the_clock() -> Iterator[None]:
    """Charge no budget and no player for this work, such as loading weights at their first use.

    It stops the clock for every thread, since they would all wait for the work, or share a core.

    >>> with off_the_clock():
    ...     now() == now()
    True
    """
    _count_a_stop(+1)
    try:
        yield
    finally:
        _count_a_stop(-1)


def warm_up(work: Work) -> None:
    """Do a player's one-off work now, unless it is being made an engine, which greets first."""
    if (later := _PUT_OFF.get()) is None:
        work()
    else:
        later.append(work)


@contextmanager
def warm_ups_put_off() -> Iterator[list[Work]]:
    """Collect what is given to `warm_up`, for the caller to do."""
    token = _PUT_OFF.set(later := list[Work]())
    try:
        yield later
    finally:
        _PUT_OFF.reset(token)


def _count_a_stop(change: int) -> None:
    global _stops, _reading
    with _SETTING:
        _stops += change
        shown, real = now(), monotonic()
        _reading = real if _stops else None, real - shown
