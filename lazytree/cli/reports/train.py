"""A trained evaluator in words: what it learned from, a few weights, and its error."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import click

from lazytree.cli.output import print_table
from lazytree.cli.training.methods import METHODS
from lazytree.evaluators.linear import Linear
from lazytree.learn.memory import Memory
from lazytree.parts import as_written
from lazytree.wording import one_line, plural

MOST_WEIGHTS_SHOWN, FEWEST_TO_JUDGE_BY = 40, 5


def fields(trained: Linear | Memory) -> dict[str, object]:
    if isinstance(trained, Memory):
        return {"positions": len(trained), **trained.notes}
    return {"features": as_written(trained.features), **trained.notes}


def print_training(trained: Linear | Memory, output: Path) -> None:
    if isinstance(trained, Memory):
        _print_drill(trained.notes)
    else:
        _print_evaluator(trained, trained.notes)
    click.echo(f"\nsaved {output}")


def _print_evaluator(trained: Any, notes: Mapping[str, Any]) -> None:
    games, own_games = notes.get("games"), notes.get("self_play")
    sources = [plural(games, _unit(notes))] if games else []
    sources += [f"{plural(own_games, 'game')} of self-play"] if own_games else []
    method, features = METHODS[notes["method"]].title, as_written(trained.features)
    click.echo(f"{features} by {method}, from {' and '.join(sources)}\n")
    if isinstance(trained, Linear):
        _print_weights(trained)
    else:
        sizes = "-".join(map(str, trained.sizes))
        click.echo(f"A network of {sizes} units, with {trained.weights.size:,} weights.\n")
    if notes["method"] == "td" and "curve" in notes:
        rows = [[f"{point['games']:,}", f"{point['score']:.1%}"] for point in notes["curve"]]
        print_table(headings := ["games", "score against the rival"], [rows], right=headings)
        click.echo()
    if notes["method"] == "generalisation":
        _print_duel(notes)
    else:
        _print_test(notes)


def _print_duel(notes: Mapping[str, Any]) -> None:
    click.echo(
        f"Beta took Alpha's weights {plural(notes['takeovers'], 'time')}, "
        f"and Alpha was reset {plural(notes['resets'], 'time')}.\n"
        "In a short trial against the fixed terms alone, "
        f"Beta scores {notes['curve'][-1]['score']:.0%}."
    )


def _print_drill(notes: Mapping[str, Any]) -> None:
    click.echo(
        f"{notes['evaluator']} under {notes['horizon']}, against itself without memory, "
        f"on {plural(notes['rounds'], 'opening')}\n"
    )
    formats = {"games": ",", "positions": ",", "score": ".1%"}
    headings = list(notes["curve"][0])
    rows = [
        [f"{each[key]:{formats.get(key, '.2f')}}" for key in headings] for each in notes["curve"]
    ]
    print_table(headings, [rows], right=headings)


def _print_test(notes: Mapping[str, Any]) -> None:
    held_out = plural(notes["held_out"], f"held-out {_unit(notes)}")
    if agreement := notes.get("agreement"):
        click.echo(
            f"In {held_out}, it rates {agreement['share']:.1%} of "
            f"{plural(agreement['choices'], 'move')} best. "
            f"Chance would give {agreement['chance']:.1%}."
        )
        if "fixed_agreement" in notes:
            click.echo(f"The fixed terms alone would give {notes['fixed_agreement']:.1%}.")
    elif errors := notes.get("errors"):
        click.echo(f"Its error in {held_out}; the baseline is that of guessing the mean:\n")
        headings = ["stage", "positions", "mean", "rms", "baseline"]
        print_table(headings, [list(map(_row, errors))], right=headings)
        if notes["held_out"] < FEWEST_TO_JUDGE_BY:
            click.echo("\nThat is too few to judge by: give more, or raise --hold-out.")
    else:
        click.echo(
            f"No {_unit(notes)} was held out, so it is untested: give more, or raise --hold-out."
        )


def _unit(notes: Mapping[str, Any]) -> str:
    return "position" if "table" in notes else "game"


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
