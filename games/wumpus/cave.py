"""The rooms of the cave, what is in them, and the moves between them."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from typing import NamedTuple

Room = tuple[int, int]
"""Its column from the west and its row from the south, from 1."""

SIZE = 4
ROOMS = tuple((x, y) for x in range(1, SIZE + 1) for y in range(1, SIZE + 1))
ENTRANCE, *INNER_ROOMS = ROOMS
PIT_CHANCE = Fraction(1, 5)

STEPS = {"north": (0, 1), "east": (1, 0), "south": (0, -1), "west": (-1, 0)}
SHOOT = "shoot-"
GRAB, CLIMB = "grab", "climb"


class Cave(NamedTuple):
    """Where everything is. The Wumpus, the gold and a pit may share a room."""

    wumpus: Room
    gold: Room
    pits: frozenset[Room] = frozenset()


@cache
def doors(room: Room) -> dict[str, Room]:
    """The rooms beside this one, by the way there.

    >>> doors((1, 1))
    {'north': (1, 2), 'east': (2, 1)}
    """
    x, y = room
    around = {way: (x + east, y + north) for way, (east, north) in STEPS.items()}
    return {way: other for way, other in around.items() if other in ROOMS}


@cache
def beside(room: Room) -> frozenset[Room]:
    return frozenset(doors(room).values())


def flight(room: Room, way: str) -> Iterator[Room]:
    """The rooms that an arrow passes through."""
    while way in doors(room):
        yield (room := doors(room)[way])
