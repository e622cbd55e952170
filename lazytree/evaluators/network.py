"""An evaluator that is a small neural network, and the file that holds its weights."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, wraps
from itertools import pairwise
from math import isfinite
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
from attrs import field, frozen
from numpy.typing import NDArray

from lazytree.errors import LazytreeError
from lazytree.evaluators.linear import Entries, Features, are_numbers, heading_of, read_heading
from lazytree.game import State
from lazytree.parts import as_written
from lazytree.storage.formats import NETWORK_FILE, checksum
from lazytree.wording import one_line

Numbers = NDArray[np.float64]

Inputs = tuple[Numbers, Numbers]
"""A row of numbers for each state, and a sign: 1 if the row is MAX's view, and −1 if MIN's."""


def _as_numbers(weights: Any) -> Numbers:
    return np.asarray(weights, float)


@frozen(eq=False, repr=False, slots=False)
class Network:
    """Layers of rectified units over the `features`, and one output within `reach` of `offset`.

    `sizes` counts the inputs and then each layer's units. `weights` is one flat array. Features
    in a dict are read in the order of `names`.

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

    def __call__(self, state: Any) -> float:
        return self.batch([state])[0]

    def batch(self, states: Sequence[Any]) -> list[float]:
        """The values of many states, for little more than the price of one."""
        if not states:
            return []
        rows, signs = self.inputs(states)
        values = signs * self.reach * self.activations(rows)[-1][:, 0]
        rounded: list[float] = values.round(8).tolist()  # the last bits vary with a batch's size
        return [each + self.offset for each in rounded] if self.offset else rounded

    def activations(self, rows: Numbers) -> list[Numbers]:
        """The rows, and what each layer makes of them."""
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

    def inputs(self, states: Sequence[Any]) -> Inputs:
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
        """The file holds no code, so it needs its `features` again, or a list that has them."""
        match stored := NETWORK_FILE.load(Path(path)):
            case {
                "sizes": [int(), *_, 1] as sizes,
                "names": list(names),
                "reach": int() | float() as reach,
                "weights": list(weights),
            } if _fit(sizes, weights) and are_numbers([reach]):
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

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "layers"}

    def __deepcopy__(self, memo: object) -> Self:
        return self  # it never changes, and a match copies its players for every game


def batched(function: Callable[[Sequence[Any]], Inputs]) -> Callable[[Any], list[float]]:
    """Make features of a function that gives `Inputs` for many states at once.

    A network calls it as it is. Anything else gets the row of one state, times its sign.
    """

    @wraps(function)
    def features(state: Any) -> list[float]:
        (row,), (sign,) = function([state])
        return list((sign * row).tolist())

    vars(features)["batch"] = function
    return features


def read_inputs(features: Features, states: Sequence[Any], names: Sequence[str]) -> Inputs:
    if batch := getattr(features, "batch", None):
        return _checked_batch(batch(states), features, states)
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


def _checked_batch(found: Any, features: Features, states: Sequence[Any]) -> Inputs:
    with suppress(TypeError, ValueError):
        rows, signs = (np.asarray(each, float) for each in found)
        if (
            rows.ndim == 2
            and rows.shape[:1] == signs.shape == (len(states),)
            and isfinite(rows.sum())
        ):
            return rows, signs
    raise LazytreeError(
        f"{as_written(features)} must give a matrix of finite numbers with a row for each state, "
        f"and an array with a sign for each, but did not for the batch from {states[0]!r}"
    )


def weight_count(sizes: Sequence[int]) -> int:
    return sum((inputs + 1) * units for inputs, units in pairwise(sizes))


def _fit(sizes: Sequence[Any], weights: Sequence[Any]) -> bool:
    are_counts = all(type(size) is int and size > 0 for size in sizes)
    return are_counts and len(weights) == weight_count(sizes) and are_numbers(weights)
