"""One side's clock, and how much of it a move may take."""

from typing import Self

from attrs import evolve, frozen

from lazytree.game import State
from lazytree.protocols import plies_left

USUAL_PLIES_LEFT = 60


@frozen
class GameClock:
    """The seconds `left`, the `increment` after each move, and a move's seconds in `overtime`.

    More time may come after so many `moves`. Each loses a `lag` on its way to the GUI.
    """

    left: float
    increment: float = 0
    overtime: float = 0
    moves: int | None = None
    lag: float = 0.1

    def share(self, state: State) -> float:
        """The seconds for this move: never half of what is left, and more early than late.

        A game may say how many `plies_left` it has at most. The last moves need the least thought.

        >>> from games.othello import Board
        >>> round(GameClock(300).share(Board()))
        15
        """
        moves = self.moves or plies_left(state, USUAL_PLIES_LEFT) / 2
        spare = max(self.left - self.lag * moves, 0)
        share = min(spare / (0.6 * moves + 2) + self.increment, self.left / 2)
        return share + max(self.overtime - self.lag, 0)

    def after(self, seconds: float) -> Self:
        return evolve(self, left=max(self.left - seconds, 0) + self.increment)
