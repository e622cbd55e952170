"""What minimax and alpha-beta give on a small tree, correctly and with each common mistake."""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import product
from math import inf
from operator import ge, gt
from typing import NamedTuple

from attrs import evolve, frozen

from lazytree.checks.faults import Mistake
from lazytree.checks.probing import Path, estimate, leaf_value
from lazytree.game import CHANCE, MAX, MIN
from lazytree.states.nested import Nested


@lru_cache(maxsize=10_000)
def minimax_value(state: Nested, depth: float = inf) -> float:
    """The value by the definition of minimax, with the mean at a chance node."""
    if depth == 0 or not state.moves():
        return leaf_value(state)
    values = [minimax_value(child, depth - 1) for child in state.below]
    if state.turn is CHANCE:
        return float(sum(odds * value for odds, value in zip(state.odds, values, strict=True)))
    return max(values) if state.turn is MAX else min(values)


class Solution(NamedTuple):
    value: float
    move: int | None
    built: set[Path]


@frozen
class Textbook:
    """Negamax with alpha-beta, with a setting wherever courses differ or students go wrong."""

    cuts: Callable[[float, float], bool] = ge
    floor: bool = False  # it fails hard: it never returns less than α
    ceiling: bool = False  # and it never returns more than β
    window: Callable[[float, float], tuple[float, float]] = lambda alpha, beta: (-beta, -alpha)
    first_window: tuple[float, float] = (-inf, inf)
    start: Callable[[Nested], float] = lambda state: -inf
    beats: Callable[[float, float], bool] = gt
    mover: Callable[[Nested, Nested], int] = lambda state, root: state.turn.sign
    leaf: Callable[[Nested, bool], float] = lambda state, is_at_the_limit: leaf_value(state)
    limit: Callable[[float], float] = lambda depth: depth

    def search(
        self,
        root: Nested,
        depth: float = inf,
        order: Callable[[Nested], Sequence[int]] = Nested.moves,
    ) -> Solution:
        built: set[Path] = set()
        choices: dict[Nested, int] = {}

        def negamax(state: Nested, alpha: float, beta: float, colour: int) -> float:
            built.add(state.path)
            is_at_the_limit = len(state.path) >= self.limit(depth)
            if is_at_the_limit or not state.moves():
                return colour * self.leaf(state, is_at_the_limit)
            if state.turn is CHANCE:
                values = (negamax(child, -inf, inf, colour) for child in state.below)
                return sum(odds * value for odds, value in zip(state.odds, values, strict=True))
            if self.mover(state, root) != colour:
                return -negamax(state, *self.window(alpha, beta), -colour)
            best = max(alpha, self.start(state)) if self.floor else self.start(state)
            for move in order(state):
                if self.beats(value := negamax(state.play(move), alpha, beta, colour), best):
                    best, choices[state] = value, move
                if self.cuts(alpha := max(alpha, best), beta):
                    return beta if self.ceiling else best
            return best

        colour = self.mover(root, root) or 1
        value = colour * negamax(root, *self.first_window, colour)
        return Solution(value, choices.get(root), built)


CORRECT = Textbook()
LENIENT = Textbook(cuts=gt, floor=True, ceiling=True)
"""Of all the correct variants, this one builds the most nodes."""
SHALLOW = evolve(LENIENT, window=lambda alpha, beta: (-inf, -alpha))
"""This one gives a child only its parent's bound, so it makes no deep cut."""

TOO_DEEP = Mistake("one ply too many", "At depth 1, evaluate the root's children.")
TOO_SHALLOW = Mistake("one ply too few", TOO_DEEP.advice)
ENDLESS = Mistake("a depth that never runs out", "Count it down, or else name it ply.")
ESTIMATED_END = Mistake("a finished game that is evaluated", "Test outcome() first, and return it.")


