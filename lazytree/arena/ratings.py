"""Adding game records up into scores and Elo ratings, with their intervals."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import accumulate, groupby
from math import inf, log10, sqrt
from statistics import fmean
from typing import Any

from attrs import astuple, field, frozen
from toolz import last

from lazytree.game import MAX, MIN, Turn
from lazytree.records.record import GameRecord

# --- Elo ratings, and how far to trust a score or a margin.

Z = 1.959964  # standard errors either side, for 95%
STEPS = 10**9  # the length of a range must fit in 32 bits in a browser


def elo(score: float) -> float:
    """The lead in rating at which a player is expected to take this share of the points.

    >>> round(elo(0.75)), elo(1)
    (191, inf)
    """
    return -inf if score == 0 else inf if score == 1 else 400 * log10(score / (1 - score))


def interval(scores: Counter[float]) -> tuple[float, float]:
    """A 95% interval for the true mean of independent scores between 0 and 1.

    Like Wilson's, to which it reduces when every score is 0 or 1, it judges each candidate by the
    variance that the candidate implies. So it stays wide where the sample has none, as at 100%.

    >>> [round(end, 3) for end in interval(Counter({1: 10}))]
    [0.722, 1.0]
    """
    mirrored = Counter({1 - score: times for score, times in scores.items()})
    return _lowest_mean(scores), 1 - _lowest_mean(mirrored)


@frozen
class Moments:
    """Enough of some unbounded observations to say how far to trust their mean."""

    count: int = 0
    total: float = 0
    squares: float = 0

    @staticmethod
    def of(values: Sequence[float]) -> Moments:
        """Values that depend on each other are one observation: their mean."""
        return Moments(1, fmean(values), fmean(values) ** 2) if values else Moments()

    def __add__(self, other: Moments) -> Moments:
        return Moments(
            self.count + other.count, self.total + other.total, self.squares + other.squares
        )

    @property
    def error(self) -> float | None:
        """Half the width of a 95% interval, by the normal approximation."""
        if self.count < 2:
            return None
        variance = max(self.squares - self.total**2 / self.count, 0) / (self.count - 1)
        return Z * sqrt(variance / self.count)


def _lowest_mean(scores: Counter[float]) -> float:
    """A score test on the empirical likelihood, inverted by bisection."""
    n = scores.total()
    mean = sum(score * times for score, times in scores.items()) / n

    def is_plausible(guess: float) -> bool:
        # The likeliest distribution with the mean `guess` divides each score's frequency by
        # 1 + tilt * (score - guess), and has the variance (mean - guess) / tilt. At this tilt
        # the sample is just Z standard errors away, so: is it enough to bring the mean down?
        tilt = Z**2 / (n * (mean - guess))
        gaps = ((score - guess, times) for score, times in scores.items())
        return tilt * guess >= 1 or sum(times * gap / (1 + tilt * gap) for gap, times in gaps) <= 0

    guesses = range(int(mean * STEPS))
    return bisect_left(guesses, True, key=lambda step: is_plausible(step / STEPS)) / STEPS


# --- Adding game records up, round by round.


@frozen(repr=False)
class Tally:
    """One side's games. The intervals are for 95%, and take each round as one observation.

    Games from one opening are not independent: a lopsided one gives a win and a loss to anybody.
    """

    wins: int = 0
    draws: int = 0
    losses: int = 0
    forfeits: int = 0
    _outcomes: int = 0
    _total_margin: float = 0
    _round_scores: Counter[float] = field(factory=Counter, hash=False)
    _round_margins: Moments = Moments()

    @classmethod
    def of_round(cls, games: list[tuple[GameRecord, Turn]]) -> Tally:
        """The tally of one opening's games, each seen from the side that comes with it."""
        points = [game.points_of(side) for game, side in games]
        margins = [game.margin * side.sign for game, side in games if game.margin is not None]
        forfeits = sum(game.forfeiter is side for game, side in games)
        wins, draws, losses = map(points.count, (1, 0.5, 0))
        scores, spread = Counter([fmean(points)]), Moments.of(margins)
        return cls(wins, draws, losses, forfeits, len(margins), sum(margins), scores, spread)

    def __add__(self, other: Tally) -> Tally:
        mine, theirs = astuple(self, recurse=False), astuple(other, recurse=False)
        return Tally(*(a + b for a, b in zip(mine, theirs, strict=True)))

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def score(self) -> float:
        """The share of the points, with a draw as half a win."""
        return (self.wins + self.draws / 2) / self.games

    @property
    def margin(self) -> float | None:
        """The mean lead over a draw, from this side, of the games that ended on the board."""
        return self._total_margin / self._outcomes if self._outcomes else None

    @property
    def margin_error(self) -> float | None:
        """Half the width of the margin's interval, once there are two rounds to tell by."""
        return self._round_margins.error

    @property
    def elo(self) -> float:
        return elo(self.score)

    @property
    def score_interval(self) -> tuple[float, float]:
        return interval(self._round_scores)

    @property
    def elo_interval(self) -> tuple[float, float]:
        low, high = self.score_interval
        return elo(low), elo(high)

    def __repr__(self) -> str:
        forfeits = f", forfeits={self.forfeits}" if self.forfeits else ""
        return f"Tally(wins={self.wins}, draws={self.draws}, losses={self.losses}{forfeits})"


Tallies = dict[Any, Tally]
Headings = Callable[[GameRecord], Iterable[tuple[Hashable, Turn]]]
"""Under which headings a game counts, and from which side under each."""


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


def running_tallies(records: Iterable[GameRecord], headings: Headings) -> Iterator[Tallies]:
    """The tallies before the first round and after each. A game with no round is one alone."""

    def tallied(games: Iterable[GameRecord]) -> Tallies:
        filed = defaultdict(list)
        for game in games:
            for heading, side in headings(game) if game.points is not None else ():
                filed[heading].append((game, side))
        return {heading: Tally.of_round(each) for heading, each in filed.items()}

    def added(totals: Tallies, more: Tallies) -> Tallies:
        return totals | {key: totals.get(key, Tally()) + tally for key, tally in more.items()}

    rounds = (tallied(games) for _, games in groupby(records, lambda game: game.round or object()))
    return accumulate(rounds, added, initial={})
