"""Learning by temporal differences: play against yourself, and move toward what you saw later."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from functools import partial
from itertools import count, pairwise
from random import Random
from typing import Any, ClassVar, Self

import numpy as np
from attrs import evolve, frozen
from more_itertools import always_iterable, chunked

from lazytree.errors import require_count, require_share
from lazytree.evaluators.linear import Entries, Features, Linear
from lazytree.evaluators.network import Network
from lazytree.game import State
from lazytree.learn.backprop import RATE, Descent, Sheet, joined, sheet_of, untrained
from lazytree.learn.datasets import Exact
from lazytree.learn.regression import Design
from lazytree.learn.self_play import EXPLORE, SIDE_BY_SIDE, TRACE, Sparring
from lazytree.parallel.workers import completed
from lazytree.protocols import bounds_of
from lazytree.search.playouts import playout
from lazytree.search.scoring import zero

# --- The two kinds of evaluator that learn by temporal differences, and how each is corrected.

PASSES = 2
HALF_RATE = 8000
"""The number of games after which a network's rate has halved."""
LATEST = 0.05
"""The share of its games so far over which a network's weights are averaged."""


@frozen
class LinearPupil:
    evaluate: Linear
    rate: float | None
    games_a_step: ClassVar[int] = 20

    def after(self, sparring: Sparring, numbers: Sequence[int], executor: object = None) -> Self:
        """Take away the share `rate` of each example's error in turn, whatever their scale."""
        if not (shown := sparring.examples(self.evaluate, numbers)):
            return self
        design = Design(self.evaluate.features, (state for state, _ in shown))
        weights, rate = design.weights(self.evaluate), self.rate
        if rate is None:  # a table's entry is seldom met, and a plain feature at every move
            rate = 0.2 if design.form is Entries else 0.01
        rows, flat = design.matrix_by_stage(weights.shape), weights.reshape(-1)
        for (first, end), (_, value) in zip(pairwise(rows.indptr), shown, strict=True):
            columns, amounts = rows.indices[first:end], rows.data[first:end]
            if size := amounts @ amounts:
                error = value - design.offset - flat[columns] @ amounts
                np.add.at(flat, columns, rate * error / size * amounts)
        return evolve(self, evaluate=design.linear(weights))

    def fields(self) -> list[Any]:
        return list(fields_of(self.evaluate))

    def resumed(self, fields: list[Any]) -> Self:
        return evolve(self, evaluate=restored(self.evaluate.features, fields, self.evaluate.offset))


@frozen
class NetworkPupil:
    """It plays by a running mean of its latest weights, which cancels most of the luck in them."""

    evaluate: Network
    descent: Descent
    rate: float | None
    games_a_step: ClassVar[int] = 50

    def after(
        self, sparring: Sparring, numbers: Sequence[int], executor: Executor | None = None
    ) -> Self:
        """Descend the squared error of the games' examples, ever more gently as they add up."""
        tasks = chunked(numbers, SIDE_BY_SIDE)
        sheets = dict(completed(partial(_sheet, sparring, self.evaluate), tasks, executor))
        sheet, descent = joined(sheets[first] for first in sorted(sheets)), self.descent
        rate = (RATE if self.rate is None else self.rate) / (1 + numbers[0] / HALF_RATE)
        for _ in range(PASSES):
            descent = descent.through(sheet, rate, sparring.seed)
        share = min(1, len(numbers) / (LATEST * numbers[-1]))
        mean = (1 - share) * self.evaluate.weights + share * descent.network.weights
        return evolve(self, evaluate=evolve(self.evaluate, weights=mean), descent=descent)

    def fields(self) -> list[Any]:
        network, mean, square, steps = self.descent
        arrays = [np.asarray(each).tolist() for each in (network.weights, mean, square)]
        return [fields_of(self.evaluate), *arrays, steps]

    def resumed(self, fields: list[Any]) -> Self:
        stored, weights, mean, square, steps = fields
        network = restored(self.evaluate.features, stored, self.evaluate.offset)
        descent = Descent(evolve(network, weights=weights), np.array(mean), np.array(square), steps)
        return evolve(self, evaluate=network, descent=descent)


def new_pupil(
    features: Features, sparring: Sparring, hidden: Sequence[int], rate: float | None
) -> LinearPupil | NetworkPupil:
    """A network learns from some random games which features there are, and how large a win is."""
    if not hidden:
        return LinearPupil(Linear(features, {}, offset=zero(sparring.start)), rate)
    start, random = sparring.start, Random(sparring.seed)
    outcomes = bounds_of(start) or [playout(start, random) for _ in range(100)]
    met = evolve(sparring, plies=0, depth=1, explore=1, exact=None).examples(zero, range(10))
    reach = max(abs(each - zero(start)) for each in outcomes) or 1
    network = untrained(features, [state for state, _ in met], hidden, reach, sparring.seed)
    return NetworkPupil(network, Descent(network), rate)


def fields_of(evaluate: Linear | Network) -> Any:
    """All but its features and its offset, as plain data for a checkpoint: a network's by name."""
    if isinstance(evaluate, Linear):
        return [evaluate.weights, evaluate.unit, evaluate.game]
    named = {name: getattr(evaluate, name) for name in ("sizes", "reach", "names", "game")}
    return named | {"weights": evaluate.weights.tolist()}


def restored(features: Features, fields: Any, offset: float) -> Any:
    if isinstance(fields, dict):
        return Network(features, **fields, offset=offset)
    return Linear(features, *fields, offset=offset)


def _sheet(sparring: Sparring, network: Network, numbers: list[int]) -> tuple[int, Sheet]:
    return numbers[0], sheet_of(network, sparring.examples(network, numbers))


def temporal_differences(
    start: State,
    features: Features,
    *,
    hidden: int | Sequence[int] = (),
    rate: float | None = None,
    batch: int | None = None,
    plies: int | None = None,
    depth: int = 1,
    explore: float = EXPLORE,
    trace: float = TRACE,
    exact: Exact | None = None,
    seed: int = 0,
) -> Iterator[Any]:
    """Ever better evaluators, from nothing: each learns from a `batch` of the last one's games.

    Each is a `Linear`, or a `Network` with layers of so many `hidden` units. The settings from
    `plies` on are those of `self_play`.

    >>> from more_itertools import nth
    >>> from games.nim import Board
    >>> def to_move(board):
    ...     return {str(board.turn): 1}
    >>> evaluate = nth(temporal_differences(Board((5,)), to_move, rate=0.1, plies=0), 10)
    >>> round(evaluate(Board((5,))), 1)
    1.0
    """
    require_share("rate", rate or 0)
    require_count("batch", 1 if batch is None else batch, least=1)
    sparring = Sparring.of(start, plies, depth, explore, trace, exact, seed)

    def evaluators(pupil: LinearPupil | NetworkPupil) -> Iterator[Any]:
        for numbers in chunked(count(1), batch or pupil.games_a_step):
            pupil = pupil.after(sparring, numbers)
            yield pupil.evaluate

    return evaluators(new_pupil(features, sparring, list(always_iterable(hidden or ())), rate))
