"""A whole game for lazytree: take 1 to 3 stones, and the last stone wins."""

from attrs import frozen

from lazytree import MAX, IllegalMoveError, Turn


@frozen
class Stones:
    left: int = 10
    turn: Turn = MAX

    def moves(self) -> range:
        return range(1, min(3, self.left) + 1)

    def play(self, move: int) -> "Stones":
        if move not in self.moves():
            raise IllegalMoveError(move, self.moves())
        return Stones(self.left - move, self.turn.rival)

    def outcome(self) -> int | None:
        if self.left:
            return None
        return self.turn.rival.sign


def fours(stones: Stones) -> float:
    """Whoever faces a multiple of four stones is losing."""
    return 0.5 if (stones.left % 4 != 0) == (stones.turn is MAX) else -0.5
