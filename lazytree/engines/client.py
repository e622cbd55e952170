"""What the clients of all protocols share: running an outside engine, and talking to it."""

from __future__ import annotations

import os
import re
import shutil
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from io import BufferedReader
from pathlib import Path
from queue import Empty, SimpleQueue
from subprocess import PIPE, Popen, TimeoutExpired
from threading import Thread
from time import monotonic
from typing import IO, TypeVar
from weakref import finalize

from lazytree.arena.players import Seat
from lazytree.errors import ForfeitError, LazytreeError, UnrepeatableError, require_amount
from lazytree.game import State
from lazytree.platforms import split_command
from lazytree.storage.files import expand_user
from lazytree.storage.text import decoded
from lazytree.wording import one_line

TIMEOUT = 60
"""The default number of seconds that an engine may take over a reply."""

LONGEST_LINE, MAX_UNREAD_LINES = 2000, 10_000
SECONDS_TO_EXIT = 0.3
MAX_SPACES_IN_A_PATH = 10
GAMES_FOLDER = "/usr/games"  # Debian puts its engines here, which is often not on the PATH

WATCHDOG = 'read line; kill -s KILL -- "-$0" 2>/dev/null'
"""A script that kills a process group when its own input closes, as it does if Python is killed."""

T = TypeVar("T")
Command = str | Sequence[str]
Folder = str | os.PathLike[str] | None


class ProgramError(LazytreeError):
    """An engine failed. The message completes a sentence that starts with "it"."""


@contextmanager
def conversation(
    state: State, seat: Seat, command: Command, greet: Callable[[Program], T], folder: Folder = None
) -> Iterator[T]:
    """Keep an engine running for one game, and turn its failures into forfeits.

    The program starts at this side's first move, and the block gets what `greet(program)` returned.
    """

    @contextmanager
    def running() -> Iterator[T]:
        program = Program(command, folder)
        try:
            yield greet(program)
        finally:
            program.send("quit")
            program.close()

    if seat.rehearsal:  # an engine need not repeat its moves, so it cannot be checked
        raise UnrepeatableError
    try:
        yield seat.locker.keep((state.turn, str(command)), running)
    except ProgramError as error:
        raise ForfeitError(state.turn, str(error)) from None


def require_engine(command: Command, timeout: float = TIMEOUT, folder: Folder = None) -> None:
    """Check the settings that every client has, for use with `checked_by`."""
    located(command, folder)
    require_amount("timeout", timeout)


def located(command: Command, folder: Folder = None) -> list[str]:
    """Split the command into words, the first of which is the full path of the program.

    The program may be in `folder`. No shell is involved, and a path with spaces needs no quotes.
    """
    try:
        name, *rest = split_command(command) if isinstance(command, str) else map(str, command)
    except (ValueError, TypeError):
        raise LazytreeError(
            f"{command!r} is not a command: it is empty, or a quote is open"
        ) from None
    if (place := _path_of(folder)) and not place.is_dir():
        raise LazytreeError(f"there is no folder {folder}")
    for joined in reversed(range(min(len(rest), MAX_SPACES_IN_A_PATH) + 1)):
        if path := _which(" ".join([name, *rest[:joined]]), place):
            return [str(Path(path).absolute()), *rest[joined:]]
    raise LazytreeError(f'there is no program "{name}": give its path, or put it on the PATH')


def _path_of(folder: Folder) -> Path | None:
    return None if folder is None else expand_user(str(folder)).absolute()


def _which(name: str, folder: Path | None) -> str | None:
    name = os.path.expanduser(name)  # noqa: PTH111
    beside = folder and shutil.which(str(folder / name))
    return beside or shutil.which(name) or shutil.which(name, path=GAMES_FOLDER)


class Program:
    """A running engine. `send` it lines and read its `replies`, until `close()` ends it."""

    def __init__(self, command: Command, folder: Folder = None) -> None:
        words, cwd = located(command, folder), _path_of(folder)
        try:
            process = Popen(
                words, stdin=PIPE, stdout=PIPE, stderr=PIPE,
                bufsize=0, cwd=cwd, start_new_session=True,
            )  # fmt: skip
        except OSError as error:
            raise ProgramError(f"could not be started: {error.strerror}") from None
        assert process.stdin is not None
        self._process, self._input = process, process.stdin
        self.close = finalize(self, _end, process, self._input, _watchdog(process.pid))
        self._lines: SimpleQueue[str | None] = SimpleQueue()
        self._last_error: deque[str] = deque(maxlen=1)
        errors = filter(None, _read(process.stderr))
        self._error_reader = Thread(target=self._last_error.extend, args=[errors], daemon=True)
        self._error_reader.start()
        Thread(target=_listen, args=[process.stdout, self._lines], daemon=True).start()

    def send(self, line: str) -> None:
        """Write one line to the engine."""
        with suppress(OSError, ValueError):  # if it has died, `replies` says how
            self._input.write(f"{line}\n".encode())

    def ask(self, command: str, pattern: str, seconds: float) -> re.Match[str]:
        """Send a command, and match the first reply that fits `pattern`. Others are ignored."""
        lines = self.replies(command, seconds)
        return next(found for line in lines if (found := re.match(pattern, line)))

    def replies(self, command: str, seconds: float) -> Iterator[str]:
        """Send a command and yield the lines that follow. After `seconds`, raise `ProgramError`."""
        self.send(command)
        deadline = monotonic() + seconds
        with suppress(Empty):
            while (left := deadline - monotonic()) > 0:
                if (line := self._lines.get(timeout=min(left, 1e6))) is None:
                    self._lines.put(None)  # so that later commands also see the end
                    raise ProgramError(self._how_it_ended())
                yield line
        raise ProgramError(f'gave no reply to "{command}" in {seconds:g} s')

    def _how_it_ended(self) -> str:
        try:
            code = self._process.wait(SECONDS_TO_EXIT)
        except TimeoutExpired:
            return "closed its output"
        self._error_reader.join(SECONDS_TO_EXIT)
        how = f"exited with code {code}" if code >= 0 else f"died of signal {-code}"
        return ": ".join([how, *map(one_line, self._last_error)])


def _watchdog(group: int) -> Popen[bytes] | None:
    if os.name != "posix":
        return None
    return Popen(["/bin/sh", "-c", WATCHDOG, str(group)], stdin=PIPE, start_new_session=True)


def _read(stream: IO[bytes] | None) -> Iterator[str]:
    assert stream is not None
    with BufferedReader(stream) as lines:  # type: ignore[type-var]
        for line in iter(partial(lines.readline, LONGEST_LINE), b""):
            yield decoded(line).strip()


def _listen(stream: IO[bytes], lines: SimpleQueue[str | None]) -> None:
    for line in _read(stream):
        if lines.qsize() < MAX_UNREAD_LINES:
            lines.put(line)
    lines.put(None)


def _end(process: Popen[bytes], stdin: IO[bytes], watchdog: Popen[bytes] | None) -> None:
    try:
        with suppress(OSError, TimeoutExpired):
            stdin.close()
            process.wait(SECONDS_TO_EXIT)
    finally:
        if watchdog:
            watchdog.communicate()
        process.kill()
        process.wait()
