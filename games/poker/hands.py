"""What one player knows of a hand of poker."""

from collections.abc import Iterable
from typing import NamedTuple

RANKS = "JQKA"

Round = tuple[str, ...]
"""The moves of one round of betting. The first player opens each round."""


class Hand(NamedTuple):
    """One's own `card`, the `board` once it is turned, and the `rounds` of betting.

    >>> print(Hand("K", "Q", (("bet", "call"), ("check",))))
    K after bet call [Q] check
    """

    card: str
    board: str | None
    rounds: tuple[Round, ...]

    @property
    def action(self) -> str:
        """All that both players have seen, in order."""
        opening, *later = self.rounds
        turned = [f"[{self.board}]", *later[0]] if later else []
        return " ".join([*opening, *turned])

    def __str__(self) -> str:
        return f"{self.card} after {self.action}" if self.action else self.card


def chart(hands: Iterable[Hand]) -> dict[Hand, tuple[str, str]]:
    """A player reads a strategy as ranges: a row for the action so far, a column for each card."""
    return {hand: (hand.action or "to open", hand.card) for hand in sorted(hands, key=_order)}


def _order(hand: Hand) -> tuple[object, ...]:
    opening, *later = ([len(moves), *(move != "check" for move in moves)] for moves in hand.rounds)
    return len(later), opening, _from_the_top(hand.board or "A"), later, _from_the_top(hand.card)


def _from_the_top(card: str) -> tuple[int, str]:
    return -RANKS.index(card[0]), card
