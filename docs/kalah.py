"""Kalah for lazytree: sow seeds anticlockwise, and fill your store."""

import re
from typing import Self

from attrs import evolve, frozen

from lazytree import MAX, MIN, IllegalMoveError, LazytreeError, Turn, replay
from lazytree.evaluators import Linear

Side = tuple[int, ...]
"""A player's pits in the order of sowing, and then the store."""

PITS = r"((?: *[0-9]{1,3}\b)+) *"


@frozen
class Board:
    """Kalah: a last seed in your own store earns another turn."""

    south: Side = (4, 4, 4, 4, 4, 4, 0)
    north: Side = (4, 4, 4, 4, 4, 4, 0)
    turn: Turn = MAX

    players = "South", "North"
    draw_value = 0

    def moves(self) -> list[int]:
        mine, _ = self.sides
        return [pit for pit, seeds in enumerate(mine[:-1], start=1) if seeds]

    def play(self, pit: int) -> Self:
        if pit not in self.moves():
            raise IllegalMoveError(pit, self.moves())
        mine, theirs = swept(*sown(*self.sides, pit))
        south, north = (mine, theirs) if self.turn is MAX else (theirs, mine)
        turn = self.turn if goes_again(self, pit) else self.turn.rival
        return evolve(self, south=south, north=north, turn=turn)

    def outcome(self) -> int | None:
        return None if self.moves() else sum(self.south) - sum(self.north)

    # That is the whole protocol. The rest is for stronger searches and for people.

    @property
    def sides(self) -> tuple[Side, Side]:
        """The mover's, and the other."""
        return (self.south, self.north) if self.turn is MAX else (self.north, self.south)

    def priority(self, pit: int) -> tuple[bool, int]:
        """Extra turns first, and then the pits nearest the store."""
        return goes_again(self, pit), pit

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read the moves so far, or both sides and who moves, as in "3 3 0 / 3 3 0 / S"."""
        if "/" not in text:
            return replay(cls(), text)
        if parts := re.fullmatch(f"{PITS}/{PITS}/ *([SN]) *", text.upper()):
            south, north = (tuple(map(int, side.split())) for side in parts.groups()[:2])
            if len(south) == len(north) > 1:
                return cls(*swept(south, north), MAX if parts[3] == "S" else MIN)
        raise LazytreeError(f'"{text}" is not two equal sides and S or N, as in 3 3 0 / 3 3 0 / S')

    def __str__(self) -> str:
        rows = self.north[-2::-1], self.south[:-1]
        north, south = ("".join(f"{seeds:3}" for seeds in row) for row in rows)
        stores = f"{self.north[-1]:2}{' ' * len(south)}{self.south[-1]:3}"
        return f"  {north}\n{stores}\n  {south}\n{self.players[self.turn is MIN]} to move"


def sown(mine: Side, theirs: Side, pit: int) -> tuple[Side, Side]:
    """A last seed in an empty pit of your own takes the seeds opposite, if there are any."""
    ring, store, at = [*mine, *theirs[:-1]], len(mine) - 1, pit - 1
    seeds, ring[at] = ring[at], 0
    for _ in range(seeds):
        at = (at + 1) % len(ring)
        ring[at] += 1
    if at < store and ring[at] == 1 and ring[-1 - at]:
        ring[store] += 1 + ring[-1 - at]
        ring[at] = ring[-1 - at] = 0
    return tuple(ring[: store + 1]), (*ring[store + 1 :], theirs[-1])


def swept(mine: Side, theirs: Side) -> tuple[Side, Side]:
    """Once either side's pits are empty, each player stores what is left."""
    if any(mine[:-1]) and any(theirs[:-1]):
        return mine, theirs
    empty = (0,) * (len(mine) - 1)
    return (*empty, sum(mine)), (*empty, sum(theirs))


def goes_again(board: Board, pit: int) -> bool:
    """Whether the last seed falls in the mover's store."""
    mine, _ = board.sides
    return (pit + mine[pit - 1]) % (2 * len(mine) - 1) == len(mine)


def stores(board: Board) -> int:
    return board.south[-1] - board.north[-1]


def features(board: Board) -> dict[str, int]:
    pits = sum(board.south[:-1]) - sum(board.north[:-1])
    return {"stores": stores(board), "pits": pits, "tempo": board.turn.sign}


weighted = Linear(features, {"stores": 1, "pits": 0.25, "tempo": 2})

# For the command line.
EVALUATORS = [stores, weighted]
FEATURES = [features]
