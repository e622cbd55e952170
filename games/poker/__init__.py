"""Three small pokers: the ace-king-queen game, Kuhn's, and Leduc hold'em."""

from games.poker.hands import Hand, chart
from games.poker.variants import AKQ, Kuhn, Leduc

Board = Kuhn

__all__ = ["AKQ", "Board", "Hand", "Kuhn", "Leduc"]

# For the command line.
CHART = chart
