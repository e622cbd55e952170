"""A search to step through, or a quiz on one, as an HTML file that needs nothing else."""

import json
from base64 import b64encode
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from hashlib import sha256
from html import escape
from itertools import accumulate
from os import PathLike
from pathlib import Path
from string import Template
from typing import Any

from attrs import frozen
from toolz import groupby, valfilter

from lazytree.copying import Copy
from lazytree.errors import LimitError
from lazytree.keeping import force
from lazytree.parts import Fact, Part, with_history
from lazytree.pictures.panels import layout, players
from lazytree.pictures.picture import written
from lazytree.pictures.sketch import Sketch, sketch
from lazytree.pictures.svg import board_size, shape_size, text_width
from lazytree.search.limits import Limit
from lazytree.search.result import Result
from lazytree.states.diagram import CELL, Diagram, coordinates, layers
from lazytree.states.written import quoted_name
from lazytree.storage.files import write_atomically
from lazytree.tracing.counting import Counting
from lazytree.tracing.events import Build, Cut, Visit
from lazytree.tracing.knowledge import Findings, Place
from lazytree.tracing.narration import (
    Moment,
    conclusion,
    interval_text,
    keys_for,
    narrate,
    node_name,
    rule_of,
    short_interval,
    window_text,
)
from lazytree.tracing.trace import TRACE_LIMIT, Recording, record, require_searched, run_shown
from lazytree.tree import Tree
from lazytree.watching import Observer, Run, inside, watching
from lazytree.wording import as_xml, one_line, tag

# --- A tree as a page draws it. Nodes of one kind have one size, so no size tells of the search.

GAP = 4
EMPTY = ".- "

Fragments = dict[str, int]
"""Boards have most of their SVG in common, so each piece of it is stored once, under a number."""


def drawing(
    top: Sketch,
    values: dict[str, set[str]],
    window_width: float,
    fragments: Fragments,
    given: Callable[[Sketch], str],
) -> dict[str, Any]:
    """The nodes, depth first, with room for any of the `values` that their shape may hold.

    A node that is `given` a text from the start needs room for that alone.
    """
    sizes = {
        shape: max(shape_size(shape, text) for text in {"", *texts})
        for shape, texts in values.items()
    }
    numbers = {node: number for number, node in enumerate(top)}
    nodes = {}
    for node in numbers:
        size = shape_size(node.shape, text) if (text := given(node)) else sizes[node.shape]
        extras = {
            "given": text,
            "isBest": node.is_best,
            "isFolded": node.folded,
            "board": node.diagram and _board(node.diagram, node.parent, fragments),
            "text": "" if node.diagram else "\n".join(node.lines),
        }
        parent = {"parent": numbers[node.parent] if node.parent else None, "shape": node.shape}
        nodes[node] = parent | _measured(node, size, window_width) | valfilter(bool, extras)
    xs, width = layout(top, lambda node: nodes[node]["span"])
    return {"nodes": [nodes[node] | {"x": round(xs[node], 1)} for node in nodes], "width": width}


def _measured(node: Sketch, size: tuple[float, float], window_width: float) -> dict[str, Any]:
    """A leaf has its small board above it. Other nodes have it to the left, to save height."""
    label = one_line(_label(node), 40)
    board = board_size(node.small_diagram) if node.small_diagram else None
    across = board[0] + GAP if board else 0
    beside, in_line = (0, across) if node.shape == "leaf" else (across, window_width)
    half = round(max(size[0], in_line, text_width(label)) + GAP) / 2
    return {
        "size": [round(size[0]), size[1]],
        "span": [-half - beside, half],
        **valfilter(bool, {"label": label, "smallBoard": board}),
    }


def _label(node: Sketch) -> str:
    """A name that could mislead, such as "root", is in quotes here as it is in the sentences."""
    if node.name and node.subject.label == quoted_name(node.name):
        is_an_outcome = node.parent and node.parent.shape == "chance"
        return f"{node.edge if is_an_outcome else ''} {node.subject.label}"
    return f"{node.needed_edge} {node.name}"


def _board(diagram: Diagram, parent: Sketch | None, fragments: Fragments) -> dict[str, Any]:
    pieces = [
        *map(as_xml, layers(diagram)),
        _last_move(parent.diagram if parent else None, diagram),
        _coordinates(diagram.files, diagram.ranks, diagram.size[1]),
    ]
    *drawn, names = (fragments.setdefault(piece, len(fragments)) for piece in pieces)
    margin = 7 if diagram.files or diagram.ranks else 1
    return {"cells": diagram.size, "margin": margin, "layers": drawn, "coordinates": names}


