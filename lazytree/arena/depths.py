"""Depth against depth: a schedule for the experiment, and the headings to add it up under."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import product, repeat

from lazytree.game import MAX, MIN, Turn
from lazytree.records.record import GameRecord

SHALLOWER = "shallower"


def all_against_all(names: Sequence[str], games: int) -> Iterator[list[tuple[str, str]]]:
    """A round robin in which each player also meets itself."""
    return repeat(list(product(names, names)), (games + 1) // 2)


def name_of(depth: int) -> str:
    return f"depth {depth}"


def depths_of(game: GameRecord) -> tuple[int, ...]:
    return tuple(int(name.split()[-1]) for name in game.players)


def by_depth(game: GameRecord) -> Iterator[tuple[Hashable, Turn]]:
    """MAX's view under the two depths, and the shallower search's under their difference."""
    first, second = depths_of(game)
    yield (first, second), MAX
    if first != second:
        shallower = MAX if first < second else MIN
        yield (SHALLOWER, abs(first - second)), shallower
        yield SHALLOWER, shallower
