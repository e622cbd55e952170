"""The charts of `lazytree compare`, in a module of their own since they need matplotlib."""

from collections.abc import Iterable, Sequence
from itertools import cycle
from math import ceil, nan
from operator import itemgetter
from statistics import fmean
from textwrap import fill
from typing import Any

from matplotlib import colormaps
from matplotlib.artist import Artist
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
    PercentFormatter,
)
from matplotlib.typing import ColorType
from more_itertools import all_equal, all_unique, first, unique_everseen
from toolz import groupby, valmap

from lazytree.commands.compare_tables import Tables, trials_text
from lazytree.observe.comparison import LADDER, NAMES
from lazytree.observe.summary import Row
from lazytree.states.uniform import Uniform

# Warm for eager, cool for lazy and green for tuned, in colours that survive colour blindness.
_PLAIN_COLOURS = "#d55e00", "#f0b44c", "#cc79a7", "#8ecbf0", "#005a8d", "#009e73"
_CHANCE_COLOURS = "#d55e00", "#cc79a7", "#8ecbf0", "#b2abd2", "#5e3c99"
_LADDER_COLOURS = colormaps["YlOrBr"].resampled(8)(range(1, 7))
_COLOURS: dict[str, ColorType] = {
    **dict(zip([each.name for each in LADDER[1:-1]], _LADDER_COLOURS, strict=True)),
    **dict(zip(NAMES, [*_PLAIN_COLOURS, *_CHANCE_COLOURS], strict=True)),
}
_SPARE_COLOURS = "#882255", "#117733", "#332288", "#999933", "#44aa99", "#8c564b", "#aa4499"
_MARKERS = "osD^vPX*<>"  # so that the lines can be told apart in black and white
_MAX_ACROSS = 4
_BANDS, _HOLLOW = "95% interval", "not run: the size of its tree"
_ORDERS: dict[float | None, str] = {1: "best order", None: "random order", 0: "worst order"}

_COSTS = [
    ("Boards built", "", "built"),
    ("Leaves evaluated", "", "evaluated"),
    ("Peak memory", "B", "peak_bytes"),
    ("Time", "s", "seconds"),
]
_BY_PLY = {"built": "boards built", "cuts": "cuts", "first_move_share": "cuts by the first move"}
_THEORY = [
    ("theory_worst", "theory: $b^d$", ":"),
    ("theory_random", "theory: random order", "--"),
    ("theory_best", "theory: Knuth–Moore minimum", "-."),
]


def plot(rows: Sequence[Row], tables: Tables) -> Figure:
    """Chart what each pipeline cost on one position, or else how the counts grow."""
    if tables.is_one_table and tables.experiments[0].timed:
        return _costs(rows, tables)
    return _plies(rows, tables) if tables.experiments[0].by_ply else _growth(rows, tables)


def _costs(rows: Sequence[Row], tables: Tables) -> Figure:
    figure = Figure(figsize=(11, 7), layout="constrained")
    title = tables.title(tables.experiments[0], rows[0])
    figure.suptitle(fill(title, 90), fontsize="x-large", parse_math=False)
    names = list(groupby("pipeline", rows))
    costs = [each for each in _COSTS if tables.experiments[0].memory or each[1] != "B"]
    for number, (heading, unit, field) in enumerate(costs, start=1):
        axes = figure.add_subplot(2, 2, number)
        _draw_bars(axes, rows, names, field)
        _draw_theory(axes, rows if field == "evaluated" else [])
        _label(axes, f"{heading} (log scale)", unit)
    _add_legend(figure, [Patch(color=_colour(n, names), label=tables.label(n)) for n in names])
    return figure


