"""The one law of every parser: it ends soon, with a value or with our own error.

LAZYTREE_FUZZ=1000 asks for so many examples of each, and new ones in every run.
"""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings

from lazytree import LazytreeError
from lazytree.catalogue.games import installed, load_game
from lazytree.errors import MissingExtraError

DEEP = int(os.environ.get("LAZYTREE_FUZZ") or 0)
EXAMPLES = 30
PATIENCE = 3  # seconds of the processor, for one input
GAMES = list(installed("games"))
SAMPLES = Path(__file__).parents[1] / "samples"


def fuzz(read, inputs, error=LazytreeError):
    @settings(
        max_examples=DEEP or EXAMPLES, derandomize=not DEEP, suppress_health_check=list(HealthCheck)
    )
    @given(inputs)
    def holds(given):
        with promptly(), suppress(error):
            finished(read(given))

    holds()


def finished(result):
    """Many readers are lazy."""
    return list(result) if isinstance(result, Iterator) else result


@contextmanager
def promptly():
    if not hasattr(signal, "setitimer"):
        yield
        return
    usual = signal.signal(signal.SIGVTALRM, lambda *_: pytest.fail("the parser hangs"))
    signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, usual)


@cache
def game_named(name):
    try:
        return load_game(name)
    except MissingExtraError as error:
        pytest.skip(str(error))


def saved(content):
    """A file in the test's own folder."""
    (path := Path("input")).write_bytes(content.encode() if isinstance(content, str) else content)
    return path
