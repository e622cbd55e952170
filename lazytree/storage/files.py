"""File names, atomic writes, and locks that allow one writer at a time."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from shutil import copymode
from tempfile import TemporaryDirectory
from zlib import crc32

from lazytree.errors import LazytreeError


def write_atomically(path: str | os.PathLike[str], content: bytes | Iterable[bytes]) -> None:
    """Write the whole file, or leave the old one as it was."""
    with _draft_of(path := Path(path)) as draft:
        with draft.open("wb") as file:
            file.writelines([content] if isinstance(content, bytes) else content)
        if path.exists():
            copymode(path, draft)
        draft.replace(path.resolve())


def require_writable(path: Path) -> None:
    """Refuse a path that cannot be written, before any long work is done for it."""
    with _draft_of(path):
        pass


def expand_user(name: str) -> Path:
    """The path with any `~` expanded. As in a shell, the `~` of an unknown user is left alone."""
    _require_file_name(Path(name))
    return Path(os.path.expanduser(name))  # noqa: PTH111 (`Path.expanduser` would raise)


def make_folder(path: Path) -> None:
    with trying_to("make the folder", path):
        path.mkdir(parents=True, exist_ok=True)


def remove(path: Path) -> None:
    with trying_to("remove", path):
        path.unlink(missing_ok=True)


@contextmanager
def trying_to(verb: str, path: Path) -> Iterator[None]:
    """Turn an error of the operating system into one of the form "cannot read x: why"."""
    _require_file_name(path)
    try:
        yield
    except OSError as error:
        raise LazytreeError(f"cannot {verb} {path}: {error.strerror}") from None


@contextmanager
def write_lock(path: Path) -> Iterator[None]:
    """Lock `path` for a run that may write it at any time. A second run is refused at once."""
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
            with suppress(OSError):  # filelock removes its file only on Windows
                lock.unlink()


@contextmanager
def unless_forced(force: bool) -> Iterator[None]:
    """Wrap the checks on whether a file may be replaced or resumed.

    With `force`, a check that fails only ends the block, and the work starts afresh.
    """
    try:
        yield
    except LazytreeError as error:
        if not force:
            error.args = (f"{error}; --force replaces it",)
            raise


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    """A draft in a temporary folder beside `path`. A temporary file would be owner-only."""
    with trying_to("write", path):
        if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
            raise LazytreeError(f"cannot write {path}: it is a folder, or read-only")
        with TemporaryDirectory(".tmp", ".lazytree-", path.resolve().parent) as folder:
            yield Path(folder, "draft")


def _require_file_name(path: Path) -> None:
    """Refuse a name that the operating system cannot handle, such as one with a zero byte."""
    with suppress(UnicodeEncodeError):
        if b"\0" not in os.fsencode(path):
            return
    raise LazytreeError(f"{str(path)!r} has a character that no file's name may have")
