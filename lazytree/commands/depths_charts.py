"""Depth against depth as a heat map."""

from collections.abc import Sequence
from textwrap import fill

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from lazytree.arena.ratings import Tallies


def plot(table: Tallies, depths: Sequence[int], sides: Sequence[str], title: str) -> Figure:
    """MAX's score for each pair of depths, with its interval."""
    first, second = sides
    side = 1.9 + 0.85 * max(4, len(depths))
    figure = Figure(figsize=(side + 1.2, side), layout="constrained")
    figure.suptitle(fill(title, 64), parse_math=False)
    axes = figure.subplots()
    scores = [[table[across, down].score for across in depths] for down in depths]
    image = axes.imshow(scores, cmap="RdBu", vmin=0, vmax=1)
    for y, down in enumerate(depths):
        for x, across in enumerate(depths):
            tally = table[across, down]
            low, high = tally.score_interval
            ink = "white" if abs(tally.score - 0.5) > 0.3 else "black"
            axes.text(x, y, f"{tally.score:.0%}", color=ink, ha="center", size="large")
            axes.text(x, y + 0.22, f"{100 * low:.0f}–{high:.0%}", color=ink, ha="center", size=8)
    axes.set_xticks(range(len(depths)), map(str, depths))
    axes.set_yticks(range(len(depths)), map(str, depths))
    axes.set_xlabel(f"{first}'s depth", parse_math=False)
    axes.set_ylabel(f"{second}'s depth", parse_math=False)
    scale = figure.colorbar(image, format=PercentFormatter(1), shrink=0.8)
    scale.set_label(f"{first}'s score, and below it the 95% interval", parse_math=False)
    return figure
