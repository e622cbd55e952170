"""Small games that hide information, and the strategies of the ace-king-queen game."""

from fractions import Fraction

from attrs import evolve, frozen

from games.poker import Kuhn
from lazytree import MAX, MIN, IllegalMoveError
from lazytree.hidden import Strategy


def bluffing(share):
    return Strategy({"A": "bet", "K": "check", "Q": {"bet": share, "check": 1 - share}})


def calling(share):
    king = {"call": share, "fold": 1 - share}
    return Strategy({"A after bet": "call", "K after bet": king, "Q after bet": "fold"})


THIRD = Fraction(1, 3)


@frozen
class Blind:
    """A matrix game in turns: MIN does not see MAX's row, and both have the same view."""

    payoffs: tuple = ((2, -1), (-1, 1))
    picks: tuple = ()

    @property
    def turn(self):
        return MIN if self.picks else MAX

    def moves(self):
        return range([len(self.payoffs), len(self.payoffs[0]), 0][len(self.picks)])

    def play(self, move):
        if move not in self.moves():
            raise IllegalMoveError(move, self.moves())
        return evolve(self, picks=(*self.picks, move))

    def outcome(self):
        return self.payoffs[self.picks[0]][self.picks[1]] if self.picks[1:] else None

    def view(self):
        return None


class Forgetful(Kuhn):
    """MAX forgets its card once it has checked."""

    def view(self):
        return "again" if len(self.rounds[0]) == 2 else super().view()


class Deaf(Kuhn):
    def view(self):
        return super().view().card


class Peeking(Kuhn):
    def view(self):
        return self.cards, self.rounds
