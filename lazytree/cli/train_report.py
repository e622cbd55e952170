"""A trained evaluator in words: what it learned from, a few weights, and its error."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from lazytree.cli.output import print_table
from lazytree.linear import Linear
from lazytree.parts import as_written
from lazytree.wording import one_line, plural

MOST_WEIGHTS_SHOWN = 30
METHODS = {
    "results": "least squares",
    "moves": "the choice of moves",
    "td": "temporal differences",
}


def print_training(trained: Linear, output: Path) -> None:
    notes: Mapping[str, Any] = trained.notes
    sources = [plural(notes["games"], "game")] if notes["games"] else []
    sources += [f"{plural(notes['self_play'], 'game')} of self-play"] if notes["self_play"] else []
    method, features = METHODS[notes["method"]], as_written(trained.features)
    click.echo(f"{features} by {method}, from {' and '.join(sources)}\n")
    _print_weights(trained)
    held_out = plural(notes["held_out"], "held-out game")
    if agreement := notes.get("agreement"):
        click.echo(
            f"In {held_out}, it rates {agreement['share']:.1%} of "
            f"{plural(agreement['choices'], 'move')} best. "
            f"Chance would give {agreement['chance']:.1%}."
        )
    elif errors := notes.get("errors"):
        click.echo(f"Its error in {held_out}; the baseline is that of guessing the mean:\n")
        headings = ["stage", "positions", "mean", "rms", "baseline"]
        print_table(headings, [list(map(_row, errors))], right=headings)
    else:
        click.echo("No game was held out, so it is untested: give more games, or raise --hold-out.")
    click.echo(f"\nsaved {output}")


def _print_weights(trained: Linear) -> None:
    weights = trained.weights
    named = weights if isinstance(weights, dict) else dict(enumerate(weights))
    if len(named) <= MOST_WEIGHTS_SHOWN and not any(isinstance(w, list) for w in named.values()):
        rows = [[one_line(name, 40), f"{each * trained.unit:.3g}"] for name, each in named.items()]
        print_table(["feature", "weight"], [rows], right={"weight"})
        click.echo()


def _row(error: Mapping[str, float]) -> list[str]:
    sizes = (f"{error[name]:.2f}" for name in ("mean", "rms", "baseline"))
    return [str(error["stage"]), f"{error['positions']:,}", *sizes]
