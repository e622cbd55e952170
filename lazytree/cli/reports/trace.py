"""A trace as lines for people, and as records for programs."""

from typing import Any

import click

from lazytree.cli.output import result_fields
from lazytree.counts import Counts
from lazytree.observe.tracing import events
from lazytree.observe.tracing.events import Bounds, plain
from lazytree.observe.tracing.labels import (
    child_name,
    has_names,
    interval_text,
    keys_for,
    move_names,
    node_name,
    window_text,
)
from lazytree.observe.tracing.narration import Moment, narrate
from lazytree.observe.tracing.recording import Recording
from lazytree.observe.tracing.sentences import conclusion
from lazytree.wording import plain_number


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
    ending = conclusion(recording.result, recording.tree.value)
    click.echo("\n".join(["", *lines, *keys, "", ending]))


def trace_fields(recording: Recording) -> dict[str, Any]:
    counts = Counts.of(recording.events)
    work = {"built": counts.built, "visited": counts.visited, "evaluated": counts.evaluated}
    fields, root = result_fields(recording.result), recording.tree.value
    if is_named := has_names(root):
        line = move_names(root, recording.result.line)
        fields |= {"move_name": line[0] if line else None, "line_names": line}
    happened = [_event_fields(moment, is_named) for moment in narrate(recording.events)]
    return fields | work | {"events": happened}


def _cells(moment: Moment) -> list[str]:
    event = moment.event
    name, known = node_name(event.path, event.node), interval_text(moment.known)
    return [event.kind, name, window_text(moment.window), known, moment.why or ""]


def _event_fields(moment: Moment, is_named: bool) -> dict[str, Any]:
    event = moment.event
    fields: dict[str, Any] = {"kind": event.kind, "path": [str(move) for move in event.path]}
    if is_named:
        fields["name"] = node_name(event.path, event.node)
    if isinstance(event, events.Scored) and event.value is not None:
        fields["value"] = plain_number(event.value)
    if isinstance(event, events.Cut):
        fields["skipped"] = [str(move) for move in event.skipped]
    if isinstance(event, events.Cut) and is_named:
        fields["skipped_names"] = [child_name(event.path, event.node, to) for to in event.skipped]
    window = moment.window and _numbers(moment.window)
    return fields | {"window": window, "interval": _numbers(moment.known), "why": moment.why}


def _numbers(bounds: Bounds) -> list[float | str]:
    return [plain_number(plain(score)) for score in bounds]
