"""Answer 12."""

from itertools import product

from attrs import frozen

from lazytree import MAX, MIN, IllegalMoveError, Turn


@frozen
class Kayles:
    pins: str = "XXXXX"
    turn: Turn = MAX

    def moves(self) -> list[tuple[int, int]]:
        throws = product(range(len(self.pins)), (1, 2))
        return [
            (first, count) for first, count in throws if self.pins.startswith("X" * count, first)
        ]

    def play(self, move: tuple[int, int]) -> "Kayles":
        if move not in self.moves():
            raise IllegalMoveError(move, self.moves())
        first, count = move
        pins = self.pins[:first] + "." * count + self.pins[first + count :]
        return Kayles(pins, MIN if self.turn is MAX else MAX)

    def outcome(self) -> int | None:
        return None if "X" in self.pins else 1 if self.turn is MIN else -1
