"""A comparison as bar charts. This module needs matplotlib, the `plot` extra."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import EngFormatter, FuncFormatter, MaxNLocator, NullFormatter

from lazytree.observe.comparison import Measured, Row
from lazytree.observe.lineups import LADDER, NAMES, Pipeline

# Warm for eager, cool for lazy and green for tuned, in colours that survive colour blindness.
PLAIN_COLOURS = "#d55e00", "#f0b44c", "#8ecbf0", "#005a8d", "#009e73"
CHANCE_COLOURS = "#d55e00", "#8ecbf0", "#005a8d", "#009e73"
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

PANELS: list[tuple[str, str, Callable[[Measured], float]]] = [
    ("Boards built", "", lambda row: row.counts.built),
    ("Leaves evaluated", "", lambda row: row.counts.evaluated),
    ("Peak memory", "B", lambda row: row.peak_bytes),
    ("Time", "s", lambda row: row.seconds),
]


def plot(rows: Sequence[Row], labels: Mapping[Pipeline, str], title: str) -> Figure:
    """What each pipeline cost at each depth, on logarithmic scales."""
    pipelines = list(labels)
    figure = Figure(figsize=(11, 7), layout="constrained")
    figure.suptitle(title, fontsize="x-large", parse_math=False)
    for axes, (heading, unit, measure) in zip(figure.subplots(2, 2).flat, PANELS, strict=True):
        _draw_bars(axes, rows, pipelines, measure)
        _label(axes, heading, unit)
    key = [Patch(color=COLOURS[pipeline.name], label=label) for pipeline, label in labels.items()]
    figure.legend(
        handles=key, loc="outside lower center", ncols=len(key), frameon=False, columnspacing=1
    )
    return figure


def _draw_bars(
    axes: Axes, rows: Sequence[Row], pipelines: list[Pipeline], measure: Callable[[Measured], float]
) -> None:
    width = 0.8 / len(pipelines)
    for row in rows:
        x = row.depth - 0.4 + width * (pipelines.index(row.pipeline) + 0.5)
        if isinstance(row, Measured):
            axes.bar(x, measure(row), width, color=COLOURS[row.pipeline.name], log=True)
        else:
            at_foot = axes.get_xaxis_transform()
            axes.text(x, 0.02, "refused", transform=at_foot, rotation=90, ha="center", size="small")
    axes.set_xlim(min(row.depth for row in rows) - 0.5, max(row.depth for row in rows) + 0.5)
    # A logarithmic bar has no zero, so start a good way below the shortest.
    heights = [measure(row) for row in rows if isinstance(row, Measured)] or [1]
    axes.set_ylim(min(heights) / 5, max(heights) * 3)


def _label(axes: Axes, heading: str, unit: str) -> None:
    axes.set(title=f"{heading} (log scale)", xlabel="depth", axisbelow=True)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    plain = FuncFormatter(lambda count, _: f"{count:,.0f}" if count >= 1 else "")
    axes.yaxis.set_major_formatter(EngFormatter(unit) if unit else plain)
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.grid(axis="y", alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
