"""From what the explorer has perceived to the chance of death in each room, by Bayes' rule.

Pits cause only breezes and the Wumpus only stenches, so the two are inferred separately.
"""

from collections.abc import Set
from fractions import Fraction
from functools import lru_cache, partial
from typing import NamedTuple

from attrs import frozen
from more_itertools import powerset

from games.wumpus.cave import ENTRANCE, INNER_ROOMS, PIT_CHANCE, ROOMS, Room, beside
from lazytree.hidden import Belief

Rooms = frozenset[Room]

ZERO = Fraction(0)


@frozen
class Notes:
    """All that the explorer knows: the rooms it `visited`, its percepts, and where it `shot`."""

    room: Room = ENTRANCE
    visited: frozenset[Room] = frozenset()
    breezes: frozenset[Room] = frozenset()
    stenches: frozenset[Room] = frozenset()
    glitter: Room | None = None
    has_gold: bool = False
    shot: frozenset[Room] = frozenset()
    heard_a_scream: bool = False
    spent: int = 0

    @property
    def has_arrow(self) -> bool:
        return not self.shot

    def percepts(self, room: Room) -> list[str]:
        felt = {
            "breeze": room in self.breezes,
            "stench": room in self.stenches,
            "glitter": room == self.glitter,
        }
        return [name for name, is_felt in felt.items() if is_felt]


class Danger(NamedTuple):
    """The chance of a pit in a room, and of a live Wumpus."""

    pit: Fraction
    wumpus: Fraction

    @property
    def risk(self) -> Fraction:
        """The chance of dying there: 0 if the room is safe, and 1 if it is proved deadly."""
        return 1 - (1 - self.pit) * (1 - self.wumpus)


def dangers(notes: Notes) -> dict[Room, Danger]:
    """The exact danger of every room, over all the caves that fit the notes.

    >>> breezes = frozenset({(1, 2), (2, 1)})
    >>> dangers(Notes(visited=breezes | {(1, 1)}, breezes=breezes))[2, 2].pit
    Fraction(25, 29)
    """
    pits = _pit_chances(notes.visited, notes.breezes)
    lair = (
        {}
        if notes.heard_a_scream
        else dict(_wumpus_belief(notes.visited, notes.stenches, notes.shot))
    )
    return {room: Danger(pits[room], lair.get(room, ZERO)) for room in ROOMS}


@lru_cache(maxsize=4096)
def _pit_chances(visited: Rooms, breezes: Rooms) -> dict[Room, Fraction]:
    """The chance of a pit in each room. Away from the breezes, it is 0 or the prior."""
    cleared = visited.union([ENTRANCE], *map(beside, visited - breezes))
    suspects = frozenset().union(*map(beside, breezes)) - cleared
    belief = Belief(
        {
            pits: PIT_CHANCE ** len(pits) * (1 - PIT_CHANCE) ** len(suspects - pits)
            for pits in map(frozenset, powerset(suspects))
        }
    )
    for room in sorted(breezes):
        belief = belief.given(partial(_has_one_of, beside(room)), f"of a breeze at {room}")
    by_default = {room: ZERO if room in cleared else PIT_CHANCE for room in ROOMS}
    return by_default | {room: belief.chance(partial(_has_one_of, {room})) for room in suspects}


@lru_cache(maxsize=4096)
def _wumpus_belief(visited: Rooms, stenches: Rooms, shot: Rooms) -> Belief[Room]:
    """Where the Wumpus is, if it lives."""

    def fits(lair: Room) -> bool:
        return lair not in visited | shot and beside(lair) & visited == stenches

    return Belief(INNER_ROOMS).given(fits, f"of a stench at {sorted(stenches)} alone")


def _has_one_of(rooms: Set[Room], pits: Rooms) -> bool:
    return not pits.isdisjoint(rooms)
