"""The features of many positions as one sparse matrix, and the way back from columns to weights."""

from array import array
from collections.abc import Iterable, Mapping
from math import isfinite
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from lazytree.errors import LazytreeError
from lazytree.evaluators.linear import Entries, Features, Linear
from lazytree.evaluators.network import Numbers
from lazytree.parts import as_written
from lazytree.search.scoring import zero
from lazytree.states.naming import game_name
from lazytree.wording import one_line

MOST_WEIGHTS = 50_000_000


class Design:
    """A row for each state that was added, and a column for each feature of one stage."""

    def __init__(self, features: Features, states: Iterable[Any] = ()) -> None:
        self.features = features
        self.form: type | None = None
        self._game: str | None = None
        self.offset: float = 0  # weights measure the lead over a draw
        self._names: dict[str, int] = {}
        self._columns, self._values = array("i"), array("f")
        self._ends, self._stages = array("q", [0]), array("i")
        for state in states:
            self.add(state)

    def add(self, state: Any) -> None:
        found = self.features(state)
        try:
            form, columns, values = self._read(found)
            if form is not (self.form or form) or not isfinite(sum(values)):
                raise ValueError
            self._columns.extend(columns)
            self._values.extend(values)
            self._stages.append(getattr(found, "stage", 0))
        except (TypeError, ValueError, OverflowError):
            raise LazytreeError(
                f"{as_written(self.features)} gave {one_line(repr(found), 80)} at {state!r}: "
                "features are finite numbers in a dict by name, in a list, or as Entries, "
                "and have the same form in every position"
            ) from None
        self._ends.append(len(self._columns))
        if self.form is None:
            self.form, self._game, self.offset = form, game_name(state), zero(state)

    def __len__(self) -> int:
        return len(self._stages)

    @property
    def stages(self) -> NDArray[np.int32]:
        return np.array(self._stages)

    @property
    def shape(self) -> tuple[int, int]:
        """Of the weights: the number of stages, and of columns."""
        columns = np.frombuffer(self._columns, np.int32)
        if not len(columns):
            raise LazytreeError("there is nothing to learn from: no position, or no feature in one")
        stages, width = int(self.stages.max()) + 1, int(columns.max()) + 1
        if min(columns.min(), self.stages.min()) < 0 or stages * width > MOST_WEIGHTS:
            raise LazytreeError(
                f"{as_written(self.features)} must number its stages and its entries from 0 up, "
                f"with at most {MOST_WEIGHTS:,} weights in all"
            )
        return stages, width

    def matrix(self) -> csr_array:
        """It shares its memory with the design, which cannot grow while it lives."""
        ends = np.frombuffer(self._ends, np.int64)
        ends = ends.astype(np.int32) if ends[-1] < 2**31 else ends  # or scipy copies the columns
        parts = (
            np.frombuffer(self._values, np.float32),
            np.frombuffer(self._columns, np.int32),
            ends,
        )
        return csr_array(parts, shape=(len(self), self.shape[1]))

    def matrix_by_stage(self, shape: tuple[int, int]) -> csr_array:
        """Like `matrix`, with columns of its own for each stage of weights of this shape."""
        rows, (stages, width) = self.matrix(), shape
        columns = rows.indices + width * np.repeat(self.stages, np.diff(rows.indptr))
        return csr_array(
            (rows.data.astype(float), columns, rows.indptr), (len(self), stages * width)
        )

    def linear(self, weights: Numbers, unit: float | None = None) -> Linear:
        """The evaluator with a row of `weights` for each stage, rounded to any `unit`."""
        rows = (np.rint(weights / unit).astype(int) if unit else weights).tolist()
        named = dict(zip(self._names, rows[0], strict=False))
        shaped = rows if self.form is Entries else named if self.form is Mapping else rows[0]
        return Linear(self.features, shaped, unit or 1, self._game, offset=self.offset)

    def weights(self, linear: Linear) -> Numbers:
        """The inverse of `linear`, with room for whatever this design has met besides."""
        rows = linear.weights if self.form is Entries else [linear.weights]
        if isinstance(linear.weights, Mapping):
            self._numbered(linear.weights)
            rows = [[linear.weights.get(name, 0) for name in self._names]]
        known = np.array(rows if linear.weights else [[]], float) * linear.unit
        spare = np.maximum(np.subtract(self.shape, known.shape), 0)
        return np.pad(known, [(0, spare[0]), (0, spare[1])])

    def _read(self, found: Any) -> "tuple[type, array[int], array[float]]":
        if isinstance(found, Entries):
            return Entries, array("i", found.indices), array("f", [found.sign]) * len(found.indices)
        if isinstance(found, Mapping):
            return Mapping, array("i", self._numbered(found)), array("f", found.values())
        values = array("f", found)
        return list, array("i", range(len(values))), values

    def _numbered(self, names: Iterable[str]) -> list[int]:
        if not all(isinstance(name, str) for name in names):
            raise TypeError  # JSON could not tell 1 from "1"
        return [self._names.setdefault(name, len(self._names)) for name in names]
