"""Matches between A and B whose true strengths are known."""

from functools import cache
from math import log10
from statistics import fmean

from lazytree.arena import Tally, standings
from lazytree.records import GameRecord


def records(pairs):
    """Records from A's points in each round, in which A has the first move and then B."""
    for round, (as_first, *as_second) in enumerate(pairs, start=1):
        yield GameRecord(round=round, players=("A", "B"), points=as_first)
        for points in as_second:
            yield GameRecord(round=round, players=("B", "A"), points=1 - points)


@cache
def round_tally(pair):
    return standings(records([pair]))["A"]


def coverage(random, lead, pairs, bias, draws, matches):
    """How often the Elo interval holds the truth.

    A leads by `lead` Elo, and each opening favours a side by up to `bias` Elo. Between equals, a
    share `draws` of the games is drawn.
    """
    favours = [bias * step / 5 for step in range(-5, 6)]

    def expected(edge):
        return 1 / (1 + 10 ** (-edge / 400))

    def game(edge):
        mean = expected(edge)
        drawn = 2 * draws * min(mean, 1 - mean)
        return random.choices([1, 0.5, 0], [mean - drawn / 2, drawn, 1 - mean - drawn / 2])[0]

    def interval():
        played = [(game(lead + f), game(lead - f)) for f in random.choices(favours, k=pairs)]
        return sum(map(round_tally, played), Tally()).elo_interval

    score = fmean(expected(lead + favour) for favour in favours)
    truth = 400 * log10(score / (1 - score))
    return fmean(low <= truth <= high for low, high in (interval() for _ in range(matches)))
