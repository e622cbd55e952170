"""What the servers of all protocols share: the command loop, the clock, and limits on a player."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from random import Random
from threading import Lock
from typing import Any, ClassVar, Generic, Self

from attrs import Factory, define, evolve, field, frozen
from more_itertools import first, side_effect
from toolz import identity

from lazytree.arena.players import Locker, Player, Seat, player
from lazytree.arena.playing import Position, advance
from lazytree.counts import Counts
from lazytree.errors import BudgetError, LazytreeError
from lazytree.game import GameTree, S, State, Watch
from lazytree.node import Node
from lazytree.parts import Fact, Part, has_met, history
from lazytree.protocols import has_chance, plies_left
from lazytree.search.deepening import DEEPEST, Iteration
from lazytree.search.limits import Limit, now
from lazytree.search.ranking import StableBestMoves
from lazytree.search.result import Result
from lazytree.stages import prune
from lazytree.steps import Pipeline, run
from lazytree.watching import Observer, Run, inside, watching

USUAL_PLIES_LEFT = 60  # for a game that does not say how long it can last


@define
class Server(ABC, Generic[S]):
    """The engine's side of a protocol. Each of its `commands` has a method of the same name."""

    commands: ClassVar[tuple[str, ...]]

    start: S
    thinker: Thinker
    _write: Callable[[str], object]
    _lock: Lock = field(factory=Lock, init=False)

    def serve(self, lines: Iterable[str]) -> None:
        """Obey each line, until `quit` or the end of the input."""
        for name, argument in self.read(lines):
            try:
                self.obey(name, argument)
            except LazytreeError as error:
                self.refuse(name, error)
            else:
                if name == "quit":
                    return

    @abstractmethod
    def read(self, lines: Iterable[str]) -> Iterator[tuple[str, str]]:
        """Yield each command's name, in lower case, and the rest of its line."""

    def obey(self, name: str, argument: str) -> None:
        """Call the command's method. An unknown command is ignored."""
        if name in self.commands:
            getattr(self, name.replace(" ", "_"))(argument)

    @abstractmethod
    def refuse(self, name: str, error: LazytreeError) -> None:
        """Say, in the protocol's way, that a command failed."""

    def say(self, line: str) -> None:
        """Send a line, from any thread."""
        with self._lock:
            self._write(line)

    @classmethod
    def opens_with(cls, line: str) -> bool:
        """Whether a session that starts with this line is in this protocol."""
        return line.lower().partition(" ")[0] in (name.split()[0] for name in cls.commands)


@frozen
class GameClock:
    """One side's clock: the seconds `left`, the `increment`, and a move's time in `overtime`.

    More time is added after `moves` moves, if that is given. Each move takes `lag` seconds to reach
    the GUI.
    """

    left: float
    increment: float = 0
    overtime: float = 0
    moves: int | None = None
    lag: float = 0.1

    def share(self, state: State) -> float:
        """The seconds to spend on this move, which are at most half of the main time left.

        Early moves get more, since the last ones need the least search. A game may give its
        `plies_left`, to say how many moves the time must last for.

        >>> from games.othello import Board
        >>> round(GameClock(300).share(Board()))
        15
        """
        moves = self.moves or plies_left(state, USUAL_PLIES_LEFT) / 2
        spare = max(self.left - self.lag * moves, 0)
        share = min(spare / (0.6 * moves + 2) + self.increment, self.left / 2)
        return share + max(self.overtime - self.lag, 0)

    def after(self, seconds: float) -> Self:
        """The clock after a move that took `seconds`."""
        return evolve(self, left=max(self.left - seconds, 0) + self.increment)


@frozen
class Request:
    """A GUI's limits on one move. `best` asks for a ranking of that many moves.

    `report` is called with the result of each depth, and with the final one if that is another.
    `watch` is a stage to put after `game_tree`. If no search finishes in time, a search of one
    ply gets `fallback_seconds` seconds.
    """

    FALLBACK_SECONDS: ClassVar[float] = 0.05

    seconds: float
    depth: int | None = None
    best: int | None = None
    is_stopped: Callable[[], bool] = lambda: False
    report: Callable[[Result], object] = lambda result: None
    nodes: int | None = None
    watch: Watch = identity
    fallback_seconds: float = FALLBACK_SECONDS


@frozen
class Thinker:
    """Asks a player for moves on behalf of a server. `seconds` is its time if there is no clock."""

    player: Player
    seconds: float
    random: Random = Factory(Random)
    locker: Locker = Factory(Locker)
    get_ready: Callable[[], object] = lambda: None  # waits for any warm-up to end

    def move(self, state: State, moves: Sequence[object], request: Request) -> Position[State]:
        """Choose a legal move within the limits. `moves` are those that led to `state`.

        >>> from games.othello import Board, weighted_discs
        >>> from lazytree import alphabeta, game_tree
        >>> slow = [game_tree, prune(30), alphabeta(weighted_discs)]
        >>> Thinker(slow, seconds=1).move(Board(), [], Request(seconds=60, depth=4)).result.value
        -2
        """
        reported = None

        def report(result: Result | None) -> None:
            nonlocal reported
            if result and result.depth != 0 and result is not reported:
                request.report(reported := result)

        self.get_ready()
        seat = Seat(self.random, moves=tuple(moves), locker=self.locker)
        position = advance(state, _limited(self.player, evolve(request, report=report)), seat)
        report(position.result)
        return position


