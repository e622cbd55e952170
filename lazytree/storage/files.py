"""Naming a file, and writing one whole, or not at all, by one run at a time."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from shutil import copymode
from tempfile import TemporaryDirectory
from zlib import crc32

from lazytree.errors import LazytreeError


def at_home(name: str) -> Path:
    """The path with any `~` spelled out. As in a shell, that of an unknown user stays as it is."""
    require_file_name(Path(name))
    return Path(os.path.expanduser(name))  # noqa: PTH111 (`Path.expanduser` would raise)


def require_file_name(path: Path) -> None:
    """Refuse a name that the system cannot even look for."""
    with suppress(UnicodeEncodeError):
        if b"\0" not in os.fsencode(path):
            return
    raise LazytreeError(f"{str(path)!r} has a character that no file's name may have")


def require_writable(path: Path) -> None:
    """Fail now, and not after the long work whose result is meant for `path`."""
    with _draft_of(path):
        pass


def write_atomically(path: str | os.PathLike[str], content: bytes | Iterable[bytes]) -> None:
    """Write the whole file, or leave the old one as it was."""
    with _draft_of(path := Path(path)) as draft:
        with draft.open("wb") as file:
            file.writelines([content] if isinstance(content, bytes) else content)
        if path.exists():
            copymode(path, draft)
        draft.replace(path.resolve())


def make_folder(path: Path) -> None:
    require_file_name(path)
    try:
        path.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise LazytreeError(f"cannot make the folder {path}: {error.strerror}") from None


def remove(path: Path) -> None:
    try:
        path.unlink(missing_ok=True)
    except OSError as error:
        raise LazytreeError(f"cannot remove {path}: {error.strerror}") from None


@contextmanager
def only_writer(path: Path) -> Iterator[None]:
    """Hold `path` for a run that may write it later or often. A second run is refused at once."""
    from filelock import FileLock, Timeout  # it takes as long to import as all of lazytree

    require_writable(path)
    lock = path.resolve().with_name(f".lazytree-{crc32(os.fsencode(path.resolve().name)):x}.lock")
    try:
        held = FileLock(lock, timeout=0, thread_local=False).acquire()
    except Timeout:
        raise LazytreeError(f"another run is writing {path}") from None
    with held:
        try:
            yield
        finally:
            with suppress(OSError):  # on Windows, filelock does this itself
                lock.unlink()


@contextmanager
def unless_forced(force: bool) -> Iterator[None]:
    """Around the tests of whether a file may be replaced or resumed.

    With `force`, a test that fails only ends the block, and the work starts afresh.
    """
    try:
        yield
    except LazytreeError as error:
        if not force:
            error.args = (f"{error}; --force replaces it",)
            raise


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    """A folder of its own beside the file, since a temporary file would be for its owner only."""
    require_file_name(path)
    try:
        if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
            raise LazytreeError(f"cannot write {path}: it is a folder, or read-only")
        with TemporaryDirectory(".tmp", ".lazytree-", path.resolve().parent) as folder:
            yield Path(folder, "draft")
    except OSError as error:
        raise LazytreeError(f"cannot write {path}: {error.strerror}") from None
