"""Running a check in a process of its own, which is ended if it takes too long or gets stuck."""

import sys
from collections.abc import Callable
from concurrent.futures import Executor, Future, wait
from multiprocessing import Pipe
from threading import Lock, Thread
from time import monotonic, sleep
from types import ModuleType
from typing import Any, TypeVar

from lazytree.checks.faults import heartbeat
from lazytree.parallel import Processes

T = TypeVar("T")

STUCK, LONGEST = 30, 600
"""The usual limits in seconds: on loading or on one call of the user's code, and on the whole.

No limit on the whole alone would do, since an honest check of chess takes a minute.
"""

TICK = 0.1

_starting = Lock()


def apart(work: Callable[[], T], timeout: float | None) -> T:
    """The result of `work()`. A `TimeoutError` says which limit it passed."""
    stuck, longest = (STUCK, LONGEST) if timeout is None else (timeout, timeout)
    hearing, telling = Pipe(duplex=False)
    with hearing, telling, Processes(1) as executor:
        began = heard = monotonic()
        _start_without_the_script(executor, stuck)
        task: Future[T] = executor.submit(_with_a_pulse, work, telling)
        while not wait([task], TICK).done:
            while hearing.poll():
                heard, _ = monotonic(), hearing.recv()
            if monotonic() > began + longest:
                raise TimeoutError(f"was still running after {longest:g} s")
            if monotonic() > heard + stuck:
                raise TimeoutError(f"was stuck for {stuck:g} s, as in an endless loop")
        return task.result()


def _start_without_the_script(executor: Executor, seconds: float) -> None:
    """A new worker runs `__main__` again, so a script with no guard would crash every subject."""
    with _starting:
        script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            wait([executor.submit(int)], seconds)
        finally:
            sys.modules["__main__"] = script


def _with_a_pulse(work: Callable[[], T], telling: Any) -> T:
    def pass_on() -> None:
        while heartbeat.wait():
            heartbeat.clear()
            telling.send(None)
            sleep(TICK)

    Thread(target=pass_on, daemon=True).start()
    return work()
