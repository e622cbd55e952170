import subprocess
import sys
from itertools import count
from time import sleep

import pytest

from games.nim import Board
from lazytree import alphabeta, game_tree, pipe, prune
from lazytree.arena import warm_up
from lazytree.arena.playing import OutOfTimeError, within
from lazytree.errors import BudgetError
from lazytree.search import budget, now, off_the_clock
from lazytree.search.limits import deferring_warm_ups


@pytest.fixture
def wait(monkeypatch):
    """Let seconds go by, on a clock that moves in no other way."""
    time = [1000]
    monkeypatch.setattr("lazytree.search.limits.monotonic", lambda: time[-1])
    monkeypatch.setattr("lazytree.search.limits._reading", (None, 0))
    return lambda seconds: time.append(time[-1] + seconds)


def test_the_clock_stands_until_the_last_of_nested_stops_ends(wait):
    began = now()
    wait(1)
    with off_the_clock():
        with pytest.raises(KeyError), off_the_clock():
            wait(10), {}[0]
        wait(100)
        assert now() == began + 1
    wait(2)
    assert now() == began + 3


def test_a_budget_and_a_move_limit_are_not_charged_for_an_evaluator_that_loads(wait):
    def search(load):
        calls = count()
        slow_at_first = alphabeta(lambda board: next(calls) or load(7) or 0)
        return pipe(Board(), game_tree, budget(seconds=2), prune(2), slow_at_first)

    assert within(2, lambda: search(off_the_clock()(wait))).line
    with pytest.raises(BudgetError):
        search(wait)
    with pytest.raises(OutOfTimeError):
        within(2, lambda: wait(7) or sleep(0.01))


def test_a_warm_up_runs_at_once_unless_it_is_put_off():
    done = []
    with deferring_warm_ups() as later:
        warm_up(lambda: done.append("later"))
    warm_up(lambda: done.append("now"))
    assert (done, len(later)) == (["now"], 1)


def test_a_call_that_is_out_of_time_while_blocked_hangs_no_profiler_and_ends_when_it_wakes():
    program = """
import sys, threading
from lazytree.arena.playing import OutOfTimeError, within
gate = threading.Event()
try:
    within(0.05, lambda: gate.wait() and print("it went on"))
except OutOfTimeError:
    sys.setprofile(lambda *event: None)
    gate.set()
    sys.setprofile(None)
for thread in set(threading.enumerate()) - {threading.current_thread()}:
    thread.join()
print("done")
"""
    assert subprocess.check_output([sys.executable, "-c", program], timeout=60) == b"done\n"
