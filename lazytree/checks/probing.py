"""A written tree that notes which of its nodes a search builds, however it builds them."""

from collections.abc import Callable
from typing import Any

from attrs import define, field, frozen

from lazytree.game import game_tree
from lazytree.presets import Preset
from lazytree.states.nested import Nested

MOST_BUILDS = 200_000


class InterruptionError(TypeError):
    """A TypeError, since those are the errors that most often vanish on their way up."""


@define(eq=False)
class Probe:
    """Runs searches on one tree. Its states equal no other probe's, so no table spans two trees."""

    root: Nested
    built: dict[tuple[int, ...], int] = field(factory=dict)  # each path, and its place in line
    builds_left: int = MOST_BUILDS

    def run(self, search: Callable[[Any], Any], builds: int = MOST_BUILDS) -> Any:
        """What `search` returns. It is interrupted when it asks for more than `builds` nodes."""
        self.built, self.builds_left = {}, builds
        state = _Watched.of(self.root, self)
        return search(state if isinstance(search, Preset) else game_tree(state))

    def note(self, path: tuple[int, ...]) -> None:
        self.builds_left -= 1
        if self.builds_left < 0:
            raise InterruptionError("the check stopped the search here")
        self.built.setdefault(path, len(self.built))


@frozen(repr=False)
class _Watched(Nested):
    probe: Probe = field(kw_only=True)

    @classmethod
    def of(cls, state: Nested, probe: Probe) -> "_Watched":
        return cls(state.below, state.turn, state.odds, state.path, probe=probe)

    def play(self, move: int) -> "_Watched":
        child = Nested.play(self, move)
        self.probe.note(child.path)
        return self.of(child, self.probe)
