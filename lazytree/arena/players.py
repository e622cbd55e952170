"""Players as values. Any pipeline is one, and `@player` makes one that needs a `Seat`."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from contextlib import AbstractContextManager, ExitStack
from random import Random
from typing import Any, Concatenate, NoReturn, ParamSpec, TypeVar

from attrs import Factory, evolve, frozen

from lazytree.copying import Copy
from lazytree.errors import PipelineError, UnrepeatableError
from lazytree.game import CHANCE, State
from lazytree.parts import Part, as_written, deferred, require_function
from lazytree.protocols import hides_information
from lazytree.states.secrecy import veiled
from lazytree.steps import Stage, run, steps_of
from lazytree.watching import watching

S = TypeVar("S", bound=State)
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])
Settings = ParamSpec("Settings")


@frozen(repr=False)
class SeatedPlayer(Part):
    """A function and its settings, waiting for a state and a seat."""

    def __attrs_post_init__(self) -> None:
        if check := getattr(self.function, "check", None):
            check(*self.args, **dict(self.kwargs))

    def __call__(self, *misplaced: object) -> NoReturn:
        raise PipelineError(f"{self} needs a seat: write Seat(Random(seed)).ask({self}, state)")


Player = Callable[..., Any] | Sequence[Any]
"""A pipeline, any function from a state to a `Result` or a move, or what `@player` makes."""


class Locker(ExitStack):
    """What players keep from one move to the next, such as a process. The game's end closes it."""

    def __init__(self) -> None:
        super().__init__()
        self._kept: dict[Hashable, Any] = {}

    def keep(self, key: Hashable, opened: Callable[[], AbstractContextManager[T]]) -> T:
        """What is kept under `key`, which the first call opens."""
        if key not in self._kept:
            self._kept[key] = self.enter_context(opened())
            self.callback(self._kept.pop, key)
        kept: T = self._kept[key]
        return kept


@frozen
class Seat:
    """What a player is lent for one move: seeded randomness, and a way to run a pipeline.

    It also has the `moves` so far, the game's `locker`, and any limits that a GUI has set.
    In a `rehearsal`, a stored move is asked for again, to see whether the player has changed.
    """

    random: Random
    run: Callable[[State, Sequence[Any]], Any] = run
    moves: tuple[object, ...] = ()
    locker: Locker = Factory(Locker)
    depth: int | None = None
    seconds: float | None = None
    rehearsal: bool = False

    def ask(self, player: Player, state: State) -> Any:
        """The player's choice: a `Result`, or a bare move.

        Where the game hides information, the player gets only its view, and no `moves`.
        """
        if isinstance(player, Copy):
            with watching(player):
                return self.ask(player.pipeline, state)
        if hasattr(player, "makes"):  # a player or a preset with no settings may go uncalled
            player = player()  # type: ignore[operator]
        if self.rehearsal and getattr(player, "is_a_person", False):
            raise UnrepeatableError
        seat = self
        if hides_information(state) and state.turn is not CHANCE:  # chance sees everything
            state, seat = veiled(state), evolve(self, moves=())
        if isinstance(player, SeatedPlayer):
            return player.apply(state, seat)
        return seat.run(state, steps_of(player))


def player(
    function: Callable[Concatenate[S, Seat, Settings], Any],
) -> Callable[Settings, SeatedPlayer]:
    """Let `function(state, seat, *settings)`, which gives a move or a `Result`, be a player.

    >>> @player
    ... def among_the_first(state, seat, n):
    ...     return seat.random.choice(state.moves()[:n])
    >>> from games.othello import Board
    >>> Seat(Random(1)).ask(among_the_first(2), Board())
    'd3'
    """
    return deferred(function, SeatedPlayer, subjects=2)


def checked_by(check: Callable[..., None]) -> Callable[[F], F]:
    """Call `check(*settings)` as a player is made. In a game, its error would be a forfeit."""

    def attach(make: F) -> F:
        vars(make)["check"] = check
        return make

    return attach


def require_player(player: object) -> None:
    steps = player if isinstance(player, list | tuple) and player else [player]
    for step in steps:
        require_function(step, "a player", "give a pipeline, a preset, or a function of a state")
    if isinstance(steps[0], Stage):
        raise PipelineError(
            f"{as_written(player)} needs a tree, and a player starts from a state: "
            "write [game_tree, prune(depth), alphabeta(evaluate)]"
        )
