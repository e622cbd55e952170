"""A search to step through, as one HTML file that needs nothing else.

Everything is worked out here and stored in the page as JSON. The page's script only shows it.
"""

import json
from base64 import b64encode
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache
from hashlib import sha256
from html import escape
from itertools import accumulate
from os import PathLike
from pathlib import Path
from string import Template
from typing import TypedDict, TypeVar

from attrs import frozen
from toolz import groupby, valfilter

from lazytree.copying import Copy
from lazytree.errors import LimitError
from lazytree.game import GameTree
from lazytree.keeping import force
from lazytree.markup import as_xml, tag
from lazytree.parts import Fact, Part, with_history
from lazytree.pictures.picture import written
from lazytree.pictures.sketch import Sketch, players, sketch
from lazytree.pictures.svg import Span, board_size, layout, shape_size, text_width
from lazytree.search.limits import Limit
from lazytree.states.diagram import CELL, Diagram, coordinates, layers
from lazytree.states.nested import quoted_name
from lazytree.storage.files import write_atomically
from lazytree.tracing.counting import Counting
from lazytree.tracing.events import Build, Cut, Visit
from lazytree.tracing.knowledge import NodeStatus, Place
from lazytree.tracing.narration import (
    conclusion,
    interval_text,
    keys_for,
    narrate,
    node_name,
    rule_of,
    short_interval,
    window_text,
)
from lazytree.tracing.trace import TRACE_LIMIT, Recording, record, require_searched, run_announced
from lazytree.tree import Tree
from lazytree.watching import Observer, Run, inside, watching
from lazytree.wording import one_line

T = TypeVar("T")

_SCRIPTS = ("page.js", "model.js", "tree.js", "overview.js", "player.js")
_UNFOLDED = 600
"""A tree of more nodes than this is shown only along the path to the current node."""
_EAGER_LIMIT = 200_000
_GAP, _WINDOW_LETTER = 4, 10.5
_EMPTY_CELLS = ".- "

_Fragments = dict[str, int]
"""Boards have most of their SVG in common, so each piece of it is stored once, under a number."""


@frozen(repr=False)
class Page:
    """What `step_through` and `quiz_page` give. A notebook shows it in a frame."""

    _html: str

    def html(self) -> str:
        """The whole page, which needs no other file."""
        return self._html

    def save(self, path: str | PathLike[str]) -> None:
        """Write the page to a file. A failure leaves no partial file behind."""
        write_atomically(Path(path), self._html.encode())

    def __repr__(self) -> str:
        return f"<a page of {len(self._html):,} characters: save it, or show it in a notebook>"

    def _repr_html_(self) -> str:
        frame = 'sandbox="allow-scripts" style="width:100%;height:620px;border:0"'
        return f'<div><iframe {frame} srcdoc="{escape(self._html)}"></iframe></div>'


def step_through(
    start: object, *steps: object, title: str | None = None, limit: int = TRACE_LIMIT
) -> Page:
    """A page that steps through `pipe(start, *steps)`, which may build at most `limit` boards.

    >>> from lazytree import alphabeta, from_nested
    >>> "never built" in step_through([3, [2, 4]], from_nested, alphabeta()).html()
    True
    """
    return page_of(record(start, steps, limit), written(steps) if title is None else title)


def page_of(recording: Recording, title: str, eager: Recording | None = None) -> Page:
    """With `eager`, that search is drawn beside the recorded one, and keeps pace with it."""
    require_searched(recording.result)
    return assemble(title, player_data(recording, eager), has_a_quiz=False)


def assemble(title: str, data: object, *, has_a_quiz: bool) -> Page:
    script = "\n".join(map(_asset, [*_SCRIPTS, "quiz.js"] if has_a_quiz else _SCRIPTS))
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


# The steps


class _Step(TypedDict, total=False):
    node: int
    kind: str
    why: str
    name: str
    window: str
    known: str
    rule: tuple[str, str]
    built: int
    visited: int
    evaluated: int
    beside: int  # the matching step of the eager search
    eager: int | None  # the boards that each form of the search has built so far
    lazy: int


_Histories = dict[Place | None, list[tuple[int, str, str, str]]]
"""For each node, the steps at which it changes, with its new state, value and window."""


def player_data(recording: Recording, eager: Recording | None = None) -> dict[str, object]:
    """The data for one search, and perhaps for an `eager` one to show beside it."""
    fragments: _Fragments = {}
    search, steps = _search_data(recording, fragments)
    beside = None
    if eager:
        beside, eager_steps = _search_data(eager, fragments)
        _keep_pace(steps, eager_steps)
    else:
        _count_both_forms(steps, recording)
    limits = {"unfolded": _UNFOLDED, "eagerLimit": _EAGER_LIMIT}
    return {"search": search, "eager": beside, "fragments": list(fragments), **limits}


