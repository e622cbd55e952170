"""Players as values. Any pipeline is one, and combinators make one from another."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from random import Random
from typing import Any, Concatenate, NoReturn, ParamSpec, TypeVar

from attrs import frozen
from toolz import pipe

from lazytree.currying import Stage
from lazytree.errors import LazytreeError, PipelineError, require_amount
from lazytree.game import CHANCE, State
from lazytree.observe.instrumenting import Steps, flattened
from lazytree.parts import Part, as_written, deferred, require_function
from lazytree.search.result import Result

S = TypeVar("S", bound=State)
Settings = ParamSpec("Settings")


class Strategy(Part):
    """A function and its settings, waiting for a state and a seat."""

    def __call__(self, *misplaced: object) -> NoReturn:
        raise PipelineError(f"{self} needs a seat: write Seat(Random(seed)).ask({self}, state)")


Player = Callable[..., Any] | Sequence[Any]
"""A pipeline, any function from a state to a `Result` or a move, or what `@player` makes."""


@frozen
class Seat:
    """What a player is lent for one move: seeded randomness, and a way to run a pipeline."""

    random: Random
    run: Callable[[State, Steps], Any] = lambda state, steps: pipe(state, *steps)

    def ask(self, player: Player, state: State) -> Any:
        """The player's choice: a `Result`, or a bare move."""
        if hasattr(player, "makes"):  # a player or a preset with no settings may go uncalled
            player = player()  # type: ignore[operator]
        if isinstance(player, Strategy):
            return player.apply(state, self)
        return self.run(state, flattened(player))


def player(function: Callable[Concatenate[S, Seat, Settings], Any]) -> Callable[Settings, Strategy]:
    """Let `function(state, seat, *settings)`, which gives a move or a `Result`, be a player.

    >>> @player
    ... def among_the_first(state, seat, n):
    ...     return seat.random.choice(state.moves()[:n])
    >>> from games.othello import Board
    >>> Seat(Random(1)).ask(among_the_first(2), Board())
    'd3'
    """
    return deferred(function, Strategy, subjects=2)


@player
def at_random(state: Any, seat: Seat) -> Any:
    """Any legal move, each as likely as the next. Dice fall by their `probability`."""
    moves = list(state.moves())
    odds = [state.probability(move) for move in moves] if state.turn is CHANCE else None
    return seat.random.choices(moves, odds)[0]


@player
def blundering(state: State, seat: Seat, sober: Player, rate: float) -> Any:
    """Play at random for a share `rate` of the moves, and otherwise as `sober` does."""
    require_amount("rate", rate)
    if rate > 1:
        raise LazytreeError(f"rate is a share of the moves, from 0 to 1, not {rate}")
    return seat.ask(at_random if seat.random.random() < rate else sober, state)


@player
def varied(state: State, seat: Seat, ranker: Player, slack: float = 0) -> Any:
    """Play any move within `slack` of the best. `ranker` needs the driver `BestMoves()`.

    Slack is for estimates: it gives up no win that the search saw, and walks into no loss.

    >>> from games.tictactoe import Board, open_lines
    >>> from lazytree import BestMoves, tuned
    >>> loose = varied(tuned(open_lines, depth=1, driver=BestMoves()), slack=1)
    >>> sorted({Seat(Random(seed)).ask(loose, Board()).move for seed in range(30)})
    [0, 2, 4, 6, 8]
    """
    require_amount("slack", slack)
    best = seat.ask(ranker, state)
    if isinstance(best, Result) and (best.depth == 0 or not best.line):
        return best
    if not getattr(best, "ranking", None):
        raise PipelineError(f"{as_written(ranker)} ranks no moves: give it driver=BestMoves()")
    chosen = seat.random.choice([each for each in best.ranking if is_close(each, best, slack)])
    return Result(chosen.value, chosen.line, chosen.decided, best.depth)


def is_close(result: Result, best: Result, slack: float) -> bool:
    """Whether `result` is within `slack` of `best`. A win or a loss is close only to its like."""

    def ending(each: Result) -> tuple[float, int] | None:
        return (each.value, len(each.line)) if each.decided and each.value else None

    return (
        ending(result) == ending(best) and best.value - slack <= result.value <= best.value + slack
    )


def described(player: Player) -> str:
    """The player as it was written, less the addresses that differ from run to run."""
    return re.sub(r" at 0x[0-9a-fA-F]+", "", as_written(player))


def require_player(player: object) -> None:
    steps = player if isinstance(player, list | tuple) and player else [player]
    for step in steps:
        require_function(step, "a player", "give a pipeline, a preset, or a function of a state")
    if isinstance(steps[0], Stage):
        raise PipelineError(
            f"{as_written(player)} needs a tree, and a player starts from a state: "
            "write [game_tree, prune(depth), alphabeta(evaluate)]"
        )
