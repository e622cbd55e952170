"""Answer 1."""

from attrs import frozen

from lazytree import MAX, MIN, IllegalMoveError, Turn


@frozen
class Coins:
    row: tuple[int, ...] = (2, 9, 1, 5)
    lead: int = 0
    turn: Turn = MAX

    def moves(self) -> list[str]:
        return ["left", "right"][: len(self.row)]

    def play(self, move: str) -> "Coins":
        if move not in self.moves():
            raise IllegalMoveError(move, self.moves())
        row = self.row
        coin, rest = (row[0], row[1:]) if move == "left" else (row[-1], row[:-1])
        if self.turn is MAX:
            return Coins(rest, self.lead + coin, MIN)
        return Coins(rest, self.lead - coin, MAX)

    def outcome(self) -> int | None:
        return None if self.row else self.lead
