import os
import signal
import subprocess
import sys

import pytest


def test_long_work_shows_progress_and_ctrl_c_ends_it_cleanly():
    screen, terminal = pytest.importorskip("pty").openpty()
    with subprocess.Popen(
        [sys.executable, "-m", "lazytree", "solve", "connect4", "--json"],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env={**os.environ, "TERM": "xterm"},
        preexec_fn=prepare_child,
    ) as process:
        os.close(terminal)
        try:
            read_until(screen, b"boards built")
            process.send_signal(signal.SIGINT)
            assert b"Traceback" not in read_until(screen, b"lazytree: interrupted")
            assert (process.wait(), process.stdout.read()) == (130, b"")
        finally:
            process.kill()
            os.close(screen)


def prepare_child():
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background job inherits it ignored
    signal.alarm(60)  # so that a silent search cannot hang the tests


def read_until(screen, text):
    shown = b""
    while text not in shown:
        more = os.read(screen, 4096)
        assert more, shown
        shown += more
    return shown
