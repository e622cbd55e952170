"""Games with one fault each, of the kinds that people really write."""

from dataclasses import dataclass, field
from random import Random

from attrs import evolve, frozen

from docs.stones import Stones
from games import othello, tictactoe
from lazytree import CHANCE, MAX, MIN


@dataclass(frozen=True)
class HoldsAList:
    heaps: list = field(default_factory=lambda: [2, 2])
    turn: object = MAX

    def __hash__(self):
        return hash(tuple(self.heaps))

    def moves(self):
        return [heap for heap, size in enumerate(self.heaps) if size]

    def play(self, move):
        return HoldsAList([size - (heap == move) for heap, size in enumerate(self.heaps)])

    def outcome(self):
        return None if any(self.heaps) else 1


@dataclass(unsafe_hash=True)
class ChangesItselfNearTheEnd:
    left: int = 6
    turn: object = MAX
    moves, outcome = Stones.moves, Stones.outcome

    def play(self, move):
        if move not in self.moves():
            raise ValueError(move)
        after = self if move == self.left else ChangesItselfNearTheEnd(self.left, self.turn)
        after.left, after.turn = self.left - move, MIN if self.turn is MAX else MAX
        return after


class HasNoEquality:
    turn = MAX

    def __init__(self, left=3):
        self.left = left

    moves, outcome = Stones.moves, Stones.outcome

    def play(self, move):
        return HasNoEquality(self.left - move)


class Variant(Stones):
    """Stones whose `play` keeps the subclass."""

    def play(self, move):
        after = Stones.play(self, move)
        return evolve(self, left=after.left, turn=after.turn)


class OneShotMoves(Variant):
    def moves(self):
        return vars(self).setdefault("_moves", iter(Stones.moves(self)))


class TakesAnyMove(Variant):
    def play(self, move):
        return evolve(self, left=max(0, self.left - move))


class OutcomeIsNaN(Variant):
    def outcome(self):
        return None if self.left else float("nan")


class TurnIsText(Variant):
    def play(self, move):
        return TurnIsText(self.left - move, "MIN")


class RollsInPlay(Variant):
    dice = Random(0)

    def play(self, move):
        return evolve(self, left=self.left - self.dice.randint(1, self.left))


class ForgetsToPass(othello.Board):
    def moves(self):
        return tuple(move for move in super().moves() if move != othello.PASS)


class EndsOnlyWhenFull(othello.Board):
    def outcome(self):
        return super().outcome() if (self.black | self.white).bit_count() == 64 else None


class PlaysOnAfterAWin(tictactoe.Board):
    def moves(self):
        return [cell for cell, mark in enumerate(self.cells) if mark == "."]

    def play(self, move):
        return PlaysOnAfterAWin(super().play(move).cells)

    def canonical(self):
        return self


@frozen(eq=False)
class HashIsIdentity:
    """Walk down from 0; `hash(-1) == hash(-2)`, and the walk ends at -2."""

    at: int = 0
    turn = MAX

    def __hash__(self):
        return hash(self.at)

    def __eq__(self, other):
        return hash(self) == hash(other)

    def moves(self):
        return ["down"] if self.at > -2 else []

    def play(self, move):
        assert move in self.moves()
        return HashIsIdentity(self.at - 1)

    def outcome(self):
        return None if self.moves() else 1


@dataclass(frozen=True)
class ForgetsRepetition:
    """A draw on coming back to a square, but equality ignores where one has been."""

    at: int = 0
    been: frozenset = field(default=frozenset(), compare=False)
    turn = MAX

    def moves(self):
        return [] if self.at in self.been else ["left", "right"]

    def play(self, move):
        step = {name: 1 if name == "right" else -1 for name in self.moves()}[move]
        return ForgetsRepetition(self.at + step, self.been | {self.at})

    def outcome(self):
        return None if self.moves() else 0


@frozen
class Race:
    """Roll a die and step on, to square 8. A roll past the end has no play, and is a pass."""

    at: int = 0
    turn = CHANCE

    def moves(self):
        return range(1, 5) if self.at < 8 else []

    def probability(self, move):
        return 1 / 4

    def play(self, move):
        if move not in self.moves():
            raise ValueError(move)
        return evolve(self, at=self.at + move) if self.at + move <= 8 else self

    def outcome(self):
        return None if self.at < 8 else 1


class DropsARollWithNoPlay(Race):
    def moves(self):
        return [roll for roll in super().moves() if self.at + roll <= 8]


class ChangesAPrivateList:
    turn = MAX

    def __init__(self, heaps=(2, 2)):
        self._heaps = list(heaps)

    def __eq__(self, other):
        return self._heaps == other._heaps

    def __hash__(self):
        return hash(tuple(self._heaps))

    def moves(self):
        return [heap for heap, size in enumerate(self._heaps) if size]

    def play(self, move):
        self._heaps[move] -= 1
        return ChangesAPrivateList(self._heaps)

    def outcome(self):
        return None if self.moves() else 1


class Take:
    pass


class MovesWithoutNames(Variant):
    def moves(self):
        return [Take()]
