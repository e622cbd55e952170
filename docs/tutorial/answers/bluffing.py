"""Answer 15."""

from typing import Any

from games.poker import AKQ
from lazytree import MAX


class Game(AKQ):
    def view(self) -> Any:
        first, second = self.cards
        return " ".join([first if self.turn is MAX else second, *self.rounds[0]])
