"""A comparison laid out as records for programs, and as a table for people."""

from collections.abc import Sequence
from typing import Any

from rich import box
from rich.console import Console
from rich.filesize import decimal
from rich.table import Column, Table
from toolz import groupby

from lazytree.cli.output import format_value, result_fields
from lazytree.game import MAX, State
from lazytree.notation import player_name
from lazytree.observe.comparison import PIPELINES, Measured, Refused, Row

FIELDS = [
    "pipeline", "depth", "value", "move", "built", "visited", "evaluated",
    "saving", "seconds", "peak_bytes", "peak_is_estimate", "refused",
]  # fmt: skip

HEADINGS = ["value", "move", "built", "evaluated", "saving", "memory", "seconds"]

KEY = """\
eager      builds the whole tree, then searches it
lazy       builds a board only when the search asks for it
value      what the position is worth to {player} if the move is played
built      boards constructed
evaluated  leaves scored
saving     boards in the whole tree, if a row built it, over boards built
memory     the most held at once; ~ is an estimate from the first boards"""


def records(rows: Sequence[Row]) -> list[dict[str, Any]]:
    """One record a row, all with the same fields. What was not measured is None."""
    return [dict.fromkeys(FIELDS) | _fields(row, rows) for row in _in_order(rows)]


def print_table(rows: Sequence[Row], title: str, state: State) -> None:
    columns = (Column(heading, justify="right") for heading in HEADINGS)
    table = Table(
        Column("depth", justify="right"),
        "pipeline",
        *columns,
        box=box.SIMPLE_HEAD,
        show_edge=False,
        padding=0,
    )
    for same_depth in groupby(lambda row: row.depth, _in_order(rows)).values():
        for row in same_depth:
            table.add_row(str(row.depth), row.pipeline.name, *_cells(row, rows))
        table.add_section()
    # So wide that rich never shortens a number to fit.
    console = Console(markup=False, emoji=False, highlight=False, width=1000)
    key = KEY.format(player=player_name(state, MAX))
    console.print(f"{title}\n", table, "", key, *_refusals(rows), sep="\n")


def _in_order(rows: Sequence[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: (row.depth, PIPELINES.index(row.pipeline)))


def _fields(row: Row, rows: Sequence[Row]) -> dict[str, Any]:
    which = {"pipeline": row.pipeline.name, "depth": row.depth}
    if isinstance(row, Refused):
        return which | {"refused": row.reason}
    found = result_fields(row.result)
    return which | {
        "value": found["value"],
        "move": found["move"],
        "built": row.counts.built,
        "visited": row.counts.visited,
        "evaluated": row.counts.evaluated,
        "saving": _saving(row, rows),
        "seconds": round(row.seconds, 6),
        "peak_bytes": row.peak_bytes,
        "peak_is_estimate": row.peak_is_estimate,
    }


def _cells(row: Row, rows: Sequence[Row]) -> list[str]:
    if isinstance(row, Refused):
        return ["", "", "refused"]
    saving = _saving(row, rows)
    return [
        format_value(row.result.value),
        str(row.result.move) if row.result.line else "",
        f"{row.counts.built:,}",
        f"{row.counts.evaluated:,}",
        f"{saving:,.1f}×" if saving else "",
        ("~" if row.peak_is_estimate else "") + decimal(row.peak_bytes),
        f"{row.seconds:.3f}",
    ]


def _saving(row: Measured, rows: Sequence[Row]) -> float | None:
    """The whole tree's boards over this row's, if some row built the whole tree."""
    for other in rows:
        is_whole = other.depth == row.depth and other.pipeline.builds_everything
        if is_whole and isinstance(other, Measured):
            return round(other.counts.built / row.counts.built, 2)
    return None


def _refusals(rows: Sequence[Row]) -> list[str]:
    refused = [row for row in _in_order(rows) if isinstance(row, Refused)]
    notes = []
    for reason, (first, *_) in groupby(lambda row: row.reason, refused).items():
        name = "eager" if first.pipeline.eager else first.pipeline.name
        remedy = "raise --limit" if first.pipeline.eager else f"add --pipeline {name}"
        notes += [
            "",
            f"{name} is refused from depth {first.depth}: {reason}.",
            f"To run it, {remedy}.",
        ]
    return notes