def _growth(rows: Sequence[Row], tables: Tables) -> Figure:
    """A panel for each game, on one scale, against the depth or else the pipeline."""
    experiment, panels, series = tables.experiments[0], groupby("game", rows), "pipeline"
    theories = groupby("depth", rows).values()
    has_one_theory = all(all_equal(row.get("theory_random") for row in each) for each in theories)
    if (
        tables.is_summary
        and len(experiment.comparison.pipelines) == 1 < len(panels)
        and has_one_theory
    ):
        panels, series = {" and ".join(groupby("pipeline", rows)): rows}, "game"
    count, what = ("evaluated", "leaves") if experiment.theory else ("built", "boards")
    x = "depth" if len(groupby("depth", rows)) > 1 or not tables.is_summary else "place"

    down = ceil(len(panels) / _MAX_ACROSS)
    across = ceil(len(panels) / down)
    figure, captions = _figure(across, down, rows, tables), _captions(tables)
    for number, own in enumerate(panels.values()):
        axes = figure.add_subplot(down, across, number + 1, sharey=first(figure.axes, None))
        names = list(groupby(series, own))
        own = [row | {"place": names.index(row[series])} for row in own]
        for (name, _), line in groupby(lambda row: (row[series], row.get("trial")), own).items():
            style = _style(name, [*groupby(series, rows)], captions.get(name) or tables.label(name))
            _draw_line(axes, line, x, count, style, is_faint=experiment.theory)
        _draw_theory(axes, own, x)
        if number % across == 0:
            axes.set_ylabel(f"{'mean ' if tables.is_summary else ''}{what} {count}")
    for axes, (heading, own) in zip(figure.axes, panels.items(), strict=True):
        _label(axes, fill(captions.get(heading, heading), 60 if across == 1 else 28), "")
        if x == "place":
            axes.set(
                xticks=[],
                xlabel=f"depth {own[0]['depth']}",
                xlim=(-0.6, len(groupby(series, own)) - 0.4),
            )
    has_bands = x == "depth" and any(row.get(f"{count}_low") for row in rows)
    _add_legend(figure, [Patch(color="gray", alpha=0.25, label=_BANDS)] if has_bands else [])
    return figure


def _plies(rows: Sequence[Row], tables: Tables) -> Figure:
    """For each game, the boards and the cuts of each ply, and the first move's share in those."""
    games, names, captions = groupby("game", rows), [*groupby("pipeline", rows)], _captions(tables)
    figure = _figure(len(games), 2, rows, tables)
    grid = figure.subplots(len(_BY_PLY), len(games), sharex="col", sharey="row", squeeze=False)
    for column, (game, own) in zip(grid.T, games.items(), strict=True):
        lines = groupby(lambda row: (row["pipeline"], row["depth"], row.get("trial")), own)
        for axes, (field, label) in zip(column, _BY_PLY.items(), strict=True):
            for (name, *_), line in lines.items():
                _draw_line(axes, line, "ply", field, _style(name, names, tables.label(name)), False)
            _label(axes, fill(captions.get(game, game), 28) if axes is column[0] else "", "", "ply")
            axes.set_ylabel(label)
            axes.label_outer()
    grid[-1, 0].set(yscale="linear", ylim=(-0.05, 1.05))
    grid[-1, 0].yaxis.set_major_formatter(PercentFormatter(1))
    _add_legend(figure, [])
    return figure


def _figure(across: int, down: int, rows: Sequence[Row], tables: Tables) -> Figure:
    figure = Figure(figsize=(max(6.5, 1 + 3 * across), 1.8 + 2.8 * down), layout="constrained")
    if (
        tables.is_summary
        and len(texts := {trials_text(each, rows[0]) for each in tables.experiments}) == 1
    ):
        intervals = ", with 95% intervals" if rows[0].get("built_low") else ""
        figure.suptitle(
            fill(f"Means of {texts.pop()}{intervals}", 80), size="medium", parse_math=False
        )
    return figure


def _captions(tables: Tables) -> dict[str, str]:
    """Caption random trees by their branching, order and depth, if those tell them apart."""
    starts = {each.game.name: each.game.position() for each in tables.experiments}
    roots = {name: start for name, start in starts.items() if isinstance(start, Uniform)}

    def caption(root: Uniform) -> str:
        depth = "" if all_equal(each.depth for each in roots.values()) else f"d = {root.depth}, "
        order = _ORDERS.get(root.best_first) or f"best first in {root.best_first:.0%}"
        return f"b = {root.branching}, {depth}{order}"

    captions: dict[str, str] = valmap(caption, roots)
    return captions if all_unique(captions.values()) else {}


def _style(name: str, names: list[str], label: str) -> dict[str, Any]:
    """Give each line its own marker, so that lines that coincide can still be seen."""
    return {
        "color": _colour(name, names),
        "marker": _MARKERS[names.index(name) % len(_MARKERS)],
        "markersize": 7 if name.startswith("eager") else 5,
        "label": label.replace("$", r"\$"),
    }


