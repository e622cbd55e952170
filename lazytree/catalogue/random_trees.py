"""A `random_tree` by name, as a game."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from lazytree.catalogue.quantities import read_depth, read_limit, read_number
from lazytree.errors import LazytreeError
from lazytree.game import State
from lazytree.states.uniform import Uniform, quantile
from lazytree.wording import plural

EXAMPLE = "random_tree:branching=3,depth=5"
EVALUATORS = [quantile]


def game(settings: str) -> Callable[[], Uniform]:
    """What gives the root of the tree with these settings.

    >>> game("branching=3, depth=5, best_first=0.9")()
    Uniform(branching=3, depth=5, seed=0, best_first=0.9, path=())
    """
    given: dict[str, Any] = {}
    for pair in filter(None, re.split(r"[\s,;]+", re.sub(r"\s*=\s*", "=", settings))):
        written, _, text = pair.partition("=")
        if (key := written.lower().replace("-", "_")) not in READERS or key in given:
            fault = f"{key} is set twice" if key in given else f'"{pair}" is no setting'
            raise LazytreeError(f"random_tree: {fault}; write {EXAMPLE},best_first=0.9,seed=1")
        try:
            given[key] = READERS[key](text)
        except LazytreeError as error:
            raise LazytreeError(f"random_tree, {key}: {error}") from None
    if not {"branching", "depth"} <= given.keys():
        raise LazytreeError(f"random_tree needs a branching and a depth, as in {EXAMPLE}")
    return partial(Uniform.root, **given)


def name_of(root: Uniform) -> str:
    """The name that `load_game` reads as this tree."""
    order = "" if root.best_first is None else f",best_first={float(root.best_first)!r}"
    seed = f",seed={root.seed}" if root.seed else ""
    return f"random_tree:branching={root.branching},depth={root.depth}{order}{seed}"


def require_deep_enough(state: State, depth: int) -> None:
    """A random tree's depth was asked for too, so the two must have been meant to agree."""
    if isinstance(state, Uniform) and depth > state.plies_left:
        left = plural(state.plies_left, "ply", "plies")
        raise LazytreeError(
            f"the tree ends after {left}, before depth {depth}: "
            f"lower `depth`, or give the tree depth={len(state.path) + depth}"
        )


def _read_seed(text: str) -> int:
    if not re.fullmatch(r"-?[0-9]{1,100}", text):
        raise LazytreeError(f'it must be a whole number, not "{text}"')
    return int(text)


READERS: dict[str, Callable[[str], object]] = {
    "branching": read_limit,
    "depth": read_depth,
    "best_first": partial(read_number, "a probability", most=1),
    "seed": _read_seed,
}
