"""As on Pyodide, which starts no thread and has no clock for one."""

import subprocess
import sys
from itertools import count, islice
from threading import Thread
from time import sleep

import pytest

from games import tictactoe
from games.othello import Board, weighted_discs
from lazytree import Counts, alphabeta, count_built, game_tree, minimax, prune, tuned
from lazytree.arena import at_random, match, play
from lazytree.errors import ForfeitError, LimitError
from lazytree.observe import draw, frames, step_through, trace

SMALL = game_tree, prune(2), alphabeta(weighted_discs)


@pytest.fixture
def in_a_browser(monkeypatch):
    monkeypatch.delattr(Thread, "start")
    monkeypatch.setattr("lazytree.platforms.platform", "emscripten")


@pytest.mark.parametrize("show", [draw, frames, step_through])
def test_a_picture_needs_no_thread_on_any_platform(show, monkeypatch):
    monkeypatch.delattr(Thread, "start")
    assert show(Board(), *SMALL)


@pytest.mark.parametrize(
    "steps",
    [SMALL, (game_tree, prune(2), minimax(weighted_discs)), (tuned(weighted_discs, depth=3),)],
)
def test_a_trace_has_the_same_events(steps, request):
    expected = list(trace(Board(), *steps))
    request.getfixturevalue("in_a_browser")
    assert list(trace(Board(), *steps)) == expected


def test_a_huge_search_gives_its_first_events_and_then_names_the_limit(request, monkeypatch):
    huge = tuned(weighted_discs, depth=60)
    expected = list(islice(trace(Board(), huge), 500))
    request.getfixturevalue("in_a_browser")
    monkeypatch.setattr("lazytree.tracing.trace.READ_AHEAD", 500)
    stream = trace(Board(), huge)
    assert list(islice(stream, 500)) == expected
    with pytest.raises(LimitError, match="at most 500 events"):
        next(stream)


def test_a_trace_may_be_just_as_long_as_the_limit(in_a_browser, monkeypatch):
    whole = list(trace(Board(), *SMALL))
    monkeypatch.setattr("lazytree.tracing.trace.READ_AHEAD", len(whole))
    assert list(trace(Board(), *SMALL)) == whole


def test_the_search_runs_once_and_not_before_an_event_is_read(in_a_browser):
    counts = Counts()
    stream = trace(Board(), game_tree, count_built(counts), prune(4), alphabeta(weighted_discs))
    assert counts.built == 0
    assert Counts.of(stream).built == counts.built == 137


def test_an_error_comes_after_the_events_before_it(in_a_browser):
    seen, divisors = [], count(2, -1)
    with pytest.raises(ZeroDivisionError):
        seen.extend(trace(Board(), game_tree, prune(1), alphabeta(lambda _: 1 / next(divisors))))
    assert Counts.of(seen).evaluated == 2


def test_a_timeout_changes_no_game_between_quick_players(in_a_browser):
    players = tictactoe.Board(), at_random, at_random
    assert match(*players, games=2, timeout=60) == match(*players, games=2)


def test_a_slow_move_forfeits_once_it_is_made(in_a_browser):
    def slow(state):
        sleep(0.02)
        return next(iter(state.moves()))

    with pytest.raises(ForfeitError, match=r"MAX forfeits: it took more than 0\.01 s"):
        list(play(tictactoe.Board(), slow, slow, timeout=0.01))


def test_no_import_needs_the_clock_of_a_thread():
    code = "import time; del time.thread_time; import games.othello, lazytree.marking"
    subprocess.run([sys.executable, "-c", code], check=True)
