"""Training a network: back-propagation gives the gradient of its error, and Adam descends it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, pairwise
from math import ceil
from typing import NamedTuple

import numpy as np
from attrs import evolve
from more_itertools import chunked, sliced

from lazytree.errors import LazytreeError, LimitError, require_count
from lazytree.evaluators.linear import Features
from lazytree.evaluators.network import Network, Numbers, read_inputs, weight_count
from lazytree.game import State
from lazytree.learn.datasets import Example
from lazytree.protocols import bounds_of
from lazytree.search.scoring import zero
from lazytree.states.naming import game_name

LEARNING_RATE, MINIBATCH_SIZE, MAX_WEIGHTS = 0.002, 128, 5_000_000
PASSES, MIN_STEPS = 20, 2000
BETA1, BETA2 = 0.9, 0.999

Batch = tuple[Numbers, Numbers]
"""Examples as a network takes them: a row of inputs for each, and its target output."""


def fit_network(
    features: Features,
    examples: Iterable[Example[State]],
    hidden: Sequence[int],
    passes: int | None,
    seed: int,
    progress: Callable[[range], Iterable[int]],
) -> Network:
    """The network after some `passes` through the examples, at a learning rate that falls to 0."""
    chunks = chunked(examples, 10_000)
    if not (first := next(chunks, [])):
        raise LazytreeError("there is nothing to learn from: no position")
    network = untrained(features, [state for state, _ in first], hidden, 1, seed)
    batch = _, targets = concatenate(batch_of(network, each) for each in chain([first], chunks))
    bound = max((abs(each - network.offset) for each in bounds_of(first[0].state) or ()), default=0)
    largest = float(abs(targets).max())
    # Unless the game's bounds hold every target, keep the targets where tanh is still steep.
    adam = Adam(evolve(network, reach=bound if bound >= largest > 0 else 1.5 * largest or 1))
    passes = passes or max(PASSES, MIN_STEPS // ceil(len(targets) / MINIBATCH_SIZE))
    for left in progress(range(passes, 0, -1)):
        adam = adam.epoch(batch, LEARNING_RATE * left / passes, seed)
    return adam.network


def gradient(network: Network, rows: Numbers, targets: Numbers) -> Numbers:
    """The gradient of half the mean squared error, by back-propagation."""
    *inputs, output = network.activations(rows)
    error = network.reach * output - targets[:, None]
    delta = error * network.reach * (1 - output**2) / len(rows)
    gradients: list[Numbers] = []
    for below, (weights, _) in zip(inputs[::-1], network.layers[::-1], strict=True):
        gradients = [(below.T @ delta).ravel(), delta.sum(axis=0), *gradients]
        if below is not rows:
            delta = delta @ weights.T * (below > 0)
    return np.concatenate(gradients)


class Adam(NamedTuple):
    """The optimiser's state: a network, and running means of its gradient and of the square."""

    network: Network
    mean: Numbers = np.zeros(())
    square: Numbers = np.zeros(())
    steps: int = 0

    def epoch(self, batch: Batch, rate: float, seed: int) -> "Adam":
        """One pass through the shuffled examples, with a step for each minibatch."""
        (rows, targets), adam = batch, self
        order = np.random.default_rng([abs(seed), self.steps]).permutation(len(rows))
        for chosen in sliced(order, MINIBATCH_SIZE):
            grad = gradient(adam.network, rows[chosen].astype(float), targets[chosen])
            adam = adam.step(grad, rate * len(chosen) / min(MINIBATCH_SIZE, len(rows)))
        return adam

    def step(self, grad: Numbers, rate: float) -> "Adam":
        """Move each weight by about `rate` if its gradient is steady, however large that is."""
        mean = BETA1 * self.mean + (1 - BETA1) * grad
        square = BETA2 * self.square + (1 - BETA2) * grad**2
        steps = self.steps + 1
        bias_correction = (1 - BETA2**steps) ** 0.5 / (1 - BETA1**steps)
        weights = self.network.weights - rate * bias_correction * mean / (np.sqrt(square) + 1e-8)
        return Adam(evolve(self.network, weights=weights), mean, square, steps)


def untrained(
    features: Features, states: Sequence[State], hidden: Iterable[int], reach: float, seed: int
) -> Network:
    """A network with small random weights, and an input for each feature of these states."""
    found = [] if hasattr(features, "batch") else map(features, states)
    names = tuple({name: 0 for each in found if isinstance(each, Mapping) for name in each})
    rows, _ = read_inputs(features, states[:1000], names)
    sizes = (rows.shape[1], *hidden, 1)
    for units in sizes[1:]:
        require_count("each of hidden", units, least=1)
    if weight_count(sizes) > MAX_WEIGHTS:
        raise LimitError(f"layers of sizes {sizes} pass the limit of {MAX_WEIGHTS:,} weights")
    random, blocks = np.random.default_rng(abs(seed)), []
    for inputs, units in pairwise(sizes):
        blocks += [random.normal(0, inputs**-0.5, inputs * units), np.zeros(units)]
    blocks[0] /= max(1, np.sqrt((rows**2).mean()))  # large inputs get small weights
    blocks[-2] /= 10  # so that the first estimates are near a draw
    weights, game = np.concatenate(blocks), game_name(states[0])
    return Network(features, sizes, weights, reach, names, game, offset=zero(states[0]))


def batch_of(network: Network, examples: Sequence[Example[State]]) -> Batch:
    if not examples:
        return np.zeros((0, network.sizes[0]), np.float32), np.zeros(0)
    rows, signs = network.inputs([state for state, _ in examples])
    targets = signs * [value - network.offset for _, value in examples]
    if not np.isfinite(targets).all():
        raise LazytreeError("an example's value is not a finite number")
    return rows.astype(np.float32), targets


def concatenate(batches: Iterable[Batch]) -> Batch:
    rows, targets = zip(*batches, strict=True)
    return np.concatenate(rows), np.concatenate(targets)