def _search_data(
    recording: Recording, fragments: _Fragments
) -> tuple[dict[str, object], list[_Step]]:
    root, timeline, histories = _timeline(recording)
    top = sketch(recording.tree, _UNFOLDED, root, recording.line, all_searched=True)
    numbers = {node.place: number for number, node in enumerate(top)}
    # A board that a stage built and then dropped is shown by its nearest ancestor.
    steps: list[_Step] = [
        {"node": next(numbers[up] for up in place.up_to_the_root() if up in numbers), **step}
        for place, step in timeline
    ]
    values: dict[str, set[str]] = defaultdict(set)
    windows = {""}
    for node in top:
        values[node.shape].update(value for _, _, value, _ in histories[node.place])
        windows.update(window for *_, window in histories[node.place])
    values["max"] = values["min"] = values["max"] | values["min"]
    width = max(map(len, windows)) * _WINDOW_LETTER
    tree = drawing(
        top, values, width, fragments, _given, lambda node: {"history": histories[node.place]}
    )
    notes = keys_for("".join(windows.union(*values.values())))
    return tree | {"steps": steps, "players": players(top), "notes": notes}, steps


def _given(node: Sketch) -> str:
    return node.given if node.in_game or node.small_diagram else one_line(node.subject, 20)


def _timeline(recording: Recording) -> tuple[Place, list[tuple[Place, _Step]], _Histories]:
    """The root, each step with its place, and how each node looks from step to step."""
    steps: list[tuple[Place, _Step]] = []
    histories: _Histories = defaultdict(list)
    looks: dict[Place, object] = {}
    counts: Counter[str] = Counter()
    path: list[Place] = []

    def note(places: Iterable[Place], step: int) -> None:
        for place in places:
            look = state, known, window = _state(place.now), place.now.known, place.now.window
            if looks.get(place) != look:
                looks[place] = look
                histories[place].append((step, state, short_interval(known), window_text(window)))

    def add_step(place: Place, step: _Step) -> None:
        step["built"], step["visited"] = counts["build"], counts["visit"]
        step["evaluated"] = counts["evaluate"]
        steps.append((place, step))

    for moment in narrate(recording.events):
        event, place = moment.event, moment.place
        counts[event.kind] += 1
        if moment.why:
            step = _Step(
                kind="guess" if getattr(event, "is_a_guess", False) else event.kind,
                why=moment.why,
                name=node_name(event.path, event.node),
                window=window_text(moment.window),
                known=interval_text(moment.known),
            )
            if isinstance(event, Cut):
                step["rule"] = rule_of(event, place)
            add_step(place, step)
        # An event with no sentence shows with the step that it finishes, or else with the next.
        latest_place, latest = steps[-1]
        finishes = latest_place is place and latest["kind"] in ("build", "evaluate")
        number = len(steps) - 1 if moment.why or finishes else len(steps)
        # One leaf may settle every value above it, but a node shows that only when the search is
        # back there: at the node itself, to take another child of it, or to leave it.
        before, path = path, list(place.up_to_the_root())
        left = [each for each in before if each not in path]
        here = path[:2] if isinstance(event, Build | Visit) else [place]
        is_restart = isinstance(event, Visit) and place.parent is None
        note(list(looks) if is_restart else left + here, number)

    note(path, len(steps))
    root, why = path[-1], conclusion(recording.result, recording.tree.value)
    name, known = node_name((), root.node), interval_text(root.now.known)
    add_step(root, _Step(kind="result", why=why, name=name, window="", known=known))
    return root, steps, histories


def _state(now: NodeStatus) -> str:
    states = {
        "leaf": now.is_leaf,
        "stopped": now.stopped,
        "done": now.returned,
        "open": now.visited,
        "built": now.built,
    }
    return next(filter(states.get, states), "unbuilt")


# The boards that the eager and the lazy form of a search have built


def _keep_pace(lazy: list[_Step], eager: list[_Step]) -> None:
    """Pair each lazy step with the eager one that does the same, or else with the last such."""
    alike = groupby(lambda at: (eager[at]["name"], eager[at]["kind"]), range(len(eager)))
    at = next(at for at, step in enumerate(eager) if step["kind"] != "build") - 1
    for step in lazy:
        matches = alike.get((step["name"], step["kind"]), [])
        at = next(iter(matches[bisect(matches, at) :]), at)
        step.update({"beside": at, "eager": eager[at]["built"], "lazy": step.pop("built")})


def _count_both_forms(steps: list[_Step], recording: Recording) -> None:
    """The recording gives one of the counts, and a run of its other form gives the other."""
    if recording.is_eager:
        lazy = _built_lazily(recording)
        for step in steps:
            step["eager"] = step.pop("built")
            step["lazy"] = lazy[min(step["visited"], len(lazy) - 1)]
    else:
        eager = built_eagerly(recording.start, recording.steps)
        for step in steps:
            step["eager"], step["lazy"] = eager, step.pop("built")


class SkipEagerStages(Observer):
    """An observer that skips every eager stage."""

    def on_step(self, step: Part, subject: object, run: Run) -> object:
        return subject if Fact.EAGER in step.facts else run(step, subject)


