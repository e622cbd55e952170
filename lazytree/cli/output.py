"""Printing results as JSON, CSV or plain lines."""

import csv
import json
import sys
from collections.abc import Mapping, Sequence
from math import isfinite
from numbers import Integral
from typing import Any

import click
from toolz import valmap

from lazytree.game import MAX, MIN, State
from lazytree.notation import player_name
from lazytree.search.result import Result


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2, allow_nan=False))


def print_csv(records: Sequence[Mapping[str, object]]) -> None:
    writer = csv.DictWriter(sys.stdout, list(records[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows(valmap(_never_a_formula, record) for record in records)


def result_fields(result: Result) -> dict[str, Any]:
    """A result as plain data, with its moves in the game's notation."""
    line = [str(move) for move in result.line]
    move = line[0] if line else None
    return {"value": _plain(result.value), "move": move, "line": line, "decided": result.decided}


def print_result(state: State, result: Result, built: int, estimate: str = "") -> None:
    """The position, and below it the result in words. `estimate` names the source of one."""
    meaning = _ending(state, result) if result.decided else estimate
    fields = result_fields(result)
    click.echo(f"{state}\n")
    click.echo(f"value  {format_value(result.value)} for {player_name(state, MAX)} ({meaning})")
    click.echo(f"move   {fields['move'] or 'none'}")
    click.echo(f"line   {' '.join(fields['line']) or 'none'}")
    click.echo(f"built  {plural(built, 'board')}")


def format_value(value: float) -> str:
    plain = _plain(value)
    return f"{plain:.6g}" if isinstance(plain, float) else str(plain)


def plural(count: int, thing: str) -> str:
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def _ending(state: State, result: Result) -> str:
    if result.value == 0:
        return "the line ends in a draw"
    return f"{player_name(state, MAX if result.value > 0 else MIN)} wins"


def _plain(value: float) -> float | str:
    # An evaluator may give a Fraction, a numpy number or an infinity, and JSON has none of them.
    if isinstance(value, Integral):
        return int(value)
    return float(value) if isfinite(value) else str(float(value))


def _never_a_formula(cell: object) -> object:
    is_formula = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{cell}" if is_formula else cell
