"""A line on the terminal that shows long work going on, and vanishes when it ends."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta
from time import monotonic
from typing import Any

from rich.console import Console
from rich.live import Live
from rich.text import Text
from toolz import identity

from lazytree.game import Node, Watch
from lazytree.stages import fmap

SECONDS_BETWEEN_UPDATES = 0.2


@contextmanager
def progress() -> Iterator[Callable[[str], Watch]]:
    """Give a function from the name of an activity to a stage that reports on it."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield lambda activity: identity
        return
    # The stage draws, not a thread, whose allocations would pass for a search's peak memory.
    with Live(console=console, transient=True, auto_refresh=False, redirect_stdout=False) as live:
        yield lambda activity: _reporter(live, activity)


def _reporter(live: Live, activity: str) -> Watch:
    start = updated = monotonic()
    built = 0

    def report(node: Node[Any]) -> Node[Any]:
        nonlocal built, updated
        built += 1
        if (now := monotonic()) > updated + SECONDS_BETWEEN_UPDATES:
            updated, elapsed = now, timedelta(seconds=int(now - start))
            line = f"{activity}: {built:,} boards built in {elapsed} (Ctrl-C stops)"
            live.update(Text(line), refresh=True)
        return node

    return fmap(report)
