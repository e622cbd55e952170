"""A picture of the best play. It needs the plot extra: `python -m games.pig.policy FILE`."""

import sys
from io import BytesIO
from math import nan
from pathlib import Path
from typing import TYPE_CHECKING

from more_itertools import first

from games.pig.solution import holds_at
from lazytree.errors import require_extra
from lazytree.records import write_atomically

if TYPE_CHECKING:
    from matplotlib.figure import Figure

GOAL, RIVALS_SCORE = 100, 30
ROLLING, HOLDING = "#cfe3f2", "#d55e00"


def plot() -> "Figure":
    """Where holding begins, for every pair of scores; and every choice against one score."""
    require_extra("the picture", "plot", "matplotlib")
    from matplotlib import colormaps
    from matplotlib.colors import ListedColormap
    from matplotlib.figure import Figure
    from matplotlib.patches import Patch

    figure = Figure(figsize=(11.5, 5), layout="constrained")
    figure.suptitle(f"Pig to {GOAL}: the best play", fontsize="x-large")
    whole, cut = figure.subplots(1, 2)
    scores = range(GOAL)

    least = [[first(holds_at(mine, theirs), nan) for mine in scores] for theirs in scores]
    colours = colormaps["YlOrBr_r"].with_extremes(bad=ROLLING)
    figure.colorbar(whole.imshow(least, cmap=colours, origin="lower"), label="points at stake")
    whole.set(title="The least stake at which to hold", ylabel="the other's score")
    whole.text(GOAL - 3, GOAL - 6, "never hold: roll for the goal", ha="right")

    holds = [set(holds_at(mine, RIVALS_SCORE)) for mine in scores]
    choices = [[s in holds[mine] if mine + s < GOAL else nan for mine in scores] for s in scores]
    cut.imshow(choices, cmap=ListedColormap([ROLLING, HOLDING]), origin="lower")
    rule = cut.hlines(20, 0, GOAL - 20, color="black", linestyle="--", label='"hold at 20"')
    keys = [Patch(color=ROLLING, label="roll"), Patch(color=HOLDING, label="hold"), rule]
    cut.legend(handles=keys, frameon=False, title="past the diagonal,\nthe game is won")
    cut.set(title=f"Against a score of {RIVALS_SCORE}", ylabel="points at stake")
    for axes in whole, cut:
        axes.set(xlabel="the mover's score")
    return figure


if __name__ == "__main__":
    path, image = Path(first(sys.argv[1:], "pig.png")), BytesIO()
    try:
        plot().savefig(image, format=path.suffix.removeprefix(".") or "png", dpi=100)
        write_atomically(path, image.getvalue())
    except ValueError as error:
        sys.exit(f"cannot draw the policy: {error}")
    print(f"saved {path}")
