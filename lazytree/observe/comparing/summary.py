"""From a row for each trial to a row of means, with their intervals."""

from collections.abc import Hashable, Iterable, Mapping
from math import inf
from numbers import Real
from operator import attrgetter
from statistics import fmean
from typing import Any, NamedTuple

from more_itertools import all_equal, last
from toolz import groupby, pluck, valmap

from lazytree.errors import LazytreeError
from lazytree.observe.comparing.intervals import Estimate, mean, ratio
from lazytree.observe.comparing.theory import effective_branching

Row = dict[str, Any]
Trials = dict[Hashable, Row]
"""One pipeline's rows at one depth, by their positions."""

WHOSE = "game", "evaluator", "pipeline"
POSITION = "trial", "position", "opening", "seed"
THEORY = "theory_worst", "theory_random", "theory_best"
BY_PLY = "built", "visited", "evaluated", "cuts", "first_move_cuts"

UNKNOWN: Any = Estimate(None)  # type: ignore[arg-type]


class Heading(NamedTuple):
    """What the rows of one mean have in common."""

    game: str | None
    evaluator: str | None
    pipeline: str
    depth: int | None = None


def summarise(rows: Iterable[Mapping[str, Any]], baseline: str | None = None) -> list[Row]:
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
    if baseline is not None and baseline not in (
        names := [*groupby(attrgetter("pipeline"), groups)]
    ):
        raise LazytreeError(f'the baseline "{baseline}" is none of {", ".join(map(str, names))}')
    trials = valmap(_by_position, groups)
    summary = []
    for headings in groupby(attrgetter("game"), groups).values():
        for heading in sorted(headings, key=lambda each: inf if each.depth is None else each.depth):
            group = groups[heading]
            title = {name: each for name, each in heading._asdict().items() if name in group[0]}
            means = _by_ply(group) if "ply" in group[0] else [_means(heading, trials, baseline)]
            summary += [title | each for each in means]
    return summary


def _grouped(rows: list[Row]) -> dict[Heading, list[Row]]:
    """Depths that a pipeline chose for itself are pooled, or they would sort trials by outcome."""
    groups: dict[Heading, list[Row]] = {}
    for whose, own in groupby(lambda row: Heading(*map(row.get, WHOSE)), rows).items():
        by_depth = groupby("depth", own)
        trials = (sum(not row.get("ply") for row in each) for each in by_depth.values())
        if len(by_depth) > 1 and own[0].get("has_its_own_depth", not all_equal(trials)):
            by_depth = {None: own}
        groups |= {whose._replace(depth=depth): each for depth, each in by_depth.items()}
    return groups


def _means(heading: Heading, trials: dict[Heading, Trials], baseline: str | None) -> Row:
    own, rows = trials[heading], list(trials[heading].values())
    peers = [each for each in trials if each.game == heading.game]
    peers = [each for each in peers if each.evaluator == heading.evaluator]

    def of_pipeline(name: str) -> Trials | None:
        """At this depth, or else at the only depth that it has."""
        theirs = [each for each in peers if each.pipeline == name]
        return trials.get(theirs[0] if len(theirs) == 1 else heading._replace(pipeline=name))

    if baseline is None and all(row.get("whole") for row in rows):
        base: Any = {
            at: row | {"built": None, "would_build": row["whole"]} for at, row in own.items()
        }
    else:
        base = of_pipeline(baseline or peers[0].pipeline)
    found = _counts(own, heading.depth) | _spread("saving", _paired(base, own))
    found["saving_is_estimate"] = _is_estimated(own) or _is_estimated(base or {})
    if "gain" in rows[0]:
        names = [*groupby(attrgetter("pipeline"), peers)]
        above = last(names[: names.index(heading.pipeline)], None)
        found |= _spread("gain", _paired(above and of_pipeline(above), own))
    shallower = trials.get(heading._replace(depth=heading.depth - 1)) if heading.depth else None
    found |= {"growth": _paired(own, shallower).value, "refused": _refused(rows)}
    return found | {name: _mean_of(rows, name) for name in THEORY if name in rows[0]}


def _counts(trials: Trials, depth: int | None) -> Row:
    built, evaluated = (
        UNKNOWN if None in counts else mean(counts)
        for counts in ([*map(_built, trials.values())], [*pluck("evaluated", trials.values())])
    )
    return {
        "trials": len(trials),
        **_spread("built", built, "_mean"),
        "built_is_estimate": _is_estimated(trials),
        **_spread("evaluated", evaluated, "_mean"),
        "branching": built.value and effective_branching(built.value, depth or 0),
    }


def _is_estimated(trials: Trials) -> bool:
    return any(row.get("would_build") and row["whole_is_estimate"] for row in trials.values())


def _paired(tops: Trials | None, bottoms: Trials | None) -> Estimate:
    """The ratio of the boards built, if both were counted in all the same trials."""
    if tops and bottoms and tops.keys() == bottoms.keys():
        above, below = ([_built(each[position]) for position in tops] for each in (tops, bottoms))
        if None not in (*above, *below):
            return ratio(above, below)
    return UNKNOWN  # type: ignore[no-any-return]


def _by_ply(rows: list[Row]) -> list[Row]:
    """A trial that never came to a ply counts as nothing there."""
    trials, refused = sum(not row["ply"] for row in rows), _refused(rows)
    by_ply = {None: []} if refused else groupby("ply", rows)

    def means(ply: int | None, rows: list[Row]) -> Row:
        found = {f"{name}_mean": _mean_of(rows, name, trials) for name in BY_PLY}
        cuts, first = found["cuts_mean"], found["first_move_cuts_mean"]
        share = first / cuts if cuts and first is not None else None
        return {"ply": ply, "trials": trials, **found, "first_move_share": share}

    return [means(*each) | {"refused": refused} for each in by_ply.items()]


def _built(row: Row) -> Any:
    """To leave out the trials that were too large to run would bias the mean."""
    return row.get("would_build") if row["built"] is None else row["built"]


def _mean_of(rows: list[Row], name: str, trials: int | None = None) -> float | None:
    values = [row[name] for row in rows]
    if not values or None in values:
        return None
    return sum(values) / trials if trials else fmean(values)


def _spread(name: str, estimate: Estimate, suffix: str = "") -> Row:
    return dict(zip((name + suffix, f"{name}_low", f"{name}_high"), estimate, strict=True))


def _refused(rows: list[Row]) -> str | None:
    return next(filter(None, (row.get("refused") for row in rows)), None)


def _by_position(rows: list[Row]) -> Trials:
    """Rows that do not say which trial they are from are paired by their order."""
    if "trial" not in rows[0]:
        return dict(enumerate(rows))
    trials: Trials = {tuple(map(row.get, (*POSITION, "ply"))): row for row in rows}
    if len(trials) < len(rows):
        raise LazytreeError(
            f"the rows have one trial of {rows[0]['pipeline']} twice at depth {rows[0]['depth']}: "
            "summarise each experiment apart, or give their pipelines different names"
        )
    return trials


def _checked(row: Any) -> Row:
    needed = "pipeline", "depth", "built", "evaluated"
    if not (isinstance(row, Mapping) and all(name in row for name in needed)):
        raise LazytreeError(
            f"each row must be a dict with {', '.join(needed)}; "
            'from a DataFrame, give frame.to_dict("records")'
        )
    plain = {name: None if each != each else each for name, each in row.items()}  # pandas' NaN
    for name in (name for name in needed[1:] if not isinstance(plain[name], Real | None)):
        raise LazytreeError(f"{name} must be a number, not {row[name]!r}")
    return plain | {"depth": plain["depth"] and int(plain["depth"])}
