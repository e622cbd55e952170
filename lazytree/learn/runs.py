"""A training run: long work in pieces, which workers share and checkpoints keep."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager, suppress
from functools import partial
from operator import length_hint
from pathlib import Path
from shutil import rmtree
from typing import Any, TypeVar

from attrs import frozen

from lazytree.errors import LazytreeError, StaleError
from lazytree.game import State
from lazytree.parallel.workers import completed
from lazytree.records.record import GameRecord
from lazytree.states.naming import position_name
from lazytree.states.samples import PLIES, Function, Sample
from lazytree.storage.files import unless_forced
from lazytree.storage.formats import (
    CHECKPOINT_FILE,
    checksum,
    ordered_checksum,
    require_same_settings,
)

# --- A folder that keeps each finished piece of a long training, so that it can go on from there.

T = TypeVar("T")


@frozen
class Checkpoints:
    """`replaces` is the `stamp` of any finished training that this one would write over."""

    folder: Path
    replaces: str | None = None
    force: bool = False

    def begin(self, settings: Mapping[str, object], start: State, **code: Function | None) -> None:
        """Make the folder, or go on in one that has these settings, rules and `code`."""
        settings = {**settings, "start": _name(start)}
        first_piece = settings | {"sample": Sample.of(start, PLIES, **code).fields()}
        with unless_forced(self.force):
            if self.replaces not in (None, checksum(first_piece)[:12]):  # the same loses nothing
                raise LazytreeError(
                    f"{self.folder.with_suffix('')} holds another training, so name another file"
                )
        if set(self.folder.glob("*.piece.gz")) - {self._path("settings")}:  # work is at stake
            with unless_forced(self.force):
                self._require_the_same(settings, start, code)
                return
        try:
            self.folder.mkdir(exist_ok=True)
        except OSError as error:
            raise LazytreeError(f"cannot make the folder {self.folder}: {error.strerror}") from None
        self._empty()
        self.save("settings", first_piece)

    @property
    def stamp(self) -> str:
        """A checksum of the settings and the sample, once the training has begun."""
        return checksum(self.load("settings"))[:12]

    def _require_the_same(
        self, settings: Mapping[str, object], start: State, code: Mapping[str, Function | None]
    ) -> None:
        if not isinstance(stored := self.load("settings"), dict):
            raise CHECKPOINT_FILE.damaged(self._path("settings"), "damaged: it has no settings")
        sample = Sample.parse(self._path("settings"), stored.pop("sample", None))
        require_same_settings(self.folder, {"start": settings["start"]} | stored, settings)
        if change := sample.change(start, **code):
            raise StaleError(
                f"{self.folder} was begun with {change}. Undo that, or name a new file"
            )

    def __contains__(self, name: str) -> bool:
        return self._path(name).exists()

    def save(self, name: str, data: object) -> None:
        CHECKPOINT_FILE.save(self._path(name), sha256=ordered_checksum(data), data=data)

    def load(self, name: str) -> Any:
        """Only the training knows a piece's shape, so a checksum guards it, if it has one."""
        stored = CHECKPOINT_FILE.load(path := self._path(name))
        if "data" not in stored:
            raise CHECKPOINT_FILE.damaged(path, "damaged: it has no data")
        if "sha256" in stored and stored["sha256"] != ordered_checksum(stored["data"]):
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
        self._empty()
        if not any(self.folder.iterdir()):
            self.folder.rmdir()

    def _empty(self) -> None:
        for path in self.folder.glob("*.piece.gz"):
            path.unlink()
        for drafts in self.folder.glob(".lazytree-*.tmp"):  # of a run that was killed
            rmtree(drafts, ignore_errors=True)

    def _path(self, name: str) -> Path:
        return self.folder / f"{name}.piece.gz"


def _name(start: State) -> str | None:
    with suppress(LazytreeError):
        return position_name(start)
    return None


def _named(work: Callable[[T], object], piece: tuple[str, T]) -> tuple[str, object]:
    return piece[0], work(piece[1])


# --- What every long training is lent: checkpoints, any workers, and a way to show its progress.

Counting = Callable[[str, int | None], AbstractContextManager[Callable[[Iterable[Any]], Any]]]
"""From a name for some things and their number, to a function that shows them go by."""


@frozen
class Job:
    checkpoints: Checkpoints
    executor: Executor | None
    counting: Counting

    def counted(self, name: str, items: Iterable[T], total: int | None = None) -> Iterator[T]:
        with self.counting(name, total or length_hint(items) or None) as counted:
            yield from counted(items)


def fingerprint(games: Sequence[GameRecord]) -> str:
    """Enough to tell that a resumed training was given the same games."""
    played = ([each.opening, " ".join(each.moves), each.solved] for each in games)
    return f"{len(games)} games, checksum {checksum(*played)[:12]}"
