"""A trace as lines for people, and as records for programs."""

from typing import Any

import click

from lazytree.cli.output import result_fields
from lazytree.counts import Counts
from lazytree.observe.tracing import events
from lazytree.observe.tracing.events import Bounds, plain
from lazytree.observe.tracing.labels import (
    interval_text,
    keys_for,
    node_name,
    number_text,
    window_text,
)
from lazytree.observe.tracing.narration import Moment, narrate
from lazytree.observe.tracing.recording import Recording
from lazytree.observe.tracing.sentences import conclusion
from lazytree.wording import plain_number

QUESTIONS = (
    "Search it by alpha-beta, first child first. A node is named by its moves, as in 1.0.",
    "1. What is the root worth, and which move is best?",
    "2. Which leaves are evaluated, in order?",
    "3. Which subtrees are cut off, and so never built? Name the top node of each.",
)


def print_steps(recording: Recording) -> None:
    told = (moment for moment in narrate(recording.events) if moment.why)
    rows = [["step", "event", "node", "(α, β)", "value in", "why"]]
    rows += [[str(number), *_cells(moment)] for number, moment in enumerate(told, start=1)]
    # Not `print_table`: rich takes a second for every thousand rows.
    steps, *widths, _ = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = (
        "  ".join([step.rjust(steps), *map(str.ljust, cells, [*widths, 0])])
        for step, *cells in rows
    )
    keys = keys_for("".join(window + known for *_, window, known, _ in rows))
    click.echo("\n".join(["", *lines, *keys, "", conclusion(recording.result)]))


def answers(recording: Recording | None) -> list[str]:
    """The lines that follow the `QUESTIONS`, if there was a search."""
    if recording is None:
        return []
    result, happened = recording.result, recording.events
    leaves = (
        number_text(each.value or 0) for each in happened if isinstance(each, events.Evaluate)
    )
    cuts = (each for each in happened if isinstance(each, events.Cut))
    skipped = (node_name((*cut.path, move), cut.node) for cut in cuts for move in cut.skipped)
    best = f"{number_text(result.value)}, by move {result.move}"
    return ["", "Answer", "", f"1. {best}", f"2. {' '.join(leaves)}", f"3. {', '.join(skipped)}"]


def trace_fields(recording: Recording) -> dict[str, Any]:
    counts = Counts.of(recording.events)
    work = {"built": counts.built, "visited": counts.visited, "evaluated": counts.evaluated}
    happened = [_event_fields(moment) for moment in narrate(recording.events)]
    return result_fields(recording.result) | work | {"events": happened}


def _cells(moment: Moment) -> list[str]:
    event = moment.event
    name, known = node_name(event.path, event.node), interval_text(moment.known)
    return [event.kind, name, window_text(moment.window), known, moment.why or ""]


def _event_fields(moment: Moment) -> dict[str, Any]:
    event = moment.event
    fields: dict[str, Any] = {"kind": event.kind, "path": [str(move) for move in event.path]}
    if isinstance(event, events.Scored) and event.value is not None:
        fields["value"] = plain_number(event.value)
    if isinstance(event, events.Cut):
        fields["skipped"] = [str(move) for move in event.skipped]
    window = moment.window and _numbers(moment.window)
    return fields | {"window": window, "interval": _numbers(moment.known), "why": moment.why}


def _numbers(bounds: Bounds) -> list[float | str]:
    return [plain_number(plain(score)) for score in bounds]
