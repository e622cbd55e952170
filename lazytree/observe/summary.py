"""Summarising an experiment: means over its trials, with their 95% confidence intervals."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Hashable, Iterable, Mapping, Sequence
from math import cbrt, ceil, exp, inf, sqrt
from numbers import Real
from operator import attrgetter
from statistics import fmean
from typing import Any, NamedTuple

from more_itertools import all_equal, last, padded
from toolz import groupby, pluck, valmap

from lazytree.errors import LazytreeError

Row = dict[str, Any]
_Trials = dict[Hashable, Row]
"""One pipeline's rows at one depth, by their positions."""

_GROUPED_BY = "game", "evaluator", "pipeline"
_POSITION = "trial", "position", "opening", "seed"
THEORY = "theory_worst", "theory_random", "theory_best"
BY_PLY = "built", "visited", "evaluated", "cuts", "first_move_cuts"


class _Group(NamedTuple):
    """What the rows of one mean have in common."""

    game: str | None
    evaluator: str | None
    pipeline: str
    depth: int | None = None


def summarise(rows: Iterable[Mapping[str, object]], baseline: str | None = None) -> list[Row]:
    """A row of means for each game, pipeline and depth, or for each ply of rows that are by ply.

    The rows are those of an `Experiment`, or of `compare` on one position after another. The
    `saving` is over the pipeline named as `baseline`, or else the whole tree or the first pipeline.

    >>> from lazytree import alphabeta, minimax, random_tree
    >>> from lazytree.observe import compare
    >>> searches = {"minimax": minimax(), "alphabeta": alphabeta()}
    >>> trees = (random_tree(3, 4, seed=seed) for seed in range(50))
    >>> for row in summarise(row for tree in trees for row in compare(tree, searches)):
    ...     print("{pipeline} {built_mean} ({built_low:.0f} to {built_high:.0f})".format(**row))
    minimax 121.0 (121 to 121)
    alphabeta 76.26 (73 to 80)
    """
    groups = _grouped([*map(_checked, rows)])
    names = list(groupby(attrgetter("pipeline"), groups))
    if baseline is not None and baseline not in names:
        raise LazytreeError(f'the baseline "{baseline}" is none of {", ".join(map(str, names))}')
    trials = valmap(_by_position, groups)
    summary = []
    for keys in groupby(attrgetter("game"), groups).values():
        for group in sorted(keys, key=lambda each: inf if each.depth is None else each.depth):
            own = groups[group]
            title = {name: each for name, each in group._asdict().items() if name in own[0]}
            means = _by_ply(own) if "ply" in own[0] else [_means(group, trials, baseline)]
            summary += [title | each for each in means]
    return summary


def _grouped(rows: list[Row]) -> dict[_Group, list[Row]]:
    """Depths that a pipeline chose itself are pooled, since splitting by them would bias a mean."""
    groups: dict[_Group, list[Row]] = {}
    for key, own in groupby(lambda row: _Group(*map(row.get, _GROUPED_BY)), rows).items():
        by_depth = groupby("depth", own)
        trials = (sum(not row.get("ply") for row in each) for each in by_depth.values())
        if len(by_depth) > 1 and own[0].get("has_its_own_depth", not all_equal(trials)):
            by_depth = {None: own}
        groups |= {key._replace(depth=depth): each for depth, each in by_depth.items()}
    return groups


def _means(group: _Group, trials: dict[_Group, _Trials], baseline: str | None) -> Row:
    own, rows = trials[group], list(trials[group].values())
    peers = [each for each in trials if each.game == group.game]
    peers = [each for each in peers if each.evaluator == group.evaluator]

    def of_pipeline(name: str) -> _Trials | None:
        """Its trials at this depth, or else at the only depth that it has."""
        theirs = [each for each in peers if each.pipeline == name]
        return trials.get(theirs[0] if len(theirs) == 1 else group._replace(pipeline=name))

    base = of_pipeline(baseline or peers[0].pipeline)
    if baseline is None and all(row.get("whole") for row in rows):
        base = {at: row | {"built": None, "would_build": row["whole"]} for at, row in own.items()}
    found = _counts(own, group.depth) | _spread("saving", _paired(base, own))
    found["saving_is_estimate"] = _is_estimated(own) or _is_estimated(base or {})
    if "gain" in rows[0]:
        names = [*groupby(attrgetter("pipeline"), peers)]
        above = last(names[: names.index(group.pipeline)], None)
        found |= _spread("gain", _paired(of_pipeline(above) if above else None, own))
    shallower = trials.get(group._replace(depth=group.depth - 1)) if group.depth else None
    growth = _paired(own, shallower)
    found |= {"growth": growth and growth.value, "refused": _refused(rows)}
    return found | {name: _mean_of(rows, name) for name in THEORY if name in rows[0]}


