"""95% intervals for the means of skewed counts, and for the ratio of two that are paired."""

from collections.abc import Sequence
from math import cbrt, exp, sqrt
from typing import NamedTuple

STUDENT = 1.96, 2.372, 2.823, 2.556, 1.59, 1.405
"""The 97.5th percentile of Student's t, to within 0.4%, as a series in 1 / (degrees of freedom)."""


class Estimate(NamedTuple):
    """A `value`, and its 95% interval from `low` to `high`. One observation gives no interval."""

    value: float
    low: float | None = None
    high: float | None = None


def mean(counts: Sequence[float]) -> Estimate:
    """The mean of independent counts. Its interval reaches further towards their tail.

    >>> [round(each) for each in mean([10, 12, 15, 20, 21, 30, 45, 90])]
    [30, 15, 107]
    """
    return ratio(counts, [1] * len(counts))


def ratio(tops: Sequence[float], bottoms: Sequence[float]) -> Estimate:
    """The ratio of two means over the same trials, so that what a trial does to both cancels."""
    value = sum(tops) / sum(bottoms)
    if len(tops) < 2 or not value:
        return Estimate(value)
    below, above = margins(tops, bottoms)
    return Estimate(value, value * exp(-below), value * (1 + above))


def margins(tops: Sequence[float], bottoms: Sequence[float]) -> tuple[float, float]:
    """How far below and above the ratio of the means the truth may lie, as shares of that ratio.

    A sample that misses a long tail has both a low mean and a low variance, so Student's interval
    fails on that side. Hall's transformation (1992) allows for the skew, and here only widens it.
    """
    n, top, bottom = len(tops), sum(tops), sum(bottoms)
    pairs = zip(tops, bottoms, strict=True)  # the jackknife asks what leaving each one out would do
    influences = [(n - 1) * (x / top - y / bottom) / (1 - y / bottom) for x, y in pairs]
    deviation = sqrt(sum(each**2 for each in influences) / (n - 1))
    if deviation < 1e-12:
        return 0, 0
    skew = sum((each / deviation) ** 3 for each in influences) * n / (n - 1) / max(n - 2, 1)
    t = sum(term / (n - 1) ** power for power, term in enumerate(STUDENT))

    def corrected(a: float) -> float:
        return max(t, (cbrt(1 + 6 * a * (t - a)) - 1) / (2 * a)) if abs(a) > 1e-9 else t

    a, error = skew / (6 * sqrt(n)), deviation / sqrt(n)
    return corrected(a) * error, corrected(-a) * error
