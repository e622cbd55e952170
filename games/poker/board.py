"""The rules that the small pokers share, and what one player knows of a hand."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple, Self

from attrs import evolve, frozen

from lazytree import CHANCE, MAX, MIN, IllegalMoveError, Turn

RANKS = "JQKA"

CHECK, BET, FOLD, CALL, RAISE = "check", "bet", "fold", "call", "raise"
ANTE = 1


Chips = float | Fraction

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
        """The moves and the board's card so far, which both players have seen."""
        opening, *later = self.rounds
        turned = [f"[{self.board}]", *later[0]] if later else []
        return " ".join([*opening, *turned])

    def __str__(self) -> str:
        return f"{self.card} after {self.action}" if self.action else self.card


@frozen(kw_only=True)
class Poker:
    """The `cards` are MAX's, MIN's and then the board's. Each round has its own size of bet."""

    cards: tuple[str, ...] = ()
    rounds: tuple[Round, ...] = ()

    players: ClassVar = "First", "Second"
    draw_value = 0
    may_raise: ClassVar[bool] = False
    closing_checks: ClassVar[Round] = CHECK, CHECK

    @property
    def deck(self) -> tuple[str, ...]:
        raise NotImplementedError

    @property
    def bets(self) -> tuple[Chips, ...]:
        raise NotImplementedError

    @property
    def turn(self) -> Turn:
        if not self.rounds or (self._round_is_closed and len(self.rounds) < len(self.bets)):
            return CHANCE
        return MIN if len(self.rounds[-1]) % 2 else MAX

    def moves(self) -> tuple[str, ...]:
        if self.turn is CHANCE:
            return tuple(self._undealt)
        if self._is_over:
            return ()
        if BET not in self.rounds[-1]:
            return CHECK, BET
        return (FOLD, CALL, RAISE) if self.may_raise and self._last == BET else (FOLD, CALL)

    def probability(self, card: str) -> Fraction:
        return Fraction(self._undealt[card], self._undealt.total())

    def play(self, move: str) -> Self:
        if move not in self.moves():
            raise IllegalMoveError(move, self.moves())
        if self.turn is CHANCE:
            rounds = (*self.rounds, ()) if self.cards else ()  # betting opens at the second card
            return evolve(self, cards=(*self.cards, move), rounds=rounds)
        return evolve(self, rounds=(*self.rounds[:-1], (*self.rounds[-1], move)))

    def outcome(self) -> Any:  # it may be a Fraction, which mypy does not take for a float
        """The chips that MAX wins: the loser's stake."""
        if not self._is_over:
            return None
        if self._last == FOLD:
            return min(self.stakes) * self.turn.sign  # the folder has moved
        first, second = map(self._strength, self.cards[:2])
        return min(self.stakes) * ((first > second) - (first < second))

    def view(self) -> Hand:
        board = self.cards[2] if self.cards[2:] else None
        return Hand(self.cards[self.turn is MIN], board, self.rounds)

    def restarted(self) -> Self:
        return evolve(self, cards=(), rounds=())

    @property
    def stakes(self) -> tuple[Chips, Chips]:
        """What each player has put in the pot."""
        stakes: list[Chips] = [ANTE, ANTE]
        for size, moves in zip(self.bets, self.rounds, strict=False):
            for number, move in enumerate(moves):
                if move in (BET, RAISE, CALL):
                    stakes[number % 2] = max(stakes) + (0 if move == CALL else size)
        return stakes[0], stakes[1]

    def shown_to(self, side: Turn) -> str:
        """The table from one seat. The other card is seen only at a showdown."""
        is_a_showdown = self._is_over and self._last != FOLD
        return self._table([side is MAX or is_a_showdown, side is MIN or is_a_showdown])

    def __str__(self) -> str:
        return self._table([True, True])

    def _table(self, is_seen: list[bool]) -> str:
        seen = zip(self.players, self.cards, is_seen, strict=False)
        holdings = [f"{name} {card if shows else '?'}" for name, card, shows in seen]
        board = [f"board {card}" for card in self.cards[2:]]
        owed = max(self.stakes) - min(self.stakes)
        pot = [f"pot {sum(self.stakes)}", *[f"{owed} to call"] * (owed > 0 and not self._is_over)]
        betting = [
            ", ".join(f"{self.players[number % 2]} {move}s" for number, move in enumerate(moves))
            for moves in self.rounds
        ]
        return "\n".join(["   ".join([*holdings, *board, *pot]), *filter(None, betting)])

    def _strength(self, card: str) -> tuple[bool, int]:
        """A hand is stronger if it pairs the board, and after that if its rank is higher."""
        return any(card[0] == board[0] for board in self.cards[2:]), RANKS.index(card[0])

    @property
    def _undealt(self) -> Counter[str]:
        return Counter(self.deck) - Counter(self.cards)

    @property
    def _last(self) -> str | None:
        return self.rounds[-1][-1] if self.rounds and self.rounds[-1] else None

    @property
    def _round_is_closed(self) -> bool:
        return self._last == CALL or self.rounds[-1:] == (self.closing_checks,)

    @property
    def _is_over(self) -> bool:
        return self._last == FOLD or (self._round_is_closed and len(self.rounds) == len(self.bets))


def chart(hands: Iterable[Hand]) -> dict[Hand, tuple[str, str]]:
    """Each hand's cell in a chart of ranges: a row for the action so far, a column for the card."""
    return {hand: (hand.action or "to open", hand.card) for hand in sorted(hands, key=_order)}


def _order(hand: Hand) -> tuple[object, ...]:
    opening, *later = ([len(moves), *(move != "check" for move in moves)] for moves in hand.rounds)
    return len(later), opening, _from_the_top(hand.board or "A"), later, _from_the_top(hand.card)


def _from_the_top(card: str) -> tuple[int, str]:
    return -RANKS.index(card[0]), card
