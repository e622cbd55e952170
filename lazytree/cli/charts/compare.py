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
from matplotlib.ticker import EngFormatter, FuncFormatter, LogLocator, MaxNLocator, NullFormatter
from more_itertools import all_equal, first, unique_everseen
from toolz import groupby

from lazytree.cli.reports.compare import Tables
from lazytree.observe.comparing.lineups import LADDER, NAMES
from lazytree.observe.comparing.summary import Row
from lazytree.wording import rough_count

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
    is_one = len(groupby("pipeline", rows)) == 1 < len(games) and tables.is_summary
    is_one = is_one and (not experiment.theory or all_equal(theories))
    panels, series = ({rows[0]["pipeline"]: rows}, "game") if is_one else (games, "pipeline")
    names = list(groupby(series, rows))
    count = "evaluated" if experiment.theory else "built"
    x, lines = ("ply", [series, "depth"]) if experiment.by_ply else ("depth", [series])

    down = ceil(len(panels) / MOST_ACROSS)
    across = ceil(len(panels) / down)
    size = max(6, 1 + 3 * across), 1.2 + 2.8 * down + 0.6 * (across == 1)
    figure = Figure(figsize=size, layout="constrained")
    for number, (heading, own) in enumerate(panels.items()):
        axes = figure.add_subplot(down, across, number + 1, sharey=first(figure.axes, None))
        for line in groupby(lambda row: (row.get("trial"), *map(row.get, lines)), own).values():
            name = line[0][series]
            label = tables.label(name) if series == "pipeline" else name
            _draw_line(axes, line, x, count, names, name, label.replace("$", r"\$"))
        _draw_theory(axes, own)
        _label(axes, heading.replace(":", "\n", 1) if across > 1 else heading, "", x)
        if number % across == 0:
            what = "leaves evaluated" if experiment.theory else "boards built"
            axes.set_ylabel(f"{what} (mean and 95% interval)" if _has_bands(rows) else what)
    _add_legend(figure, [])
    return figure


def _draw_line(
    axes: Axes, rows: Sequence[Row], x: str, count: str, names: list[str], name: str, label: str
) -> None:
    """A row that was not run has a hollow mark. Lines that coincide show by their marks."""
    place, rows = names.index(name), [row for row in rows if row[x] is not None]
    style: Any = {"color": _colour(name, names), "marker": MARKERS[place % len(MARKERS)]}
    style |= {"markersize": 7 if name.startswith("eager") else 4}
    xs, ys = [row[x] for row in rows], [_height(row, count) or nan for row in rows]
    axes.semilogy(xs, ys, label=label, linewidth=1.2, **style)
    for row in (row for row in rows if row["refused"] and _height(row, count)):
        axes.plot(row[x], _height(row, count), **style, markerfacecolor="white")
        hollow = style | {"color": "gray", "marker": "o", "markerfacecolor": "white"}
        axes.plot([], [], label="not run, but counted or estimated", linestyle="", **hollow)
    if _has_bands(rows):
        low, high = ([row[f"{count}_{end}"] or nan for row in rows] for end in ("low", "high"))
        axes.fill_between(xs, low, high, color=style["color"], alpha=0.25, linewidth=0)
        axes.vlines(xs, low, high, color=style["color"], linewidth=0.8)  # a lone depth has no band


def _height(row: Row, count: str) -> Any:
    would = row.get("would_build") if count == "built" else None
    return row.get(count) or row.get(f"{count}_mean") or (would and float(would))


def _has_bands(rows: Sequence[Row]) -> bool:
    return any(row.get("built_low") for row in rows)


def _draw_theory(axes: Axes, rows: Sequence[Row]) -> None:
    for field, label, dashes in THEORY:
        by_depth = groupby("depth", (row for row in rows if row.get(field)))
        means = [fmean(row[field] for row in each) for each in by_depth.values()]
        mark = {"marker": "_", "markersize": 40} if len(means) == 1 else {}
        style: Any = {"color": "black", "linestyle": dashes, "linewidth": 1, "zorder": 3, **mark}
        if means:
            axes.plot(list(by_depth), means, label=label, **style)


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
    key.sort(key=lambda each: each.get_label().startswith(("theory: ", "not run")))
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
    axes.set_title(heading, parse_math=False, fontsize="medium" if len(heading) > 30 else "large")
    axes.set(xlabel=x, axisbelow=True)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    low, high = axes.get_ylim()
    if 0 < high < 100 * low:  # or there might be one tick, or none
        axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    plain = FuncFormatter(lambda count, _: rough_count(round(count)) if count >= 1 else "")
    axes.yaxis.set_major_formatter(EngFormatter(unit) if unit else plain)
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.grid(axis="y", alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