class _ForceTree(Counting):
    """An observer that forces the tree before it is searched."""

    def following(self, search: Part, tree: GameTree) -> tuple[Part, GameTree]:
        return search, inside(force(), tree)

    def following_undeclared(self, tree: Tree[T]) -> Tree[T]:
        return super().following_undeclared(inside(force(), tree))


def _built_lazily(recording: Recording) -> list[int]:
    """The boards that would be built by the time of each visit, if there were no `force`."""
    start = recording.start
    start = with_history(start, ()) if isinstance(start, Tree) else start  # it may be forced
    with watching(SkipEagerStages()):
        events = record(start, recording.steps, recording.limit).events
    built = list(accumulate(int(isinstance(event, Build)) for event in events))
    at_visits = [n for n, event in zip(built, events, strict=True) if isinstance(event, Visit)]
    return [0, *at_visits[:-1], built[-1]]  # a stage may build more after the last visit


def built_eagerly(start: object, steps: Sequence[object], most: int = _EAGER_LIMIT) -> int | None:
    """The boards that `force` before the search would build, or None if that is over `most`."""
    copy, limit = Copy(steps), Limit(nodes=most + 1)
    try:
        with watching(copy), watching(limit), watching(_ForceTree()):
            run_announced(start, copy.pipeline)
    except LimitError:
        return None
    return limit.boards if limit.boards <= most else None


# The tree


def drawing(
    top: Sketch,
    values: dict[str, set[str]],
    window_width: float,
    fragments: _Fragments,
    given: Callable[[Sketch], str],
    extras: Callable[[Sketch], Mapping[str, object]],
) -> dict[str, object]:
    """The nodes, depth first, each with its size, its position and its `extras`.

    A node has room for any of the `values` that its shape may hold, so its size gives nothing
    away about the search. One that is `given` a text from the start needs room for that alone.
    """
    sizes = {
        shape: max(shape_size(shape, text) for text in {"", *texts})
        for shape, texts in values.items()
    }
    numbers = {node: number for number, node in enumerate(top)}
    spans: dict[Sketch, Span] = {}
    nodes = {}
    for node in top:
        text, label = given(node), one_line(_label(node), 40)
        width, height = shape_size(node.shape, text) if text else sizes[node.shape]
        board = board_size(node.small_diagram) if node.small_diagram else None
        # A leaf has its small board above it. Other nodes have it to the left, to save height.
        across = board[0] + _GAP if board else 0
        beside, in_line = (0, across) if node.shape == "leaf" else (across, window_width)
        half = round(max(width, in_line, text_width(label)) + _GAP) / 2
        spans[node] = -half - beside, half
        optional = {
            "label": label,
            "smallBoard": board,
            "given": text,
            "isBest": node.is_best,
            "isFolded": node.folded,
            "board": node.diagram and _board(node.diagram, node.parent, fragments),
            "text": "" if node.diagram else "\n".join(node.lines),
        }
        nodes[node] = {
            "parent": numbers[node.parent] if node.parent else None,
            "shape": node.shape,
            "size": [round(width), height],
            "span": spans[node],
            **valfilter(bool, optional),
        }
    xs, width = layout(top, spans)
    placed = [{**nodes[node], "x": round(xs[node], 1), **extras(node)} for node in top]
    return {"nodes": placed, "width": width}


def _label(node: Sketch) -> str:
    """A name that could mislead, such as "root", is in quotes here as it is in the sentences."""
    if node.name and node.subject.label == quoted_name(node.name):
        is_an_outcome = node.parent and node.parent.shape == "chance"
        return f"{node.edge if is_an_outcome else ''} {node.subject.label}"
    return f"{node.needed_edge} {node.name}"


def _board(diagram: Diagram, parent: Sketch | None, fragments: _Fragments) -> dict[str, object]:
    pieces = [
        *map(as_xml, layers(diagram)),
        _last_move(parent.diagram if parent else None, diagram),
        _coordinates(diagram.files, diagram.ranks, diagram.size[1]),
    ]
    *drawn, names = (fragments.setdefault(piece, len(fragments)) for piece in pieces)
    margin = 7 if diagram.files or diagram.ranks else 1
    return {"cells": diagram.size, "margin": margin, "layers": drawn, "coordinates": names}


def _last_move(before: Diagram | None, after: Diagram) -> str:
    """Outline each empty cell that has gained a piece, or failing that, each that has changed."""
    changed = {
        (x, y): old in _EMPTY_CELLS
        for y, rows in enumerate(zip(before.rows if before else (), after.rows, strict=False))
        for x, (old, new) in enumerate(zip(*rows, strict=False))
        if old != new and new not in _EMPTY_CELLS
    }
    cells = valfilter(bool, changed) or changed
    frames = "".join(f"M{x * CELL} {y * CELL}h{CELL}v{CELL}h-{CELL}z" for x, y in cells)
    return frames and as_xml(tag("path", d=frames, class_="last-move"))


@lru_cache(maxsize=1)
def _coordinates(files: str, ranks: str, rows: int) -> str:
    return as_xml(coordinates(files, ranks, rows))
