"""Instrumented states and evaluators, which show what a user's code builds and calls."""

import sys
import threading
from collections.abc import Callable
from types import FrameType
from typing import Self, TypeVar

from attrs import define, field, frozen

from lazytree.errors import IllegalMoveError
from lazytree.game import Turn
from lazytree.states.nested import Nested

T = TypeVar("T")

Path = tuple[int, ...]

MOST_BUILDS = 200_000


class InterruptionError(TypeError):
    """It stops a search. It is a `TypeError` because those are the most often swallowed."""


@define(eq=False)
class Probe:
    """Records how a small tree is read. No two probes have equal states, so they share no table."""

    root: Nested
    first_move: int = 0  # if moves are numbered from 0, a move cannot be told from its index
    built: dict[Path, int] = field(factory=dict)  # each path, with its place in the order
    examined: set[Path] = field(factory=set)  # the nodes that were asked for their outcome
    builds_left: int = MOST_BUILDS

    def start(self, builds: int = MOST_BUILDS) -> "CheckedState":
        """Clear the record, and give a root that raises after `builds` nodes are built."""
        self.built, self.examined, self.builds_left = {}, set(), builds
        return CheckedState.of(self.root, self)

    @property
    def deepest_ply(self) -> int:
        return max(map(len, self.built), default=0)

    def note(self, path: Path) -> None:
        self.builds_left -= 1
        if self.builds_left < 0:
            raise InterruptionError("the check stopped the search here")
        self.built.setdefault(path, len(self.built))


@frozen(repr=False)
class CheckedState(Nested):
    """A state that reports each call of `play` and `outcome` to its probe."""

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


def leaf_value(state: Nested) -> float:
    """The outcome of a finished game. Any other gets a number that is not its minimax value."""
    return 10 + sum(map(leaf_value, state.below)) if state.moves() else state.below


def estimate(state: Nested) -> float:
    """An evaluator that differs at every ply, and that is wrong about every finished game."""
    return leaf_value(state) if state.moves() else 5 - leaf_value(state)


def profiled(on_return: Callable[[FrameType, object], object], call: Callable[[], T]) -> T:
    """Give `call()`, and pass `on_return` the frame and result of each function that it runs."""

    def profile(frame: FrameType, event: str, result: object) -> None:
        if event == "return":
            on_return(frame, result)

    here, in_new_threads = sys.getprofile(), threading.getprofile()
    sys.setprofile(profile)
    threading.setprofile(profile)
    try:
        return call()
    finally:
        sys.setprofile(here)
        threading.setprofile(in_new_threads)


def functions_run_by(call: Callable[[], object]) -> list[str]:
    """The dotted name of each function that `call()` runs, under whatever name it was imported."""
    names: dict[str, None] = {}

    def note(frame: FrameType, _: object) -> None:
        names[f"{frame.f_globals.get('__name__')}.{frame.f_code.co_name}"] = None

    profiled(note, call)
    return list(names)
