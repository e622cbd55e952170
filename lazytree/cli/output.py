"""Printing results as JSON, CSV or a table, and showing progress."""

import csv
import json
import sys
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import timedelta
from functools import partial
from time import monotonic
from typing import TypeVar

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

from lazytree.game import State
from lazytree.node import Node
from lazytree.platforms import has_threads
from lazytree.search.result import Result
from lazytree.watching import Observer, watching
from lazytree.wording import one_line, plain_number

T = TypeVar("T")

_SECONDS_BETWEEN_UPDATES = 0.2


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2, allow_nan=False))


def result_fields(result: Result) -> dict[str, object]:
    """Convert a result for JSON, with its moves in the game's notation."""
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


def print_csv(records: Iterable[Mapping[str, object]], header: bool = True) -> None:
    """Print records as CSV. To add to those that are printed already, leave out the `header`."""
    writer = csv.writer(sys.stdout, lineterminator="\n")
    for number, record in enumerate(records):
        if header and number == 0:
            writer.writerow(record)
        writer.writerow(map(_escape_formula, record.values()))
    sys.stdout.flush()


def _escape_formula(cell: object) -> object:
    """Put a quote before text that a spreadsheet would run as a formula."""
    is_formula = isinstance(cell, str) and cell.startswith(("=", "+", "-", "@", "\t", "\r"))
    return f"'{cell}" if is_formula else cell


def print_table(
    headings: Sequence[str],
    sections: Sequence[Sequence[Sequence[Text | str]]],
    right: Collection[str],
    gap: int = 1,
) -> None:
    """Print sections of rows. The columns named in `right` are aligned to the right."""
    columns = (Column(name, justify="right" if name in right else "left") for name in headings)
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, padding=(0, gap - 1, 0, 0))
    for rows in sections:
        for cells in rows:
            table.add_row(*cells)
        table.add_section()
    # The console is so wide that rich never shortens a number to make it fit.
    console = Console(markup=False, emoji=False, highlight=False, width=10_000)
    with console.capture() as drawn:
        console.print(table)
    click.echo("\n".join(line.rstrip() for line in drawn.get().splitlines()))


def aligned(cells: Sequence[str], widths: Sequence[int]) -> str:
    """Format one row of a table that is printed row by row. A wide cell shifts its neighbours.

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


# Progress, on a line that vanishes when the work ends


@contextmanager
def reporting(activity: str, quietly: bool = False) -> Iterator[None]:
    """Show the name of an activity while it lasts, and unless `quietly`, the boards it builds."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield
        return

    def draw(counter: BoardCounter) -> None:
        elapsed = timedelta(seconds=int(counter.seconds))
        line = f"{activity}: {counter.built:,} boards built in {elapsed} (Ctrl-C stops)"
        live.update(Text(line), refresh=True)

    # No thread redraws the line, since its allocations would count as the search's peak memory.
    name = Text(f"{activity} (Ctrl-C stops)")
    live = Live(name, console=console, transient=True, auto_refresh=False, redirect_stdout=False)
    with live, nullcontext() if quietly else watching(BoardCounter(draw)):
        yield


class BoardCounter(Observer):
    """An observer that counts the boards built, and calls `draw` a few times a second."""

    def __init__(self, draw: Callable[["BoardCounter"], None]) -> None:
        self.built, self._draw = 0, draw
        self._started = self._drawn = monotonic()

    @property
    def seconds(self) -> float:
        return monotonic() - self._started

    def on_board(self, node: Node[State]) -> None:
        self.built += 1
        if (now := monotonic()) > self._drawn + _SECONDS_BETWEEN_UPDATES:
            self._drawn = now
            self._draw(self)


@contextmanager
def counting(
    things: str, total: int | None, hidden: bool = False
) -> Iterator[Callable[[Iterable[T]], Iterator[T]]]:
    """Show a progress bar, and give a function that wraps a stream so that it advances the bar."""
    console = Console(stderr=True)
    name = TextColumn("{task.description}", markup=False)  # it may hold a user's text
    columns = name, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    hidden = hidden or not _can_animate(console)
    with Progress(
        *columns, TimeRemainingColumn(), console=console, transient=True, disable=hidden
    ) as bar:
        task = bar.add_task(things, total=total)
        yield partial(side_effect, lambda _: bar.advance(task))


def waiting(activity: str, hidden: bool = False) -> AbstractContextManager[object]:
    """Show a spinner, for work that builds no boards in this process."""
    console = Console(stderr=True)
    is_shown = _can_animate(console) and not hidden
    return console.status(f"{activity} (Ctrl-C stops)") if is_shown else nullcontext()


def _can_animate(console: Console) -> bool:
    """A bar or a spinner needs a terminal, and a thread to redraw it."""
    return console.is_terminal and has_threads()
