"""A comparison as charts."""

from collections.abc import Iterable, Sequence
from itertools import cycle
from math import ceil, nan
from statistics import fmean
from textwrap import fill
from typing import Any

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import (
    EngFormatter,
    FuncFormatter,
    LogFormatterSciNotation,
    LogLocator,
    MaxNLocator,
    NullFormatter,
)
from more_itertools import all_equal, all_unique, first, unique_everseen
from toolz import groupby

from lazytree.cli.reports.compare import Tables
from lazytree.observe.comparing.lineups import LADDER, NAMES
from lazytree.observe.comparing.summary import Row
from lazytree.states.uniform import Uniform

# Warm for eager, cool for lazy and green for tuned, in colours that survive colour blindness.
PLAIN_COLOURS = "#d55e00", "#f0b44c", "#cc79a7", "#8ecbf0", "#005a8d", "#009e73"
CHANCE_COLOURS = "#d55e00", "#cc79a7", "#8ecbf0", "#b2abd2", "#5e3c99"
COLOURS: dict[str, Any] = {
    **dict(
        zip(
            [each.name for each in LADDER[1:-1]],
            colormaps["YlOrBr"].resampled(8)(range(1, 7)),
            strict=True,
        )
    ),
    **dict(zip(NAMES, [*PLAIN_COLOURS, *CHANCE_COLOURS], strict=True)),
}
SPARE_COLOURS = "#882255", "#117733", "#332288", "#999933", "#44aa99", "#8c564b", "#aa4499"
MARKERS = "osD^vPX*<>"  # so that the lines can be told apart in black and white
MOST_ACROSS = 4
BANDS, HOLLOW = "95% interval", "not run: the size of its tree"
ORDERS: dict[float | None, str] = {1: "best order", None: "random order", 0: "worst order"}

COSTS = [
    ("Boards built", "", "built"),
    ("Leaves evaluated", "", "evaluated"),
    ("Peak memory", "B", "peak_bytes"),
    ("Time", "s", "seconds"),
]
THEORY = [
    ("theory_worst", "theory: $b^d$", ":"),
    ("theory_random", "theory: random order", "--"),
    ("theory_best", "theory: Knuth–Moore minimum", "-."),
]


def plot(rows: Sequence[Row], tables: Tables) -> Figure:
    """For one position, all that each pipeline cost. Otherwise, how the counts grow."""
    if tables.is_alone and tables.experiments[0].timed:
        return _costs(rows, tables)
    return _growth(rows, tables)


def _costs(rows: Sequence[Row], tables: Tables) -> Figure:
    figure = Figure(figsize=(11, 7), layout="constrained")
    title = tables.title(tables.experiments[0], rows[0])
    figure.suptitle(fill(title, 90), fontsize="x-large", parse_math=False)
    names = list(groupby("pipeline", rows))
    costs = [each for each in COSTS if tables.experiments[0].memory or each[1] != "B"]
    for number, (heading, unit, field) in enumerate(costs, start=1):
        axes = figure.add_subplot(2, 2, number)
        _draw_bars(axes, rows, names, field)
        _draw_theory(axes, rows if field == "evaluated" else [])
        _label(axes, f"{heading} (log scale)", unit)
    _add_legend(figure, [Patch(color=_colour(n, names), label=tables.label(n)) for n in names])
    return figure


def _growth(rows: Sequence[Row], tables: Tables) -> Figure:
    """A panel for each game, on one scale. A summary of one pipeline has the games in one panel."""
    experiment, games = tables.experiments[0], groupby("game", rows)
    theories = ([row.get("theory_random") for row in own] for own in games.values())
    is_one = tables.is_summary and len(experiment.comparison.pipelines) == 1 < len(games)
    is_one = is_one and (not experiment.theory or all_equal(theories))
    together = {" and ".join(groupby("pipeline", rows)): rows}
    panels, series = (together, "game") if is_one else (games, "pipeline")
    names, captions = list(groupby(series, rows)), _captions(tables)
    count, what = ("evaluated", "leaves") if experiment.theory else ("built", "boards")
    x, apart = ("ply", ["trial", "depth"]) if experiment.by_ply else ("depth", ["trial"])

    down = ceil(len(panels) / MOST_ACROSS)
    across = ceil(len(panels) / down)
    figure = Figure(figsize=(max(6.5, 1 + 3 * across), 1.6 + 2.8 * down), layout="constrained")
    for number, own in enumerate(panels.values()):
        axes = figure.add_subplot(down, across, number + 1, sharey=first(figure.axes, None))
        for (name, *_), line in groupby(
            lambda row: (*map(row.get, [series, *apart]),), own
        ).items():
            style = _style(name, names) | {"label": captions.get(name, tables.label(name))}
            _draw_line(axes, line, x, count, style, is_faint=experiment.theory)
        _draw_theory(axes, own)
        if number % across == 0:
            axes.set_ylabel(f"{'mean ' * tables.is_summary}{what} {count}")
    for axes, heading in zip(figure.axes, panels, strict=True):  # now that the scale is known
        _label(axes, fill(captions.get(heading, heading), 60 if across == 1 else 28), "", x)
    has_bands = any(row.get(f"{count}_low") for row in rows)
    _add_legend(figure, [Patch(color="gray", alpha=0.25, label=BANDS)] * has_bands)
    return figure


