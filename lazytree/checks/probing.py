"""Seeing what a user's code builds and calls, however it goes about it."""

import sys
import threading
from collections.abc import Callable
from types import FrameType
from typing import Any, Self, TypeVar

from attrs import define, field, frozen

from lazytree.errors import IllegalMoveError
from lazytree.game import Turn
from lazytree.states.written import Nested

T = TypeVar("T")

Path = tuple[int, ...]

MOST_BUILDS = 200_000


class InterruptionError(TypeError):
    """A TypeError, since those are the errors that most often vanish on their way up."""


@define(eq=False)
class Probe:
    """Watches one written tree. Its states equal no other probe's, so no table spans two trees."""

    root: Nested
    first_move: int = 0  # from 0, a move cannot be told from its index
    built: dict[Path, int] = field(factory=dict)  # each path, and its place in line
    examined: set[Path] = field(factory=set)  # those that were asked for their outcome
    builds_left: int = MOST_BUILDS

    def start(self, builds: int = MOST_BUILDS) -> Nested:
        """The root, with a clean record. It raises when it is asked for over `builds` nodes."""
        self.built, self.examined, self.builds_left = {}, set(), builds
        return CheckedState.of(self.root, self)

    @property
    def reach(self) -> int:
        """The ply of the deepest node that was built."""
        return max(map(len, self.built), default=0)

    def note(self, path: Path) -> None:
        self.builds_left -= 1
        if self.builds_left < 0:
            raise InterruptionError("the check stopped the search here")
        self.built.setdefault(path, len(self.built))


@frozen(repr=False)
class CheckedState(Nested):
    """A state that tells its probe of all that is asked of it."""

    probe: Probe = field(kw_only=True)

    @classmethod
    def of(cls, state: Nested, probe: Probe) -> Self:
        return cls(state.below, state.turn, state.odds, state.path, probe=probe)

    @property
    def to_move(self) -> Turn:  # AIMA's name
        return self.turn

    @property
    def last_move(self) -> int | None:
        return self.probe.first_move + self.path[-1] if self.path else None

    def moves(self) -> range:
        return range(self.probe.first_move, self.probe.first_move + len(Nested.moves(self)))

    def play(self, move: int) -> Self:
        if move not in self.moves():
            raise IllegalMoveError(move, self.moves())
        child = self.below[move - self.probe.first_move]
        self.probe.note(child.path)
        return self.of(child, self.probe)

    def outcome(self) -> float | None:
        self.probe.examined.add(self.path)
        return Nested.outcome(self)

    def __deepcopy__(self, _: object) -> Self:  # a copy would report to a copy of the probe
        return self


def overheard(listen: Callable[[FrameType, Any], object], call: Callable[[], T]) -> T:
    """The result of `call()`. `listen` hears of each function that returns, with its result."""

    def profile(frame: FrameType, event: str, result: Any) -> None:
        if event == "return":
            listen(frame, result)

    here, in_new_threads = sys.getprofile(), threading.getprofile()
    sys.setprofile(profile)
    threading.setprofile(profile)
    try:
        return call()
    finally:
        sys.setprofile(here)
        threading.setprofile(in_new_threads)