def _counts(trials: _Trials, depth: int | None) -> Row:
    built, evaluated = (
        None if None in counts else mean(counts)
        for counts in ([*map(_built, trials.values())], [*pluck("evaluated", trials.values())])
    )
    return {
        "trials": len(trials),
        **_spread("built", built, "_mean"),
        "built_is_estimate": _is_estimated(trials),
        **_spread("evaluated", evaluated, "_mean"),
        "branching": built and built.value and effective_branching(built.value, depth or 0),
    }


def _is_estimated(trials: _Trials) -> bool:
    return any(row.get("would_build") and row["whole_is_estimate"] for row in trials.values())


def _paired(tops: _Trials | None, bottoms: _Trials | None) -> Estimate | None:
    """The ratio of the boards built, if both were counted in all the same trials."""
    if tops and bottoms and tops.keys() == bottoms.keys():
        above, below = ([_built(each[position]) for position in tops] for each in (tops, bottoms))
        if None not in (*above, *below):
            return ratio(above, below)
    return None


def _by_ply(rows: list[Row]) -> list[Row]:
    """The means for each ply. A trial that never reached a ply counts as zero there."""
    trials, refused = sum(not row["ply"] for row in rows), _refused(rows)
    by_ply = {None: []} if refused else groupby("ply", rows)

    def means(ply: int | None, rows: list[Row]) -> Row:
        found = {f"{name}_mean": _mean_of(rows, name, trials or 1) for name in BY_PLY}
        cuts, first = found["cuts_mean"], found["first_move_cuts_mean"]
        share = first / cuts if cuts and first is not None else None
        return {"ply": ply, "trials": trials, **found, "first_move_share": share}

    return [means(*each) | {"refused": refused} for each in by_ply.items()]


def _built(row: Row) -> Any:
    """A trial that was too large to run counts too, since leaving it out would bias the mean."""
    return row.get("would_build") if row["built"] is None else row["built"]


def _mean_of(rows: list[Row], name: str, trials: int = 1) -> float | None:
    values = [row[name] for row in rows]
    return fmean(padded(values, 0, trials)) if values and None not in values else None


def _spread(name: str, estimate: Estimate | None, suffix: str = "") -> Row:
    value, low, high = estimate or (None, None, None)
    return {name + suffix: value, f"{name}_low": low, f"{name}_high": high}


def _refused(rows: list[Row]) -> str | None:
    return next(filter(None, (row.get("refused") for row in rows)), None)


def _by_position(rows: list[Row]) -> _Trials:
    """Rows that do not say which trial they are from are paired by their order."""
    if "trial" not in rows[0]:
        return dict(enumerate(rows))
    trials: _Trials = {tuple(map(row.get, (*_POSITION, "ply"))): row for row in rows}
    if len(trials) < len(rows):
        raise LazytreeError(
            f"the rows have one trial of {rows[0]['pipeline']} twice at depth {rows[0]['depth']}: "
            "summarise each experiment apart, or give their pipelines different names"
        )
    return trials


def _checked(row: object) -> Row:
    needed = "pipeline", "depth", "built", "evaluated"
    if not (isinstance(row, Mapping) and all(name in row for name in needed)):
        raise LazytreeError(
            f"each row must be a dict with {', '.join(needed)}; "
            'from a DataFrame, give frame.to_dict("records")'
        )
    plain = {name: None if each != each else each for name, each in row.items()}  # pandas' NaN
    for name in needed[1:]:
        if not isinstance(plain[name], Real | None):
            raise LazytreeError(f"{name} must be a number, not {row[name]!r}")
    return plain | {"depth": plain["depth"] and int(plain["depth"])}


def effective_branching(nodes: float, depth: int) -> float | None:
    """The b for which a uniform tree of this depth has this many nodes, its root among them.

    >>> effective_branching(1 + 3 + 9, 2), effective_branching(53, 5)
    (3.0, 1.917)
    """
    if not depth:
        return None

    def is_enough(thousandths: int) -> bool:  # rounded to the nearest
        return sum(((thousandths + 0.5) / 1000) ** ply for ply in range(depth + 1)) >= nodes

    return bisect_left(range(ceil(1000 * nodes ** (1 / depth))), True, key=is_enough) / 1000


# Confidence intervals for skewed counts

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
    """The ratio of two means over the same trials. Pairing them cancels the trials' variation."""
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
