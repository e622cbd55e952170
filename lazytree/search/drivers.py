"""Drivers, which choose the windows that the root is searched with."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, NoReturn

from attrs import evolve

from lazytree.errors import PipelineError, require_amount
from lazytree.game import GameTree, State
from lazytree.node import Node
from lazytree.parts import Fact, as_written, has_met
from lazytree.search.layers import Layer, Search
from lazytree.search.result import Found, Result, conclude
from lazytree.search.scoring import HIGHEST, LOWEST, Score, estimated, just_above, just_below
from lazytree.tree import Tree
from lazytree.watching import Stateful


class Driver(Stateful, ABC):
    """A driver calls a search with windows of its choice, and makes a `Result` of the answers."""

    needs_a_table: ClassVar[bool] = False

    @abstractmethod
    def drive(self, search: Search, tree: Tree[Node[Any]]) -> Result:
        """Call `search(tree, alpha, beta)` as often as needed, and `conclude` what it found."""

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"

    def __call__(self, *misplaced: object) -> NoReturn:
        raise PipelineError(f"{self} is a driver: write alphabeta(evaluate, driver={self})")


class Aspiration(Driver):
    """Aspiration windows: search within `width` of a guess, and again if the value lies outside.

    Each value becomes the next guess, so under `deepen` each depth starts from the last.

    >>> from lazytree import alphabeta, from_nested, pipe
    >>> pipe([[3, 12], [2, 4]], from_nested, alphabeta(driver=Aspiration(1, guess=9))).value
    3
    """

    def __init__(self, width: float, guess: float = 0) -> None:
        require_amount("width", width)
        self._width, self._guess = width, estimated(guess)

    def drive(self, search: Search, tree: Tree[Node[State]]) -> Result:
        sign, value, tempo = self._guess
        alpha = just_below((sign, value - self._width, tempo))
        beta = just_above((sign, value + self._width, tempo))
        reached, _ = found = search(tree, alpha, beta)
        if reached <= alpha:
            found = search(tree, LOWEST, just_above(reached))
        elif reached >= beta:
            found = search(tree, just_below(reached), HIGHEST)
        self._guess = found[0]
        return conclude(found)

    def __repr__(self) -> str:
        _, guess, _ = self._guess
        return f"Aspiration({self._width!r}{f', {guess=}' if guess else ''})"


class MTDf(Driver):
    """MTD(f): bring two bounds on the value together by null-window searches from a guess.

    It needs a transposition table. Each value becomes the next guess. An evaluator with few
    distinct values needs few passes.

    >>> from lazytree import alphabeta, from_nested, pipe
    >>> from lazytree.search import transposition_table
    >>> search = alphabeta(layers=[transposition_table()], driver=MTDf())
    >>> pipe([[3, 12], [2, 4]], from_nested, search)
    Result(value=3, line=(0, 0), decided=True)
    """

    needs_a_table = True

    def __init__(self, guess: float = 0) -> None:
        self._guess: Score = estimated(guess)

    def drive(self, search: Search, tree: Tree[Node[State]]) -> Result:
        lower, guess, upper = LOWEST, self._guess, HIGHEST
        while lower < upper:
            beta = max(guess, just_above(lower))
            guess, _ = search(tree, just_below(beta), beta)
            lower, upper = (lower, guess) if guess < beta else (guess, upper)
        self._guess = guess
        # Two bounds that meet give the value, but only a window around it gives the line.
        return conclude(search(tree, just_below(guess), just_above(guess)))

    def __repr__(self) -> str:
        _, guess, _ = self._guess
        return f"MTDf({guess=})" if guess else "MTDf()"


def driven(
    search: Search, tree: GameTree, layers: Sequence[Layer], driver: Driver | None
) -> Result:
    """Search the root, with the full window unless there is a driver.

    If a layer or a stage guesses, the result is marked as not `solved`.
    """
    _require_driver(driver, layers)
    guesses = has_met(tree, Fact.GUESSES) or any(Fact.GUESSES in each.facts for each in layers)
    is_inside = True  # whether the latest search of the root found a score inside its window

    def checked(subtree: GameTree, alpha: Score, beta: Score) -> Found:
        nonlocal is_inside
        found = search(subtree, alpha, beta)
        if subtree is tree:
            is_inside = alpha < found[0] < beta
        return found

    result = _drive(driver, checked if guesses else search, tree) if driver else None
    # A guess depends on the window, so the value may fall outside one that was sure to hold it.
    if result is None or not is_inside:
        result = conclude(search(tree, LOWEST, HIGHEST))
    return evolve(result, solved=False) if guesses else result


def _drive(driver: Driver, search: Search, tree: GameTree) -> Result:
    if not isinstance(result := driver.drive(search, tree), Result):
        raise PipelineError(f"{driver}.drive must return a Result: write conclude(search(...))")
    return result


def _require_driver(driver: object, layers: Sequence[Layer]) -> None:
    if not isinstance(driver, Driver | None):
        raise PipelineError(
            f"{as_written(driver)} is not a driver: use Aspiration(width), MTDf() or BestMoves(n), "
            "or an instance of your own subclass of Driver"
        )
    # A layer that declares nothing may be a table.
    has_no_table = all(each.facts and Fact.REMEMBERS not in each.facts for each in layers)
    if driver and driver.needs_a_table and has_no_table:
        raise PipelineError(
            f"{driver} would repeat all its work at every pass: add layers=[transposition_table()]"
        )