def _draw_line(
    axes: Axes, rows: Sequence[Row], x: str, count: str, style: dict[str, Any], is_faint: bool
) -> None:
    """Draw a line, faintly if the theory must show through. A refused row has a hollow marker."""
    colour, ys = style["color"], [_height(row, count) for row in rows]
    low, high = ([row.get(f"{count}_{end}") or nan for row in rows] for end in ("low", "high"))
    if (xs := [row[x] for row in rows]) == [
        None
    ]:  # it chose its own depths, so it is drawn as a level line
        if not rows[0]["refused"]:
            axes.axhline(ys[0], color=colour, label=style["label"])
            axes.axhspan(low[0], high[0], color=colour, alpha=0.25, linewidth=0)
        return
    axes.semilogy(xs, ys, color=colour, linewidth=1.2, alpha=0.3 if is_faint else 1)
    axes.plot(xs, ys, linestyle="", **style)
    for row in (row for row in rows if row["refused"] and _height(row, count) > 0):
        hollow: dict[str, Any] = dict(style, markerfacecolor="white", linestyle="", label=None)
        axes.plot(row[x], _height(row, count), **hollow)
        hollow.update(color="gray", marker="o", label=_HOLLOW)
        axes.plot([], [], **hollow)  # for the legend
    axes.fill_between(xs, low, high, color=colour, alpha=0.25, linewidth=0)
    axes.vlines(xs, low, high, color=colour, linewidth=0.8)


def _height(row: Row, count: str) -> float:
    """The count to draw, or NaN if there is none. A log scale cannot show 0."""
    found = row.get(count, row.get(f"{count}_mean"))
    if found is None and count == "built":
        found = row.get("would_build")
    return nan if found is None or (not found and count != "first_move_share") else float(found)


def _draw_theory(axes: Axes, rows: Sequence[Row], x: str = "depth") -> None:
    for field, label, dashes in _THEORY:
        known = (row for row in rows if row.get(field) and row[x] is not None)
        if by_x := groupby(x, sorted(known, key=itemgetter(x))):
            xs, ys = [*by_x], [fmean(row[field] for row in own) for own in by_x.values()]
            if len(xs) == 1:
                xs, ys = [xs[0] - 0.45, xs[0] + 0.45], ys * 2
            axes.plot(xs, ys, label=label, color="black", linestyle=dashes, linewidth=1)


def _draw_bars(axes: Axes, rows: Sequence[Row], names: list[str], field: str) -> None:
    width = 0.8 / len(names)
    for row in rows:
        x = row["depth"] - 0.4 + width * (names.index(row["pipeline"]) + 0.5)
        colour, height = _colour(row["pipeline"], names), _height(row, field)
        if is_known := height > 0:
            axes.bar(
                x, height, width, edgecolor=colour, color="white" if row["refused"] else colour
            )
        if row["refused"] or not is_known:
            why = "refused" if row["refused"] else "unknown"
            why = "estimated" if is_known and row["whole_is_estimate"] else why
            at_foot = axes.get_xaxis_transform()
            axes.text(x, 0.02, why, transform=at_foot, rotation=90, ha="center", size="small")
    axes.set_xlim(min(row["depth"] for row in rows) - 0.5, max(row["depth"] for row in rows) + 0.5)
    # A logarithmic bar has no zero, so start a good way below the shortest.
    heights = [height for row in rows if (height := _height(row, field)) > 0] or [1]
    heights += [
        row.get(each) or heights[0] for row in rows for each, *_ in _THEORY if field == "evaluated"
    ]
    axes.set(yscale="log", ylim=(min(heights) / 5, max(heights) * 3))


def _add_legend(figure: Figure, key: list[Artist]) -> None:
    """Add a legend with each label once and the theory last, in as many columns as fit."""
    lines = (line for axes in figure.axes for line in axes.get_lines())
    labelled = (line for line in lines if not str(line.get_label()).startswith("_"))
    key += unique_everseen(labelled, key=lambda line: line.get_label())
    key.sort(key=lambda each: str(each.get_label()).startswith(("theory: ", _HOLLOW, _BANDS)))
    for columns in range(len(key), 0, -1):
        legend = figure.legend(
            handles=key, ncols=columns, loc="outside lower center", frameon=False, columnspacing=1
        )
        for text, each in zip(legend.get_texts(), key, strict=True):
            text.set_parse_math(not isinstance(each, Patch))
        if columns == 1 or legend.get_window_extent().width < figure.bbox.width:
            return
        legend.remove()


def _colour(name: str, among: Iterable[str]) -> ColorType:
    """Games, and a user's own pipelines, get the spare colours in turn."""
    others = unique_everseen(each for each in among if each not in _COLOURS)
    return (_COLOURS | dict(zip(others, cycle(_SPARE_COLOURS))))[name]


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
