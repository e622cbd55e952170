"""What the files of a `Linear` and of a `Network` share: all but the shape of the weights."""

from collections.abc import Callable, Sequence
from math import isfinite
from pathlib import Path
from typing import Any

from more_itertools import always_iterable

from lazytree.errors import LazytreeError
from lazytree.game import State
from lazytree.parts import described
from lazytree.states.samples import Sample
from lazytree.storage.formats import LINEAR_FILE, NETWORK_FILE
from lazytree.storage.versioned import Format

Function = Callable[[Any], Any]

SAMPLED_PLIES = 100


def heading_of(evaluate: Any, start: State | None) -> dict[str, Any]:
    """The file holds no code: only the name of the features, and some estimates to know them by."""
    sample = Sample() if start is None else Sample.of(start, SAMPLED_PLIES, features=evaluate)
    heading = {"game": evaluate.game, "features": described(evaluate.features)}
    return heading | {"notes": evaluate.notes, "offset": evaluate.offset, "sample": sample.fields()}


def read_heading(
    path: Path, stored: dict[str, Any], features: Function | Sequence[Function], kind: str
) -> dict[str, Any]:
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
    try:
        return isfinite(sum(values, 0.0))  # as floats, or two huge whole numbers might cancel
    except (TypeError, OverflowError):
        return False
