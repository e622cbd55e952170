"""From a row for each trial to a row of means, with their intervals."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping
from functools import partial
from numbers import Real
from statistics import fmean
from typing import Any

from more_itertools import all_equal, all_unique
from toolz import get, groupby, pluck

from lazytree.errors import LazytreeError
from lazytree.observe.comparing.intervals import Estimate, mean, ratio
from lazytree.observe.comparing.theory import effective_branching

Row = dict[str, Any]
Trials = dict[Hashable, Mapping[str, Any]]
"""One pipeline's rows at one depth, by their positions."""

HEADING = "game", "evaluator", "pipeline", "depth"
POSITION = "trial", "position", "opening", "seed"
THEORY = "theory_worst", "theory_random", "theory_best"
BY_PLY = "built", "visited", "evaluated", "cuts", "first_move_cuts"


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
    groups = groupby(lambda row: tuple(map(row.get, HEADING)), _pooled([*map(_checked, rows)]))
    names = list(dict.fromkeys(name for _, _, name, _ in groups))
    if baseline is not None and baseline not in names:
        raise LazytreeError(f'the baseline "{baseline}" is none of {", ".join(map(str, names))}')
    trials = {heading: _by_position(group) for heading, group in groups.items()}
    summary = []
    for (game, evaluator, name, depth), group in groups.items():
        heading = {key: group[0][key] for key in HEADING if key in group[0]}
        if "ply" in group[0]:
            summary += [heading | each for each in _by_ply(group)]
            continue
        peers = [each for each in trials if each[:2] == (game, evaluator) and each[3] == depth]
        own = trials[key := (game, evaluator, name, depth)]
        first = trials.get((game, evaluator, baseline, depth)) if baseline else trials[peers[0]]
        row = heading | _counts(own, depth) | _saving(own, first, bool(baseline))
        if "gain" in group[0]:
            above = trials[peers[peers.index(key) - 1]] if key != peers[0] else None
            row |= _spread("gain", _paired(above, own))
        shallower = trials.get((game, evaluator, name, (depth or 0) - 1))
        row["growth"] = _paired(own, shallower).value
        theory = {each: _mean_of(group, each) for each in THEORY if each in group[0]}
        summary.append(row | {"refused": _refused(group)} | theory)
    return summary


UNKNOWN: Any = Estimate(None)  # type: ignore[arg-type]


def _counts(trials: Trials, depth: int | None) -> Row:
    rows = list(trials.values())
    built, evaluated = (
        UNKNOWN if None in counts else mean(counts)
        for counts in ([*map(_built, rows)], [row["evaluated"] for row in rows])
    )
    return {
        "trials": len(rows),
        **_spread("built", built, "_mean"),
        "built_is_estimate": any(row.get("refused") and row["whole_is_estimate"] for row in rows)
        and built is not UNKNOWN,
        **_spread("evaluated", evaluated, "_mean"),
        "branching": built.value and effective_branching(built.value, depth or 0),
    }


def _saving(own: Trials, baseline: Trials | None, is_named: bool) -> Row:
    is_over_the_whole = not is_named and all(row.get("whole") for row in own.values())
    if is_over_the_whole:
        baseline = {position: {"built": row["whole"]} for position, row in own.items()}
    rows = [*own.values(), *(baseline or {}).values()]
    is_estimate = any(
        row.get("whole_is_estimate") and (is_over_the_whole or row["built"] is None) for row in rows
    )
    return _spread("saving", _paired(baseline, own)) | {"saving_is_estimate": is_estimate}


def _paired(tops: Trials | None, bottoms: Trials | None) -> Estimate:
    """The ratio of the boards built, if both were counted in all the same trials."""
    if tops and bottoms and tops.keys() == bottoms.keys():
        above, below = ([_built(each[position]) for position in tops] for each in (tops, bottoms))
        if None not in (*above, *below):
            return ratio(above, below)
    return UNKNOWN  # type: ignore[no-any-return]


def _by_ply(rows: list[Mapping[str, Any]]) -> list[Row]:
    """A trial that never came to a ply counts as nothing there."""
    trials, refused = sum(not row["ply"] for row in rows), _refused(rows)
    by_ply = {None: []} if refused else groupby("ply", rows)

    def means(ply: int | None, rows: list[Mapping[str, Any]]) -> Row:
        found = {f"{name}_mean": _mean_of(rows, name, trials) for name in BY_PLY}
        cuts, first = found["cuts_mean"], found["first_move_cuts_mean"]
        share = first / cuts if cuts and first is not None else None
        return {"ply": ply, "trials": trials, **found, "first_move_share": share}

    return [means(*each) | {"refused": refused} for each in by_ply.items()]


def _built(row: Mapping[str, Any]) -> Any:
    """To leave out the trials that were too large to run would bias the mean."""
    return row.get("would_build") if row["built"] is None else row["built"]


def _mean_of(rows: list[Mapping[str, Any]], name: str, trials: int | None = None) -> float | None:
    values = [row[name] for row in rows]
    if not values or None in values:
        return None
    return sum(values) / trials if trials else fmean(values)


def _spread(name: str, estimate: Estimate, suffix: str = "") -> Row:
    return dict(zip((name + suffix, f"{name}_low", f"{name}_high"), estimate, strict=True))


def _refused(rows: list[Mapping[str, Any]]) -> str | None:
    return next(filter(None, (row.get("refused") for row in rows)), None)


def _pooled(rows: list[Row]) -> Iterator[Row]:
    """A pipeline with a budget reaches its own depth in each trial. A mean for each depth would
    sort the trials by their outcome, so they are pooled, with no depth."""
    whose = partial(get, ["game", "evaluator", "pipeline"], default=None)
    varies = {
        key: not all_equal(pluck("depth", own)) and all_unique(pluck([*POSITION, "ply"], own, None))
        for key, own in groupby(whose, rows).items()
    }
    return (row | {"depth": None} if varies[whose(row)] else row for row in rows)


def _by_position(rows: list[Mapping[str, Any]]) -> Trials:
    """Rows that do not say where they are from are paired by their order."""
    met: Counter[Hashable] = Counter()
    trials: Trials = {}
    for row in rows:
        met[position := tuple(map(row.get, POSITION))] += 1
        trials[position, met[position]] = row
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
