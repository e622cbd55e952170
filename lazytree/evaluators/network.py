"""An evaluator that is a small neural network, and the file that holds its weights."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, wraps
from itertools import pairwise
from math import isfinite
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np
from attrs import field, frozen
from numpy.typing import ArrayLike, NDArray

from lazytree.errors import LazytreeError
from lazytree.evaluators.linear import Entries, Features, are_numbers, heading_of, read_heading
from lazytree.game import S, State
from lazytree.parts import as_written
from lazytree.storage.formats import NETWORK_FILE, checksum
from lazytree.wording import one_line

Numbers = NDArray[np.float64]

Inputs = tuple[Numbers, Numbers]
"""A row of numbers for each state, and a sign: 1 if the row is MAX's view, and −1 if MIN's."""


def _as_numbers(weights: ArrayLike) -> Numbers:
    return np.asarray(weights, float)


@frozen(eq=False, repr=False, slots=False)
class Network:
    """A multilayer perceptron over the `features`, with ReLU hidden units and one tanh output.

    The output is scaled by `reach`, and `offset` is added. `sizes` counts the inputs and then each
    layer's units. `weights` is one flat array. Named features are read in the order of `names`.

    >>> from games.nim import Board
    >>> doubling = Network(lambda board: board.heaps, sizes=(1, 1), weights=[0.02, 0], reach=100)
    >>> round(doubling(Board((3,))))
    6
    """

    features: Features
    sizes: tuple[int, ...] = field(converter=tuple[int, ...])
    weights: Numbers = field(converter=_as_numbers)
    reach: float = 1
    names: tuple[str, ...] = field(default=(), converter=tuple[str, ...])
    game: str | None = None
    notes: Mapping[str, object] = field(factory=dict)
    name: str | None = field(default=None, kw_only=True)
    offset: float = field(default=0, kw_only=True)

    def __call__(self, state: State) -> float:
        return self.batch([state])[0]

    def batch(self, states: Sequence[State]) -> list[float]:
        """The values of many states, which take little longer than one."""
        if not states:
            return []
        rows, signs = self.inputs(states)
        values = signs * self.reach * self.activations(rows)[-1][:, 0]
        rounded: list[float] = values.round(8).tolist()  # the last bits vary with a batch's size
        return [each + self.offset for each in rounded] if self.offset else rounded

    def activations(self, rows: Numbers) -> list[Numbers]:
        """The input rows, and then the output of each layer."""
        *hidden, (last_weights, last_bias) = self.layers
        found = [rows]
        for weights, biases in hidden:
            found.append(np.maximum(found[-1] @ weights + biases, 0))
        return [*found, np.tanh(found[-1] @ last_weights + last_bias)]

    @cached_property
    def layers(self) -> list[tuple[Numbers, Numbers]]:
        """The `weights` as a matrix and a row of biases for each layer."""
        layers, rest = [], self.weights
        for inputs, units in pairwise(self.sizes):
            block, rest = np.split(rest, [(inputs + 1) * units])
            layers.append((block[:-units].reshape(inputs, units), block[-units:]))
        return layers

    def inputs(self, states: Sequence[State]) -> Inputs:
        rows, signs = read_inputs(self.features, states, self.names)
        if rows.shape[1] != self.sizes[0]:
            raise LazytreeError(
                f"the network has {self.sizes[0]} inputs, but {as_written(self.features)} "
                f"gives {rows.shape[1]} at {states[0]!r}"
            )
        return rows, signs

    def save(self, path: str | PathLike[str], start: State | None = None) -> None:
        """Write the network as `Linear.save` writes weights."""
        shape = {"sizes": self.sizes, "names": self.names, "reach": self.reach}
        NETWORK_FILE.save(
            Path(path), **heading_of(self, start), **shape, weights=self.weights.tolist()
        )

    @classmethod
    def load(cls, path: str | PathLike[str], features: Features | Sequence[Features]) -> Self:
        """Read a network. Its file holds no code, so give its `features`, or a list with them."""
        match stored := NETWORK_FILE.load(Path(path)):
            case {
                "sizes": [int(), *_, 1] as sizes,
                "names": list(names),
                "reach": int() | float() as reach,
                "weights": list(weights),
            } if _match_sizes(sizes, weights) and are_numbers([reach]):
                heading = read_heading(Path(path), stored, features, "Network")
                named = tuple(map(str, names))
                return cls(sizes=sizes, weights=weights, reach=reach, names=named, **heading)
        raise NETWORK_FILE.damaged(Path(path), "damaged: a field is missing, or a weight is wrong")

    @property
    def __name__(self) -> str | None:
        """With a `name`, it is listed and printed as a function would be."""
        return self.name

    def __attrs_post_init__(self) -> None:
        if self.weights.shape != (wanted := weight_count(self.sizes),):
            raise LazytreeError(
                f"layers of sizes {self.sizes} need {wanted} weights, not {self.weights.size}"
            )

    def __repr__(self) -> str:
        weights = f"<weights, checksum {checksum(self.weights.tolist())[:12]}>"
        return f"Network({as_written(self.features)}, {self.sizes}, {weights}, {self.reach})"

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "layers"}

    def __deepcopy__(self, memo: object) -> Self:
        return self  # it never changes, and a match copies its players for every game


def batched(function: Callable[[Sequence[S]], Inputs]) -> Callable[[S], list[float]]:
    """Turn a function that gives `Inputs` for many states at once into features.

    A network calls it with whole batches. Any other caller gets one state's row, times its sign.
    """

    @wraps(function)
    def features(state: S) -> list[float]:
        (row,), (sign,) = function([state])
        return list((sign * row).tolist())

    vars(features)["batch"] = function
    return features


def read_inputs(features: Features, states: Sequence[State], names: Sequence[str]) -> Inputs:
    if batch := getattr(features, "batch", None):
        return _checked(batch(states), features, states)
    rows = []
    for state in states:
        found = features(state)
        rows.append([found.get(name, 0) for name in names] if isinstance(found, Mapping) else found)
        is_a_row = not isinstance(found, Entries) and are_numbers(rows[-1])
        if not (is_a_row and 0 < len(rows[-1]) == len(rows[0])):
            raise LazytreeError(
                f"{as_written(features)} gave {one_line(repr(found), 80)} at {state!r}: a network "
                "needs finite numbers, in a dict by name or in a list that is always as long"
            )
    return np.array(rows, float), np.ones(len(rows))


def _checked(found: Iterable[ArrayLike], features: Features, states: Sequence[State]) -> Inputs:
    with suppress(TypeError, ValueError):
        rows, signs = (np.asarray(each, float) for each in found)
        has_the_shape = rows.ndim == 2 and rows.shape[:1] == signs.shape == (len(states),)
        if has_the_shape and isfinite(rows.sum()):
            return rows, signs
    raise LazytreeError(
        f"{as_written(features)} must give a matrix of finite numbers with a row for each state, "
        f"and an array with a sign for each, but did not for the batch from {states[0]!r}"
    )


def weight_count(sizes: Sequence[int]) -> int:
    return sum((inputs + 1) * units for inputs, units in pairwise(sizes))


def _match_sizes(sizes: Sequence[int], weights: Sequence[object]) -> bool:
    are_counts = all(type(size) is int and size > 0 for size in sizes)
    return are_counts and len(weights) == weight_count(sizes) and are_numbers(weights)
