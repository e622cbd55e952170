"""Writing a file whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from lazytree.errors import LazytreeError


def require_writable(path: Path) -> None:
    """Fail now, and not after the long work whose result is meant for `path`."""
    with _draft_of(path) as draft:
        draft.touch()


def write_atomically(path: Path, content: bytes) -> None:
    with _draft_of(path) as draft:
        draft.write_bytes(content)
        draft.replace(path.resolve())


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    try:
        if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
            raise LazytreeError(f"cannot write {path}: it is a folder, or read-only")
        draft = path.resolve().with_name(f".lazytree-{os.getpid()}.tmp")
        try:
            yield draft
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise LazytreeError(f"cannot write {path}: {error.strerror}") from None
