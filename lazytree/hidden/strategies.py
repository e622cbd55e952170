"""A behavioural strategy: for each view of the game, how often to make each move."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from lazytree.errors import LazytreeError, PipelineError
from lazytree.game import MAX, Turn
from lazytree.states.notation import require_distinct_names
from lazytree.states.outcomes import odds_fault
from lazytree.states.secrecy import view_name
from lazytree.wording import listed, one_line

Number = float | Fraction
"""A probability or a payoff. Whole numbers and fractions stay exact."""

Mix = dict[str, float]
"""The probability of each move, by its name."""


class Strategy(Mapping[str, Mix]):
    """One player's mix of moves at each view. A single move in place of a mix is always made.

    A view or a move may be given as itself or by its name.

    >>> honest = Strategy({"A": "bet", "K": "check", "Q": "check"})
    >>> honest.but({"Q": {"bet": 0.25, "check": 0.75}})["Q"]
    {'bet': 0.25, 'check': 0.75}
    """

    __slots__ = ("_mixes",)

    def __init__(self, mixes: Mapping[Any, object]) -> None:
        if not isinstance(mixes, Mapping):
            raise PipelineError(f"a strategy maps views to moves, unlike {one_line(mixes, 60)}")
        self._mixes = {view_name(view): _checked(view, mix) for view, mix in mixes.items()}

    @classmethod
    def trusted(cls, mixes: dict[str, Mix]) -> Strategy:
        """Make a strategy without the checks, for a solver that makes one at every iteration."""
        strategy = cls({})
        strategy._mixes = mixes
        return strategy

    def but(self, changes: Mapping[Any, object]) -> Strategy:
        """The same strategy, with other mixes at some of its views."""
        changed = Strategy(changes)
        if unknown := [view for view in changed if view not in self]:
            known = one_line(", ".join(self))
            raise LazytreeError(f'the strategy has no view "{unknown[0]}"; it has {known}')
        return Strategy.trusted(self._mixes | changed._mixes)

    def odds(self, view: object, moves: Sequence[object]) -> list[float]:
        """The probability of each of the legal `moves`, in their order."""
        name, legal = view_name(view), list(map(str, moves))
        require_distinct_names(name, moves)
        if (mix := self._mixes.get(name)) is None:
            raise LazytreeError(
                f'the strategy says nothing of the view "{name}"; legal there: {listed(legal)}'
            )
        if wrong := [move for move in mix if move not in legal]:
            raise LazytreeError(
                f'the strategy has "{wrong[0]}" at the view "{name}"; legal there: {listed(legal)}'
            )
        return [mix.get(move, 0) for move in legal]

    def __getitem__(self, view: object) -> Mix:
        return dict(self._mixes[view_name(view)])

    def __iter__(self) -> Iterator[str]:
        return iter(self._mixes)

    def __len__(self) -> int:
        return len(self._mixes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Strategy) and self._played() == other._played()

    def __hash__(self) -> int:
        return hash(self._played())

    def _played(self) -> frozenset[tuple[str, str, float]]:
        mixes = self._mixes.items()
        return frozenset((view, move, p) for view, mix in mixes for move, p in mix.items() if p)

    def __deepcopy__(self, memo: object) -> Strategy:
        return self

    def __repr__(self) -> str:
        return f"Strategy({self._mixes})"


class Pair(NamedTuple):
    """A strategy for MAX and one for MIN."""

    first: Strategy
    second: Strategy

    def of(self, side: Turn) -> Strategy:
        return self.first if side is MAX else self.second


Model = Mapping[Any, object] | None
"""A `Strategy`, the mapping to make one of, or None for a player that moves at random."""


def read_model(model: Model) -> Strategy | None:
    if isinstance(model, Pair):
        raise PipelineError("a Pair holds two strategies: write *pair, pair.first or pair.second")
    return model if model is None or isinstance(model, Strategy) else Strategy(model)


def odds_by(model: Strategy | None, view: object, moves: Sequence[object]) -> Sequence[Number]:
    return [Fraction(1, len(moves))] * len(moves) if model is None else model.odds(view, moves)


def normalised(weights: list[float]) -> list[float]:
    """Scale the weights so that they sum to 1. If all are 0, each gets an equal share."""
    total = sum(weights)
    return [weight / total for weight in weights] if total else [1 / len(weights)] * len(weights)


def _checked(view: object, mix: object) -> Mix:
    if isinstance(mix, list | set):
        raise LazytreeError(f'the strategy at the view "{view_name(view)}": give {{move: share}}')
    if not isinstance(mix, Mapping):
        return {str(mix): 1}
    if fault := odds_fault(list(mix.values()) or [0]):
        raise LazytreeError(f'the strategy at the view "{view_name(view)}": {fault}')
    return {str(move): share for move, share in mix.items()}
