"""A comparison as charts."""

from collections.abc import Callable, Iterable, Sequence
from itertools import cycle
from math import ceil, nan
from typing import Any

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import EngFormatter, FuncFormatter, MaxNLocator, NullFormatter
from more_itertools import first, unique_everseen
from toolz import groupby

from lazytree.cli.reports.compare import Report
from lazytree.observe.comparing.comparison import Measured, Row
from lazytree.observe.comparing.lineups import LADDER, NAMES, Pipeline

# Warm for eager, cool for lazy and green for tuned, in colours that survive colour blindness.
PLAIN_COLOURS = "#d55e00", "#f0b44c", "#8ecbf0", "#005a8d", "#009e73"
CHANCE_COLOURS = "#d55e00", "#8ecbf0", "#b2abd2", "#5e3c99"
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
SPARE_COLOURS = "#cc79a7", "#000000", "#7f7f7f", "#8c564b"
MOST_ACROSS = 4

Measure = Callable[[Measured], float | None]

PANELS: list[tuple[str, str, Measure]] = [
    ("Boards built", "", lambda row: row.counts.built),
    ("Leaves evaluated", "", lambda row: row.counts.evaluated),
    ("Peak memory", "B", lambda row: row.peak_bytes),
    ("Time", "s", lambda row: row.seconds),
]


def plot(reports: Sequence[Report]) -> Figure:
    """For one position, all that each pipeline cost. For several, the boards, game by game."""
    figure = _costs(*reports) if len(reports) == 1 else _growth(reports)
    labels = {each.name: report.label(each) for report in reports for each in report.case.pipelines}
    key = [Patch(color=_colour(name, labels), label=label) for name, label in labels.items()]
    _add_legend(figure, key)
    return figure


def _add_legend(figure: Figure, key: list[Patch]) -> None:
    """In as many columns as fit."""
    place: Any = {"loc": "outside lower center", "frameon": False, "columnspacing": 1}
    for columns in range(len(key), 0, -1):
        legend = figure.legend(handles=key, ncols=columns, **place)
        for text in legend.get_texts():
            text.set_parse_math(False)
        if columns == 1 or legend.get_window_extent().width < figure.bbox.width:
            return
        legend.remove()


def _costs(report: Report) -> Figure:
    figure = Figure(figsize=(11, 7), layout="constrained")
    figure.suptitle(report.case.title(), fontsize="x-large", parse_math=False)
    panels = [panel for panel in PANELS if report.has_memory or panel[1] != "B"]
    for number, (heading, unit, measure) in enumerate(panels, start=1):
        axes = figure.add_subplot(2, 2, number)
        _draw_bars(axes, report.rows, list(report.case.pipelines), measure)
        _label(axes, f"{heading} (log scale)", unit)
    return figure


def _growth(reports: Sequence[Report]) -> Figure:
    """A line for each position, on one scale for all the games."""
    by_game = groupby(lambda report: report.case.game.name, reports)
    names = [each.name for report in reports for each in report.case.pipelines]
    down = ceil(len(by_game) / MOST_ACROSS)
    across = ceil(len(by_game) / down)
    figure = Figure(figsize=(max(6, 1 + 3 * across), 1.2 + 2.8 * down), layout="constrained")
    figure.supylabel("boards built (log scale)")
    for number, (game, own) in enumerate(by_game.items(), start=1):
        axes = figure.add_subplot(down, across, number, sharey=first(figure.axes, None))
        for report in own:
            measured = (row for row in report.rows if isinstance(row, Measured))
            for pipeline, rows in groupby(lambda row: row.pipeline, measured).items():
                # Pipelines that build the same boards would hide each other, but for the widths.
                style: Any = {"linewidth": 4, "zorder": 1} if pipeline.eager else {"linewidth": 1.4}
                points = [row.depth for row in rows], [row.counts.built or nan for row in rows]
                axes.semilogy(*points, color=_colour(pipeline.name, names), marker=".", **style)
        _label(axes, game, "")
    return figure


def _colour(name: str, among: Iterable[str]) -> Any:
    """A user's own pipelines get the spare colours in turn."""
    strangers = unique_everseen(each for each in among if each not in COLOURS)
    return (COLOURS | dict(zip(strangers, cycle(SPARE_COLOURS))))[name]


def _draw_bars(
    axes: Axes, rows: Sequence[Row], pipelines: list[Pipeline], measure: Measure
) -> None:
    width, names = 0.8 / len(pipelines), [each.name for each in pipelines]
    for row in rows:
        x = row.depth - 0.4 + width * (pipelines.index(row.pipeline) + 0.5)
        if isinstance(row, Measured) and (height := measure(row)):
            axes.bar(x, height, width, color=_colour(row.pipeline.name, names), log=True)
        else:
            at_foot = axes.get_xaxis_transform()
            why = "unknown" if isinstance(row, Measured) else "refused"
            axes.text(x, 0.02, why, transform=at_foot, rotation=90, ha="center", size="small")
    axes.set_xlim(min(row.depth for row in rows) - 0.5, max(row.depth for row in rows) + 0.5)
    # A logarithmic bar has no zero, so start a good way below the shortest.
    heights = [*filter(None, (measure(row) for row in rows if isinstance(row, Measured)))] or [1]
    axes.set_ylim(min(heights) / 5, max(heights) * 3)


def _label(axes: Axes, heading: str, unit: str) -> None:
    axes.set_title(heading, parse_math=False)
    axes.set(xlabel="depth", axisbelow=True)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    plain = FuncFormatter(lambda count, _: f"{count:,.0f}" if count >= 1 else "")
    axes.yaxis.set_major_formatter(EngFormatter(unit) if unit else plain)
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.grid(axis="y", alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
