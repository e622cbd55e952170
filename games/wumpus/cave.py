"""The rooms of the cave, how chance fills them, and how a person describes a cave."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from lazytree import LazytreeError

Room = tuple[int, int]
"""Its column from the west and its row from the south, from 1."""

SIZE = 4
ROOMS = tuple((x, y) for x in range(1, SIZE + 1) for y in range(1, SIZE + 1))
ENTRANCE, *INNER_ROOMS = ROOMS
PIT_CHANCE = Fraction(1, 5)

STEPS = {"north": (0, 1), "east": (1, 0), "south": (0, -1), "west": (-1, 0)}
SHOOT = "shoot-"
GRAB, CLIMB = "grab", "climb"

WUMPUS, GOLD, PIT, FLOOR = "WGPF"

ROOM = r"(?:\( *)?([0-9]) *(?:, *)?([0-9])(?: *\))?"
CLAUSE = re.compile(rf"[\s,;:]*(wumpus|gold|pits?)(?:[ :=]|at)*((?:{ROOM}[\s,]*)*)", re.IGNORECASE)
EXAMPLE = '"wumpus 1,3 gold 2,3 pits 3,1 3,3"'


class Cave(NamedTuple):
    """Where everything is. The Wumpus, the gold and a pit may share a room."""

    wumpus: Room
    gold: Room
    pits: frozenset[Room] = frozenset()


@cache
def doors(room: Room) -> dict[str, Room]:
    """The rooms beside this one, keyed by their direction.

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


def odds_after(dug: Sequence[str]) -> dict[str, Fraction]:
    """The next chance moves and their probabilities, given those that have been made.

    Chance makes a cave in 17 moves: the Wumpus's room, the gold's, and then a pit or a floor for
    each room but the entrance.

    >>> odds_after(["W13", "G23"])
    {'F12': Fraction(4, 5), 'P12': Fraction(1, 5)}
    """
    return ODDS[len(dug)] if len(dug) < len(ODDS) else {}


def cave_of(dug: Sequence[str]) -> Cave:
    wumpus, gold, *rest = dug
    return Cave(_room(wumpus), _room(gold), frozenset(_room(each) for each in rest if PIT in each))


def read_cave(text: str) -> tuple[list[str], str]:
    """Return the chance moves that make the cave that `text` opens with, and the rest of it."""
    rooms: dict[str, list[Room]] = {WUMPUS: [], GOLD: [], PIT: []}
    if not CLAUSE.match(text):
        return [], text
    while found := CLAUSE.match(text):
        for room in ((int(x), int(y)) for x, y in re.findall(ROOM, found[2])):
            if room not in INNER_ROOMS:
                raise LazytreeError(
                    f"{found[1]} at {room}: rooms go up to 4,4, and the entrance, 1,1, is empty"
                )
            rooms[found[1][0].upper()].append(room)
        text = text[found.end() :]
    if len(rooms[WUMPUS]) != 1 or len(rooms[GOLD]) != 1:
        raise LazytreeError(f"a cave has one room for the Wumpus and one for the gold: {EXAMPLE}")
    ground = (_move(PIT if room in rooms[PIT] else FLOOR, room) for room in INNER_ROOMS)
    return [_move(WUMPUS, *rooms[WUMPUS]), _move(GOLD, *rooms[GOLD]), *ground], text.lstrip(" :")


def _move(thing: str, room: Room) -> str:
    return f"{thing}{room[0]}{room[1]}"


def _room(move: str) -> Room:
    return int(move[1]), int(move[2])


ODDS = [
    *(
        {_move(thing, room): Fraction(1, len(INNER_ROOMS)) for room in INNER_ROOMS}
        for thing in (WUMPUS, GOLD)
    ),
    *({_move(FLOOR, room): 1 - PIT_CHANCE, _move(PIT, room): PIT_CHANCE} for room in INNER_ROOMS),
]
"""The probabilities of each of the 17 chance moves."""
