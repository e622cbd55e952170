"""Temporal-difference learning: an evaluator plays itself and learns from what came later."""

from collections.abc import Iterable, Iterator, Sequence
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
from lazytree.game import S
from lazytree.learn.backprop import LEARNING_RATE, Adam, Batch, batch_of, concatenate, untrained
from lazytree.learn.datasets import Exact
from lazytree.learn.regression import DesignMatrix, Trained
from lazytree.learn.self_play import EXPLORE, SIDE_BY_SIDE, TRACE, SelfPlay, opening_plies
from lazytree.parallel.workers import completed
from lazytree.protocols import bounds_of
from lazytree.search.playouts import playout
from lazytree.search.scoring import zero

PASSES = 2
HALF_RATE = 8000
"""The number of games after which a network's learning rate has halved."""
AVERAGED = 0.05
"""The share of the games so far over which a network's weights are averaged."""


def temporal_differences(
    start: S,
    features: Features,
    *,
    hidden: int | Sequence[int] = (),
    rate: float | None = None,
    batch: int | None = None,
    plies: int | None = None,
    depth: int = 1,
    explore: float = EXPLORE,
    trace: float = TRACE,
    exact: Exact[S] | None = None,
    seed: int = 0,
) -> Iterator[Trained]:
    """An endless stream of evaluators. Each learns from a `batch` of the last one's games.

    Each is a `Linear`, or a `Network` whose `hidden` layers have these sizes. The settings from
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
    games = SelfPlay(start, opening_plies(start, plies), depth, explore, trace, exact, seed)

    def evaluators(learner: _LinearLearner | _NetworkLearner) -> Iterator[Trained]:
        for numbers in chunked(count(1), batch or learner.games_per_step):
            learner = learner.after(games, numbers)
            yield learner.evaluate

    return evaluators(new_learner(features, games, list(always_iterable(hidden or ())), rate))


def new_learner(
    features: Features, games: SelfPlay[S], hidden: Sequence[int] | None, rate: float | None
) -> "_LinearLearner | _NetworkLearner":
    """A learner that knows nothing yet."""
    start, random = games.start, Random(games.seed)
    if not hidden:
        return _LinearLearner(Linear(features, {}, offset=zero(start)), rate)
    # Some random games show which features there are, and how large an outcome can be.
    outcomes = bounds_of(start) or [playout(start, random) for _ in range(100)]
    met = evolve(games, plies=0, depth=1, explore=1, exact=None).examples(zero, range(10))
    reach = max(abs(each - zero(start)) for each in outcomes) or 1
    network = untrained(features, [state for state, _ in met], hidden, reach, games.seed)
    return _NetworkLearner(network, Adam(network), rate)


@frozen
class _LinearLearner:
    """It learns by the normalised least-mean-squares rule, so features may have any scale."""

    evaluate: Linear
    rate: float | None
    games_per_step: ClassVar[int] = 20

    def after(self, games: SelfPlay[S], numbers: Sequence[int], executor: object = None) -> Self:
        """Play these games, and correct the share `rate` of each example's error in turn."""
        if not (examples := games.examples(self.evaluate, numbers)):
            return self
        design = DesignMatrix(self.evaluate.features, (state for state, _ in examples))
        weights, rate = design.weights(self.evaluate), self.rate
        if rate is None:  # a table's entry is seldom met, but a plain feature is at every move
            rate = 0.2 if design.form is Entries else 0.01
        rows, flat = design.matrix_by_stage(weights.shape), weights.reshape(-1)
        for (first, end), (_, value) in zip(pairwise(rows.indptr), examples, strict=True):
            columns, amounts = rows.indices[first:end], rows.data[first:end]
            if size := amounts @ amounts:
                error = value - design.offset - flat[columns] @ amounts
                np.add.at(flat, columns, rate * error / size * amounts)
        return evolve(self, evaluate=design.linear(weights))

    def data(self) -> Iterable[object]:
        return to_data(self.evaluate)

    def resumed(self, data: Any) -> Self:
        linear = Linear(self.evaluate.features, *data, offset=self.evaluate.offset)
        return evolve(self, evaluate=linear)


@frozen
class _NetworkLearner:
    """It plays with a running mean of Adam's weights, which cancels most of the noise in them."""

    evaluate: Network
    adam: Adam
    rate: float | None
    games_per_step: ClassVar[int] = 50

    def after(
        self, games: SelfPlay[S], numbers: Sequence[int], executor: Executor | None = None
    ) -> Self:
        """Play these games, and descend their squared error at a rate that falls over time."""
        tasks = chunked(numbers, SIDE_BY_SIDE)
        batches = dict(completed(partial(_play, games, self.evaluate), tasks, executor))
        batch, adam = concatenate(batches[first] for first in sorted(batches)), self.adam
        rate = (LEARNING_RATE if self.rate is None else self.rate) / (1 + numbers[0] / HALF_RATE)
        for _ in range(PASSES):
            adam = adam.epoch(batch, rate, games.seed)
        share = min(1, len(numbers) / (AVERAGED * numbers[-1]))
        mean = (1 - share) * self.evaluate.weights + share * adam.network.weights
        return evolve(self, evaluate=evolve(self.evaluate, weights=mean), adam=adam)

    def data(self) -> Iterable[object]:
        network, mean, square, steps = self.adam
        arrays = [each.tolist() for each in (network.weights, mean, square)]
        return [to_data(self.evaluate), *arrays, steps]

    def resumed(self, data: Any) -> Self:
        stored, weights, mean, square, steps = data
        network = Network(self.evaluate.features, **stored, offset=self.evaluate.offset)
        adam = Adam(evolve(network, weights=weights), np.array(mean), np.array(square), steps)
        return evolve(self, evaluate=network, adam=adam)


def _play(games: SelfPlay[S], network: Network, numbers: list[int]) -> tuple[int, Batch]:
    """A worker's task. Its first number lets the results be put back in order."""
    return numbers[0], batch_of(network, games.examples(network, numbers))


def to_data(evaluate: Trained) -> list[object] | dict[str, object]:
    """An evaluator as plain data for a checkpoint, without its features and its offset."""
    if isinstance(evaluate, Linear):
        return [evaluate.weights, evaluate.unit, evaluate.game]
    named = {name: getattr(evaluate, name) for name in ("sizes", "reach", "names", "game")}
    return named | {"weights": evaluate.weights.tolist()}


def from_data(features: Features, data: Any, offset: float) -> Trained:
    if isinstance(data, dict):
        return Network(features, **data, offset=offset)
    return Linear(features, *data, offset=offset)
