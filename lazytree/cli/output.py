"""Printing results as JSON, CSV or a table, and showing progress."""

import csv
import json
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import timedelta
from functools import partial
from time import monotonic
from typing import Any, TypeVar

import click
from more_itertools import side_effect
from rich import box
from rich.console import Console
from rich.live import Live
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TextColumn,
    TimeElapsedColumn,
    TimeRemainingColumn,
)
from rich.table import Column, Table
from rich.text import Text
from toolz import valmap

from lazytree.node import Node
from lazytree.platforms import has_threads
from lazytree.search.result import Result
from lazytree.watching import Observer, watching
from lazytree.wording import one_line, plain_number

# --- Printing results as JSON, CSV or a table.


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


# --- A line on the terminal that shows long work going on, and vanishes when it ends.

T = TypeVar("T")

SECONDS_BETWEEN_UPDATES = 0.2


@contextmanager
def reporting(activity: str, quietly: bool = False) -> Iterator[None]:
    """A scope that reports on the boards of an activity. `quietly`, it only names it, for free."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield
        return
    # The observer draws, not a thread, whose allocations would pass for a search's peak memory.
    settings: Any = {"transient": True, "auto_refresh": False, "redirect_stdout": False}
    with (
        Live(Text(f"{activity} (Ctrl-C stops)"), console=console, **settings) as live,
        nullcontext() if quietly else watching(_Reporter(live, activity)),
    ):
        yield


@contextmanager
def counting(
    things: str, total: int | None, hidden: bool = False
) -> Iterator[Callable[[Iterable[T]], Iterator[T]]]:
    """Give a function that passes a stream on, and shows how much of it has gone by."""
    console = Console(stderr=True)
    name = TextColumn("{task.description}", markup=False)  # it may hold a user's text
    columns = name, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    hidden = hidden or not _can_animate(console)
    with Progress(
        *columns, TimeRemainingColumn(), console=console, transient=True, disable=hidden
    ) as bar:
        task = bar.add_task(things, total=total)
        yield partial(side_effect, lambda _: bar.advance(task))


def waiting(activity: str, hidden: bool) -> AbstractContextManager[object]:
    """A spinner, for work that goes on in other processes."""
    console = Console(stderr=True)
    is_shown = _can_animate(console) and not hidden
    return console.status(f"{activity} (Ctrl-C stops)") if is_shown else nullcontext()


def _can_animate(console: Console) -> bool:
    """A bar or a spinner is redrawn by a thread."""
    return console.is_terminal and has_threads()


class _Reporter(Observer):
    def __init__(self, live: Live, activity: str) -> None:
        self._live, self._activity, self._built = live, activity, 0
        self._start = self._updated = monotonic()

    def on_board(self, node: Node[Any]) -> None:
        self._built += 1
        if (now := monotonic()) > self._updated + SECONDS_BETWEEN_UPDATES:
            self._updated, elapsed = now, timedelta(seconds=int(now - self._start))
            line = f"{self._activity}: {self._built:,} boards built in {elapsed} (Ctrl-C stops)"
            self._live.update(Text(line), refresh=True)
