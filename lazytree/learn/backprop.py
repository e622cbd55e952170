"""Training a network: the gradient of its squared error, and Adam's steps down that slope."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, pairwise
from math import ceil
from typing import Any, NamedTuple

import numpy as np
from attrs import evolve
from more_itertools import chunked, sliced

from lazytree.errors import LazytreeError, LimitError, require_count
from lazytree.evaluators.linear import Features
from lazytree.evaluators.network import Network, Numbers, read_inputs, weight_count
from lazytree.learn.datasets import Example
from lazytree.protocols import bounds_of
from lazytree.search.scoring import zero
from lazytree.states.naming import game_name

RATE, BATCH, MOST_WEIGHTS = 0.002, 128, 5_000_000
PASSES, FEWEST_STEPS = 20, 2000
MOMENTUM, MEMORY = 0.9, 0.999

Sheet = tuple[Numbers, Numbers]
"""Examples as a network takes them: rows of inputs, and the value of each from its own side."""


def gradient(network: Network, rows: Numbers, values: Numbers) -> Numbers:
    """The slope of half the mean squared error along each weight, by back-propagation."""
    *inputs, output = network.activations(rows)
    error = network.reach * output - values[:, None]
    blame = error * network.reach * (1 - output**2) / len(rows)
    slopes: list[Numbers] = []
    for below, (weights, _) in zip(inputs[::-1], network.layers[::-1], strict=True):
        slopes = [(below.T @ blame).ravel(), blame.sum(axis=0), *slopes]
        if below is not rows:
            blame = blame @ weights.T * (below > 0)
    return np.concatenate(slopes)


class Descent(NamedTuple):
    """A network, with Adam's running means of its slopes and of their squares."""

    network: Network
    mean: Any = 0
    square: Any = 0
    steps: int = 0

    def through(self, sheet: Sheet, rate: float, seed: int) -> "Descent":
        """One pass through the examples, shuffled, with a step for each batch."""
        (rows, values), descent = sheet, self
        order = np.random.default_rng([abs(seed), self.steps]).permutation(len(rows))
        for batch in sliced(order, BATCH):
            slope = gradient(descent.network, rows[batch].astype(float), values[batch])
            descent = descent.step(slope, rate * len(batch) / min(BATCH, len(rows)))
        return descent

    def step(self, slope: Numbers, rate: float) -> "Descent":
        """Each weight moves by about `rate` where its slope is steady, whatever its scale."""
        mean = MOMENTUM * self.mean + (1 - MOMENTUM) * slope
        square = MEMORY * self.square + (1 - MEMORY) * slope**2
        steps = self.steps + 1
        from_zero = (1 - MEMORY**steps) ** 0.5 / (1 - MOMENTUM**steps)
        weights = self.network.weights - rate * from_zero * mean / (np.sqrt(square) + 1e-8)
        return Descent(evolve(self.network, weights=weights), mean, square, steps)


def fitted(
    features: Features,
    examples: Iterable[Example],
    hidden: Sequence[int],
    passes: int | None,
    seed: int,
    progress: Callable[[range], Iterable[int]],
) -> Network:
    """The network after some `passes` through the examples, at a rate that falls to nothing."""
    batches = chunked(examples, 10_000)
    if not (first := next(batches, [])):
        raise LazytreeError("there is nothing to learn from: no position")
    network = untrained(features, [state for state, _ in first], hidden, 1, seed)
    sheet = _, values = joined(sheet_of(network, each) for each in chain([first], batches))
    bounds = [each - network.offset for each in bounds_of(first[0].state) or ()]
    # In tanh's straighter part, unless the game's bounds can hold every value.
    widest, bound = float(abs(values).max()), max(map(abs, bounds), default=0)
    descent = Descent(evolve(network, reach=bound if bound >= widest > 0 else 1.5 * widest or 1))
    passes = passes or max(PASSES, FEWEST_STEPS // ceil(len(values) / BATCH))
    for left in progress(range(passes, 0, -1)):
        descent = descent.through(sheet, RATE * left / passes, seed)
    return descent.network


def untrained(
    features: Features, states: Sequence[Any], hidden: Iterable[int], reach: float, seed: int
) -> Network:
    """A network with small random weights, for the features that these states have."""
    found = [] if hasattr(features, "batch") else map(features, states)
    names = tuple({name: 0 for each in found if isinstance(each, Mapping) for name in each})
    rows, _ = read_inputs(features, states[:1000], names)
    sizes = (rows.shape[1], *hidden, 1)
    for units in sizes[1:]:
        require_count("each of hidden", units, least=1)
    if weight_count(sizes) > MOST_WEIGHTS:
        raise LimitError(f"layers of sizes {sizes} pass the limit of {MOST_WEIGHTS:,} weights")
    random, blocks = np.random.default_rng(abs(seed)), []
    for inputs, units in pairwise(sizes):
        blocks += [random.normal(0, inputs**-0.5, inputs * units), np.zeros(units)]
    blocks[0] /= max(1, np.sqrt((rows**2).mean()))
    blocks[-2] /= 10  # so that it starts with no strong opinion
    weights, game = np.concatenate(blocks), game_name(states[0])
    return Network(features, sizes, weights, reach, names, game, offset=zero(states[0]))


def sheet_of(network: Network, examples: Sequence[Example]) -> Sheet:
    if not examples:
        return np.zeros((0, network.sizes[0]), np.float32), np.zeros(0)
    rows, signs = network.inputs([state for state, _ in examples])
    values = signs * [value - network.offset for _, value in examples]
    if not np.isfinite(values).all():
        raise LazytreeError("an example's value is not a finite number")
    return rows.astype(np.float32), values


def joined(sheets: Iterable[Sheet]) -> Sheet:
    rows, values = zip(*sheets, strict=True)
    return np.concatenate(rows), np.concatenate(values)
