"""A folder that keeps each finished piece of a long training, so that it can go on from there."""

import json
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Executor
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from attrs import frozen

from lazytree.errors import LazytreeError
from lazytree.parallel.mapping import completed
from lazytree.storage.formats import CHECKPOINT_FILE
from lazytree.storage.versioned import checksum, require_same_settings

T = TypeVar("T")


@frozen
class Checkpoints:
    folder: Path

    def begin(self, settings: Mapping[str, object]) -> None:
        """Make the folder, or make sure that the one there was begun with these settings."""
        try:
            self.folder.mkdir(exist_ok=True)
        except OSError as error:
            raise LazytreeError(f"cannot make the folder {self.folder}: {error.strerror}") from None
        if set(self.folder.glob("*.piece.gz")) <= {self._path("settings")}:  # no work is at stake
            self.save("settings", settings)
        if not isinstance(stored := self.load("settings"), dict):
            raise CHECKPOINT_FILE.damaged(self._path("settings"), "damaged: it has no settings")
        require_same_settings(self.folder, stored, settings)

    def __contains__(self, name: str) -> bool:
        return self._path(name).exists()

    def save(self, name: str, data: object) -> None:
        CHECKPOINT_FILE.save(self._path(name), sha256=_checksum(data), data=data)

    def load(self, name: str) -> Any:
        """Only the training knows a piece's shape, so a checksum guards it, if it has one."""
        stored = CHECKPOINT_FILE.load(path := self._path(name))
        if "data" not in stored:
            raise CHECKPOINT_FILE.damaged(path, "damaged: it has no data")
        if "sha256" in stored and stored["sha256"] != _checksum(stored["data"]):
            raise CHECKPOINT_FILE.damaged(path, "damaged: its checksum does not match")
        return stored["data"]

    def work_through(
        self, work: Callable[[T], object], pieces: Mapping[str, T], executor: Executor | None
    ) -> Iterator[str]:
        """Save `work` of each piece that is not there yet. Give each name once it is."""
        yield from (name for name in pieces if name in self)
        missing = [each for each in pieces.items() if each[0] not in self]
        for name, data in completed(partial(_named, work), missing, executor):
            self.save(name, data)
            yield name

    def remove(self) -> None:
        """Only its own files, in case the folder holds others."""
        for path in [*self.folder.glob("*.piece.gz"), *self.folder.glob(".lazytree-*.tmp")]:
            path.unlink()
        if not any(self.folder.iterdir()):
            self.folder.rmdir()

    def _path(self, name: str) -> Path:
        return self.folder / f"{name}.piece.gz"


def _checksum(data: object) -> str:
    """Its keys stay in their order: those that are numbers would sort otherwise once read back."""
    return checksum(json.dumps(data))


def _named(work: Callable[[T], object], piece: tuple[str, T]) -> tuple[str, object]:
    return piece[0], work(piece[1])
