"""Exercise 15. A view must hold all that the player to move knows, and no more."""

from typing import Any

from games.poker import AKQ


class Game(AKQ):
    def view(self) -> Any:
        """`cards` has the first player's and then the second's, and `rounds` the betting."""
        return self.cards, self.rounds