def _last_move(before: Diagram | None, after: Diagram) -> str:
    """A frame for each cell that a piece has come to, or failing that, each that has changed."""
    changed = {
        (x, y): old in EMPTY
        for y, rows in enumerate(zip(before.rows if before else (), after.rows, strict=False))
        for x, (old, new) in enumerate(zip(*rows, strict=False))
        if old != new and new not in EMPTY
    }
    cells = valfilter(bool, changed) or changed
    frames = "".join(f"M{x * CELL} {y * CELL}h{CELL}v{CELL}h-{CELL}z" for x, y in cells)
    return frames and as_xml(tag("path", d=frames, class_="last-move"))


@lru_cache(maxsize=1)
def _coordinates(files: str, ranks: str, rows: int) -> str:
    return as_xml(coordinates(files, ranks, rows))


# --- The boards that the eager and the lazy form of a search have built, at each of its steps.

EAGER_LIMIT = 200_000

Tally = Callable[[int, int], tuple[int | None, int]]
"""From the boards built and the nodes visited so far, to the eager and the lazy count."""


def tally(recording: Recording) -> Tally:
    """The recorded search gives one of the counts, and a run of its other form gives the other."""
    if recording.is_eager:
        lazily = _built_lazily(recording.start, recording.steps, recording.limit)
        return lambda built, visited: (built, lazily[min(visited, len(lazily) - 1)])
    eagerly = built_eagerly(recording.start, recording.steps)
    return lambda built, visited: (eagerly, built)


class Lazily(Observer):
    """It leaves out every eager stage."""

    def on_step(self, step: Part, subject: Any, run: Run) -> Any:
        return subject if Fact.EAGER in step.facts else run(step, subject)


class _Eagerly(Counting):
    def following(self, search: Part, tree: Tree[Any]) -> tuple[Part, Tree[Any]]:
        return search, inside(force(), tree)

    def following_by_hand(self, tree: Tree[Any]) -> Tree[Any]:
        return super().following_by_hand(inside(force(), tree))


def _built_lazily(start: Any, steps: Sequence[Any], limit: int) -> list[int]:
    """With no `force`, the boards built by the time of each visit."""
    start = with_history(start, ()) if isinstance(start, Tree) else start  # it may be forced
    with watching(Lazily()):
        events = record(start, steps, limit).events
    built = list(accumulate(int(isinstance(event, Build)) for event in events))
    at_visits = [n for n, event in zip(built, events, strict=True) if isinstance(event, Visit)]
    return [0, *at_visits[:-1], built[-1]]  # a stage may build more after the last visit


def built_eagerly(start: Any, steps: Sequence[Any], most: int = EAGER_LIMIT) -> int | None:
    """With `force` before the search, the boards built in all; or None past `most`."""
    copy, limit = Copy(steps), Limit(nodes=most + 1)
    try:
        with watching(copy), watching(limit), watching(_Eagerly()):
            run_shown(start, copy.pipeline)
    except LimitError:
        return None
    return limit.boards if limit.boards <= most else None


# --- All that the player knows, as plain data. Its script only shows it, and searches nothing.

UNFOLDED = 600
"""A tree of more nodes than this is shown only along the path to the current node."""

WINDOW_LETTER = 10.5

Change = tuple[int, str, str, str]
"""A step, and from then on a node's state, value and window."""


def player_data(recording: Recording, eager: Recording | None = None) -> dict[str, Any]:
    """A search, and perhaps an `eager` one to show beside it."""
    fragments: Fragments = {}
    search = _search(recording, fragments)
    beside = _search(eager, fragments) if eager else None
    if beside:
        _keep_pace(search["steps"], beside["steps"])
    else:
        counts = tally(recording)
        for step in search["steps"]:
            step["eager"], step["lazy"] = counts(step.pop("built"), step["visited"])
    limits = {"unfolded": UNFOLDED, "eagerLimit": EAGER_LIMIT}
    return {"search": search, "eager": beside, "fragments": list(fragments)} | limits


def _search(recording: Recording, fragments: Fragments) -> dict[str, Any]:
    root, steps, histories = _timeline(recording)
    line = recording.result.line if isinstance(recording.result, Result) else None
    top = sketch(recording.tree, UNFOLDED, root, line, all_searched=True)
    by_place = {node.place: number for number, node in enumerate(top)}
    for step in steps:  # a board that a stage built and dropped is shown by its nearest ancestor
        step["node"] = next(by_place[p] for p in step["node"].up_to_the_root() if p in by_place)

    values: dict[str, set[str]] = defaultdict(set)
    windows = {""}
    for node in top:
        values[node.shape].update(value for _, _, value, _ in histories[node.place])
        windows.update(window for *_, window in histories[node.place])
    values["max"] = values["min"] = values["max"] | values["min"]
    tree = drawing(top, values, max(map(len, windows)) * WINDOW_LETTER, fragments, _given)
    for node, fields in zip(top, tree["nodes"], strict=True):
        fields["history"] = histories[node.place]
    notes = keys_for("".join(windows.union(*values.values())))
    return tree | {"steps": steps, "players": players(top), "notes": notes}


