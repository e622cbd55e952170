"""The events that can happen in a search.

Any search builds, visits, evaluates and returns. The other events need a window, so only
`alphabeta` and `expectimax` have them.
"""

from math import isinf
from typing import Any, NamedTuple

from attrs import field, frozen

from lazytree.search.scoring import Score, reported

__all__ = ["Bound", "Build", "Cut", "Enter", "Evaluate", "Event", "Hit", "Return", "Visit"]

Moves = tuple[object, ...]


class Bounds(NamedTuple):
    """Two scores: a window's alpha and beta, or the ends of an interval."""

    low: Score
    high: Score


@frozen(repr=False)
class Event:
    """Something that happens at `node`, which the moves of `path` lead to."""

    path: Moves
    node: Any = field(hash=False)

    @property
    def kind(self) -> str:
        return type(self).__name__.lower()

    def __repr__(self) -> str:
        shown = (name for name in ("path", "window", "value", "skipped") if hasattr(self, name))
        fields = ", ".join(f"{name}={getattr(self, name)!r}" for name in shown)
        return f"{type(self).__name__}({fields})"


@frozen(repr=False)
class Windowed(Event):
    bounds: Bounds

    @property
    def window(self) -> tuple[float, float]:
        """Alpha and beta as plain numbers. `bounds` has them as scores."""
        return plain(self.bounds.low), plain(self.bounds.high)


@frozen(repr=False)
class Scored(Event):
    score: Score | None

    @property
    def value(self) -> float | None:
        """The score as a plain number, or None if the search does not report it."""
        return self.score and plain(self.score)


class Build(Event):
    """The game constructs a board."""

    __slots__ = ()


class Visit(Event):
    """The search takes a node from the tree."""

    __slots__ = ()


class Enter(Windowed):
    """The search of a node begins, with this window. A second search of it enters again."""

    __slots__ = ()


@frozen(repr=False)
class Evaluate(Scored):
    """A visited node turns out to be a leaf. It `is_early` if a layer ended the tree there."""

    is_early: bool = False


class Bound(Windowed):
    """A child raises alpha or lowers beta, which leaves this window."""

    __slots__ = ()


@frozen(repr=False)
class Cut(Windowed):
    """The window has closed, so the `skipped` moves are not searched."""

    skipped: Moves


@frozen(repr=False)
class Hit(Scored):
    """The table, the bounds of Star1 or a guess answer for a node, so no child is searched."""

    is_a_guess: bool = False


class Return(Scored):
    """The search of a node ends. A score outside its window is only a bound."""

    __slots__ = ()


def plain(score: Score) -> float:
    """The score as one number."""
    sign, value, _ = score
    return sign if isinf(sign) else reported(value)
