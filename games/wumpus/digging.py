"""How chance makes a cave, in 17 small moves, and how a person describes one."""

import re
from collections.abc import Sequence
from fractions import Fraction

from games.wumpus.cave import INNER_ROOMS, PIT_CHANCE, Cave, Room
from lazytree import LazytreeError

WUMPUS, GOLD, PIT, FLOOR = "WGPF"

ROOM = r"(?:\( *)?([0-9]) *(?:, *)?([0-9])(?: *\))?"
CLAUSE = re.compile(rf"[\s,;:]*(wumpus|gold|pits?)(?:[ :=]|at)*((?:{ROOM}[\s,]*)*)", re.IGNORECASE)
EXAMPLE = '"wumpus 1,3 gold 2,3 pits 3,1 3,3"'


def odds_after(dug: Sequence[str]) -> dict[str, Fraction]:
    """The next moves of chance: the Wumpus's room, the gold's, and then a pit or a floor for each.

    >>> odds_after(["W13", "G23"])
    {'F12': Fraction(4, 5), 'P12': Fraction(1, 5)}
    """
    if len(dug) < 2:
        thing = GOLD if dug else WUMPUS
        return {_move(thing, room): Fraction(1, len(INNER_ROOMS)) for room in INNER_ROOMS}
    if not (undug := INNER_ROOMS[len(dug) - 2 :]):
        return {}
    return {_move(FLOOR, undug[0]): 1 - PIT_CHANCE, _move(PIT, undug[0]): PIT_CHANCE}


def cave_of(dug: Sequence[str]) -> Cave:
    wumpus, gold, *rest = dug
    return Cave(_room(wumpus), _room(gold), frozenset(_room(each) for each in rest if PIT in each))


def read_cave(text: str) -> tuple[list[str], str]:
    """The moves of chance that dig the cave which `text` opens with, if any, and the rest of it."""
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
