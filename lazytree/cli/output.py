"""Printing results as JSON, CSV or a table."""

import csv
import json
import sys
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import click
from rich import box
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text
from toolz import valmap

from lazytree.search.result import Result
from lazytree.wording import one_line, plain_number


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2, allow_nan=False))


def print_csv(records: Sequence[Mapping[str, object]]) -> None:
    CsvSheet().extend_to(records)


class CsvSheet:
    """CSV on standard output, for records that come a few at a time."""

    def __init__(self) -> None:
        self._written = 0

    def extend_to(self, records: Sequence[Mapping[str, object]]) -> None:
        """Write those of all the records so far that are new."""
        for record in records[self._written :]:
            writer = csv.DictWriter(sys.stdout, list(record), lineterminator="\n")
            if not self._written:
                writer.writeheader()
            writer.writerow(valmap(_never_a_formula, record))
            self._written += 1
        sys.stdout.flush()


def print_table(
    headings: Sequence[str],
    sections: Sequence[Sequence[Sequence[Text | str]]],
    right: Collection[str],
    gap: int = 1,
) -> None:
    """Sections of rows of cells. The columns named in `right` are aligned to the right."""
    columns = (Column(name, justify="right" if name in right else "left") for name in headings)
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, padding=(0, gap - 1, 0, 0))
    for rows in sections:
        for cells in rows:
            table.add_row(*cells)
        table.add_section()
    # So wide that rich never shortens a number to fit.
    console = Console(markup=False, emoji=False, highlight=False, width=10_000)
    with console.capture() as drawn:
        console.print(table)
    click.echo("\n".join(line.rstrip() for line in drawn.get().splitlines()))


def aligned(cells: Sequence[str], widths: Sequence[int]) -> str:
    """One line of a table that is printed as it goes. A wide cell takes room from its neighbours.

    >>> aligned(["a", "b", "c"], [1, 3, 3]), aligned(["a", "wide", "c"], [1, 3, 3])
    ('a   b   c', 'a wide  c')
    """
    line, edge = "", -1
    for cell, width in zip(cells, widths, strict=True):
        edge += 1 + width
        line += f"{' ' * bool(line)}{cell}".rjust(edge - len(line))
        line = line.rstrip()
    return line


def warn(message: object) -> None:
    click.echo(f"lazytree: {one_line(message, 2000)}", err=True)


def result_fields(result: Result) -> dict[str, Any]:
    """A result as plain data, with its moves in the game's notation."""
    line = [str(move) for move in result.line]
    move = line[0] if line else None
    simulated = {} if result.simulations is None else {"simulations": result.simulations}
    return {
        "value": plain_number(result.value),
        "move": move,
        "line": line,
        "decided": result.decided,
        **simulated,
    }


def _never_a_formula(cell: object) -> object:
    is_formula = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{cell}" if is_formula else cell
