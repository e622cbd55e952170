"""Scores and Elo ratings from game records, with their confidence intervals."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import accumulate, groupby
from math import inf, log10, sqrt
from operator import add
from statistics import fmean

from attrs import astuple, field, frozen
from toolz import last

from lazytree.game import MAX, MIN, Turn
from lazytree.records.record import GameRecord

Z = 1.959964  # a 95% interval reaches this many standard errors to either side
GRID = 10**9  # in a browser, the length of a range must fit in 32 bits


@frozen(repr=False)
class Tally:
    """One player's results, with 95% confidence intervals.

    Each round counts as one observation, because games that share an opening are not independent:
    a lopsided opening gives any player one win and one loss.
    """

    wins: int = 0
    draws: int = 0
    losses: int = 0
    forfeits: int = 0
    _outcomes: int = 0
    _total_margin: float = 0
    _round_scores: Counter[float] = field(factory=Counter, hash=False)
    # The count, the sum and the sum of squares of the rounds' mean margins.
    _means: int = 0
    _sum_of_means: float = 0
    _sum_of_squares: float = 0

    @classmethod
    def of_round(cls, games: list[tuple[GameRecord, Turn]]) -> Tally:
        """The tally of one round, whose games each come with the side that the player had."""
        points = [game.points_of(side) for game, side in games]
        margins = [game.margin * side.sign for game, side in games if game.margin is not None]
        forfeits = sum(game.forfeiter is side for game, side in games)
        wins, draws, losses = map(points.count, (1, 0.5, 0))
        scores, mean = Counter([fmean(points)]), fmean(margins or [0])
        moments = int(bool(margins)), mean, mean**2
        return cls(wins, draws, losses, forfeits, len(margins), sum(margins), scores, *moments)

    def __add__(self, other: Tally) -> Tally:
        return Tally(*map(add, astuple(self, recurse=False), astuple(other, recurse=False)))

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def score(self) -> float:
        """The share of the points, with a draw as half a win."""
        return (self.wins + self.draws / 2) / self.games

    @property
    def margin(self) -> float | None:
        """The player's mean lead over a draw, in the games that were played to the end."""
        return self._total_margin / self._outcomes if self._outcomes else None

    @property
    def margin_error(self) -> float | None:
        """Half the width of the margin's interval, by the normal approximation, if it is known."""
        if (n := self._means) < 2:
            return None
        variance = max(self._sum_of_squares - self._sum_of_means**2 / n, 0) / (n - 1)
        return Z * sqrt(variance / n)

    @property
    def elo(self) -> float:
        return elo(self.score)

    @property
    def score_interval(self) -> tuple[float, float]:
        return _interval(self._round_scores)

    @property
    def elo_interval(self) -> tuple[float, float]:
        low, high = self.score_interval
        return elo(low), elo(high)

    def __repr__(self) -> str:
        forfeits = f", forfeits={self.forfeits}" if self.forfeits else ""
        return f"Tally(wins={self.wins}, draws={self.draws}, losses={self.losses}{forfeits})"


Tallies = dict[Hashable, Tally]
TallyKeys = Callable[[GameRecord], Iterable[tuple[Hashable, Turn]]]
"""A function that gives the keys under which a game is tallied, each with the side to count."""


def standings(records: Iterable[GameRecord]) -> Tallies:
    """A `Tally` under each player's name, and one under each `(name, opponent)`.

    >>> pairings = [("Ann", "Bob"), ("Cy", "Ann")]
    >>> table = standings(GameRecord(players=each, points=1) for each in pairings)
    >>> table["Ann"], table["Ann", "Cy"]
    (Tally(wins=1, draws=0, losses=1), Tally(wins=0, draws=0, losses=1))
    """
    table: Tallies = last(running_tallies(records, by_player))
    return table


def by_player(game: GameRecord) -> list[tuple[Hashable, Turn]]:
    first, second = game.players
    return [(first, MAX), (second, MIN), ((first, second), MAX), ((second, first), MIN)]


def running_tallies(records: Iterable[GameRecord], headings: TallyKeys) -> Iterator[Tallies]:
    """The tallies before the first round and after each. A game in no round is a round itself."""

    def tallied(games: Iterable[GameRecord]) -> Tallies:
        by_heading = defaultdict(list)
        for game in games:
            for heading, side in headings(game) if game.points is not None else ():
                by_heading[heading].append((game, side))
        return {heading: Tally.of_round(each) for heading, each in by_heading.items()}

    def added(totals: Tallies, more: Tallies) -> Tallies:
        return totals | {key: totals.get(key, Tally()) + tally for key, tally in more.items()}

    rounds = (tallied(games) for _, games in groupby(records, lambda game: game.round or object()))
    return accumulate(rounds, added, initial={})


# Statistics


def elo(score: float) -> float:
    """The lead in rating at which a player is expected to take this share of the points.

    >>> round(elo(0.75)), elo(1)
    (191, inf)
    """
    return -inf if score == 0 else inf if score == 1 else 400 * log10(score / (1 - score))


def _interval(scores: Counter[float]) -> tuple[float, float]:
    """A 95% confidence interval for the mean of independent scores between 0 and 1.

    It generalises Wilson's interval, which it equals if every score is 0 or 1. Each candidate mean
    is tested with the variance that it implies, so the interval stays wide even at 100%.

    >>> [round(end, 3) for end in _interval(Counter({1: 10}))]
    [0.722, 1.0]
    """
    mirrored = Counter({1 - score: times for score, times in scores.items()})
    return _lowest_mean(scores), 1 - _lowest_mean(mirrored)


def _lowest_mean(scores: Counter[float]) -> float:
    """The lower end of the interval: bisection inverts a score test on the empirical likelihood."""
    n = scores.total()
    mean = sum(score * times for score, times in scores.items()) / n

    def is_plausible(guess: float) -> bool:
        # The likeliest distribution with the mean `guess` divides each score's frequency by
        # 1 + m * (score - guess), where m is a Lagrange multiplier, and so has the variance
        # (mean - guess) / m. With the m below, the sample is exactly Z standard errors away.
        # The guess is plausible if that m is large enough to bring the mean down to it.
        m = Z**2 / (n * (mean - guess))
        gaps = ((score - guess, times) for score, times in scores.items())
        return m * guess >= 1 or sum(times * gap / (1 + m * gap) for gap, times in gaps) <= 0

    guesses = range(int(mean * GRID))
    return bisect_left(guesses, True, key=lambda step: is_plausible(step / GRID)) / GRID
