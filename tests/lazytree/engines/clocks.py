"""A fake clock for the tests of engines that never reply."""

import time
from itertools import chain, repeat

from lazytree.engines import Program, client


def hurry(monkeypatch, slow_command):
    """Once an engine is sent this command, skip all but the last tenth of a second of the wait."""
    replies = Program.replies

    def hurried(program, command, seconds):
        if command.startswith(slow_command):
            skipped = chain([0], repeat(seconds - 0.1))
            monkeypatch.setattr(client, "monotonic", lambda: time.monotonic() + next(skipped))
        return replies(program, command, seconds)

    monkeypatch.setattr(Program, "replies", hurried)
