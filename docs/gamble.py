"""A whole game of hidden information, small enough to see where sampling goes wrong."""

from fractions import Fraction

from attrs import frozen

from lazytree import CHANCE, MAX, IllegalMoveError, Turn

FACES = "heads", "tails"


@frozen
class Gamble:
    """A coin is tossed out of sight. Settle for 1, or gamble 2 on calling it."""

    history: tuple[str, ...] = ()

    players = ("Caller",)

    @property
    def turn(self) -> Turn:
        return MAX if self.history else CHANCE

    def moves(self) -> tuple[str, ...]:
        match self.history:
            case () | (_, "gamble"):
                return FACES
            case (_,):
                return "settle", "gamble"
        return ()

    def probability(self, face: str) -> Fraction:
        return Fraction(1, 2)

    def play(self, move: str) -> "Gamble":
        if move not in self.moves():
            raise IllegalMoveError(move, self.moves())
        return Gamble((*self.history, move))

    def outcome(self) -> int | None:
        match self.history:
            case (_, "settle"):
                return 1
            case (coin, "gamble", call):
                return 2 if call == coin else -2
        return None

    def view(self) -> str:
        return "to call" if "gamble" in self.history else "to choose"
