"""Players, which choose moves. Any pipeline is a player, and `@player` makes other kinds."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from contextlib import AbstractContextManager, ExitStack, nullcontext
from random import Random
from typing import Any, Concatenate, NoReturn, ParamSpec, TypeVar

from attrs import Factory, evolve, frozen
from toolz import last

from lazytree.copying import Copy
from lazytree.errors import PipelineError, UnrepeatableError, require_amount, require_share
from lazytree.game import CHANCE, State, game_tree
from lazytree.parts import Part, as_written, deferred, require_function
from lazytree.protocols import hides_information, stated_draw
from lazytree.search.expectimax import expectimax
from lazytree.search.limits import budget
from lazytree.search.mcts import Subtree, mcts
from lazytree.search.playouts import Policy, playouts
from lazytree.search.result import Result
from lazytree.search.scoring import Evaluator
from lazytree.stages import prune
from lazytree.states.nested import from_nested
from lazytree.states.outcomes import random_move, winner
from lazytree.states.secrecy import observation_of
from lazytree.steps import Stage, run, steps_of
from lazytree.watching import watching

DEFAULT_SIMULATIONS = 1000

S = TypeVar("S", bound=State)
T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., object])
Settings = ParamSpec("Settings")

Player = Callable[..., object] | Sequence[object]
"""A pipeline, any function from a state to a `Result` or a move, or what `@player` makes."""


class Locker(ExitStack):
    """Holds what players keep between moves, such as a process, until the game ends."""

    def __init__(self) -> None:
        super().__init__()
        self._kept: dict[Hashable, Any] = {}

    def keep(self, key: Hashable, opened: Callable[[], AbstractContextManager[T]]) -> T:
        """The value that is kept under `key`. The first call enters `opened()` to get it."""
        if key not in self._kept:
            self._kept[key] = self.enter_context(opened())
            self.callback(self._kept.pop, key)
        kept: T = self._kept[key]
        return kept


@frozen
class Seat:
    """The random generator, move history and limits that a player may use for one move.

    `run` runs a pipeline, `locker` keeps things until the game ends, and `depth` and `seconds` are
    a GUI's limits. `rehearsal` is true when a stored move is asked for again, to see whether the
    player has changed.
    """

    random: Random
    run: Callable[[State, Sequence[object]], object] = run
    moves: tuple[object, ...] = ()
    locker: Locker = Factory(Locker)
    depth: int | None = None
    seconds: float | None = None
    rehearsal: bool = False

    def ask(self, player: Player, state: State) -> Any:
        """Ask a player for its choice, which is a `Result` or a bare move.

        If the game hides information, the player gets only its own view of the state and no moves.
        """
        if isinstance(player, Copy):
            with watching(player):
                return self.ask(player.pipeline, state)
        if hasattr(player, "makes"):  # allow `at_random` as well as `at_random()`
            return self.ask(player(), state)  # type: ignore[arg-type, operator]
        if self.rehearsal and getattr(player, "is_a_person", False):
            raise UnrepeatableError
        seat = self
        if hides_information(state) and state.turn is not CHANCE:  # chance sees everything
            state, seat = observation_of(state), evolve(self, moves=())
        if isinstance(player, SeatedPlayer):
            return player.apply(state, seat)
        return seat.run(state, steps_of(player))


def player(
    function: Callable[Concatenate[S, Seat, Settings], object],
) -> Callable[Settings, SeatedPlayer]:
    """Make a player from `function(state, seat, *settings)`, which returns a move or a `Result`.

    >>> @player
    ... def among_the_first(state, seat, n):
    ...     return seat.random.choice(state.moves()[:n])
    >>> from games.othello import Board
    >>> Seat(Random(1)).ask(among_the_first(2), Board())
    'd3'
    """
    return deferred(function, SeatedPlayer, subjects=2)


@frozen(repr=False)
class SeatedPlayer(Part):
    """What `@player` makes: a function and its settings, which `Seat.ask` calls with a state."""

    def __attrs_post_init__(self) -> None:
        if check := getattr(self.function, "check", None):
            check(*self.args, **dict(self.kwargs))

    def __call__(self, *misplaced: object) -> NoReturn:
        raise PipelineError(f"{self} needs a seat: write Seat(Random(seed)).ask({self}, state)")


def checked_by(check: Callable[..., None]) -> Callable[[F], F]:
    """Call `check(*settings)` when a player is made, so that a bad setting forfeits no game."""

    def attach(make: F) -> F:
        vars(make)["check"] = check
        return make

    return attach


def require_player(player: object) -> None:
    """Refuse anything that cannot choose a move when it is given a state."""
    steps = player if isinstance(player, list | tuple) and player else [player]
    for step in steps:
        require_function(step, "a player", "give a pipeline, a preset, or a function of a state")
    if isinstance(steps[0], Stage):
        raise PipelineError(
            f"{as_written(player)} needs a tree, and a player starts from a state: "
            "write [game_tree, prune(depth), alphabeta(evaluate)]"
        )


# Random and weakened players


@player
def at_random(state: State, seat: Seat) -> object:
    """Play a uniformly random move. At a chance node, draw the move by its `probability`."""
    return random_move(state, seat.random)


def _check_blundering(base: Player, rate: float) -> None:
    require_player(base)
    require_share("rate", rate)


@checked_by(_check_blundering)
@player
def blundering(state: State, seat: Seat, base: Player, rate: float) -> object:
    """Play at random for a share `rate` of the moves, and otherwise as `base` does."""
    return seat.ask(at_random if seat.random.random() < rate else base, state)


def _check_varied(base: Player, slack: float = 0) -> None:
    require_player(base)
    require_amount("slack", slack)


@checked_by(_check_varied)
@player
def varied(state: State, seat: Seat, base: Player, slack: float = 0) -> object:
    """Play a random move among those within `slack` of the best. `base` needs `BestMoves()`.

    The slack applies only to estimates, so the player never gives up a win that the search has
    found, and never chooses a loss that it could avoid.

    >>> from random import Random
    >>> from games.tictactoe import Board, open_lines
    >>> from lazytree import tuned
    >>> from lazytree.search import BestMoves
    >>> loose = varied(tuned(open_lines, depth=1, driver=BestMoves()), slack=1)
    >>> sorted({Seat(Random(seed)).ask(loose, Board()).move for seed in range(30)})
    [0, 2, 4, 6, 8]
    """
    best = seat.ask(base, state)
    if isinstance(best, Result) and (best.depth == 0 or not best.line):
        return best
    if not getattr(best, "ranking", None):
        raise PipelineError(f"{as_written(base)} ranks no moves: give it driver=BestMoves()")
    chosen = seat.random.choice(close_moves(state, best, slack))
    return Result(chosen.value, chosen.line, chosen.decided, best.depth)


def close_moves(state: State, best: Result, slack: float) -> list[Result]:
    """The ranked moves within `slack` of the best. A win or a loss must equal the best exactly."""

    def ending(each: Result) -> tuple[float, int] | None:
        is_won = each.decided and winner(each.value, stated_draw(state))
        return (each.value, len(each.line)) if is_won else None

    alike = (each for each in best.ranking if ending(each) == ending(best))
    return [each for each in alike if best.value - slack <= each.value <= best.value + slack]


# Monte Carlo players


def _check_monte_carlo(games: int = 1, policy: Policy | None = None) -> None:
    playouts(games, policy=policy)


@checked_by(_check_monte_carlo)
@player
def monte_carlo(state: State, seat: Seat, games: int = 20, policy: Policy | None = None) -> object:
    """Play `games` random games after each move, and choose the move with the best mean outcome.

    >>> from random import Random
    >>> from games.tictactoe import Board
    >>> Seat(Random(0)).ask(monte_carlo(50), Board.parse("XX./OO./...")).move
    2
    """
    evaluate = playouts(games, policy=policy, seed=seat.random.getrandbits(32))
    return seat.ask([game_tree, prune(1), expectimax(evaluate)], state)


def _check_uct(
    evaluate: Evaluator | None = None, seconds: float | None = None, **settings: Any
) -> None:
    require_amount("seconds", seconds or 0)
    mcts(evaluate, **settings)(from_nested(0))


@checked_by(_check_uct)
@player
def uct(
    state: State,
    seat: Seat,
    /,
    evaluate: Evaluator | None = None,
    *,
    seconds: float | None = None,
    **settings: Any,
) -> object:
    """Search by `mcts` with these settings, and reuse the subtree from one move to the next.

    If neither the settings nor a GUI give a limit, it runs 1,000 simulations.

    >>> from random import Random
    >>> from games.nim import Board
    >>> print(Seat(Random(0)).ask(uct(simulations=500), Board((1, 3))).move)
    2:2
    """
    limits = (
        {"simulations": DEFAULT_SIMULATIONS} if seconds is None and seat.seconds is None else {}
    )
    kept = seat.locker.keep((uct, state.turn), lambda: nullcontext(Subtree()))
    defaults: dict[str, Any] = limits | {"kept": kept, "seed": seat.random.random()}
    search = mcts(evaluate, **defaults | settings)
    return seat.ask([game_tree, budget(seconds=seconds), search, list, last], state)
