"""An evaluator that adds up weighted features, and the files that hold weights."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import starmap
from math import isfinite
from operator import mul
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Self

from attrs import field, frozen
from more_itertools import always_iterable

from lazytree.errors import LazytreeError
from lazytree.game import State
from lazytree.parts import as_written, described
from lazytree.states.samples import Sample
from lazytree.storage.formats import LINEAR_FILE, NETWORK_FILE, Format, Stored, checksum

SAMPLED_PLIES = 100


class Entries(NamedTuple):
    """Sparse features: the `indices` of a few entries in the weight table of this `stage`.

    Each entry counts `sign` times, so with −1 for MIN both sides can share the tables.
    """

    indices: Sequence[int]
    sign: float = 1
    stage: int = 0


class Terms(Mapping[str, float]):
    """Named features that are computed on demand: `Linear` asks only for those with a weight.

    >>> dict(Terms({"least": min, "most": max}, [3, 4, 5]))
    {'least': 3, 'most': 5}
    """

    def __init__(self, functions: Mapping[str, Callable[[Any], float]], subject: object) -> None:
        self.functions, self.subject = functions, subject

    def __getitem__(self, name: str) -> float:
        return self.functions[name](self.subject)

    def __iter__(self) -> Iterator[str]:
        return iter(self.functions)

    def __len__(self) -> int:
        return len(self.functions)

    def __repr__(self) -> str:
        return f"<Terms {dict(self)}>"


FeatureValues = Mapping[str, float] | Sequence[float] | Entries

Features = Callable[[Any], FeatureValues]
"""A function that describes a game's state by named numbers, a list of numbers, or `Entries`."""


@frozen(repr=False)
class Linear:
    """The sum of each feature times its weight, times `unit`. A weight that is missing is 0.

    The `offset` is added to that, and a learner sets it to the game's `draw_value`. The `weights`
    are a dict or a list, as the features are. For `Entries`, they are a table for each stage.

    >>> from games.nim import Board
    >>> Linear(lambda board: {"stones": sum(board.heaps)}, {"stones": 0.5})(Board())
    6.0
    """

    features: Features
    weights: Any = field(hash=False)
    unit: float = 1
    game: str | None = None
    notes: Mapping[str, object] = field(factory=dict, eq=False)
    name: str | None = field(default=None, eq=False, kw_only=True)
    offset: float = field(default=0, kw_only=True)

    @property
    def __name__(self) -> str | None:
        """With a `name`, it is listed and printed as a function would be."""
        return self.name

    def __call__(self, state: State) -> float:
        found, weights = self.features(state), self.weights
        try:
            if isinstance(found, Entries):
                total = _sum_of(found, weights) if weights else 0
            elif isinstance(found, Terms):
                total = _weighted(found, weights)
            elif isinstance(found, Mapping):
                total = sum(weights.get(name, 0) * value for name, value in found.items())
            else:
                total = sum(starmap(mul, zip(weights, found, strict=True))) if weights else 0
            return total * self.unit + self.offset
        except (TypeError, AttributeError, KeyError, ValueError, OverflowError) as error:
            raise LazytreeError(
                f"the weights do not fit what {as_written(self.features)} gives "
                f"at {state!r}: {error}"
            ) from None

    def save(self, path: str | PathLike[str], start: State | None = None) -> None:
        """Write the weights atomically, compressed if the name ends in .gz.

        With the game's `start`, the commands can tell later that its rules or features changed.
        """
        LINEAR_FILE.save(
            Path(path), **heading_of(self, start), unit=self.unit, weights=self.weights
        )

    @classmethod
    def load(cls, path: str | PathLike[str], features: Features | Sequence[Features]) -> Self:
        """Read a file of weights. It holds no code, so give its `features`, or a list with them."""
        match stored := LINEAR_FILE.load(Path(path)):
            case {"unit": unit, "weights": list() | dict() as weights}:
                if are_numbers([unit]) and _are_weights(weights):
                    heading = read_heading(Path(path), stored, features, "Linear")
                    return cls(weights=weights, unit=unit, **heading)
        raise LINEAR_FILE.damaged(
            Path(path), "damaged: a field is missing, or a weight is not a number"
        )

    def __repr__(self) -> str:
        is_small = len(self.weights) <= 12 and are_numbers(_values(self.weights))
        weights = self.weights if is_small else f"<weights, checksum {checksum(self.weights)[:12]}>"
        unit = "" if self.unit == 1 else f", unit={self.unit}"
        offset = f", offset={self.offset}" if self.offset else ""
        return f"Linear({as_written(self.features)}, {weights}{unit}{offset})"

    def __deepcopy__(self, memo: object) -> Self:
        return self  # it never changes, and a match copies its players for every game


def _sum_of(entries: Entries, tables: Sequence[Sequence[float]]) -> float:
    indices, sign, stage = entries
    try:
        return sign * sum(map(tables[stage].__getitem__, indices))
    except IndexError:  # training never met this stage or this entry
        table = tables[min(stage, len(tables) - 1)]
        return sign * sum(table[index] for index in indices if index < len(table))


def _weighted(terms: Terms, weights: Mapping[str, float]) -> float:
    functions, subject = terms.functions, terms.subject
    if not weights.keys() <= functions.keys():
        raise ValueError(
            f"it has no {' or '.join(name for name in weights if name not in functions)}"
        )
    return sum([weight * functions[name](subject) for name, weight in weights.items()])


def _are_weights(weights: Iterable[object]) -> bool:
    rows = _values(weights)
    return are_numbers(rows) or all(isinstance(row, list) and are_numbers(row) for row in rows)


def _values(weights: Iterable[object]) -> Iterable[object]:
    return weights.values() if isinstance(weights, Mapping) else weights


# What the files of a `Linear` and of a `Network` have in common


def heading_of(evaluate: Any, start: State | None) -> dict[str, object]:
    """A file holds no code. It names the features, and keeps some estimates to know them by."""
    sample = Sample() if start is None else Sample.of(start, SAMPLED_PLIES, features=evaluate)
    heading = {"game": evaluate.game, "features": described(evaluate.features)}
    return heading | {"notes": evaluate.notes, "offset": evaluate.offset, "sample": sample.fields()}


def read_heading(
    path: Path, stored: Stored, features: Features | Sequence[Features], kind: str
) -> Stored:
    """The inverse of `heading_of`, given the features again, or a list that has them."""
    known = {described(each): each for each in always_iterable(features)}
    match stored:
        case {
            "game": str() | None as game,
            "features": str(name),
            "notes": dict(notes),
            "offset": offset,
        } if are_numbers([offset]):
            if name in known:
                return {"game": game, "features": known[name], "notes": notes, "offset": offset}
            raise LazytreeError(
                f"{path} has weights for the features {name}, not for "
                f'{" or ".join(known) or "none"}: write {kind}.load("{path}", {name}) in a file '
                "of your own, and use that evaluator"
            )
    raise LINEAR_FILE.damaged(path, "damaged: a field is missing")


def format_of(path: Path) -> Format:
    return NETWORK_FILE if NETWORK_FILE.is_named_in(path) else LINEAR_FILE


def are_numbers(values: Any) -> bool:
    """Whether `values`, which may be anything, is a collection of finite numbers."""
    try:
        return isfinite(sum(values, 0.0))  # as floats, or two huge whole numbers might cancel
    except (TypeError, OverflowError):
        return False
