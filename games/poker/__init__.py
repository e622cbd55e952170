"""Three small pokers: the ace-king-queen game, Kuhn's, and Leduc hold'em."""

from games.poker.board import Hand, chart
from games.poker.variants import AKQ, Kuhn, Leduc

Board = Kuhn

__all__ = ["AKQ", "Board", "Hand", "Kuhn", "Leduc"]

# The command line reads this.
CHART = chart
