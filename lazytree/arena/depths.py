"""Depth against depth: a schedule for the experiment, and the headings to add it up under."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import product, repeat

from lazytree.arena.records import GameRecord
from lazytree.game import MAX, MIN, Turn

SHALLOWER = "shallower"


def all_against_all(names: Sequence[str], games: int) -> Iterator[list[tuple[str, str]]]:
    """A round robin in which each player also meets itself."""
    return repeat(list(product(names, names)), (games + 1) // 2)


def by_depth(game: GameRecord) -> Iterator[tuple[Hashable, Turn]]:
    """For players named by their depths: MAX's view under both, the shallower's under the gap."""
    first, second = map(int, game.players)
    yield (first, second), MAX
    if first != second:
        shallower = MAX if first < second else MIN
        yield (SHALLOWER, abs(first - second)), shallower
        yield SHALLOWER, shallower
