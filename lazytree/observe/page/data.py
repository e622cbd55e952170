"""All that the player knows, as plain data. Its script only shows it, and searches nothing."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

from toolz import groupby

from lazytree.observe.page.drawing import Fragments, drawing
from lazytree.observe.page.tallies import EAGER_LIMIT, tally
from lazytree.observe.pictures.panel import players
from lazytree.observe.pictures.sketch import Sketch, sketch
from lazytree.observe.tracing.events import Cut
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
from lazytree.observe.tracing.sentences import conclusion, rule_of
from lazytree.search.result import Result
from lazytree.wording import one_line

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
