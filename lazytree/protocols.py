"""The members that a state may have beyond the four of `State`, and what holds without each.

Each member is a Protocol of its own. A game inherits none of them: it only has the member.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from math import inf
from typing import Any, Protocol, Self, TypeGuard, TypeVar, cast

from lazytree.errors import LazytreeError

__all__ = [  # noqa: RUF022
    "HasProbability", "HasView", "HasRestarted", "HasShownTo",
    "HasDrawValue", "HasBounds", "HasSoonerIsBetter", "HasPriority", "HasCanonical",
    "HasAfterNullMove", "HasUnclocked", "HasPliesToDraw", "HasRepeated",
    "HasParse", "HasSplitMoves", "HasParseMove", "HasPlayers", "HasDiagram", "HasPliesLeft",
    "has", "has_chance", "hides_information", "canonical", "unclocked",
]  # fmt: skip

T = TypeVar("T")

Bounds = tuple[float, float]

MEMBERS: dict[object, str] = {}
"""Each Protocol below, and the name of its one member."""


def _optional(protocol: type[T]) -> type[T]:
    [MEMBERS[protocol]] = (name for name in vars(protocol) if not name.startswith("_"))
    return protocol


def has(state: object, protocol: Callable[..., T]) -> TypeGuard[T]:
    """Whether `state` has the member of `protocol`. Unlike `isinstance`, it is quick.

    >>> from games.tictactoe import Board
    >>> has(Board(), HasCanonical), has(Board(), HasProbability)
    (True, False)
    """
    return hasattr(state, MEMBERS[protocol])


# Chance and hidden information


@_optional
class HasProbability(Protocol):
    """A game with dice or cards, in which `turn` is sometimes `CHANCE`."""

    def probability(self, move: Any, /) -> Any:
        """How likely chance is to make this move, as a float or a `Fraction`."""


@_optional
class HasView(Protocol):
    """A game whose players cannot see the whole state."""

    def view(self) -> Hashable:
        """What the player to move knows."""


@_optional
class HasRestarted(Protocol):
    """A game that hides information, and has settings that a solver must keep."""

    def restarted(self) -> Self:
        """The start of the game, with this state's settings."""


@_optional
class HasShownTo(Protocol):
    """A game that hides information, and chooses what a person sees of it."""

    def shown_to(self, side: Any, /) -> str:
        """The position as text, with only what `side`, which is MAX or MIN, may know."""


# What searches and tables use


@_optional
class HasDrawValue(Protocol):
    """A game that says who wins."""

    @property
    def draw_value(self) -> float | None:
        """The `outcome()` of a draw, or None if outcomes are points and nobody wins."""


@_optional
class HasBounds(Protocol):
    """A game whose outcomes lie in a known range."""

    @property
    def bounds(self) -> Bounds:
        """The least and the greatest `outcome()`."""


@_optional
class HasSoonerIsBetter(Protocol):
    """A game in which a search may stop at the first forced win."""

    @property
    def sooner_is_better(self) -> bool:
        """True promises that a later win is never worth more."""


@_optional
class HasPriority(Protocol):
    """A game that knows which moves to try first."""

    def priority(self, move: Any, /) -> Any:
        """A key to sort the moves by. The greatest is tried first."""


@_optional
class HasCanonical(Protocol):
    """A game with symmetries."""

    def canonical(self) -> Self:
        """One state for all of this position's mirror images, with the same `turn`."""


@_optional
class HasAfterNullMove(Protocol):
    """A game in which `null_move` may ask what would happen if the mover did nothing."""

    def after_null_move(self) -> Self | None:
        """The same position with the other side to move, or None if that makes no sense."""


@_optional
class HasUnclocked(Protocol):
    """A game that a clock may draw, as the fifty-move rule does."""

    def unclocked(self) -> Self:
        """The same position without the clock."""


@_optional
class HasPliesToDraw(Protocol):
    """A game with `unclocked`, whose clock an endgame table can read."""

    @property
    def plies_to_draw(self) -> float:
        """The plies that are left on the clock."""


@_optional
class HasRepeated(Protocol):
    """A game with `unclocked`, which repetition may draw."""

    def repeated(self) -> Sequence[Self]:
        """The `unclocked()` states that would draw the game if they came once more."""


