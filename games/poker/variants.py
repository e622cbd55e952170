"""The three games: their decks, their bets and their settings."""

import re
from fractions import Fraction
from math import inf
from numbers import Real
from typing import ClassVar, Self

from attrs import field, frozen

from games.poker.board import CHECK, Chips, Poker, Round
from lazytree import LazytreeError, replay

BET_SIZE = re.compile(r"\s*bet(?: *= *| +)([^\s:;]*?),?(?:[\s:;]+|$)", re.IGNORECASE)
SIZE = re.compile(r"[0-9]{1,9}(/[1-9][0-9]{0,8})?|[0-9]{0,9}\.[0-9]{1,9}")
SUITS = re.compile(r"\s*suits\b[\s:,;]*", re.IGNORECASE)


def _require_size(game: object, setting: object, bet: object) -> None:
    if not isinstance(bet, Real) or not 0 < float(bet) < inf:
        raise _bad_bet(bet)


def _bad_bet(bet: object) -> LazytreeError:
    return LazytreeError(f"the bet must be a number above 0, such as 2 or 1/2, not {bet!r}")


@frozen
class Kuhn(Poker):
    """Kuhn poker: three cards, and one bet that either player may make.

    >>> Kuhn.parse("K A check bet call").outcome()
    -2
    """

    bet: Chips = field(default=1, validator=_require_size)

    @property
    def deck(self) -> tuple[str, ...]:
        return "Q", "K", "A"

    @property
    def bets(self) -> tuple[Chips, ...]:
        return (self.bet,)

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read any size of bet, and then the cards and the moves so far.

        >>> AKQ.parse("bet=1/2: Q K bet call").outcome()
        Fraction(-3, 2)
        """
        if not (found := BET_SIZE.match(text)):
            return replay(cls(), text)
        if not SIZE.fullmatch(found[1]):
            raise _bad_bet(found[1])
        size = Fraction(found[1])
        return replay(cls(int(size) if size.denominator == 1 else size), text[found.end() :])


@frozen
class AKQ(Kuhn):
    """The ace-king-queen game: the first player may bet, and the second may call.

    >>> print(AKQ(bet=2).play("Q").play("K").play("bet"))
    First Q   Second K   pot 4   2 to call
    First bets
    """

    closing_checks: ClassVar[Round] = (CHECK,)


@frozen
class Leduc(Poker):
    """Leduc hold'em: six cards, two rounds of betting, and one card on the board.

    Suits decide nothing, so they are left out unless `suits` is set.

    >>> Leduc.parse("J K bet raise call J bet call").outcome()
    9
    """

    suits: bool = False

    may_raise: ClassVar[bool] = True

    @property
    def deck(self) -> tuple[str, ...]:
        return ("Js", "Jh", "Qs", "Qh", "Ks", "Kh") if self.suits else tuple("JJQQKK")

    @property
    def bets(self) -> tuple[Chips, ...]:
        return 2, 4

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read the word "suits" if they count, and then the cards and the moves so far."""
        found = SUITS.match(text)
        moves = re.sub(r"[][]", " ", text[found.end() if found else 0 :])  # as a view has the board
        return replay(cls(suits=bool(found)), moves)
