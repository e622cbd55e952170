from threading import Thread

import pytest


@pytest.mark.parametrize(
    "command",
    [
        "trace othello --depth 2 --svg tree.svg",
        "trace --quiz 1 --html quiz.html",
        "papers exam --count 2 --seed 1 --depth 3 --format svg",
    ],
)
def test_a_command_that_draws_starts_no_thread(run, monkeypatch, command):
    monkeypatch.delattr(Thread, "start")
    assert run(command).code == 0
