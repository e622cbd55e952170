"""All that the page knows, as plain data. Its script only shows it, and searches nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from toolz import concat, last, valfilter

from lazytree.markup import as_xml
from lazytree.observe.page.tallies import EAGER_LIMIT, Tally
from lazytree.observe.pictures.figures import GAP, SMALL_LETTER, board_size, shape_size
from lazytree.observe.pictures.layout import Span, layout
from lazytree.observe.pictures.panel import players
from lazytree.observe.pictures.sketch import Sketch, sketch
from lazytree.observe.tracing.knowledge import Findings, Place
from lazytree.observe.tracing.labels import (
    interval_text,
    keys_for,
    node_name,
    short_interval,
    window_text,
)
from lazytree.observe.tracing.narration import Moment, narrate
from lazytree.observe.tracing.recording import Recording
from lazytree.observe.tracing.sentences import conclusion
from lazytree.search.result import Result
from lazytree.states.diagram import Diagram, coordinates, layers
from lazytree.wording import one_line

UNFOLDED = 600
"""A tree of more nodes than this is shown only along the path to the current node."""

Change = tuple[int, str, str, str]
"""A step, and from then on a node's state, value and window."""


def page_data(recording: Recording, tally: Tally) -> dict[str, Any]:
    root, steps, histories = _timeline(recording)
    line = recording.result.line if isinstance(recording.result, Result) else None
    top = sketch(recording.tree, UNFOLDED, root, line, all_searched=True)
    numbers = {node: number for number, node in enumerate(top)}
    by_place = {node.place: number for node, number in numbers.items()}
    fragments: dict[str, int] = {}
    nodes = {node: _node(node, numbers, histories, fragments) for node in numbers}

    def span(node: Sketch) -> Span:
        return -nodes[node]["room"] / 2, nodes[node]["room"] / 2

    xs, width = layout(top, span)
    for step in steps:  # a board that a stage built and dropped is shown by its nearest ancestor
        step["node"] = next(by_place[p] for p in step["node"].up_to_the_root() if p in by_place)
        step["eager"], step["lazy"] = tally(step.pop("built"), step["visited"])
    labels = "".join(value + window for _, _, value, window in concat(histories.values()))
    return {
        "nodes": [fields | {"x": round(xs[node], 1)} for node, fields in nodes.items()],
        "steps": steps,
        "fragments": list(fragments),
        "width": width,
        "unfolded": UNFOLDED,
        "eagerLimit": EAGER_LIMIT,
        "players": players(top),
        "notes": keys_for(labels),
    }


def _timeline(recording: Recording) -> tuple[Place, list[Any], dict[Place | None, list[Change]]]:
    """The root, the steps that are told, and how each node looks from step to step."""
    steps: list[dict[str, Any]] = []
    histories: dict[Place | None, list[Change]] = defaultdict(list)
    looks: dict[Place, object] = {}
    counts: Counter[str] = Counter()

    def note(places: Iterable[Any], step: int) -> None:
        for place in places:
            look = state, known, window = _state(place.now), place.now.known, place.now.window
            if looks.get(place) != look:
                looks[place] = look
                histories[place].append((step, state, short_interval(known), window_text(window)))

    for moment in narrate(recording.events):
        place, kind = moment.place, moment.event.kind
        counts[kind] += 1
        if moment.why:
            steps.append(_step(moment, counts))
        is_restart = kind == "visit" and place.parent is None
        # An untold event shows with the step that it finishes, or else with the next.
        is_finish = steps[-1]["node"] is place and steps[-1]["kind"] in ("build", "evaluate")
        step = len(steps) - 1 if moment.why or is_finish else len(steps)
        note(list(histories) if is_restart else place.up_to_the_root(), step)

    root = last(place.up_to_the_root())
    ending = {"node": root, "kind": "result", "why": conclusion(recording.result), "name": "root"}
    known = {"window": "", "known": interval_text(root.now.known)}
    return root, [*steps, ending | known | _counted(counts)], histories


def _step(moment: Moment, counts: Counter[str]) -> dict[str, Any]:
    return {
        "node": moment.place,
        "kind": "guess" if getattr(moment.event, "is_a_guess", False) else moment.event.kind,
        "why": moment.why,
        "name": node_name(moment.event.path, moment.event.node),
        "window": window_text(moment.window),
        "known": interval_text(moment.known),
    } | _counted(counts)


def _counted(counts: Counter[str]) -> dict[str, Any]:
    return {"built": counts["build"], "visited": counts["visit"], "evaluated": counts["evaluate"]}


def _state(now: Findings) -> str:
    states = {
        "leaf": now.is_leaf,
        "stopped": now.stopped,
        "done": now.returned,
        "open": now.visited,
        "built": now.built,
    }
    return next(filter(states.get, states), "unbuilt")


def _node(
    node: Sketch,
    numbers: dict[Sketch, int],
    histories: dict[Place | None, list[Change]],
    fragments: dict[str, int],
) -> dict[str, Any]:
    history = histories.get(node.place, [])
    given = node.given if node.in_game or node.small_diagram else one_line(node.subject, 20)
    labels = [given, *(value for _, _, value, _ in history)]
    width, height = max(shape_size(node.shape, label) for label in labels)
    small_board = board_size(node.small_diagram) if node.small_diagram else None
    room = max(width, len(node.edge) * SMALL_LETTER, small_board[0] if small_board else 0) + GAP
    extras = {
        "edge": node.edge,
        "given": given,
        "isBest": node.is_best,
        "isFolded": node.folded,
        "smallBoard": small_board,
        "board": node.diagram and _board(node.diagram, fragments),
        "text": "" if node.diagram else "\n".join(node.lines),
    }
    return {
        "parent": numbers[node.parent] if node.parent else None,
        "shape": node.shape,
        "size": [round(width), height],
        "room": round(room),
        "history": history,
        **valfilter(bool, extras),
    }


def _board(diagram: Diagram, fragments: dict[str, int]) -> dict[str, Any]:
    """Boards have most of their SVG in common, so each piece of it is stored once."""
    pieces = [
        *map(as_xml, layers(diagram)),
        _coordinates(diagram.files, diagram.ranks, diagram.size[1]),
    ]
    *drawn, names = (fragments.setdefault(piece, len(fragments)) for piece in pieces)
    margin = 7 if diagram.files or diagram.ranks else 1
    return {"cells": diagram.size, "margin": margin, "layers": drawn, "coordinates": names}


@lru_cache(maxsize=1)
def _coordinates(files: str, ranks: str, rows: int) -> str:
    return as_xml(coordinates(files, ranks, rows))
