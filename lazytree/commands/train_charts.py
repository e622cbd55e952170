"""A learning curve as a chart."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter, StrMethodFormatter

Curve = Sequence[Mapping[str, Any]]

BLUE, ORANGE, GREY = "#005a8d", "#d55e00", "#777777"
MOST_TERMS = 8


def plot(method: str, curve: Curve, title: str) -> Figure:
    """What was measured, against the games learned from."""
    figure = Figure(figsize=(1 + 5.5 * len(PANELS[method]), 4.5), layout="constrained")
    figure.suptitle(title, fontsize="x-large", parse_math=False)
    grid = figure.subplots(1, len(PANELS[method]), squeeze=False)
    for axes, draw in zip(grid.flat, PANELS[method], strict=True):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
        draw(axes, curve)
        axes.set(xlabel="games learned from", axisbelow=True)
        axes.grid(alpha=0.3)
        axes.spines[["top", "right"]].set_visible(False)
    return figure


def _agreement(axes: Axes, curve: Curve) -> None:
    _line(axes, curve, "agreement", BLUE, "the weights so far")
    axes.axhline(curve[0]["agreement"], color=ORANGE, linestyle="--", label="the fixed terms alone")
    axes.axhline(curve[0]["chance"], color=GREY, linestyle=":", label="chance")
    axes.set_xscale("symlog", linthresh=3)
    axes.set(xlim=(-0.2, 1.3 * curve[-1]["games"]), ylim=_from_zero(axes))
    axes.set(title="Held-out moves that are rated best")
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.legend(frameon=False, loc="lower right")


def _score(title: str) -> Callable[[Axes, Curve], None]:
    def draw(axes: Axes, curve: Curve) -> None:
        _line(axes, curve, "score", BLUE)
        axes.axhline(0.5, color=GREY, linestyle=":")
        axes.set(title=title, ylim=(-0.02, 1.02))
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))

    return draw


def _weights(axes: Axes, curve: Curve) -> None:
    final = curve[-1]["weights"]
    for name in sorted(final, key=lambda name: -abs(final[name]))[:MOST_TERMS]:
        weights = [point["weights"].get(name, 0) for point in curve]
        axes.plot([point["games"] for point in curve], weights, label=f" {name}")
    axes.set(title="Alpha's largest weights (0 while in the reserve)")
    key = axes.legend(frameon=False, fontsize="small", loc="center left", bbox_to_anchor=(1, 0.5))
    for text in key.get_texts():
        text.set_parse_math(False)


def _depths(axes: Axes, curve: Curve) -> None:
    _line(axes, curve, "depth with memory", BLUE, "with memory")
    _line(axes, curve, "depth without memory", ORANGE, "without")
    axes.set(title="Mean effective depth", ylabel="plies", ylim=_from_zero(axes))
    axes.legend(frameon=False, loc="lower right")


def _from_zero(axes: Axes) -> tuple[float, float]:
    return 0, 1.1 * axes.get_ylim()[1]


def _line(axes: Axes, curve: Curve, key: str, colour: str, label: str | None = None) -> None:
    games, values = ([point[each] for point in curve] for each in ("games", key))
    axes.plot(games, values, color=colour, marker="o", label=label)


def _against_the_rival(axes: Axes, curve: Curve) -> None:
    _score("Score against the rival")(axes, curve)
    axes.set_xscale("log")
    games = [point["games"] for point in curve]
    clear = [each for each in games[:-1] if each < games[-1] / 1.6]  # of the last one's label
    axes.set_xticks(ticks := [*clear, games[-1]], [f"{each:,}" for each in ticks], fontsize="small")
    axes.minorticks_off()


PANELS: dict[str, list[Callable[[Axes, Curve], None]]] = {
    "td": [_against_the_rival],
    "book": [_agreement],
    "generalisation": [_score("Beta's score against the fixed terms alone"), _weights],
    "rote": [_score("Score against the same player without memory"), _depths],
}
