"""A training run: long work that workers can share, and that resumes from checkpoints."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager, suppress
from functools import partial
from operator import length_hint
from pathlib import Path
from shutil import rmtree
from typing import Any, Protocol, TypeVar

from attrs import frozen
from more_itertools import consume, flatten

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

T = TypeVar("T")

Notes = dict[str, object]
"""Plain data on how something was trained and how it tested, which is saved with it."""


class ProgressBar(Protocol):
    """Opens a bar, and gives a function that passes items on and counts them as they go by."""

    def __call__(
        self, label: str, total: int | None, /
    ) -> AbstractContextManager[Callable[[Iterable[T]], Iterator[T]]]: ...


@frozen
class TrainingRun:
    """What every method of training works with. Each method is a function of a run.

    A method first calls `begin`. It then saves its work as it goes: by `in_pieces` if the work
    can be divided, or else as the checkpoint "latest", which it overwrites from time to time.
    """

    start: State
    checkpoints: "Checkpoints"
    executor: Executor | None
    progress_bar: ProgressBar

    def begin(self, settings: Notes, **code: Function | None) -> None:
        self.checkpoints.begin(settings, self.start, **code)

    def progress(self, label: str, items: Iterable[T], total: int | None = None) -> Iterator[T]:
        """The same items, with a progress bar."""
        with self.progress_bar(label, total or length_hint(items) or None) as counted:
            yield from counted(items)

    def in_pieces(
        self, label: str, work: Callable[[Sequence[T]], object], pieces: Mapping[str, Sequence[T]]
    ) -> None:
        """Save `work(piece)` under the name of each piece, unless an earlier run has done so."""

        def finished() -> Iterator[Sequence[T]]:
            missing = {name: pieces[name] for name in pieces if name not in self.checkpoints}
            yield from (pieces[name] for name in pieces if name not in missing)
            for name, data in completed(partial(_named, work), missing.items(), self.executor):
                self.checkpoints.save(name, data)
                yield pieces[name]

        consume(self.progress(label, flatten(finished()), sum(map(len, pieces.values()))))


def _named(work: Callable[[T], object], piece: tuple[str, T]) -> tuple[str, object]:
    name, items = piece
    return name, work(items)


def fingerprint(games: Sequence[GameRecord]) -> str:
    """A short text by which a resumed run can tell that it was given the same games."""
    played = ([each.opening, " ".join(each.moves), each.solved] for each in games)
    return f"{len(games)} games, checksum {checksum(*played)[:12]}"


@frozen
class Checkpoints:
    """A folder with a file for each finished piece of a run.

    `replaces` is the `stamp` of any finished training that this run's result would overwrite.
    """

    folder: Path
    replaces: str | None = None
    force: bool = False

    def begin(self, settings: Mapping[str, object], start: State, **code: Function | None) -> None:
        """Make the folder, or resume in one that has the same settings, rules and `code`."""
        settings = {**settings, "start": _name(start)}
        first_piece = settings | {"sample": Sample.of(start, PLIES, **code).fields()}
        with unless_forced(self.force):
            if self.replaces not in (None, checksum(first_piece)[:12]):
                raise LazytreeError(
                    f"{self.folder.with_suffix('')} holds another training, so name another file"
                )
        holds_work = set(self.folder.glob("*.piece.gz")) - {self._path("settings")}
        if holds_work:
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
        """A checksum of the settings and of the code's behaviour, once the run has begun."""
        return checksum(self.load("settings"))[:12]

    def __contains__(self, name: str) -> bool:
        return self._path(name).exists()

    def save(self, name: str, data: object) -> None:
        CHECKPOINT_FILE.save(self._path(name), sha256=ordered_checksum(data), data=data)

    def load(self, name: str) -> Any:
        """The data of a piece. Its shape is not known here, so only its checksum is tested."""
        stored = CHECKPOINT_FILE.load(path := self._path(name))
        if "data" not in stored:
            raise CHECKPOINT_FILE.damaged(path, "damaged: it has no data")
        if "sha256" in stored and stored["sha256"] != ordered_checksum(stored["data"]):
            raise CHECKPOINT_FILE.damaged(path, "damaged: its checksum does not match")
        return stored["data"]

    def remove(self) -> None:
        """Delete the checkpoints, and the folder too unless it holds other files."""
        self._empty()
        if not any(self.folder.iterdir()):
            self.folder.rmdir()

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

    def _empty(self) -> None:
        for path in self.folder.glob("*.piece.gz"):
            path.unlink()
        for drafts in self.folder.glob(".lazytree-*.tmp"):  # a run that is killed leaves these
            rmtree(drafts, ignore_errors=True)

    def _path(self, name: str) -> Path:
        return self.folder / f"{name}.piece.gz"


def _name(start: State) -> str | None:
    with suppress(LazytreeError):
        return position_name(start)
    return None