def _given(node: Sketch) -> str:
    return node.given if node.in_game or node.small_diagram else one_line(node.subject, 20)


def _keep_pace(lazy: list[dict[str, Any]], eager: list[dict[str, Any]]) -> None:
    """Pair each lazy step with the eager one that does the same, or else with the last such."""
    alike = groupby(lambda at: (eager[at]["name"], eager[at]["kind"]), range(len(eager)))
    at = next(at for at, step in enumerate(eager) if step["kind"] != "build") - 1
    for step in lazy:
        places = alike.get((step["name"], step["kind"]), [])
        at = next(iter(places[bisect(places, at) :]), at)
        step |= {"beside": at, "eager": eager[at]["built"], "lazy": step.pop("built")}


def _timeline(recording: Recording) -> tuple[Place, list[Any], dict[Place | None, list[Change]]]:
    """The root, the steps that are told, and how each node looks from step to step."""
    steps: list[dict[str, Any]] = []
    histories: dict[Place | None, list[Change]] = defaultdict(list)
    looks: dict[Place, object] = {}
    counts: Counter[str] = Counter()
    path: list[Place] = []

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
        # One leaf may settle every value above it, but a node shows that only when the search is
        # back there: at the node itself, to take another child of it, or to leave it.
        before, path = path, list(place.up_to_the_root())
        left = [each for each in before if each not in path]
        here = path[:2] if kind in ("build", "visit") else [place]
        note(list(histories) if is_restart else left + here, step)

    note(path, len(steps))
    root, why = path[-1], conclusion(recording.result, recording.tree.value)
    ending = {"node": root, "kind": "result", "why": why, "name": node_name((), root.node)}
    known = {"window": "", "known": interval_text(root.now.known)}
    return root, [*steps, ending | known | _counted(counts)], histories


def _step(moment: Moment, counts: Counter[str]) -> dict[str, Any]:
    event = moment.event
    return {
        "node": moment.place,
        "kind": "guess" if getattr(event, "is_a_guess", False) else event.kind,
        "why": moment.why,
        "name": node_name(event.path, event.node),
        "window": window_text(moment.window),
        "known": interval_text(moment.known),
        **({"rule": rule_of(event, moment.place)} if isinstance(event, Cut) else {}),
        **_counted(counts),
    }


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


SCRIPTS = ("page.js", "model.js", "tree.js", "overview.js", "player.js")


@frozen(repr=False)
class Page:
    """What `step_through` and `quiz_page` give. A notebook shows it in a frame."""

    _html: str

    def html(self) -> str:
        """The whole page, which needs no other file."""
        return self._html

    def save(self, path: str | PathLike[str]) -> None:
        """Write it whole or not at all."""
        write_atomically(Path(path), self._html.encode())

    def __repr__(self) -> str:
        return f"<a page of {len(self._html):,} characters: save it, or show it in a notebook>"

    def _repr_html_(self) -> str:
        frame = 'sandbox="allow-scripts" style="width:100%;height:620px;border:0"'
        return f'<div><iframe {frame} srcdoc="{escape(self._html)}"></iframe></div>'


def step_through(
    start: Any, *steps: Any, title: str | None = None, limit: int = TRACE_LIMIT
) -> Page:
    """The page of the search `pipe(start, *steps)`. One of more than `limit` boards is refused.

    >>> from lazytree import alphabeta, from_nested
    >>> "never built" in step_through([3, [2, 4]], from_nested, alphabeta()).html()
    True
    """
    return page_of(record(start, steps, limit), written(steps) if title is None else title)


def page_of(recording: Recording, title: str, eager: Recording | None = None) -> Page:
    """With `eager`, that search is drawn beside the recorded one, and keeps pace with it."""
    require_searched(recording.result)
    return assembled(title, player_data(recording, eager), has_a_quiz=False)


def assembled(title: str, data: object, *, has_a_quiz: bool) -> Page:
    script = "\n".join(map(_asset, [*SCRIPTS, "quiz.js"] if has_a_quiz else SCRIPTS))
    html = Template(_asset("page.html")).substitute(
        title=escape(one_line(title)),
        style=_asset("page.css"),
        quiz=_asset("quiz.html") if has_a_quiz else "",
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),  # no other script may run
        data=as_json(data).replace("<", "\\u003c"),  # or a move's `</script>` would end the data
    )
    return Page(html)


def as_json(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))


def _asset(name: str) -> str:
    return (Path(__file__).with_name("web") / name).read_text(encoding="utf-8")
