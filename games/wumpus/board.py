"""The rules of the Wumpus world, as an immutable position."""

import re
from fractions import Fraction
from typing import ClassVar, Self

from attrs import Factory, evolve, frozen

from games.wumpus import maps
from games.wumpus.cave import (
    CLIMB,
    ENTRANCE,
    GRAB,
    SHOOT,
    STEPS,
    Cave,
    Room,
    beside,
    cave_of,
    doors,
    flight,
    odds_after,
    read_cave,
)
from games.wumpus.inference import Notes
from lazytree import CHANCE, MAX, IllegalMoveError, Turn, replay

GOLD, DEATH, ACTION, ARROW = 1000, -1000, 1, 10
INITIALS = {way[0]: way for way in STEPS}


@frozen
class Board:
    """The Wumpus world: find the gold in a dark cave, and climb out alive.

    Chance first digs the cave, move by move. Then MAX plays alone.

    >>> Board.parse("wumpus 1,3 gold 2,1 pits 3,1: east grab west climb").outcome()
    996
    """

    dug: tuple[str, ...] = ()
    cave: Cave | None = None
    notes: Notes = Factory(Notes)
    has_left: bool = False

    players: ClassVar = ("Explorer",)
    draw_value = 0

    @property
    def turn(self) -> Turn:
        return CHANCE if self.cave is None else MAX

    def moves(self) -> tuple[str, ...]:
        if self.cave is None:
            return tuple(odds_after(self.dug))
        if self.outcome() is not None:
            return ()
        notes, ways = self.notes, doors(self.notes.room)
        shots = [SHOOT + way for way in ways if notes.has_arrow]
        grab, climb = [GRAB] * (notes.room == notes.glitter), [CLIMB] * (notes.room == ENTRANCE)
        return *ways, *shots, *grab, *climb

    def probability(self, move: str) -> Fraction:
        return odds_after(self.dug)[move]

    def play(self, move: str) -> Self:
        if move not in self.moves():
            raise IllegalMoveError(move, self.moves())
        if self.cave is not None:
            return evolve(self, notes=_after(self.notes, move, self.cave), has_left=move == CLIMB)
        if odds_after(dug := (*self.dug, move)):
            return evolve(self, dug=dug)
        cave = cave_of(dug)
        return evolve(self, dug=(), cave=cave, notes=_entering(self.notes, ENTRANCE, cave))

    def outcome(self) -> int | None:
        if self._cause_of_death:
            return DEATH - self.notes.spent
        return GOLD * self.notes.has_gold - self.notes.spent if self.has_left else None

    def view(self) -> Notes:
        return self.notes

    def shown_to(self, side: Turn) -> str:
        """The explorer's beliefs on the map, and the true cave once the game is over."""
        return maps.of_beliefs(self.notes) if self.outcome() is None else str(self)

    def parse_move(self, text: str) -> str:
        """A direction may be cut to its first letter, as in "n" and "shoot n"."""
        typed = "-".join(INITIALS.get(word, word) for word in re.split(r"[-_\s]+", text.lower()))
        if not (named := [move for move in self.moves() if move.lower() == typed]):
            raise IllegalMoveError(text, self.moves())
        return named[0]

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read a cave, as in "wumpus 1,3 gold 2,3 pits 3,1 3,3", and then any moves."""
        dug, moves = read_cave(text)
        return replay(replay(cls(), dug), moves)

    def __str__(self) -> str:
        if self.cave is None:
            return " ".join(["digging:", *self.dug])
        fate = self._cause_of_death or ("climbed out" if self.has_left else "is exploring")
        return f"{maps.of_the_cave(self.cave, self.notes)}\nThe explorer {fate}."

    @property
    def _cause_of_death(self) -> str | None:
        room, cave = self.notes.room, self.cave
        if cave and room == cave.wumpus and not self.notes.heard_a_scream:
            return "was eaten by the Wumpus"
        return "fell into a pit" if cave and room in cave.pits else None


def _after(notes: Notes, move: str, cave: Cave) -> Notes:
    notes = evolve(notes, spent=notes.spent + ACTION)
    if move.startswith(SHOOT):
        shot = frozenset(flight(notes.room, move.removeprefix(SHOOT)))
        return evolve(
            notes, shot=shot, heard_a_scream=cave.wumpus in shot, spent=notes.spent + ARROW
        )
    if move == GRAB:
        return evolve(notes, has_gold=True, glitter=None)
    return notes if move == CLIMB else _entering(notes, doors(notes.room)[move], cave)


def _entering(notes: Notes, room: Room, cave: Cave) -> Notes:
    return evolve(
        notes,
        room=room,
        visited=notes.visited | {room},
        breezes=notes.breezes | {room} if beside(room) & cave.pits else notes.breezes,
        stenches=notes.stenches | {room} if cave.wumpus in beside(room) else notes.stenches,
        glitter=room if room == cave.gold and not notes.has_gold else notes.glitter,
    )