# What the command line, the pictures and the engines use


@_optional
class HasParse(Protocol):
    """A game with a notation for positions."""

    @classmethod
    def parse(cls, text: str, /) -> Self:
        """The position that `text` describes."""


@_optional
class HasSplitMoves(Protocol):
    """A game whose transcripts are more than moves between spaces, commas and semicolons."""

    def split_moves(self, text: str, /) -> Iterable[str]:
        """The names of the moves in a transcript."""


@_optional
class HasParseMove(Protocol):
    """A game in which a move may have several names."""

    def parse_move(self, text: str, /) -> Any:
        """The legal move that a word stands for."""


@_optional
class HasPlayers(Protocol):
    """A game that names its sides."""

    @property
    def players(self) -> Sequence[str]:
        """The names of MAX and MIN. One name alone says that MIN never moves."""


@_optional
class HasDiagram(Protocol):
    """A game whose board can be drawn."""

    def diagram(self) -> Any:
        """The board, as a `Diagram`."""


@_optional
class HasPliesLeft(Protocol):
    """A game that helps an engine to share out its time."""

    @property
    def plies_left(self) -> float:
        """The most plies that the game may still last."""


# Reading a member, with what holds without it


def has_chance(state: object) -> bool:
    """Having a `probability` is how a game says that it needs `expectimax`."""
    return has(state, HasProbability)


def hides_information(state: object) -> bool:
    """Having a `view()` is how a game says that its players cannot see the whole state."""
    return has(state, HasView) and callable(state.view)


def stated_draw(state: object, default: float | None = 0) -> float | None:
    """The game's `draw_value`, or `default`. Unlike `outcomes.draw_value`, it checks nothing."""
    return getattr(state, "draw_value", default)


def bounds_of(state: object) -> Bounds | None:
    """The least and the greatest outcome, if the game says."""
    return getattr(state, "bounds", None)


def sooner_is_better(state: object) -> bool:
    """Whether the game promises that a later win is never worth more."""
    return getattr(state, "sooner_is_better", False)


def priority_of(state: object) -> Callable[[Any], Any] | None:
    """The game's key for sorting moves, if it has one. A field of that name is ignored."""
    return key if callable(key := getattr(state, "priority", None)) else None


def canonical(state: T) -> T:
    """The game's canonical form of `state`. In a game that offers none, it is `state` itself."""
    position: Any = state
    if not has(state, HasCanonical):
        return state
    form: T = position.canonical()
    if getattr(form, "turn", None) is not position.turn:
        raise LazytreeError(
            f"canonical() must give a state with the same turn, but {state!r} gave {form!r}"
        )
    return form


def has_clock(state: object) -> bool:
    """Having `unclocked()` is how a game says that a clock or a repetition may draw it."""
    return has(state, HasUnclocked)


def unclocked(state: T) -> T:
    """The same position with no clock, if the game has one: a table leaves such draws out."""
    return cast(T, state.unclocked()) if has(state, HasUnclocked) else state


def stored_form(state: T) -> T:
    """The state that stands for this one in a table or a book."""
    return canonical(unclocked(state))


def plies_left(state: object, usual: float) -> float:
    return getattr(state, "plies_left", usual)


def plies_to_draw(state: object) -> float:
    """The plies until a clock draws the game. Without a clock, they are infinitely many."""
    return getattr(state, "plies_to_draw", inf)


def repeated(state: T) -> list[T]:
    """The states that would draw the game if they came once more."""
    return list(getattr(state, "repeated", list)())


def players_of(state: object) -> Sequence[str]:
    """The names that the game gives to its sides, if it gives any."""
    return getattr(state, "players", ())


def is_for_one(state: object) -> bool:
    """Naming one of its `players` alone is how a game says that MIN never moves."""
    return len(players_of(state)) == 1


def usual_start(state: T) -> list[T]:
    """The game's start, if calling its class gives one."""
    with suppress(Exception):  # it may refuse to go without arguments in any way
        return [type(state)()]
    return []


def is_a_mean(state: object) -> bool:
    """Whether its `outcome()` is a mean over the dice. Only an endgame table's leaf says so."""
    return getattr(state, "is_a_mean", False)
