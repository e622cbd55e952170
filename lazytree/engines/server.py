"""Any player as an engine for a GUI: what the servers of all protocols share."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from random import Random
from threading import Lock
from typing import Any, ClassVar, Self

from attrs import Factory, define, evolve, field, frozen
from more_itertools import first, side_effect
from toolz import identity

from lazytree.arena.players import Locker, Player, Seat, player
from lazytree.arena.playing import Position, advance
from lazytree.counts import Counts
from lazytree.errors import BudgetError, LazytreeError
from lazytree.game import State, Watch
from lazytree.node import Node
from lazytree.parts import Fact, Part, has_met, history
from lazytree.protocols import has_chance, plies_left
from lazytree.search.deepening import DEEPEST, Iteration
from lazytree.search.limits import Limit, now
from lazytree.search.ranking import BestMovesAsMet
from lazytree.search.result import Result
from lazytree.stages import prune
from lazytree.steps import run
from lazytree.tree import Tree
from lazytree.watching import Observer, Run, inside, watching

# --- One side's clock, and how much of it a move may take.

USUAL_PLIES_LEFT = 60


@frozen
class GameClock:
    """The seconds `left`, the `increment` after each move, and a move's seconds in `overtime`.

    More time may come after so many `moves`. Each loses a `lag` on its way to the GUI.
    """

    left: float
    increment: float = 0
    overtime: float = 0
    moves: int | None = None
    lag: float = 0.1

    def share(self, state: State) -> float:
        """The seconds for this move: never half of what is left, and more early than late.

        A game may say how many `plies_left` it has at most. The last moves need the least thought.

        >>> from games.othello import Board
        >>> round(GameClock(300).share(Board()))
        15
        """
        moves = self.moves or plies_left(state, USUAL_PLIES_LEFT) / 2
        spare = max(self.left - self.lag * moves, 0)
        share = min(spare / (0.6 * moves + 2) + self.increment, self.left / 2)
        return share + max(self.overtime - self.lag, 0)

    def after(self, seconds: float) -> Self:
        return evolve(self, left=max(self.left - seconds, 0) + self.increment)


# --- Any player at a GUI's request: so deep, so long, so many moves, and stop when told to.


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
    get_ready: Callable[[], object] = lambda: None  # waits for any warm-up to end

    def move(self, state: State, moves: Sequence[object], request: Request) -> Position:
        """A legal move, if need be from a glance of one ply. `moves` led to `state`.

        >>> from games.othello import Board, weighted_discs
        >>> from lazytree import alphabeta, game_tree
        >>> slow = [game_tree, prune(30), alphabeta(weighted_discs)]
        >>> Thinker(slow, seconds=1).move(Board(), [], Request(seconds=60, depth=4)).result.value
        -2
        """
        self.get_ready()
        seat = Seat(self.random, moves=tuple(moves), locker=self.locker)
        return advance(state, _obeying(self.player, request), seat)


@player
def _obeying(state: State, seat: Seat, base: Player, request: Request) -> Any:
    glance = evolve(request, seconds=request.glance, depth=1, nodes=None, is_stopped=lambda: False)
    for each in request, glance:
        held = partial(_run, each, now() + each.seconds)
        with suppress(BudgetError):
            choice = evolve(seat, run=held, seconds=each.seconds, depth=each.depth).ask(base, state)
            if getattr(choice, "depth", None) != 0:
                return choice
    return first(state.moves())


def _run(request: Request, deadline: float, state: State, steps: Sequence[Any]) -> Any:
    """Run a search of a fixed depth again and again, deeper each time, so that it has a move."""
    choice, reached = None, -1
    with watching(_Clock(request, deadline)):
        for depth in range(1, DEEPEST + 1):
            held = _Held(request, state, iteration := Iteration(depth))
            try:
                with watching(held), watching(iteration):
                    found = run(state, steps)
            except BudgetError:
                if depth == 1:
                    raise
                break
            if held.own_depth is None:
                return found
            if iteration.reached <= reached:  # the tree ends there
                break
            choice, reached = found, iteration.reached
            if isinstance(found, Result) and held.roots == [state]:
                request.report(choice := iteration.concluded(found))
                if iteration.is_final:
                    break
            if depth >= min(held.own_depth, request.depth or DEEPEST):
                break
    return choice


class _Clock(Limit):
    def __init__(self, request: Request, deadline: float) -> None:
        super().__init__(nodes=request.nodes, seconds=max(deadline - now(), 0))
        self._is_stopped = request.is_stopped

    def is_spent(self) -> bool:
        return super().is_spent() or self._is_stopped()

    def on_task(self, counts: Counts) -> None:
        """A `split` search has no move until it ends, so it is not stopped."""


@define
class _Held(Observer):
    """Holds each step of a pipeline to the request, and its cut to the depth of one iteration."""

    request: Request
    state: State
    iteration: Iteration
    own_depth: int | None = None  # of the deepest cut that was lowered
    roots: list[Any] = Factory(list)  # of the trees that were cut so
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
            step = step.changed(driver=BestMovesAsMet(self.request.best))
        if self._deepens or node.depth_left is not None:
            return run(step, subject)
        if isinstance(depth := step.setting("depth"), int) and depth:
            lowered = step.changed(depth=min(depth, self.iteration.depth))
            return self._cut(subject, partial(run, lowered), depth)
        if _searches_to_a_horizon(step) and not _is_declared(subject):
            # Whatever made the tree may have cut it, at a depth that will show when it is reached.
            subject = self._cut(subject, prune(self.iteration.depth), DEEPEST)
        return run(step, subject)

    def _deepened(self, step: Part, tree: Tree[Any], run: Run) -> Any:
        self._deepens = True
        depths = [each for each in (step.setting("depth"), self.request.depth) if each is not None]
        results = run(step.changed(depth=min(depths, default=None)), tree)
        is_ours = tree.value.state is self.state
        return side_effect(self.request.report, results) if is_ours else results

    def _cut(self, tree: Tree[Any], cutting: Callable[[Any], Any], own_depth: int) -> Any:
        self.own_depth = max(own_depth, self.own_depth or 0)
        self.roots.append(tree.value.state)
        return inside(self.iteration.cut, tree, cutting)


def _searches_to_a_horizon(step: Part) -> bool:
    """With no evaluator it must reach the end, and one with `simulations` has its own limit."""
    has_a_limit = step.takes("simulations")
    return Fact.SEARCHES in step.facts and step.setting("evaluate") is not None and not has_a_limit


def _is_declared(tree: Tree[Any]) -> bool:
    return has_met(tree, Fact.GROWS) and all(step.facts for step in history(tree))


# --- The loop that every protocol shares: read a command, obey it, or say why not.


@define
class Server(ABC):
    """The engine's side of a protocol. Each of its `commands` is the method of that name."""

    commands: ClassVar[tuple[str, ...]]

    start: Any
    thinker: Thinker
    _write: Callable[[str], object]
    _voice: Lock = field(factory=Lock, init=False)

    def serve(self, lines: Iterable[str]) -> None:
        """Obey the lines, until `quit` or their end."""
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
        """Each command's name, in lower case, and the rest of its line."""

    def obey(self, name: str, argument: str) -> None:
        """Call the command's method. An unknown one is ignored."""
        if name in self.commands:
            getattr(self, name.replace(" ", "_"))(argument)

    @abstractmethod
    def refuse(self, name: str, error: LazytreeError) -> None:
        """Say, in the protocol's way, that a command failed."""

    def say(self, line: str) -> None:
        """Send a line, from any thread."""
        with self._voice:
            self._write(line)

    @classmethod
    def opens_with(cls, line: str) -> bool:
        """Whether a session that starts with this line is in this protocol."""
        return line.lower().partition(" ")[0] in (name.split()[0] for name in cls.commands)
