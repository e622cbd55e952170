"""Exercise 15. A view must hold all that the player to move knows, and no more."""

from typing import Any

from games.poker import AKQ


class Game(AKQ):
    def view(self) -> Any:
        first, second = self.cards
        return " ".join([first, second, *self.rounds[0]])