@player
def _limited(state: State, seat: Seat, base: Player, request: Request) -> object:
    """Play as `base` within the request, or else by one ply, or else play the first move."""
    fallback = evolve(
        request, seconds=request.fallback_seconds, depth=1, nodes=None, is_stopped=lambda: False
    )
    for each in request, fallback:
        runner = partial(_run_deepening, each, now() + each.seconds)
        with suppress(BudgetError):
            limited = evolve(seat, run=runner, seconds=each.seconds, depth=each.depth)
            choice = limited.ask(base, state)
            if getattr(choice, "depth", None) != 0:
                return choice
    return first(state.moves())


def _run_deepening(request: Request, deadline: float, state: State, steps: Pipeline) -> object:
    """Run a fixed-depth search at depths 1, 2 and so on, so that it has a move when time is up."""
    choice, reached = None, -1
    with watching(_RequestLimit(request, deadline)):
        for depth in range(1, DEEPEST + 1):
            limiter = _Limiter(request, state, iteration := Iteration(depth))
            try:
                with watching(limiter), watching(iteration):
                    found = run(state, steps)
            except BudgetError:
                if depth == 1:
                    raise
                break
            if limiter.own_depth is None:  # the pipeline has no fixed depth to lower
                return found
            if iteration.reached <= reached:  # the tree ends there
                break
            choice, reached = found, iteration.reached
            if isinstance(found, Result) and limiter.roots == [state]:
                request.report(choice := iteration.concluded(found))
                if iteration.is_final:
                    break
            if depth >= min(limiter.own_depth, request.depth or DEEPEST):
                break
    return choice


class _RequestLimit(Limit):
    def __init__(self, request: Request, deadline: float) -> None:
        super().__init__(nodes=request.nodes, seconds=max(deadline - now(), 0))
        self._is_stopped = request.is_stopped

    def is_spent(self) -> bool:
        return super().is_spent() or self._is_stopped()

    def on_task(self, counts: Counts) -> None:
        """Do not stop a `split` search, since it has no move until it ends."""


@define
class _Limiter(Observer):
    """Applies the request to each step of a pipeline, and lowers its depth to the iteration's."""

    request: Request
    state: State
    iteration: Iteration
    own_depth: int | None = None  # the greatest depth that was lowered
    roots: list[State] = Factory(list)  # the roots of the trees whose depth was lowered
    _deepens: bool = False

    def on_step(self, step: Part, subject: Any, run: Run) -> Any:
        if Fact.GROWS in step.facts:
            tree = run(step, subject)
            return inside(self.request.watch, tree) if subject is self.state else tree
        if not isinstance(node := subject.value, Node) or node.ply:
            return run(step, subject)
        if Fact.DEEPENS in step.facts:
            return self._deepened(step, subject, run)
        if self.request.best and step.takes("driver") and not has_chance(node.state):
            step = step.changed(driver=StableBestMoves(self.request.best))
        if self._deepens or node.depth_left is not None:
            return run(step, subject)
        if isinstance(depth := step.setting("depth"), int) and depth:
            lowered = step.changed(depth=min(depth, self.iteration.depth))
            return self._cut(subject, partial(run, lowered), depth)
        if _searches_to_a_horizon(step) and not _is_declared(subject):
            # A plain function may have cut the tree. Its depth will show once it is reached.
            subject = self._cut(subject, prune(self.iteration.depth), DEEPEST)
        return run(step, subject)

    def _deepened(self, step: Part, tree: GameTree, run: Run) -> Iterator[Result]:
        self._deepens = True
        depths = [each for each in (step.setting("depth"), self.request.depth) if each is not None]
        results: Iterator[Result] = run(step.changed(depth=min(depths, default=None)), tree)
        is_ours = tree.value.state is self.state
        return side_effect(self.request.report, results) if is_ours else results

    def _cut(self, tree: GameTree, cutting: Callable[[GameTree], object], own_depth: int) -> object:
        self.own_depth = max(own_depth, self.own_depth or 0)
        self.roots.append(tree.value.state)
        return inside(self.iteration.cut, tree, cutting)


def _searches_to_a_horizon(step: Part) -> bool:
    """A search with no evaluator must reach the end, and one with `simulations` limits itself."""
    has_a_limit = step.takes("simulations")
    return Fact.SEARCHES in step.facts and step.setting("evaluate") is not None and not has_a_limit


def _is_declared(tree: GameTree) -> bool:
    """Whether every step that made the tree has declared what it does."""
    return has_met(tree, Fact.GROWS) and all(step.facts for step in history(tree))