def mistakes(wrong_value: float) -> Iterator[tuple[Mistake, Textbook]]:
    """Each common mistake in each style of alpha-beta. `wrong_value` hints at a small infinity."""
    styles = list(product([ge, gt], [False, True], [False, True]))
    for mistake, searches in _variants(abs(wrong_value) or inf).items():
        for search, (cuts, floor, ceiling) in product(searches, styles):
            cuts = cuts if search.cuts is ge else search.cuts
            yield mistake, evolve(search, cuts=cuts, floor=floor, ceiling=ceiling)


def _variants(large: float) -> dict[Mistake, list[Textbook]]:
    return {
        Mistake("a best value that starts at 0", "Start it at −∞ for MAX, and at ∞ for MIN."): (
            _starting_at(0)
        ),
        Mistake("a window that starts at 0", "Start with α at −∞, and β at ∞."): [
            Textbook(first_window=window) for window in [(0, inf), (-inf, 0)]
        ],
        Mistake("an infinity that is too small", "A value may be any number, so use math.inf."): [
            *_starting_at(-large),
            Textbook(first_window=(-large, large)),
        ],
        Mistake("a cut after the first move", "Look at the test for a cut, and at α and β."): [
            Textbook(cuts=lambda alpha, beta: True)
        ],
        Mistake("the last value and not the best", "Keep the best value so far."): [
            Textbook(beats=lambda value, best: True, cuts=lambda alpha, beta: False)
        ],
        Mistake("a window that is not swapped", "Swap it and negate it, to give (−β, −α)."): [
            Textbook(window=lambda alpha, beta: (-alpha, -beta)),
            Textbook(window=lambda alpha, beta: (beta, alpha)),
        ],
        Mistake("a player on the wrong side", "MAX takes the greatest value, and MIN the least."): [
            Textbook(mover=lambda state, root: 1),
            Textbook(mover=lambda state, root: -1),
            Textbook(mover=lambda state, root: -state.turn.sign),
        ],
        Mistake("turns taken from the depth", "Ask each state for its turn."): [
            Textbook(mover=lambda state, root: (-1) ** len(state.path)),
            Textbook(mover=lambda state, root: (-1) ** len(state.path) * root.turn.sign),
        ],
        Mistake("the wrong side's sign", "Outcomes and estimates are all from MAX's side."): [
            *_signed(lambda state: True),
            *_signed(lambda state: bool(state.moves())),
            *_signed(lambda state: not state.moves()),
        ],
        Mistake("a bound taken for a tie", "Change the move only for a value that is better."): [
            Textbook(beats=ge)
        ],
        TOO_DEEP: [Textbook(limit=lambda depth: depth + 1)],
        TOO_SHALLOW: [
            Textbook(limit=lambda depth: depth - 1),
            Textbook(limit=lambda depth: max(1, depth - 1)),
        ],
        ENDLESS: [Textbook(limit=lambda depth: inf)],
        ESTIMATED_END: [
            Textbook(leaf=lambda state, _: estimate(state)),
            Textbook(leaf=lambda state, at_limit: (estimate if at_limit else leaf_value)(state)),
        ],
    }


def _starting_at(start: float) -> list[Textbook]:
    def where(test: Callable[[Nested], bool]) -> Textbook:
        return Textbook(start=lambda state: start if test(state) else -inf)

    return [
        where(lambda state: True),
        where(lambda state: state.turn is MAX),
        where(lambda state: state.turn is MIN),
        where(lambda state: not state.path),
    ]


def _signed(test: Callable[[Nested], bool]) -> list[Textbook]:
    """Searches that value the leaves that pass `test` for the mover, the other player, or MIN."""

    def by(sign: Callable[[Nested], int]) -> Textbook:
        return Textbook(
            leaf=lambda state, _: leaf_value(state) * (sign(state) if test(state) else 1)
        )

    return [by(lambda state: state.turn.sign), by(lambda state: -state.turn.sign), by(lambda _: -1)]
