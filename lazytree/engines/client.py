"""An outside engine as a player: a program that is spoken to in lines."""

import os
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
from typing import IO, Any, TypeVar
from weakref import finalize

from lazytree.arena.players import Seat
from lazytree.errors import ForfeitError, LazytreeError, UnrepeatableError
from lazytree.game import State
from lazytree.platforms import split_command
from lazytree.storage.files import at_home
from lazytree.storage.text import decoded
from lazytree.wording import one_line

# --- An outside program, spoken to in lines, that never outlives its use.

LONGEST_LINE, MOST_UNREAD_LINES = 2000, 10_000
SECONDS_TO_LEAVE, MOST_WORDS_OF_A_PATH = 0.3, 10
GAMES_FOLDER = "/usr/games"  # where Debian puts its engines, and often not on the PATH

WATCHDOG = 'read line; kill -s KILL -- "-$0" 2>/dev/null'
"""Ends a process group once its own input closes, as that does even when we are killed."""

Folder = str | os.PathLike[str] | None


class ProgramError(LazytreeError):
    """What the program did wrong, in words that follow "it"."""


def located(command: str | Sequence[str], folder: Folder = None) -> list[str]:
    """The command's words, with the path of its program, which may be in `folder`.

    No shell ever sees them. A path with spaces, as under Program Files, needs no quotes.
    """
    try:
        name, *rest = split_command(command) if isinstance(command, str) else map(str, command)
    except (ValueError, TypeError):
        raise LazytreeError(f"{command!r} is no command: it is empty, or a quote is open") from None
    if (place := _path_of(folder)) and not place.is_dir():
        raise LazytreeError(f"there is no folder {folder}")
    for joined in reversed(range(min(len(rest), MOST_WORDS_OF_A_PATH) + 1)):
        if path := _which(" ".join([name, *rest[:joined]]), place):
            return [str(Path(path).absolute()), *rest[joined:]]
    raise LazytreeError(f'there is no program "{name}": give its path, or put it on the PATH')


def _path_of(folder: Folder) -> Path | None:
    return None if folder is None else at_home(str(folder)).absolute()


def _which(name: str, folder: Path | None) -> str | None:
    name = os.path.expanduser(name)  # noqa: PTH111
    beside = folder and shutil.which(str(folder / name))
    return beside or shutil.which(name) or shutil.which(name, path=GAMES_FOLDER)


class Program:
    """A process to `send` lines to and `receive` them from, until `close()` ends it."""

    def __init__(self, command: str | Sequence[str], folder: Folder = None) -> None:
        words, cwd = located(command, folder), _path_of(folder)
        pipes: dict[str, Any] = {"stdin": PIPE, "stdout": PIPE, "stderr": PIPE, "bufsize": 0}
        try:
            self._process = process = Popen(words, cwd=cwd, start_new_session=True, **pipes)
        except OSError as error:
            raise ProgramError(f"could not be started: {error.strerror}") from None
        self.close = finalize(self, _end, process, _watchdog(process.pid))
        self._lines: SimpleQueue[str | None] = SimpleQueue()
        self._last_words: deque[str] = deque(maxlen=1)
        Thread(target=_listen, args=(process.stdout, self._lines), daemon=True).start()
        self._complaints = Thread(
            target=self._last_words.extend, args=[filter(None, _read(process.stderr))], daemon=True
        )
        self._complaints.start()

    def send(self, line: str) -> None:
        """Write one line to it."""
        with suppress(OSError, ValueError):  # if it has died, `receive` says how
            self._process.stdin.write(f"{line}\n".encode())  # type: ignore[union-attr]

    def replies(self, command: str, seconds: float) -> Iterator[str]:
        """Send a command, and give the lines that follow. After `seconds`, `ProgramError`."""
        self.send(command)
        deadline = monotonic() + seconds
        try:
            while True:
                yield self.receive(deadline)
        except TimeoutError:
            raise ProgramError(f'gave no reply to "{command}" in {seconds:g} s') from None

    def receive(self, deadline: float) -> str:
        """Its next line. Past the deadline, `TimeoutError`."""
        try:
            if (left := deadline - monotonic()) <= 0:
                raise Empty
            line = self._lines.get(timeout=min(left, 1e6))
        except Empty:
            raise TimeoutError from None
        if line is None:
            self._lines.put(None)
            raise ProgramError(self._how_it_ended())
        return line

    def _how_it_ended(self) -> str:
        try:
            code = self._process.wait(SECONDS_TO_LEAVE)
        except TimeoutExpired:
            return "closed its output"
        self._complaints.join(SECONDS_TO_LEAVE)
        last_words = "".join(f": {one_line(line)}" for line in self._last_words)
        return (
            f"{f'exited with code {code}' if code >= 0 else f'died of signal {-code}'}{last_words}"
        )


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
        if lines.qsize() < MOST_UNREAD_LINES:
            lines.put(line)
    lines.put(None)


def _end(process: Popen[bytes], watchdog: Popen[bytes] | None) -> None:
    try:
        with suppress(OSError, TimeoutExpired):
            process.stdin.close()  # type: ignore[union-attr]
            process.wait(SECONDS_TO_LEAVE)
    finally:
        if watchdog:
            watchdog.communicate()
        process.kill()
        process.wait()


# --- What every outside engine shares as a player: it runs for one game, and its faults forfeit.

T = TypeVar("T")


@contextmanager
def conversation(
    state: State,
    seat: Seat,
    command: str | Sequence[str],
    greet: Callable[[Program], T],
    folder: Folder = None,
) -> Iterator[T]:
    """What `greet` made of the program at this side's first move. It quits when the game ends."""

    @contextmanager
    def running() -> Iterator[T]:
        program = Program(command, folder)
        try:
            yield greet(program)
        finally:
            program.send("quit")
            program.close()

    if seat.rehearsal:  # it has its own clock and its own memory
        raise UnrepeatableError
    try:
        yield seat.locker.keep((state.turn, str(command)), running)
    except ProgramError as error:
        raise ForfeitError(state.turn, str(error)) from None
