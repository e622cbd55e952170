"""What every long training is lent: checkpoints, any workers, and a way to show its progress."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import AbstractContextManager
from operator import length_hint
from typing import Any, TypeVar

from attrs import frozen

from lazytree.learn.courses.checkpoints import Checkpoints
from lazytree.records.record import GameRecord
from lazytree.storage.versioned import checksum

T = TypeVar("T")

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