def _captions(tables: Tables) -> dict[str, str]:
    """Random trees by their branching and their order, if that tells them apart."""
    starts = {each.game.name: each.game.position() for each in tables.experiments}
    captions = {
        name: f"b = {root.branching}, "
        + ORDERS.get(root.best_first, "best first in {:.0%}").format(root.best_first)
        for name, root in starts.items()
        if isinstance(root, Uniform)
    }
    return captions if all_unique(captions.values()) else {}


def _style(name: str, names: list[str]) -> dict[str, Any]:
    """Lines that coincide still show, for their marks differ."""
    marker, size = MARKERS[names.index(name) % len(MARKERS)], 7 if name.startswith("eager") else 5
    return {"color": _colour(name, names), "marker": marker, "markersize": size}


def _draw_line(
    axes: Axes, rows: Sequence[Row], x: str, count: str, style: dict[str, Any], is_faint: bool
) -> None:
    """A faint line lets the theory show through. A row that was not run has a hollow mark."""
    rows, colour = [row for row in rows if row[x] is not None], style["color"]
    xs, ys = [row[x] for row in rows], [_height(row, count) or nan for row in rows]
    axes.semilogy(xs, ys, color=colour, linewidth=1.2, alpha=0.3 if is_faint else 1)
    axes.plot(xs, ys, linestyle="", **style | {"label": style["label"].replace("$", r"\$")})
    for row in (row for row in rows if row["refused"] and _height(row, count)):
        hollow: Any = style | {"markerfacecolor": "white", "linestyle": "", "label": None}
        axes.plot(row[x], _height(row, count), **hollow)
        axes.plot([], [], **hollow | {"color": "gray", "marker": "o", "label": HOLLOW})
    low, high = ([row.get(f"{count}_{end}") or nan for row in rows] for end in ("low", "high"))
    axes.fill_between(xs, low, high, color=colour, alpha=0.25, linewidth=0)
    axes.vlines(xs, low, high, color=colour, linewidth=0.8)  # a lone depth has no band


def _height(row: Row, count: str) -> Any:
    would = row.get("would_build") if count == "built" else None
    return row.get(count) or row.get(f"{count}_mean") or (would and float(would))


def _draw_theory(axes: Axes, rows: Sequence[Row]) -> None:
    for field, label, dashes in THEORY:
        if by_depth := groupby("depth", (row for row in rows if row.get(field))):
            xs, ys = [*by_depth], [fmean(row[field] for row in own) for own in by_depth.values()]
            if len(xs) == 1:
                xs, ys = [xs[0] - 0.45, xs[0] + 0.45], ys * 2
            axes.plot(xs, ys, label=label, color="black", linestyle=dashes, linewidth=1)


def _draw_bars(axes: Axes, rows: Sequence[Row], names: list[str], field: str) -> None:
    width = 0.8 / len(names)
    for row in rows:
        x = row["depth"] - 0.4 + width * (names.index(row["pipeline"]) + 0.5)
        colour, height = _colour(row["pipeline"], names), _height(row, field)
        if height:
            axes.bar(
                x, height, width, edgecolor=colour, color="white" if row["refused"] else colour
            )
        if row["refused"] or not height:
            why = "refused" if row["refused"] else "unknown"
            why = "estimated" if height and row["whole_is_estimate"] else why
            at_foot = axes.get_xaxis_transform()
            axes.text(x, 0.02, why, transform=at_foot, rotation=90, ha="center", size="small")
    axes.set_xlim(min(row["depth"] for row in rows) - 0.5, max(row["depth"] for row in rows) + 0.5)
    # A logarithmic bar has no zero, so start a good way below the shortest.
    heights = [*filter(None, (_height(row, field) for row in rows))] or [1]
    heights += [
        row.get(each) or heights[0] for row in rows for each, *_ in THEORY if field == "evaluated"
    ]
    axes.set(yscale="log", ylim=(min(heights) / 5, max(heights) * 3))


def _add_legend(figure: Figure, key: list[Any]) -> None:
    """With each labelled line once, the theory last, in as many columns as fit."""
    lines = (line for axes in figure.axes for line in axes.get_lines())
    labelled = (line for line in lines if not str(line.get_label()).startswith("_"))
    key += unique_everseen(labelled, key=lambda line: line.get_label())
    key.sort(key=lambda each: each.get_label().startswith(("theory: ", HOLLOW, BANDS)))
    place: Any = {"loc": "outside lower center", "frameon": False, "columnspacing": 1}
    for columns in range(len(key), 0, -1):
        legend = figure.legend(handles=key, ncols=columns, **place)
        for text, each in zip(legend.get_texts(), key, strict=True):
            text.set_parse_math(not isinstance(each, Patch))
        if columns == 1 or legend.get_window_extent().width < figure.bbox.width:
            return
        legend.remove()


def _colour(name: str, among: Iterable[str]) -> Any:
    """Games, and a user's own pipelines, get the spare colours in turn."""
    strangers = unique_everseen(each for each in among if each not in COLOURS)
    return (COLOURS | dict(zip(strangers, cycle(SPARE_COLOURS))))[name]


def _label(axes: Axes, heading: str, unit: str, x: str = "depth") -> None:
    axes.set_title(heading, parse_math=False)
    axes.set(xlabel=x, axisbelow=True)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    low, high = axes.get_ylim()
    if 0 < high < 100 * low:  # or there might be one tick, or none
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    plain = FuncFormatter(lambda count, _: f"{count:,.0f}" if count >= 1 else "")
    counts = plain if high < 10**7 else LogFormatterSciNotation()
    axes.yaxis.set_major_formatter(EngFormatter(unit) if unit else counts)
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.grid(axis="y", alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
