"""Nim. The move `2:3` takes 3 stones from heap 2, counting the heaps from 1."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from attrs import frozen

from lazytree import MAX, MIN, Diagram, IllegalMoveError, LazytreeError, Turn, replay

__all__ = ["Board", "Take"]


class Take(NamedTuple):
    heap: int
    stones: int

    def __str__(self) -> str:
        return f"{self.heap}:{self.stones}"


@frozen
class Board:
    """Nim: take stones from one heap; the last stone wins."""

    heaps: tuple[int, ...] = (3, 4, 5)
    turn: Turn = MAX
    sooner_is_better = True
    draw_value = 0

    def moves(self) -> Iterator[Take]:
        for heap, size in enumerate(self.heaps, start=1):
            yield from (Take(heap, stones) for stones in range(size, 0, -1))

    def play(self, move: Take) -> "Board":
        heap, stones = move
        if not (0 < heap <= len(self.heaps) and 0 < stones <= self.heaps[heap - 1]):
            raise IllegalMoveError(move, self.moves())
        heaps = (*self.heaps[: heap - 1], self.heaps[heap - 1] - stones, *self.heaps[heap:])
        return Board(heaps, self.turn.rival)

    def outcome(self) -> int | None:
        if any(self.heaps):
            return None
        return 1 if self.turn is MIN else -1

    def canonical(self) -> "Board":
        return Board(tuple(sorted(size for size in self.heaps if size)), self.turn)

    def diagram(self) -> Diagram:
        return Diagram(
            (str(size) if size > 10 else "X" * size for size in self.heaps), look="stones"
        )

    def __str__(self) -> str:
        return f"heaps {' '.join(map(str, self.heaps))}\n{self.turn} to move"

    def _repr_svg_(self) -> str:
        return self.diagram().svg()

    @staticmethod
    def parse(text: str) -> "Board":
        """Read the sizes of the heaps, as in `1 3 5 7`, or the moves so far, as in `1:2 3:1`."""
        sizes = re.findall(r"[^\s,;()\[\]]+", text)
        if ":" in text or not sizes:
            return replay(Board(), text)
        for size in sizes:
            if not re.fullmatch(r"[0-9]{1,4}", size):
                raise LazytreeError(f'"{size}" is not a heap of 0 to 9999 stones')
        return Board(tuple(map(int, sizes)))
