"""Any player at a GUI's request: so deep, so long, so many moves, and stop when told to."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from inspect import signature
from random import Random
from time import monotonic
from typing import Any, ClassVar

from attrs import Factory, evolve, frozen
from more_itertools import first, locate, side_effect
from toolz import compose_left, identity, last, pipe

from lazytree.arena.players import Locker, Player, Seat, player
from lazytree.arena.playing import Position, advance
from lazytree.errors import BudgetError
from lazytree.game import Node, State, Watch
from lazytree.parts import is_a
from lazytree.pipeline.instrumenting import Steps, instrumented, shows_its_steps
from lazytree.search.alphabeta import alphabeta
from lazytree.search.deepening import deepen
from lazytree.search.limits import budget
from lazytree.search.ranking import BestMovesAsMet
from lazytree.search.result import Result
from lazytree.stages import fmap
from lazytree.steps import Stage


@frozen
class Request:
    """Limits on one move. `best` asks for a ranking, and `report` hears of each depth.

    `watch` is a stage for after `game_tree`. If no search finishes, one ply gets `glance` seconds.
    """

    GLANCE: ClassVar[float] = 0.05

    seconds: float
    depth: int | None = None
    best: int | None = None
    is_stopped: Callable[[], bool] = lambda: False
    report: Callable[[Result], object] = lambda result: None
    nodes: int | None = None
    watch: Watch = identity
    glance: float = GLANCE


@frozen
class Thinker:
    """A player, and the `seconds` for its moves where a game has no clock."""

    player: Player
    seconds: float
    random: Random = Factory(Random)
    locker: Locker = Factory(Locker)

    def move(self, state: State, moves: Sequence[object], request: Request) -> Position:
        """A legal move, if need be from a glance of one ply. `moves` led to `state`.

        >>> from games.othello import Board, weighted_discs
        >>> from lazytree import game_tree, prune
        >>> slow = [game_tree, prune(30), alphabeta(weighted_discs)]
        >>> Thinker(slow, seconds=1).move(Board(), [], Request(seconds=60, depth=4)).result.value
        -2
        """
        seat = Seat(self.random, moves=tuple(moves), locker=self.locker)
        return advance(state, _obeying(self.player, request), seat)


@player
def _obeying(state: State, seat: Seat, base: Player, request: Request) -> Any:
    glance = evolve(request, seconds=request.glance, depth=1, nodes=None, is_stopped=lambda: False)
    for each in request, glance:
        run = partial(_run, each, monotonic() + each.seconds)
        with suppress(BudgetError):
            choice = evolve(seat, run=run, seconds=each.seconds, depth=each.depth).ask(base, state)
            if getattr(choice, "depth", None) != 0:
                return choice
    return first(state.moves())


def _run(request: Request, deadline: float, state: State, steps: Steps) -> Any:
    """Only a pipeline that shows its steps can be held to the request."""
    if not shows_its_steps(steps):
        return pipe(state, *steps)

    def unless_stopped(node: Node[Any]) -> Node[Any]:
        if request.is_stopped():
            raise BudgetError("the search was stopped")
        return node

    def ranking(search: Any) -> Any:
        is_asked = request.best and is_a(alphabeta, search)
        return search.changed(driver=BestMovesAsMet(request.best)) if is_asked else search

    limits = budget(nodes=request.nodes, seconds=max(deadline - monotonic(), 0))
    watch = compose_left(limits, fmap(unless_stopped), request.watch)
    return pipe(state, *_held(request, instrumented(_deepening(steps), watch, ranking)))


def _deepening(steps: Steps) -> Steps:
    """A search of a fixed depth as one that deepens to there, so that it has a move at any time."""
    at = first(locate(steps[:-1], _cuts), None)
    if at is None:
        return steps
    cut: Any = steps[at]
    search, shallower = compose_left(*steps[at + 1 :]), lambda depth: cut.changed(depth=depth)
    return [*steps[:at], deepen(search, cut.setting("depth"), horizon=shallower), list, last]


def _cuts(step: object) -> bool:
    """Whether it is a stage with a `depth`, as `prune`, `horizon` and a game's own cuts are."""
    if not isinstance(step, Stage) or is_a(deepen, step):
        return False
    return "depth" in signature(step.function).parameters


def _held(request: Request, steps: Sequence[Any]) -> Iterator[Any]:
    for step in steps:
        if is_a(deepen, step):
            depths = [each for each in (step.setting("depth"), request.depth) if each is not None]
            yield step.changed(depth=min(depths, default=None))
            yield partial(side_effect, request.report)
        else:
            yield step
